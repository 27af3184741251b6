# SPDX-License-Identifier: MIT
"""The k-d tree: halve space again and again, then skip the halves that are too far away.

    y
    |  a    |    c       The first cut is on x. A query at q finds b in its own half. The
    |       |            right half is at least as far away as the point + on its edge,
    | q b   +      d     which is farther than b, so c and d are never measured.
    +------------- x

It pays for a few columns. With many, a query is near most of the cuts and skips little.
"""

from __future__ import annotations

from itertools import repeat
from math import inf
from typing import NamedTuple, Union

from ..core.knn import nearest
from ..support.checks import Vector
from ..support.sequences import take
from .metrics import SLACK, Metric
from .points import Points

LEAF_SIZE = 24  # below this many rows, measuring them all beats another cut
SAMPLE_SIZE = 12  # rows looked at to choose the column to cut


class Cut(NamedTuple):
    """In `column`, rows under `left` reach up to `left_edge`; the rest start at `right_edge`."""

    column: int
    left_edge: float
    right_edge: float
    left: Node
    right: Node


Node = Union[Cut, list[int]]  # a leaf is a list of rows


class KDTree:
    """Cuts fall at the middle row, so the tree stays shallow even if all points are equal."""

    def __init__(self, points: Points, metric: Metric) -> None:
        self.rows, self.distance = points.rows, metric.distance
        self.codes = metric.codes
        self.root = self._grow(list(range(len(points))), points)

    def _grow(self, rows: list[int], points: Points) -> Node:
        if len(rows) <= LEAF_SIZE:
            return rows
        sample = take(self.rows, rows[:: 1 + len(rows) // SAMPLE_SIZE])
        spans = [max(values) - min(values) for values in zip(*sample)]
        column = spans.index(max(spans[self.codes :]), self.codes)
        values = points.columns[column]
        rows.sort(key=values.__getitem__)
        middle = len(rows) // 2
        left = self._grow(rows[:middle], points)
        right = self._grow(rows[middle:], points)
        return Cut(column, values[rows[middle - 1]], values[rows[middle]], left, right)

    def propose(self, query: Vector, k: int) -> list[tuple[float, int]]:
        query, distance = tuple(query), self.distance
        rows: list[int] = []
        distances: list[float] = []
        best: list[float] = []
        reach = inf
        # Each entry is a half not yet visited, and a corner of the box around its parent:
        # the point of that box nearest to the query. No row in a box is nearer than that.
        waiting: list[tuple[Node, Vector, int, float]] = [(self.root, query, 0, query[0])]
        while waiting:
            node, corner, column, edge = waiting.pop()
            corner = list(corner)
            corner[column] = edge
            if distance(corner, query) > reach:
                continue
            while isinstance(node, Cut):
                column, left_edge, right_edge, left, right = node
                if query[column] < right_edge:
                    waiting.append((right, corner, column, right_edge))
                    node = left
                else:
                    waiting.append((left, corner, column, left_edge))
                    node = right
            measured = list(map(distance, map(self.rows.__getitem__, node), repeat(query)))
            if min(measured) <= reach:
                rows += node
                distances += measured
                best = sorted(best + measured)[:k]
                reach = best[-1] * SLACK if len(best) == k else inf
        return nearest(distances, rows, k)
