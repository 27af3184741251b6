# SPDX-License-Identifier: MIT
"""The k-d tree: split the points in half again and again, then skip the halves that are too far.

    y
    |  a    |    c       The first split is on x. A query at q finds b in its own half. Nothing
    |       |            in the right half can be nearer than the point + on its boundary,
    | q b   +      d     which is farther than b, so c and d are never measured.
    +------------- x

It suits tables with few columns. With many, a query is near most of the splits, and skips little.
"""

from __future__ import annotations

from typing import NamedTuple, Union

from ..support.checks import Vector
from .candidates import CandidateSet
from .metrics import Metric

# A node with at most this many rows is a leaf, because measuring them all beats another split.
LEAF_SIZE = 24


class Branch(NamedTuple):
    """In `column`, the rows under `left` are at most `median`, and the rest are at least that."""

    column: int
    median: float
    left: Node
    right: Node


# A leaf is a list of rows.
Node = Union[Branch, list[int]]


class KDTree:
    """Each split is at the middle row, so the tree stays shallow even if many values are equal."""

    def __init__(self, metric: Metric) -> None:
        self.metric = metric
        self.root = self._build(list(range(len(metric.points))))

    def _build(self, rows: list[int]) -> Node:
        """Split some rows on the column in which a sample of them has the widest range."""
        if len(rows) <= LEAF_SIZE:
            return rows
        points, first = self.metric.points, self.metric.codes
        sample = points.unpack(rows[:: 1 + 2 * len(rows) // LEAF_SIZE])
        ranges = [max(values) - min(values) for values in zip(*sample)]
        column = ranges.index(max(ranges[first:]), first)
        values = points.columns[column]
        rows.sort(key=values.__getitem__)
        middle = len(rows) // 2
        left, right = self._build(rows[:middle]), self._build(rows[middle:])
        return Branch(column, values[rows[middle]], left, right)

    def search(self, query: Vector, candidates: CandidateSet) -> None:
        """Add every row that may be a neighbour of an embedded query to the candidates."""
        self._visit(self.root, query, candidates)

    def _visit(self, node: Node, closest: Vector, candidates: CandidateSet) -> None:
        """Search a node's region of space, whose point nearest to the query is `closest`."""
        if isinstance(node, list):
            candidates.add(node)
            return
        column, median, near, far = node
        if closest[column] >= median:
            near, far = far, near
        self._visit(near, closest, candidates)
        boundary = list(closest)
        boundary[column] = median
        if self.metric.engine_distance(boundary, candidates.query) <= candidates.radius:
            self._visit(far, boundary, candidates)
