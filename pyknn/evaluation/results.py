# SPDX-License-Identifier: MIT
"""The outcome of a test: what was predicted for each row, and the scores that follow from it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from copy import copy
from math import fsum
from operator import ne
from typing import Any

from ..core import validation
from ..estimators import scores
from ..estimators.base import JSON
from ..model.dataset import Dataset
from ..tables.columns import Values

# The scores that suit each task, by their attribute names. The first is the headline score.
SCORE_NAMES = {
    "classify": [
        "accuracy",
        "balanced_accuracy",
        "errors",
        "error_rate",
        "confusion",
        "precision",
        "recall",
    ],
    "regress": ["rmse", "mae", "r2"],
}


class Evaluation:
    """Predictions for rows that the model had not seen, in the order of the file."""

    def __init__(
        self,
        data: Dataset,
        testing: Dataset,
        predicted: Values,
        training_targets: Values,
        how: str,
        group: str | None,
        ks: Sequence[int],
        converged: bool,
    ) -> None:
        self.data = data  # These are all the rows that were given to learn from.
        self.testing = testing  # These are the rows that were tested.
        self.predicted = predicted
        self.training_targets = training_targets  # These are from the rows that some fit used.
        self.how = how  # This says in words how the test rows were chosen.
        self.group = group  # This names the column that grouped the rows, if one did.
        self.ks = ks  # For k-NN, this is the k of each fit.
        self.converged = converged  # For gradient descent, this says whether every fit converged.
        self.actual = testing.targets
        self.task = data.task
        self.tested = len(predicted)

    def __repr__(self) -> str:
        score = SCORE_NAMES[self.task][0]
        return f"<Evaluation of {self.tested:,} rows: {score} {getattr(self, score):.4g}>"

    @property
    def accuracy(self) -> float:
        """The share of the labels that were right."""
        return validation.accuracy(self.actual, self.predicted)

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall, in which a rare class counts as much as a common one."""
        return scores.balanced_accuracy(self.actual, self.predicted)

    @property
    def confusion(self) -> dict[Any, dict[Any, int]]:
        """The confusion matrix: how often each actual class was predicted as each class."""
        return validation.confusion_matrix(self.actual, self.predicted)

    @property
    def precision(self) -> dict[Any, float]:
        """For each class, the share of its predictions that were right."""
        return scores.precision(self.actual, self.predicted)

    @property
    def recall(self) -> dict[Any, float]:
        """For each class, the share of its rows that were predicted correctly."""
        return scores.recall(self.actual, self.predicted)

    @property
    def rmse(self) -> float:
        """The root mean squared error."""
        return validation.rmse(self.actual, self.predicted)

    @property
    def mae(self) -> float:
        """The mean absolute error."""
        return scores.mae(self.actual, self.predicted)

    @property
    def r2(self) -> float:
        """R squared: the share of the targets' variance that the predictions explain."""
        return validation.r_squared(self.actual, self.predicted)

    @property
    def errors(self) -> int:
        """The number of wrong labels."""
        return sum(map(ne, self.actual, self.predicted))

    @property
    def error_rate(self) -> float:
        """The share of wrong labels."""
        return self.errors / self.tested

    @property
    def unseen(self) -> Values:
        """For classification, the labels of the test rows whose class no training row had."""
        known = set(self.training_targets)
        return [label for label in self.actual if label not in known]

    def summary(self) -> JSON:
        """Return the scores that suit the task, by name."""
        names = SCORE_NAMES[self.task]
        summary = {name: getattr(self, name) for name in ["tested", "group", *names]}
        summary[f"baseline_{names[0]}"] = getattr(self.baseline(), names[0])
        return summary | ({"k": self.ks} if self.ks else {"converged": self.converged})

    def baseline(self) -> Evaluation:
        """Test the model to beat, which always predicts the commonest class, or the mean."""
        if self.task == "classify":
            counts = Counter(self.training_targets)
            prediction = max(sorted(counts), key=counts.__getitem__)
        else:
            prediction = fsum(self.training_targets) / len(self.training_targets)
        baseline = copy(self)
        baseline.predicted = [prediction] * self.tested
        return baseline

    def mistakes(self) -> list[int]:
        """Return the indexes of the wrong rows. For regression, the largest error comes first."""
        rows = [row for row in range(self.tested) if self.actual[row] != self.predicted[row]]
        if self.task == "regress":
            rows.sort(key=lambda row: -abs(self.actual[row] - self.predicted[row]))
        return rows
