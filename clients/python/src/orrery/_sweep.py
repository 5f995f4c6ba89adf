"""One sweep of a service."""

import time
from typing import Any

import pandas as pd
from tqdm import tqdm

from . import _frames
from ._http import Connection, route, warn

POLL_SECONDS = 0.25


class Sweep:
    """The sweep of this name. `Orrery.sweep` and `Orrery.get_sweep` give one."""

    def __init__(self, connection: Connection, name: str) -> None:
        self.name = name
        self._connection = connection
        self._path = route("sweeps", name)

    def __repr__(self) -> str:
        return f"Sweep({self.name!r})"

    def info(self) -> dict[str, Any]:
        """Its status, how many runs are done and have failed, and what was asked."""
        return dict(self._connection.get(self._path))

    def wait(self, progress: bool = True) -> None:
        """Waits until it is done or stopped, and shows a bar meanwhile."""
        info = self.info()
        with tqdm(desc=self.name, total=info["total"], initial=info["done"], unit="run", disable=not progress) as bar:
            while info["status"] == "running":
                time.sleep(POLL_SECONDS)
                info = self.info()
                bar.update(info["done"] - bar.n)
        if info["failed"]:
            warn(f"{info['failed']} of {info['total']} runs have failed. The column error of the results says why.")

    def stop(self) -> None:
        """Ends it, and keeps the runs that have finished."""
        self._connection.send("POST", self._path + "/stop")

    def delete(self) -> None:
        self._connection.send("DELETE", self._path)

    def results(self, partial: bool = False) -> pd.DataFrame:
        """The samples of each run, with what has stopped it and how many effects it has skipped."""
        query = {"partial": partial, "include": "stoppedBy,skipped"}
        return _frames.of_table(self._connection.get(self._path + "/results", query), "the results")

    def table(self, name: str, start: int | None = None, end: int | None = None, partial: bool = False) -> pd.DataFrame:
        """The rows of a table from all runs, with the run, its seed and its varied values in front."""
        query = {"from": start, "to": end, "partial": partial}
        return _frames.of_table(self._connection.get(self._path + route("tables", name), query), f"the table {name}")
