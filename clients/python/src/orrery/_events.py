"""Follows a stream of Server-Sent Events across broken connections."""

import json
import time
from dataclasses import dataclass
from typing import Any, Iterator, Mapping

import requests

from ._errors import Unavailable
from ._http import Connection

# The service sends a heartbeat far more often.
SILENCE_SECONDS = 90
RETRY_SECONDS = 0.5


@dataclass(frozen=True)
class Event:
    """`name` is reset, add, change, remove, emit or sync. A new stream can go on `after` its `id`."""

    name: str
    data: dict[str, Any]
    id: str | None


def follow(
    connection: Connection, path: str, query: Mapping[str, Any], after: str | None, patience: float
) -> Iterator[Event]:
    deadline = time.monotonic()  # A service that is not there at first is a mistake, and no outage.
    while True:
        try:
            headers = {} if after is None else {"Last-Event-ID": after}
            with connection.send("GET", path, query, headers=headers, silence=SILENCE_SECONDS) as reply:
                try:
                    for event in _parse(reply):
                        if event.name == "closed" and event.data["reason"] == "deleted":
                            return
                        after = event.id or after
                        if event.name != "closed":
                            yield event
                finally:
                    deadline = time.monotonic() + patience
        except (requests.RequestException, Unavailable):
            if time.monotonic() >= deadline:
                raise
        time.sleep(RETRY_SECONDS)


def _parse(reply: requests.Response) -> Iterator[Event]:
    fields: dict[str, str] = {}
    # Lines are cut as bytes, since text would also be cut at U+2028.
    for line in reply.iter_lines(chunk_size=None):
        name, _, value = line.decode().partition(":")
        if line:
            fields[name] = value.removeprefix(" ")
        else:
            if "data" in fields:
                yield Event(fields["event"], json.loads(fields["data"]), fields.get("id"))
            fields = {}
