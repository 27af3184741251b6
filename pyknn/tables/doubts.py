# SPDX-License-Identifier: MIT
"""Signs that a column's cells, though each can be read, mean something else together."""

from __future__ import annotations

import re
from typing import Any

ENOUGH_DATES = 8  # so many are not in order by chance
DAYS_IN_MONTH = 28

Dates = dict[str, float]  # the different cells, in the order of the file, and how each was read


def has_thousands(joined: str) -> bool:
    """Whoever writes 950, and not 950.000, would write 1.02 and not 1.020 if it were a fraction.

    >>> has_thousands("950\\0" "1.020"), has_thousands("950.000\\0" "1.020")
    (True, False)
    """
    text = f"\0{joined}\0"
    return bool(re.search(r"\0\d\d\d\0", text) and re.search(r"\0\d{1,3}\.\d\d0\0", text))


def lack_years(dates: Dates) -> bool:
    """Excel writes a month as May-24. But where that reading jumbles the rows, and it is mostly
    the numbers that differ, they are days."""
    if not _all_match(r"[A-Za-z]+-([012]\d|3[01])$", dates) or _in_order(list(dates.values())):
        return False
    months, numbers = zip(*[cell.split("-") for cell in dates])
    return len(set(numbers)) > 2 * len(set(months))


def start_with_years(dates: Dates) -> bool:
    """23-01-31 and 23-02-01 pass for days in 2031 and 2001. Then either their text is in order
    though they are not, or they have as many years as a month has days."""
    if not _all_match(r"\d\d[-/.](0\d|1[012])[-/.]([012]\d|3[01])\b", dates):
        return False
    if len({cell[6:8] for cell in dates}) >= DAYS_IN_MONTH:
        return True
    cells, days = list(dates), list(dates.values())
    return len(dates) >= ENOUGH_DATES and _in_order(cells) and not _in_order(days)


def _all_match(pattern: str, dates: Dates) -> bool:
    return all(re.match(pattern, cell) for cell in dates)


def _in_order(values: list[Any]) -> bool:
    rising = sorted(values)
    return values in (rising, rising[::-1])
