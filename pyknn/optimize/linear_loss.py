# SPDX-License-Identifier: MIT
"""What the losses of linear models share, and the simplest of them: least squares."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, cycle
from math import hypot
from operator import sub

from ..core.descent import Vector, squared_error
from .design import DesignMatrix
from .losses import Loss, split
from .preconditioning import Hessian

# With more dense terms than this, a penalised fit uses only the diagonal of its Hessian.
# The extra steps that it then takes cost less than factorising the whole Hessian.
MOST_FACTORISED_TERMS = 150
# Least squares has converged when the predictions would move by less than this share of the
# targets' size. One more step is still taken, and gains the remaining digits.
PREDICTION_TOLERANCE = 1e-10


class LinearLoss(Loss):
    """A loss that depends on theta through the scores X theta, plus a ridge penalty."""

    # This is the largest second derivative of one row's loss with respect to its score.
    greatest_curvature: float

    def __init__(self, design: DesignMatrix, equations: int) -> None:
        self.design = design
        self.equations = equations
        self.parameters = equations * len(design.columns)
        self.rows = design.height
        self.is_penalised = any(design.penalties)
        self.is_diagonal = self.is_penalised and len(design.dense) > MOST_FACTORISED_TERMS
        self._cached_theta: Vector = ()

    def loss_and_residuals(self, scores: list[list[float]]) -> tuple[float, Sequence[Vector]]:
        """From each equation's scores, return the mean loss and each equation's residuals.

        A residual is the derivative of one row's loss with respect to its score.
        """
        raise NotImplementedError

    def residuals(self, theta: list[float]) -> Sequence[Vector]:
        """Return each equation's residuals. The cost, gradient and Hessian share one pass."""
        if theta != self._cached_theta:
            scores = list(map(self.design.times, split(theta, self.equations)))
            self._mean_loss, self._residuals = self.loss_and_residuals(scores)
            self._cached_theta = theta
        return self._residuals

    def cost(self, theta: list[float]) -> float:
        self.residuals(theta)
        pairs = zip(cycle(self.design.penalties), theta)
        ridge = sum(penalty * weight * weight for penalty, weight in pairs if penalty)
        return self._mean_loss + ridge / (2 * self.rows)

    def gradient(self, theta: list[float]) -> list[float]:
        """Return (X' residuals + penalty * weight) / rows, for each equation in turn."""
        totals = chain(*map(self.design.transpose_times, self.residuals(theta)))
        parts = zip(totals, cycle(self.design.penalties), theta)
        return [(total + penalty * weight) / self.rows for total, penalty, weight in parts]

    def penalised_hessian(self, columns: Sequence[Vector] | None, mean_curvature: float) -> Hessian:
        """Add the penalty to the Hessian of some columns.

        An empty column gets only a diagonal entry, as if every row had the mean curvature.
        If `columns` is None, they are all empty.
        """
        design = self.design
        columns = columns or [()] * len(design.columns)
        diagonal = [
            penalty if column else penalty + mean_curvature * square
            for column, penalty, square in zip(columns, design.penalties, design.squared_norms)
        ]
        return Hessian(columns, diagonal, design.error_factors)

    def check_minimum(self, theta: list[float]) -> None:
        """Raise a FitError if the end of a descent shows that the loss has no minimum."""


class SquaredLoss(LinearLoss):
    """Half the mean squared error. Its Hessian, X'X, is the same everywhere."""

    greatest_curvature = 1.0

    def __init__(self, design: DesignMatrix, targets: Vector) -> None:
        super().__init__(design, equations=1)
        self.targets = targets

    def loss_and_residuals(self, scores: list[list[float]]) -> tuple[float, Sequence[Vector]]:
        residuals = list(map(sub, scores[0], self.targets))
        return squared_error(residuals), [residuals]

    def hessian(self, theta: list[float]) -> list[Hessian]:
        columns = None if self.is_diagonal else self.design.columns
        return [self.penalised_hessian(columns, mean_curvature=1)]

    def tolerance(self, cost: float) -> float:
        return (PREDICTION_TOLERANCE * hypot(*self.targets)) ** 2 / self.rows
