# SPDX-License-Identifier: MIT
"""The two ways to run the one loop: as the textbook does, and so that it needs no tuning."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress, cycle
from math import dist, fsum, hypot, isfinite, sqrt
from operator import mul
from sys import float_info

from ..descent import Descent, Gradient, SquaredLoss, Trace, gradient_descent
from ..errors import FitError
from ..vectors import Vector
from .conditioning import Coordinates, Rescaling, dot
from .log_loss import LogLoss, softmax, split

LOGISTIC_TOLERANCE = 1e-9
TEXTBOOK_TOLERANCE = 1e-5  # a textbook run this near the bottom counts as converged
VERY_WIDE = 300  # terms
CERTAIN = 1e-5  # a probability this near to 0 or 1 no longer pulls on the weights


class Problem:
    """A loss, plus l2/2 times the squared weights of the standardised columns, over m.

    Standardising a column multiplies its weight by its deviation, so we can leave the
    columns alone and multiply each one's penalty by its variance instead.
    """

    def __init__(self, loss: SquaredLoss | LogLoss, l2: float, blurs: Vector) -> None:
        self.loss, self.l2, self.rows = loss, l2, len(loss.points)
        self.columns = loss.points.columns
        self.runs = loss.runs if isinstance(loss, LogLoss) else 1
        self.penalties = [l2 and l2 * _variance(column) for column in self.columns]
        # The log loss curves at most a quarter as much, so there the penalty counts for more.
        penalties = [p * 4 for p in self.penalties] if isinstance(loss, LogLoss) else self.penalties
        if isinstance(loss, LogLoss) and l2 and len(self.columns) > VERY_WIDE:
            self.coordinates: Coordinates = Rescaling(self.columns, penalties)
        else:
            self.coordinates = Coordinates(self.columns, penalties, blurs)

    def cost(self, theta: Vector) -> float:
        """The loss and the penalty, for a row."""
        penalty = sum(p * weight * weight for p, weight in zip(cycle(self.penalties), theta) if p)
        return self.loss.cost(theta) + penalty / (2 * self.rows)

    def gradient(self, theta: Vector) -> list[float]:
        """The gradient of `cost`."""
        pulls = map(mul, cycle(self.penalties), theta)
        return [rise + pull / self.rows for rise, pull in zip(self.loss.gradient(theta), pulls)]

    def weights(self, position: Vector) -> list[float]:
        """Turn a position in the conditioned coordinates into theta."""
        return [w for run in split(position, self.runs) for w in self.coordinates.weights(run)]

    def slope(self, theta: Vector) -> list[float]:
        """Return the gradient at theta, in the conditioned coordinates."""
        runs = split(self.gradient(theta), self.runs)
        return [rise for run in runs for rise in self.coordinates.slope(run)]


def _variance(column: Vector) -> float:
    return dist(column, [fsum(column) / len(column)] * len(column)) ** 2 / len(column)


def conditioned_descent(problem: Problem, iterations: int, trace: Trace | None) -> Descent:
    """Descend from zero in the round bowl, until the slope is lost in rounding error."""
    loss, coordinates = problem.loss, problem.coordinates

    def slope(position: Vector) -> list[float]:
        return problem.slope(problem.weights(position))

    def cost(position: Vector) -> float:
        return problem.cost(problem.weights(position))

    rate, tolerance = None, LOGISTIC_TOLERANCE
    if isinstance(loss, SquaredLoss):
        noise = hypot(*loss.targets) / sqrt(problem.rows) * float_info.epsilon
        rate, tolerance = 1.0, 8 * noise * coordinates.magnification() or float_info.min
    start = [0.0] * (len(coordinates.slope([0.0] * coordinates.width)) * problem.runs)
    descent = gradient_descent(slope, start, rate, iterations, tolerance, cost, trace)
    theta = problem.weights(descent.theta)
    if isinstance(loss, LogLoss) and not problem.l2:
        _check_for_separation(loss, theta, len(coordinates.axes))
    return descent._replace(theta=theta)


def _check_for_separation(loss: LogLoss, theta: Vector, directions: int) -> None:
    """Only rows that are in doubt hold weights back. If for some class they leave a
    direction free, the loss falls along it for ever."""
    for chances in softmax(loss.scores(theta))[0]:
        in_doubt = [CERTAIN < chance < 1 - CERTAIN for chance in chances]
        columns = [tuple(compress(column, in_doubt)) for column in loss.points.columns]
        if len(Coordinates(columns, [0] * len(columns), [1] * len(columns)).axes) < directions:
            raise FitError(
                "no finite optimum exists: a class can be separated perfectly, so with l2=0 "
                "the weights would grow for ever. Use an l2 above 0"
            )


def textbook_descent(
    problem: Problem, learning_rate: float, iterations: int, trace: Trace | None
) -> Descent:
    """theta <- theta - learning_rate * gradient, on the raw columns, from all ones."""
    loss, columns, rows = problem.loss, problem.columns, problem.rows
    curvature = [[dot(a, b) / rows for b in columns] for a in columns]
    if isinstance(loss, LogLoss):  # at the most
        curvature = [[entry / (4 if loss.runs == 1 else 2) for entry in row] for row in curvature]
    for place, penalty in enumerate(problem.penalties):
        curvature[place][place] += penalty / rows
    steepest = largest_eigenvalue(curvature)
    diverges = FitError(
        f"a learning rate of {learning_rate:g} diverges on this data. "
        f"Leave it out, or use one that works, such as {1 / steepest:.2g}"
    )
    gradient: Gradient = problem.gradient
    size, start = 1.0, [1.0] * (len(columns) * problem.runs)
    if isinstance(loss, SquaredLoss):
        if learning_rate * steepest >= 2:  # each step would overshoot by more than it gained
            raise diverges
        gradient = quick_gradient(curvature, [dot(c, loss.targets) / rows for c in columns])
        size = hypot(*loss.targets) / sqrt(rows) or 1.0
    first_cost = problem.cost(start)

    def cost(theta: Vector) -> float:
        if not (now := problem.cost(theta)) <= first_cost and learning_rate * steepest >= 2:
            raise diverges
        return now

    descent = gradient_descent(gradient, start, learning_rate, iterations, 0, cost, trace)
    steepness = hypot(*problem.slope(descent.theta))
    return descent._replace(converged=steepness < TEXTBOOK_TOLERANCE * size)


def quick_gradient(gram: Sequence[Vector], pull: Vector) -> Gradient:
    """X'(X.theta - y)/m is (X'X/m).theta - X'y/m, so a step need not visit the rows."""
    if len(pull) == 2:  # a straight line, written out: the loops would cost more than the sums
        ((a, b), (c, d)), (e, f) = gram, pull
        return lambda theta: (a * theta[0] + b * theta[1] - e, c * theta[0] + d * theta[1] - f)
    return lambda theta: [sum(map(mul, row, theta)) - total for row, total in zip(gram, pull)]


def largest_eigenvalue(matrix: Sequence[Vector]) -> float:
    """Multiply a vector by the matrix until it points along the steepest curvature.

    >>> round(largest_eigenvalue([[2, 1], [1, 2]]), 9)
    3.0
    """
    vector, stretch = [sqrt(place + 2) for place in range(len(matrix))], 0.0
    for _ in range(1000):
        vector = [sum(map(mul, row, vector)) for row in matrix]
        stretch, last = hypot(*vector), stretch
        if not isfinite(stretch):
            raise FitError("the numbers are too large for a fixed learning rate: leave it out")
        if abs(stretch - last) <= 1e-12 * stretch:
            break
        vector = [value / stretch for value in vector]
    return stretch or 1.0
