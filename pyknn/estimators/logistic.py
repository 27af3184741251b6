# SPDX-License-Identifier: MIT
"""Logistic regression: class probabilities from weighted sums."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from ..optimize.log_loss import LogLoss, softmax
from ..optimize.losses import Design, LinearLoss
from ..search.points import Points
from ..support.checks import Rows, Vector
from ..support.errors import DataError
from .base import Classifier, Given, Label, State, Trace
from .linear import LinearModel

MOST_CLASSES = 1000


def likeliest(sums: list[float]) -> int:
    """Return the place of the class with the highest score. Of two, the first scores 0."""
    scores = [0.0, sums[0]] if len(sums) == 1 else sums
    return scores.index(max(scores))


class LogisticRegression(LinearModel, Classifier[Label]):
    """The settings are described on `LinearModel`.

    Two classes have one equation, for the log odds of the second. More have one each.

    >>> model = LogisticRegression().fit([[0], [1], [2], [3]], ["no", "no", "yes", "yes"])
    >>> model.predict([[0.5], [2.5]]), model.predict_proba([[1e6]])
    (['no', 'yes'], [[0.0, 1.0]])
    """

    _name = "logistic"
    _default_l2 = 1.0

    def fit(
        self, points: Rows, labels: Iterable[Given], trace: Trace | None = None
    ) -> LogisticRegression[Given]:
        """Find the weights. `trace(iteration, cost)` is called before each step."""
        self._fit(points, labels, trace)
        fitted: LogisticRegression[Any] = self
        return fitted

    def _loss(self, design: Design, penalties: Vector, answers: list[Any]) -> LinearLoss:
        if not 2 <= len(self._classes) <= MOST_CLASSES:
            count = len(self._classes)
            raise DataError(f"logistic takes 2 to {MOST_CLASSES} classes, not {count:,}")
        places = {label: place for place, label in enumerate(self._classes)}
        worths = [self._worth[label] for label in answers] if self.balance else None
        return LogLoss(design, penalties, [places[label] for label in answers], worths)

    def _answer(self, point: Vector) -> Any:
        return self._classes[likeliest(self._sums(point))]

    def _verdict(self, point: Vector) -> tuple[Label, list[float]]:
        sums = self._sums(point)
        scores = [0.0, *sums][-len(self._classes) :]
        chances, _ = softmax(list(zip(scores)))
        return self._classes[likeliest(sums)], [chance for [chance] in chances]

    def _summary(self, names: Sequence[str]) -> State:
        return super()._summary(names) | {"classes": self._classes}

    def _state(self) -> State:
        return super()._state() | {"classes": self._classes}

    def _restore(self, state: State, points: Points) -> None:
        self._check_answers(state["classes"])
        if len(self._classes) != max(2, len(state["weights"])):
            raise ValueError("the weights do not match the classes")
        super()._restore(state, points)
