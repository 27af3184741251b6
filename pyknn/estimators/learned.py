# SPDX-License-Identifier: MIT
"""A scaler that learns from the answers how much each column should count."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from math import exp, fsum, sqrt
from operator import eq, mul, ne, sub
from random import Random
from typing import Any, Literal

from ..core.scaling import scale, z_score
from ..optimize.losses import split
from ..optimize.neighbor_loss import NeighborLoss
from ..optimize.optimizer import minimize
from ..search.index import Index
from ..search.points import Points, find_duplicates
from ..support.checks import Rows, as_labels, check_count, check_pairs
from ..support.processes import Jobs, parallel_map
from ..support.sequences import take
from .duplicates import together
from .scalers import Scaler, StandardScaler

POOL = 4000  # rows that the weights are learnt from, however many there are
ANCHORS = 600  # of those, that each pick among their neighbours in a round,
NEIGHBORS = 30  # of which they have this many
MOST_GAPS = 1_500_000  # in a round, which limits the anchors of very wide tables
ROUNDS = 3  # of finding the neighbours,
STEPS = 8  # and then descending this far
SHARPNESS = 10  # stretches the distances at first, so that a row favours its nearest neighbours
MOST_CLASSES = 20  # bare whole numbers with more different values are quantities

Pairs = dict[int, Sequence[int]]  # some rows, each with its neighbours


class LearnedScaler(Scaler):
    """Gives z-scores, each times a weight that helps k-NN. After `fit`: `importance_`.

    >>> points = [[n, n * 37 % 101] for n in range(100)]  # only the first column matters
    >>> LearnedScaler().fit(points, ["low"] * 50 + ["high"] * 50).importance_[0] > 0.9
    True
    """

    def __init__(
        self, task: Literal["classify", "regress"] | None = None, seed: int = 0, jobs: Jobs = 1
    ) -> None:
        self.task, self.seed, self.jobs = task, seed, jobs

    def fit(self, points: Rows, y: Any = None) -> LearnedScaler:
        """Start with equal weights. Find some rows' neighbours, descend, and repeat."""
        checked = self._check_training(points)
        random = Random(check_count("seed", self.seed, 0))
        pool, labels = _sample(checked, y, random)
        measures = StandardScaler().fit(pool)
        stretch = sqrt(SHARPNESS / sqrt(pool.width))
        first_spreads = [spread / stretch for spread in measures.spreads_]
        self.centres_, self.spreads_ = measures.centres_, first_spreads
        standard = self._scale(pool)
        classify = self.task == "classify" if self.task else _are_classes(labels)
        targets = labels if classify else scale(labels, *z_score(labels))
        different = [group[0] for group in together(standard, find_duplicates(standard.records))]
        theta = [0.0] * pool.width
        for turn in range(1, ROUNDS + 1):
            end = theta
            if len(different) > 2:
                pairs = _pair_up(self._scale(pool), different, random, self.jobs)
                end = minimize(_loss(standard, targets, pairs, classify), theta, STEPS).theta
            # Each round has other anchors. Meeting the last one halfway evens out their luck.
            theta = [(a + b) / 2 for a, b in zip(theta, end)] if turn == ROUNDS else end
            self.spreads_ = [spread / exp(t / 2) for spread, t in zip(first_spreads, theta)]
        effects = [exp(value) * _variance(standard, at) for at, value in enumerate(theta)]
        total = fsum(effects)
        self.importance_ = [effect / total if total else 1 / len(effects) for effect in effects]
        return self


def _sample(points: Points, answers: Iterable[Any], random: Random) -> tuple[Points, list[Any]]:
    """Draw the pool. Sorting first makes it the same in whatever order the rows came."""
    labels = as_labels(answers)
    check_pairs(points, labels)
    rows = random.sample(sorted(zip(*points.columns, labels)), min(POOL, len(points)))
    *columns, drawn = zip(*rows)
    return Points(columns=columns, mismatch=points.mismatch), list(drawn)


def _are_classes(labels: list[Any]) -> bool:
    if not all(isinstance(label, (int, float)) for label in labels):
        return True
    return len(set(labels)) <= MOST_CLASSES and not any(label % 1 for label in labels)


def _pair_up(weighted: Points, rows: list[int], random: Random, jobs: Jobs) -> Pairs:
    """Draw some of the rows, and find their neighbours among those, under the weights so far."""
    points = Points(take(weighted.rows, rows), mismatch=weighted.mismatch)
    count = min(NEIGHBORS, len(rows) - 1)
    most = min(ANCHORS, len(rows), 1 + MOST_GAPS // (count * points.width))
    anchors = random.sample(range(len(rows)), most)
    index = Index(points)
    index.expect(most, count)
    found = parallel_map(partial(index.search, k=count + 1), take(points.rows, anchors), jobs)
    pairs = {}
    for anchor, nearest in zip(anchors, found):
        others = [at for _, copies in nearest for at in copies[: count + 1] if at != anchor]
        pairs[rows[anchor]] = take(rows, others[:count])
    return pairs


def _loss(standard: Points, answers: list[Any], pairs: Pairs, classify: bool) -> NeighborLoss:
    """Find how each pair of rows differs: in each column, and in their answers."""
    lefts = [row for row, near in pairs.items() for _ in near]
    rights = [other for near in pairs.values() for other in near]
    gaps = []
    for column, apart in zip(map(list, standard.columns), standard.mismatch):
        differences = list(map(ne if apart else sub, take(column, lefts), take(column, rights)))
        if apart:
            differences = [apart * differs for differs in differences]
        gaps.append(tuple(map(mul, differences, differences)))
    picks = map(eq if classify else sub, take(answers, rights), take(answers, lefts))
    return NeighborLoss(gaps, split(list(map(float, picks)), len(pairs)), classify)


def _variance(standard: Points, place: int) -> float:
    """Return half the mean squared difference between two rows, in one column."""
    column = standard.columns[place]
    if not standard.mismatch[place]:
        return float(any(column))
    shares = [rows / len(column) for rows in Counter(column).values()]
    return (1 - fsum(share * share for share in shares)) / 2
