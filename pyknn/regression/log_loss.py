# SPDX-License-Identifier: MIT
"""The log loss: how surprised a model is by the true classes, and its gradient."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from math import dist, exp, fsum, hypot, log
from operator import getitem, sub, truediv

from ..vectors import Points, Vector


def softmax(scores: Sequence[Vector]) -> tuple[list[list[float]], list[float]]:
    """Turn each class's scores into probabilities, and give each row's log(sum(exp(score))).

    Taking a row's top score from all of them changes no ratio, and exp cannot overflow.

    >>> softmax([[0, 0], [0, 1e6]])[0]  # two classes, two rows
    [[0.5, 0.0], [0.5, 1.0]]
    """
    tops = list(map(max, *scores))
    odds = [list(map(exp, map(sub, score, tops))) for score in scores]
    totals = list(map(sum, zip(*odds)))
    logs = [top + log(total) for top, total in zip(tops, totals)]
    return [list(map(truediv, chances, totals)) for chances in odds], logs


def dots(vectors: Sequence[Vector], squares: Vector, other: Vector) -> list[float]:
    """Return each vector's dot product with `other`, given their squared lengths.

    The law of cosines gives a.b = (|a|^2 + |b|^2 - |a - b|^2) / 2, and `math.dist` is much
    quicker than multiplying in Python. Little cancels if b is about as long as a.

    >>> [round(product, 9) for product in dots([(1, 2), (3, 4)], [5, 25], (10, 0))]
    [10.0, 30.0]
    """
    usual = (max(squares) or 1) ** 0.5
    stretch = hypot(*other) / usual
    if not stretch > 1e-300:
        return [0.0] * len(vectors)
    gaps = map(dist, vectors, repeat(tuple([value / stretch for value in other])))
    both, half = usual * usual, stretch / 2
    return [(square + both - gap * gap) * half for square, gap in zip(squares, gaps)]


class LogLoss:
    """The mean of -log(the probability given to the true class).

    `theta` holds one run of weights for each class. With two classes it holds only the
    second's, and the first scores 0: that is ordinary logistic regression.
    """

    def __init__(self, points: Points, answers: Sequence[int], classes: int) -> None:
        self.points, self.answers = points, answers
        self.runs = 1 if classes == 2 else classes
        self.wanted = [bytes(map(label.__eq__, answers)) for label in range(classes)]
        self.row_squares = [hypot(*row) ** 2 for row in points.rows]
        self.column_squares = [hypot(*column) ** 2 for column in points.columns]
        self._last: tuple[Vector, float, list[list[float]]] = (), 0.0, []

    def scores(self, theta: Vector) -> list[list[float]]:
        """Return each class's score for every row."""
        runs = split(theta, self.runs)
        scores = [dots(self.points.rows, self.row_squares, weights) for weights in runs]
        return [[0.0] * len(self.points), *scores] if self.runs == 1 else scores

    def cost(self, theta: Vector) -> float:
        """The gradient wants the same probabilities, so the last are kept."""
        if theta != self._last[0]:
            scores = self.scores(theta)
            chances, logs = softmax(scores)
            true = map(getitem, map(scores.__getitem__, self.answers), range(len(logs)))
            self._last = list(theta), fsum(map(sub, logs, true)) / len(logs), chances
        return self._last[1]

    def gradient(self, theta: Vector) -> list[float]:
        """X'(probability - 1 if it is the true class, else 0) / m, for each class in turn."""
        self.cost(theta)
        gradient = []
        for chances, wanted in zip(self._last[2][-self.runs :], self.wanted[-self.runs :]):
            residuals = list(map(sub, chances, wanted))
            gradient += dots(self.points.columns, self.column_squares, residuals)
        return [total / len(self.points) for total in gradient]


def split(theta: Vector, runs: int) -> list[Vector]:
    """Cut a flat list of weights into equal runs."""
    size = len(theta) // runs
    return [theta[run * size : (run + 1) * size] for run in range(runs)]
