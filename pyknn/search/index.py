# SPDX-License-Identifier: MIT
"""The front door of the search: it merges copies of a row, and picks an engine.

An engine only *proposes* rows, with their distances. It may propose too many, but never leaves
out a neighbour. The core then gives out the places, so every engine gives the same answer.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from math import dist, inf
from typing import Literal, Protocol

from ..core.knn import nearest
from ..support.checks import Vector, check_choice
from ..support.errors import DataError, UsageError
from .bitslice import Bitslice
from .kdtree import KDTree
from .metrics import Metric, MetricName, metric_for
from .points import Points, find_duplicates

EngineName = Literal["auto", "scan", "kdtree", "bitslice"]

Found = list[tuple[float, Sequence[int]]]  # distances, each with the rows that hold one point

# The choice of engine. `make bench ONLY=engines` checks it against the best one.
SCANS_PER_INDEX = 3  # building an index takes about as long as this many scans,
QUICK_SCANS_PER_INDEX = 20  # or this many, where `math.dist` has floats to work on
FEW_ROWS = 30  # an index searches no faster than a scan of this many rows for each column,
ROWS_PER_NEIGHBOR = 4  # up to four columns, and this many more for each neighbour
TREE_COLUMNS = 3  # a tree is slower to build than planes, and needs few columns,
TREE_QUERIES = 5000  # and for the second of them, this many queries and five times the rows


class Engine(Protocol):
    def propose(self, query: Vector, k: int) -> list[tuple[float, int]]:
        """Return (distance, row) for the k nearest rows and their ties, in rising order."""


class Scan:
    """The plainest engine measures every row."""

    def __init__(self, points: Points, metric: Metric) -> None:
        self.points, self.distance = points, metric.distance

    def propose(self, query: Vector, k: int) -> list[tuple[float, int]]:
        distances = list(map(self.distance, self.points.rows, repeat(tuple(query))))
        return nearest(distances, range(len(distances)), k)


ENGINES: dict[str, type[Scan | KDTree | Bitslice]] = {
    "auto": Scan,
    "scan": Scan,
    "kdtree": KDTree,
    "bitslice": Bitslice,
}


class Index:
    """Finds the rows nearest to a query. Engines see each different point only once.

    >>> Index(Points([(5,), (1,), (5,), (9,)])).search((4,), k=1)
    [(1.0, [0, 2])]
    """

    def __init__(
        self, points: Points, metric: MetricName = "euclidean", engine: EngineName = "auto"
    ) -> None:
        check_choice("engine", engine, ENGINES)
        self.metric = metric_for(points, metric)
        if not self.metric.power and ENGINES[engine] is not Scan:
            raise UsageError(f"only the scan can use a function as its metric, not {engine}")
        self.copies = find_duplicates(points.records)
        if len(self.copies) < len(points):
            points = points.select([copies[0] for copies in self.copies])
        self.points = self.metric.place_rows(points)
        self.engine: Engine = ENGINES[engine](self.points, self.metric)
        self.undecided = engine == "auto" and self.metric.power > 0
        self.dimensions = points.width
        self.queries = 0

    def expect(self, queries: int, k: int) -> None:
        """Announce some queries. Once there have been enough to repay an index, build it."""
        self.queries += queries
        if not self.undecided:
            return
        rows = len(self.points)
        quick = self.metric.distance is dist
        repaid = QUICK_SCANS_PER_INDEX if quick and not self.points.packed else SCANS_PER_INDEX
        few = FEW_ROWS * (min(4, self.dimensions) if quick else 1) + ROWS_PER_NEIGHBOR * k
        if self.queries >= repaid and rows >= few:
            large = min(self.queries, rows / 5) >= TREE_QUERIES * (self.dimensions - 1) ** 2
            if large and self.dimensions <= TREE_COLUMNS:
                self.engine = KDTree(self.points, self.metric)
            else:
                self.engine = Bitslice(self.points, self.metric, k)
            self.undecided = False

    def search(self, query: Vector, k: int) -> Found:
        """Return the k nearest different points and their ties, each as its distance and rows."""
        k = min(k, len(self.copies))
        found = self.engine.propose(self.metric.place(query, is_query=True), k)
        if found[-1][0] == inf:
            raise DataError("the numbers are too large to measure a distance between them")
        copies = self.copies
        return [(distance, copies[point]) for distance, point in self.metric.report(found)]
