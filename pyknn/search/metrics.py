# SPDX-License-Identifier: MIT
"""The metrics, and how a column of categories counts in them."""

from __future__ import annotations

from functools import partial
from math import dist, hypot, inf
from operator import ne, sub
from typing import Callable, Literal, Union

from ..core.knn import TIE
from ..support.checks import Vector, check_choice
from ..support.errors import DataError
from ..support.points import Points

Distance = Callable[[Vector, Vector], float]
MetricName = Union[Literal["euclidean", "manhattan", "chebyshev", "cosine", "hamming"], Distance]

SLACK = 1 + 4 * TIE  # engines rule out only rows this far past the k-th: ties, and rounding
MOST_FLAGS = 2000  # categories that may be spelt out as columns


def manhattan(a: Vector, b: Vector) -> float:
    """Add up the differences."""
    return float(sum(map(abs, map(sub, a, b))))


def chebyshev(a: Vector, b: Vector) -> float:
    """Take the largest difference."""
    return float(max(map(abs, map(sub, a, b))))


def hamming(a: Vector, b: Vector) -> float:
    """Return the share of the columns that differ."""
    differing: int = sum(map(ne, a, b))
    return differing / len(a)


def mixed(distance: Distance, mismatch: Vector, a: Vector, b: Vector) -> float:
    """Measure a distance in which two different categories are a set way apart.

    >>> mixed(manhattan, [0, 1], [0.5, 7], [0.25, 2])
    1.25
    """
    plain = distance(a, b)
    if plain < 1:  # codes are whole numbers, so none can differ
        return plain
    gaps = [apart * (x != y) if apart else x - y for x, y, apart in zip(a, b, mismatch)]
    return distance(gaps, [0.0] * len(gaps))


def spell_out(point: Vector, mismatch: Vector, levels: list[int]) -> list[float]:
    """Give each category a column, which is 0 unless the point is in that category.

    >>> spell_out([0.5, 1], mismatch=[0, 1], levels=[0, 3])
    [0.5, 0, 1, 0]
    """
    values = []
    for value, apart, count in zip(point, mismatch, levels):
        if count:
            values += [apart * (value == code) for code in range(count)]
        else:
            values.append(float(value))
    return values


def direction(point: Vector, is_query: bool) -> Vector:
    """Shrink a point to length 1.

    A zero vector has no direction, so it gets an axis of its own, at right angles to all
    others: one axis for rows, and another for queries. Dividing by the largest value first
    makes parallel points come out identical.

    >>> direction([3, 4], False), direction([0, 0], False)
    ([0.6, 0.8, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0])
    """
    largest = max(map(abs, point))
    if largest == inf:  # scaling a far query can overflow
        raise DataError("the numbers are too large to measure a distance between them")
    if largest == 0:
        return [0.0] * len(point) + [float(is_query), float(not is_query)]
    shrunk = [value / largest for value in point] + [0.0, 0.0]
    length = hypot(*shrunk)
    return [value / length for value in shrunk]


def cosine_from_chord(chord: float) -> float:
    """Between points of length 1, 1 - cosine is half the squared distance."""
    distance = chord * chord / 2
    return 1.0 if abs(distance - 1) < 1e-14 else distance  # a right angle, but for rounding


class Metric:
    """A distance, and what an engine may assume of it.

    Engines see points only after `place`. Between those, distance ** power is the sum, column
    by column, of difference ** power. `report` turns that distance into the user's.
    """

    power: float = 2
    moves_points = False
    place_source = "point"  # how an exported file places its query, and measures a row
    distance_source = "mixed(dist, MISMATCH, point, row)"

    def __init__(self, points: Points) -> None:
        self.mismatch = points.mismatch
        self.distance = BY_POWER[self.power]
        if any(self.mismatch):
            self.distance = partial(mixed, self.distance, self.mismatch)

    def place(self, point: Vector, is_query: bool = False) -> Vector:
        return point

    def report(self, found: list[tuple[float, int]]) -> list[tuple[float, int]]:
        return found


class Manhattan(Metric):
    power = 1
    distance_source = "mixed(manhattan, MISMATCH, point, row)"


class Chebyshev(Metric):
    power = inf
    distance_source = "mixed(chebyshev, MISMATCH, point, row)"


class Hamming(Manhattan):
    """Every column counts as categories, which share a distance of 1 between them."""

    distance_source = "hamming(point, row)"

    def __init__(self, points: Points) -> None:
        self.mismatch = [1 / points.width] * points.width
        self.distance = hamming


class Spelt(Metric):
    """For distances that take a point as a whole, and so can make nothing of a code."""

    moves_points = True

    def __init__(self, points: Points) -> None:
        self.mismatch, self.distance = (), dist
        self.heights = points.mismatch
        self.levels = points.levels
        if sum(self.levels) > MOST_FLAGS:
            raise DataError(f"{sum(self.levels):,} categories are past the limit of {MOST_FLAGS:,}")

    def place(self, point: Vector, is_query: bool = False) -> Vector:
        return tuple(spell_out(point, self.heights, self.levels))


class Cosine(Spelt):
    """Engines search the directions of the points, by Euclidean distance."""

    place_source = "direction(spell_out(point, MISMATCH, LEVELS), True)"
    distance_source = "cosine_from_chord(dist(point, row))"

    def place(self, point: Vector, is_query: bool = False) -> Vector:
        return tuple(direction(super().place(point), is_query))

    def report(self, found: list[tuple[float, int]]) -> list[tuple[float, int]]:
        return [(cosine_from_chord(chord), row) for chord, row in found]


class Custom(Spelt):
    """The user's function. Nothing is known of it, so it has no power."""

    power = 0

    def __init__(self, points: Points, function: Distance) -> None:
        super().__init__(points)
        self.distance = partial(_checked, function)


def _checked(function: Distance, a: Vector, b: Vector) -> float:
    distance = function(a, b)
    if not distance >= 0:  # one NaN would silently spoil the order of all the rest
        raise DataError(f"the metric returned {distance!r}, but a distance must be 0 or more")
    return float(distance)


BY_POWER: dict[float, Distance] = {1: manhattan, 2: dist, inf: chebyshev}
METRICS: dict[str, type[Metric]] = {
    "euclidean": Metric,
    "manhattan": Manhattan,
    "chebyshev": Chebyshev,
    "cosine": Cosine,
    "hamming": Hamming,
}


def metric_for(points: Points, name: MetricName) -> Metric:
    """Set up a metric for some training points."""
    if callable(name):
        return Custom(points, name)
    check_choice("metric", name, METRICS)
    return METRICS[name](points)
