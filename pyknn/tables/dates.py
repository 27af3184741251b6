# SPDX-License-Identifier: MIT
"""Calendar arithmetic, and dates and times in ISO 8601 form, such as 2024-05-02T14:30+01:00.

A date is a number of days since the start of 1970, in UTC. Exported models copy these functions
to run on MicroPython, so they use nothing but built-ins. They read dates only in ISO form, whereas
kinds.py reads the many forms that files have.
"""

from __future__ import annotations

# The number of seconds in a day.
DAY = 86_400


def read_iso_date(text: str) -> float:
    """Return the days since 1970 in an ISO date, time or both, or raise a ValueError.

    A month alone stands for its first day, and a time alone is a fraction of a day.

    >>> read_iso_date("1970-02"), read_iso_date("18:00"), read_iso_date("1970-01-03T13:00+01:00")
    (31.0, 0.75, 2.5)
    """
    if ":" in text[:3]:  # This is a time alone, such as 18:00.
        return read_iso_time(text)
    date, separator = text[:10], text[10:11]
    is_year_first = date[4:5] == "-" and date.count("-") <= 2
    if not is_year_first or separator not in ("", " ", "T", "t", "Z"):
        raise ValueError(text)
    return days_since_1970(*map(int, date.split("-"))) + read_iso_time(text[11:])


def read_iso_time(text: str) -> float:
    """Return a time as a fraction of a day, less its offset from UTC. No time means midnight."""
    # Writing a negative offset as "+-05:00" lets one split find an offset of either sign.
    clock, _, offset = text.rstrip("Z").replace("-", "+-").partition("+")
    return (clock_seconds(clock) - clock_seconds(offset)) / DAY


def clock_seconds(clock: str) -> float:
    """Return the seconds in hh:mm:ss or hhmmss. The later parts may be left out.

    >>> clock_seconds("01:30"), clock_seconds("-0130"), clock_seconds("00:00:02.5")
    (5400.0, -5400.0, 2.5)
    """
    if clock.startswith("-"):
        return -clock_seconds(clock[1:])
    parts = clock.split(":", 2) if ":" in clock else [clock[:2], clock[2:4], clock[4:]]
    parts.append("")  # This stands for the seconds, which hh:mm lacks.
    hours, minutes, seconds = [float(part or 0) for part in parts[:3]]
    # ISO 8601 allows 24:00 for the end of a day, and second 60 for a leap second.
    if hours <= 24 and minutes < 60 and seconds < 61:
        return 3600 * hours + 60 * minutes + seconds
    raise ValueError(clock)


def days_since_1970(year: int, month: int, day: int = 1) -> int:
    """Count the days from 1 January 1970 to a date, or raise a ValueError if there is no such date.

    >>> days_since_1970(1971, 1, 2), days_since_1970(1969, 12, 31)
    (366, -1)
    """
    february = 28 + count_leap_years(year) - count_leap_years(year - 1)
    month_lengths = [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
    if not (year != 0 and 1 <= month <= 12 and 1 <= day <= month_lengths[month - 1]):
        raise ValueError("there is no such date")
    leap_days = count_leap_years(year - 1) - count_leap_years(1969)
    return 365 * (year - 1970) + leap_days + sum(month_lengths[: month - 1]) + day - 1


def count_leap_years(year: int) -> int:
    """Count the leap years up to this one: every 4th, but not every 100th, yet every 400th."""
    return year // 4 - year // 100 + year // 400
