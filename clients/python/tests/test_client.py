import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import Service

from orrery import Conflict, Invalid, NotFound, Orrery, OrreryWarning, Problem, WorldFailed

HERD = """
name: herd
components: {position: vec2, age: int, sick: tag, dead: tag, note: string, born: timestamp, likes: list<int>}
resources: {rates: {grow: 1, fall: 2}}
entities:
  - {key: a, components: {position: [1, 2], age: 9007199254740993, sick: {}, note: "=1", born: "2026-01-31", likes: [1]}}
  - {components: {position: [3, 4], note: "007"}}
rules:
  - {name: walk, with: [position], do: [{increase: {position.x: res.rates.grow}}]}
probes: {far: "entities(position).max(o, o.position.x)", odd: 0 / 0}
tables:
  track: {with: [position], columns: {x: position.x, sick: sick, age: age}, keep: 6}
"""


def test_entities_have_the_types_of_their_components(orrery: Orrery) -> None:
    frame = orrery.create(HERD).entities("position", columns={"right": "position.x > 2"})
    assert list(frame[["sick", "dead"]].mean()) == [0.5, 0]
    assert list(frame["right"]) == [False, True]
    assert frame["age"].dtype == "Int64" and frame["age"][1] == 9007199254740993
    assert list(frame["note"]) == ["=1", "007"]
    assert list(frame["position.y"]) == [2.0, 4.0] and frame["position.y"].dtype == "float64"
    assert frame["born"][1] == pd.Timestamp("2026-01-31", tz="UTC") and pd.isna(frame["born"][2])
    assert list(frame["likes"]) == [[1], None]


def test_samples_and_tables_are_frames_and_dropped_rows_warn(orrery: Orrery) -> None:
    world = orrery.create(HERD, resources={"rates.grow": np.int64(10)})
    assert world.step(9, until="entity('a').position.x > 20")["stoppedBy"] == "until"
    assert list(world.samples()["far"]) == [3.0, 13.0, 23.0]
    assert math.isnan(world.samples()["odd"][0])
    track = world.table("track", entity="a")
    assert list(track["x"]) == [1.0, 11.0, 21.0]
    assert [str(kind) for kind in track.dtypes] == ["int64", "int64", "string", "float64", "bool", "int64"]
    world.step()
    with pytest.warns(OrreryWarning, match="2 oldest rows"):
        assert list(world.table("track")["tick"]) == [1, 1, 2, 2, 3, 3]


def test_problems_are_exceptions(orrery: Orrery) -> None:
    with pytest.raises(Invalid, match="Did you mean 'rules'") as invalid:
        orrery.create({"name": "w", "ruls": []})
    assert invalid.value.pointer == "/ruls"
    with pytest.raises(NotFound):
        orrery.world("none").info()
    with pytest.raises(Problem) as stranger:
        Orrery(token="wrong").worlds()
    assert stranger.value.status == 401
    world = orrery.create("{name: w, invariants: {young: tick < 2}}")
    with pytest.raises(Conflict):
        world.fork("w")
    with pytest.raises(WorldFailed, match="young"):
        world.step(5)
    with pytest.warns(OrreryWarning, match="div"):
        orrery.create({"name": "trap", "probes": {"half": "tick // 2"}})


def test_files_beside_a_spec_are_put_in(orrery: Orrery) -> None:
    Path("model").mkdir()
    Path("model/people.csv").write_bytes('\ufeffkey;name;age\r\nann;"Zoë\r\n😀";3,5\r\n'.encode())
    Path("model/map.txt").write_text("1 2\n3 4\n")
    Path("model/town.yaml").write_text(
        "name: town # é😀\nspace: {size: [2, 2]}\nlayers:\n  height:\n    file: map.txt\nentities: [{csv: people.csv}]\n"
    )
    world = orrery.create("model/town.yaml")
    assert world.eval("name + string(age + height[vec2(1, 1)])", "ann") == "Zoë\n😀7.5"
    checksum = world.checksum()
    world.step()
    world.restart()
    assert world.checksum() == checksum
    Path("model/people.csv").write_bytes("name\nZoë".encode("cp1252"))
    with pytest.raises(ValueError, match="people.csv is not text in UTF-8"):
        orrery.create("model/town.yaml")


def test_a_sweep_goes_on_from_a_world(orrery: Orrery) -> None:
    world = orrery.create(HERD)
    world.step(5)
    sweep = orrery.sweep("on", world, from_tick=2, ticks=1, vary={"rates.grow": np.array([0, 100])}, seeds=range(1))
    results = sweep.results()
    assert list(results["far"]) == [5.0, 105.0]
    assert list(results["stoppedBy"]) == ["ticks", "ticks"]
    assert list(sweep.table("track", start=3)["rates.grow"]) == [0, 0, 100, 100]
    assert sweep.table("track", start=99)["tick"].dtype == "Int64"
    sweep = orrery.sweep("on", world, origin=True, ticks=1, points=pd.DataFrame({"rates.grow": [7]}), replace=True)
    assert list(sweep.results()["far"]) == [10.0]
    sweep.delete()
    world.save("herd.orrery")
    assert b"herd" in Path("herd.orrery").read_bytes()


def test_events_go_on_after_an_id_and_across_a_restart(orrery: Orrery, service: Service) -> None:
    world = orrery.create("{name: w, components: {note: string}}")
    events = world.events("note", initial=True)
    assert [next(events).name, next(events).name] == ["reset", "sync"]
    world.spawn([{"components": {"note": "one\u2028line"}}, {"components": {"note": "two"}}])
    first = next(events)
    assert first.data["components"] == {"note": "one\u2028line"}
    assert next(world.events("note", initial=True, after=first.id)).data["components"] == {"note": "two"}
    assert [next(events).name, next(events).name] == ["add", "sync"]
    service.stop()
    service.start()
    assert [next(events).name for _ in range(4)] == ["reset", "add", "add", "sync"]
    world.delete()
    assert list(events) == []
