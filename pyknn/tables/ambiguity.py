# SPDX-License-Identifier: MIT
"""Ambiguity: cells that can be read in two ways, such as 1,234 and 03/04/2021.

A wrong guess would give wrong numbers with no warning. So a column is read one way only if there
is evidence for it, and otherwise the error names the option that decides.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import TypeVar

from ..support.errors import option
from .columns import Conventions
from .kinds import Kind
from .problems import CellError, say_either

# This many different dates are unlikely to be in order by chance.
ENOUGH_DATES = 8
# Every month has at least this many days.
DAYS_IN_MONTH = 28

# The value that one kind gives to each different cell of a column, in the order of the file.
Reading = dict[str, float]
# Either the text of dates or their values.
Sortable = TypeVar("Sortable", str, float)


def choose_kind(readings: dict[Kind, Reading], conventions: Conventions) -> Kind:
    """Choose among the one or two kinds that read a whole column, or refuse the column.

    Of two kinds of number, the first has a decimal point and the second a decimal comma.
    """
    for kind in readings:
        is_known = kind.form == conventions.date_order or kind.form[-1:] == conventions.decimal
        if is_known or len(readings) == 1:
            return kind
    (first, reading), (second, other_reading) = readings.items()
    default_mark = conventions.default_decimal
    ambiguous = [cell for cell in reading if reading[cell] != other_reading[cell]]
    if not ambiguous:
        return second if second.form == default_mark else first
    cell = ambiguous[0]
    if first.name == "date":
        raise CellError(cell, f"could be either date. {say_either('date_order', 'dmy', 'mdy')}")
    # The cells that both kinds read alike have no mark, so they are whole numbers.
    has_whole_numbers = len(ambiguous) < len(reading)
    if default_mark in cell:
        # 1.250 is a fraction, unless it is beside $950, or `has_thousands_point` says otherwise.
        if not (has_whole_numbers and (first.unit or has_thousands_point("\0".join(reading)))):
            return first if default_mark == "." else second
    elif default_mark == "." and (first.unit or has_whole_numbers):
        return first  # The comma separates thousands in $1,200, and in 1,200 beside 950.
    raise CellError(cell, f"may have a thousands mark. {say_either('decimal', '.', ',')}")


def has_thousands_point(packed: str) -> bool:
    """Say whether some cells, joined by NUL, suggest that a point separates thousands.

    A writer who drops the zeros of 950.000 would also drop the last zero of the fraction 1.020.
    So beside 950, the cell 1.020 may well be a thousand and twenty.

    >>> has_thousands_point("950\\0" "1.020"), has_thousands_point("950.000\\0" "1.020")
    (True, False)
    """
    text = f"\0{packed}\0"
    return bool(re.search(r"\0\d\d\d\0", text) and re.search(r"\0\d{1,3}\.\d\d0\0", text))


def lack_years(dates: Reading) -> bool:
    """Say whether cells like May-24, which were read as months, are really days with no year.

    They are if, as months, they are out of order, and their numbers vary far more than their names.
    """
    if not _all_match(r"[A-Za-z]+-([012]\d|3[01])$", dates) or _is_in_order(dates.values()):
        return False
    months, numbers = zip(*[cell.split("-") for cell in dates])
    return len(set(numbers)) > 2 * len(set(months))


def check_year_order(dates: Reading, conventions: Conventions) -> None:
    """Refuse cells like 23-01-31, which were read with the year last, if it seems to come first.

    One sign is that the supposed years take as many values as the days of a month do. Another is
    that the cells are in order as text, as dates that start with the year are, but not as dates.
    """
    if conventions.date_order or not _all_match(
        r"\d\d[-/.](0\d|1[012])[-/.]([012]\d|3[01])\b", dates
    ):
        return
    years = {cell[6:8] for cell in dates}
    only_text_in_order = _is_in_order(dates) and not _is_in_order(dates.values())
    if len(years) >= DAYS_IN_MONTH or (len(dates) >= ENOUGH_DATES and only_text_in_order):
        raise CellError(
            next(iter(dates)),
            "may start with its year. If so, write years in full; if not, say "
            + option("date_order", "dmy"),
        )


def _all_match(pattern: str, cells: Iterable[str]) -> bool:
    return all(re.match(pattern, cell) for cell in cells)


def _is_in_order(values: Collection[Sortable]) -> bool:
    """Say whether some values are in rising or in falling order."""
    rising = sorted(values)
    return list(values) in (rising, rising[::-1])
