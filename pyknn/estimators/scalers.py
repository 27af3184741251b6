# SPDX-License-Identifier: MIT
"""The scalers: the functions of core/scaling.py, with `fit` and `transform` around them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import inf
from typing import TypeVar

from ..core import scaling
from ..search.points import Points
from ..support.checks import Rows, Vector, are_finite
from ..support.errors import DataError
from ..support.sequences import distinct_values
from .base import Estimator

AScaler = TypeVar("AScaler", bound="Scaler")


class Scaler(Estimator):
    """Turns each value into (value - centre) / spread. This base class changes nothing.

    Fit it to the training points alone, and then transform any points.
    """

    centres_: list[float]
    spreads_: list[float]

    def measure(self, column: Vector) -> tuple[float, float]:
        """Return the centre and the spread of a numeric column."""
        return 0, 1

    def fit(
        self: AScaler,
        points: Rows,
        y: Iterable[object] | None = None,
        groups: Iterable[object] = (),
    ) -> AScaler:
        """Measure each numeric column. Only `LearnedScaler` uses `y` and `groups`."""
        checked = self.check_training(points)
        self.centres_, self.spreads_ = [], []
        for column, is_categorical in zip(checked.columns, checked.mismatch):
            try:
                centre, spread = (0, 1) if is_categorical else self.measure(column)
            except OverflowError:
                centre, spread = inf, inf
            if not are_finite([centre, spread]):
                raise DataError(
                    f"numbers from {min(column):g} to {max(column):g} are too wide to scale"
                )
            self.centres_.append(float(centre))
            self.spreads_.append(float(spread))
        return self

    def scale(self, points: Points) -> Points:
        """Do `transform` on points that have already been checked."""
        return points.scaled(self.centres_, self.spreads_)

    def transform(self, points: Rows) -> list[list[float]]:
        """Return the scaled points."""
        scaled = self.scale(self.check_queries(points))
        return self.array_if_given(points, [list(map(float, row)) for row in scaled])

    def fit_transform(self, points: Rows, y: Iterable[object] | None = None) -> list[list[float]]:
        """Fit, and return the scaled points."""
        if isinstance(points, Iterator):  # An iterator can be read only once.
            points = list(points)
        return self.fit(points, y).transform(points)

    def inverse_transform(self, points: Rows) -> list[list[float]]:
        """Return scaled points to their original units."""
        restored = [
            [x * spread + centre for x, centre, spread in zip(row, self.centres_, self.spreads_)]
            for row in self.check_queries(points)
        ]
        return self.array_if_given(points, restored)


class BlankScaler(Scaler):
    """Makes every column 0, so that all rows tie and k-NN becomes the baseline model.

    The baseline always predicts the commonest class, or the mean target.
    """

    def fit(
        self, points: Rows, y: Iterable[object] | None = None, groups: Iterable[object] = ()
    ) -> BlankScaler:
        self.centres_ = self.spreads_ = [0.0] * self.check_training(points).width
        return self


class MinMaxScaler(Scaler):
    """Maps each column's smallest value to 0 and its largest to 1.

    >>> MinMaxScaler().fit([[7, 1], [7, 3]]).transform([[1007, 2]])
    [[0.0, 0.5]]
    """

    def measure(self, column: Vector) -> tuple[float, float]:
        return scaling.min_max(distinct_values(column))


class StandardScaler(Scaler):
    """Gives z-scores: the distance from the mean, in population standard deviations."""

    measure = staticmethod(scaling.z_score)


class RobustScaler(Scaler):
    """Gives the distance from the median in interquartile ranges, which outliers barely affect."""

    measure = staticmethod(scaling.robust)
