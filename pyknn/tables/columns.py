# SPDX-License-Identifier: MIT
"""A typed column, and the rules that say which cells are missing values."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

from .kinds import Kind, unit_of

# These cells, in any case, are missing values in every kind of column.
MISSING = {"", "na", "n/a", "#n/a", "<na>", "?", "nan", "null", "nat"}
# These cells, in any case, are missing values among numbers and dates, but may be categories.
MISSING_AMONG_NUMBERS = {"none", "unknown"}

# The values of a column: strings if it is categorical, with "" for a missing value, and
# otherwise numbers, with NaN for a missing value. Numbers may be packed as bytes or an array.
Values = Sequence[Any]


class Column(NamedTuple):
    """One column of a table, with its cells read as values of one kind."""

    name: str
    position: int  # The column's position in its table, counted from 0.
    kind: Kind
    values: Values
    strays: Sequence[str] = ()  # In a categorical column of mostly numbers, the other cells.

    @property
    def categorical(self) -> bool:
        """Say whether the values are categories, and not numbers."""
        return self.kind.name == "category"


class Conventions(NamedTuple):
    """What is known about how a table writes its cells. An empty field is not known."""

    missing: Collection[str] | None = None  # The missing values, if they are not the usual ones.
    match_case: bool = False  # Whether categories that differ only in case are meant to differ.
    date_order: str = ""  # "dmy", "mdy" or "ymd", if the user gave it.
    detects_missing: bool = False  # Whether this is a file whose missing values were not given.
    given_decimal: str = ""  # The decimal mark, "." or ",", if the user gave it.
    decimal: str = ""  # The decimal mark, if the user gave it or the first rows show it.
    default_decimal: str = "."  # The likelier decimal mark, which is "," between semicolons.
    kinds: Mapping[int, Kind | None] = {}  # The kinds that the source declares, by position.


def tidy(cell: str, missing: Collection[str] | None = None) -> str:
    """Strip a cell's padding, put its accents in one Unicode form, and make it "" if missing.

    >>> tidy(" cafe\\u0301 ") == "caf\\u00e9", tidy("N/A"), tidy("NA", missing=["?"])
    (True, '', 'NA')
    """
    text = normalize("NFC", cell.strip())
    is_missing = text.lower() in MISSING if missing is None else text in missing
    return "" if is_missing else text


def is_missing_number(cell: str) -> bool:
    """Say whether a tidied cell would be a missing value in a column of numbers or dates.

    Punctuation alone is missing, unless it has a currency sign: "$ -" is an accountant's zero.

    >>> [is_missing_number(cell) for cell in ("-", "None", "$ -", "red")]
    [True, True, False, False]
    """
    if any(map(str.isalnum, cell)):
        return cell.lower() in MISSING_AMONG_NUMBERS
    return not unit_of(cell)
