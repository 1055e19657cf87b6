"""Python's values as the TOML that a scene is read from."""

import json
import os
from collections.abc import Mapping, Sequence

import numpy as np

from meniscus.errors import InputError


def document(tables: Mapping[str, object]) -> str:
    return "\n".join(_entries("", tables))


def assignments(values: Mapping[str, object]) -> list[str]:
    """As for the program's --set."""
    return [f"{key}={_value(key, value)}" for key, value in values.items()]


def _entries(prefix: str, table: Mapping[str, object]) -> list[str]:
    """A key whose value is None is left out, and so keeps its default."""
    return [f"{_text(str(key))} = {_value(f'{prefix}{key}', item)}" for key, item in table.items() if item is not None]


def _text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _value(key: str, value: object) -> str:
    match value:
        case np.ndarray() | np.generic():
            return _value(key, value.tolist())
        case bool():
            return "true" if value else "false"
        case int() | float():
            return repr(value)
        case str() | bytes() | os.PathLike():
            return _text(os.fsdecode(value))
        case Mapping():
            return "{" + ", ".join(_entries(key + ".", value)) + "}"
        case Sequence():
            return "[" + ", ".join(_value(f"{key}[{index}]", item) for index, item in enumerate(value)) + "]"
    raise InputError(f"{key}: must be a number, text, a list or a dict, not {type(value).__name__}")
