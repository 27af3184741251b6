# SPDX-License-Identifier: MIT
"""Weka's ARFF format, in which a file declares the names and types of its columns."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ..support.errors import DataError
from .columns import MISSING
from .dialects import Dialect, TextRow
from .kinds import CATEGORY, NUMBER, Kind
from .layout import Layout
from .problems import LineError

# This stands for ARFF's way of splitting lines, which `split_arff_rows` follows.
ARFF = Dialect(",", is_arff=True)
# The kind of a string attribute. It is text, but unlike a list of values it may be free text.
_STRING = Kind("category", "string")
# This matches a comment, or else captures a token: quoted text, a word, a brace or a stray quote.
# Commas and blanks only separate tokens. These are the rules of Weka's own tokenizer.
_TOKEN = r"""(?x) %.* | ( '(?:\\.|[^'\\])*' | "(?:\\.|[^"\\])*" | [^\s,'"%{}]+ | [^\s,] )"""
# Inside quotes, a backslash and one of these letters is a control character. Before any other
# character, a backslash stands for that character.
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def is_arff(text: str) -> bool:
    """Say whether the first line that is not a comment declares a relation."""
    return bool(re.match(r"(?i)(\s|%.*\n)*@relation\s", text))


def arff_layout(lines: list[str], first: int) -> Layout:
    """Read the declarations above @data, in some lines that are numbered from `first`.

    >>> layout = arff_layout(["@attribute 'a b' real", "@attribute y {0,1}", "@data", "1,0"], 1)
    >>> layout.header, layout.kinds[1].name, layout.body_line
    (['a b', 'y'], 'category', 4)
    """
    names: list[str] = []
    kinds = {}
    missing = None
    for body_line, line in enumerate(lines, first + 1):
        if re.match(r"(?i)\s*@attribute\s+[^\s,%]", line):
            _, name, *declaration = map(_unquote, _tokens(line))
            # If a value such as NA is declared, then only ARFF's own ? is a missing value.
            if MISSING.intersection(map(str.lower, declaration)):
                missing = ["?"]
            kinds[len(names)] = _declared_kind(" ".join(declaration))
            names.append(name)
        elif names and re.match(r"(?i)\s*@data", line):
            return Layout(ARFF, len(names), body_line, names, ".", kinds, missing)
    raise DataError("it starts as ARFF, but has no @attribute lines and then @data")


def _declared_kind(declaration: str) -> Kind | None:
    """Return the kind of a declared type, or None if the cells must show it.

    A date's format gives the order of its year, month and day, which the cells may not show.

    >>> _declared_kind("date yy-MM-dd HH:mm").form, _declared_kind("REAL").name
    ('ymd', 'number')
    """
    if re.match(r"(?i)numeric|real|integer", declaration):
        return NUMBER
    if not re.match(r"(?i)date", declaration):
        return CATEGORY if "{" in declaration else _STRING
    order = "".join(re.findall(r"([yMd])\1*", declaration[len("date") :])).lower()
    return Kind("date", order) if len(order) == 3 else None


def split_arff_rows(lines: Iterable[str], first: int) -> Iterator[tuple[int, TextRow]]:
    """Yield each row with the number of its line, counted from `first`.

    >>> list(split_arff_rows(["% A comment", "1 'a b',c % Another"], 1))
    [(2, ['1', 'a b', 'c'])]
    """
    for line, tokens in enumerate(map(_tokens, lines), first):
        if "{" in tokens:
            raise LineError(
                line,
                "this is sparse ARFF, or has instance weights. "
                "Save it with one value for each attribute",
            )
        if {"'", '"'}.intersection(tokens):
            raise LineError(line, "a stray quote")
        if tokens:
            yield line, list(map(_unquote, tokens))


def _tokens(line: str) -> list[str]:
    return list(filter(None, re.findall(_TOKEN, line)))


def _unquote(token: str) -> str:
    return re.sub(r"\\(.)", _unescape, token[1:-1]) if token[0] in "'\"" else token


def _unescape(escape: re.Match[str]) -> str:
    return _ESCAPES.get(escape[1], escape[1])
