# SPDX-License-Identifier: MIT
"""Logistic regression: a linear model scores each class, and softmax makes probabilities."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..optimize.log_loss import LogLoss, softmax
from ..optimize.optimizer import Trace
from ..search.points import Points
from ..support.checks import Rows, Vector, as_labels
from ..support.errors import DataError
from ..support.sequences import take
from .base import JSON, Classifier, Label, Target, class_weights
from .linear import LinearFit, LinearModel

# More classes than this are refused, because each one needs an equation of its own.
MOST_CLASSES = 1000


def likeliest(scores: list[float]) -> int:
    """Return the index of the class with the highest score. A tie goes to the earlier class.

    A single score is the log odds of the second of two classes.

    >>> likeliest([0.5, 2.0, -1.0]), likeliest([-0.5]), likeliest([0.5])
    (1, 0, 1)
    """
    if len(scores) == 1:
        return int(scores[0] > 0)
    return scores.index(max(scores))


@dataclass(eq=False)
class LogisticFit(LinearFit[Target]):
    """A linear fit whose equations score the `classes`, which are in sorted order."""

    classes: list[Target]

    def predict(self, point: Vector) -> Target:
        return self.classes[likeliest(self.scores(point))]

    def predict_with_probabilities(self, point: Vector) -> tuple[Target, list[float]]:
        scores = self.scores(point)
        if len(scores) == 1:
            scores = [0.0, *scores]
        # `softmax` takes a column of scores for each class. Here each column has one row.
        columns, _ = softmax(list(zip(scores)))
        return self.classes[likeliest(scores)], [column[0] for column in columns]

    def summary(self, names: Sequence[str]) -> JSON:
        return super().summary(names) | {"classes": self.classes}

    def to_json(self) -> JSON:
        return super().to_json() | {"classes": self.classes}


class LogisticRegression(LinearModel[Target], Classifier[Target]):
    """Binary or multinomial logistic regression. `LinearModel` lists the settings.

    Two classes have one equation, for the log odds of the second. More classes have one each.

    >>> model = LogisticRegression().fit([[0], [1], [2], [3]], ["no", "no", "yes", "yes"])
    >>> model.predict([[0.5], [2.5]]), model.predict_proba([[1e6]])
    (['no', 'yes'], [[0.0, 1.0]])
    """

    kind = "logistic"
    default_l2 = 1.0
    fit_: LogisticFit[Target]

    if TYPE_CHECKING:  # This tells a type checker that predictions have the type of the labels.

        def fit(
            self, points: Rows, labels: Iterable[Label], trace: Trace | None = None
        ) -> LogisticRegression[Label]: ...

    def learn(
        self, points: Points, targets: list[Target], trace: Trace | None
    ) -> LogisticFit[Target]:
        # `classes_` may be a numpy array, and a fit holds plain labels.
        classes = sorted(set(as_labels(targets)))
        if not 2 <= len(classes) <= MOST_CLASSES:
            raise DataError(f"logistic takes 2 to {MOST_CLASSES} classes, not {len(classes):,}")
        codes = list(map(classes.index, targets))
        row_weights = take(class_weights(codes), codes) if self.balance else None
        loss = LogLoss(self._design_matrix(points), codes, row_weights)
        return LogisticFit(*self._find_weights(loss, trace), classes)

    def from_json(self, state: JSON, points: Points) -> LogisticFit[Target]:
        self.check_targets(state["classes"])
        if len(self.classes_) != max(2, len(state["weights"])):
            raise ValueError("the weights do not match the classes")
        return LogisticFit(*self._read_weights(state, points), self.classes_)
