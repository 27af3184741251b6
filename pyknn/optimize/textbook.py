# SPDX-License-Identifier: MIT
"""The textbook's run: a fixed learning rate, on the raw columns, from all ones."""

from __future__ import annotations

from collections.abc import Sequence
from math import hypot, inf, isfinite, sqrt

from ..core.descent import Vector, descend, dot, fixed_rate
from ..support.errors import FitError
from .losses import LinearLoss
from .optimizer import Descent, Trace, follow, minimize

CONVERGED = 1e-10  # the share of the cost at zero that may be left to gain


def textbook_descent(
    loss: LinearLoss, rate: float, iterations: int, trace: Trace | None
) -> Descent:
    """Take exactly so many steps, unless each would overshoot by more than it gained."""
    columns = loss.design.columns
    curvature = [[loss.steepest * dot(a, b) / loss.rows for b in columns] for a in columns]
    for place, penalty in enumerate(loss.penalties):
        curvature[place][place] += penalty / loss.rows
    steepest = largest_eigenvalue(curvature)
    start = [1.0] * len(columns) * loss.equations
    ceiling = inf
    if rate * steepest >= 2:  # where the curvature is constant, that is sure to diverge
        ceiling = -inf if loss.hessian_lifetime(0) == inf else loss.cost(start)

    def cost(theta: list[float]) -> float:
        reached = loss.cost(theta)
        if reached > ceiling:
            raise FitError(
                f"a learning rate of {rate:g} diverges on this data. "
                f"Leave it out, or use one that works, such as {1 / steepest:.2g}"
            )
        return reached

    path = descend(loss.cheap_gradient(curvature), start, fixed_rate(rate), iterations)
    descent = follow(path, start, cost, trace)
    history = minimize(loss, descent.theta, iterations=1).history
    left_to_gain = history[0][1] - history[-1][1]
    return descent._replace(converged=left_to_gain <= CONVERGED * loss.cost([0.0] * len(start)))


def largest_eigenvalue(matrix: Sequence[Vector]) -> float:
    """Multiply a vector by the matrix until it points along the steepest curvature.

    >>> round(largest_eigenvalue([[2, 1], [1, 2]]), 9)
    3.0
    """
    vector = [sqrt(place + 2) for place in range(len(matrix))]
    stretch = 0.0
    for _ in range(1000):
        vector = [dot(row, vector) for row in matrix]
        last, stretch = stretch, hypot(*vector)
        if not isfinite(stretch):
            raise FitError("the numbers are too large for a fixed learning rate: leave it out")
        if abs(stretch - last) <= 1e-12 * stretch:
            break
        vector = [value / stretch for value in vector]
    return stretch or 1.0
