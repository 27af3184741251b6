# SPDX-License-Identifier: MIT
"""A range-encoded bitmap index finds the rows whose value in one column lies in a given range.

The column is cut into *bins* that hold about equally many rows, so outliers and heavy tails do
no harm. For each bin, the index keeps the mask of all the rows in earlier bins:

    row          3  2  1  0
    value        9  2  5  2
    below 2      0  0  0  0
    below 5      0  1  0  1      The rows from 4 to 6 are those below 9 but not below 5:
    below 9      0  1  1  1      0b0111 ^ 0b0101 = 0b0010, which is row 1.
    all          1  1  1  1
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import accumulate, repeat
from math import inf
from operator import or_

from ..support.checks import Vector
from ..support.sequences import distinct_values
from .planes import slice_bits

# The edges of the bins are quantiles of a sample of at most this many rows.
QUANTILE_SAMPLE_ROWS = 2048

# The lowest and the highest possible value of each bin, and the mask of the rows below each bin.
# It is a plain tuple because `within` unpacks one for every column of every query.
RangeIndex = tuple[Vector, Vector, list[int]]


def range_index(column: Vector, bins: int) -> RangeIndex:
    """Index a column with at most so many bins, up to 256. Few values get a bin each."""
    sample = sorted(column[:: 1 + len(column) // QUANTILE_SAMPLE_ROWS])
    values = sorted(set(distinct_values(column))) if len(set(sample)) <= bins else []
    if 0 < len(values) <= bins:
        lows = highs = values
        bin_of = {value: number for number, value in enumerate(values)}
        numbers = bytes(map(bin_of.__getitem__, column))
    else:
        edges = sorted(set(sample[:: 1 + len(sample) // (bins - 1)]))
        lows, highs = [-inf, *edges], [*edges, inf]
        numbers = bytes(map(bisect_right, repeat(edges), column))
    # Each bit of the bin numbers splits every mask in two, until there is a mask for each bin.
    masks = [(1 << len(column)) - 1]
    for plane in reversed(slice_bits(numbers, (len(lows) - 1).bit_length())):
        masks = [half for mask in masks for half in (mask ^ mask & plane, mask & plane)]
    return lows, highs, [0, *accumulate(masks[: len(lows)], or_)]


def within(indexes: list[RangeIndex], query: Vector, radius: float, rows: int) -> int:
    """Narrow a mask to the rows whose bins come within `radius` of the query in every column.

    >>> bin(within([range_index([2, 5, 2, 9], bins=4)], [5], radius=1, rows=0b1111))
    '0b10'
    """
    for value, (lows, highs, below) in zip(query, indexes):
        rows &= (
            below[bisect_right(lows, value + radius)] ^ below[bisect_left(highs, value - radius)]
        )
    return rows
