# SPDX-License-Identifier: MIT
"""Decide which rows must stay on the same side when data are split for testing.

A row that is tested while its duplicate is in the training set finds its own target at distance
0. That is leakage, and it flatters any score. So does testing one of a patient's rows on a model
that learned from the others. Duplicates, and rows that share an id, therefore stay together.

The exception is a table whose columns allow so few combinations that rows must repeat. New rows
will then have duplicates in the training set too, so duplicates are split like any other rows.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from operator import sub
from typing import NamedTuple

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
# Duplicates join the groups of different ids, unless a group would pass this share of the rows.
LARGEST_MERGED_SHARE = 0.2


class Relations(NamedTuple):
    """How some training rows are related. A score that ignored this would be too good."""

    ids: Sequence[object] = ()  # This has each row's group, or "" if it has none.
    latest: Sequence[int] = ()  # In a time series, these are the rows to test on.


# The relations of rows that are independent of each other.
UNRELATED = Relations()


def split_groups(points: Points, duplicates: Groups, ids: Sequence[object] = ()) -> Groups:
    """Return the groups of rows that no split may separate.

    >>> points = Points([(0,), (1,), (2,), (3,)])
    >>> split_groups(points, points.duplicates(), ids=["a", "b", "a", ""])
    [[0, 2], [1], [3]]
    """
    if not _are_leaks(points, duplicates):
        duplicates = list(zip(range(len(points))))
    if not ids:
        return duplicates
    by_id = defaultdict(list)
    for row, value in enumerate(ids):
        by_id[value if value != "" else (row,)].append(row)
    same_id = list(by_id.values())
    merged = _merge(same_id, duplicates)
    # Common duplicates can link most of the ids into one huge group, which leaves nothing to split.
    limit = max(LARGEST_MERGED_SHARE * len(points), *map(len, same_id))
    return merged if max(map(len, merged)) <= limit else same_id


def _merge(groups: Groups, links: Groups) -> Groups:
    """Merge any groups that a link has rows in. This is union-find, by size.

    >>> _merge([[0], [1, 2], [3]], links=[[2, 3]])
    [[0], [1, 2, 3]]
    """
    group_of = {row: group for group in map(list, groups) for row in group}
    for first, *others in links:
        for other in others:
            smaller, larger = sorted([group_of[other], group_of[first]], key=len)
            if smaller is not larger:
                larger += smaller
                group_of.update(dict.fromkeys(smaller, larger))
    return [group for row, group in group_of.items() if row == group[0]]


def _are_leaks(points: Points, duplicates: Groups) -> bool:
    """Say whether there are duplicates that chance cannot explain."""
    if FEWEST_GROUPS <= len(duplicates) < len(points):
        possible_points = 1.0
        for column in points.columns:
            possible_points *= _possible_values(column)
            if possible_points >= POINTS_PER_ROW * len(points):
                return True
    return False


def _possible_values(column: Vector) -> float:
    """Estimate how many values a column could hold, from its range and its smallest step."""
    values = sorted(set(column))
    if len(values) <= MOST_DISCRETE_VALUES:
        return len(values)
    smallest_step: float = min(map(sub, values[1:], values))
    return 1 + (values[-1] - values[0]) / smallest_step
