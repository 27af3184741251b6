# SPDX-License-Identifier: MIT
"""The index finds the training points nearest to a query, with the help of an engine.

It merges duplicate rows, so that an engine sees each distinct point once. An engine only
*proposes* points. It may propose too many, but it never leaves out a neighbour. core/knn.py
then chooses among them, so every engine gives the same answer.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from typing import Literal, get_args

from ..core.knn import nearest
from ..support.checks import Vector, check_choice
from ..support.errors import UsageError
from .bitslice import Bitslice
from .candidates import CandidateSet, check_distance, worth_measuring
from .kdtree import KDTree
from .metrics import METRICS, CosineMetric, CustomMetric, Metric, MetricName
from .points import Points

EngineName = Literal["auto", "scan", "kdtree", "bitslice"]

# The engines that build a data structure. A scan needs none.
ENGINES: dict[str, type[KDTree | Bitslice]] = {"kdtree": KDTree, "bitslice": Bitslice}

# The nearest distinct points, each as its distance and the rows that hold it.
Found = list[tuple[float, Sequence[int]]]

# Building an engine takes about as long as this many scans.
SCANS_PER_BUILD = 5

# A k-d tree beats the bitmap index only on tables with at most this many columns.
MAX_TREE_COLUMNS = 3

# On two columns, a k-d tree repays its slower build after this many queries, if it has five times
# as many rows. Three columns need four times as many of each.
TREE_QUERIES = 5000


class Index:
    """Searches some training points.

    duplicates  for each distinct point, the rows that hold it
    distance    the function that measures from an embedded point to an embedded query
    engine      None for a linear scan (brute-force search), which measures every point

    >>> Index(Points([(5,), (1,), (5,), (9,)])).search((4,), k=1)
    [(1.0, [0, 2])]
    """

    def __init__(
        self, points: Points, metric: MetricName = "euclidean", engine: EngineName = "auto"
    ) -> None:
        check_choice("engine", engine, get_args(EngineName))
        self.duplicates = points.duplicates()
        if len(self.duplicates) < len(points):
            points = points.select([rows[0] for rows in self.duplicates])
        if callable(metric):
            if engine in ENGINES:
                raise UsageError(f"only the scan can use a function as its metric, not {engine}")
            self.metric: Metric = CustomMetric(points, metric)
            engine = "scan"
        else:
            check_choice("metric", metric, METRICS)
            self.metric = CosineMetric(points) if metric == "cosine" else Metric(points, metric)
        self.distance = self.metric.distance
        self.engine = ENGINES[engine](self.metric) if engine in ENGINES else None
        self._engine_name = engine
        self._queries = 0

    def expect(self, queries: int, k: int) -> None:
        """Announce some queries. "auto" scans until there have been enough to repay an engine."""
        self._queries += queries
        if self.engine or self._engine_name == "scan" or self._queries < SCANS_PER_BUILD:
            return
        rows, width = len(self.duplicates), self.metric.points.width
        if rows > worth_measuring(self.metric, k):
            large = min(self._queries, rows / 5) >= TREE_QUERIES * (width - 1) ** 2
            if large and width <= MAX_TREE_COLUMNS:
                self.engine = KDTree(self.metric)
            else:
                self.engine = Bitslice(self.metric, k)

    def candidates(
        self, query: Vector, k: int
    ) -> tuple[Vector, Sequence[Vector], Sequence[Sequence[int]]]:
        """Return the embedded query, some embedded points, and the rows that hold each point.

        The points include the k nearest distinct points and their ties, in any order. With
        engine="scan" they are all the points and none has been measured, so the caller must
        pass the k-th distance to `check_distance`.

        >>> Index(Points([(5.0,), (1.0,), (5.0,)])).candidates((4.0,), k=1)
        ((4.0,), [(5.0,)], [[0, 2]])
        """
        query = self.metric.embed(query, is_query=True)
        points = self.metric.points
        if self._engine_name == "scan":
            return tuple(query), points.rows, self.duplicates
        candidates = CandidateSet(self.metric, query, min(k, len(self.duplicates)))
        if self.engine:
            self.engine.search(query, candidates)
        else:
            candidates.add(range(len(points)))
        rows = candidates.nearest()
        return candidates.query, list(points.unpack(rows)), [self.duplicates[row] for row in rows]

    def search(self, query: Vector, k: int) -> Found:
        """Return the k nearest distinct points and their ties, nearest first."""
        query, points, row_lists = self.candidates(query, k)
        found = nearest(list(map(self.distance, points, repeat(query))), row_lists, k)
        check_distance(found[-1][0])
        return found
