# SPDX-License-Identifier: MIT
"""Scaling: put columns on a common footing, so that miles do not drown out litres.

Every way of scaling turns a value into (value - centre) / spread. They differ only in how they
measure a column's centre and spread. `statistics` takes longer to import than a small job takes
to run, so only the measures that use it import it.
"""

from collections.abc import Sequence
from math import dist, sqrt
from typing import Callable

Column = Sequence[float]
Measure = Callable[[Column], tuple[float, float]]  # gives a column's centre and spread


def normalize(points: Sequence[Sequence[float]], measure: Measure) -> list[list[float]]:
    """Scale every column of some points.

    >>> normalize([[1000, 1], [3000, 2], [5000, 5]], min_max)
    [[0.0, 0.0], [0.5, 0.25], [1.0, 1.0]]
    """
    columns = []
    for column in zip(*points):
        centre, spread = measure(column)
        columns.append(scale(column, centre, spread))
    return [list(point) for point in zip(*columns)]


def scale(column: Column, centre: float, spread: float) -> list[float]:
    """Scale some values. Queries must use the centre and spread of the training column.

    A column that was constant in training tells no points apart, so it becomes 0.

    >>> scale([10, 20], centre=10, spread=40), scale([10, 20], centre=10, spread=0)
    ([0.0, 0.25], [0.0, 0.0])
    """
    if spread == 0:
        return [0.0] * len(column)
    return [(value - centre) / spread for value in column]


def min_max(column: Column) -> tuple[float, float]:
    """Measure from the smallest value, in ranges, so that the column runs from 0 to 1."""
    lowest = min(column)
    return lowest, max(column) - lowest


def z_score(column: Column) -> tuple[float, float]:
    """Measure from the mean, in population standard deviations.

    >>> z_score([1, 1, 5, 5])
    (3.0, 2.0)
    """
    from statistics import fmean

    mean = fmean(column)
    if min(column) == max(column):  # or rounding in the mean would pass for a spread
        return mean, 0.0
    return mean, dist(column, [mean] * len(column)) / sqrt(len(column))


def robust(column: Column) -> tuple[float, float]:
    """Measure from the median, in interquartile ranges, so that outliers change little.

    Where the quartiles coincide, as in a column that is mostly 0, use the whole range.

    >>> robust([1, 2, 3, 4, 1000])
    (3.0, 2.0)
    """
    from statistics import quantiles

    if len(column) == 1:
        return min_max(column)
    lower, median, upper = quantiles(column, n=4, method="inclusive")
    if lower == upper:
        return median, max(column) - min(column)
    return median, upper - lower
