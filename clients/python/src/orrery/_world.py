"""One world of a service."""

import os
from pathlib import Path
from typing import Any, Iterator, Literal, Mapping, Sequence

import pandas as pd

from . import _events, _frames
from ._errors import WorldFailed
from ._http import Connection, route, to_json, warn


def _names(names: str | Sequence[str] | None) -> str | None:
    return names if names is None or isinstance(names, str) else ",".join(names)


class World:
    """Whichever world has this name. `Orrery.create` and `Orrery.world` give one."""

    def __init__(self, connection: Connection, name: str) -> None:
        self.name = name
        self._connection = connection
        self._path = route("worlds", name)

    def __repr__(self) -> str:
        return f"World({self.name!r})"

    def info(self) -> dict[str, Any]:
        """Its status, tick, seed, entityCount and so on."""
        return dict(self._connection.get(self._path))

    def step(self, ticks: int = 1, until: str | None = None) -> dict[str, Any]:
        """Runs so many ticks, or fewer if `until` comes true, and returns its info with `stoppedBy`."""
        info = self._connection.post(self._path + "/step", {"ticks": ticks, "until": until})
        if info["status"] == "failed":
            raise WorldFailed(info["error"])
        return dict(info)

    def pause(self) -> None:
        self._connection.post(self._path + "/pause")

    def resume(self) -> None:
        """Has it run in real time."""
        self._connection.post(self._path + "/resume")

    def restart(self, seed: int | None = None, definitions: Literal["present", "original"] = "present") -> None:
        """Begins anew from the spec that made it."""
        self._connection.post(self._path + "/restart", body=to_json({"seed": seed, "definitions": definitions}))

    def fork(self, name: str, tick: int | None = None, seed: int | None = None) -> "World":
        """A paused copy of it, as it is or as it was at a kept tick."""
        self._connection.post(self._path + "/fork", body=to_json({"name": name, "tick": tick, "seed": seed}))
        return World(self._connection, name)

    def delete(self) -> None:
        self._connection.send("DELETE", self._path)

    def checksum(self) -> str:
        return str(self._connection.get(self._path + "/checksum")["checksum"])

    def save(self, path: "str | os.PathLike[str]") -> None:
        """Writes its snapshot to a file."""
        Path(path).write_bytes(self._connection.send("GET", self._path + "/snapshot").content)

    def eval(self, expression: str, entity: int | str | None = None) -> Any:
        """The value of an expression, whose `self` is the entity with this id or key."""
        return self._connection.get(self._path + "/eval", {"expr": expression, "self": entity})["value"]

    def set(self, resource: str, value: Any) -> None:
        self._connection.send("PUT", self._path + route("resources", resource), body=to_json(value))

    def call(self, rule: str, entity: int | str | None = None, /, **arguments: Any) -> dict[str, Any]:
        """Calls a rule that has `args`, for one entity or for all that match it."""
        path = self._path + route("rules", rule, "run")
        return dict(self._connection.post(path, {"self": entity}, to_json(arguments)))

    def spawn(self, specs: Mapping[str, Any] | Sequence[Mapping[str, Any]], upsert: bool = False) -> list[int]:
        """Spawns one entity spec or several, and returns their ids."""
        return list(self._connection.post(self._path + "/entities", {"upsert": upsert}, to_json(specs))["ids"])

    def entities(
        self,
        having: str | Sequence[str] | None = None,
        *,
        without: str | Sequence[str] | None = None,
        where: str | None = None,
        select: str | Sequence[str] | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> pd.DataFrame:
        """The entities that have these components, by id. Each field is a column, as is each expression in `columns`."""
        query = {"with": _names(having), "without": _names(without), "where": where, "select": _names(select)}
        warn(*self._connection.get(self._path + "/entities", {**query, "limit": 0})["warnings"])
        computed = tuple(f"{name}:{expression}" for name, expression in (columns or {}).items())
        csv = self._connection.send("GET", self._path + "/entities", {**query, "column": computed, "format": "csv"})
        frame = _frames.of_entities(csv.text, self._connection.get(self._path + "/components")["components"])
        # A tag that nobody has is a share of 0, and no missing column.
        own = {} if select is not None else self._connection.get(self._path + "/spec")["components"]
        return frame.assign(**{name: False for name, kind in own.items() if kind == "tag" and name not in frame})

    def samples(self) -> pd.DataFrame:
        """The probes, by tick."""
        return _frames.of_table(self._connection.get(self._path + "/samples"), "the samples").set_index("tick")

    def table(
        self, name: str, start: int | None = None, end: int | None = None, entity: int | str | None = None
    ) -> pd.DataFrame:
        """The rows of a table, perhaps only from one tick to another, or of one entity."""
        query = {"from": start, "to": end, "entity": entity}
        return _frames.of_table(self._connection.get(self._path + route("tables", name), query), f"the table {name}")

    def events(
        self,
        having: str | Sequence[str] | None = None,
        *,
        where: str | None = None,
        observe: str | Sequence[str] | None = None,
        initial: bool = False,
        after: str | None = None,
        patience: float = 60,
    ) -> Iterator[_events.Event]:
        """Its events, until it is deleted. A broken connection is tried again for `patience` seconds.

        The stream then goes on with no gap. If it cannot, a `reset` event says so.
        """
        query = {"with": _names(having), "where": where, "observe": _names(observe), "initial": initial}
        return _events.follow(self._connection, self._path + "/events", query, after, patience)
