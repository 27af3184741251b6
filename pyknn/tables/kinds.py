# SPDX-License-Identifier: MIT
"""The kinds of column: number, true/false, date and category. Each reads a cell and shows one."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from math import isfinite
from typing import Any, NamedTuple

from ..support.text import brief

TRUTHS = dict.fromkeys(["true", "t", "yes", "y", "on", "1", "1.0"], 1.0)
TRUTHS |= dict.fromkeys(["false", "f", "no", "n", "off", "0", "0.0"], 0.0)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
PIVOT = 69  # a year of two digits is in the 1900s from here on, as for strptime
DAY = 86_400  # seconds
LONGEST_CELL = 60  # characters, in a date or in a number with marks and a unit
SWAP_MARKS = str.maketrans(",.", ".,")

# A number as people dress it up: $1,200.50, 1.234,5, 12 kg, 45%, (300).
_DRESSED = r"""(?x)
    (?P<sign>[-+(]?) (?P<currency>[A-Z]{0,2}[$£¥₠-₿] | [A-Z]{3}(?=\s) | Rs\.? | ) \s*
    (?P<late_sign>[-(]?) (?P<digits>[.,]?\d([\d.,'’\s]*\d)? ([eE](-\d+|\+?\d\d?))?) \s?
    (?P<unit>[^\W\d_]{1,12}([ /][^\W\d_]{1,12}){0,2}[23.]? | [%‰°$£¥₠-₿"'][CF]? | ) \)?
"""
_ACCOUNTING_ZERO = r"(?=.*[$£¥₠-₿])([A-Z]{0,2}[$£¥₠-₿])?\s*-\s*([$£¥₠-₿])?"  # Excel's "$ -"
# Its digits, if the decimal mark is a point: any other marks must stand between thousands.
_GROUPED = r"[-+]?([1-9]\d{0,2}([,'’\s]\d{2,3})*[,'’\s]\d{3}|\d*)(\.\d+)?([eE].*)?"

# A day, a time with perhaps a zone, or both. Only after a T may a time go without colons.
_MOMENT = r"""(?ix) (?P<day>.*?) (
    ((^|,?\ +)(?=\d\d?:) | (?<=\d)T)
    (?P<hour>2[0-4]|[01]?\d) :?(?P<minute>[0-5]\d) (:?(?P<second>\d\d(\.\d+)?))?
    \s?(?P<half>[ap]m)? \s?(Z|UTC|GMT)? ((?P<zone>[-+]\d\d) :?(?P<zone_minutes>\d\d)?)?
)?"""
_MONTH = r"[a-z]{3}(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"  # in short or in full
_TH = "(st|nd|rd|th)?"
# The ways to write a day, each with the order that a column must be known to have, if any:
# 2024-05-02, 20240502, 2/5/24, 5/2/24, 2 May 2024, May 2, 2024, May 2024 or 05/2024, and May-24.
_DAYS = {
    rf"(?P<year>\d\d\d\d)[-/.](?P<month>\d\d?|{_MONTH})([-/.](?P<day>\d\d?))?": "",
    r"(?P<year>\d\d\d\d)(?P<month>\d\d)(?P<day>\d\d)": "",
    r"(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.](?P<year>(\d\d)?\d\d)": "dmy",
    r"(?P<month>\d\d?)[-/.](?P<day>\d\d?)[-/.](?P<year>(\d\d)?\d\d)": "mdy",
    rf"(?P<day>\d\d?){_TH}[-/. ]*(?P<month>{_MONTH})[-/., ]*(?P<year>(\d\d)?\d\d)": "",
    rf"(?P<month>{_MONTH})[-/. ]+(?P<day>\d\d?){_TH},?[-/. ](?P<year>(\d\d)?\d\d)": "",
    rf"(?P<month>{_MONTH}|\d\d?(?! ))[-/. ](?P<year>\d\d\d\d)": "",
    rf"(?P<month>{_MONTH})-(?P<year>\d\d)": "",
}


class Kind(NamedTuple):
    """How a column is read. A model saves this, so that it can read a lone query the same way.

    For a number, `form` is any thousands mark and then the decimal mark, such as ",.". For a
    date, it is "dmy" or "mdy" if the cells need an order.
    """

    name: str
    form: str = ""
    unit: str = ""

    def read(self, cell: str) -> float:
        """Return the number that a cell stands for, or raise a ValueError.

        >>> Kind("number", ",.", "$").read("$1,200"), Kind("date", "dmy").read("3/1/1970 12:00")
        (1200.0, 2.5)
        """
        return KINDS[self.name][0](self, cell)

    def show(self, value: Any) -> str:
        """Write a value for people.

        >>> Kind("date").show(2.0), TRUTH.show(1.0), NUMBER.show(1 / 3)
        ('1970-01-03', 'true', '0.333333')
        """
        return KINDS[self.name][1](value) if value == value else brief(value)


NUMBER, TRUTH, CATEGORY = Kind("number", "."), Kind("truth"), Kind("category")


def candidates(cells: Iterable[str], unit: str) -> list[list[Kind]]:
    """List the kinds to try on some cells, in order. Those in one list are rival readings."""
    text = "".join(cells)
    point = Kind("number", ",." if "," in text else ".", unit)
    comma = Kind("number", ".," if "." in text else ",", unit)
    return [[point, comma], [TRUTH], [Kind("date")], [Kind("date", "dmy"), Kind("date", "mdy")]]


def kind_of_cell(cell: str) -> str:
    """Say "number" or "date" if a cell on its own is surely one, and otherwise "".

    >>> [kind_of_cell(cell) for cell in ("$1,5", "2 May 2024", "3G", "y")]
    ['number', 'date', '', '']
    """
    cell = cell.strip()
    if cell.replace(".", "", 1).lstrip("-").isdecimal():
        return "number"
    if len(cell) > LONGEST_CELL or not re.search(r"\d", cell):
        return ""
    unit = unit_of(cell)
    for rivals in candidates([cell], unit if is_symbol(unit) else ""):
        for kind in rivals:
            with suppress(ValueError):
                kind.read(cell)
                return kind.name
    return ""


def unit_of(cell: str) -> str:
    """Return the currency or unit of a number, if the cell is one and has one.

    >>> unit_of("2 years"), unit_of("-$5"), unit_of("five")
    ('year', '$', '')
    """
    return _undress(cell)[1]


def is_symbol(unit: str) -> bool:
    """Tell $ and % from units of letters, which any text may seem to have: 12 Main St, 3G."""
    return bool(re.search(r"[^\w /.]", unit))


def _undress(cell: str) -> tuple[str, str]:
    """Return a number's digits, with their marks and sign, and its unit. Other text has neither."""
    if len(cell) > LONGEST_CELL:
        return "", ""
    if re.fullmatch(_ACCOUNTING_ZERO, cell):
        cell = re.sub(r"\s*-\s*", "0", cell)
    match = re.fullmatch(_DRESSED, cell.replace("−", "-"))
    if not match or cell.count("(") != cell.count(")"):
        return "", ""
    unit = re.sub(r"(?<=\w\w)s$", "", match["currency"] + match["unit"])  # years, but not ms
    signs = match["sign"] + match["late_sign"]
    return signs.replace("(", "-") + match["digits"], unit


def _read_number(kind: Kind, cell: str) -> float:
    if kind.form[-1] == "." and "_" not in cell:
        with suppress(ValueError):
            value = float(cell)
            if isfinite(value):
                return value
    digits, unit = _undress(cell)
    if kind.form[-1] == ",":
        digits = digits.translate(SWAP_MARKS)
    unexpected_mark = "," in digits and len(kind.form) == 1
    if unit not in ("", kind.unit) or unexpected_mark or not re.fullmatch(_GROUPED, digits):
        raise ValueError(cell)
    return float(re.sub(r"[,'’\s]", "", digits))


def _read_truth(kind: Kind, cell: str) -> float:
    if cell.lower() not in TRUTHS:
        raise ValueError(cell)
    return TRUTHS[cell.lower()]


def _read_date(kind: Kind, cell: str) -> float:
    """Count the days since 1970 began, in UTC. A time alone is a fraction of a day."""
    match = re.fullmatch(_MOMENT, cell[:LONGEST_CELL])
    if not match:
        raise ValueError(cell)
    parts = match.groupdict("0")
    hour, minute = int(parts["hour"]), int(parts["minute"])
    if match["half"]:
        hour %= 12
    if parts["half"].lower() == "pm":
        hour += 12
    hour -= int(parts["zone"])
    minute -= int(parts["zone"][0] + parts["zone_minutes"])  # which have the sign of its hours
    days = _days(match["day"], kind.form) if match["day"] else 0
    return days + (3600 * hour + 60 * minute + float(parts["second"])) / DAY


@lru_cache(maxsize=4096)  # many times fall on one day
def _days(text: str, order: str) -> int:
    for pattern, needed_order in _DAYS.items():
        match = needed_order in ("", order) and re.fullmatch(pattern, text.lower())
        if match:
            return _count_days(**match.groupdict("1"))
    raise ValueError(text)


def _count_days(year: str, month: str, day: str = "1") -> int:
    from datetime import date  # slow to import, and most tables have no dates

    if len(year) == 2:
        year = ("19" if int(year) >= PIVOT else "20") + year
    number = MONTHS.index(month[:3]) + 1 if month.isalpha() else int(month)
    return (date(int(year), number, int(day)) - date(1970, 1, 1)).days


def _show_date(days: float) -> str:
    from datetime import datetime, timedelta

    try:
        moment = datetime(1970, 1, 1) + timedelta(seconds=round(days * DAY))
    except OverflowError:
        return brief(days)
    return str(moment).removesuffix(" 00:00:00").removeprefix("1970-01-01 ")


def _show_truth(value: float) -> str:
    return {0.0: "false", 1.0: "true"}.get(value) or brief(value)


KINDS = {  # for each name, how to read a cell and how to show a value
    "number": (_read_number, brief),
    "truth": (_read_truth, _show_truth),
    "date": (_read_date, _show_date),
    "category": (_read_number, brief),  # never read: a category is the text itself
}
