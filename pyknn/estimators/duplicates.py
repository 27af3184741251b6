# SPDX-License-Identifier: MIT
"""Decide which rows must stay on the same side when data are split for testing.

A row that is tested while its duplicate is in the training set finds its own target at distance
0. That is leakage, and it flatters any score, so duplicates stay together. The exception is a
table whose columns allow so few combinations that rows must repeat. New rows will then have
duplicates in the training set too, so each row is split on its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import sub

from ..search.points import Points
from ..support.checks import Vector

# Each group is a list of row numbers.
Groups = Sequence[Sequence[int]]

# A table with fewer distinct rows than this cannot be split with its duplicates kept together.
FEWEST_GROUPS = 10
# A column with at most this many distinct values is taken to allow no others.
MOST_DISCRETE_VALUES = 20
# With fewer possible points than this for each row, chance alone makes many duplicates.
POINTS_PER_ROW = 3


def split_groups(points: Points, duplicates: Groups) -> Groups:
    """Return the groups of rows that no split may separate: `duplicates`, or else single rows.

    >>> split_groups(Points([(0,), (1,), (0,), (1,)]), [[0, 2], [1, 3]])
    [(0,), (1,), (2,), (3,)]
    """
    if FEWEST_GROUPS <= len(duplicates) < len(points):
        possible_points = 1.0
        for column in points.columns:
            possible_points *= _possible_values(column)
            if possible_points >= POINTS_PER_ROW * len(points):
                return duplicates
    return list(zip(range(len(points))))


def _possible_values(column: Vector) -> float:
    """Estimate how many values a column could hold, from its range and its smallest step."""
    values = sorted(set(column))
    if len(values) <= MOST_DISCRETE_VALUES:
        return len(values)
    smallest_step: float = min(map(sub, values[1:], values))
    return 1 + (values[-1] - values[0]) / smallest_step
