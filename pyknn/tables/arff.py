# SPDX-License-Identifier: MIT
"""Weka's ARFF format, in which a file declares the names and types of its columns."""

from __future__ import annotations

import re
from functools import partial

from ..support.errors import DataError
from .dialects import HEAD_ROWS, Dialect, score_dialect
from .layout import Layout
from .problems import LineError

# This matches the declaration of a column: its name, perhaps in quotes, and then its type.
_ATTRIBUTE = r"""(?ix) \s* @attribute \s+
    ( (?P<quote>['"]) (?P<quoted>.*?) (?P=quote) | (?P<bare>[^\s{]+) ) \s* (?P<type>.*)"""


def is_arff(text: str) -> bool:
    """Say whether the first line that is not a comment declares a relation."""
    return bool(re.match(r"(?i)(\s|%.*\n)*@relation\s", text))


def arff_layout(lines: list[str], first: int) -> Layout:
    """Read the declarations above @data, in some lines that are numbered from `first`.

    >>> layout = arff_layout(["@attribute 'a b' real", "@attribute y {0,1}", "@data", "1,0"], 1)
    >>> layout.header, layout.categorical, layout.body_line
    (['a b', 'y'], [1], 4)
    """
    names: list[str] = []
    categorical = []
    for lines_read, line in enumerate(lines, 1):
        if match := re.match(_ATTRIBUTE, line):
            if match["type"].startswith("{"):  # A list of values, such as {a,b}, means categories.
                categorical.append(len(names))
            names.append(match["quoted"] or match["bare"])
        elif names and re.match(r"(?i)\s*@data", line):
            head = [row for row in lines[lines_read:][:HEAD_ROWS] if not row.startswith("%")]
            text = "".join(head)
            if text.lstrip().startswith("{"):
                raise LineError(first + lines_read, "this is sparse ARFF. Save it in full")
            # ARFF allows either quote and several delimiters, so the first rows decide.
            quote = max("'\"", key=text.count)
            dialects = [Dialect(mark, quote, escape="\\", comment="%") for mark in ",\t "]
            dialect = max(dialects, key=partial(score_dialect, head))
            return Layout(dialect, len(names), first + lines_read, names, ".", categorical)
    raise DataError("it starts as ARFF, but has no @attribute lines and then @data")
