# SPDX-License-Identifier: MIT
"""A scaler that learns from the targets how much each column should count in a distance.

The method is neighbourhood components analysis (NCA) with one weight for each column, and
optimize/neighbor_loss.py explains its loss. Full NCA compares every row with every other. To stay
quick, this version draws a pool of rows, and compares some of those, the *anchors*, with only
their nearest neighbours. Which rows are nearest depends on the weights, so each of a few rounds
draws new anchors, finds their neighbours under the weights so far, and descends a little further.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from math import exp, fsum, sqrt
from operator import eq, mul, ne, sub
from random import Random
from typing import Callable

from ..core.descent import dot
from ..core.scaling import scale, z_score
from ..optimize.losses import split
from ..optimize.neighbor_loss import NeighborLoss
from ..optimize.optimizer import minimize
from ..search.index import Index
from ..search.points import Points
from ..support.checks import Rows, Vector, as_labels, check_count
from ..support.errors import DataError
from ..support.processes import Jobs, parallel_map
from ..support.sequences import take
from .base import Task
from .duplicates import split_groups
from .scalers import Scaler, StandardScaler
from .tasks import are_classes

# The weights are learned from a random pool of at most this many rows.
POOL = 4000
# In each round, at most this many rows of the pool are compared with their neighbours.
ANCHORS = 600
# Each anchor row is compared with this many of its nearest neighbours.
NEIGHBORS_PER_ANCHOR = 30
# A round stores about this many squared differences at most, so a wide table has fewer anchors.
MOST_DIFFERENCES = 1_500_000
# The number of times that neighbours are found and the weights are improved.
ROUNDS = 3
# The number of steps of descent in each round.
STEPS_PER_ROUND = 8
# Each weight starts at this over the root of the number of columns. That stretches the distances
# enough for the softmax to favour the nearest neighbours.
INITIAL_WEIGHT = 10

# Each pair holds the row numbers of an anchor and of one of its neighbours.
Pairs = list[tuple[int, int]]


@dataclass(eq=False, repr=False)
class LearnedScaler(Scaler):
    """Gives z-scores, each multiplied by a weight that was learned to help k-NN.

    After `fit`, `importance_` has each column's share of the mean squared distance between rows.

    >>> points = [[n, n * 37 % 101] for n in range(100)]  # Only the first column matters.
    >>> LearnedScaler().fit(points, ["low"] * 50 + ["high"] * 50).importance_[0] > 0.9
    True
    """

    task: Task | None = None
    seed: int = 0
    jobs: Jobs = 1

    def fit(self, points: Rows, y: Iterable[object] | None = None) -> LearnedScaler:
        """Learn a weight for each column from the points and their targets, `y`."""
        if y is None:
            raise DataError("a learned scale needs the targets as well as the points")
        random = Random(check_count("seed", self.seed, 0))
        labels = as_labels(y)
        checked = self.check_training(points, labels)
        # Sorting first makes the pool the same in whatever order the rows came.
        rows = sorted(zip(*checked.columns, labels))
        *columns, pool_targets = zip(*random.sample(rows, min(POOL, len(rows))))
        pool = Points(columns=columns, mismatch=checked.mismatch)
        if self.task:
            classify = self.task == "classify"
        else:
            are_numbers = all(isinstance(target, (int, float)) for target in pool_targets)
            classify = not are_numbers or are_classes(pool_targets)
        targets = pool_targets if classify else scale(pool_targets, *z_score(pool_targets))
        self._learn(pool, targets, classify, random)
        return self

    def _learn(
        self, pool: Points, targets: Sequence[object], classify: bool, random: Random
    ) -> None:
        """Set the centres, the spreads and the importances. Theta holds the log weights."""
        z_scores = StandardScaler().fit(pool)
        stretch = sqrt(INITIAL_WEIGHT / sqrt(pool.width))
        self.centres_ = z_scores.centres_
        self.spreads_ = initial_spreads = [spread / stretch for spread in z_scores.spreads_]
        standard = self.scale(pool)
        # A duplicate would reveal a row's own target, so only one row of each group takes part.
        rows = [group[0] for group in split_groups(standard, standard.duplicates())]
        theta = [0.0] * pool.width
        # With fewer than three rows, no row has a choice of neighbours to learn from.
        if len(rows) > 2:
            for round_number in range(1, ROUNDS + 1):
                pairs = _draw_pairs(self.scale(pool), rows, random, self.jobs)
                loss = _nca_loss(standard, targets, pairs, classify)
                previous = theta
                theta = minimize(loss, previous, STEPS_PER_ROUND).theta
                # Averaging the last two rounds reduces the noise from the choice of anchors.
                if round_number == ROUNDS:
                    theta = [(old + new) / 2 for old, new in zip(previous, theta)]
                # Dividing a spread by the root of a weight multiplies the squares by the weight.
                columns = zip(initial_spreads, theta)
                self.spreads_ = [spread / exp(log_weight / 2) for spread, log_weight in columns]
        variances = map(_variance, standard.columns, standard.mismatch)
        effects = list(map(mul, map(exp, theta), variances))
        total = fsum(effects)
        self.importance_ = [effect / total if total else 1 / pool.width for effect in effects]


def _draw_pairs(pool: Points, rows: list[int], random: Random, jobs: Jobs) -> Pairs:
    """Draw anchors from some rows of the pool, and pair each with its nearest among those."""
    points = Points(take(pool.rows, rows), mismatch=pool.mismatch)
    k = min(NEIGHBORS_PER_ANCHOR, len(rows) - 1)
    count = min(ANCHORS, len(rows), 1 + MOST_DIFFERENCES // (k * points.width))
    anchors = random.sample(range(len(rows)), count)
    index = Index(points)
    index.expect(count, k)
    # An anchor finds itself too, so the search is for one more than k.
    results = parallel_map(partial(index.search, k=k + 1), take(points.rows, anchors), jobs)
    pairs = []
    for anchor, nearest in zip(anchors, results):
        others = [row for _, duplicates in nearest for row in duplicates[: k + 1] if row != anchor]
        pairs += [(rows[anchor], rows[other]) for other in others[:k]]
    return pairs


def _nca_loss(
    points: Points, targets: Sequence[object], pairs: Pairs, classify: bool
) -> NeighborLoss:
    """Build the loss from how each anchor differs from its neighbours, in columns and target."""
    anchors, neighbors = zip(*pairs)
    squares = []
    for column, mismatch in zip(map(list, points.columns), points.mismatch):
        values = take(column, anchors), take(column, neighbors)
        if mismatch:  # Two different categories are always this far apart.
            differences = [mismatch * differs for differs in map(ne, *values)]
        else:
            differences = list(map(sub, *values))
        squares.append(tuple(map(mul, differences, differences)))
    compare: Callable[..., float] = eq if classify else sub
    outcomes = list(map(compare, take(targets, neighbors), take(targets, anchors)))
    return NeighborLoss(squares, split(outcomes, len(set(anchors))), classify)


def _variance(column: Vector, mismatch: float) -> float:
    """Return half the mean squared difference between two rows, in a column of z-scores.

    For numbers that is 1, or 0 if the column is constant. For categories it is half the chance
    that two rows differ, which is half the Gini impurity.
    """
    if not mismatch:
        return any(column)
    shares = [count / len(column) for count in Counter(column).values()]
    return (1 - dot(shares, shares)) / 2
