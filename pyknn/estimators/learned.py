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
from functools import cached_property, partial
from math import exp, sqrt
from operator import eq, mul, ne, sub
from random import Random
from typing import Callable

from ..core.scaling import scale, z_score
from ..optimize.losses import split
from ..optimize.neighbor_loss import NeighborLoss
from ..optimize.optimizer import minimize
from ..search.index import Index
from ..search.points import Points
from ..support.checks import Rows, as_labels, check_count, check_pairs
from ..support.errors import DataError
from ..support.processes import Jobs, parallel_map
from ..support.sequences import take
from .base import Task
from .groups import split_groups
from .importance import permutation_importance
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

    After `fit`, `importance_` says how much each column matters to the predictions.

    >>> points = [[n, n * 37 % 101] for n in range(100)]  # Only the first column matters.
    >>> LearnedScaler().fit(points, ["low"] * 50 + ["high"] * 50).importance_[0] > 0.9
    True
    """

    task: Task | None = None
    seed: int = 0
    jobs: Jobs = 1

    def fit(
        self, points: Rows, y: Iterable[object] | None = None, groups: Iterable[object] = ()
    ) -> LearnedScaler:
        """Learn a weight for each column from the points and their targets, `y`.

        `groups` may give each row an id. Rows with the same id are never compared.
        """
        if y is None:
            raise DataError("a learned scale needs the targets as well as the points")
        random = Random(check_count("seed", self.seed, 0))
        labels = as_labels(y)
        checked = self.check_training(points, labels)
        ids = list(map(str, groups)) or [""] * len(labels)
        check_pairs(checked, ids, "group ids")
        # Sorting first makes the pool the same in whatever order the rows came.
        rows = sorted(zip(*checked.columns, labels, ids))
        *columns, targets, self._ids = zip(*random.sample(rows, min(POOL, len(rows))))
        self._pool = Points(columns=columns, mismatch=checked.mismatch)
        are_numbers = all(isinstance(target, (int, float)) for target in targets)
        inferred: Task = "regress" if are_numbers and not are_classes(targets) else "classify"
        self._task = self.task or inferred
        self._targets = targets if self._task == "classify" else scale(targets, *z_score(targets))
        vars(self).pop("importance_", None)  # Forget that of any earlier fit.
        self._learn(self._pool, random)
        return self

    @cached_property
    def importance_(self) -> list[float]:
        """Each column's permutation importance, as a share of the total. See importance.py."""
        scaler, random = self.clone(task=self._task), Random(self.seed)
        return permutation_importance(
            scaler, self._pool, self._targets, self._ids, self._task, self.jobs, random
        )

    def _learn(self, pool: Points, random: Random) -> None:
        """Set the centres and the spreads. Theta holds the logarithms of the weights."""
        z_scores = StandardScaler().fit(pool)
        stretch = sqrt(INITIAL_WEIGHT / sqrt(pool.width))
        self.centres_ = z_scores.centres_
        self.spreads_ = initial_spreads = [spread / stretch for spread in z_scores.spreads_]
        standard = self.scale(pool)
        # A duplicate would reveal a row's own target, so only one row of each point takes part.
        rows = [group[0] for group in split_groups(standard, standard.duplicates())]
        theta = [0.0] * pool.width
        ids = [self._ids[row] or row for row in rows]  # A row with no id is a group by itself.
        # A row needs two or more rows outside its group, or it has no choice to learn from.
        if len(rows) - max(Counter(ids).values()) < 2:
            return
        for round_number in range(1, ROUNDS + 1):
            pairs = _draw_pairs(self.scale(pool), rows, ids, random, self.jobs)
            loss = _nca_loss(standard, self._targets, pairs, self._task == "classify")
            previous = theta
            theta = minimize(loss, previous, STEPS_PER_ROUND).theta
            # Averaging the last two rounds reduces the noise from the choice of anchors.
            if round_number == ROUNDS:
                theta = [(old + new) / 2 for old, new in zip(previous, theta)]
            # Dividing a spread by the root of a weight multiplies the squares by the weight.
            columns = zip(initial_spreads, theta)
            self.spreads_ = [spread / exp(log_weight / 2) for spread, log_weight in columns]


def _draw_pairs(
    pool: Points, rows: list[int], ids: Sequence[object], random: Random, jobs: Jobs
) -> Pairs:
    """Draw anchors from some rows of the pool, and pair each with its nearest outside its group."""
    points = Points(take(pool.rows, rows), mismatch=pool.mismatch)
    largest_group = max(Counter(ids).values())
    k = min(NEIGHBORS_PER_ANCHOR, len(rows) - largest_group)
    count = min(ANCHORS, len(rows), 1 + MOST_DIFFERENCES // (k * points.width))
    anchors = random.sample(range(len(rows)), count)
    index = Index(points)
    index.expect(count, k)
    # An anchor finds its own group too, so the search is for that many more than k.
    most = k + largest_group
    results = parallel_map(partial(index.search, k=most), take(points.rows, anchors), jobs)
    pairs = []
    for anchor, nearest in zip(anchors, results):
        found = [row for _, duplicates in nearest for row in duplicates[:most]]
        others = [row for row in found if ids[row] != ids[anchor]]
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
