"""Runs Orrery's worlds and sweeps, and gives their results as pandas frames."""

from ._errors import Conflict, Invalid, NotFound, OrreryWarning, Problem, Unavailable, WorldFailed
from ._events import Event
from ._service import Orrery
from ._sweep import Sweep
from ._world import World

__all__ = [
    "Conflict",
    "Event",
    "Invalid",
    "NotFound",
    "Orrery",
    "OrreryWarning",
    "Problem",
    "Sweep",
    "Unavailable",
    "World",
    "WorldFailed",
]
