# SPDX-License-Identifier: MIT
"""The rows measured so far for one query, and what they prove about the rest."""

from __future__ import annotations

from math import inf
from typing import Callable

from .metrics import SLACK
from .planes import Product, rows_of

LEFT_PER_NEIGHBOR = 3  # rows that a pass over the planes would leave anyway

# For each column of categories: how far off a mismatch puts a row, and rows that surely have one.
Mismatches = list[tuple[float, int]]


def priced(mismatches: Mismatches, unit: float, power: float, times: int = 1) -> list[Product]:
    """Say what each mismatch adds to times * (distance / unit) ** power, rounded down."""
    return [(int(times * (apart / unit) ** power), [[rows]]) for apart, rows in mismatches]


class Shortlist:
    """Once k rows are in, no neighbour can be farther than the k-th of them: the *reach*.

    More rows than `crowd` take longer to measure than to thin out with another pass.
    """

    def __init__(self, measure: Callable[[list[int]], list[float]], k: int, per_pass: int) -> None:
        self.measure, self.k = measure, k
        self.crowd = per_pass + LEFT_PER_NEIGHBOR * k
        self.mask = 0
        self.reach = inf
        self.rows: list[int] = []
        self.distances: list[float] = []

    def add(self, mask: int) -> float:
        """Measure the new rows in a mask, and return the reach."""
        both = mask | self.mask
        rows = rows_of(both ^ self.mask)
        if rows:
            self.mask = both
            self.rows += rows
            self.distances += self.measure(rows)
            self.reach = sorted(self.distances)[self.k - 1] * SLACK
        return self.reach
