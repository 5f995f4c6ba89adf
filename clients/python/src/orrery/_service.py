"""The entry to a service."""

import os
from typing import Any, Mapping, Sequence

import pandas as pd

from . import _specs
from ._http import Connection, route, to_json
from ._sweep import Sweep
from ._world import World


class Orrery:
    """A service. The URL and the token default to the variables ORRERY_URL and ORRERY_TOKEN."""

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        url = url or os.environ.get("ORRERY_URL") or "http://localhost:8080"
        self._connection = Connection(url, token or os.environ.get("ORRERY_TOKEN"))

    def create(
        self,
        spec: _specs.Spec,
        *,
        name: str | None = None,
        seed: int | None = None,
        resources: Mapping[str, Any] | None = None,
        paused: bool = True,
        replace: bool = False,
    ) -> World:
        """Makes a world from a file, a text, a mapping, or the name of an example."""
        query: dict[str, Any] = {"name": name, "seed": seed, "paused": paused, "replace": replace}
        query.update({f"res.{path}": [*v] if isinstance(v, tuple) else v for path, v in (resources or {}).items()})
        return self.world(self._connection.post("/worlds", query, self._text_of(spec))["name"])

    def _text_of(self, spec: _specs.Spec) -> str:
        if _specs.is_example(spec):
            return self._connection.send("GET", route("examples", spec)).text
        return _specs.text_of(spec)

    def world(self, name: str) -> World:
        return World(self._connection, name)

    def worlds(self) -> list[World]:
        return [self.world(info["name"]) for info in self._connection.get("/worlds")["worlds"]]

    def sweep(
        self,
        name: str,
        world: _specs.Spec | World,
        *,
        ticks: int,
        seeds: int | Sequence[int] | None = None,
        vary: Mapping[str, Any] | None = None,
        points: Sequence[Mapping[str, Any]] | pd.DataFrame | None = None,
        sample: Mapping[str, Any] | None = None,
        resources: Mapping[str, Any] | None = None,
        until: str | None = None,
        sample_every: int | None = None,
        from_tick: int | None = None,
        origin: bool = False,
        replace: bool = False,
        wait: bool = True,
        progress: bool = True,
    ) -> Sweep:
        """Runs a spec for many values and seeds. Given a `World`, each run goes on from its state, now or `from_tick`.

        With `origin`, each run begins anew from the spec that made that world.
        """
        if (from_tick is not None or origin) and not isinstance(world, World):
            raise ValueError("from_tick and origin need a World to start from, and this is a spec.")
        asked = {
            "name": name,
            "world": None if isinstance(world, World) else self._text_of(world),
            "from": {"world": world.name, "tick": from_tick, "origin": origin} if isinstance(world, World) else None,
            "set": resources,
            "vary": vary and {path: _listed(values) for path, values in vary.items()},
            "points": points,
            "sample": sample,
            "seeds": _listed(seeds),
            "ticks": ticks,
            "until": until,
            "sampleEvery": sample_every,
        }
        body = to_json({key: value for key, value in asked.items() if value is not None})
        self._connection.post("/sweeps", {"replace": replace}, body)
        sweep = self.get_sweep(name)
        if wait:
            sweep.wait(progress)
        return sweep

    def get_sweep(self, name: str) -> Sweep:
        return Sweep(self._connection, name)


def _listed(values: Any) -> Any:
    return list(values) if isinstance(values, range) else values
