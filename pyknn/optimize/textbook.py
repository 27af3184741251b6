# SPDX-License-Identifier: MIT
"""The textbook run: plain gradient descent at a fixed learning rate, starting from all ones.

A fixed rate is stable if it is below 2 / L, where L is the largest eigenvalue of the Hessian.
Above that, each step overshoots the minimum by more than the distance that it had to go.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import hypot, inf, isclose, sqrt

from ..core.descent import Gradient, Vector, descend, dot, fixed_rate, residuals
from ..support.errors import FitError
from .linear_loss import LinearLoss, SquaredLoss
from .optimizer import Descent, Trace, minimize, record_descent

# The run has converged if a Newton step gains at most this share of the cost of all-zero weights.
TEXTBOOK_TOLERANCE = 1e-10


def textbook_descent(
    loss: LinearLoss, rate: float, iterations: int, trace: Trace | None
) -> Descent:
    """Take exactly so many steps, or raise a FitError that suggests a rate if this one diverges."""
    columns = loss.design.columns
    # This is the Hessian for least squares, and an upper bound on it for the log loss.
    bound = [[loss.greatest_curvature * dot(a, b) / loss.rows for b in columns] for a in columns]
    for index, penalty in enumerate(loss.design.penalties):
        bound[index][index] += penalty / loss.rows
    eigenvalue = largest_eigenvalue(bound)
    # In a model with no intercept, the first column is empty, and its weight must stay at 0.
    start = [1.0 if index or columns[0] else 0.0 for index in range(len(columns))] * loss.equations
    highest_cost = inf
    if rate * eigenvalue >= 2:
        # Least squares is sure to diverge. The log loss may not, so it runs until its cost rises.
        highest_cost = -inf if isinstance(loss, SquaredLoss) else loss.cost(start)

    def checked_cost(theta: list[float]) -> float:
        cost = loss.cost(theta)
        if cost > highest_cost:
            raise FitError(
                f"a learning rate of {rate:g} diverges on this data. "
                f"Leave it out, or use one that works, such as {1 / eigenvalue:.2g}"
            )
        return cost

    gradient: Gradient = loss.gradient
    if isinstance(loss, SquaredLoss):
        # X'(X theta - y) equals (X'X) theta - X'y, which needs no pass over the rows. That is the
        # residual of the normal equations, (X'X) theta = X'y.
        moments = [dot(column, loss.targets) / loss.rows for column in columns]
        gradient = partial(residuals, bound, moments)
    path = descend(gradient, start, fixed_rate(rate), iterations)
    descent = record_descent(path, start, checked_cost, trace)
    (_, before), (_, after) = minimize(loss, descent.theta, iterations=1).history
    gain = before - after
    return descent._replace(converged=gain <= TEXTBOOK_TOLERANCE * loss.cost([0.0] * len(start)))


def largest_eigenvalue(matrix: Sequence[Vector]) -> float:
    """Use power iteration: repeated multiplication turns a vector towards the top eigenvector.

    >>> round(largest_eigenvalue([[2, 1], [1, 2]]), 9)
    3.0
    """
    # An irregular start is unlikely to be at right angles to that eigenvector.
    vector = [sqrt(index + 2) for index in range(len(matrix))]
    eigenvalue = 0.0
    for _ in range(1000):
        vector = [dot(row, vector) for row in matrix]
        previous = eigenvalue
        eigenvalue = hypot(*vector)
        if isclose(eigenvalue, previous, rel_tol=1e-12):
            break
        vector = [value / eigenvalue for value in vector]
    return eigenvalue
