# SPDX-License-Identifier: MIT
"""The log loss, or cross-entropy, which logistic regression minimises."""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, compress, repeat
from math import exp, fsum, hypot, log, sqrt
from operator import getitem, mul, sub, truediv

from ..core.descent import Vector
from ..support.errors import FitError
from ..support.sequences import take
from .design import DesignMatrix
from .linear_loss import LinearLoss
from .preconditioning import Hessian, Preconditioner

# A penalised fit has converged when the summed loss would fall by less than this.
# Its weights are then accurate to about 1e-5.
LOG_LOSS_TOLERANCE = 1e-11
# A row whose residual is smaller than this is taken to be classified with certainty.
CERTAIN_RESIDUAL = 1e-5
# A penalised fit estimates its Hessian from a sample of this many rows for each term.
SAMPLE_ROWS_PER_TERM = 20
# With more rows than this for each pair of terms, a pass over the rows costs more than a Hessian.
# It then pays to include the sparse terms in the Hessian in full, which saves steps.
ROWS_PER_TERM_PAIR = 2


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
    log_sums = [top + log(total) for top, total in zip(highest, totals)]
    return [list(map(truediv, column, totals)) for column in exponentials], log_sums


class LogLoss(LinearLoss):
    """The mean of -log(the probability that is given to the true class).

    `codes` number each row's class from 0. Each class has an equation for its score, except that
    the first of two classes always scores 0, which makes softmax the sigmoid of the other's score.
    """

    def __init__(
        self, design: DesignMatrix, codes: Sequence[int], row_weights: Vector | None
    ) -> None:
        classes = len(set(codes))
        super().__init__(design, equations=1 if classes == 2 else classes)
        self.codes = codes
        self.row_weights = row_weights
        # The sigmoid's derivative is at most 1/4, and softmax's Jacobian has a norm of at most 1/2.
        self.greatest_curvature = max(row_weights or [1]) / (4 if classes == 2 else 2)
        self.is_long = self.rows > ROWS_PER_TERM_PAIR * len(design.columns) ** 2
        # These sparse terms get a full column in the Hessian. The others get a diagonal entry.
        self.sampled_sparse = design.sparse if self.is_penalised and self.is_long else {}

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
            columns = None if self.is_diagonal else self._weighted_columns(curvatures)
            blocks.append(self.penalised_hessian(columns, sum(curvatures) / self.rows))
        return blocks

    def _weighted_columns(self, curvatures: list[float]) -> list[Vector]:
        """Return the columns of sqrt(W) X. A penalised fit needs only a sample of their rows."""
        if self.is_penalised and any(curvatures):
            weight_of = self._importance_sample(curvatures)
        else:
            weight_of = dict(compress(enumerate(curvatures), curvatures))
        rows = list(weight_of)
        roots = list(map(sqrt, weight_of.values()))
        columns = [take(column, rows) if column else () for column in self.design.columns]
        for term, ones in self.sampled_sparse.items():
            columns[term] = list(map(set(ones).__contains__, rows))
        return [tuple(map(mul, column, roots)) for column in columns]

    def _importance_sample(self, curvatures: list[float]) -> dict[int, float]:
        """Pick rows in proportion to their effect on the Hessian, and return each one's weight.

        A row's effect is its curvature times its leverage. The sampling is systematic: it walks
        along the running total of the effects, and picks the row that it finds at each stride.
        Each pick then stands for one stride's worth of effect.
        """
        totals = list(accumulate(map(mul, curvatures, self._leverages)))
        terms = len(self.design.columns if self.is_long else self.design.dense)
        size = SAMPLE_ROWS_PER_TERM * terms or 1
        stride = totals[-1] / size
        picks = Counter(bisect(totals, pick * stride) for pick in range(size))
        return {row: stride * count / self._leverages[row] for row, count in picks.items()}

    @cached_property
    def _leverages(self) -> list[float]:
        """Estimate how unusual each row is, by its squared length with all terms scaled alike."""
        squares = take(self.design.squared_norms, self.design.dense)
        factors = [sqrt(self.rows / (square or 1)) for square in squares]
        leverages = [1 + hypot(*map(mul, row, factors)) ** 2 for row in self.design.rows]
        for rows in self.sampled_sparse.values():
            for row in rows:
                leverages[row] += self.rows / len(rows)
        return leverages

    def hessian_lifetime(self, step: int) -> float:
        """The Hessian changes less and less as the descent nears the minimum."""
        return max(1, step // 2)

    def tolerance(self, cost: float) -> float:
        """With no penalty, an outlier can make the predicted decrease tiny, far too early."""
        return (LOG_LOSS_TOLERANCE if self.is_penalised else LOG_LOSS_TOLERANCE**2) / self.rows

    def check_minimum(self, theta: list[float]) -> None:
        """Detect perfect separation, where the loss falls for ever as the weights grow.

        With no penalty, only the rows that are still uncertain hold the weights back. If they
        have a lower rank than all the rows, the weights are free to grow in some direction.
        """
        if self.is_penalised:
            return
        full_rank = self._rank([True] * self.rows)
        for residuals in self.residuals(theta):
            if self._rank([abs(residual) > CERTAIN_RESIDUAL for residual in residuals]) < full_rank:
                raise FitError(
                    "no finite optimum exists: a class can be separated perfectly, so with l2=0 "
                    "the weights would grow for ever. Use an l2 above 0"
                )

    def _rank(self, is_chosen: list[bool]) -> int:
        """Count the terms that are linearly independent on the chosen rows."""
        columns = [tuple(compress(column, is_chosen)) for column in self.design.columns]
        dense_rank = len(Preconditioner(Hessian(columns, [0] * len(columns))).basis)
        return dense_rank + sum(any(take(is_chosen, rows)) for rows in self.design.sparse.values())
