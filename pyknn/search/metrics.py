# SPDX-License-Identifier: MIT
"""The metrics, and how a column of categories counts in them."""

from __future__ import annotations

from functools import partial
from math import dist, hypot, inf, sqrt
from operator import ne, sub
from typing import Callable, Literal, Union

from ..core.knn import TIE
from ..support.checks import Vector, check_choice
from ..support.errors import DataError
from .points import Points

Distance = Callable[[Vector, Vector], float]
MetricName = Union[Literal["euclidean", "manhattan", "chebyshev", "cosine", "hamming"], Distance]

SLACK = 1 + 4 * TIE  # engines rule out only rows this far past the k-th: ties, and rounding
MOST_FLAGS = 2000  # categories that may be spelt out as columns, for a user's function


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


def one_hot(point: Vector, mismatch: Vector, levels: list[int]) -> list[float]:
    """Give each category a column, which is 0 unless the point is in that category.

    >>> one_hot([0.5, 1], mismatch=[0, 1], levels=[0, 3])
    [0.5, 0, 1, 0]
    """
    values = []
    for value, apart, count in zip(point, mismatch, levels):
        if count:
            values += [apart * (value == code) for code in range(count)]
        else:
            values.append(float(value))
    return values


def direction(point: Vector, is_query: bool) -> list[float]:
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


def heading(point: Vector, mismatch: Vector, levels: list[int], is_query: bool) -> list[float]:
    """Return a point's codes, then the direction that it would have if they were spelt out.

    Of a column's many flags only one is not 0, so we keep that *height* alone. A new category
    has none. The heights come before the quantities.

    >>> heading([4, 7], mismatch=[0, 3], levels=[0, 9], is_query=False)
    [7, 0.6, 0.8, 0.0, 0.0]
    """
    codes, heights, quantities = [], [], []
    for value, apart, count in zip(point, mismatch, levels):
        if count:
            codes.append(value)
            heights.append(apart * (value < count))
        else:
            quantities.append(value)
    return codes + direction(heights + quantities, is_query)


def chord(codes: int, a: Vector, b: Vector) -> float:
    """Measure between two headings that start with so many codes.

    In different categories, heights x and y stand at right angles. They are then x^2 + y^2
    apart, squared, which is 2xy more than (x - y)^2.
    """
    extra = sum([2 * a[codes + at] * b[codes + at] for at in range(codes) if a[at] != b[at]])
    return hypot(dist(a[codes:], b[codes:]), sqrt(extra))


def cosine_from_chord(length: float) -> float:
    """Between points of length 1, 1 - cosine is half the squared distance."""
    distance = length * length / 2
    return 1.0 if abs(distance - 1) < 1e-14 else distance  # a right angle, but for rounding


class Metric:
    """A distance, and what an engine may assume of it.

    Engines see points only after `place`. Between those, distance ** power is the sum, column
    by column, of difference ** power. `report` turns that distance into the user's.
    """

    power: float = 2
    codes = 0  # the first so many columns are no coordinates, and only `distance` can use them
    place_source = "point"  # how an exported file places its query, and measures a row
    distance_source = "mixed(dist, MISMATCH, point, row)"

    def __init__(self, points: Points) -> None:
        self.mismatch = points.mismatch
        self.distance = BY_POWER[self.power]
        if any(self.mismatch):
            self.distance = partial(mixed, self.distance, self.mismatch)

    def place(self, point: Vector, is_query: bool = False) -> Vector:
        return point

    def place_rows(self, points: Points) -> Points:
        return points

    def apart(self, query: Vector) -> Vector:
        """Say how far off a mismatch puts a row at the least, for each column of categories."""
        return list(filter(None, self.mismatch))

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


class Cosine(Metric):
    """Engines search the directions of the points, by Euclidean distance."""

    place_source = "heading(point, MISMATCH, LEVELS, True)"

    def __init__(self, points: Points) -> None:
        self.heights, self.levels = points.mismatch, points.levels
        self.codes = count = len(list(filter(None, self.levels)))
        self.mismatch = [1.0] * count + [0.0] * (points.width + 2)
        self.distance = partial(chord, count) if count else dist
        self.distance_source = f"cosine_from_chord(chord({count}, point, row))"

    def place(self, point: Vector, is_query: bool = False) -> Vector:
        return tuple(heading(point, self.heights, self.levels, is_query))

    def place_rows(self, points: Points) -> Points:
        placed = Points(list(map(self.place, points)))
        self.lowest = list(map(min, placed.columns[self.codes : 2 * self.codes]))
        return placed

    def apart(self, query: Vector) -> Vector:
        """A mismatch adds least for the row whose height is lowest: see `chord`."""
        return [sqrt(2 * x * y) for x, y in zip(self.lowest, query[self.codes :])]

    def report(self, found: list[tuple[float, int]]) -> list[tuple[float, int]]:
        return [(cosine_from_chord(length), row) for length, row in found]


class Custom(Metric):
    """The user's function. Nothing is known of it, so it has no power, and gets no codes."""

    power = 0

    def __init__(self, points: Points, function: Distance) -> None:
        self.mismatch, self.levels = points.mismatch, points.levels
        self.distance = partial(_checked, function)
        if sum(self.levels) > MOST_FLAGS:
            raise DataError(f"{sum(self.levels):,} categories are past the limit of {MOST_FLAGS:,}")

    def place(self, point: Vector, is_query: bool = False) -> Vector:
        return tuple(one_hot(point, self.mismatch, self.levels))

    def place_rows(self, points: Points) -> Points:
        return Points(list(map(self.place, points)))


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
