# SPDX-License-Identifier: MIT
"""Read and write model files: JSON with a version and a checksum. See docs/model-file.md."""

from __future__ import annotations

import json
import zlib
from typing import Callable

from ..estimators.base import JSON
from ..support.errors import DataError, UsageError
from ..support.files import Path, replacing
from ..support.sequences import Item
from .migration import from_version_1

# Every model file has this as the value of its "format" key.
FORMAT = "pyknn model"
# The version of the format that is written. Earlier versions are migrated as they are read.
VERSION = 3
# The errors that Python raises when a model holds values of the wrong type or size.
DAMAGE_ERRORS = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError)


def save(state: JSON, path: Path) -> None:
    """Write a model's file, or leave the old one untouched."""
    text = dumps(state)
    with replacing(path) as file:
        file.write(text)


def load(path: Path, rebuild: Callable[[JSON], Item]) -> Item:
    """Read a model's file."""
    with open(path, "rb") as file:
        start = file.read(16)  # A large file that is not JSON is refused without reading it all.
        return loads(start + file.read() if b"{" in start else start, str(path), rebuild)


def dumps(state: JSON) -> bytes:
    """Return a model's file, with a line for each part."""
    document = {"format": FORMAT, "version": VERSION, **state}
    document["checksum"] = checksum(document)
    lines = [f'"{key}": {json.dumps(value, default=_plain)}' for key, value in document.items()]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _plain(value: object) -> object:
    """Turn one of numpy's numbers into Python's own. Refuse anything else that JSON lacks."""
    if not hasattr(value, "item"):
        raise UsageError(f"{value!r} cannot be saved: files hold plain values, and no function")
    return value.item()


def loads(text: bytes, name: str, rebuild: Callable[[JSON], Item]) -> Item:
    """Check the contents of a file, and `rebuild` a model from its state."""
    try:
        state = json.loads(text)
    except RecursionError:
        raise DataError(f"{name} is not a model: it is nested past Python's limit") from None
    except ValueError as error:
        raise DataError(f"{name} is not a model file, or has been cut short ({error})") from None
    if not isinstance(state, dict) or state.get("format") != FORMAT:
        raise DataError(f"{name} is not a pyknn model file")
    if state.get("version") not in (1, 2, VERSION):
        raise DataError(f"{name} is damaged, or is from a newer pyknn: then upgrade")
    if state.pop("checksum", None) != checksum(state):
        raise DataError(f"{name} has been edited or damaged: its checksum does not match")
    try:
        return rebuild(from_version_1(state) if state["version"] == 1 else state)
    except DAMAGE_ERRORS as error:
        raise DataError(f"{name} is damaged ({error!r})") from None


def checksum(document: JSON) -> str:
    """Return a CRC-32 of the contents, which indentation and line ends do not affect."""
    return f"{zlib.crc32(json.dumps(document, sort_keys=True, default=_plain).encode()):08x}"
