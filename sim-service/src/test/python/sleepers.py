#!/usr/bin/env python3
"""On a heap of 512 MiB, makes 10,000 paused worlds of 1,000 entities, and reads each again after a restart.

Run `mvn package` first. It also compares the time until the service is ready with that of an empty store.
"""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from service import Service

WORLDS = 10_000
STARTS = 5
SPEC = (
    "{paused: true, modules: [motion], entities: [{count: 1000, components: {velocity: [1, 0]},"
    " set: {position: 'vec2(random(), random())'}}]}"
)


def checksum(service: Service, number: int) -> str:
    return service.expect(200, "GET", f"/api/worlds/w{number}/checksum")["checksum"]


def create(service: Service, number: int) -> str:
    service.expect(201, "POST", f"/api/worlds?name=w{number}&seed={number}", SPEC)
    service.expect(200, "POST", f"/api/worlds/w{number}/step")
    return checksum(service, number)


def seconds_to_start(service: Service) -> float:
    start = time.monotonic()
    service.start()
    seconds = time.monotonic() - start
    service.stop()
    return seconds


with Service() as full, Service() as empty, ThreadPoolExecutor(4) as pool:
    empty.stop()
    begun = time.monotonic()
    checksums = list(pool.map(lambda number: create(full, number), range(WORLDS)))
    print(f"{WORLDS:,} worlds were made in {time.monotonic() - begun:.0f} s; {full.live_megabytes():.0f} MB are alive")
    assert len(set(checksums)) == WORLDS
    full.stop()
    full.assert_sound_log()

    pairs = [(seconds_to_start(empty), seconds_to_start(full)) for _ in range(STARTS)]
    without, with_worlds = map(statistics.median, zip(*pairs))
    print(
        f"ready after {with_worlds:.1f} s, and after {without:.1f} s with an empty store: {with_worlds / without:.2f} x"
    )

    full.start()
    assert len(full.expect(200, "GET", "/api/worlds")["worlds"]) == WORLDS
    assert full.expect(200, "GET", "/actuator/metrics/orrery.worlds.asleep")["measurements"][0]["value"] == WORLDS
    print(f"listed and asleep, {full.live_megabytes():.0f} MB are alive")
    begun = time.monotonic()
    assert list(pool.map(lambda number: checksum(full, number), range(WORLDS))) == checksums
    print(f"each was woken with its checksum unchanged, in {time.monotonic() - begun:.0f} s")
    full.assert_sound_log()
