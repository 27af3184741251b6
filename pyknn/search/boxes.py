# SPDX-License-Identifier: MIT
"""The usual filter: a neighbour lies in a small box around the query.

With more than a few columns, most of a box is corners. Rings cut them off (rings.py).
"""

from __future__ import annotations

from functools import reduce
from math import inf, sqrt
from operator import and_

from ..support.checks import Vector
from .metrics import SLACK
from .planes import count, weighted_sum
from .points import Points
from .rings import Rings
from .rulers import MOST_CELLS, ruler, within
from .shortlist import Mismatches, Shortlist, priced

ALL_CELLS = 2048  # for all the rulers together, which bounds the memory for a row,
FEWEST_CELLS = 64  # though each needs this many
DRIFT = 1.02  # of the usual reach, towards that of each query
FIRST_BOX = 0.9  # of the usual reach
GROWTH = 1.6  # of a box that holds too few rows; it compounds, to find far queries soon
TRIES = 10  # to find a box that holds k rows,
SPARE_ROWS = 50  # and not more than twice that and this many
CLOSE_ENOUGH = 1.2  # when a box too small and one too large are this alike, take the larger
SPARE_CHEAP = 8  # rows past twice k that are quicker to measure than to tell apart by price
PATIENCE = 20  # rings come first once this many more boxes have been crowded than not
COLUMNS_PER_CATEGORY = 5  # in sizing rings: a mismatch has no top price, so finer units pay
FULL_PRICE = 32  # of the worst mismatch


class Boxes:
    """Has a ruler for each column, to find the rows near the query in that column.

    It learns from each query how large to start with the next. That changes only its speed.
    """

    def __init__(self, points: Points, power: float, usual_reach: float, everyone: int) -> None:
        self.power, self.usual_reach, self.everyone = power, usual_reach, everyone
        cells = max(FEWEST_CELLS, min(MOST_CELLS, ALL_CELLS // max(1, points.width)))
        self.rulers = [ruler(column, cells) for column in points.columns]
        self.rings = Rings(self.rulers, power, everyone)
        self.crowded_boxes = 0  # less those that were not

    def narrow(self, query: Vector, mismatches: Mismatches, shortlist: Shortlist) -> None:
        """Find a reach, in one of three ways. Then keep the box that it needs, less its corners."""
        crowd = shortlist.crowd
        rows = self.everyone
        columns = len(query) + COLUMNS_PER_CATEGORY * len(mismatches)
        units = []  # of the rings drawn so far
        if mismatches:  # start among the rows that match best, and drop those that match too badly
            worst = max(mismatches)[0]
            prices = weighted_sum(priced(mismatches, worst, self.power, FULL_PRICE), 0, rows)
            self._small_box(query, prices.lowest(rows, shortlist.k), shortlist)
            rows = prices.at_most(rows, FULL_PRICE * (shortlist.reach / worst) ** self.power)
        elif self.crowded_boxes >= PATIENCE:
            units.append(self.rings.unit_for(self.usual_reach, columns))
            rows = self._cut_corners(query, mismatches, rows, units[0], shortlist)
            if count(rows) <= crowd:
                shortlist.add(rows)
                return
        elif self._small_box(query, rows, shortlist) >= shortlist.reach:
            self._learn(shortlist.reach, was_crowded=False)
            return  # that box held all that is within reach

        rows = reduce(and_, within(self.rulers, query, shortlist.reach), rows)
        while query and self.power < inf and 0 < shortlist.reach < inf and count(rows) > crowd:
            unit = self.rings.unit_for(shortlist.reach, columns)
            if unit in units:
                break
            units.append(unit)
            rows = self._cut_corners(query, mismatches, rows, unit, shortlist)
        self._learn(shortlist.add(rows), was_crowded=bool(units))

    def _learn(self, reach: float, was_crowded: bool) -> None:
        """Once rings come first, nothing changes: those of the usual size are being kept."""
        if self.crowded_boxes < PATIENCE and reach > 0:
            self.crowded_boxes += 1 if was_crowded else -1
            self.usual_reach *= DRIFT if reach > self.usual_reach else 1 / DRIFT
            if self.crowded_boxes == PATIENCE:
                self.rings.clear()  # to make room for them

    def _small_box(self, query: Vector, rows: int, shortlist: Shortlist) -> float:
        """Grow or shrink a box until it holds k of `rows`, or a few more, and measure those.

        Return how far the box reaches.
        """
        k = shortlist.k
        too_small, enough = 0.0, inf
        reach, factor = FIRST_BOX * self.usual_reach, GROWTH
        best = rows
        for _ in range(TRIES if query else 0):
            box = reduce(and_, within(self.rulers, query, reach), rows)
            inside = count(box)
            if inside < k:
                too_small = reach
            else:
                best, enough = box, reach
            if k <= inside <= 2 * k + SPARE_ROWS or enough < CLOSE_ENOUGH * too_small:
                break
            if too_small and enough < inf:
                reach = sqrt(too_small * enough)
            else:
                reach *= factor if too_small else 1 / factor
                factor **= GROWTH
        shortlist.add(best)
        return enough

    def _cut_corners(
        self, query: Vector, mismatches: Mismatches, rows: int, unit: float, shortlist: Shortlist
    ) -> int:
        """Measure the rows that rings price lowest, and drop those that they price out of reach."""
        prices, moved = self.rings.prices(query, mismatches, unit)
        k = shortlist.k
        cheapest = prices.lowest(rows, k, k + SPARE_CHEAP)
        if count(cheapest) > shortlist.crowd:  # rings of this size cannot tell them apart
            self._small_box(query, cheapest, shortlist)
        else:
            shortlist.add(cheapest)
        return prices.at_most(rows, ((shortlist.reach + moved * SLACK) / unit) ** self.power)
