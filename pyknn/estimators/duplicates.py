# SPDX-License-Identifier: MIT
"""Which rows belong together in a split.

A row that is tested while its copy is in training finds its own answer at distance 0, which
flatters any score. So copies stay together. But where the columns are so coarse that rows must
repeat, new rows will have copies in training too, and then each row stands alone.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import sub

from ..search.points import Points
from ..support.checks import Vector

Groups = Sequence[Sequence[int]]  # of rows

FEW_VALUES = 20  # a column with no more than this can hold only those
ROOM = 3  # possible points for each row; with fewer, chance alone makes many copies


def together(points: Points, copies: Groups) -> Groups:
    """Return the groups of rows that no split may part: `copies`, or else single rows.

    >>> together(Points([(0,), (1,), (0,), (1,)]), [[0, 2], [1, 3]])
    [(0,), (1,), (2,), (3,)]
    """
    possible = 1.0
    for column in points.columns if FEW_VALUES / 2 <= len(copies) < len(points) else ():
        possible *= _possible_values(column)
        if possible >= ROOM * len(points):
            return copies
    return list(zip(range(len(points))))


def _possible_values(column: Vector) -> float:
    """Count the values that a column could hold, to judge by its finest step."""
    values = sorted(set(column))
    if len(values) <= FEW_VALUES:
        return len(values)
    finest: float = min(map(sub, values[1:], values))
    return 1 + (values[-1] - values[0]) / finest
