# SPDX-License-Identifier: MIT
"""The grid filter: scalar quantisation with an error bound, which suits tables with many columns.

Every point is rounded to a grid, so that each coordinate is a small whole number, its *level*.
Bit-sliced arithmetic (planes.py) then gives the exact distance from the rounded query to every
rounded row. By the triangle inequality, it differs from the true distance by at most the two
rounding errors. A row that is too far even after allowing for them cannot be a neighbour.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, repeat
from math import ceil, dist, hypot
from operator import and_, ne, sub, truediv

from ..support.checks import Vector
from ..support.sequences import extent, transpose
from .candidates import RADIUS_MARGIN, CandidateSet
from .categories import Mismatches, penalty_products
from .metrics import manhattan
from .planes import Planes, Product, SlicedNumbers, rows_of, slice_bits, sum_products
from .points import Points

# The typical level of each column is estimated from at most this many rows.
CENTRE_SAMPLE_ROWS = 64

# Floating-point arithmetic moves a point by far less than this many grid steps.
FLOAT_ERROR_STEPS = 1e-6


class Quantizer:
    """Rounds points to levels of `bits` bits, which lie `step` apart and count from `origin`.

    >>> Quantizer(origin=[0, 10], step=2, bits=2, power=2).round([6.0, 14.5])
    ([3, 2], 0.5)
    """

    def __init__(self, origin: Vector, step: float, bits: int, power: float) -> None:
        self.origin, self.step, self.bits, self.power = origin, step, bits, power
        self._tables = None
        if isinstance(origin, bytes):
            # Packed points count from 0 in whole steps, so look-up tables can round every byte.
            # The third table lists the bytes that lie on the grid, whose errors can be skipped.
            levels = bytes(round(value / step) for value in range(256))
            errors = bytes(int(abs(value - level * step)) for value, level in enumerate(levels))
            self._tables = levels, errors, bytes(range(0, 256, int(step)))

    def round(self, point: Vector) -> tuple[Sequence[int], float]:
        """Return a point's levels, and its rounding error as a distance."""
        if self._tables and isinstance(point, bytes):
            level_of, error_of, on_grid = self._tables
            errors = point.translate(error_of, on_grid)
            error = hypot(*errors) if self.power == 2 else sum(errors)
            return point.translate(level_of), error
        exact = list(map(truediv, map(sub, point, self.origin), repeat(self.step)))
        levels = list(map(float.__round__, exact))
        distance = dist if self.power == 2 else manhattan
        return levels, distance(exact, levels) * self.step


def quantizers(points: Points, power: float) -> Iterator[Quantizer]:
    """Yield ever finer grids that cover the points, until a level fills a byte."""
    lows, highs = zip(*map(extent, points.columns))
    origin: Vector = bytes(points.width) if points.packed else lows
    span = max(map(sub, highs, origin))
    for bits in range(1, 9):
        # With four bits, 8 steps suit values from 0 to 16, and 15 steps suit those from 0 to 15.
        for steps in (2 ** (bits - 1), 2**bits - 1):
            step = ceil(span / steps) if points.packed else span / steps
            if 1e-100 < step < 1e100:
                yield Quantizer(origin, step, bits, power)


def _typical_level(levels: bytes) -> int:
    """Return the mode of some levels if over a fifth of them have it, or else their median."""
    mode = max(set(levels), key=levels.count)
    return mode if 5 * levels.count(mode) > len(levels) else sorted(levels)[len(levels) // 2]


class GridFilter:
    """Holds the rounded rows as bit planes, for the Euclidean or the Manhattan distance."""

    def __init__(self, points: Points, quantizer: Quantizer) -> None:
        self.quantizer = quantizer
        self.all_rows = (1 << len(points)) - 1
        self.largest_error = 0.0
        rounded = []
        for levels, error in map(quantizer.round, points):
            rounded.append(bytes(levels))
            self.largest_error = max(self.largest_error, error)
        self.planes = [slice_bits(column, quantizer.bits) for column in transpose(rounded)]
        self._columns = list(range(points.width))
        # These are the terms of each row's distance that are the same for every query.
        by_bit = list(zip(*self.planes))
        products: list[Product] = [(1, by_bit)]
        self.centre = zeros = bytes(points.width)
        if quantizer.power == 2:
            sample = rounded[:: 1 + len(rounded) // CENTRE_SAMPLE_ROWS]
            self.centre = bytes(map(_typical_level, transpose(sample)))
            products = self._dot_products(self.centre, zeros)
            for bit, masks in enumerate(by_bit):  # x^2 is the sum of x times each of its bits.
                products.append((1 << bit, [list(map(and_, masks, others)) for others in by_bit]))
        self.row_terms = sum_products(products, 0, self.all_rows)

    def search(self, query: Vector, mismatches: Mismatches, candidates: CandidateSet) -> None:
        """Add every possible neighbour to the candidates. `query` has only the numeric columns."""
        step, power, rows = self.quantizer.step, self.quantizer.power, self.all_rows
        levels, error = self.quantizer.round(query)
        error += self.largest_error
        # Between 0s and 1s, an absolute difference equals its square, which is quicker to find.
        if power == 2 or (self.quantizer.bits == 1 and set(levels) <= {0, 1}):
            products = self._dot_products(levels, self.centre)
            query_term = round(hypot(*levels) ** 2)
        else:
            products = self._manhattan_products(levels)
            query_term = -sum(levels)
        products += penalty_products(mismatches, step, power)
        products.append((1, list(zip(self.row_terms.planes))))
        distances = sum_products(products, self.row_terms.offset + query_term, rows)
        kth = distances.kth_smallest(rows, candidates.k)
        if not error and not mismatches:  # Nothing was rounded, so nothing needs to be measured.
            candidates.proven = rows_of(distances.at_most(rows, kth * RADIUS_MARGIN))
            return
        candidates.add_mask(distances.at_most(rows, kth))
        limit = ((candidates.radius + error) / step + FLOAT_ERROR_STEPS) ** power
        candidates.add_mask(distances.at_most(rows, limit))

    def _dot_products(self, levels: Sequence[int], centre: bytes) -> list[Product]:
        """Return -2 x.(q - c) for every row x, where q is `levels` and c is `centre`.

        It is the only part of the squared distance that depends on both the row and the query:

            |x - q|^2  =  (|x|^2 - 2 x.c)  -  2 x.(q - c)  +  |q|^2

        With c at each column's typical level, many columns have q = c, and cost nothing.
        Columns that share a factor are multiplied together.
        """
        groups: dict[int, list[Planes]] = defaultdict(list)
        differs: Iterable[int] = map(ne, levels, centre)
        if isinstance(levels, bytes):  # One exclusive or compares all the columns.
            changes = int.from_bytes(levels, "big") ^ int.from_bytes(centre, "big")
            differs = changes.to_bytes(len(levels), "big")
        for column in compress(self._columns, differs):
            groups[levels[column] - centre[column]].append(self.planes[column])
        return [(-2 * factor, list(zip(*group))) for factor, group in groups.items()]

    def _manhattan_products(self, levels: Sequence[int]) -> list[Product]:
        """Return what must be added to x - q to make |x - q|, which is 2q - 2x where x < q."""
        products: list[Product] = []
        lower_planes = []
        for level, planes in compress(zip(levels, self.planes), levels):
            lower = SlicedNumbers(planes, 0).at_most(self.all_rows, level - 1)
            products.append((2 * level, [[lower]]))
            lower_planes.append([plane & lower for plane in planes])
        return [*products, (-2, list(zip(*lower_planes)))]
