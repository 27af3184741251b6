# SPDX-License-Identifier: MIT
"""The loss of neighbourhood components analysis (NCA), which learns column weights for k-NN.

The error of k-NN has no useful gradient: change a column's weight slightly, and the same
neighbours win. NCA makes the choice of neighbour soft. Each row picks one of its neighbours at
random, with probabilities that are the softmax of minus their distances. The chance of picking
well then changes smoothly with the weights, and gradient descent can raise it.

For classes, the loss is minus the log of the chance of picking a neighbour of the same class. For
quantities, it is the log of the root mean square error of the expected target. Regularisation
pulls the weights towards one another, so that they do not overfit a few rows.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, fsum, inf, log, sqrt

from ..core.descent import Vector, dot
from .losses import Loss, products, split
from .preconditioning import Hessian

# This is added to a row's chance of picking well, so that one outlier cannot dominate the loss.
PROBABILITY_FLOOR = 0.02
# The strength of the regularisation that pulls each log weight towards the mean log weight.
SPREAD_PENALTY = 0.4
# The strength of the regularisation that pulls the mean log weight towards 0.
MEAN_PENALTY = 5
# A log weight above this has an infinite cost, which keeps the weights from overflowing.
HIGHEST_LOG_WEIGHT = 30


class NeighborLoss(Loss):
    """The NCA loss. Theta holds the log of each column's weight, so no weight can be negative.

    A *pair* is a row and one of its neighbours. `squared_differences` has a vector for each
    column, with an entry for each pair. `outcomes` has a vector for each row, with an entry for
    each neighbour. If `classify` is true, that is 1 for the same class and 0 for another.
    Otherwise it is the neighbour's target minus the row's own.
    """

    def __init__(
        self, squared_differences: Sequence[Vector], outcomes: Sequence[Vector], classify: bool
    ) -> None:
        self.outcomes = outcomes
        self.classify = classify
        self.rows = len(outcomes)
        # These two functions multiply the matrix of squared differences by a vector, either way.
        self._sum_over_columns = products(list(zip(*squared_differences)), True)
        self._sum_over_pairs = products(squared_differences, True)
        self._theta: Vector = ()

    def _forward(self, theta: list[float]) -> None:
        """Compute what the cost and the gradient share, unless it is cached for this theta."""
        if theta == self._theta:
            return
        self._theta = theta
        squares = self._sum_over_columns(list(map(exp, theta)))
        # Rounding can make a square negative, and the square root has no derivative at 0.
        self._distances = split([sqrt(abs(square) + 1e-6) for square in squares], self.rows)
        self._probabilities = list(map(_softmin, self._distances))
        self._expected = expected = list(map(dot, self._probabilities, self.outcomes))
        # Find the summed loss, and its derivative by each row's expected outcome.
        if self.classify:
            self._loss = -fsum(log(PROBABILITY_FLOOR + chance) for chance in expected)
            self._derivatives = [-1 / (PROBABILITY_FLOOR + chance) for chance in expected]
        else:
            mean_square = dot(expected, expected) / self.rows + 1e-9
            self._loss = self.rows * log(mean_square) / 2
            self._derivatives = [residual / mean_square for residual in expected]

    def cost(self, theta: list[float]) -> float:
        if max(theta) > HIGHEST_LOG_WEIGHT:
            return inf
        self._forward(theta)
        # The penalty is quadratic, so it equals half of theta times its own gradient.
        penalty = dot(theta, _penalty_gradient(theta)) / 2
        return (self._loss + penalty) / self.rows

    def gradient(self, theta: list[float]) -> list[float]:
        """Apply the chain rule, from the loss back to the squared distances and then to theta.

        Moving a neighbour away passes its probability to the others. So a row's expected outcome
        changes at the rate probability * (expected - outcome). A distance changes 1 / (2 distance)
        times as fast as its square, and a weight exp(theta) changes at the rate exp(theta).
        """
        self._forward(theta)
        by_square = []
        for row, (derivative, expected) in enumerate(zip(self._derivatives, self._expected)):
            neighbors = zip(self._probabilities[row], self.outcomes[row], self._distances[row])
            by_square += [
                derivative * probability * (expected - outcome) / (2 * distance)
                for probability, outcome, distance in neighbors
            ]
        columns = zip(self._sum_over_pairs(by_square), theta, _penalty_gradient(theta))
        return [
            (by_weight * exp(log_weight) + penalty) / self.rows
            for by_weight, log_weight, penalty in columns
        ]

    def hessian(self, theta: list[float]) -> list[Hessian]:
        """Return a rough diagonal Hessian, which sets the length of the first step.

        It takes each row to add a curvature of 1/4, shared equally among the columns.
        """
        width = len(theta)
        return [Hessian([()] * width, [SPREAD_PENALTY + self.rows / width / 4] * width)]


def _softmin(distances: Vector) -> list[float]:
    """Return the softmax of minus the distances: probabilities in proportion to exp(-distance).

    Subtracting the shortest distance changes no ratio, and keeps the total from underflowing.

    >>> _softmin([1000, 1000, 2000])
    [0.5, 0.5, 0.0]
    """
    shortest = min(distances)
    odds = [exp(shortest - distance) for distance in distances]
    total = sum(odds)
    return [value / total for value in odds]


def _penalty_gradient(theta: list[float]) -> list[float]:
    """Return the gradient of the regularisation penalty."""
    mean = fsum(theta) / len(theta)
    return [SPREAD_PENALTY * (value - mean) + MEAN_PENALTY * mean / len(theta) for value in theta]
