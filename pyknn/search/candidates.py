# SPDX-License-Identifier: MIT
"""The candidates of one search: the rows measured so far, and the search radius that they give.

Once k rows have been measured, no neighbour can be farther away than the k-th nearest of them.
That distance is the *search radius*. An engine may skip any row that it can prove to lie beyond.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from math import dist, inf

from ..core.knn import TIE
from ..support.checks import Vector
from ..support.errors import DataError
from .metrics import Metric
from .planes import rows_of

# The search radius is widened by this factor, so that neither a tie nor rounding loses a row.
RADIUS_MARGIN = 1 + 4 * TIE

# One pass over a bitmap index takes about as long as measuring this many rows with `math.dist`.
ROWS_PER_PASS = 180

# One pass takes about as long as measuring this many rows with a distance written in Python.
SLOW_ROWS_PER_PASS = 40


def worth_measuring(metric: Metric, k: int) -> int:
    """Return how many rows are quicker to measure than to filter with a pass over an index.

    A pass would leave about three rows for each neighbour anyway.
    """
    return 3 * k + (ROWS_PER_PASS if metric.engine_distance is dist else SLOW_ROWS_PER_PASS)


def check_distance(distance: float) -> None:
    """Refuse a neighbour's distance if it has overflowed."""
    if distance == inf:
        raise DataError("the numbers are too large to measure a distance between them")


class CandidateSet:
    """Measures the rows that an engine cannot rule out, and keeps the search radius up to date.

    few     how many rows are quicker to measure than to filter
    proven  the neighbours, if an engine has found them without measuring any rows

    >>> from .points import Points
    >>> candidates = CandidateSet(Metric(Points([(5,), (1,), (9,)]), "euclidean"), (2,), k=1)
    >>> candidates.add([0, 1])
    >>> round(candidates.radius, 6), candidates.nearest()
    (1.0, [1])
    """

    def __init__(self, metric: Metric, query: Vector, k: int) -> None:
        self.metric, self.query, self.k = metric, tuple(query), k
        self.few = worth_measuring(metric, k)
        self.radius = inf
        self.proven: list[int] = []
        self._rows: list[int] = []
        self._distances: list[float] = []
        self._smallest = [inf] * k
        self._mask = 0

    def add(self, rows: Sequence[int]) -> None:
        """Measure some rows that have not been measured yet."""
        points = self.metric.points.unpack(rows)
        distances = list(map(self.metric.engine_distance, points, repeat(self.query)))
        self._rows += rows
        self._distances += distances
        self._smallest = sorted(self._smallest + distances)[: self.k]
        self.radius = self._smallest[-1] * RADIUS_MARGIN

    def add_mask(self, mask: int) -> None:
        """Measure the rows in a mask, apart from those that were in an earlier mask."""
        both = mask | self._mask
        if both != self._mask:
            self.add(rows_of(both ^ self._mask))
            self._mask = both

    def nearest(self) -> list[int]:
        """Return the measured rows that lie within the search radius, in any order."""
        if self.proven:
            return self.proven
        radius = self.radius
        check_distance(radius)
        return [row for row, distance in zip(self._rows, self._distances) if distance <= radius]
