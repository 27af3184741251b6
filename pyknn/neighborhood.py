# SPDX-License-Identifier: MIT
"""What the two k-NN estimators share: remembering points, calling a vote, and choosing k."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from math import fsum, sqrt
from typing import Any, Callable, Literal, NamedTuple, Optional, TypeVar

from .errors import DataError, check_choice, check_count
from .estimator import Estimator
from .parallel import Executor, Jobs, spread
from .scores import accuracy, rmse
from .search.distances import Metric
from .search.index import Index
from .search.scan import Found
from .vectors import Item, Rows, Vector, take
from .voting import Election, Voter

LeftOut = Callable[[Sequence[int], Sequence[int], Optional[Executor]], list[list[Any]]]

Result = TypeVar("Result")

WEIGHTS = ("uniform", "distance")
TIES = ("share", "first")
MAX_K = 25  # the largest k tried, unless you say otherwise


class Neighbor(NamedTuple):
    """A training row, counted from 0, and how far it is from a query."""

    distance: float
    row: int


class Tuning(NamedTuple):
    """The leave-one-out score of each k. Of equally good values, the smallest is best."""

    best_k: int
    scores: dict[int, float]
    measure: str  # "accuracy" or "rmse"
    tested: int  # fewer than all rows, if those with exact copies were not scored


class Neighborhood(Estimator):
    """Training points and their answers, ready to be searched.

    k        how many neighbours vote, or "auto" to choose by leave-one-out
    metric   "euclidean", "manhattan", "chebyshev", "cosine", "hamming", or a function of two points
    weights  "uniform", or "distance" for 1 / distance
    ties     "share": rows tied for the last places share them; "first": the earliest rows win
    engine   "auto", "scan", "kdtree" or "bitslice"; it changes the speed, never the answer
    jobs     processes for a batch of queries, or "auto" for as many as pay
    """

    def __init__(
        self,
        k: int | Literal["auto"] = 5,
        metric: Metric = "euclidean",
        weights: str = "uniform",
        ties: str = "share",
        engine: str = "auto",
        jobs: Jobs = 1,
    ) -> None:
        self.k, self.metric, self.weights = k, metric, weights
        self.ties, self.engine, self.jobs = ties, engine, jobs

    def _check_answers(self, answers: Iterable[Any]) -> list[Any]:
        raise NotImplementedError

    def remember(self, points: Rows, answers: Iterable[Any]) -> None:
        """Do the first half of `fit`, which is everything but settling k="auto"."""
        check_choice("weights", self.weights, WEIGHTS)
        check_choice("ties", self.ties, TIES)
        self.answers_ = self._check_answers(answers)
        self.points_ = self.check_training(points, self.answers_)
        self.k_ = 1 if self.k == "auto" else check_k(self.k, len(self.points_))
        self.index_ = Index(self.points_, self.metric, self.engine)
        self.tuning_: Tuning | None = None
        self._merged: dict[int, list[tuple[Any, int]]] = {}

    def choose_k(self, left_out: LeftOut | None = None) -> None:
        """Do the second half of `fit`."""
        if self.k == "auto":
            self.tuning_ = self.tune(left_out=left_out)
            self.k_ = self.tuning_.best_k

    def neighbors(
        self, query: Vector, k: int | None = None, with_ties: bool = False
    ) -> list[Neighbor]:
        """Return the first k rows by distance, then row number; and if asked, the k-th's ties."""
        [query] = self.check_queries([query])
        k = self.k_ if k is None else check_k(k, len(self.points_))
        self.index_.expect(1, k)
        found = self.index_.rows(query, k, None if with_ties else k)
        if with_ties:
            k = len(Election([(distance, 0, 1) for distance, _ in found]).weights(k))
        return list(map(Neighbor._make, found[:k]))

    def _for_each(
        self, queries: Rows, work: Callable[[Vector], Result], executor: Executor | None
    ) -> list[Result]:
        return self._once_each(self.check_queries(queries).rows, work, self.k_, executor)

    def _once_each(
        self,
        items: Sequence[Item],
        work: Callable[[Item], Result],
        k: int,
        executor: Executor | None,
    ) -> list[Result]:
        """Do a search's worth of work for each item, but only once for items that are equal."""
        different = list(dict.fromkeys(items))
        self.index_.expect(len(different), k)
        results = spread(work, different, self.jobs, executor)
        if len(different) < len(items):
            return list(map(dict(zip(different, results)).__getitem__, items))
        return results

    def _predict_one(self, query: Vector) -> Any:
        return self.sweep(query, [self.k_])[0]

    def sweep(self, query: Vector, ks: Sequence[int], without: int | None = None) -> list[Any]:
        """Predict for several rising values of k from one search, perhaps leaving a row out."""
        election = self._election(query, ks[-1], without)
        return election.winners(ks) if self.role == "classifier" else list(map(election.mean, ks))

    def _election(self, query: Vector, k: int, without: int | None = None) -> Election:
        answers, k = self.answers_, k + (without is not None)
        voters: list[Voter] = []
        if self.ties == "first":
            found = self._first_rows(query, k)
            voters = [(distance, answers[row], 1) for distance, row in found if row != without]
        else:
            for distance, rows in self.index_.search(query, k):
                if len(rows) > 1:
                    voters += [(distance, *vote) for vote in self._block_vote(rows, without)]
                elif rows[0] != without:
                    voters.append((distance, answers[rows[0]], 1))
        return Election(voters, self.weights, self.ties)

    def _first_rows(self, query: Vector, k: int) -> Found:
        """Before Python 3.10, `dist` can differ in the last bit between distances that are
        equal. Their squares are whole numbers if the points are, so rounding mends that."""
        found = self.index_.rows(query, k, k)
        if self.metric == "euclidean" and self.points_.small and isinstance(query, bytes):
            found = sorted([(sqrt(round(distance * distance)), row) for distance, row in found])
        return found[:k]

    def votes(self, query: Vector) -> list[tuple[Neighbor, float]]:
        """Return each row that has a say in a query's prediction, with its share of the vote."""
        if self.ties == "first":
            [query] = self.check_queries([query])
            self.index_.expect(1, self.k_)
            near = list(map(Neighbor._make, self._first_rows(query, self.k_)))
        else:
            near = self.neighbors(query, with_ties=True)
        election = Election([(distance, row, 1) for distance, row in near], self.weights, self.ties)
        return list(zip(near, election.shares(self.k_).values()))

    def _block_vote(self, copies: Sequence[int], without: int | None) -> list[tuple[Any, int]]:
        """Copies of one point always weigh the same, so they vote as (answer, how many)."""
        first, classifying = copies[0], self.role == "classifier"
        if first not in self._merged:
            answers = take(self.answers_, copies)
            merged = Counter(answers) if classifying else {fsum(answers) / len(copies): len(copies)}
            self._merged[first] = list(merged.items())
        votes = self._merged[first]
        if without is None or copies[bisect_right(copies, without) - 1] != without:
            return votes
        own = self.answers_[without]
        if classifying:
            return [(label, n - (label == own)) for label, n in votes if (label, n) != (own, 1)]
        return [(mean + (mean - own) / (n - 1), n - 1) for mean, n in votes]

    def left_out(
        self, rows: Sequence[int], ks: Sequence[int], executor: Executor | None = None
    ) -> list[list[Any]]:
        """Predict some training rows from all the others, for several rising values of k."""
        check_k(ks[-1], len(self.points_) - 1)
        stand_ins = rows
        if self.index_.copies and self.ties == "share":  # twins get the same prediction
            twins: dict[tuple[Vector, Any], int] = {}
            points, answers = self.points_.rows, self.answers_
            stand_ins = [twins.setdefault((points[row], answers[row]), row) for row in rows]
        return self._once_each(stand_ins, partial(self._leave_out, ks), ks[-1], executor)

    def _leave_out(self, ks: Sequence[int], row: int) -> list[Any]:
        return self.sweep(self.points_.rows[row], ks, without=row)

    def tune(
        self, max_k: int = MAX_K, executor: Executor | None = None, left_out: LeftOut | None = None
    ) -> Tuning:
        """Score every k up to `max_k` by leave-one-out.

        A row with an exact copy finds its own answer at distance 0, which flatters k=1.
        So if most rows have no copy, only those are scored.
        """
        rows: Sequence[int] = range(len(self.points_))
        alone = [copies[0] for copies in self.index_.copies if len(copies) == 1]
        ks = range(1, max(1, min(check_count("max_k", max_k), len(rows) - 1)) + 1)
        rows = alone if 2 * len(alone) > len(rows) else rows
        actual = take(self.answers_, rows)
        by_k = zip(*(left_out or self.left_out)(rows, ks, executor))
        measure, best = (accuracy, max) if self.role == "classifier" else (rmse, min)
        scores = {k: measure(actual, predicted) for k, predicted in zip(ks, by_k)}
        return Tuning(best(ks, key=scores.__getitem__), scores, measure.__name__, len(rows))


def check_k(k: object, rows: int) -> int:
    """Refuse a k that the training rows cannot supply."""
    k = check_count(f"with {rows:,} training rows, k", k)
    if k > rows:
        raise DataError(f"k is {k}, but there are only {rows:,} training rows")
    return k
