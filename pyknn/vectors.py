# SPDX-License-Identifier: MIT
"""Points, and the one check of the numbers that callers hand in.

Whole numbers from 0 to 255, such as pixels, are kept as `bytes`: that is a sequence of
numbers like any other, but small, and many steps on it run at C speed.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import isfinite
from operator import itemgetter
from typing import Any, TypeVar

from .errors import DataError

Vector = Sequence[float]
Rows = Iterable[Iterable[float]]
Item = TypeVar("Item")

LARGEST_TARGET = 1e100
BYTE_VALUES = bytes(range(256))
_BYTE = {value: value for value in BYTE_VALUES}  # 7.0 finds 7; 7.5 and 300 find nothing


class Points:
    """Finite numbers in a rectangle, to be read by row or by column.

    Give either view; the other is made when first asked for. `categorical` flags the
    columns whose numbers only stand for categories.

    >>> Points(columns=[[1.5, 2.5], [3.5, 4.5]]).rows
    [(1.5, 3.5), (2.5, 4.5)]
    """

    def __init__(
        self,
        rows: Sequence[Vector] = (),
        columns: Sequence[Vector] = (),
        categorical: Sequence[bool] = (),
    ) -> None:
        if columns:
            self.columns, self.count, self.width = columns, len(columns[0]), len(columns)
        else:
            self.rows, self.count, self.width = rows, len(rows), len(rows[0]) if rows else 0
        self.small = set(map(type, columns or rows)) == {bytes}
        self.categorical = categorical or [False] * self.width

    @cached_property
    def rows(self) -> Sequence[Vector]:
        return self._transpose(self.columns)

    @cached_property
    def columns(self) -> Sequence[Vector]:
        return self._transpose(self.rows)

    def _transpose(self, vectors: Sequence[Any]) -> list[Vector]:
        if not self.small:
            return list(zip(*vectors))
        return list(transpose_bytes(vectors))

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Vector]:
        return iter(self.rows)


def transpose_bytes(vectors: Sequence[bytes]) -> list[bytes]:
    """Turn rows of bytes into columns, or columns into rows, with one slice for each."""
    joined, stride = b"".join(vectors), len(vectors[0])
    return [joined[start::stride] for start in range(stride)]


def take(values: Sequence[Item], rows: Sequence[int]) -> Sequence[Item]:
    """Pick values by position, keeping `bytes` and arrays compact.

    >>> take("abcd", [3, 0])
    ('d', 'a')
    """
    picked: Any = itemgetter(*rows)(values) if len(rows) > 1 else [values[row] for row in rows]
    if isinstance(values, array):
        picked = array(values.typecode, picked)
    elif isinstance(values, bytes):
        picked = bytes(picked)
    result: Sequence[Item] = picked
    return result


def distinct(column: Vector) -> Vector:
    """Return the different values of a column, in rising order."""
    if isinstance(column, bytes):  # delete what is present, then delete what was left
        return BYTE_VALUES.translate(None, BYTE_VALUES.translate(None, column))
    return sorted(set(column))


def extent(column: Vector) -> tuple[float, float]:
    """Return the smallest and the largest value of a column."""
    values = distinct(column) if isinstance(column, bytes) else column
    return min(values), max(values)


def as_list(values: Any, what: str) -> list[Any]:
    """Return the items of any iterable, or of a numpy or pandas object, as plain values."""
    if isinstance(values, (dict, set)):  # iterating would give keys, or no order
        raise DataError(f"{what} must be a sequence, not a {type(values).__name__}")
    try:
        return list(values.__array__().tolist() if hasattr(values, "__array__") else values)
    except TypeError:
        raise DataError(f"{what} must be a sequence, not {values!r:.60}") from None


def as_vector(values: Any) -> Vector:
    """Return finite numbers as `bytes` if they fit, and as a tuple of floats if not."""
    if isinstance(values, bytes):
        return values
    if not isinstance(values, (list, tuple)):
        values = as_list(values, "a point")
    try:
        return bytes(map(_BYTE.__getitem__, values))
    except (KeyError, TypeError):
        pass
    if not _are_finite(values):
        value = next(value for value in values if not _are_finite([value]))
        raise DataError(f"{value!r:.60} is not a finite number")
    return tuple(map(float, values))


def _are_finite(values: Iterable[Any]) -> bool:
    try:
        return all(map(isfinite, values))
    except (TypeError, ValueError, OverflowError):
        return False


def as_points(points: Rows) -> Points:
    """Check that `points` are rows of finite numbers, all of one length.

    >>> as_points([[0], [float("nan")]])
    Traceback (most recent call last):
    pyknn.errors.DataError: row 1 of the points: nan is not a finite number
    """
    if isinstance(points, Points):
        return points
    rows = as_list(points, "the points")
    for row, values in enumerate(rows):
        try:
            rows[row] = vector = as_vector(values)
            if len(vector) != len(rows[0]) or not vector:
                raise DataError(f"it has {len(vector)} numbers, not {len(rows[0]) or '1 or more'}")
        except DataError as error:
            raise DataError(f"row {row} of the points: {error}") from None
    if len(set(map(type, rows))) > 1:  # equal rows must look equal, so all take one form
        rows = [tuple(map(float, row)) if isinstance(row, bytes) else row for row in rows]
    return Points(rows)


def as_targets(targets: Iterable[float]) -> list[float]:
    """Check that regression targets are plain numbers, small enough to be squared."""
    values = as_list(targets, "the targets")
    if not _are_finite(values) or max(map(abs, values), default=0) > LARGEST_TARGET:
        for row, value in enumerate(values):
            if not _are_finite([value]) or abs(value) > LARGEST_TARGET:
                raise DataError(
                    f"row {row} of the targets: {value!r:.60} is not a number "
                    f"within {LARGEST_TARGET:g} of zero"
                )
    return list(map(float, values))
