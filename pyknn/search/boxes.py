# SPDX-License-Identifier: MIT
"""The box filter: an orthogonal range search, which suits most tables.

A neighbour is within the search radius of the query in every column, so it lies in a *box* around
the query. The rows in a box are the `&` of one range query for each column (ranges.py).

1. Measure the rows in a small box, to get a search radius.
2. Take the box of that radius.
3. With more than a few columns, most of a box lies in its corners, beyond the radius. So if it
   holds many rows, drop those whose quantised lower bound (lower_bound.py) is too large.
4. Measure the rest.

A box that needs step 3 is *crowded*. If many are, later searches start with the lower bound.
"""

from __future__ import annotations

from math import inf

from ..support.checks import Vector
from .candidates import RADIUS_MARGIN, CandidateSet
from .categories import Mismatches, penalty_products
from .lower_bound import LowerBound
from .metrics import Metric
from .planes import count_rows, sum_products
from .points import Points
from .ranges import range_index, within

# The columns share this many bins, which limits the memory, but each has from 64 to 256.
TOTAL_BINS = 2048

# The radius of a box that holds too few rows grows by this factor.
BOX_GROWTH = 1.5

# Each query moves the typical radius towards its own search radius by this factor.
RADIUS_DRIFT = 1.02

# The search for a small box that holds k rows tries at most this many sizes.
MAX_BOX_TRIES = 24

# It is quicker to start with the lower bound if more than this share of the boxes are crowded.
CROWDED_SHARE = 0.25

# The number of crowded boxes must exceed that share by this many, so that it is not just chance.
CROWDED_MARGIN = 12

# Mismatches are added up as whole numbers, in which the largest mismatch is worth this much.
# It is a power of 4, so that dividing by its square root causes no rounding error.
PENALTY_STEPS = 64


class BoxFilter:
    """Indexes the numeric columns. `radius` is a first guess at the typical search radius.

    That radius is only where a search starts, so it changes the speed but never the result.
    """

    def __init__(self, points: Points, metric: Metric, radius: float) -> None:
        self.metric, self.typical_radius = metric, radius
        # A table with no numeric columns leaves `points` empty, but it still has rows.
        self.all_rows = (1 << len(points or metric.points)) - 1
        bins = max(64, min(256, TOTAL_BINS // (points.width or 1)))
        self.indexes = [range_index(column, bins) for column in points.columns]
        self.lower_bound = LowerBound(self.indexes, metric, self.all_rows)
        self.boxes = self.crowded_boxes = 0

    def search(self, query: Vector, mismatches: Mismatches, candidates: CandidateSet) -> None:
        """Add every possible neighbour to the candidates. `query` has only the numeric columns."""
        rows = self.all_rows
        floor = 0.0
        if mismatches:
            rows, floor = self._match_categories(query, mismatches, candidates)
        elif self.crowded_boxes > CROWDED_SHARE * self.boxes + CROWDED_MARGIN:
            rows = self._prune(query, mismatches, floor, rows, self.typical_radius, candidates)
        else:
            self.boxes += 1
            searched = self._measure_small_box(query, rows, candidates)
            if candidates.radius > self.typical_radius:
                self.typical_radius *= RADIUS_DRIFT
            elif candidates.radius:
                self.typical_radius /= RADIUS_DRIFT
            if searched >= candidates.radius:  # The small box held every neighbour.
                return
        if count_rows(rows) > candidates.few:
            radius = self._numeric_radius(candidates, floor)
            rows = within(self.indexes, query, radius, rows)
            if query and radius and self.metric.power < inf and count_rows(rows) > candidates.few:
                rows = self._prune(query, mismatches, floor, rows, radius, candidates)
                self.crowded_boxes += 1
        candidates.add_mask(rows)

    def _measure_small_box(self, query: Vector, rows: int, candidates: CandidateSet) -> float:
        """Measure a box that holds k of `rows`, or a few more, and return its radius.

        The radius grows until the box holds enough rows, and is then narrowed by bisection.
        That also stops when the two ends are within 20%, because tied rows cannot be parted.
        """
        k = candidates.k
        most = candidates.few / 2
        too_small, enough = 0.0, inf
        radius = self.typical_radius
        for _ in range(MAX_BOX_TRIES if query else 0):
            box = within(self.indexes, query, radius, rows)
            size = count_rows(box)
            if size < k:
                too_small = radius
            else:
                rows, enough = box, radius
            if k <= size <= most or enough < 1.2 * too_small:
                break
            radius = min(BOX_GROWTH * radius, (too_small + enough) / 2)
        candidates.add_mask(rows)
        return enough

    def _match_categories(
        self, query: Vector, mismatches: Mismatches, candidates: CandidateSet
    ) -> tuple[int, float]:
        """Get a search radius from the rows whose categories match best.

        Return the rows that mismatches alone do not put beyond the radius, and a *floor*. Every
        row that has not been measured is at least that far away through its mismatches alone.
        """
        power, rows = self.metric.power, self.all_rows
        unit = max(mismatches)[0] / PENALTY_STEPS ** (1 / power)
        penalties = sum_products(penalty_products(mismatches, unit, power), 0, rows)
        # Measuring more than k rows raises the floor, which shrinks the numeric columns' box.
        wanted = candidates.few if query else candidates.k
        least = penalties.kth_smallest(rows, wanted)
        candidates.add_mask(penalties.at_most(rows, least - 1))
        floor = unit * least ** (1 / power)
        if candidates.radius >= floor:
            self._measure_small_box(query, penalties.at_most(rows, least), candidates)
        return penalties.at_most(rows, (candidates.radius / unit) ** power), floor

    def _numeric_radius(self, candidates: CandidateSet, floor: float) -> float:
        """Return what is left of the search radius for the numeric columns, after the floor.

        For example, a Euclidean radius of 5 and a floor of 4 leave 3.
        """
        radius, power = candidates.radius, self.metric.power
        left: float = radius and radius * max(0, 1 - (floor / radius) ** power) ** (1 / power)
        return left

    def _prune(
        self,
        query: Vector,
        mismatches: Mismatches,
        floor: float,
        rows: int,
        radius: float,
        candidates: CandidateSet,
    ) -> int:
        """Measure the 2k rows with the smallest lower bounds. Return the rows not ruled out.

        `radius` only chooses the scale of the bounds, so it may be a guess.
        """
        power = self.metric.power
        bounds, unit, error = self.lower_bound.sums(query, mismatches, radius)
        best = bounds.at_most(rows, bounds.kth_smallest(rows, 2 * candidates.k))
        if count_rows(best) > candidates.few:
            # Many rows tie for the smallest bound, so a box chooses among them.
            self._measure_small_box(query, best, candidates)
        else:
            candidates.add_mask(best)
        radius = self._numeric_radius(candidates, floor) + error * RADIUS_MARGIN
        return bounds.at_most(rows, (radius / unit) ** power + (floor / unit) ** power)
