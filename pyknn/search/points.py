# SPDX-License-Identifier: MIT
"""Points: finite numbers in a rectangle, and the few things that we do to a whole column.

Whole numbers from 0 to 255, such as pixels, are *packed* as `bytes`. That is a sequence of
numbers like any other, but small, and many steps on it run at C speed. The functions here take
that shortcut when they can, so that their callers need not know about it.
"""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import starmap
from struct import Struct, unpack
from typing import cast

from ..support.checks import Rows, Vector, as_rows
from ..support.sequences import are_packed, extent, take, transpose

MINUS_ZERO = Struct("d").pack(-0.0)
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


def find_duplicates(rows: Sequence[Vector]) -> Sequence[Sequence[int]]:
    """List the rows that hold each different point.

    >>> find_duplicates([(5,), (1,), (5,)])
    [[0, 2], [1]]
    """
    if all(len(set(some)) == len(some) for some in (rows[:FEW_ROWS], rows)):
        return list(zip(range(len(rows))))
    copies: dict[Vector, list[int]] = defaultdict(list)
    for row, point in enumerate(rows):
        copies[point].append(row)
    return list(copies.values())
