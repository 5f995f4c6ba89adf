"""Turns what a caller gives as a spec into the text that is sent."""

import os
import re
from pathlib import Path
from typing import Any, Iterator, Mapping, Union

import yaml

from ._http import to_json

Spec = Union[str, "os.PathLike[str]", Mapping[str, Any]]


def is_example(spec: Spec) -> bool:
    return isinstance(spec, str) and spec.replace("-", "_").isidentifier()


def text_of(spec: Spec) -> str:
    """The text of a spec that is a mapping, a text or a path, with the lines of the files that it names in it."""
    if isinstance(spec, Mapping):
        return _with_files(to_json(spec), Path())
    if isinstance(spec, str) and ("\n" in spec or ": " in spec or spec.startswith("{")):
        return _with_files(spec, Path())
    return _with_files(_read(Path(spec)), Path(spec).parent)


def _read(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"The file {path} is not text in UTF-8. Save it as that.") from error


def _with_files(text: str, folder: Path) -> str:
    """Replaces only the names, so that the world's origin keeps its comments and its numbers as they were typed."""
    try:
        root = yaml.SafeLoader(text).get_single_node()
    except yaml.YAMLError:
        return text  # The service says what is wrong with it, or reads it as JSON.
    edits = {key.start_mark.index: (key, name) for key, name in _file_names(root)}
    for start, (key, name) in sorted(edits.items(), reverse=True):
        lines = re.split("\r?\n", _read(folder / name.value))
        new_key = "csv" if key.value == "csv" else "text"
        text = f'{text[:start]}"{new_key}": {to_json(lines)}{text[name.end_mark.index:]}'
    return text


def _file_names(root: Any) -> Iterator[tuple[Any, Any]]:
    for section, value in _members(root):
        if section.value == "entities":
            owners, wanted = value.value if isinstance(value, yaml.SequenceNode) else [value], "csv"
        elif section.value == "layers":
            owners, wanted = [layer for _, layer in _members(value)], "file"
        else:
            continue
        for key, name in (member for owner in owners for member in _members(owner)):
            if key.value == wanted and isinstance(name, yaml.ScalarNode) and "\n" not in name.value:
                yield key, name


def _members(node: Any) -> list[tuple[Any, Any]]:
    return list(node.value) if isinstance(node, yaml.MappingNode) else []
