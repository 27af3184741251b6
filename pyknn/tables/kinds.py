# SPDX-License-Identifier: MIT
"""The kinds (data types) of column: number, true/false, date and category.

A kind reads one cell at a time. Choosing the kind for a whole column is the job of inference.py.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from math import isfinite
from typing import NamedTuple

from ..support.text import brief
from .dates import DAY as DAY
from .dates import clock_seconds, days_since_1970

# The names of the kinds, as model files store them.
KINDS = ("number", "truth", "date", "category")
# The value of each way to write true or false, in lower case.
TRUTHS = dict.fromkeys(["true", "t", "yes", "y", "on", "1", "1.0"], 1.0) | dict.fromkeys(
    ["false", "f", "no", "n", "off", "0", "0.0"], 0.0
)
# The name of each month. A date may shorten it to its first three letters or more.
MONTHS = ("january", "february", "march", "april", "may", "june", "july", "august", "september",
          "october", "november", "december")  # fmt: skip
# Two-digit years from this one up are in the 1900s, and lower ones in the 2000s, as in strptime.
PIVOT_YEAR = 69
# The number of seconds from midnight to noon.
NOON = 43_200
# Dates and formatted numbers are no longer than this, which keeps the patterns quick on long text.
LONGEST_CELL = 60
# This table for str.translate swaps commas and points, so that 1.234,5 becomes 1,234.5.
SWAP_MARKS = str.maketrans(",.", ".,")

# This matches a formatted number, such as $1,200.50, 1.234,5, 12 kg, 45% or (300).
_FORMATTED_NUMBER = r"""(?x)
    (?P<sign>[-+(]?) (?P<currency>[A-Z]{0,2}[$£¥₠-₿] | [A-Z]{3}(?=\s) | Rs\.? | ) \s*
    (?P<late_sign>[-(]?) (?P<digits>[.,]?\d([\d.,'’\s]*\d)? ([eE](-\d+|\+?\d\d?))?) \s?
    (?P<unit>[^\W\d_]{1,12}([ /][^\W\d_]{1,12}){0,2}[23.]? | [%‰°℃℉㎀-㏟$£¥₠-₿"'][CF]? | ) \)?
"""
# This matches a dash beside a currency sign, "$ -", which is how accountants write zero.
_ACCOUNTING_ZERO = r"(?=.*[$£¥₠-₿])([A-Z]{0,2}[$£¥₠-₿])?\s*-\s*([$£¥₠-₿])?"
# This matches digits with an optional decimal point, where any other marks separate thousands.
_GROUPED_DIGITS = r"[-+]?([1-9]\d{0,2}([,'’\s]\d{2,3})*[,'’\s]\d{3}|\d*)(\.\d+)?([eE].*)?"

# This splits a cell into a day and a time, either of which may be absent. A time needs its colons
# unless it follows a T, and may have am or pm and an offset from UTC.
_DAY_AND_TIME = r"""(?ix) (?P<day>.*?) (
    ((^|,?\ +)(?=\d\d?:) | (?<=\d)T)
    (?P<clock>\d\d?:\d\d(:\d\d(\.\d+)?)? | \d{4}(\d\d(\.\d+)?)?)
    \s?((?P<am>am)|(?P<pm>pm))? \s?(Z|UTC|GMT)? ((\+|(?=-)) (?P<offset>-?\d\d :?(\d\d)?))?
)?"""
# These match the ways to write a day. A pattern with an order beside it, such as "dmy" for day,
# month and year, is used only for a column that has that order.
_DAY_FORMATS = {
    # 2024-02-05 for the 2nd of May, which only an ARFF file can declare
    r"(?P<year>(\d\d)?\d\d)[-/.]?(?P<day>\d\d)[-/.]?(?P<month>\d\d)": "ydm",
    # 2024-05-02, 2024-May-02 or 2024-05
    r"(?P<year>\d\d\d\d)[-/.](?P<month>\d\d?|[a-z]{3,})([-/.](?P<day>\d\d?))?": "",
    # 20240502
    r"(?P<year>\d\d\d\d)(?P<month>0\d|1[012])(?P<day>\d\d)": "",
    # 24/5/2, 24-May-02 or 240502
    r"(?=\d{6}$|.*\W.*\W)(?P<year>\d\d)[-/.]?(?P<month>\d\d?|[a-z]{3})[-/.]?(?P<day>\d\d?)": "ymd",
    # 2/5/24 or 02052024
    r"(?=\d{8}|.*\W.*\W)(?P<day>\d\d?)[-/.]?(?P<month>\d\d?)[-/.]?(?P<year>(\d\d)?\d\d)": "dmy",
    # 5/2/24 or 05022024
    r"(?=\d{8}|.*\W.*\W)(?P<month>\d\d?)[-/.]?(?P<day>\d\d?)[-/.]?(?P<year>(\d\d)?\d\d)": "mdy",
    # 2nd May 2024
    r"(?P<day>\d\d?)(st|nd|rd|th)?[-/. ]*(?P<month>[a-z]{3,})[-/., ]*(?P<year>(\d\d)?\d\d)": "",
    # May 2nd, 2024
    r"(?P<month>[a-z]{3,})[-/. ]+(?P<day>\d\d?)(st|nd|rd|th)?,?[-/. ](?P<year>(\d\d)?\d\d)": "",
    # May 2024 or 05/2024
    r"(?P<month>[a-z]{3,}|\d\d?(?! ))[-/. ](?P<year>\d\d\d\d)": "",
    # May-24
    r"(?P<month>[a-z]{3,})-(?P<year>\d\d)": "",
}


class Kind(NamedTuple):
    """How a column is read. A model saves this, so that it can read a single query the same way.

    For a number, `form` is the thousands mark, if any, and then the decimal mark, such as ",.".
    For a date, it is the order of the day, month and year, such as "dmy", if that has to be known.
    For a category, it is "codes" if 1.0 and 1 are one category.
    """

    name: str
    form: str = ""
    unit: str = ""

    def read(self, cell: str) -> float:
        """Return the number that a cell stands for, or raise a ValueError.

        Categories need no reading, since a category is the text of its cell.

        >>> Kind("number", ",.", "$").read("$1,200"), Kind("date", "dmy").read("3/1/1970 12:00")
        (1200.0, 2.5)
        """
        if self.name == "number":
            return _read_number(cell, self)
        if self.name == "date":
            return _read_date(cell, self.form)
        if cell.lower() in TRUTHS:
            return TRUTHS[cell.lower()]
        raise ValueError(cell)

    def can_read(self, cell: str) -> bool:
        """Say whether a cell is a value of this kind."""
        try:
            self.read(cell)
        except ValueError:
            return False
        return True

    def show(self, value: float | str) -> str:
        """Write a value for people.

        >>> Kind("date").show(2.0), TRUTH.show(1.0), NUMBER.show(1 / 3)
        ('1970-01-03', 'true', '0.333333')
        """
        if self.name == "date":
            from datetime import datetime, timedelta  # This is slow to import, and seldom needed.

            with suppress(OverflowError, ValueError):  # The value may be NaN, or past year 9999.
                moment = datetime(1970, 1, 1) + timedelta(seconds=round(float(value) * DAY))
                return str(moment).removesuffix(" 00:00:00").removeprefix("1970-01-01 ")
        if self == TRUTH and value in (0, 1):
            return "true" if value else "false"
        return brief(value)


# The kind of a plain number with a decimal point.
NUMBER = Kind("number", ".")
# The kind of true and false, which are read as 1 and 0.
TRUTH = Kind("truth")
# The kind of any other text, in which each spelling is a category of its own.
CATEGORY = Kind("category")
# The kind of a categorical feature, whose cells are spelt as `plain_code` spells them.
CODES = Kind("category", "codes")


def plain_code(cell: str) -> str:
    """Drop a whole number's fraction of zeros, which a data frame adds to a column of codes.

    >>> [plain_code(cell) for cell in ("1.0", "007", "3.10", "v1.0")]
    ['1', '007', '3.10', 'v1.0']
    """
    whole, _, fraction = cell.partition(".")
    return whole if whole.lstrip("-").isdigit() and not fraction.strip("0") else cell


def candidate_kinds(cells: Iterable[str], unit: str, date_order: str = "") -> list[list[Kind]]:
    """List the kinds to try on some cells, in order of preference.

    Two kinds in one group may both read a cell, such as 1,234, and give it different values.
    """
    text = "".join(cells)
    point = Kind("number", ",." if "," in text else ".", unit)
    comma = Kind("number", ".," if "." in text else ",", unit)
    return [
        [point, comma],
        [TRUTH],
        [Kind("date", date_order)],
        [Kind("date", "dmy"), Kind("date", "mdy")],
    ]


def kind_of_cell(cell: str) -> str:
    """Return "number" or "date" if a cell is clearly one even on its own, and otherwise "".

    >>> [kind_of_cell(cell) for cell in ("$1,5", "2 May 2024", "3G", "y")]
    ['number', 'date', '', '']
    """
    cell = cell.strip()
    if _is_plain_number(cell):
        return "number"
    if len(cell) <= LONGEST_CELL and re.search(r"\d", cell):
        unit = unit_of(cell)
        for kind in chain(*candidate_kinds(cell, unit if is_symbol(unit) else "")):
            if kind.can_read(cell):
                return kind.name
    return ""


def unit_of(cell: str) -> str:
    """Return the currency or unit of a number, if the cell is a number and has one.

    >>> unit_of("2 years"), unit_of("-$5"), unit_of("five")
    ('year', '$', '')
    """
    return "" if _is_plain_number(cell) else _split_number(cell)[1]


def _is_plain_number(cell: str) -> bool:
    """Say whether a cell is as plain as -1.5. Most are, and then no slower test is needed."""
    return cell.replace(".", "", 1).lstrip("-").isdecimal()


def is_symbol(unit: str) -> bool:
    """Say whether a unit is a symbol, such as $ or %. Letters prove less: 3G is no number."""
    return bool(re.search(r"[^\w /.]", unit))


def _split_number(cell: str) -> tuple[str, str]:
    """Split a formatted number into its signed digits and its unit. Other text has neither.

    >>> _split_number("($1,200)"), _split_number("five")
    (('-1,200', '$'), ('', ''))
    """
    if len(cell) <= LONGEST_CELL and cell.count("(") == cell.count(")"):
        if re.fullmatch(_ACCOUNTING_ZERO, cell):
            cell = re.sub(r"\s*-\s*", "0", cell)
        if match := re.fullmatch(_FORMATTED_NUMBER, cell.replace("−", "-")):
            digits = "".join(match.group("sign", "late_sign", "digits")).replace("(", "-")
            # A plural loses its s, so that "years" and "year" are one unit, but "ms" stays.
            return digits, re.sub(r"(?<=\w\w)s$", "", match["currency"] + match["unit"])
    return "", ""


def _read_number(cell: str, kind: Kind) -> float:
    """Read a number that has the marks of a kind, and either its unit or none."""
    has_decimal_point = kind.form.endswith(".")
    # `float` is the quickest way, but it also takes 1_000, inf and nan, which are not data.
    if has_decimal_point and "_" not in cell:
        with suppress(ValueError):
            if isfinite(value := float(cell)):
                return value
    digits, unit = _split_number(cell)
    if not has_decimal_point:
        digits = digits.translate(SWAP_MARKS)
    unexpected_mark = "," in digits and len(kind.form) == 1
    if unit not in ("", kind.unit) or unexpected_mark or not re.fullmatch(_GROUPED_DIGITS, digits):
        raise ValueError(cell)
    return float(re.sub(r"[,'’\s]", "", digits))


def _read_date(cell: str, order: str) -> float:
    """Read a day, a time or both, as days since 1970 in UTC."""
    match = re.fullmatch(_DAY_AND_TIME, cell[:LONGEST_CELL])
    if not match:
        raise ValueError(cell)
    parts = match.groupdict("")
    days = _read_day(parts["day"], order) if parts["day"] else 0
    seconds = clock_seconds(parts["clock"])
    if parts["am"] or parts["pm"]:
        seconds %= NOON
    if parts["pm"]:
        seconds += NOON
    return days + (seconds - clock_seconds(parts["offset"])) / DAY


@lru_cache(maxsize=4096)  # In a column of timestamps, many cells have the same day.
def _read_day(text: str, order: str) -> float:
    """Read a day by the first format that matches it. A month alone stands for its first day."""
    for pattern, needed_order in _DAY_FORMATS.items():
        if needed_order in ("", order) and (match := re.fullmatch(pattern, text.lower())):
            year, month = match.group("year", "month")
            if len(year) == 2:
                year = ("19" if int(year) >= PIVOT_YEAR else "20") + year
            if month.isalpha():
                month = [name.startswith(month) for name in MONTHS].index(True) + 1
            return days_since_1970(int(year), int(month), int(match.groupdict().get("day") or 1))
    raise ValueError(text)
