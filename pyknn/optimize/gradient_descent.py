# SPDX-License-Identifier: MIT
"""`gradient_descent`: the core's loop, with checks, a history and a place to stop."""

from __future__ import annotations

from collections.abc import Iterator
from math import dist, hypot, inf
from operator import add, sub

from ..core.descent import Gradient, Rule, Vector, descend, dot, fixed_rate
from ..support.checks import check_count, check_size
from ..support.errors import UsageError
from .losses import Cost, Loss
from .optimizer import MOST_ITERATIONS, Descent, Optimizer, Trace, follow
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

    With no `learning_rate`, each step chooses its own. Given `cost`, it keeps a history,
    and calls `trace(iteration, cost)` before every step. Here is the bottom of (x - 3)^2:

    >>> gradient_descent(lambda theta: [2 * (theta[0] - 3)], [0], learning_rate=0.25).theta
    [2.9999999999998295]
    """
    loss = _Slopes(gradient, start)
    rule: Rule = Optimizer(loss).step
    if learning_rate is not None:
        rule = fixed_rate(check_size("learning_rate", learning_rate, zero=False))

    def path() -> Iterator[list[float]]:
        for theta in descend(loss.gradient, start, rule, check_count("iterations", iterations)):
            yield theta
            if not hypot(*loss.slope) >= tolerance:  # flat enough, or no longer a number
                break

    descent = follow(path(), start, cost, trace)
    return descent._replace(converged=hypot(*loss.slope) < tolerance)


class _Slopes(Loss):
    """A loss of which we know only the gradient."""

    def __init__(self, gradient: Gradient, start: Vector) -> None:
        self.function, self.start = gradient, start
        self.slope: list[float] = []

    def cost(self, theta: list[float]) -> float:
        return 0

    def gradient(self, theta: list[float]) -> list[float]:
        self.slope = list(self.function(theta))
        if len(self.slope) != len(theta):
            raise UsageError(f"the gradient has {len(self.slope)} numbers, not {len(theta)}")
        return self.slope

    def cost_increase(self, theta: list[float], trial: list[float], cost: float) -> float:
        """The slopes at the two ends of a step tell about how far it climbs."""
        try:
            slopes = list(map(add, self.slope, self.function(trial)))
            return dot(slopes, list(map(sub, trial, theta))) / 2
        except (ArithmeticError, ValueError):  # the step left the function's domain
            return inf

    def hessian(self, theta: list[float]) -> list[Hessian]:
        """With nothing to go on, move by 1 plus the distance that we have come."""
        stiffness = hypot(*self.slope) / (1 + dist(theta, self.start))
        return [Hessian([()] * len(theta), [stiffness] * len(theta))]

    def hessian_lifetime(self, step: int) -> float:
        return MOST_ITERATIONS
