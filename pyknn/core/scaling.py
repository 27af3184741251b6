# SPDX-License-Identifier: MIT
"""Feature scaling: give all columns similar sizes, so that their units do not affect a model.

Every method of scaling turns a value into (value - centre) / spread. They differ only in how they
measure a column's centre and spread. Here miles and litres come out the same size:

>>> normalize([[10_000, 0.5], [30_000, 1.5]], min_max)
[[0.0, 0.0], [1.0, 1.0]]

The `statistics` module is slow to import, so it is imported inside the functions that use it.
"""

from collections.abc import Callable, Sequence
from math import dist, sqrt

Vector = Sequence[float]
# A function that returns a column's centre and spread.
Measure = Callable[[Vector], tuple[float, float]]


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


def scale(column: Vector, centre: float, spread: float) -> list[float]:
    """Scale some values. Queries must use the centre and spread of the training column.

    A column that was constant in training tells no points apart, so it becomes 0.

    >>> scale([10, 20], centre=10, spread=40), scale([10, 20], centre=10, spread=0)
    ([0.0, 0.25], [0.0, 0.0])
    """
    if spread == 0:
        return [0.0] * len(column)
    return [(value - centre) / spread for value in column]


def min_max(column: Vector) -> tuple[float, float]:
    """Return the minimum and the range. Scaling by them makes the column run from 0 to 1.

    >>> min_max([10, 20, 50])
    (10, 40)
    """
    lowest = min(column)
    return lowest, max(column) - lowest


def z_score(column: Vector) -> tuple[float, float]:
    """Return the mean and the population standard deviation. Scaling by them is standardisation.

    >>> z_score([1, 1, 5, 5])
    (3.0, 2.0)
    """
    from statistics import fmean

    mean = fmean(column)
    # A constant column has no spread, even if its mean has a rounding error.
    if min(column) == max(column):
        return mean, 0.0
    return mean, dist(column, [mean] * len(column)) / sqrt(len(column))


def robust(column: Vector) -> tuple[float, float]:
    """Return the median and the interquartile range, which outliers hardly affect.

    If the quartiles are equal, as in a column that is mostly 0, the spread is the whole range.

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
