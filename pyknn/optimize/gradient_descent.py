# SPDX-License-Identifier: MIT
"""Gradient descent on any function: the core's loop, with checks, a history and a stopping rule."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import dist, hypot, inf
from operator import add, sub

from ..core.descent import Gradient, Rule, Vector, descend, dot, fixed_rate
from ..support.checks import check_count, check_size
from ..support.errors import UsageError
from .losses import Cost, Loss
from .optimizer import MOST_ITERATIONS, Descent, Optimizer, Trace, record_descent
from .preconditioning import Hessian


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

    With no `learning_rate`, L-BFGS chooses each step. Given `cost`, it keeps a history, and calls
    `trace(iteration, cost)` before each step. This finds the minimum of (x - 3)^2:

    >>> gradient_descent(lambda theta: [2 * (theta[0] - 3)], [0], learning_rate=0.25).theta
    [2.9999999999998295]
    """
    loss = _GradientOnlyLoss(gradient, start)
    rule: Rule = Optimizer(loss).step
    if learning_rate is not None:
        rule = fixed_rate(check_size("learning_rate", learning_rate, zero=False))

    def path() -> Iterator[list[float]]:
        for theta in descend(loss.gradient, start, rule, check_count("iterations", iterations)):
            yield theta
            if not hypot(*loss.last_gradient) >= tolerance:  # This also stops at NaN.
                break

    descent = record_descent(path(), start, cost or loss.cost, trace if cost else None)
    converged = hypot(*loss.last_gradient) < tolerance
    return descent._replace(converged=converged, history=descent.history if cost else [])


@dataclass
class _GradientOnlyLoss(Loss):
    """A loss of which only the gradient is known, so its changes in cost must be estimated."""

    function: Gradient
    start: Vector
    last_gradient: Vector = ()

    # This is large but finite, so the Hessian is guessed again only where the loss is not convex.
    hessian_spacing = MOST_ITERATIONS

    def cost(self, theta: list[float]) -> float:
        return 0

    def gradient(self, theta: list[float]) -> list[float]:
        self.last_gradient = gradient = list(self.function(theta))
        if len(gradient) != len(theta):
            raise UsageError(f"the gradient has {len(gradient)} numbers, not {len(theta)}")
        return gradient

    def cost_increase(self, theta: list[float], trial: list[float], cost: float) -> float:
        """Integrate the gradient along the step, by the trapezium rule."""
        try:
            both_ends = list(map(add, self.last_gradient, self.function(trial)))
            return dot(both_ends, list(map(sub, trial, theta))) / 2
        except (ArithmeticError, ValueError):  # The step has left the function's domain.
            return inf

    def hessian(self, theta: list[float]) -> list[Hessian]:
        """Guess the curvature that makes the step's length 1 plus the distance from the start."""
        curvature = hypot(*self.last_gradient) / (1 + dist(theta, self.start))
        return [Hessian([()] * len(theta), [curvature] * len(theta))]
