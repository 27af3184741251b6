# SPDX-License-Identifier: MIT
"""A loss knows itself: its cost, its gradient and its curvature. Here is least squares."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from itertools import cycle, repeat
from math import dist, fsum, hypot, inf, sqrt
from operator import sub
from typing import Callable

from ..core.descent import Gradient, Vector, dot, squared_error
from ..support.sequences import take
from .preconditioning import Hessian

Cost = Callable[[list[float]], float]

WIDE = 150  # past this many terms, a penalised fit finds more steps cheaper than Gram-Schmidt


class Loss:
    """What `minimize` needs to know. The cost is a mean over `rows`; the curvature, a sum."""

    rows = 1

    def cost(self, theta: list[float]) -> float:
        raise NotImplementedError

    def gradient(self, theta: list[float]) -> list[float]:
        raise NotImplementedError

    def hessian(self, theta: list[float]) -> list[Hessian]:
        """Return the curvature of each equation, roughly if need be."""
        raise NotImplementedError

    def hessian_lifetime(self, step: int) -> float:
        """Say for how many steps a curvature found at this step stays useful."""
        return inf

    def tolerance(self, cost: float) -> float:
        """Say how small a gain is not worth more steps."""
        return 0

    def project(self, theta: list[float]) -> list[float]:
        """Improve the end of a step, if some of it can be worked out exactly."""
        return theta

    def cost_increase(self, theta: list[float], trial: list[float], cost: float) -> float:
        """Say how much a step would add to the cost."""
        return self.cost(trial) - cost


def split(theta: Vector, equations: int) -> list[Vector]:
    """Cut a flat list into the weights of each equation."""
    size = len(theta) // equations
    return [theta[start : start + size] for start in range(0, len(theta), size)]


class Design:
    """The terms of a linear model for all the rows: the matrix X.

    A term is a column of values. But in a column of many categories, each category's term is
    nearly all 0, so it is an empty column, and `ones` lists the rows where it is 1.
    """

    def __init__(
        self,
        columns: Sequence[Vector],
        ones: dict[int, array[int]],
        coarseness: Vector,
        count: int,
        quick: bool,
    ) -> None:
        self.columns, self.ones, self.coarseness, self.count = columns, ones, coarseness, count
        self.full = [place for place, column in enumerate(columns) if column]
        full_columns = take(columns, self.full)
        self._by_column = products(full_columns, quick)
        self.rows = list(zip(*full_columns)) or [()] * count
        self._by_row = products(self.rows, quick)

    def times(self, weights: Vector) -> list[float]:
        """Return X.weights: the weighted sum of each row."""
        sums = self._by_row(take(weights, self.full))
        for place, rows in self.ones.items():
            for row in rows:
                sums[row] += weights[place]
        return sums

    def totals(self, values: Vector) -> list[float]:
        """Return X'.values: each term's dot product with a value for each row."""
        totals = dict(zip(self.full, self._by_column(values)))
        for place, rows in self.ones.items():
            totals[place] = fsum(take(values, rows))
        return [totals[place] for place in range(len(totals))]

    def square(self, place: int) -> float:
        """Return a term's squared length."""
        return len(self.ones[place]) if place in self.ones else hypot(*self.columns[place]) ** 2

    def variance(self, place: int) -> float:
        """Return a term's variance over the rows."""
        if place in self.ones:
            share = len(self.ones[place]) / self.count
            return share * (1 - share)
        column = self.columns[place]
        return dist(column, [fsum(column) / self.count] * self.count) ** 2 / self.count


def products(vectors: Sequence[Vector], quick: bool) -> Callable[[Vector], list[float]]:
    """Make a function that returns each vector's dot product with another.

    The law of cosines gives a.b = (|a|^2 + |b|^2 - |a - b|^2) / 2, and `math.dist` is much
    quicker than multiplying in Python. Stretching b to about a's length keeps the error near
    1e-15 of |a| |b|. That is too much only for huge weights, which any penalty rules out.

    >>> [round(product, 9) for product in products([(1, 2), (3, 4)], quick=True)((10, 0))]
    [10.0, 30.0]
    """
    if not quick:
        return lambda other: list(map(dot, vectors, repeat(other)))
    squares = [hypot(*vector) ** 2 for vector in vectors]
    longest = max(squares, default=0) or 1

    def by_cosines(other: Vector) -> list[float]:
        length = hypot(*other)
        stretch = length / sqrt(longest)
        if stretch < 1e-300:
            return [0.0] * len(vectors)
        if 0.03 < stretch < 30:  # near enough, and stretching takes time
            stretch = 1
        else:
            other = [value / stretch for value in other]
        gaps = map(dist, vectors, repeat(tuple(other)))
        own, half = (length / stretch) ** 2, stretch / 2
        return [(square + own - gap * gap) * half for square, gap in zip(squares, gaps)]

    return by_cosines


class LinearLoss(Loss):
    """A loss of weighted sums, plus l2/2 times the squared weights of the standardised terms.

    Standardising a term multiplies its weight by its deviation, so we can leave the terms
    alone and multiply each one's penalty by its variance instead.
    """

    steepest: float  # the most that one row's loss curves as its weighted sum changes
    equations = 1

    def __init__(self, design: Design, penalties: Vector) -> None:
        self.design, self.penalties = design, penalties
        self.rows = design.count
        self.squares = list(map(design.square, range(len(penalties))))
        self.wide = any(penalties) and len(design.full) > WIDE
        self._last: tuple[Vector, float, Sequence[Vector]] = (), 0.0, ()

    def compare(self, sums: list[list[float]]) -> tuple[float, Sequence[Vector]]:
        """From each equation's sums, return the mean loss and each equation's residuals."""
        raise NotImplementedError

    def residuals(self, theta: list[float]) -> Sequence[Vector]:
        """The cost and the gradient both want them, so the last are kept."""
        if theta != self._last[0]:
            sums = list(map(self.design.times, split(theta, self.equations)))
            self._last = theta, *self.compare(sums)
        return self._last[2]

    def cost(self, theta: list[float]) -> float:
        self.residuals(theta)
        penalty = sum(p * weight * weight for p, weight in zip(cycle(self.penalties), theta) if p)
        return self._last[1] + penalty / (2 * self.rows)

    def gradient(self, theta: list[float]) -> list[float]:
        """X'.residuals / m for each equation in turn, and the pull of the penalty."""
        totals = [total for misses in self.residuals(theta) for total in self.design.totals(misses)]
        pulls = zip(totals, cycle(self.penalties), theta)
        return [(total + penalty * weight) / self.rows for total, penalty, weight in pulls]

    def bowl(self, columns: Sequence[Vector], bend: float) -> Hessian:
        """Add the penalty to some columns. An empty one curves as if each row bent by `bend`."""
        diagonal = [
            penalty if column else penalty + bend * square
            for column, penalty, square in zip(columns, self.penalties, self.squares)
        ]
        return Hessian(columns, diagonal, self.design.coarseness)

    def cheap_gradient(self, curvature: Sequence[Vector]) -> Gradient:
        """Return a function for the gradient, for a run of very many steps."""
        return self.gradient

    def check(self, theta: list[float]) -> None:
        """Refuse the end of a descent if the loss has no bottom."""


class SquaredLoss(LinearLoss):
    """Half the mean squared error."""

    steepest = 1.0
    PRECISION = 1e-10  # of the targets' size. The step that is taken then gains the other digits.

    def __init__(self, design: Design, penalties: Vector, targets: Vector) -> None:
        super().__init__(design, penalties)
        self.targets = targets

    def compare(self, sums: list[list[float]]) -> tuple[float, Sequence[Vector]]:
        misses = list(map(sub, sums[0], self.targets))
        return squared_error(misses), [misses]

    def hessian(self, theta: list[float]) -> list[Hessian]:
        return [self.bowl([()] * len(theta) if self.wide else self.design.columns, bend=1)]

    def tolerance(self, cost: float) -> float:
        return (self.PRECISION * hypot(*self.targets)) ** 2 / self.rows

    def cheap_gradient(self, curvature: Sequence[Vector]) -> Gradient:
        """X'(X.theta - y)/m is (X'X/m).theta - X'y/m, so a step need not visit the rows."""
        pulls = [total / self.rows for total in self.design.totals(self.targets)]
        if len(pulls) == 2:  # a straight line, written out: loops would cost more than the sums
            (a, b), (c, d) = curvature
            e, f = pulls
            return lambda theta: (a * theta[0] + b * theta[1] - e, c * theta[0] + d * theta[1] - f)
        return lambda theta: [dot(row, theta) - pull for row, pull in zip(curvature, pulls)]
