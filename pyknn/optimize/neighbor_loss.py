# SPDX-License-Identifier: MIT
"""The loss that teaches k-NN how far apart rows are: neighbourhood components analysis.

A vote has no slope: nudge a column's weight, and the same neighbours win. So make it soft. Let
each row pick one neighbour at random, in proportion to exp(-distance). Now its chance
of picking well changes smoothly with the weights, and gradient descent can raise it.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, fsum, inf, log, sqrt

from ..core.descent import Vector, dot
from .losses import Loss, products, split
from .preconditioning import Hessian

FLOOR = 0.02  # added to a row's chance, so that one hopeless row cannot drag the weights about
PULL = 0.4  # of each theta towards their mean, against the loss summed over the rows;
HOLD = 5  # and of their mean towards 0. Without these, a few rows would be learnt by heart.
HIGHEST = 30  # for a theta


class NeighborLoss(Loss):
    """A column's squared differences count exp(theta) times, so no weight can be negative.

    For each column, `gaps` has those between each row and each of its neighbours. `picks`
    has for each row what its neighbours offer: 1 for the same class and 0 for another, or
    for quantities, how far their targets lie above its own.
    """

    def __init__(self, gaps: Sequence[Vector], picks: Sequence[Vector], classify: bool) -> None:
        self.picks, self.classify, self.rows = picks, classify, len(picks)
        self.by_pair = products(list(zip(*gaps)), quick=True)
        self.by_column = products(gaps, quick=True)
        self.theta: Vector = ()

    def _pick(self, theta: list[float]) -> None:
        """Find each row's chance of picking each neighbour, and what it can expect to get."""
        if theta != self.theta:
            self.theta = theta
            squares = self.by_pair(list(map(exp, theta)))
            self.distances = split([sqrt(abs(square) + 1e-6) for square in squares], self.rows)
            self.chances = []
            for distances in self.distances:
                shortest = min(distances)  # taking this off changes no ratio
                odds = [exp(shortest - distance) for distance in distances]
                total = sum(odds)
                self.chances.append([odd / total for odd in odds])
            self.expected = list(map(dot, self.chances, self.picks))

    def _judge(self, expected: list[float]) -> tuple[float, list[float]]:
        """Return the summed loss, and how it changes with what each row expects."""
        if self.classify:
            loss = -fsum(log(FLOOR + chance) for chance in expected)
            return loss, [-1 / (FLOOR + chance) for chance in expected]
        mean_square = dot(expected, expected) / self.rows + 1e-9
        return self.rows * log(mean_square) / 2, [miss / mean_square for miss in expected]

    def cost(self, theta: list[float]) -> float:
        if max(theta) > HIGHEST:
            return inf
        self._pick(theta)
        loss, _ = self._judge(self.expected)
        return (loss + dot(theta, _restraint(theta)) / 2) / self.rows

    def gradient(self, theta: list[float]) -> list[float]:
        """Moving a neighbour away shifts its chance to the others. That changes what the row
        expects by the chance, times how much more the others offer than it does. And a
        distance grows 1 / (2 distance) as fast as its square."""
        self._pick(theta)
        _, slopes = self._judge(self.expected)
        by_square = []
        for row, (slope, usual) in enumerate(zip(slopes, self.expected)):
            neighbors = zip(self.chances[row], self.picks[row], self.distances[row])
            by_square += [
                slope * chance * (usual - pick) / (2 * d) for chance, pick, d in neighbors
            ]
        columns = zip(self.by_column(by_square), theta, _restraint(theta))
        return [(rise * exp(value) + pull) / self.rows for rise, value, pull in columns]

    def hessian(self, theta: list[float]) -> list[Hessian]:
        """We know little of it: the columns share about one unit for each row."""
        return [Hessian([()] * len(theta), [PULL + self.rows / len(theta) / 4] * len(theta))]


def _restraint(theta: list[float]) -> list[float]:
    """Return the gradient of the penalty."""
    mean = fsum(theta) / len(theta)
    return [PULL * (value - mean) + HOLD * mean / len(theta) for value in theta]
