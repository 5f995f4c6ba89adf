#!/usr/bin/env python3
"""Measures the pace and the writes of a small world, alone and beside eight worlds whose ticks take seconds.

Run `mvn package` first.
"""

import statistics
import time

from service import Service

SECONDS = 20
HEAVY = (
    "{resources: {n: 0.0}, rules: [{name: r, do: [{set: {res.n: 'range(2000).sum(i, range(10000).sum(j, sin(j)))'}}]}]}"
)


def measure(service: Service, label: str) -> float:
    first = service.expect(200, "GET", "/api/worlds/small")["tick"]
    start, writes = time.monotonic(), []
    while time.monotonic() - start < SECONDS:
        sent = time.monotonic()
        service.expect(201, "POST", "/api/worlds/small/entities", {})
        writes.append(1000 * (time.monotonic() - sent))
        time.sleep(0.1)
    pace = (service.expect(200, "GET", "/api/worlds/small")["tick"] - first) / (time.monotonic() - start)
    print(
        f"{label}: {pace:.1f} ticks a second; a write takes {statistics.median(writes):.0f} ms, at worst {max(writes):.0f}"
    )
    return pace


with Service() as service:
    moving = "{count: 100, components: {position: [0, 0], velocity: [1, 0]}}"
    service.expect(201, "POST", "/api/worlds?name=small", "{modules: [motion], entities: [%s]}" % moving)
    alone = measure(service, "alone")
    for number in range(8):
        service.expect(201, "POST", f"/api/worlds?name=heavy{number}", HEAVY)
    beside = measure(service, "beside eight heavy worlds")
    heavy = service.expect(200, "GET", "/actuator/worlds")["worlds"][0]
    print(f"It keeps {beside / alone:.0%} of its pace. A heavy tick takes {heavy['tickMillis'] / 1000:.1f} s.")
