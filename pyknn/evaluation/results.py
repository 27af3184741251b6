# SPDX-License-Identifier: MIT
"""The outcome of a test: what was predicted for each row, and the scores that follow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import fsum
from operator import ne
from typing import Any, Callable, Generic, TypeVar

from ..estimators import scores
from ..estimators.base import State
from ..model.dataset import Dataset

Value = TypeVar("Value")


class _Score(Generic[Value]):
    """Makes a function from scores.py into an attribute of an evaluation."""

    def __init__(self, measure: Callable[[Any, Any], Value]) -> None:
        self.measure = measure

    def __get__(self, evaluation: Evaluation, owner: type) -> Value:
        if evaluation is None:  # as when help() looks at the class
            raise AttributeError("scores belong to one evaluation")
        return self.measure(evaluation.actual, evaluation.predicted)


class Evaluation:
    """Predictions for rows that the model had not seen, in the order of the file.

    `training` is all the rows that could be learnt from, and `how` says which were tested. If
    some were held out of every fit, `learnt` has the answers of the rest.
    For k-NN, `ks` has the k of each fit. For descent, `converged` says whether every fit did.
    """

    accuracy, confusion = _Score(scores.accuracy), _Score(scores.confusion)
    balanced_accuracy = _Score(scores.balanced_accuracy)
    precision, recall = _Score(scores.precision), _Score(scores.recall)
    rmse, mae, r2 = _Score(scores.rmse), _Score(scores.mae), _Score(scores.r2)

    def __init__(
        self,
        training: Dataset,
        testing: Dataset,
        predicted: Sequence[Any],
        how: str = "",
        fits: Sequence[State] = (),
        learnt: Sequence[Any] = (),
    ) -> None:
        self.training, self.testing, self.how = training, testing, how
        self.learnt = learnt or training.answers
        self.actual, self.predicted = testing.answers, predicted
        self.task, self.tested = training.schema.task, len(predicted)
        self.ks = [fit["k"] for fit in fits if "k" in fit]
        self.converged = all(fit.get("converged", True) for fit in fits)

    def __repr__(self) -> str:
        score = "accuracy" if self.task == "classify" else "rmse"
        return f"<Evaluation of {self.tested:,} rows: {score} {getattr(self, score):.4g}>"

    @property
    def errors(self) -> int:
        """The number of wrong labels."""
        return sum(map(ne, self.actual, self.predicted))

    @property
    def error_rate(self) -> float:
        """The share of wrong labels."""
        return self.errors / self.tested

    @property
    def unseen(self) -> list[Any]:
        """The labels of the test rows, where training had no such class."""
        known = set(self.learnt if self.task == "classify" else self.actual)
        return [label for label in self.actual if label not in known]

    def summary(self) -> State:
        """Return the scores that suit the task, by name."""
        names = ["rmse", "mae", "r2"]
        if self.task == "classify":
            names = ["accuracy", "balanced_accuracy", "errors", "error_rate"]
            names += ["confusion", "precision", "recall"]
        summary = {name: getattr(self, name) for name in ["tested", *names]}
        summary[f"baseline_{names[0]}"] = getattr(self.baseline(), names[0])
        return summary | ({"k": self.ks} if self.ks else {"converged": self.converged})

    def baseline(self) -> Evaluation:
        """Test the model to beat: it always guesses the commonest class, or the mean."""
        if self.task == "classify":
            counts = Counter(self.learnt)
            guess = max(sorted(counts), key=counts.__getitem__)
        else:
            guess = fsum(self.learnt) / len(self.learnt)
        return Evaluation(self.training, self.testing, [guess] * self.tested)

    def mistakes(self) -> list[int]:
        """Return the places of the wrong rows; for regression, the worst first."""
        rows = [row for row in range(self.tested) if self.actual[row] != self.predicted[row]]
        if self.task == "regress":
            rows.sort(key=lambda row: -abs(self.actual[row] - self.predicted[row]))
        return rows
