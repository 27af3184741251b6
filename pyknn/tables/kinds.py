# SPDX-License-Identifier: MIT
"""The kinds of column: number, true/false, date and category. Each reads a cell and shows one."""

from __future__ import annotations

import re
from contextlib import suppress
from math import isfinite
from typing import Any, NamedTuple

from ..support.text import brief

TRUTHS = dict.fromkeys(["true", "t", "yes", "y", "on", "1", "1.0"], 1.0)
TRUTHS |= dict.fromkeys(["false", "f", "no", "n", "off", "0", "0.0"], 0.0)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
PIVOT = 69  # a year of two digits is in the 1900s from here on, as for strptime
DAY = 86_400  # seconds

# A number as people dress it up: $1,200.50, 1.234,5, 12 kg, 45%, (300).
_DRESSED = (
    r"(?P<sign>[-+(]?)(?P<currency>[A-Z]{0,2}[$£¥₠-₿]|[A-Z]{3}(?= )|Rs\.?|) ?(?P<minus>-?)"
    r"(?P<digits>(\d{1,3}([,.'’\s]\d{2,3})*[,.'’\s]\d{3}|\d*)[.,]?\d+([eE][-+]?\d+)?)\s?"
    r"(?P<unit>[^\W\d_]{1,12}([ /][^\W\d_]{1,12}){0,2}[23.]?|[%‰°$£¥₠-₿\"'][CF]?|)(?P<close>\)?)"
)
# A day of two or three parts, a time with perhaps a zone, or both.
_MOMENT = (
    r"(?i)((\d{1,4}|[a-z]{3,9})[-/. ](\d{1,4}|[a-z]{3,9})(,?[-/. ](\d{1,4}))?)?"
    r"((^|T|,? )(\d\d?):(\d\d)(:(\d\d(\.\d+)?))? ?([ap]m)? ?(Z|UTC|([-+]\d\d):?(\d\d)?)?)?"
)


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


def unit_of(cell: str) -> str | None:
    """Return a number's currency or unit, which is "" if it has none; or None for other text.

    >>> unit_of("2 years"), unit_of("-$5"), unit_of("5"), unit_of("five")
    ('year', '$', '', None)
    """
    match = _dressed(cell)
    return _unit(match) if match else None


def _dressed(cell: str) -> re.Match[str] | None:
    promising = len(cell) < 60 and any(map(str.isdigit, cell[:7]))
    return re.fullmatch(_DRESSED, cell.replace("−", "-")) if promising else None


def _unit(match: re.Match[str]) -> str:
    unit = match["currency"] + match["unit"]
    return unit.removesuffix("s") if len(unit) > 2 else unit


def _read_number(kind: Kind, cell: str) -> float:
    if kind.form[-1] == "." and "_" not in cell:
        with suppress(ValueError):
            if isfinite(value := float(cell)):
                return value
    match = _dressed(cell)
    if not match or _unit(match) not in ("", kind.unit):
        raise ValueError(cell)
    whole, _, fraction = match["digits"].partition(kind.form[-1])
    groups = re.split(rf"[{kind.form[:-1]}'’\s]", whole)
    misgrouped = len(groups) > 1 and (len(groups[-1]) != 3 or whole[0] == "0" or not groups[0])
    if misgrouped or len(groups[0]) > 3 < len(whole) - len(groups[0]):
        raise ValueError(cell)
    if (match["sign"] == "(") != bool(match["close"]):
        raise ValueError(cell)
    digits = "".join(groups)
    value = float(f"{digits}.{fraction}" if fraction or "." in digits else digits)
    if not isfinite(value):
        raise ValueError(cell)
    return -value if match["minus"] or match["sign"] in ("-", "(") else value


def _read_truth(kind: Kind, cell: str) -> float:
    if cell.lower() not in TRUTHS:
        raise ValueError(cell)
    return TRUTHS[cell.lower()]


def _read_date(kind: Kind, cell: str) -> float:
    """Count the days since 1970 began, in UTC. A time alone is a fraction of a day."""
    match = re.fullmatch(_MOMENT, cell) if any(map(str.isdigit, cell)) else None
    if not match:
        raise ValueError(cell)
    days = _days([part for part in match.group(2, 3, 5) if part], kind.form) if match[1] else 0
    hour, minute, second = [float(part or 0) for part in match.group(8, 9, 11)]
    if hour > 24 or minute > 59:
        raise ValueError(cell)
    if match[13]:
        hour = hour % 12 + (12 if match[13].lower() == "pm" else 0)
    if match[15]:
        hour -= int(match[15])
        minute -= int(match[15][0] + (match[16] or "0"))
    return days + (3600 * hour + 60 * minute + second) / DAY


def _days(parts: list[str], order: str) -> int:
    from datetime import date  # slow to import, and most tables have no dates

    if parts[0].isdigit() and len(parts[0]) == 4:
        order = "ymd"
    elif len(parts) == 2:
        order = "my" if len(parts[1]) == 4 else ""
    elif parts[0].isalpha() or parts[1].isalpha():
        order = "mdy" if parts[0].isalpha() else "dmy"
    fields = dict(zip(order, parts))
    year, month = fields.get("y", ""), fields.get("m", "")
    if len(year) == 2:
        year = ("19" if int(year) >= PIVOT else "20") + year
    if len(year) != 4:
        raise ValueError(year)
    number = MONTHS.index(month[:3].lower()) + 1 if month.isalpha() else int(month)
    return (date(int(year), number, int(fields.get("d", 1))) - date(1970, 1, 1)).days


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


def ladders(unit: str) -> list[list[list[Kind]]]:
    """List the ways to read a column: for each kind, its rival readings, each from plain to
    elaborate. A column takes the first kind that reads all its filled cells."""
    point = [Kind("number", ".", unit), Kind("number", ",.", unit)]
    comma = [Kind("number", ",", unit), Kind("number", ".,", unit)]
    day_first = [Kind("date"), Kind("date", "dmy")]
    month_first = [Kind("date"), Kind("date", "mdy")]
    return [[point, comma], [[TRUTH]], [day_first, month_first]]


def kind_of_cell(cell: str) -> str:
    """Say "number" or "date" if a cell on its own is surely one, and otherwise "".

    >>> [kind_of_cell(cell) for cell in ("$1,5", "2 May 2024", "3G", "y")]
    ['number', 'date', '', '']
    """
    cell = cell.strip()
    if cell.replace(".", "", 1).lstrip("-").isdigit():
        return "number"
    if not any(map(str.isdigit, cell[:12])):
        return ""
    unit = unit_of(cell) or ""
    numbers, _, dates = ladders("" if unit.isalpha() else unit)
    for ladder in numbers + dates:
        with suppress(ValueError):
            ladder[-1].read(cell)
            return ladder[-1].name
    return ""
