# SPDX-License-Identifier: MIT
"""Gradient descent: to minimise a cost function, keep taking small steps downhill.

Theta is the list of parameters to be learned. The gradient holds the derivative of the cost
with respect to each of them, and points uphill.

This example fits a line to points that lie on y = 25 + x. Each row starts with a 1, so that the
first parameter is the intercept.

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
from operator import add, mul
from typing import Callable

Vector = Sequence[float]
# A function that takes theta, and returns the gradient of the cost there.
Gradient = Callable[[list[float]], Vector]
# A step rule takes theta and the gradient there, and returns the next theta.
Rule = Callable[[list[float], Vector], list[float]]


def descend(
    gradient: Gradient, start: Vector, step: Rule, iterations: int
) -> Iterator[list[float]]:
    """Yield theta after each step. The caller may watch, or stop early.

    The cost (x - 3)^2 has the gradient 2(x - 3). A learning rate of 0.25 halves the distance to
    its minimum at each step:

    >>> list(descend(lambda theta: [2 * (theta[0] - 3)], [0], fixed_rate(0.25), 3))
    [[1.5], [2.25], [2.625]]
    """
    theta = list(start)
    for _ in range(iterations):
        theta = step(theta, gradient(theta))
        yield theta


def fixed_rate(rate: float) -> Rule:
    """Make the textbook's step rule, which subtracts the learning rate times the gradient.

    >>> step = fixed_rate(0.5)
    >>> step([10, 10], [4, -2])
    [8.0, 11.0]
    """

    def step(theta: list[float], gradient: Vector) -> list[float]:
        return [value - rate * derivative for value, derivative in zip(theta, gradient)]

    return step


# The cost function of least squares. A row's prediction is its dot product with theta.


def dot(a: Vector, b: Vector) -> float:
    """Return the dot product. If one vector is shorter, its missing entries count as zeros.

    >>> dot([1, 2], [10, 100])
    210.0
    """
    return fsum(map(mul, a, b))


def residuals(rows: Sequence[Vector], targets: Vector, theta: Vector) -> list[float]:
    """Return each row's prediction minus its target.

    >>> residuals([[1, 0], [1, 1]], targets=[1, 3], theta=[1, 1])
    [0.0, -1.0]
    """
    return [dot(row, theta) - target for row, target in zip(rows, targets)]


def squared_error(residuals: Vector) -> float:
    """Return the cost, which is half the mean squared residual. The half simplifies its gradient.

    >>> squared_error([0, -1])
    0.25
    """
    return dot(residuals, residuals) / (2 * len(residuals))


def squared_error_gradient(rows: Sequence[Vector], residuals: Vector) -> list[float]:
    """Return the gradient of `squared_error` with respect to theta.

    Adding 1 to a parameter adds its column to the residuals. By the chain rule, the derivative
    for that parameter is the mean of its column times the residuals.

    >>> squared_error_gradient([[1, 0], [1, 1]], residuals=[0, -1])
    [-0.5, -0.5]
    """
    return [dot(column, residuals) / len(residuals) for column in zip(*rows)]


# A faster step rule. You can skip this section: it reaches the same minimum in fewer steps.


def momentum(rate: float) -> Rule:
    """Make a step rule that gathers speed downhill: Nesterov momentum with adaptive restart.

    When columns are correlated, the cost is nearly flat in some directions, and `fixed_rate`
    crawls along them. This rule takes the same step, and then also moves by a velocity, which is
    the sum of the earlier steps. The velocity fades quickly at first, and then less and less.
    When it points uphill, it has overshot the minimum, so it restarts from zero.

    >>> def gradient(theta):  # of the cost (x - 3)^2
    ...     return [2 * (theta[0] - 3)]
    >>> for rule in fixed_rate(0.001), momentum(0.001):
    ...     *_, theta = descend(gradient, [0], rule, iterations=100)
    ...     print(round(theta[0], 1))
    0.5
    3.0
    """
    downhill = fixed_rate(rate)
    velocity: list[float] = []
    steps = 0

    def step(theta: list[float], gradient: Vector) -> list[float]:
        nonlocal velocity, steps
        if dot(velocity, gradient) >= 0:  # This is also true at the start, with no velocity.
            velocity = [0.0] * len(theta)
            steps = 0
        steps += 1
        kept = steps / (steps + 3)  # Nesterov's schedule keeps 1/4, 2/5, 3/6 and so on.
        velocity = [kept * speed for speed in downhill(velocity, gradient)]
        return list(map(add, downhill(theta, gradient), velocity))

    return step
