# SPDX-License-Identifier: MIT
"""The front door of the search: it merges repeated rows and picks an engine."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from math import dist, inf

from ..errors import DataError, UsageError, check_choice
from ..vectors import Points, Vector
from .bitslice import Bitslice
from .distances import METRICS, Metric, direction, geometry_of
from .kdtree import KDTree
from .scan import Found, Scan

ENGINES: dict[str, type[Scan]] = {"scan": Scan, "kdtree": KDTree, "bitslice": Bitslice}

Group = tuple[float, Sequence[int]]  # a distance, and the rows that hold one point there


class Index:
    """Finds the rows nearest to a query. Engines see each different point only once.

    >>> Index(Points([(5,), (1,), (5,), (9,)])).search((4,), k=1)
    [(1.0, [0, 2])]
    """

    def __init__(self, points: Points, metric: Metric = "euclidean", engine: str = "auto") -> None:
        check_choice("engine", engine, ["auto", *ENGINES])
        if not callable(metric):
            check_choice("metric", metric, METRICS)
        elif engine not in ("auto", "scan"):
            raise UsageError(f"only the scan can use a function as its metric, not {engine}")
        self.metric, self.automatic, self.queries = metric, engine == "auto", 0
        categorical = points.categorical
        if metric == "cosine" or callable(metric):
            points = Points(list(map(self._place, points)))
            categorical = points.categorical
        self.copies: Sequence[Sequence[int]] = ()  # the rows of each point, if any repeats
        if len(set(points.rows)) < len(points):
            rows_at: dict[Vector, list[int]] = defaultdict(list)
            for row, point in enumerate(points.rows):
                rows_at[point].append(row)
            self.copies, points = list(rows_at.values()), Points(list(rows_at))
        self.points, self.geometry = points, geometry_of(metric, categorical)
        self.engine = ENGINES.get(engine, Scan)(points, self.geometry)

    def _place(self, point: Vector) -> Vector:
        if self.metric == "cosine":
            return direction(point)
        return tuple(map(float, point)) if callable(self.metric) else point

    def expect(self, queries: int, k: int) -> None:
        """Announce some queries. Once there have been enough to repay an index, build it."""
        self.queries += queries
        if self.automatic and (engine := self._quickest(k)) is not Scan:
            self.engine, self.automatic = engine(self.points, self.geometry), False

    def _quickest(self, k: int) -> type[Scan]:
        """Pick an engine for this shape. docs/performance.md has the measurements."""
        rows, quick_scan = len(self.points), self.geometry.distance is dist
        scans_to_build = 20 if quick_scan and not self.points.small else 3
        if callable(self.metric) or self.queries < scans_to_build:
            return Scan
        dimensions = self.points.width - 2 * (self.metric == "cosine")
        if rows < (25 * min(4, dimensions) if quick_scan else 30) + 4 * k:
            return Scan
        # A tree is slower to build than planes, but its searches hardly slow with more rows.
        size = 5000 * (dimensions - 1) ** 2
        return KDTree if dimensions <= 3 and min(self.queries, rows / 5) >= size else Bitslice

    def search(self, query: Vector, k: int) -> list[Group]:
        """Return groups, nearest first, that hold the k nearest rows and all their ties."""
        query = self._place(query)
        if self.metric == "cosine" and query[-1]:  # a zero vector is 1 from everything
            found = [(1.0, point) for point in range(len(self.points))]
        else:
            found = self.engine.search(query, min(k, len(self.points)))
            if self.metric == "cosine":
                rows = self.points.rows
                found = sorted((1.0 if rows[at][-1] else d * d / 2, at) for d, at in found)
            elif self.metric == "hamming":
                found = [(distance / len(query), point) for distance, point in found]
        if found[-1][0] == inf:
            raise DataError("the numbers are too large to measure a distance between them")
        if self.copies:
            return [(distance, self.copies[point]) for distance, point in found]
        return [(distance, (row,)) for distance, row in found]

    def rows(self, query: Vector, k: int, most_copies: int | None) -> Found:
        """Return the same as single rows in order, with only the first copies of each point."""
        groups = self.search(query, k)
        return sorted([(distance, row) for distance, rows in groups for row in rows[:most_copies]])
