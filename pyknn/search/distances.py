# SPDX-License-Identifier: MIT
"""The five metrics, and how a column of categories counts in them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import dist, hypot, inf
from operator import ne, sub
from typing import Callable, NamedTuple, Union

from ..errors import DataError
from ..vectors import Vector

Distance = Callable[[Vector, Vector], float]
Metric = Union[str, Distance]


def manhattan(a: Vector, b: Vector) -> float:
    """Add up the differences."""
    return float(sum(map(abs, map(sub, a, b))))


def chebyshev(a: Vector, b: Vector) -> float:
    """Take the largest difference."""
    return float(max(map(abs, map(sub, a, b))))


def mismatches(a: Vector, b: Vector) -> float:
    """Count the columns that differ. Hamming distance is this, over the number of columns."""
    return float(sum(map(ne, a, b)))


def direction(point: Vector) -> Vector:
    """Shrink a point to length 1, where cosine distance is half the squared Euclidean one.

    A zero vector has no direction, so it gets an axis of its own, at right angles to all
    others. Dividing by the largest cell first makes parallel points come out identical.

    >>> direction([3, 4]), direction([0, 0])
    ((0.6, 0.8, 0.0), (0.0, 0.0, 1.0))
    """
    largest = max(map(abs, point))
    if largest == inf:  # scaling a far query can overflow
        raise DataError("the numbers are too large to measure a distance between them")
    if not largest:
        return (*map(float, point), 1.0)
    shrunk = [value / largest for value in point]
    length = hypot(*shrunk)
    return (*[value / length for value in shrunk], 0.0)


def mixed(distance: Distance, categorical: Sequence[bool], a: Vector, b: Vector) -> float:
    """Measure a distance in which any two different categories are 1 apart.

    >>> mixed(manhattan, [False, True], [0.5, 7], [0.25, 2])
    1.25
    """
    if (plain := distance(a, b)) < 1:  # categories are whole numbers, so none can differ
        return plain
    return distance([y + (x != y) if flag else x for x, y, flag in zip(a, b, categorical)], b)


def _checked(distance: Distance, a: Vector, b: Vector) -> float:
    result = distance(a, b)
    if not result >= 0:  # one NaN would silently spoil the order of all the rest
        raise DataError(f"the metric returned {result!r}, but a distance must be 0 or more")
    return float(result)


class Geometry(NamedTuple):
    """What an engine may assume: distance ** power adds up difference ** power by column."""

    distance: Distance
    power: float
    categorical: Sequence[bool]


METRICS: dict[str, tuple[Distance, float]] = {
    "euclidean": (dist, 2),
    "manhattan": (manhattan, 1),
    "chebyshev": (chebyshev, inf),
    "cosine": (dist, 2),  # between directions
    "hamming": (mismatches, 1),
}
BY_POWER: dict[float, Distance] = {1: manhattan, 2: dist, inf: chebyshev}


def geometry_of(metric: Metric, categorical: Sequence[bool]) -> Geometry:
    """Describe a metric. Nothing is known of a callable, so its power is 0."""
    if callable(metric):
        return Geometry(partial(_checked, metric), 0, categorical)
    distance, power = METRICS[metric]
    if metric == "hamming":
        categorical = [True] * len(categorical)
    elif any(categorical):
        distance = partial(mixed, distance, categorical)
    return Geometry(distance, power, categorical)
