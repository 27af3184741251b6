# SPDX-License-Identifier: MIT
"""The k-NN estimators: their settings, and the checks on them. voting.py makes the predictions."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Callable, Literal, NamedTuple

from ..core.knn import nearest
from ..search.index import EngineName, Index
from ..search.metrics import MetricName
from ..search.points import Points
from ..support.checks import Rows, Vector, check_choice, check_k
from ..support.processes import Executor, Jobs, parallel_map
from ..support.sequences import Result, take
from .base import JSON, Classifier, Label, Predictor, Regressor, Target, class_weights
from .groups import UNRELATED, Relations
from .tuning import MAX_K, Tuning, sample_rows, tune
from .voting import ClassifierFit, NeighborFit, RegressorFit, Ties, Weights, separate_rows

if TYPE_CHECKING:
    from ..optimize.optimizer import Trace


class Neighbor(NamedTuple):
    """A training row, counted from 0, and its distance from a query."""

    distance: float
    row: int


class KNN(Predictor[Target]):
    """The settings of both k-NN estimators. They do not scale the features: a `Model` does that.

    k        The number of neighbours that vote, or "auto" to choose it by leave-one-out.
    metric   "euclidean", "manhattan", "chebyshev", "cosine", "hamming", or a function of 2 points.
    weights  "uniform", "distance" for 1 / distance, "auto" to choose between those two by
             leave-one-out, or a function that turns a distance into a weight.
    ties     "share" to share the last places among rows that tie for them, or "first" to give
             them to the earliest rows.
    engine   "auto", "scan", "kdtree" or "bitslice". It changes the speed, never a prediction.
    jobs     The number of processes for a batch of queries, or "auto" for as many as save time.
    balance  Whether each class counts equally, however few rows it has.

    After `fit`, `k_` and `weights_` are the values in use. If either was "auto", `tuning_` has
    the scores that chose it.
    """

    uses_distances = True
    fit_: NeighborFit[Target]

    def __init__(
        self,
        k: int | Literal["auto"] = 5,
        metric: MetricName = "euclidean",
        weights: Weights = "uniform",
        ties: Ties = "share",
        engine: EngineName = "auto",
        jobs: Jobs = 1,
        balance: bool = False,
    ) -> None:
        self.k = k
        self.metric = metric
        self.weights = weights
        self.ties = ties
        self.engine = engine
        self.jobs = jobs
        self.balance = balance

    def train(
        self,
        points: Rows,
        targets: Iterable[object],
        trace: Trace | None = None,
        relations: Relations = UNRELATED,
    ) -> None:
        """Store the training data, and choose any setting that is "auto"."""
        super().train(points, targets)
        fit = self.fit_
        self.tuning_: Tuning | None = None
        if "auto" in (self.k, self.weights):
            ks = range(fit.k, (MAX_K if self.k == "auto" else fit.k) + 1)
            self.tuning_ = tune(fit, ks, relations, sample_rows(fit), self.jobs)
            fit.k, fit.weights = self.tuning_.best_k, self.tuning_.weights
        self.k_, self.weights_ = fit.k, fit.weights

    def learn(
        self, points: Points, targets: list[Target], trace: Trace | None
    ) -> NeighborFit[Target]:
        """Check the settings, and index the training points."""
        if not callable(self.weights):
            check_choice("weights", self.weights, ["uniform", "distance", "auto"])
        check_choice("ties", self.ties, ["share", "first"])
        index = partial(Index, metric=self.metric, engine=self.engine)
        k = 1 if self.k == "auto" else check_k(self.k, len(points))
        balancing = class_weights(targets) if self.balance else {}
        by_row = self.engine == "scan"
        return self.fit_type(points, targets, index, k, self.weights, self.ties, balancing, by_row)

    def from_json(self, state: JSON, points: Points) -> NeighborFit[Target]:
        self.train(points, state["answers"])
        return self.fit_

    def neighbors(
        self, query: Vector, k: int | None = None, with_ties: bool = False
    ) -> list[Neighbor]:
        """Return the k nearest rows, in order of distance and then of row number.

        With `with_ties`, rows that tie with the k-th are included too.
        """
        [query] = self.check_queries([query])
        k = self.k_ if k is None else check_k(k, len(self.fit_.points))
        self.fit_.index.expect(1, k)
        found = separate_rows(self.fit_.index.search(query, k), None if with_ties else k)
        distances, rows = zip(*found)
        return list(map(Neighbor._make, nearest(distances, rows, k) if with_ties else found[:k]))

    def map_queries(
        self, work: Callable[[Vector], Result], queries: Points, executor: Executor | None = None
    ) -> list[Result]:
        """Call a function once for each distinct query, and repeat its result for duplicates."""
        distinct = list(dict.fromkeys(queries.rows))
        self.fit_.index.expect(len(distinct), self.k_)
        results = parallel_map(work, distinct, self.jobs, executor)
        result_of = dict(zip(distinct, results))
        return list(take(result_of, queries.rows))

    if TYPE_CHECKING:

        @property
        def fit_type(self) -> type[NeighborFit[Target]]:
            """The class of `fit_`, which each of the two estimators supplies."""


class KNNClassifier(KNN[Target], Classifier[Target]):
    """Predicts the label that wins the vote among the k nearest points. See `KNN` for settings.

    >>> knn = KNNClassifier(k=3).fit([[0], [1], [2], [9]], ["low", "low", "mid", "high"])
    >>> knn.predict([[0.4], [8]]), knn.classes_
    (['low', 'high'], ['high', 'low', 'mid'])
    """

    kind = "knn classifier"
    fit_type = ClassifierFit

    if TYPE_CHECKING:

        def fit(
            self, points: Rows, labels: Iterable[Label], trace: Trace | None = None
        ) -> KNNClassifier[Label]: ...


class KNNRegressor(KNN[float], Regressor):
    """Predicts the mean target of the k nearest points. See `KNN` for the settings.

    >>> KNNRegressor(k=2).fit([[0], [1], [9]], [10, 20, 90]).predict([[0.4]])
    [15.0]
    """

    kind = "knn regressor"
    fit_type = RegressorFit
