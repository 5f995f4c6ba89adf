"""Makes pandas frames of the service's replies."""

import io
import json
import re
from typing import Any, Iterator, Mapping

import pandas as pd

from ._http import warn

NOT_FINITE = ("NaN", "Infinity", "-Infinity")

# The types of the service's own columns, for a frame whose cells do not show them.
OWN_COLUMNS = {"run": "Int64", "seed": "Int64", "tick": "Int64", "id": "Int64", "key": "string", "error": "string"}

# The apostrophe with which the service's CSV keeps a text from running as a spreadsheet's formula.
GUARD = re.compile(r"^'(?='*(?:[\t\r\n]|\s*[=+\-@]))")


def of_table(table: Mapping[str, Any], what: str) -> pd.DataFrame:
    if table.get("dropped"):
        warn(f"The {table['dropped']} oldest rows of {what} were dropped, and are not in this frame.")
    columns = zip(*table["rows"]) if table["rows"] else [()] * len(table["columns"])
    frame = pd.DataFrame({name: _series(list(values)) for name, values in zip(table["columns"], columns)})
    unknown = {name: kind for name, kind in OWN_COLUMNS.items() if name in frame and frame[name].isna().all()}
    return frame.astype(unknown)


def _series(values: list[Any]) -> pd.Series:
    kinds = {float if type(value) is str and value in NOT_FINITE else type(value) for value in values}
    missing = type(None) in kinds
    kinds.discard(type(None))
    if kinds == {bool}:
        return pd.Series(values, dtype="boolean" if missing else "bool")
    if kinds == {int}:
        return pd.Series(values, dtype="Int64" if missing else "int64")
    if kinds <= {int, float}:
        return pd.Series([None if value is None else float(value) for value in values], dtype="float64")
    return pd.Series(values, dtype="string" if str in kinds and all(_is_text(v) for v in values) else object)


def _is_text(value: Any) -> bool:
    return value is None or isinstance(value, str)


def of_entities(csv: str, components: Mapping[str, Any]) -> pd.DataFrame:
    cells = pd.read_csv(io.StringIO(csv), dtype=str, keep_default_na=False)
    types = {"id": "int", "key": "string", **dict(_leaves("", components))}
    return pd.DataFrame({name: _typed(list(cells[name]), types.get(name, "")) for name in cells}).set_index("id")


def _leaves(prefix: str, fields: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, kind in fields.items():
        if isinstance(kind, Mapping):
            yield from _leaves(f"{prefix}{name}.", kind)
        else:
            yield prefix + name, kind.rstrip("?")


def _typed(cells: list[str], kind: str) -> pd.Series:
    """A column of an unknown type, such as that of an expression, holds JSON or text."""
    if kind == "tag":
        return pd.Series([cell == "true" for cell in cells], dtype="bool")
    if kind in ("string", "uuid"):
        return pd.Series([GUARD.sub("", cell) or None for cell in cells], dtype="string")
    if kind == "timestamp":
        return pd.Series([pd.Timestamp(cell or None) for cell in cells], dtype="datetime64[ns, UTC]")
    if kind == "duration":
        return pd.Series([pd.Timedelta(cell or None) for cell in cells], dtype="timedelta64[ns]")
    return _series([_value(cell) for cell in cells])


def _value(cell: str) -> Any:
    try:
        return json.loads(cell) if cell else None
    except ValueError:
        return GUARD.sub("", cell)
