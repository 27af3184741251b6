# SPDX-License-Identifier: MIT
"""Weka's ARFF: a layout that declares the names and kinds of its columns."""

from __future__ import annotations

import re

from ..support.errors import DataError
from .layout import HEAD_LINES, Layout, merit
from .rows import Dialect

_ATTRIBUTE = r"""(?i)\s*@attribute\s+(?:(['"])(.*?)\1|([^\s{]+))\s*(.*)"""


def is_arff(text: str) -> bool:
    """Say whether the first line that is not a comment declares a relation."""
    return "@" in text and bool(re.match(r"(?i)(\s|%.*\n)*@relation\s", text))


def arff_layout(lines: list[str], first: int) -> Layout:
    """Read the declarations, down to @data.

    >>> arff_layout(["@attribute 'a b' real", "@attribute y {0,1}", "@data", "1,0"], 1)[1:6]
    (2, 3, ['a b', 'y'], '.', [1])
    """
    names: list[str] = []
    categorical = []
    for place, line in enumerate(lines):
        if match := re.match(_ATTRIBUTE, line):
            if match[4].startswith("{"):
                categorical.append(len(names))
            names.append(match[2] or match[3])
        elif line.strip().lower().startswith("@data") and names:
            body = [row for row in lines[place + 1 :][:HEAD_LINES] if not row.startswith("%")]
            text = "".join(body)
            if text.lstrip().startswith("{"):
                raise DataError(f"line {first + place + 1}: this is sparse ARFF. Save it in full")
            quote = '"' if text.count('"') > text.count("'") else "'"
            dialects = [Dialect(mark, quote, "\\", "%") for mark in ",\t "]
            dialect = max(dialects, key=lambda dialect: merit(body, dialect))
            return Layout(dialect, len(names), place + 1, names, ".", categorical)
    raise DataError("it starts as ARFF, but has no @attribute lines and then @data")
