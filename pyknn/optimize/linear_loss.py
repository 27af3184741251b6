# SPDX-License-Identifier: MIT
"""What the losses of linear models share, and the simplest of them: least squares."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from math import hypot
from operator import mul, sub

from ..core.descent import Vector, dot, squared_error
from ..support.sequences import take
from .design import DesignMatrix
from .losses import Loss, split
from .optimizer import Descent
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
        self.rows = design.height
        self.penalties = design.penalties * equations
        self.is_penalised = any(self.penalties)
        # The Hessian is built from these columns. An empty one gets only a diagonal entry.
        self.factorised = design.columns
        if self.is_penalised and len(design.dense) > MOST_FACTORISED_TERMS:
            self.factorised = [()] * len(design.columns)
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
        ridge = dot(list(map(mul, self.penalties, theta)), theta)
        return self._mean_loss + ridge / (2 * self.rows)

    def gradient(self, theta: list[float]) -> list[float]:
        """Return (X' residuals + penalty * weight) / rows, for each equation in turn."""
        totals = chain(*map(self.design.transpose_times, self.residuals(theta)))
        parts = zip(totals, self.penalties, theta)
        return [(total + penalty * weight) / self.rows for total, penalty, weight in parts]

    def penalised_hessian(self, columns: Sequence[Vector], curvatures: Vector) -> Hessian:
        """Return X'WX plus the penalties, given the columns of sqrt(W) X and the diagonal of W.

        A term that is not factorised gets only a diagonal entry, the sum of curvature * term^2 over
        the rows. That is exact for a sparse term. A dense term's uses the mean curvature.
        """
        mean_curvature = sum(curvatures) / self.rows
        terms = zip(self.factorised, self.design.columns, self.penalties)
        diagonal = [
            penalty if factorised else penalty + mean_curvature * hypot(*column) ** 2
            for factorised, column, penalty in terms
        ]
        for term, rows in self.design.sparse.items():
            diagonal[term] += sum(take(curvatures, rows))
        return Hessian(columns, diagonal, self.design.error_factors)

    def check_minimum(self, descent: Descent) -> None:
        """Raise a FitError if the end of a descent shows that the loss has no minimum."""


class SquaredLoss(LinearLoss):
    """Half the mean squared error. Its Hessian, X'X, is the same everywhere."""

    greatest_curvature = 1.0

    def __init__(self, design: DesignMatrix, targets: Vector) -> None:
        super().__init__(design, equations=1)
        self.targets = targets
        self.tolerance = (PREDICTION_TOLERANCE * hypot(*targets)) ** 2 / self.rows

    def loss_and_residuals(self, scores: list[list[float]]) -> tuple[float, Sequence[Vector]]:
        residuals = list(map(sub, scores[0], self.targets))
        return squared_error(residuals), [residuals]

    def hessian(self, theta: list[float]) -> list[Hessian]:
        return [self.penalised_hessian(self.factorised, curvatures=[1] * self.rows)]
