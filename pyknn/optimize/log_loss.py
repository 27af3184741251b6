# SPDX-License-Identifier: MIT
"""The log loss, or cross-entropy, which logistic regression minimises."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from math import exp, fsum, hypot, log, sqrt
from operator import add, getitem, mul, sub, truediv
from random import Random

from ..core.descent import Vector
from ..support.errors import FitError
from ..support.sequences import take
from .design import DesignMatrix
from .linear_loss import LinearLoss
from .optimizer import Descent
from .preconditioning import Hessian, Preconditioner

# A penalised fit has converged when the summed loss would fall by less than this.
# Its weights are then accurate to about 1e-5.
LOG_LOSS_TOLERANCE = 1e-11
# A row whose residual is smaller than this is taken to be classified with certainty.
CERTAIN_RESIDUAL = 1e-5
# A penalised fit estimates its Hessian from a sample of about this many rows for each term.
SAMPLE_ROWS_PER_TERM = 30


def softmax(scores: Sequence[Vector]) -> tuple[list[list[float]], list[float]]:
    """Turn a column of scores for each class into a column of probabilities for each class.

    Also return each row's log-sum-exp, log(sum(exp(score))). Subtracting a row's highest score
    from all its scores changes no probability, and keeps `exp` from overflowing.

    >>> softmax([[0, 0], [0, 1e6]])[0]  # There are two classes and two rows.
    [[0.5, 0.0], [0.5, 1.0]]
    """
    highest = list(map(max, *scores))
    exponentials = [list(map(exp, map(sub, column, highest))) for column in scores]
    totals = list(map(sum, zip(*exponentials)))
    log_sums = list(map(add, highest, map(log, totals)))
    return [list(map(truediv, column, totals)) for column in exponentials], log_sums


class LogLoss(LinearLoss):
    """The mean of -log(the probability that is given to the true class).

    `codes` number each row's class from 0. Each class has an equation for its score, except that
    the first of two classes always scores 0, which makes softmax the sigmoid of the other's score.
    """

    # The Hessian changes less and less as the descent nears the minimum.
    hessian_spacing = 2

    def __init__(
        self, design: DesignMatrix, codes: Sequence[int], row_weights: Vector | None
    ) -> None:
        classes = len(set(codes))
        super().__init__(design, equations=1 if classes == 2 else classes)
        self.codes = codes
        self.row_weights = row_weights
        # The sigmoid's derivative is at most 1/4, and softmax's Jacobian has a norm of at most 1/2.
        self.greatest_curvature = max(row_weights or [1]) / (4 if classes == 2 else 2)
        # With no penalty, an outlier can make the predicted decrease tiny long before the minimum.
        # The descent then goes on until only rounding error is left.
        if self.is_penalised:
            self.tolerance = LOG_LOSS_TOLERANCE / self.rows
        # A row's leverage is its share of each column's sum of squares, added over the columns.
        norms = [hypot(*column) or 1 for column in design.columns if column]
        self._leverages = [hypot(*map(truediv, row, norms)) ** 2 for row in design.rows]

    def loss_and_residuals(self, scores: list[list[float]]) -> tuple[float, Sequence[Vector]]:
        """A residual is the probability of a class, less 1 if it is the row's true class."""
        if self.equations == 1:
            scores = [[0.0] * self.rows, *scores]
        residuals, log_sums = softmax(scores)
        for row, code in enumerate(self.codes):
            residuals[code][row] -= 1
        true_scores = map(getitem, take(scores, self.codes), range(self.rows))
        losses = map(sub, log_sums, true_scores)
        if self.row_weights:
            losses = map(mul, losses, self.row_weights)
            residuals = [list(map(mul, column, self.row_weights)) for column in residuals]
        return fsum(losses) / self.rows, residuals[-self.equations :]

    def hessian(self, theta: list[float]) -> list[Hessian]:
        """Return X'WX for each equation, where W holds each row's curvature, p (1 - p)."""
        blocks = []
        for residuals in self.residuals(theta):
            # A residual's size is the row's weight times either p or 1 - p.
            pairs = zip(map(abs, residuals), self.row_weights or repeat(1))
            curvatures = [size * (1 - size / weight) for size, weight in pairs]
            blocks.append(self._weighted_hessian(curvatures))
        return blocks

    def _weighted_hessian(self, curvatures: Vector) -> Hessian:
        """Return X'WX, as the columns of sqrt(W) X. A penalised fit samples their rows.

        This is importance sampling. A row's effect on the Hessian is its curvature times its
        leverage. A row whose effect is a tenth of the threshold is kept one time in ten, and then
        counts ten times. Every row above the threshold is kept.
        """
        random = Random(0).random
        threshold = sum(curvatures) / self.rows / SAMPLE_ROWS_PER_TERM if self.is_penalised else 0
        rows, roots = [], []
        for row, effect in enumerate(map(mul, curvatures, self._leverages)):
            if effect > threshold * random():
                rows.append(row)
                roots.append(sqrt(curvatures[row] * max(1, threshold / effect)))
        sample = [column and take(column, rows) for column in self.factorised]
        columns = [tuple(map(mul, column, roots)) for column in sample]
        return self.penalised_hessian(columns, curvatures)

    def check_minimum(self, descent: Descent) -> None:
        """Detect perfect separation, where the loss falls for ever as the weights grow.

        With no penalty, only the rows that are still uncertain hold the weights back. If they
        determine fewer weights than all the rows do, some weights are free to grow.
        """
        if self.is_penalised:
            return
        for residuals in self.residuals(descent.theta):
            is_uncertain = [abs(residual) > CERTAIN_RESIDUAL for residual in residuals]
            undetermined = Preconditioner(self._weighted_hessian(is_uncertain)).dropped
            if len(undetermined) > len(descent.dropped):
                raise FitError(
                    "no finite optimum exists: a class can be separated perfectly, so with l2=0 "
                    "the weights would grow for ever. Use an l2 above 0"
                )
