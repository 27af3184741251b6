# SPDX-License-Identifier: MIT
"""Gradient descent: to find the bottom of a valley, keep stepping downhill."""

from __future__ import annotations

from collections.abc import Sequence
from math import dist, fsum, hypot, isfinite
from operator import mul, sub
from typing import Callable, NamedTuple

from . import progress
from .errors import FitError, UsageError, check_count, check_size
from .vectors import Points, Vector

Gradient = Callable[[list[float]], Vector]
Cost = Callable[[list[float]], float]
Trace = Callable[[int, float], None]

MOST_ITERATIONS = 10_000  # unless you say otherwise


class Descent(NamedTuple):
    """Where a descent ended, and how it got there."""

    theta: list[float]
    iterations: int
    converged: bool
    history: list[tuple[int, float]]  # (iteration, cost): each of the first 100, then 2% apart


def gradient_descent(
    gradient: Gradient,
    start: Vector,
    learning_rate: float | None = None,
    iterations: int = MOST_ITERATIONS,
    tolerance: float = 1e-12,
    cost: Cost | None = None,
    trace: Trace | None = None,
) -> Descent:
    """Step against the gradient until it is shorter than `tolerance`, or `iterations` run out.

    With no `learning_rate`, each step chooses its own. Given `cost`, it keeps a history,
    and calls `trace(iteration, cost)` before every step. Here is the bottom of (x - 3)^2:

    >>> gradient_descent(lambda theta: [2 * (theta[0] - 3)], [0], learning_rate=0.25).theta
    [2.9999999999998295]
    """
    if learning_rate is not None:
        learning_rate = check_size("learning_rate", learning_rate, zero=False)
    theta, adapt, log = list(start), AdaptiveRate(), CostLog(cost, trace)
    for iteration in range(check_count("iterations", iterations)):
        if iteration == log.due:
            log.record(iteration, theta)
        slope = gradient(theta)
        rate = learning_rate or adapt(theta, slope)
        theta = [value - rate * rise for value, rise in zip(theta, slope)]
        if not hypot(*slope) >= tolerance:  # flat enough, or no longer a number
            break
    if len(slope) != len(start):
        raise UsageError(f"the gradient has {len(slope)} numbers, but theta has {len(start)}")
    log.record(iteration + 1, theta, last=True)
    return Descent(theta, iteration + 1, hypot(*slope) < tolerance, log.history)


class SquaredLoss:
    """Half the mean squared error of the predictions X.theta, and its gradient.

    >>> loss = SquaredLoss(Points([(1, 0), (1, 1)]), targets=[1, 3])
    >>> loss.cost([1, 1]), loss.gradient([1, 1])
    (0.25, [-0.5, -0.5])
    """

    def __init__(self, points: Points, targets: Sequence[float]) -> None:
        self.points, self.targets = points, targets
        self._last: tuple[Vector, list[float]] = (), []

    def residuals(self, theta: Vector) -> list[float]:
        """X.theta - y. The cost and the gradient both want them, so the last are kept."""
        if theta != self._last[0]:
            predictions = [fsum(map(mul, row, theta)) for row in self.points.rows]
            self._last = list(theta), list(map(sub, predictions, self.targets))
        return self._last[1]

    def cost(self, theta: Vector) -> float:
        """sum((X.theta - y)^2) / 2m"""
        size = hypot(*self.residuals(theta))
        return size * size / (2 * len(self.points))

    def gradient(self, theta: Vector) -> list[float]:
        """X'(X.theta - y) / m"""
        residuals = self.residuals(theta)
        return [fsum(map(mul, column, residuals)) / len(column) for column in self.points.columns]


class AdaptiveRate:
    """Barzilai and Borwein's rate: 1 / the curvature that the last step ran into.

    If a move of 2 changed the slope by 8, the curvature is 4, and in a bowl that shape a
    rate of 1/4 would reach the bottom at once. On a flat stretch that guess can be wild, so
    no move may be longer than 1 plus the distance that we have come.
    """

    def __init__(self) -> None:
        self.rate = 1.0
        self.start: Vector = ()
        self.last: tuple[Vector, Vector] = (), ()

    def __call__(self, theta: Vector, slope: Vector) -> float:
        moved, changed = list(map(sub, theta, self.last[0])), list(map(sub, slope, self.last[1]))
        self.start, self.last = self.start or theta, (theta, slope)
        if (agreement := fsum(map(mul, moved, changed))) > 0 and any(changed):
            self.rate = agreement / hypot(*changed) / hypot(*changed)
        return min(self.rate, (1 + dist(theta, self.start)) / (hypot(*slope) or 1))


class CostLog:
    """Records the cost ever more rarely: a billion steps leave under a thousand entries."""

    def __init__(self, cost: Cost | None, trace: Trace | None) -> None:
        self.cost, self.trace = cost, trace
        self.history: list[tuple[int, float]] = []
        self.due = self.next_entry = 0

    def record(self, iteration: int, theta: list[float], last: bool = False) -> None:
        """Note the cost at this point of the descent, or stop one that has blown up."""
        finite = all(map(isfinite, theta))
        cost = self.cost(theta) if self.cost and finite else 0
        if not (finite and isfinite(cost)):
            raise FitError(f"the descent diverged by step {iteration}: use a smaller learning rate")
        if self.cost and (iteration == self.next_entry or last):
            self.history.append((iteration, cost))
            progress.report(f"descending: step {iteration:,}, cost {cost:.10g}")
        if iteration == self.next_entry:
            self.next_entry += max(1, iteration // 50)
        if self.cost and self.trace and not last:
            self.trace(iteration, cost)
        self.due = iteration + 1 if self.trace else self.next_entry
