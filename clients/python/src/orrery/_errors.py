"""What goes wrong, as exceptions and warnings."""

from typing import Any, Mapping


class OrreryWarning(UserWarning):
    """Something is allowed but probably not meant, or a result lacks rows."""


class Problem(Exception):
    """A request that the service has refused. `body` is its whole reply."""

    def __init__(self, status: int, body: Mapping[str, Any]) -> None:
        self.status = status
        self.body = body
        self.detail: str = body.get("detail", f"The reply has the status {status}.")
        self.pointer: str | None = body.get("pointer")
        super().__init__(f"At {self.pointer}: {self.detail}" if self.pointer else self.detail)


class Invalid(Problem):
    """The request is malformed, wrong, or past a limit."""


class NotFound(Problem):
    """There is no such world, sweep, entity or definition."""


class Conflict(Problem):
    """A name is in use, or the world is in the wrong status."""


class Unavailable(Problem):
    """The service is busy, or its store is away. The request may work later."""


class WorldFailed(Exception):
    """A tick has failed. The world can still be read, mended and stepped on."""

    def __init__(self, error: Mapping[str, Any]) -> None:
        self.tick: int = error["tick"]
        self.system: str = error["system"]
        super().__init__(error["message"])


def problem(status: int, body: Mapping[str, Any]) -> Problem:
    kinds = {400: Invalid, 413: Invalid, 422: Invalid, 404: NotFound, 409: Conflict}
    return (Unavailable if status in (429, 502, 503, 504) else kinds.get(status, Problem))(status, body)
