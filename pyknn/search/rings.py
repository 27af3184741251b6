# SPDX-License-Identifier: MIT
"""Rings: a rough distance to every row, from three planes for each column.

In one column, draw seven rings around the query, where the squared difference is 1, 2, ... 7
units. A row's *price* is the number of rings that it lies outside:

    difference      0    1    2    3    9
    its square      0    1    4    9   81
    price           0    1    4    7    7

No price is above the true square, so neither is their sum over the columns. Drawing rings is
slow, so queries share them: they come in few sizes, are centred on round values, and are kept.
"""

from __future__ import annotations

from itertools import count, repeat
from math import log2, pow

from ..support.checks import Vector
from .metrics import BY_POWER
from .planes import Planes, Score, weighted_sum
from .rulers import Ruler, within
from .shortlist import Mismatches, priced

UNITS = 4  # a row at the reach is this many units away,
UNITS_PER_COLUMN = 0.6  # and this many more for each column
SIZES = 2  # of ring, each time that the radius doubles
NEARLY = 0.999  # so that a row which is a round number away lies outside that ring
CENTRES = 3  # round values within the radius of the first ring
MOST_BITS = 100_000_000  # in the planes that are kept


class Rings(dict[tuple[float, int, float], Planes]):
    """Looks up the prices in a column, by the first ring's radius, the column and the centre."""

    def __init__(self, rulers: list[Ruler], power: float, everyone: int) -> None:
        self.rulers, self.power, self.everyone = rulers, power, everyone
        self.radii = [units ** (1 / power) for units in range(1, 8)]
        self.room = MOST_BITS // (3 * everyone.bit_length())
        self.has_few_values = [lows is highs for lows, highs, _ in rulers]

    def __missing__(self, key: tuple[float, int, float]) -> Planes:
        """Counting from 0 to 7, the fours bit flips at 4, the twos bit at 2, 4 and 6, and the
        ones bit at every step. So each plane is the ^ of those rings."""
        unit, column, centre = key
        ruler = self.rulers[column : column + 1]
        inside = [within(ruler, [centre], unit * radius)[0] for radius in self.radii]
        one, two, three, four, five, six, seven = inside
        fours = four ^ self.everyone
        twos = fours ^ two ^ six
        ones = twos ^ one ^ three ^ five ^ seven
        if len(self) < self.room:
            self[key] = ones, twos, fours
        return ones, twos, fours

    def unit_for(self, reach: float, columns: int) -> float:
        """Choose the radius of the first ring, to suit neighbours that lie about so far away."""
        units = UNITS + UNITS_PER_COLUMN * columns
        doublings = log2(reach) - log2(units) / self.power
        return NEARLY * pow(2, round(doublings * SIZES) / SIZES)

    def prices(self, query: Vector, mismatches: Mismatches, unit: float) -> tuple[Score, float]:
        """Return each row's price, and how far the centre of the rings is from the query.

        >>> from .rulers import ruler
        >>> prices, moved = Rings([ruler([0, 1, 2, 9])], 2, 0b1111).prices([0], [], NEARLY)
        >>> [bin(plane) for plane in prices.planes]  # rows 3, 2, 1, 0: 7, 4, 1, 0
        ['0b1010', '0b1000', '0b1100']
        """
        step = unit / CENTRES
        pairs = zip(query, self.has_few_values)
        centre = [value if is_round else round(value / step) * step for value, is_round in pairs]
        by_column = map(self.__getitem__, zip(repeat(unit), count(), centre))
        products = [(1, list(zip(*by_column))), *priced(mismatches, unit, self.power)]
        return weighted_sum(products, 0, self.everyone), BY_POWER[self.power](centre, query)
