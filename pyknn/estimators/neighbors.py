# SPDX-License-Identifier: MIT
"""The k-NN estimators. An index finds the nearest rows, and core/knn.py takes the vote."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from math import fsum, sqrt
from typing import TYPE_CHECKING, Any, Callable, Literal, NamedTuple

from ..core.knn import Voter, average, leaders, share_places, tally, weigh_by_distance, winner
from ..search.index import EngineName, Found, Index
from ..search.metrics import MetricName
from ..search.points import Points
from ..support.checks import Rows, Vector, check_choice, check_k
from ..support.processes import Executor, Jobs, Result, parallel_map
from ..support.sequences import take
from . import tuning
from .base import Classifier, Given, Label, Predictor, Reasons, Regressor, State, Trace

TIES = ("share", "first")

Block = list[tuple[Any, int]]  # how the copies of one point vote: answers, and how many give each


class Neighbor(NamedTuple):
    """A training row, counted from 0, and how far it is from a query."""

    distance: float
    row: int


class KNN(Predictor):
    """What the two k-NN estimators share. Nothing is scaled here: `Model` does that.

    k        how many neighbours vote, or "auto" to choose by leave-one-out
    metric   "euclidean", "manhattan", "chebyshev", "cosine", "hamming", or a function of two points
    weights  "uniform", "distance" for 1 / distance, or "auto" to choose as k is chosen
    ties     "share": rows tied for the last places share them; "first": the earliest rows win
    engine   "auto", "scan", "kdtree" or "bitslice"; it changes the speed, never the answer
    jobs     processes for a batch of queries, or "auto" for as many as pay
    balance  whether each class counts equally, however few its rows
    """

    _uses_distances = True

    def __init__(
        self,
        k: int | Literal["auto"] = 5,
        metric: MetricName = "euclidean",
        weights: Literal["uniform", "distance", "auto"] = "uniform",
        ties: Literal["share", "first"] = "share",
        engine: EngineName = "auto",
        jobs: Jobs = 1,
        balance: bool = False,
    ) -> None:
        self.k, self.metric, self.weights = k, metric, weights
        self.ties, self.engine, self.jobs, self.balance = ties, engine, jobs, balance

    def _fit(self, points: Rows, answers: Iterable[Any], trace: Trace | None = None) -> None:
        check_choice("weights", self.weights, tuning.WEIGHTS)
        check_choice("ties", self.ties, TIES)
        self._answers = self._check_answers(answers)
        self._points = self._check_training(points, self._answers)
        self._index = Index(self._points, self.metric, self.engine)
        self._blocks: dict[int, Block] = {}
        self.k_ = tuning.MAX_K if self.k == "auto" else check_k(self.k, len(self._points))
        self.weights_: str = self.weights
        self.tuning_ = None
        if "auto" in (self.k, self.weights):
            least = 1 if self.k == "auto" else self.k_
            self.tuning_ = tuning.tune(self, least, self.k_, scored=tuning.enough_rows(self))
            self.k_, self.weights_ = self.tuning_.best_k, self.tuning_.weights

    def neighbors(
        self, query: Vector, k: int | None = None, with_ties: bool = False
    ) -> list[Neighbor]:
        """Return the first k rows by distance, then row number; and if asked, the k-th's ties."""
        [query] = self._check_queries([query])
        k = self.k_ if k is None else check_k(k, len(self._points))
        self._index.expect(1, k)
        near = _single_rows(self._index.search(query, k), None if with_ties else k)
        if with_ties:
            k = len(share_places([(distance, row, 1) for distance, row in near], k))
        return list(map(Neighbor._make, near[:k]))

    def _answer(self, point: Vector) -> Any:
        return self._decide(self._poll(point))

    def _poll(self, point: Vector) -> list[Voter[Any]]:
        voters = self._voters(self._index.search(point, self.k_), self.k_)
        return self._votes(voters, self.k_, self.weights_)

    def _voters(self, found: Found, k: int) -> list[Voter[Any]]:
        """Line up the rows found. Copies weigh the same, so they can vote as a block."""
        if self.ties == "first":
            return [(distance, self._answers[row], 1) for distance, row in _first_rows(found, k)]
        answers = self._answers
        voters: list[Voter[Any]] = [(d, answers[rows[0]], 1) for d, rows in found if len(rows) == 1]
        if len(voters) < len(found):
            for distance, rows in found:
                if len(rows) > 1:
                    voters += [(distance, answer, count) for answer, count in self._block(rows)]
        return sorted(voters)

    def _block(self, copies: Sequence[int]) -> Block:
        if copies[0] not in self._blocks:
            self._blocks[copies[0]] = self._merge(take(self._answers, copies))
        return self._blocks[copies[0]]

    def _votes(self, voters: list[Voter[Any]], k: int, weights: str) -> list[Voter[Any]]:
        votes = share_places(voters, k) if self.ties == "share" else voters[:k]
        return weigh_by_distance(votes) if weights == "distance" else votes

    def _for_each(
        self, work: Callable[[Vector], Result], queries: Rows, executor: Executor | None
    ) -> list[Result]:
        """Search once for each different query."""
        rows = self._check_queries(queries).rows
        different = list(dict.fromkeys(rows))
        self._index.expect(len(different), self.k_)
        results = parallel_map(work, different, self.jobs, executor)
        if len(different) < len(rows):
            return list(map(dict(zip(different, results)).__getitem__, rows))
        return results

    def _reasons(self, point: Vector, names: Sequence[str]) -> Reasons:
        found = self._index.search(point, self.k_)
        near = _first_rows(found, self.k_) if self.ties == "first" else _single_rows(found, None)
        voters: list[Voter[Any]] = [(distance, self._answers[row], 1) for distance, row in near]
        weights = [votes for _, _, votes in self._votes(voters, self.k_, self.weights_)]
        total = fsum(weights)
        return Reasons([(*row, weight / total) for row, weight in zip(near, weights) if weight])

    def _summary(self, names: Sequence[str]) -> State:
        return {"k": self.k_, "weights": self.weights_}

    def _description(self) -> list[str]:
        words = ["k-NN", str(self.metric), f"weights {self.weights}", f"ties {self.ties}"]
        if self.weights == "auto" and hasattr(self, "weights_"):
            words[2] = f"weights {self.weights_} (auto)"
        return [*words, "balanced"] if self.balance else words

    def _state(self) -> State:
        settings = self.get_params() | self._summary([])
        del settings["jobs"]  # that belongs to the machine, not the model
        return {"settings": settings, "answers": self._answers}

    def _restore(self, state: State, points: Points) -> None:
        self._fit(points, state["answers"])

    if TYPE_CHECKING:  # what the classifier and the regressor each supply

        def _decide(self, votes: list[Voter[Any]]) -> Any: ...
        def _sweep(self, voters: list[Voter[Any]], ks: range, weights: str) -> list[Any]: ...
        def _merge(self, answers: Sequence[Any]) -> Block: ...
        def _without(self, block: Block, answer: Any) -> Block: ...


def _single_rows(found: Found, most_copies: int | None) -> list[tuple[float, int]]:
    return sorted([(distance, row) for distance, rows in found for row in rows[:most_copies]])


def _first_rows(found: Found, k: int) -> list[tuple[float, int]]:
    return _single_rows([(exact_root(distance), rows) for distance, rows in found], k)[:k]


def exact_root(distance: float) -> float:
    """Make the root of a whole number exact.

    Before Python 3.10, `dist` can differ in its last bit between distances that are equal.
    """
    root = sqrt(round(distance * distance)) if distance < 1e6 else 0
    return root if abs(root - distance) <= 1e-15 * distance else distance


class KNNClassifier(KNN, Classifier[Label]):
    """Predicts the label that wins the vote among the k nearest points. See `KNN` for settings.

    >>> knn = KNNClassifier(k=3).fit([[0], [1], [2], [9]], ["low", "low", "mid", "high"])
    >>> knn.predict([[0.4], [8]]), knn.classes_
    (['low', 'high'], ['high', 'low', 'mid'])
    """

    _name = "knn classifier"

    def fit(self, points: Rows, labels: Iterable[Given]) -> KNNClassifier[Given]:
        """Remember the points and their labels."""
        self._fit(points, labels)
        fitted: KNNClassifier[Any] = self
        return fitted

    def _votes(self, voters: list[Voter[Any]], k: int, weights: str) -> list[Voter[Any]]:
        votes = super()._votes(voters, k, weights)
        if self.balance:
            return [(distance, label, n * self._worth[label]) for distance, label, n in votes]
        return votes

    def _decide(self, votes: list[Voter[Any]]) -> Any:
        return winner(votes) if self.ties == "share" else min(leaders(votes))

    def _verdict(self, point: Vector) -> tuple[Label, list[float]]:
        votes = self._poll(point)
        totals = tally(votes)
        total = fsum(totals.values())
        shares = {label: totals[label] / total for label in totals}
        return self._decide(votes), [shares.get(label, 0.0) for label in self._classes]

    def _sweep(self, voters: list[Voter[Any]], ks: range, weights: str) -> list[Any]:
        worths = self._worth.values() if self.balance else [1]
        return tuning.sweep_winners(self, voters, ks, weights, max(worths) / min(worths))

    def _merge(self, answers: Sequence[Any]) -> Block:
        counts = dict.fromkeys(answers, 0)  # for a few, this is far quicker than a Counter
        for answer in answers:
            counts[answer] += 1
        return list(counts.items())

    def _without(self, block: Block, answer: Any) -> Block:
        return list((Counter(dict(block)) - Counter([answer])).items())


class KNNRegressor(KNN, Regressor):
    """Predicts the mean target of the k nearest points. See `KNN` for the settings.

    >>> KNNRegressor(k=2).fit([[0], [1], [9]], [10, 20, 90]).predict([[0.4]])
    [15.0]
    """

    _name = "knn regressor"

    def fit(self, points: Rows, targets: Iterable[float]) -> KNNRegressor:
        """Remember the points and their targets."""
        self._fit(points, targets)
        return self

    def _decide(self, votes: list[Voter[Any]]) -> float:
        return average(votes)

    def _sweep(self, voters: list[Voter[Any]], ks: range, weights: str) -> list[Any]:
        return tuning.sweep_averages(voters, ks, weights, self.ties)

    def _merge(self, answers: Sequence[Any]) -> Block:
        return [(fsum(answers) / len(answers), len(answers))]

    def _without(self, block: Block, answer: Any) -> Block:
        [(mean, count)] = block
        return [(mean + (mean - answer) / (count - 1), count - 1)]
