# SPDX-License-Identifier: MIT
"""k-nearest neighbours. Start reading here: `classify` is the whole algorithm.

The two estimators give the same answers, but remember the points and search them faster.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from heapq import nsmallest
from math import dist
from typing import Any, Generic, TypeVar

from .errors import check_count
from .estimator import Label, like, paired, sorted_classes
from .neighborhood import Neighborhood
from .parallel import Executor
from .scores import accuracy, r2
from .search.scan import MARGIN
from .vectors import Rows, Vector, as_list, as_targets
from .voting import Election

Given = TypeVar("Given")


def classify(query: Vector, points: Rows, labels: Sequence[Label], k: int = 5) -> Label:
    """Return the commonest label among the k points nearest to the query.

    Points that tie for the last place share it, so the order of the points never matters.

    >>> classify([0, 0], [[1, 1.1], [1, 1], [0, 0], [0, 0.1]], "AABB", k=3)
    'B'
    """
    query, rows = _checked(query, points, labels, k)
    distances = [dist(query, point) for point in rows]  # Measure the way to every point.
    reach = nsmallest(k, distances)[-1] * MARGIN  # See how far off the k-th nearest lies.
    voters = [  # Each point within that reach brings its label and one vote.
        (distance, label, 1) for distance, label in zip(distances, labels) if distance <= reach
    ]
    winner: Label = Election(voters).winners([k])[0]  # Count the votes.
    return winner


def _checked(
    query: Vector, points: Rows, labels: Sequence[Any], k: int
) -> tuple[Vector, Sequence[Vector]]:
    """Refuse whatever the classifier would refuse."""
    knn = KNNClassifier(check_count("k", k)).fit(points, labels)
    return knn.check_queries([query]).rows[0], knn.points_.rows


class KNNClassifier(Neighborhood, Generic[Label]):
    """Predicts the label that wins the vote among the k nearest points.

    Labels may be anything that sorts, and come back as they were given. The settings are
    described on `Neighborhood`. Nothing is scaled here: `Model` does that.

    >>> knn = KNNClassifier(k=3).fit([[0], [1], [2], [9]], ["low", "low", "mid", "high"])
    >>> knn.predict([[0.4], [8]]), knn.classes_
    (['low', 'high'], ['high', 'low', 'mid'])
    """

    role = "classifier"

    def fit(self, points: Rows, labels: Iterable[Given]) -> KNNClassifier[Given]:
        """Remember the points and their labels."""
        fitted: KNNClassifier[Any] = self
        self.remember(points, labels)
        self.choose_k()
        return fitted

    def _check_answers(self, answers: Iterable[Any]) -> list[Any]:
        labels = as_list(answers, "the labels")
        self.classes_: list[Label] = like(answers, sorted_classes(labels))
        return labels

    def predict(self, queries: Rows, executor: Executor | None = None) -> list[Label]:
        """Return the winning label for each query."""
        return like(queries, self._for_each(queries, self._predict_one, executor))

    def predict_proba(self, queries: Rows, executor: Executor | None = None) -> list[list[float]]:
        """Return each class's share of the vote, in the order of `classes_`, for each query."""
        votes = self._for_each(queries, self._shares_one, executor)
        return like(queries, [[vote.get(label, 0.0) for label in self.classes_] for vote in votes])

    def _shares_one(self, query: Vector) -> dict[Label, float]:
        return self._election(query, self.k_).shares(self.k_)

    def score(self, queries: Rows, answers: Iterable[Label]) -> float:
        """Return the accuracy."""
        return accuracy(*paired(answers, self.predict(queries)))


class KNNRegressor(Neighborhood):
    """Predicts the mean target of the k nearest points.

    >>> KNNRegressor(k=2).fit([[0], [1], [9]], [10, 20, 90]).predict([[0.4]])
    [15.0]
    """

    role = "regressor"

    def fit(self, points: Rows, targets: Iterable[float]) -> KNNRegressor:
        """Remember the points and their targets."""
        self.remember(points, targets)
        self.choose_k()
        return self

    def _check_answers(self, answers: Iterable[Any]) -> list[Any]:
        return as_targets(answers)

    def predict(self, queries: Rows, executor: Executor | None = None) -> list[float]:
        """Return the weighted mean for each query."""
        return like(queries, self._for_each(queries, self._predict_one, executor))

    def score(self, queries: Rows, answers: Iterable[float]) -> float:
        """Return R squared."""
        return r2(*paired(as_targets(answers), self.predict(queries)))
