# SPDX-License-Identifier: MIT
"""Distance metrics, and how a categorical column counts in them.

Measuring takes two steps. `embed` turns a point into the form that its metric needs, such as a
unit vector for the cosine distance. `measure` gives the distance between two embedded points.

A category is stored as a whole number, called its *code*. Two lists describe the columns:
`mismatch[i]` is the distance between two different categories of column i, and `levels[i]` is its
number of categories. Both are 0 for a numeric column.

An exported model contains those two functions and all that they call, so the functions in this
file use only what MicroPython has. The classes at the end describe a metric to the *engines*,
which are the search algorithms, such as the k-d tree.
"""

from __future__ import annotations

from functools import partial
from math import dist, hypot, inf, sqrt
from operator import ne, sub
from typing import Literal, Union

from ..core.knn import Distance
from ..support.checks import Vector
from ..support.errors import DataError
from .points import Points

MetricName = Union[Literal["euclidean", "manhattan", "chebyshev", "cosine", "hamming"], Distance]

# Each metric's Minkowski power p. Between embedded points, the engines' distance ** p is the sum
# over the columns of difference ** p. An infinite p takes the largest difference.
METRICS = {"euclidean": 2, "manhattan": 1, "chebyshev": inf, "cosine": 2, "hamming": 1}

# A user's own distance function is given at most this many one-hot columns.
MAX_ONE_HOT_COLUMNS = 2000


def embed(
    metric_name: str, point: Vector, mismatch: Vector, levels: list[int], is_query: bool
) -> Vector:
    """Return a point in the form that `measure` needs. Only the cosine distance changes it.

    That distance is the angle between one-hot encoded points. Of a column's many one-hot values
    only one is not 0, so we keep just the category's code and that value. A category that training
    never saw has the value 0. The result is laid out as [*codes, *one-hot values, *numbers, 0, 0],
    where all but the codes are scaled to length 1. `unit_vector` explains the last two.

    >>> embed("cosine", [4, 7], mismatch=[0, 3], levels=[0, 9], is_query=False)
    [7, 0.6, 0.8, 0.0, 0.0]
    """
    if metric_name != "cosine":
        return point
    codes, hot_values, numbers = [], [], []
    for value, apart, categories in zip(point, mismatch, levels):
        if categories:
            codes.append(value)
            hot_values.append(apart if value < categories else 0)
        else:
            numbers.append(value)
    return codes + unit_vector(hot_values + numbers, is_query)


def measure(metric_name: str, mismatch: Vector, a: Vector, b: Vector) -> float:
    """Return the distance between two embedded points.

    Two different categories are their column's `mismatch` apart, whatever their codes.

    >>> measure("manhattan", [0, 1], [0.5, 7], [0.25, 2])
    1.25
    """
    if metric_name == "hamming":
        differing: int = sum(map(ne, a, b))
        return differing / len(a)
    if metric_name == "cosine":
        return cosine_distance(sum(map(bool, mismatch)), a, b)
    distance = numeric_distance(metric_name)
    plain = distance(a, b)
    if plain < 1 or not any(mismatch):  # Codes are whole numbers, so below 1 they all match.
        return plain
    differences = [apart * (x != y) if apart else x - y for x, y, apart in zip(a, b, mismatch)]
    return distance(differences, [0.0] * len(a))


def numeric_distance(metric_name: str) -> Distance:
    """Return the function that a metric applies to numeric columns."""
    if metric_name == "manhattan":
        return manhattan
    return chebyshev if metric_name == "chebyshev" else dist


def manhattan(a: Vector, b: Vector) -> float:
    """Return the sum of the absolute differences."""
    return float(sum(map(abs, map(sub, a, b))))


def chebyshev(a: Vector, b: Vector) -> float:
    """Return the largest absolute difference."""
    return float(max(map(abs, map(sub, a, b))))


def unit_vector(point: Vector, is_query: bool) -> list[float]:
    """Scale a point to length 1, and give it two more axes.

    A zero vector has no direction, so it points along one of those, at right angles to every
    other vector: one axis is for queries, and the other for training points. Dividing by the
    largest value first makes parallel points come out identical.

    >>> unit_vector([3, 4], is_query=False), unit_vector([0, 0], is_query=False)
    ([0.6, 0.8, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0])
    """
    largest = max(map(abs, point))
    if largest == inf:  # Scaling a query overflowed. Its distances will be infinite too.
        return [inf] * (len(point) + 2)
    if largest == 0:
        return [0.0] * len(point) + [float(is_query), float(not is_query)]
    shrunk = [value / largest for value in point] + [0.0, 0.0]
    length = hypot(*shrunk)
    return [value / length for value in shrunk]


def chord(code_count: int, a: Vector, b: Vector) -> float:
    """Return the straight-line distance, or chord, between two unit vectors that `embed` made.

    The first `code_count` entries of each are category codes, and as many one-hot values follow.
    In different categories, one-hot values x and y lie on different axes. They add x^2 + y^2
    to the squared distance, which is 2xy more than (x - y)^2.
    """
    xs, ys = a[code_count:], b[code_count:]
    extra = sum([2 * xs[i] * ys[i] for i in range(code_count) if a[i] != b[i]])
    return hypot(dist(xs, ys), sqrt(extra))


def cosine_distance(code_count: int, a: Vector, b: Vector) -> float:
    """Return 1 - cos(angle), which for unit vectors is half of their squared distance."""
    length = chord(code_count, a, b)
    distance = length * length / 2
    return 1.0 if abs(distance - 1) < 1e-14 else distance  # A right angle gives exactly 1.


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


class Metric:
    """Holds the embedded training points, and what an engine may assume of their distances.

    distance         the reported distance, between an embedded point and an embedded query
    engine_distance  a distance that ranks points in the same order, and has Minkowski `power`
    numeric          `engine_distance` on the numeric columns alone
    mismatch         for each embedded column, 0 if it is numeric
    """

    # This many of the first embedded columns are not axes, so a k-d tree must not split on them.
    codes = 0

    def __init__(self, points: Points, name: str) -> None:
        self.points = points
        self.power = METRICS[name]
        self.numeric = numeric_distance(name)
        self.mismatch = points.mismatch
        if name == "hamming":  # Every column is categorical, and a mismatch adds 1 / width.
            self.mismatch = [1 / points.width] * points.width
        self.distance = self.numeric
        if any(self.mismatch):
            self.distance = partial(measure, name, self.mismatch)
        self.engine_distance = self.distance

    def embed(self, point: Vector, is_query: bool = False) -> Vector:
        """Return a point in the form that the distances need."""
        return point

    def penalties(self, query: Vector) -> Vector:
        """For each categorical column, return a lower bound on what a mismatch adds."""
        return list(filter(None, self.mismatch))


class CosineMetric(Metric):
    """The engines search unit vectors by Euclidean distance, which grows with the angle."""

    def __init__(self, points: Points) -> None:
        self._embed = partial(embed, "cosine", mismatch=points.mismatch, levels=points.levels)
        self.codes = codes = sum(map(bool, points.mismatch))
        mismatch = [1.0] * codes + [0.0] * (points.width + 2)
        embedded = list(map(self.embed, points))
        super().__init__(Points(embedded, mismatch=mismatch), "cosine")
        self.distance = partial(cosine_distance, codes)
        self.engine_distance = partial(chord, codes) if codes else dist
        self._smallest_hot_values = list(map(min, self.points.columns[codes : 2 * codes]))

    def embed(self, point: Vector, is_query: bool = False) -> Vector:
        return tuple(self._embed(point, is_query=is_query))

    def penalties(self, query: Vector) -> Vector:
        """A mismatch adds 2xy in `chord`, which is least for the row with the smallest x."""
        return [sqrt(2 * x * y) for x, y in zip(self._smallest_hot_values, query[self.codes :])]


class CustomMetric(Metric):
    """Wraps the user's function, which is given one-hot encoded points. Only a scan can use it."""

    def __init__(self, points: Points, function: Distance) -> None:
        self.mismatch, self._levels = points.mismatch, points.levels
        count = sum(self._levels)
        if count > MAX_ONE_HOT_COLUMNS:
            raise DataError(f"{count:,} categories are past the limit of {MAX_ONE_HOT_COLUMNS:,}")
        self.points = Points(list(map(self.embed, points)))
        self.distance = partial(_checked_distance, function)

    def embed(self, point: Vector, is_query: bool = False) -> Vector:
        return tuple(one_hot(point, self.mismatch, self._levels))


def _checked_distance(function: Distance, a: Vector, b: Vector) -> float:
    distance = function(a, b)
    if not distance >= 0:  # This also catches NaN, which would silently spoil a sort.
        raise DataError(f"the metric returned {distance!r}, but a distance must be 0 or more")
    return float(distance)
