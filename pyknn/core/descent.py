# SPDX-License-Identifier: MIT
"""Gradient descent: to find the bottom of a valley, keep stepping downhill.

Here it fits a line to points that lie on y = 25 + x. Theta is the intercept and the slope.

>>> rows = [[1, x] for x in range(0, 100, 10)]
>>> targets = [25 + x for _, x in rows]
>>> def gradient(theta):
...     return squared_error_gradient(rows, residuals(rows, targets, theta))
>>> for theta in descend(gradient, [1, 1], fixed_rate(0.0005), iterations=50_000):
...     pass
>>> round(theta[0], 1), round(theta[1], 2)
(25.0, 1.0)
"""

from collections.abc import Iterator, Sequence
from math import fsum
from operator import mul
from typing import Callable

Vector = Sequence[float]
Gradient = Callable[[list[float]], Vector]  # from theta to the cost's slope along each number
Rule = Callable[[list[float], Vector], list[float]]  # from theta and its slope to the next theta


def descend(
    gradient: Gradient, start: Vector, step: Rule, iterations: int
) -> Iterator[list[float]]:
    """Yield theta after each step. The caller may watch, or stop early.

    On the bowl (x - 3)^2, a rate of 0.25 halves the gap at each step:

    >>> list(descend(lambda theta: [2 * (theta[0] - 3)], [0], fixed_rate(0.25), 3))
    [[1.5], [2.25], [2.625]]
    """
    theta = list(start)
    for _ in range(iterations):
        slope = gradient(theta)
        theta = step(theta, slope)
        yield theta


def fixed_rate(rate: float) -> Rule:
    """Make the textbook's rule. The gradient points uphill, so move a little the other way."""

    def step(theta: list[float], slope: Vector) -> list[float]:
        return [value - rate * rise for value, rise in zip(theta, slope)]

    return step


# The valley of least squares. Each row predicts its dot product with theta.


def dot(a: Vector, b: Vector) -> float:
    """Multiply two vectors place by place, and add up. A shorter one is padded with zeros."""
    return fsum(map(mul, a, b))


def residuals(rows: Sequence[Vector], targets: Vector, theta: Vector) -> list[float]:
    """Return how far each prediction lies above its target."""
    return [dot(row, theta) - target for row, target in zip(rows, targets)]


def squared_error(misses: Vector) -> float:
    """Return the cost, from the residuals: half their mean square.

    >>> squared_error(residuals([[1, 0], [1, 1]], targets=[1, 3], theta=[1, 1]))
    0.25
    """
    return dot(misses, misses) / (2 * len(misses))


def squared_error_gradient(rows: Sequence[Vector], misses: Vector) -> list[float]:
    """Return the cost's slope. Raising a weight raises each residual by that row's value.

    >>> squared_error_gradient([[1, 0], [1, 1]], misses=[0, -1])
    [-0.5, -0.5]
    """
    return [dot(column, misses) / len(misses) for column in zip(*rows)]
