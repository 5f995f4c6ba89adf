#!/usr/bin/env python3
"""Mixed load on a heap of 512 MiB, with worlds and streams coming and going. It must end with flat memory and no 5xx.

Run `mvn package` first. Usage: soak.py [SECONDS, 600 by default]
"""

import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from service import Service, wait_for

ROUNDS = 6
USERS = 3
ALLOWED_MEGABYTES = 8


def visit(service, name, spec, chance):
    """The life of one world. Any status but the expected one ends the run."""
    world, copy = f"/api/worlds/{name}", f"/api/worlds/{name}-copy"
    service.expect(201, "POST", f"/api/worlds?name={name}&seed={chance.randrange(1000)}", spec)
    streams = []
    for path in ["/events?with=sick&initial=true", "/events?with=position", "/frames?column=position"]:
        streams.append(service.connect())
        streams[-1].request("GET", world + path)
        reply = streams[-1].getresponse()
        assert reply.status == 200 and reply.read(50)
    # One client vanishes, and the others stall until the world goes.
    streams.pop(chance.randrange(3)).close()
    for number in range(chance.randrange(5, 20)):
        service.expect(201, "POST", world + "/entities", {"key": f"e{number}", "prefab": "person"})
        service.expect(
            200, "PATCH", f"{world}/entities/e{number}", {"components": {"note": "x" * chance.randrange(2000)}}
        )
        service.expect(200, "GET", f"{world}/entities?with=position&where=position.x>{chance.randrange(100)}")
    service.expect(
        201, "POST", world + "/entities", "key,age\n" + "".join(f"c{row},{row}\n" for row in range(200)), "text/csv"
    )
    service.expect(200, "GET", world + "/entities?format=csv")
    service.expect(422, "POST", world + "/run", "{do: [{set: {nothing: 1}}]}")
    service.expect(201, "PUT", world + "/probes/extra", f'"tick * {chance.random()}"')
    service.expect(201, "POST", world + "/fork", {"name": name + "-copy"})
    service.expect(200, "POST", copy + "/step?ticks=10")
    service.expect(200, "GET", copy + "/snapshot")
    service.expect(200, "GET", "/actuator/prometheus")
    for path in [world, copy]:
        service.expect(204, "DELETE", path)
    for stream in streams:
        stream.close()


def use(service, spec, user, until):
    chance, visits = random.Random(user), 0
    while time.monotonic() < until:
        visit(service, f"u{user}-{visits}", spec, chance)
        visits += 1
    return visits


with Service() as service, ThreadPoolExecutor(USERS) as pool:
    seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 600
    spec = service.expect(200, "GET", "/api/examples/epidemic")
    service.expect(201, "POST", "/api/worlds", spec)
    sizes = []
    for number in range(ROUNDS):
        until = time.monotonic() + seconds / ROUNDS
        users = range(number * USERS, (number + 1) * USERS)
        visits = sum(pool.map(lambda user: use(service, spec, user, until), users))
        wait_for("the worlds to go", lambda: len(service.expect(200, "GET", "/actuator/worlds")["worlds"]) == 1)
        sizes.append(service.live_megabytes())
        print(
            f"round {number + 1}: {2 * visits} worlds and {3 * visits} streams came and went; {sizes[-1]:.1f} MB are alive",
            flush=True,
        )
    assert service.expect(200, "GET", "/api/worlds/epidemic")["status"] == "running"
    assert b'status="5' not in service.expect(200, "GET", "/actuator/prometheus")
    service.assert_sound_log()
    # The first round loads classes and fills caches.
    assert min(sizes[-2:]) < sizes[1] + ALLOWED_MEGABYTES, "Memory keeps growing."
