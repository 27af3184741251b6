# SPDX-License-Identifier: MIT
"""What an exported file needs besides the package's own functions. export.py copies from here.

It must run on MicroPython, which has no `datetime` or `operator`, and little of `math`.
"""

from __future__ import annotations

import struct
from binascii import a2b_base64
from collections.abc import Iterator
from math import isfinite, log, sqrt
from typing import TYPE_CHECKING, Any

from ..support.checks import Vector
from ..tables.kinds import DAY, TRUTHS

if TYPE_CHECKING:  # these come from the model
    COLUMNS: list[tuple[str, Any, list[Any]]] = []
    FEATURES: list[str] = []
    DECIMAL_COMMAS: list[str] = []
    MISSING: list[str] = []
    EXACT_CASE = False

    def answer(point: list[float]) -> Any: ...


DataError = ValueError
inf = float("inf")


def predict(row: Any) -> Any:
    """Answer for one row: a dictionary, or a list in the order of FEATURES. None is missing."""
    if isinstance(row, (list, tuple)):
        if len(row) != len(FEATURES):
            raise ValueError("a row must have one value for each of " + ", ".join(FEATURES))
        row = dict(zip(FEATURES, row))
    point = []
    for name, read, summary in COLUMNS:
        if name not in row:
            raise ValueError("the row has no " + name)
        value = row[name]
        text = "" if value is None or value != value else normalize("NFC", str(value).strip())
        if (text if EXACT_CASE else text.lower()) in MISSING:
            text = ""
        if name in DECIMAL_COMMAS and isinstance(value, str) and "." in text:
            raise ValueError(name + " had decimal commas in training: give a number, not " + text)
        try:
            point.append(read(text, summary) if text or read is read_category else summary[1])
        except (ValueError, LookupError):
            wanted = "a plain number, a boolean, an ISO date or None, as the column needs"
            raise ValueError(name + " cannot be " + repr(value) + ": give " + wanted) from None
    return answer(point)


def read_category(text: str, categories: list[str]) -> float:
    """Return a category's code. A new one gets a code that matches none."""
    if text in categories:
        return categories.index(text)
    lowered = [category.lower() for category in categories]
    return lowered.index(text.lower()) if text.lower() in lowered else len(categories)


def read_number(text: str, summary: Vector) -> float:
    """Read a number, or True or False."""
    value = float({"True": "1", "False": "0"}.get(text, text))
    if not isfinite(value):
        raise ValueError(text)
    return value


def read_truth(text: str, summary: Vector) -> float:
    """Read true or false, in any spelling."""
    return TRUTHS[text.lower()]


def read_date(text: str, summary: Vector) -> float:
    """Count the days since 1970 in an ISO date, a time, or both: 2024-05-02T14:30+01:00."""
    if text[2:3] == ":":
        text = "1970-01-01 " + text
    year, month, day = map(int, (text[:10] + "-1").split("-")[:3])
    leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    lengths = [31, 28 + leap, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
    if text[4] != "-" or month < 1 or not 1 <= day <= lengths[month - 1]:
        raise ValueError(text)
    past = year - 1
    days = 365 * past + past // 4 - past // 100 + past // 400 - 719162
    days += sum(lengths[: month - 1]) + day - 1
    clock = text[11:].rstrip("Z").replace("-", "+-").split("+")
    return days + (_seconds(clock[0]) - sum(map(_seconds, clock[1:]))) / DAY


def _seconds(clock: str) -> float:
    digits = clock.lstrip("-")
    parts = digits.split(":") if ":" in digits else [digits[:2], digits[2:4], digits[4:]]
    total = sum(float(part or 0) * unit for part, unit in zip(parts, [3600, 60, 1]))
    return -total if clock.startswith("-") else total


def packed_rows(points: tuple[str, list[Vector], list[bytes]]) -> Iterator[list[float]]:
    """Yield the training rows one at a time, so that they stay packed."""
    layout, tables, blocks = points
    for block in blocks:
        records = a2b_base64(block)
        for start in range(0, len(records), struct.calcsize(layout)):
            record = struct.unpack_from(layout, records, start)
            yield [table[value] if table else value for value, table in zip(record, tables)]


def checked(value: float) -> float:
    """Refuse a result that has overflowed."""
    if not isfinite(value):
        raise ValueError("the row is too far from the training data")
    return value


# Stand-ins for what MicroPython lacks. An export uses the real one wherever it is there.


def normalize(form: str, text: str) -> str:
    return text


def sub(a: float, b: float) -> float:
    return a - b


def ne(a: float, b: float) -> bool:
    return a != b


def fsum(values: Vector) -> float:
    return sum(values)


def log1p(value: float) -> float:
    return log(1 + value)


def hypot(*values: float) -> float:
    return sqrt(sum([value * value for value in values]))


def dist(a: Vector, b: Vector) -> float:
    return sqrt(sum([(x - y) * (x - y) for x, y in zip(a, b)]))


def nsmallest(count: int, values: Vector) -> list[float]:
    best: list[float] = []
    for value in values:  # sorting them all would take too much memory
        if len(best) < count or value < best[-1]:
            best.append(value)
            best = sorted(best)[:count]
    return best
