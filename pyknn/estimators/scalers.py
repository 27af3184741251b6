# SPDX-License-Identifier: MIT
"""The scalers: core/scaling.py, with `fit` and `transform` around it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import inf
from typing import TypeVar

from ..core import scaling
from ..search.points import Points
from ..support.checks import Rows, Vector, are_finite
from ..support.errors import DataError
from ..support.sequences import distinct_values, map_values
from .base import Estimator, State, array_if_given

Self = TypeVar("Self", bound="Scaler")


class Scaler(Estimator):
    """Fit on training points alone, then transform any points. This one changes nothing."""

    def _measure(self, column: Vector) -> tuple[float, float]:
        return 0, 1

    def fit(self: Self, points: Rows, y: object = None) -> Self:
        """Measure each column. Columns of categories stay as they are. `y` holds any answers."""
        checked = self._check_training(points)
        self.centres_: list[float] = []
        self.spreads_: list[float] = []
        for column, is_category in zip(checked.columns, checked.mismatch):
            try:
                centre, spread = (0, 1) if is_category else self._measure(column)
            except OverflowError:
                centre, spread = inf, inf
            if not are_finite([centre, spread]):
                raise DataError(
                    f"numbers from {min(column):g} to {max(column):g} are too wide to scale"
                )
            self.centres_.append(float(centre))
            self.spreads_.append(float(spread))
        return self

    def _scale(self, points: Points) -> Points:
        """Do `transform`, but keep the result in columns. Codes stay; their mismatch is scaled."""
        columns, mismatch = [], []
        measures = zip(self.centres_, self.spreads_)
        for column, apart, (centre, spread) in zip(points.columns, points.mismatch, measures):
            mismatch.append(spread and apart / spread)
            if mismatch[-1] or (centre, spread) == (0, 1):
                columns.append(column)
            elif spread == 0:  # 0s, packed
                columns.append(bytes(len(column)))
            else:
                change = partial(scaling.scale, centre=centre, spread=spread)
                columns.append(map_values(column, change))
        return Points(columns=columns, mismatch=mismatch, names=points.names)

    def transform(self, points: Rows) -> list[list[float]]:
        """Return the scaled points."""
        scaled = self._scale(self._check_queries(points))
        return array_if_given(points, [list(map(float, row)) for row in scaled])

    def fit_transform(self, points: Rows, y: object = None) -> list[list[float]]:
        """Fit, and return the scaled points."""
        if isinstance(points, Iterator):  # it can be read only once
            points = list(points)
        return self.fit(points, y).transform(points)

    def inverse_transform(self, points: Rows) -> list[list[float]]:
        """Return scaled points to their original units."""
        restored = [
            [x * spread + centre for x, centre, spread in zip(row, self.centres_, self.spreads_)]
            for row in self._check_queries(points)
        ]
        return array_if_given(points, restored)

    def _state(self) -> State:
        return {"scaler": [self.centres_, self.spreads_]}

    def _restore(self, state: State, points: Points) -> None:
        self._check_training(points)
        self.centres_, self.spreads_ = state["scaler"]
        if not are_finite(self.centres_ + self.spreads_) or len(self.spreads_) != points.width:
            raise ValueError("the scaler does not match the features")


class BlankScaler(Scaler):
    """Makes every column 0. Then all rows tie, so k-NN guesses the commonest class or the mean."""

    def fit(self, points: Rows, y: object = None) -> BlankScaler:
        self.centres_ = self.spreads_ = [0.0] * self._check_training(points).width
        return self


class MinMaxScaler(Scaler):
    """Maps each column's smallest value to 0 and its largest to 1.

    >>> MinMaxScaler().fit([[7, 1], [7, 3]]).transform([[1007, 2]])
    [[0.0, 0.5]]
    """

    def _measure(self, column: Vector) -> tuple[float, float]:
        return scaling.min_max(distinct_values(column))


class StandardScaler(Scaler):
    """Gives z-scores: the distance from the mean, in population standard deviations."""

    def _measure(self, column: Vector) -> tuple[float, float]:
        return scaling.z_score(column)


class RobustScaler(Scaler):
    """Measures from the median, in interquartile ranges, so outliers change little."""

    def _measure(self, column: Vector) -> tuple[float, float]:
        return scaling.robust(column)
