#!/usr/bin/env python3
"""With a heap of 512 MiB, input past each limit is refused and endless growth is stopped, while another world goes on.

Run `mvn package` first. With --timed, a refusal that takes more than two seconds is a failure too.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

from service import Service, wait_for

M = 1 << 20
WORLDS = "/api/worlds"
ENTITIES = WORLDS + "/empty/entities"
JSON, YAML, CSV = "application/json", "application/yaml", "text/csv"
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 10)}]\n" for i in range(1, 12))
NOTES = [{"components": {"note": "x" * 400_000}}] * 5
RULES = [{"name": f"r{i}", "do": []} for i in range(1025)]

# What is past its limit, words of the refusal, and the request.
REFUSALS = [
    ("body", "body-size", lambda: ("POST", ENTITIES, b" " * 65 * M)),
    ("body of unknown length", "body-size", lambda: ("POST", ENTITIES, iter([b" " * 65 * M]))),
    ("JSON nesting", "nested", lambda: ("POST", ENTITIES, b"[" * 60 * M, JSON)),
    ("YAML nesting", "nested", lambda: ("POST", ENTITIES, b"- " * 30 * M, YAML)),
    ("JSON string", "longer than", lambda: ("POST", ENTITIES, b'{"key": "' + b"a" * 60 * M + b'"}', JSON)),
    ("YAML string", "longer than", lambda: ("POST", ENTITIES, b"key: " + b"a" * 60 * M, YAML)),
    ("CSV cell", "characters", lambda: ("POST", ENTITIES, b"a\n" + b"a" * 60 * M, CSV)),
    ("CSV header", "too long", lambda: ("POST", ENTITIES, b"a," * 30 * M, CSV)),
    ("CSV rows", "no memory", lambda: ("POST", ENTITIES, b"a\n" + b"1.5\n" * 15 * M, CSV)),
    ("JSON values", "memory for", lambda: ("POST", ENTITIES, b"[" + b"{}," * 20 * M + b"{}]", JSON)),
    ("YAML aliases", "aliases", lambda: ("POST", ENTITIES, ALIASES, YAML)),
    ("entities", "5000000", lambda: ("POST", ENTITIES, {"count": 5_000_001})),
    ("components", "1024", lambda: ("POST", ENTITIES, {"components": {f"c{i}": 1 for i in range(1025)}})),
    ("rules", "1024", lambda: ("POST", WORLDS, {"name": "rules", "rules": RULES})),
    ("expression length", "8192", lambda: ("GET", WORLDS + "/empty/eval?expr=" + "1-" * 5000 + "1")),
    ("expression depth", "64", lambda: ("GET", WORLDS + "/empty/eval?expr=" + "(" * 65 + "1" + ")" * 65)),
    ("request line", "too long", lambda: ("GET", ENTITIES + "?with=" + "a" * 33_000)),
    (
        "memory",
        "no memory",
        lambda: ("POST", ENTITIES, {"count": 4_000_000, "components": {"v": {f"f{i}": 1 for i in range(30)}}}),
    ),
]

WIDE = "{" + ", ".join(f"f{i}: float" for i in range(24)) + "}"
RUNAWAYS = {
    "spawning": "components: {v: %s}, rules: [{name: r, do: [{spawn: {count: 20000, components: {v: {}}}}]}]" % WIDE,
    "doubling": "components: {v: %s}, entities: [{components: {v: {}}}],"
    " rules: [{name: r, with: [v], do: [{spawn: {components: {v: {}}}}]}]" % WIDE,
    "lists": "components: {v: list<int>}, entities: [{count: 200, components: {v: []}}],"
    " rules: [{name: r, with: [v], do: [{set: {v: 'v + range(5000)'}}]}]",
    "strings": "components: {v: string}, entities: [{count: 2000, components: {v: ''}}], resources: {more: %s},"
    " rules: [{name: r, with: [v], do: [{set: {v: 'v + res.more'}}]}]" % ("x" * 10_000),
}


def steady_world_goes_on(service):
    tick = service.expect(200, "GET", WORLDS + "/epidemic")["tick"]

    def ticked():
        world = service.expect(200, "GET", WORLDS + "/epidemic")
        assert world["status"] == "running", world
        return world["tick"] > tick + 2

    wait_for("the steady world", ticked)


def check_refusals(service):
    slow = []
    for name, words, make in REFUSALS:
        request = make()
        start = time.monotonic()
        status, problem = service.send(*request)
        seconds = time.monotonic() - start
        print(f"{name:24} {status} in {seconds:.2f} s", flush=True)
        assert status in (400, 413, 422) and words in problem["detail"], problem
        slow += [name] if seconds > 2 else []
    with ThreadPoolExecutor(8) as pool:
        body = b"[" + b"{}," * 20 * M + b"{}]"
        replies = list(pool.map(lambda _: service.send("POST", ENTITIES, body, JSON), range(8)))
    assert all(status == 429 or "memory for" in problem["detail"] for status, problem in replies), replies
    assert service.expect(200, "GET", WORLDS + "/empty")["entityCount"] == 0
    return slow


def run_away(service, name):
    start = time.monotonic()
    service.expect(201, "POST", WORLDS, "{name: %s, paused: true, %s}" % (name, RUNAWAYS[name]))
    world = service.expect(200, "POST", f"{WORLDS}/{name}/step?ticks=100000")
    print(
        f"{name:24} stopped in tick {world['tick']}, with {world['entityCount']:,} entities, after {time.monotonic() - start:.1f} s",
        flush=True,
    )
    assert world["status"] == "failed" and "no memory" in world["error"]["message"], world
    steady_world_goes_on(service)
    return world


def write_until_full(service):
    for count in range(1000):
        status, reply = service.send("POST", ENTITIES, NOTES)
        if status != 201:
            break
    print(f"{'writes':24} refused after {2 * count} MB", flush=True)
    assert status == 422 and "no memory" in reply["detail"], reply
    steady_world_goes_on(service)
    service.expect(200, "POST", WORLDS + "/empty/run", "{with: [note], where: self.id % 2 == 0, do: [{despawn: self}]}")
    wait_for("room after despawning", lambda: service.send("POST", ENTITIES, NOTES)[0] == 201)


def restart(service, names):
    before = {name: service.expect(200, "GET", f"{WORLDS}/{name}/checksum") for name in names}
    service.assert_sound_log()
    service.kill()
    service.start()
    assert before == {name: service.expect(200, "GET", f"{WORLDS}/{name}/checksum") for name in names}
    steady_world_goes_on(service)
    print(f"{'restart':24} brought back {', '.join(names)}", flush=True)


with Service() as service:
    service.expect(201, "POST", WORLDS, service.expect(200, "GET", "/api/examples/epidemic"))
    service.expect(201, "POST", WORLDS, {"name": "empty", "paused": True})
    slow = check_refusals(service)
    for name in ["doubling", "lists", "strings"]:
        run_away(service, name)
        service.expect(204, "DELETE", f"{WORLDS}/{name}")
    write_until_full(service)
    # While it runs, it cannot go to sleep to make room for the other.
    service.expect(200, "POST", WORLDS + "/empty/resume")
    run_away(service, "spawning")
    assert any(service.send("POST", ENTITIES, NOTES)[0] == 422 for _ in range(100))
    service.expect(200, "POST", WORLDS + "/empty/pause")
    restart(service, ["spawning", "empty"])
    service.assert_sound_log()
    assert not (slow and "--timed" in sys.argv), f"Refused too slowly: {slow}"
