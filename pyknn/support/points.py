# SPDX-License-Identifier: MIT
"""Points: finite numbers in a rectangle, and the few things that we do to a whole column.

Whole numbers from 0 to 255, such as pixels, are *packed* as `bytes`. That is a sequence of
numbers like any other, but small, and many steps on it run at C speed. The functions here take
that shortcut when they can, so that their callers need not know about it.
"""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import starmap
from operator import itemgetter
from struct import Struct, unpack
from typing import Any, Callable, TypeVar, cast

from .checks import Rows, Vector, as_rows

Item = TypeVar("Item")

ALL_BYTES = bytes(range(256))
MINUS_ZERO = Struct("d").pack(-0.0)
FEW_COLUMNS = 8
FEW_ROWS = 1000  # that soon show whether a table is full of copies


class Points:
    """Give the rows or the columns; the other view is made when first asked for.

    A column of categories holds their codes, from 0, and `mismatch` says how far apart two
    different ones are. For a column of quantities, its `mismatch` is 0.

    >>> Points(columns=[[1.5, 2.5], [3.5, 4.5]]).rows
    [(1.5, 3.5), (2.5, 4.5)]
    """

    def __init__(
        self,
        rows: Sequence[Vector] = (),
        columns: Sequence[Vector] = (),
        mismatch: Vector = (),
        names: Sequence[str] = (),
    ) -> None:
        if columns:
            self.columns = columns
            self.count, self.width = len(columns[0]), len(columns)
        else:
            self.rows = rows
            self.count, self.width = len(rows), len(rows[0]) if rows else 0
        self.packed = are_packed(columns or rows)
        self.mismatch = mismatch or [0.0] * self.width
        self.names = names

    @cached_property
    def rows(self) -> Sequence[Vector]:
        return transpose(self.columns)

    @cached_property
    def columns(self) -> Sequence[Vector]:
        return transpose(self.rows)

    @cached_property
    def records(self) -> Sequence[bytes]:
        """Each row as bytes, laid out as `layout` says. Floats take five times the memory."""
        if self.packed:
            return cast("Sequence[bytes]", self.rows)
        pack = Struct(self.layout).pack
        records = list(starmap(pack, self))
        if MINUS_ZERO in b"".join(records):  # adding 0 mends it, so equal rows have equal bytes
            records = [pack(*[value + 0.0 for value in row]) for row in self]
        return records

    @property
    def layout(self) -> str:
        """A record's format, for `struct`."""
        return f"{self.width}{'B' if self.packed else 'd'}"

    def row(self, row: int) -> Vector:
        """Return one row, without making all the others."""
        return self.records[row] if self.packed else unpack(self.layout, self.records[row])

    def select(self, rows: Sequence[int]) -> Points:
        """Return some of the points."""
        records = take(self.records, rows)
        joined = b"".join(records)
        values = joined if self.packed else array("d", joined)
        points = Points(columns=[values[place :: self.width] for place in range(self.width)])
        points.records = records
        return points

    @property
    def levels(self) -> list[int]:
        """The number of categories in each column, or 0 for a column of quantities."""
        pairs = zip(self.columns, self.mismatch)
        return [int(extent(column)[1]) + 1 if apart else 0 for column, apart in pairs]

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Vector]:
        """Go through the rows, without keeping them if they have not been made."""
        return iter(self.rows) if self.packed or "rows" in vars(self) else zip(*self.columns)


def as_points(points: Rows) -> Points:
    """Pass points through, or check rows and make points of them."""
    return points if isinstance(points, Points) else Points(as_rows(points))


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


def copies_in(rows: Sequence[Vector]) -> Sequence[Sequence[int]]:
    """List the rows that hold each different point.

    >>> copies_in([(5,), (1,), (5,)])
    [[0, 2], [1]]
    """
    if all(len(set(some)) == len(some) for some in (rows[:FEW_ROWS], rows)):
        return list(zip(range(len(rows))))
    copies: dict[Vector, list[int]] = defaultdict(list)
    for row, point in enumerate(rows):
        copies[point].append(row)
    return list(copies.values())


def condense(column: Vector) -> Vector:
    """Return a column's values, without their repeats if that is quick."""
    if isinstance(column, bytes):  # find the bytes that are absent, then those that are not
        return ALL_BYTES.translate(None, ALL_BYTES.translate(None, column))
    return column


def extent(column: Vector) -> tuple[float, float]:
    """Return the smallest and the largest value of a column."""
    values = condense(column)
    return min(values), max(values)


def convert(column: Vector, change: Callable[[Vector], list[float]]) -> Vector:
    """Apply a function that changes each value of a column, to each different value if quick.

    >>> convert(bytes([4, 4, 2]), lambda values: [value / 2 for value in values])
    [2.0, 2.0, 1.0]
    """
    values = condense(column)
    if values is column:  # from an array, a row's floats are made together, and lie together
        return array("d", change(column))
    changed = dict(zip(values, change(values)))
    return list(map(changed.__getitem__, column))
