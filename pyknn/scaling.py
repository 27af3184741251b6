# SPDX-License-Identifier: MIT
"""Scalers: put columns on a common footing, so that miles do not drown out litres.

Each turns x into (x - centre) / spread, column by column. They differ only in how they
measure the two. A constant column has no spread and becomes 0, whatever is in it later.
`statistics` is slow to import, so only the scalers that use it do so.
"""

from __future__ import annotations

from array import array
from math import inf
from typing import TypeVar

from .errors import DataError
from .estimator import Estimator, like
from .vectors import Points, Rows, Vector, distinct, extent

Self = TypeVar("Self", bound="Scaler")


class Scaler(Estimator):
    """Fit on training points alone, then transform any points."""

    centres_: list[float]
    spreads_: list[float]

    def _measure(self, column: Vector, low: float, high: float) -> tuple[float, float]:
        raise NotImplementedError

    def measure(self, column: Vector) -> tuple[float, float]:
        """Return a column's centre and spread."""
        low, high = extent(column)
        if high - low == inf:
            raise DataError(f"the range from {low:g} to {high:g} is too wide to scale")
        centre, spread = self._measure(column, low, high) if low < high else (low, 0)
        return float(centre), float(spread)

    def fit(self: Self, points: Rows, answers: object = None) -> Self:
        """Measure each column. Columns of categories stay as they are; `answers` is unused."""
        checked = self.check_training(points)
        measures = [
            (0.0, 1.0) if categorical else self.measure(column)
            for column, categorical in zip(checked.columns, checked.categorical)
        ]
        self.centres_, self.spreads_ = map(list, zip(*measures))
        return self

    def scale(self, points: Points) -> Points:
        """Do `transform`, but keep the result in columns."""
        columns = list(map(_scale, points.columns, self.centres_, self.spreads_))
        return Points(columns=columns, categorical=points.categorical)

    def transform(self, points: Rows) -> list[list[float]]:
        """Return the scaled points."""
        scaled = self.scale(self.check_queries(points))
        return like(points, [list(map(float, row)) for row in scaled])

    def fit_transform(self, points: Rows, answers: object = None) -> list[list[float]]:
        """Fit, and return the scaled points."""
        points = list(points) if iter(points) is points else points
        return self.fit(points).transform(points)

    def inverse_transform(self, points: Rows) -> list[list[float]]:
        """Return scaled points to their original units."""
        restored = [
            [x * spread + centre for x, centre, spread in zip(row, self.centres_, self.spreads_)]
            for row in self.check_queries(points)
        ]
        return like(points, restored)


def _scale(column: Vector, centre: float, spread: float) -> Vector:
    if not spread:
        return bytes(len(column))
    if (centre, spread) == (0, 1):
        return column
    if isinstance(column, bytes):  # few different values: work each out once
        scaled = {value: (value - centre) / spread for value in distinct(column)}
        return list(map(scaled.__getitem__, column))
    # From arrays, the floats of a row are made together, and lie together in the CPU's cache.
    return array("d", [(value - centre) / spread for value in column])


class MinMaxScaler(Scaler):
    """Maps each column's smallest value to 0 and its largest to 1.

    >>> MinMaxScaler().fit([[7, 1], [7, 3]]).transform([[1007, 2]])
    [[0.0, 0.5]]
    """

    def _measure(self, column: Vector, low: float, high: float) -> tuple[float, float]:
        return low, high - low


class StandardScaler(Scaler):
    """Gives z-scores: the distance from the mean, in population standard deviations.

    >>> StandardScaler().fit_transform([[1], [3]])
    [[-1.0], [1.0]]
    """

    def _measure(self, column: Vector, low: float, high: float) -> tuple[float, float]:
        from statistics import fmean

        # Working within 0..1 keeps huge and tiny values from overflowing when squared.
        span = high - low
        shares = [(value - low) / span for value in column]
        mean = fmean(shares)
        variance = fmean([(share - mean) ** 2 for share in shares])
        return low + mean * span, variance**0.5 * span


class RobustScaler(Scaler):
    """Measures from the median, in interquartile ranges, so outliers change little.

    Where the quartiles coincide, as in a column that is mostly 0, it uses the whole range.

    >>> RobustScaler().fit([[1], [2], [3], [4], [1000]]).transform([[5]])
    [[1.0]]
    """

    def _measure(self, column: Vector, low: float, high: float) -> tuple[float, float]:
        from statistics import quantiles

        lower, median, upper = quantiles(column, n=4, method="inclusive")
        return median, upper - lower or high - low


SCALERS: dict[str, type[Scaler] | None] = {
    "minmax": MinMaxScaler,
    "zscore": StandardScaler,
    "robust": RobustScaler,
    "none": None,
}
