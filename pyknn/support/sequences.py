# SPDX-License-Identifier: MIT
"""Operations on whole rows and columns.

Whole numbers from 0 to 255, such as pixels, are *packed* as `bytes`. That is a sequence of
numbers like any other, but small, and many operations on it run at C speed. The functions here
use that shortcut when they can, so that their callers need not know about it.
"""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence
from itertools import filterfalse
from operator import itemgetter
from typing import Any, Callable, TypeVar

from .checks import Vector

Item = TypeVar("Item")
Key = TypeVar("Key")
Result = TypeVar("Result")

# Every value that a packed column can hold, in order.
ALL_BYTES = bytes(range(256))
# With more packed columns than this, transposing twice is faster than picking from each column.
MANY_PACKED_COLUMNS = 8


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


def take(values: Sequence[Item] | Mapping[Key, Item], keys: Sequence[object]) -> Sequence[Item]:
    """Pick values by their indexes or keys. Bytes and arrays keep their compact type.

    >>> take("abcd", [3, 0]), take(b"abcd", [3, 0])
    (('d', 'a'), b'da')
    """
    source: Any = values
    # `itemgetter` is the fastest way, but it returns a tuple only for two or more keys.
    picked: Any = itemgetter(*keys)(source) if len(keys) > 1 else [source[key] for key in keys]
    if isinstance(values, array):
        picked = array(values.typecode, picked)
    if isinstance(values, bytes):
        picked = bytes(picked)
    result: Sequence[Item] = picked
    return result


def take_rows(columns: Sequence[Sequence[Item]], rows: Sequence[int]) -> list[Sequence[Item]]:
    """Pick the same rows from each column."""
    if rows and len(columns) > MANY_PACKED_COLUMNS and are_packed(columns):
        return transpose(take(transpose(columns), rows))
    return [take(column, rows) for column in columns]


def other_rows(rows: Sequence[int], count: int) -> list[int]:
    """Return the rest of the row numbers.

    >>> other_rows([1, 2], count=4)
    [0, 3]
    """
    return list(filterfalse(set(rows).__contains__, range(count)))


def distinct_values(column: Vector) -> Vector:
    """Return the distinct values of a packed column. Any other column is returned as it is."""
    if isinstance(column, bytes):
        absent = ALL_BYTES.translate(None, column)  # This deletes the values that it holds.
        return ALL_BYTES.translate(None, absent)
    return column


def extent(column: Vector) -> tuple[float, float]:
    """Return the smallest and the largest value of a column."""
    values = distinct_values(column)
    return min(values), max(values)


def map_values(column: Vector, change: Callable[[Vector], list[float]]) -> Vector:
    """Change each value of a column. In a packed one, each distinct value is changed only once.

    >>> map_values(bytes([4, 4, 2]), lambda values: [value / 2 for value in values])
    [2.0, 2.0, 1.0]
    """
    values = distinct_values(column)
    if values is column:
        return array("d", change(column))
    changed = dict(zip(values, change(values)))
    return list(map(changed.__getitem__, column))
