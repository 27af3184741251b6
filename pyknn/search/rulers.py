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

from array import array
from bisect import bisect_left, bisect_right
from itertools import accumulate, repeat
from math import inf
from operator import or_

from ..support.checks import Vector
from ..support.sequences import distinct_values
from .planes import slice_bits

SAMPLE_SIZE = 2048  # rows that place the cuts
MOST_CELLS = 256  # so that a cell's number fits a byte


# Each cell's lowest and highest possible value, and the rows before each cell.
Ruler = tuple[Vector, Vector, list[int]]


def ruler(column: Vector, cells: int = MOST_CELLS) -> Ruler:
    """Cut a column into so many cells at the most."""
    sample = sorted(column[:: 1 + len(column) // SAMPLE_SIZE])
    values = sorted(set(distinct_values(column))) if len(set(sample)) <= cells else []
    if 0 < len(values) <= cells:  # a cell for each value
        lows = highs = array("d", values).tolist()  # fresh floats lie together in memory
        cell_of = {value: cell for cell, value in enumerate(values)}
        numbers = bytes(map(cell_of.__getitem__, column))
    else:
        cuts = array("d", sorted(set(sample[:: 1 + len(sample) // (cells - 1)]))).tolist()
        lows, highs = [-inf, *cuts], [*cuts, inf]
        numbers = bytes(map(bisect_right, repeat(cuts), column))
    masks = [(1 << len(column)) - 1]
    for plane in reversed(slice_bits(numbers, (len(lows) - 1).bit_length())):  # halve down to cells
        masks = [half for mask in masks for half in (mask ^ mask & plane, mask & plane)]
    return lows, highs, [0, *accumulate(masks[: len(lows)], or_)]


def within(rulers: list[Ruler], query: Vector, reach: float) -> list[int]:
    """For each column, mask all the rows within `reach` of the query, and perhaps a few more.

    >>> [bin(mask) for mask in within([ruler([2, 5, 2, 9])], [5], reach=1)]
    ['0b10']
    """
    return [
        before[bisect_right(lows, value + reach)] ^ before[bisect_left(highs, value - reach)]
        for value, (lows, highs, before) in zip(query, rulers)
    ]
