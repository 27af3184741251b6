# SPDX-License-Identifier: MIT
"""Operations on whole rows and columns.

Whole numbers from 0 to 255, such as pixels, are *packed* as `bytes`. That is a sequence of
numbers like any other, but small, and many operations on it run at C speed. The functions here
use that shortcut when they can, so that their callers need not know about it.
"""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any, Callable, TypeVar

from .checks import Vector

Item = TypeVar("Item")

ALL_BYTES = bytes(range(256))
FEW_COLUMNS = 8


def are_packed(vectors: Sequence[Sequence[object]]) -> bool:
    """Say whether some rows or columns are all packed."""
    return set(map(type, vectors)) == {bytes}


def transpose(vectors: Sequence[Any]) -> list[Any]:
    """Turn rows into columns, or columns into rows."""
    if not are_packed(vectors):
        return list(zip(*vectors))
    joined = b"".join(vectors)
    stride = len(vectors[0])
    return [joined[start::stride] for start in range(stride)]


def take(values: Sequence[Item] | Mapping[Any, Item], rows: Sequence[Any]) -> Sequence[Item]:
    """Pick values by position, or by key.

    >>> take("abcd", [3, 0]), take(b"abcd", [3, 0])
    (('d', 'a'), b'da')
    """
    picked: Any = itemgetter(*rows)(values) if len(rows) > 1 else [values[row] for row in rows]
    if isinstance(values, array):
        picked = array(values.typecode, picked)
    if isinstance(values, bytes):
        picked = bytes(picked)
    result: Sequence[Item] = picked
    return result


def take_rows(columns: Sequence[Sequence[Item]], rows: Sequence[int]) -> list[Sequence[Item]]:
    """Pick the same rows from each column. Many packed columns are quicker to cut up by row."""
    if rows and len(columns) > FEW_COLUMNS and are_packed(columns):
        return transpose(take(transpose(columns), rows))
    return [take(column, rows) for column in columns]


def distinct_values(column: Vector) -> Vector:
    """Return a column's values, without their repeats if that is quick."""
    if isinstance(column, bytes):  # find the bytes that are absent, then those that are not
        return ALL_BYTES.translate(None, ALL_BYTES.translate(None, column))
    return column


def extent(column: Vector) -> tuple[float, float]:
    """Return the smallest and the largest value of a column."""
    values = distinct_values(column)
    return min(values), max(values)


def map_values(column: Vector, change: Callable[[Vector], list[float]]) -> Vector:
    """Apply a function that changes each value of a column, to each different value if quick.

    >>> map_values(bytes([4, 4, 2]), lambda values: [value / 2 for value in values])
    [2.0, 2.0, 1.0]
    """
    values = distinct_values(column)
    if values is column:  # from an array, a row's floats are made together, and lie together
        return array("d", change(column))
    changed = dict(zip(values, change(values)))
    return list(map(changed.__getitem__, column))
