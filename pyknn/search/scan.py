# SPDX-License-Identifier: MIT
"""The scan: measure the distance to every point. Other engines must give its answer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from heapq import nsmallest
from itertools import repeat

from ..vectors import Points, Vector
from .distances import Geometry

TIE = 1e-9  # distances within this share of each other are tied
MARGIN = 1 + 2 * TIE  # engines return all points this near the k-th, ties included
SLACK = 1 + 4 * TIE  # and they rule out only points beyond this, which covers rounding

Found = list[tuple[float, int]]  # (distance, row), in rising order


def nearest(distances: Sequence[float], rows: Iterable[int], k: int) -> Found:
    """Keep the k nearest rows, and any that tie with the last of them.

    >>> nearest([3.0, 1.0, 2.0, 2.0], range(4), k=2)
    [(1.0, 1), (2.0, 2), (2.0, 3)]
    """
    reach = kth(distances, k) * MARGIN
    return sorted([pair for pair in zip(distances, rows) if pair[0] <= reach])


def kth(distances: Sequence[float], k: int) -> float:
    """Return the k-th smallest distance. A heap beats sorting only when it skips a lot."""
    return nsmallest(k, distances)[-1] if len(distances) > 40 * k else sorted(distances)[k - 1]


class Scan:
    """The plainest engine, and the parent of the others."""

    def __init__(self, points: Points, geometry: Geometry) -> None:
        self.rows, self.distance = points.rows, geometry.distance

    def search(self, query: Vector, k: int) -> Found:
        """Return the k nearest rows and their ties. There must be at least k rows."""
        distances = list(map(self.distance, self.rows, repeat(tuple(query))))
        return nearest(distances, range(len(distances)), k)

    def measure(self, query: Vector, rows: Iterable[int]) -> list[float]:
        """Return the distances to some of the rows."""
        return list(map(self.distance, map(self.rows.__getitem__, rows), repeat(query)))
