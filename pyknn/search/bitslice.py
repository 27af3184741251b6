# SPDX-License-Identifier: MIT
"""The bitslice engine: rule out nearly all rows with bit planes, then measure the rest.

Each search takes the same three steps.

1. Find k promising rows in the planes. Their true distances give a *reach*: no neighbour
   can be farther than the k-th of them.
2. Mask the rows that the planes cannot prove to be beyond the reach.
3. Measure those, exactly as the scan would. Poor planes cost time, never a neighbour.

The planes come from rulers (rulers.py) when there are few columns, or when many cast a good
shadow in a few (shadow.py). Otherwise they come from a grid (grid.py).
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from itertools import compress, repeat
from math import inf, sqrt
from operator import and_, not_
from typing import Any

from ..vectors import Points, Vector
from .categories import Categories
from .distances import BY_POWER, Distance, Geometry
from .grid import Grid, Rounding, roundings
from .planes import Score, count, rows_of, weighted_sum
from .rulers import Rulers
from .scan import SLACK, Found, Scan, kth, nearest
from .shadow import Shadow, find_shadow

PROBES = 8  # rows whose neighbours tell us the usual reach
BLUR = 0.06  # the share of the usual reach that rounding to a grid may move a point
CROWD = 140  # measuring this many rows is as quick as another pass over the planes
RINGS = (1, 2, 4, 8)  # what a row pays for lying outside each ring, nearest ring first
BUDGET = 30  # what a row at the reach would pay in all


class Shortlist:
    """The rows measured so far for one query."""

    def __init__(self, engine: Scan, query: Vector, k: int) -> None:
        self.engine, self.query, self.k = engine, query, k
        self.mask, self.reach, self.slack = 0, inf, 0.0
        self.rows: list[int] = []
        self.distances: list[float] = []

    def add(self, mask: int) -> float:
        """Measure the new rows in a mask, and return the reach."""
        if rows := rows_of(mask ^ mask & self.mask):
            self.mask |= mask
            self.rows += rows
            self.distances += self.engine.measure(self.query, rows)
            self.reach = kth(self.distances, self.k) * SLACK + self.slack
        return self.reach


class Bitslice(Scan):
    """Chooses its planes from the data. A mismatch of categories adds a fixed price."""

    def __init__(self, points: Points, geometry: Geometry) -> None:
        super().__init__(points, geometry)
        self.power, self.categorical = geometry.power, geometry.categorical
        self.everyone = (1 << len(points)) - 1
        self.binary = points.small and all(map(_is_binary, points.columns))
        self.categories = list(map(Categories, compress(points.columns, self.categorical)))
        if self.categories:
            points = Points(columns=list(compress(points.columns, map(not_, self.categorical))))
        self.usual_reach = _usual_reach(points, BY_POWER[self.power])
        self.grid: Grid | None = None
        self.shadow: Shadow | None = None
        self.outliers = 0
        # Rulers win on few columns, unless the grid needs few bits: its work is bits ** power.
        most_bits = min(8, 2 + int(points.width / (2 * self.power)))
        if most_bits > (3 if points.small else 4):
            self._prepare_many_columns(points, most_bits)
        if not (self.grid or self.shadow):
            self.rulers, self.outliers = Rulers(points.columns), 0

    def _prepare_many_columns(self, points: Points, most_bits: int) -> None:
        """Take a coarse grid if one fits; failing that a shadow; failing that a fine grid."""
        if not points.small:
            points = self._set_outliers_aside(points)
        offers = roundings(points, self.power, most_bits)
        rounding = next((offer for offer in offers if self._fits(points, offer)), None)
        worth_a_try = self.power == 2 and len(points) >= 2000 and 14 < points.width < 300
        if worth_a_try and not (rounding and rounding.bits < 6):
            self.shadow = find_shadow(points.rows, _probes(points))
        if self.shadow:
            self.rulers = Rulers(list(zip(*map(self.shadow.cast, points.rows))))
        elif rounding:
            self.grid = Grid(points.rows, rounding)

    def _set_outliers_aside(self, points: Points) -> Points:
        """A few far rows would stretch the planes. Leave them out, and always measure them."""
        middle = tuple(sorted(column)[len(column) // 2] for column in zip(*_probes(points)))
        away = list(map(BY_POWER[2], points.rows, repeat(middle)))
        limit = 4 * sorted(away)[len(away) * 99 // 100]
        self.outliers = sum(1 << row for row, distance in enumerate(away) if distance > limit)
        if not self.outliers:
            return points
        return Points([middle if distance > limit else row for row, distance in zip(points, away)])

    def _fits(self, points: Points, rounding: Rounding) -> bool:
        moves = [rounding.round(probe)[1] for probe in _probes(points)]
        return sum(moves) / len(moves) * rounding.step <= BLUR * self.usual_reach

    def measure(self, query: Vector, rows: Iterable[int]) -> list[float]:
        """Between 0s and 1s, every difference is 0 or 1, and one ^ finds them all."""
        if not (self.binary and self.power != inf and _is_binary(query)):
            return super().measure(tuple(query), rows)
        points: Any = (query, *map(self.rows.__getitem__, rows))
        first, *others = [int.from_bytes(point, "big") for point in points]
        return list(map(sqrt if self.power == 2 else float, (count(first ^ x) for x in others)))

    def search(self, query: Vector, k: int) -> Found:
        shortlist, numbers, matches = Shortlist(self, query, k), query, []
        if self.categories:
            numbers = list(compress(query, map(not_, self.categorical)))
            matches = list(
                map(Categories.rows_in, self.categories, compress(query, self.categorical))
            )
        try:
            if self.grid:
                self._search_grid(self.grid, shortlist, numbers, matches)
            else:
                if self.shadow:
                    shortlist.slack, numbers = self.shadow.error(numbers), self.shadow.cast(numbers)
                self._search_rulers(shortlist, numbers, matches)
        except OverflowError:  # so far away, or so near, that its square is no float
            return super().search(query, k)
        return nearest(shortlist.distances, shortlist.rows, k)

    def _search_grid(
        self, grid: Grid, shortlist: Shortlist, query: Vector, matches: list[int]
    ) -> None:
        """Rounding moves the query and a row by known amounts, so by the triangle inequality
        it makes their distance longer by at most the two together."""
        step = grid.rounding.step
        levels, moved = grid.rounding.round(query)
        price = int(step**-self.power) if matches else 0  # of a mismatch, in steps ** power
        score = grid.score(levels, [(-price, [matches])])
        reach = shortlist.add(score.lowest(self.everyone, shortlist.k) | self.outliers)
        limit = (reach / step + moved + grid.error + 1e-6) ** self.power
        shortlist.add(score.at_most(self.everyone, limit - price * len(matches)))

    def _search_rulers(self, shortlist: Shortlist, query: Vector, matches: list[int]) -> None:
        """A neighbour is within the reach in every column: it lies in a box around the query."""
        k, power = shortlist.k, self.power
        rows = promising = self.everyone
        if matches:
            mismatches = weighted_sum([(-1, [matches])], len(matches), self.everyone)
            promising = mismatches.lowest(rows, k)
        reach = shortlist.add(self._small_box(query, promising, k) if query else promising)
        if matches:
            rows = mismatches.at_most(rows, reach**power)
        rows = self._box(query, reach, rows)
        # With more columns, most of a box is corners. Rings cut them off.
        while query and power != inf and 0 < reach < inf and count(rows) > CROWD + 2 * k:
            drawn_for, score = reach, self._rings(query, matches, reach)
            reach = shortlist.add(score.lowest(rows, k))
            rows = score.at_most(rows, BUDGET * (reach / drawn_for) ** power)
            if not reach < 0.6 * drawn_for:
                break
        shortlist.add(rows | self.outliers)

    def _box(self, query: Vector, reach: float, rows: int) -> int:
        return reduce(and_, self.rulers.within(query, reach), rows)

    def _small_box(self, query: Vector, rows: int, k: int) -> int:
        """Grow or shrink a box around the query until it holds k of `rows`, or a few more."""
        too_small, enough, reach, factor = 0.0, inf, 0.7 * self.usual_reach, 1.6
        best = rows
        for _ in range(12):
            box = self._box(query, reach, rows)
            inside = count(box)
            if inside < k:
                too_small = reach
            else:
                best, enough = box, reach
            if k <= inside <= 2 * k + 35 or enough < 1.2 * too_small or factor > 9e9:
                break
            if too_small and enough < inf:
                reach = sqrt(too_small * enough)
            else:
                reach, factor = reach * factor if too_small else reach / factor, factor**1.6
        return best

    def _rings(self, query: Vector, matches: list[int], reach: float) -> Score:
        """Bound BUDGET * (distance / reach) ** power from below, for all rows.

        Each column draws rings around the query, at the differences that would cost 1, 3,
        7 and 15. A row outside three of them pays 1 + 2 + 4 = 7, and truly costs more.
        """
        price = int(BUDGET * reach**-self.power) if matches else 0
        terms, cost = [(-price, [matches])], 0
        for ring in RINGS:
            cost += ring
            radius = reach * (cost / BUDGET) ** (1 / self.power)
            terms.append((-ring, [self.rulers.within(query, radius)]))
        return weighted_sum(terms, cost * len(query) + price * len(matches), self.everyone)


def _is_binary(vector: Vector) -> bool:
    return isinstance(vector, bytes) and not vector.translate(None, b"\0\1")


def _probes(points: Points) -> list[Vector]:
    return list(points.rows[:: 1 + len(points) // PROBES])


def _usual_reach(points: Points, distance: Distance) -> float:
    """Estimate how far neighbours lie: the nearest of one row in 8 is about the 8th nearest."""
    sample = points.rows[1 :: max(PROBES, points.width // 16)]
    reaches = sorted(
        min(filter(None, map(distance, sample, repeat(tuple(probe)))), default=1.0)
        for probe in _probes(points)
    )
    return reaches[len(reaches) // 3] if reaches else 1.0
