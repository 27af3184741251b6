# SPDX-License-Identifier: MIT
"""Points: a rectangle of finite numbers, which can be read by row or by column.

Whole numbers from 0 to 255, such as pixels, are *packed* as `bytes`. That is a sequence of
numbers like any other, but it is small, and many operations on it run at C speed.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import starmap
from struct import Struct, iter_unpack
from typing import cast

from ..core.scaling import scale
from ..support.checks import Rows, Vector, as_rows
from ..support.sequences import are_packed, extent, map_values, take_rows, transpose

# The bytes of -0.0, which equals 0.0 but is stored differently.
MINUS_ZERO = Struct("d").pack(-0.0)


class Points:
    """Holds some points. Give their rows or their columns, and the other is made when needed.

    A categorical column holds a code for each category, counted from 0. Its `mismatch` is the
    distance between any two different categories. A numeric column has a `mismatch` of 0.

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
            self._count, self.width = len(columns[0]), len(columns)
        else:
            self.rows = rows
            self._count, self.width = len(rows), len(rows[0]) if rows else 0
        self.packed = are_packed(columns or rows)
        self.mismatch = mismatch or [0.0] * self.width
        self.names = names
        self._format = f"{self.width}{'B' if self.packed else 'd'}"

    @cached_property
    def rows(self) -> Sequence[Vector]:
        """The points, one by one."""
        return transpose(self.columns)

    @cached_property
    def columns(self) -> Sequence[Vector]:
        """The values of each feature."""
        return transpose(self.rows)

    @cached_property
    def records(self) -> Sequence[bytes]:
        """Each row as a string of bytes, which takes a quarter of the memory of a tuple of floats.

        Equal rows have equal records.
        """
        if self.packed:  # Packed rows are strings of bytes already.
            return cast("Sequence[bytes]", self.rows)
        layout = Struct(self._format)
        records = list(starmap(layout.pack, self))
        for row, record in enumerate(records):
            if MINUS_ZERO in record:  # Adding 0.0 turns -0.0 into 0.0.
                records[row] = layout.pack(*[value + 0.0 for value in layout.unpack(record)])
        return records

    @property
    def levels(self) -> list[int]:
        """The number of categories in each column, or 0 for a numeric column."""
        pairs = zip(self.columns, self.mismatch)
        return [int(extent(column)[1]) + 1 if apart else 0 for column, apart in pairs]

    def unpack(self, rows: Iterable[int]) -> Iterator[Vector]:
        """Yield some rows as tuples, without making tuples of all the others."""
        return iter_unpack(self._format, b"".join(map(self.records.__getitem__, rows)))

    def row(self, row: int) -> Vector:
        """Return one row. It stays packed if the points are."""
        return self.records[row] if self.packed else next(self.unpack([row]))

    def select(self, rows: Sequence[int]) -> Points:
        """Return some of the points."""
        return Points(columns=take_rows(self.columns, rows), mismatch=self.mismatch)

    def duplicates(self) -> Sequence[Sequence[int]]:
        """List the rows that hold each distinct point, in order of first appearance.

        >>> Points([(5,), (1,), (5,)]).duplicates()
        [[0, 2], [1]]
        """
        groups: dict[bytes, list[int]] = defaultdict(list)
        for row, record in enumerate(self.records):
            groups[record].append(row)
        return list(groups.values())

    def scaled(self, centres: Vector, spreads: Vector) -> Points:
        """Return the points with each numeric value turned into (value - centre) / spread.

        A categorical column keeps its codes, and its mismatch is divided by the spread instead.
        Any column with a spread of 0 becomes a numeric column of zeros.

        >>> points = Points([(10, 0), (30, 1)], mismatch=[0, 1]).scaled([10, 0], [20, 4])
        >>> points.rows, points.mismatch
        ([(0.0, 0), (1.0, 1)], [0.0, 0.25])
        """
        columns, mismatch = [], []
        for column, apart, centre, spread in zip(self.columns, self.mismatch, centres, spreads):
            mismatch.append(spread and apart / spread)
            if mismatch[-1] or (centre, spread) == (0, 1):
                columns.append(column)
            elif spread == 0:
                columns.append(bytes(len(column)))
            else:
                columns.append(map_values(column, partial(scale, centre=centre, spread=spread)))
        return Points((), columns, mismatch, self.names)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Vector]:
        """Go through the rows, without keeping them if they have not been made."""
        return iter(self.rows) if self.packed or "rows" in vars(self) else zip(*self.columns)


def as_points(points: Rows) -> Points:
    """Return `Points` as they are. Check any other rows, and make `Points` of them."""
    return points if isinstance(points, Points) else Points(as_rows(points))
