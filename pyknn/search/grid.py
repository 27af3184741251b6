# SPDX-License-Identifier: MIT
"""The filter for many columns: round points to a grid of small whole numbers, and measure all.

For a row x, a query q and any fixed centre c,

    |x - q|^2  =  (|x|^2 - 2 x.c)  -  2 x.(q - c)  +  |q|^2

The first term is known in advance and the last is the same for all rows. The middle one is
a sum of the columns' planes, each times a small whole number. With c at each column's usual
value, many of those numbers are 0 and cost nothing. It is all whole-number arithmetic, so
nothing cancels: the only error is the rounding to the grid, and that is measured.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, repeat
from math import ceil, hypot
from operator import sub, truediv

from ..support.checks import Vector
from ..support.sequences import extent, transpose
from .metrics import BY_POWER
from .planes import Planes, Product, Score, slice_bits, weighted_sum
from .points import Points
from .shortlist import Mismatches, Shortlist, priced

CENTRE_SAMPLE = 64  # rows that choose the centre
COMMON = 0.2  # a level in this share of them is the centre; failing that, the middle one is
ROUNDING_ERROR = 1e-6  # in steps: far more than floats can lose


class Rounding:
    """Rounds points to levels of `bits` bits that lie `step` apart, counted from `lows`.

    >>> Rounding(lows=[0, 10], step=2, bits=2, power=2).round([6.0, 14.5])
    ([3, 2], 0.25)
    """

    def __init__(self, lows: Vector, step: float, bits: int, power: float) -> None:
        self.lows, self.step, self.bits, self.power = lows, step, bits, power
        self.tables = None
        if isinstance(lows, bytes):  # all 0, with a whole step: look each byte's level up
            levels = bytes(round(value / step) for value in range(256))
            misses = bytes(int(abs(value - level * step)) for value, level in enumerate(levels))
            self.tables = levels, misses, bytes(range(0, 256, int(step)))

    def round(self, point: Vector) -> tuple[Sequence[int], float]:
        """Return a point's levels, and how many steps it moved to get there."""
        if self.tables and isinstance(point, bytes):
            level_of, miss_of, on_grid = self.tables
            misses = point.translate(miss_of, on_grid)
            moved = hypot(*misses) if self.power == 2 else sum(misses)
            return point.translate(level_of), moved / self.step
        exact = list(map(truediv, map(sub, point, self.lows), repeat(self.step)))
        levels = list(map(float.__round__, exact))
        return levels, BY_POWER[self.power](exact, levels)


def roundings(points: Points, power: float, most_bits: int) -> Iterator[Rounding]:
    """Offer ever finer grids that cover the points."""
    lows, highs = zip(*map(extent, points.columns))
    origin: Vector = bytes(points.width) if points.packed else lows
    span = max(map(sub, highs, origin))
    for bits in range(1, most_bits + 1):
        # The span in 2 ** bits - 1 steps suits values like 0..15; in half as many, 0..16.
        for steps in (2 ** (bits - 1), 2**bits - 1):
            step = ceil(span / steps) if points.packed else span / steps
            if 1e-100 < step < 1e100:
                yield Rounding(origin, step, bits, power)


def _usual(levels: bytes) -> int:
    """Return the commonest level if it stands out, and otherwise the middle one."""
    commonest = max(set(levels), key=levels.count)
    stands_out = levels.count(commonest) > COMMON * len(levels)
    return commonest if stands_out else sorted(levels)[len(levels) // 2]


class Grid:
    """The rounded rows as planes, for Euclidean (power 2) or Manhattan (power 1) distance."""

    def __init__(self, points: Points, rounding: Rounding) -> None:
        self.rounding = rounding
        self.everyone = (1 << len(points)) - 1
        self.error = 0.0  # the most steps that any row moved
        rounded = []
        for levels, moved in map(rounding.round, points):
            rounded.append(bytes(levels))
            self.error = max(self.error, moved)
        columns = transpose(rounded)
        self.planes = [slice_bits(column, rounding.bits) for column in columns]
        stride = 1 + len(points) // CENTRE_SAMPLE
        self.centre = bytes(_usual(column[::stride]) for column in columns)
        self.columns = list(zip(self.centre, self.planes))
        products: list[Product] = []
        for high in range(rounding.bits):  # x ** 2 is the sum of its bits' products, two by two
            for low in range(high + 1):
                both = [planes[low] & planes[high] for planes in self.planes]
                times = 1 if low == high else 2
                products.append((times << low + high, [both]))
        products += [(-2 * centre, list(zip(planes))) for centre, planes in self.columns if centre]
        self.norms = weighted_sum(products, 0, self.everyone)

    def narrow(self, query: Vector, mismatches: Mismatches, shortlist: Shortlist) -> None:
        """Rounding moves the query and a row by known amounts, so by the triangle inequality
        it makes their distance longer by at most the two together."""
        step, power = self.rounding.step, self.rounding.power
        levels, moved = self.rounding.round(query)
        score = self._score(levels, priced(mismatches, step, power))
        reach = shortlist.add(score.lowest(self.everyone, shortlist.k))
        limit = (reach / step + moved + self.error + ROUNDING_ERROR) ** power
        shortlist.add(score.at_most(self.everyone, limit))

    def _products(self, levels: Sequence[int]) -> list[Product]:
        """Return -2 x.(q - c). Columns that share a factor are multiplied together."""
        pairs = zip(levels, self.columns)
        if isinstance(levels, bytes):  # one ^ finds the columns that are off centre
            off = int.from_bytes(levels, "big") ^ int.from_bytes(self.centre, "big")
            flags = off.to_bytes(len(levels), "big")
            pairs = zip(compress(levels, flags), compress(self.columns, flags))
        groups: dict[int, list[Planes]] = defaultdict(list)
        for level, (centre, planes) in pairs:
            groups[level - centre].append(planes)
        return [(-2 * factor, list(zip(*group))) for factor, group in groups.items()]

    def _score(self, levels: Sequence[int], products: list[Product]) -> Score:
        """Return each rounded row's distance ** power from `levels`, plus some other products."""
        if self.rounding.power == 1 and not (self.rounding.bits == 1 and {*levels} <= {0, 1}):
            return self._manhattan(levels, products)  # on 0s and 1s, squaring changes nothing
        products = [*products, (1, list(zip(self.norms.planes)))]
        products += self._products(levels)
        return weighted_sum(products, self.norms.offset + round(hypot(*levels) ** 2), self.everyone)

    def _manhattan(self, levels: Sequence[int], products: list[Product]) -> Score:
        """|x - q| is x - q, except where x < q. There it is (top - x) + (2 q - top) - q,
        and top - x is x with its bits flipped."""
        top, offset = (1 << self.rounding.bits) - 1, 0
        numbers, below_by_level = [], defaultdict(list)
        for level, planes in zip(levels, self.planes):
            if level > top:
                level, offset = top, offset + level - top
            if level > 0:
                below = Score(planes, 0).at_most(self.everyone, level - 1)
                below_by_level[level].append(below)
                planes = [plane ^ below for plane in planes]
            numbers.append(planes)
            offset -= level
        products = [*products, (1, list(zip(*numbers)))]
        products += [(2 * level - top, [masks]) for level, masks in below_by_level.items()]
        return weighted_sum(products, offset, self.everyone)
