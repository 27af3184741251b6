# SPDX-License-Identifier: MIT
"""Rulers: find the rows that lie within some distance of a query in one column, in one step.

A ruler cuts a column into cells that hold about equally many rows, so outliers and heavy
tails cost nothing. For each cell it keeps the mask of all rows in earlier cells:

    row          3  2  1  0
    value        9  2  5  2
    before 2     0  0  0  0
    before 5     0  1  0  1      The rows from 4 to 6 are those before 9 but not before 5:
    before 9     0  1  1  1      0b0111 ^ 0b0101 = 0b0010, which is row 1.
    all          1  1  1  1
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from math import inf
from operator import or_
from typing import Callable

from ..vectors import Vector, distinct
from .planes import slice_bits

SAMPLE_SIZE = 2048  # rows that place the cuts
MOST_CELLS = 256  # so that a cell's number fits a byte
ALL_CELLS = 2048  # for all the columns together, which bounds the memory for a row


class Rulers:
    """A ruler for each of some columns.

    >>> [bin(mask) for mask in Rulers([[2, 5, 2, 9]]).within([5], 1)]
    ['0b10']
    """

    def __init__(self, columns: Sequence[Vector]) -> None:
        cells = max(16, min(MOST_CELLS, ALL_CELLS // (len(columns) or 1)))
        self.rulers = [_ruler(column, cells) for column in columns]

    def within(self, query: Vector, reach: float) -> list[int]:
        """For each column, mask all rows within `reach` of the query, and perhaps a few more."""
        return [
            before[bisect_right(lows, value + reach)] ^ before[bisect_left(highs, value - reach)]
            for value, (lows, highs, before) in zip(query, self.rulers)
        ]


def _ruler(column: Vector, cells: int) -> tuple[Vector, Vector, list[int]]:
    """Return each cell's lowest and highest possible value, and the rows before each cell."""
    sample = sorted(column[:: 1 + len(column) // SAMPLE_SIZE])
    repetitive = isinstance(column, bytes) or 2 * len(set(sample)) <= len(sample)
    values = distinct(column) if repetitive or len(sample) <= cells else ()
    if 0 < len(values) <= cells:  # a cell for each value
        lows = highs = list(map(float, values))
        cuts = lows[1:]
    else:
        cuts = sorted(set(map(float, sample[:: 1 + len(sample) // (cells - 1)])))
        lows, highs = [-inf, *cuts], [*cuts, inf]
    cell_of: Callable[[float], int] = partial(bisect_right, cuts)
    if values:  # looking a value up is quicker than searching for it again
        cell_of = dict(zip(values, map(cell_of, values))).__getitem__
    numbers = bytes(map(cell_of, column))
    masks = [(1 << len(column)) - 1]
    for plane in reversed(slice_bits(numbers, len(cuts).bit_length())):  # halve down to cells
        masks = [half for mask in masks for half in (mask ^ mask & plane, mask & plane)]
    return lows, highs, [0, *accumulate(masks[: len(lows)], or_)]
