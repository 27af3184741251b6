# SPDX-License-Identifier: MIT
"""A quantised lower bound on the distance to every row, from three bit planes for each column.

Choose a small distance as the *unit*. In each column, a row's squared difference from the query
is measured in units, rounded down, and capped at 7 so that it fits three bits:

    difference      0    1    2    3    9
    its square      0    1    4    9   81
    lower bound     0    1    4    7    7

No bound is above the true square, so their sum over the columns is not above the squared distance.
A row whose sum is beyond the search radius cannot be a neighbour. The Manhattan distance works in
the same way, without the squares.

Making the planes takes seven range queries, so they are cached. For queries to share them, the
unit takes few values, and the query is rounded to a nearby *centre*. By the triangle inequality,
a neighbour is within the search radius, plus that rounding error, of the centre.
"""

from __future__ import annotations

from functools import reduce
from itertools import count, repeat
from math import log2
from operator import xor

from ..support.checks import Vector
from .categories import Mismatches, penalty_products
from .metrics import Metric
from .planes import Planes, SlicedNumbers, sum_products
from .ranges import RangeIndex, within

# The unit is chosen so that a row at the search radius has a sum of about this much, plus
# `SUM_PER_COLUMN` for each column. A smaller unit loses less by rounding, but more by the cap.
BASE_SUM = 4

# The sum of a row at the search radius grows by this much for each column.
SUM_PER_COLUMN = 0.6

# There are this many possible centres within one unit.
CENTRES_PER_UNIT = 3

# The cached planes take at most this many bits.
MAX_CACHED_BITS = 100_000_000


class LowerBound(dict[tuple[float, int, float], Planes]):
    """Caches the planes for each (unit, column, centre), and adds them up for a query."""

    def __init__(self, indexes: list[RangeIndex], metric: Metric, all_rows: int) -> None:
        self._indexes, self._metric, self._all_rows = indexes, metric, all_rows
        # In units, these are the differences at which the bound reaches 1, 2, ... 7.
        self._radii = [bound ** (1 / metric.power) for bound in range(1, 8)]
        self._capacity = MAX_CACHED_BITS // (3 * all_rows.bit_length())
        # A column with a bin for each value has the same lows as highs.
        self._has_few_values = [lows is highs for lows, highs, _ in indexes]

    def __missing__(self, key: tuple[float, int, float]) -> Planes:
        """Make one column's planes, from the masks of the rows whose bound is below 1, 2, ... 7.

        In counting from 0 to 7, the fours bit flips at 4, the twos bit at 2, 4 and 6, and the
        ones bit at every step. So each plane is the exclusive or of the masks at which it flips.
        """
        unit, column, centre = key
        index, rows = [self._indexes[column]], self._all_rows
        below = [within(index, [centre], unit * radius, rows) for radius in self._radii]
        planes = [reduce(xor, below[step - 1 :: step], rows) for step in (1, 2, 4)]
        if len(self) < self._capacity:
            self[key] = planes
        return planes

    def sums(
        self, query: Vector, mismatches: Mismatches, radius: float
    ) -> tuple[SlicedNumbers, float, float]:
        """Return each row's lower bound on (distance / unit) ** power, the unit, and the error.

        The unit is just below a power of the square root of 2, so that a difference of exactly 1
        or 2 is not rounded down. The error is the distance from the query to the centre. A column
        with few values shares its planes already, so the query is not rounded there.
        """
        power = self._metric.power
        ideal = radius / (BASE_SUM + SUM_PER_COLUMN * len(query)) ** (1 / power)
        unit = 0.999 * 2 ** (round(2 * log2(ideal)) / 2)
        step = unit / CENTRES_PER_UNIT
        pairs = zip(query, self._has_few_values)
        centre = [value if is_shared else round(value / step) * step for value, is_shared in pairs]
        by_column = map(self.__getitem__, zip(repeat(unit), count(), centre))
        products = penalty_products(mismatches, unit, power)
        products.append((1, list(zip(*by_column))))
        return sum_products(products, 0, self._all_rows), unit, self._metric.numeric(centre, query)
