# SPDX-License-Identifier: MIT
"""The log loss: how surprised a model is by the true classes."""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, compress, repeat
from math import exp, fsum, hypot, log, sqrt
from operator import getitem, mul, sub, truediv

from ..core.descent import Vector
from ..support.errors import FitError
from ..support.sequences import take
from .losses import Design, LinearLoss
from .preconditioning import Hessian, Preconditioner

GAIN = 1e-11  # in the summed loss, that is not worth more steps: the weights are good to 1e-5
CERTAIN = 1e-5  # a probability this near to 0 or 1 no longer pulls on the weights
SAMPLE_PER_TERM = 20  # rows that are enough to show the curvature
LONG = 2  # rows for each pair of terms, past which a pass costs more than a bowl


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


class LogLoss(LinearLoss):
    """The mean of -log(the probability given to the true class).

    Each class has an equation for its score. With two classes only the second has, and the
    first scores 0: that is ordinary logistic regression. `worths` make some rows count for more.
    """

    def __init__(
        self, design: Design, penalties: Vector, classes: Sequence[int], worths: Vector | None
    ) -> None:
        super().__init__(design, penalties)
        self.classes, self.worths = classes, worths
        self.members: list[list[int]] = [[] for _ in set(classes)]
        for row, label in enumerate(classes):
            self.members[label].append(row)
        self.equations = 1 if len(self.members) == 2 else len(self.members)
        self.steepest = max(worths or [1]) / (4 if self.equations == 1 else 2)
        # On a long table, it saves steps to spell even many categories out, in the sample alone.
        self.spelt: dict[int, set[int]] = {}
        if any(penalties) and self.rows > LONG * len(penalties) ** 2:
            self.spelt = {place: set(rows) for place, rows in design.ones.items()}

    def compare(self, sums: list[list[float]]) -> tuple[float, Sequence[Vector]]:
        """A residual is the probability of a class, less 1 if it is the true one."""
        scores = sums if self.equations > 1 else [[0.0] * self.rows, *sums]
        chances, logs = softmax(scores)
        true_scores = map(getitem, take(scores, self.classes), range(self.rows))
        surprises = map(sub, logs, true_scores)
        for misses, rows in zip(chances, self.members):
            for row in rows:
                misses[row] -= 1
        if self.worths:
            surprises = map(mul, surprises, self.worths)
            chances = [list(map(mul, misses, self.worths)) for misses in chances]
        return fsum(surprises) / self.rows, chances[-self.equations :]

    def hessian(self, theta: list[float]) -> list[Hessian]:
        """A row bends its class's loss by p (1 - p), so only rows in doubt count."""
        curvatures = []
        for misses in self.residuals(theta):
            pairs = zip(map(abs, misses), self.worths or repeat(1))
            bends = [size * (1 - size / worth) for size, worth in pairs]
            columns = [()] * len(self.squares) if self.wide else self._bent_columns(bends)
            curvatures.append(self.bowl(columns, bend=sum(bends) / self.rows))
        return curvatures

    @cached_property
    def sizes(self) -> list[float]:
        """Each row's squared length, with the terms made alike in size. A row with a rare
        value is long, and has much effect on the curvature."""
        factors = [sqrt(self.rows / (self.squares[place] or 1)) for place in self.design.full]
        sizes = [1 + hypot(*map(mul, row, factors)) ** 2 for row in self.design.rows]
        for rows in self.spelt.values():
            for row in rows:
                sizes[row] += self.rows / len(rows)
        return sizes

    def _bent_columns(self, bends: list[float]) -> list[Vector]:
        """Stretch each row by the root of its bend. With a penalty to fall back on, a sample
        will do: walk along the running total of the rows' effects, and take a row at each
        stride. It then stands for that much effect."""
        if any(self.penalties) and any(bends):
            totals = list(accumulate(map(mul, bends, self.sizes)))
            terms = len(self.design.full) + len(self.spelt)
            stride = totals[-1] / (SAMPLE_PER_TERM * terms or 1)
            taken = Counter(bisect(totals, at * stride) for at in range(round(totals[-1] / stride)))
            rows = list(taken)
            roots = [sqrt(stride * taken[row] / self.sizes[row]) for row in rows]
        else:
            rows = list(compress(range(self.rows), bends))
            roots = list(map(sqrt, take(bends, rows)))
        columns = [take(column, rows) if column else () for column in self.design.columns]
        for place, members in self.spelt.items():
            columns[place] = [row in members for row in rows]
        return [tuple(map(mul, column, roots)) for column in columns]

    def hessian_lifetime(self, step: int) -> float:
        return max(1, step // 2)

    def tolerance(self, cost: float) -> float:
        """With no penalty, one far row can hide a great deal behind a tiny gain."""
        return (GAIN if any(self.penalties) else GAIN**2) / self.rows

    def check(self, theta: list[float]) -> None:
        """Only rows that are in doubt hold weights back. If for some class they leave a
        direction free, and no penalty holds it, the loss falls along it for ever."""
        if any(self.penalties):
            return
        needed = self._directions([True] * self.rows)
        for misses in self.residuals(theta):
            if self._directions([abs(miss) > CERTAIN for miss in misses]) < needed:
                raise FitError(
                    "no finite optimum exists: a class can be separated perfectly, so with l2=0 "
                    "the weights would grow for ever. Use an l2 above 0"
                )

    def _directions(self, rows: list[bool]) -> int:
        """Count the terms that say something new about some of the rows."""
        columns = [tuple(compress(column, rows)) for column in self.design.columns]
        categories = sum(any(take(rows, ones)) for ones in self.design.ones.values())
        return categories + len(Preconditioner(Hessian(columns, [0] * len(columns))).kept)
