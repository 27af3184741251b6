# SPDX-License-Identifier: MIT
"""Ambiguity: cells that can be read in two ways, such as 1,234 and 03/04/2021.

A wrong guess would give wrong numbers with no warning. So a column is read one way only if there
is evidence for it, and otherwise the error names the option that decides.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence

from .columns import Conventions
from .kinds import Kind
from .problems import CellError, say_either

# This many different dates are unlikely to be in order by chance.
ENOUGH_DATES = 8
# The kind of dates such as 24/12/08, if they start with the year.
_YEAR_FIRST = Kind("date", "ymd")
# A sentinel is more than this many ranges away from the other values of its column.
SENTINEL_DISTANCE = 5
# It takes this many different values to show the range of a column.
ENOUGH_VALUES = 10
# This matches a number that has three or more nines, and then at most a fraction of zeros, in one
# cell or in cells joined by NUL. It starts with a plain 9 and then looks behind it for other
# digits, because a search for plain text is far quicker.
NINES = r"9(?<![\d.,]9)([.,]?9){2,}([.,]0+)?(?![\d.,])"

# The value that one kind gives to each different cell of a column, in the order of the file.
Reading = dict[str, float]


def choose_kind(readings: dict[Kind, Reading], conventions: Conventions) -> Kind:
    """Choose among the one or two kinds that read a whole column, or refuse the column.

    Of two kinds of number, the first has a decimal point and the second a decimal comma.
    """
    for kind in readings:
        if len(readings) == 1 or kind.form[-1] == conventions.decimal:
            return kind
    (first, reading), (second, other_reading) = readings.items()
    default_mark = conventions.default_decimal
    default_kind = second if second.form[-1] == default_mark else first
    ambiguous = [cell for cell in reading if reading[cell] != other_reading[cell]]
    if not ambiguous:
        return default_kind
    cell = ambiguous[0]
    if first.name == "date":
        raise CellError(cell, f"could be either date. {say_either('date_order', 'dmy', 'mdy')}")
    # The cells that both kinds read alike have no mark, so they are whole numbers.
    has_whole_numbers = len(ambiguous) < len(reading)
    if default_mark in cell:
        # 1.250 is a fraction, unless it is beside $950, or `has_thousands_point` says otherwise.
        if not (has_whole_numbers and (first.unit or has_thousands_point("\0".join(reading)))):
            return default_kind
    elif default_mark == "." and (first.unit or has_whole_numbers):
        return first  # The comma separates thousands in $1,200, and in 1,200 beside 950.
    raise CellError(cell, f"may have a thousands mark. {say_either('decimal', '.', ',')}")


def has_thousands_point(packed: str) -> bool:
    """Say whether some cells, joined by NUL, suggest that a point separates thousands.

    Beside a whole number of three digits, such as 950, the cell 1.020 may well be a thousand and
    twenty.

    >>> has_thousands_point("950\\0" "1.020"), has_thousands_point("950.000\\0" "1.020")
    (True, False)
    """
    text = f"\0{packed}\0"
    return bool(re.search(r"\0-?\d{3}\0", text) and re.search(r"\0-?[1-9]\d{0,2}\.\d{3}\0", text))


def only_look_like_dates(dates: Reading) -> bool:
    """Say whether some cells that were read as dates or times are likelier to be categories.

    The cell 09:00-10:00 is likelier to be a time slot than a time with a zone but no date. Cells
    like May-24 are days with no year if, as months, they are out of order, and their numbers vary
    far more than their names.
    """
    if any(re.match(r"\d+:.*-", cell) for cell in dates):
        return True
    if not _all_match(r"[A-Za-z]+-([012]\d|3[01])$", dates) or _is_in_order(dates):
        return False
    months, numbers = zip(*[cell.split("-") for cell in dates])
    return len(set(numbers)) > 2 * len(set(months))


def check_year_order(dates: Reading) -> None:
    """Refuse cells like 24/12/08, which were read with the year last, if it seems to come first.

    It does if the dates are then less scattered. Dates that all end a month are not in doubt.
    """
    if _all_match(r"3[01]|2[89].02", dates) or not all(map(_YEAR_FIRST.can_read, dates)):
        return
    if _scatter(read_all(_YEAR_FIRST, dates)) < _scatter(dates):
        advice = say_either("date_order", "ymd", "dmy")
        raise CellError(next(iter(dates)), f"may start with its year. {advice}")


def _scatter(dates: Reading) -> tuple[bool, float]:
    """Rank a reading of some dates: first by being out of order, then by the time that it spans."""
    is_out_of_order = len(dates) >= ENOUGH_DATES and not _is_in_order(dates)
    return is_out_of_order, max(dates.values()) - min(dates.values())


def check_sentinels(numbers: Reading, cells: Sequence[str]) -> None:
    """Refuse a sentinel: a number like -9999 that stands for a missing value.

    It is all nines, it is repeated, and it is far from all the other numbers.
    """
    nines = [cell for cell in numbers if re.search(NINES, cell)]
    others = {numbers[cell] for cell in numbers.keys() - nines}
    for cell in nines:
        is_repeated = cells.count(cell) > 1
        if is_repeated and is_outlier(numbers[cell], others, SENTINEL_DISTANCE, ENOUGH_VALUES):
            advice = say_either("missing", [cell], [""])
            raise CellError(cell, f"is far from the rest, so it may mean missing. {advice}")


def is_outlier(value: float, others: Collection[float], ranges: int, fewest: int) -> bool:
    """Say whether there are at least `fewest` others, and a value is many of their ranges away.

    >>> [is_outlier(value, [1, 2, 3], ranges=2, fewest=3) for value in (7, 8, -4)]
    [False, True, True]
    """
    if len(others) < fewest:
        return False
    low, high = min(others), max(others)
    return max(low - value, value - high) > ranges * (high - low)


def read_all(kind: Kind, cells: Iterable[str]) -> Reading:
    """Read some cells as one kind, or raise a ValueError."""
    return {cell: kind.read(cell) for cell in cells}


def _all_match(pattern: str, cells: Iterable[str]) -> bool:
    return all(re.match(pattern, cell) for cell in cells)


def _is_in_order(dates: Reading) -> bool:
    """Say whether some dates are in rising or in falling order."""
    rising = sorted(dates.values())
    return list(dates.values()) in (rising, rising[::-1])
