# SPDX-License-Identifier: MIT
"""The filter for few columns: a neighbour lies in a small box around the query."""

from __future__ import annotations

from functools import reduce
from math import inf, sqrt
from operator import and_

from ..support.checks import Vector
from ..support.points import Points
from .planes import Product, Score, count, weighted_sum
from .rulers import MOST_CELLS, ruler, within
from .shortlist import Matches, Shortlist

ALL_CELLS = 2048  # for all the rulers together, which bounds the memory for a row,
FEWEST_CELLS = 16  # though each needs this many
FIRST_BOX = 0.7  # of the usual reach
GROWTH = 1.6  # of a box that holds too few rows; it compounds, to find far queries soon
TRIES = 10  # to find a box that holds k rows,
SPARE_ROWS = 35  # and not more than twice that and this many
CLOSE_ENOUGH = 1.2  # when a box too small and one too large are this alike, take the larger
CROWD = 140  # measuring this many rows is as quick as another pass over the planes
RINGS = (1, 2, 4, 8)  # what a row pays for lying outside each ring, nearest ring first
BUDGET = 30  # what a row at the reach would pay in all
REDRAW = 0.6  # rings are worth drawing again if the reach falls to this share


class Boxes:
    """Has a ruler for each column, to find the rows near the query in that column."""

    def __init__(self, points: Points, power: float, usual_reach: float, everyone: int) -> None:
        self.power, self.usual_reach, self.everyone = power, usual_reach, everyone
        cells = max(FEWEST_CELLS, min(MOST_CELLS, ALL_CELLS // max(1, points.width)))
        self.rulers = [ruler(column, cells) for column in points.columns]

    def narrow(self, query: Vector, matches: Matches, shortlist: Shortlist) -> None:
        k = shortlist.k
        rows = self.everyone
        if matches:  # start among the rows that match best, and drop those that match too badly
            unit = max(matches)[0]
            mismatches = self._prices([], matches, unit)
            reach = shortlist.add(self._small_box(query, mismatches.lowest(rows, k), k))
            rows = mismatches.at_most(rows, BUDGET * (reach / unit) ** self.power)
        else:
            reach = shortlist.add(self._small_box(query, rows, k))
        rows = reduce(and_, within(self.rulers, query, reach), rows)
        # With more columns, most of a box is corners. Rings cut them off.
        while query and self.power < inf and 0 < reach < inf and count(rows) > CROWD + 2 * k:
            drawn_for = reach
            prices = self._prices(query, matches, reach)
            reach = shortlist.add(prices.lowest(rows, k))
            rows = prices.at_most(rows, BUDGET * (reach / drawn_for) ** self.power)
            if reach > REDRAW * drawn_for:
                break
        shortlist.add(rows)

    def _small_box(self, query: Vector, rows: int, k: int) -> int:
        """Grow or shrink a box around the query until it holds k of `rows`, or a few more."""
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
        return best

    def _prices(self, query: Vector, matches: Matches, reach: float) -> Score:
        """Bound BUDGET * (distance / reach) ** power from below, for all rows.

        Each column draws rings around the query, at the differences that would cost 1, 3,
        7 and 15. A row outside three of them pays 1 + 2 + 4 = 7, and truly costs more.
        We charge every row in full, and give back the price of each ring that it is inside.
        """
        refunds: list[Product] = []
        for apart, rows in matches:
            refunds.append((-int(BUDGET * (apart / reach) ** self.power), [[rows]]))
        full_price = sum(RINGS) * len(query) - sum(refund for refund, _ in refunds)
        cost = 0
        for ring in RINGS:
            cost += ring
            radius = reach * (cost / BUDGET) ** (1 / self.power)
            refunds.append((-ring, [within(self.rulers, query, radius)]))
        return weighted_sum(refunds, full_price, self.everyone)
