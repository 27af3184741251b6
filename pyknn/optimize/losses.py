# SPDX-License-Identifier: MIT
"""What the optimizer needs to know about a loss, and two helpers that several losses use."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from math import dist, hypot, inf, sqrt
from typing import Callable

from ..core.descent import Vector, dot
from .preconditioning import Hessian

Cost = Callable[[list[float]], float]


class Loss:
    """A function of the parameters, theta, that `minimize` can minimise.

    The cost and its gradient are means over the `rows` of the data. The Hessian is a sum.
    """

    rows = 1
    # The descent has converged when a Newton step would lower the cost by no more than this.
    tolerance = 0.0
    # The Hessian found at step n is reused until step (n + 1) times this. So 1 renews it at every
    # step, 2 renews it less and less often, and infinity never does.
    hessian_spacing = inf

    def cost(self, theta: list[float]) -> float:
        """Return the value of the loss."""
        raise NotImplementedError

    def gradient(self, theta: list[float]) -> list[float]:
        """Return the partial derivative of the cost with respect to each parameter."""
        raise NotImplementedError

    def hessian(self, theta: list[float]) -> list[Hessian]:
        """Return the Hessian, or an approximation to it, as one diagonal block per equation."""
        raise NotImplementedError

    def project(self, theta: list[float]) -> list[float]:
        """Improve the end of a step, if some of the parameters can be solved for exactly."""
        return theta

    def cost_increase(self, theta: list[float], trial: list[float], cost: float) -> float:
        """Return how much a step to `trial` would add to `cost`, which is the cost at theta."""
        return self.cost(trial) - cost


def split(theta: Vector, equations: int) -> list[Vector]:
    """Cut a flat list of parameters into the weights of each equation.

    >>> split([1, 2, 3, 4], equations=2)
    [[1, 2], [3, 4]]
    """
    size = len(theta) // equations
    return [theta[start : start + size] for start in range(0, len(theta), size)]


def products(vectors: Sequence[Vector], quick: bool) -> Callable[[Vector], list[float]]:
    """Make a function that returns each vector's dot product with another vector.

    If `quick`, it uses the law of cosines, a.b = (|a|^2 + |b|^2 - |a - b|^2) / 2, because
    `math.dist` is much faster than multiplying in Python. Rescaling b to about the length of a
    keeps the error near 1e-15 of |a| |b|, which matters only if large products cancel.

    >>> [round(product, 9) for product in products([(1, 2), (3, 4)], quick=True)((10, 0))]
    [10.0, 30.0]
    """
    if not quick:
        return lambda other: list(map(dot, vectors, repeat(other)))
    squares = [hypot(*vector) ** 2 for vector in vectors]
    longest = sqrt(max(squares, default=0) or 1)

    def by_cosines(other: Vector) -> list[float]:
        length = hypot(*other)
        ratio = length / longest or 1
        if 0.03 < ratio < 30:  # The lengths are close enough to save the time of rescaling.
            ratio = 1
        else:
            other = [value / ratio for value in other]
        distances = map(dist, vectors, repeat(tuple(other)))
        other_square = (length / ratio) ** 2
        half_ratio = ratio / 2
        return [
            (square + other_square - distance * distance) * half_ratio
            for square, distance in zip(squares, distances)
        ]

    return by_cosines
