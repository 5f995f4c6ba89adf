"""The requests to one service."""

import json
import warnings
from typing import Any, Mapping
from urllib.parse import quote

import pandas as pd
import requests

from ._errors import OrreryWarning, problem

CONNECT_SECONDS = 10


def to_json(value: Any) -> str:
    """Also takes NumPy's numbers and arrays, and a frame as a list of its rows."""
    return json.dumps(value, default=_plain)


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return value.to_dict("records")
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"A {type(value).__name__} cannot be sent. Give numbers, texts, lists and dicts.")


def as_parameter(value: Any) -> str:
    return value if isinstance(value, str) else to_json(value)


def route(*steps: object) -> str:
    return "".join("/" + quote(str(step), safe="") for step in steps)


class Connection:
    def __init__(self, url: str, token: str | None) -> None:
        self._api = url.rstrip("/") + "/api"
        self._session = requests.Session()
        if token:
            self._session.headers["Authorization"] = "Bearer " + token

    def send(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any] | None = None,
        body: str | None = None,
        headers: Mapping[str, str] | None = None,
        silence: float | None = None,
    ) -> requests.Response:
        """A tuple in the query is a parameter that repeats. With `silence`, the body is left to be read as it comes."""
        parameters = [
            (name, as_parameter(one))
            for name, value in (query or {}).items()
            for one in (value if isinstance(value, tuple) else [value])
            if one is not None
        ]
        reply = self._session.request(
            method,
            self._api + path,
            params=parameters,
            data=None if body is None else body.encode(),
            headers=headers,
            stream=silence is not None,
            timeout=(CONNECT_SECONDS, silence),  # type: ignore[arg-type]
        )
        if not reply.ok:
            is_ours = "problem+json" in reply.headers.get("Content-Type", "")
            raise problem(reply.status_code, reply.json() if is_ours else {})
        return reply

    def get(self, path: str, query: Mapping[str, Any] | None = None) -> Any:
        return self.send("GET", path, query).json()

    def post(self, path: str, query: Mapping[str, Any] | None = None, body: str | None = None) -> Any:
        reply = self.send("POST", path, query, body).json()
        warn(*reply.get("warnings", []))
        return reply


def warn(*messages: str) -> None:
    for message in messages:
        warnings.warn(message, OrreryWarning, stacklevel=4)
