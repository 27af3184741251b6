# SPDX-License-Identifier: MIT
"""Permutation importance: how much worse k-NN predicts when one column's values are shuffled.

Shuffling keeps a column's distribution, but breaks its link with the target. If the loss does not
rise, the predictions did not depend on that column. The loss is measured on held-out rows, since
on its own training rows a model depends even on noise.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle, islice
from math import fsum
from random import Random
from typing import Any

from ..core.validation import assign_folds
from ..search.points import Points
from ..support.processes import Jobs
from ..support.sequences import other_rows, take
from .base import Task
from .catalog import KNN_KINDS, new_predictor
from .groups import split_groups
from .scalers import Scaler

# One row in this many is held out.
HOLD_OUT_ONE_IN = 4
# The number of neighbours in the model whose loss is measured.
IMPORTANCE_K = 5
# About this many predictions are shared among the columns. A small table repeats its rows.
PREDICTIONS = 4000
# However many columns there are, each gets at least this many predictions.
FEWEST_PREDICTIONS = 30


def permutation_importance(
    scaler: Scaler,
    points: Points,
    targets: Sequence[Any],
    ids: Sequence[object],
    task: Task,
    jobs: Jobs,
    random: Random,
) -> list[float]:
    """Return each column's share of the rise in loss. If none has any, the shares are equal.

    The `scaler` is fitted here, so that it does not learn from the held-out rows either.
    """
    groups = split_groups(points, points.duplicates(), ids)
    held = assign_folds(groups, HOLD_OUT_ONE_IN)[0]
    rest = other_rows(held, len(points)) or held
    scaler.fit(points.select(rest), take(targets, rest), take(ids, rest))
    scaled = scaler.scale(points)
    knn = new_predictor(KNN_KINDS[task], k=min(IMPORTANCE_K, len(rest)), jobs=jobs)
    knn.train(scaled.select(rest), take(targets, rest))

    count = max(FEWEST_PREDICTIONS, PREDICTIONS // points.width)
    rows = list(islice(cycle(held), count))
    actual = take(targets, rows)

    # A score falls in proportion as the loss rises: the error rate, or the mean squared error.
    queries = scaled.select(rows)
    unshuffled = knn.score(queries, actual)
    rises = []
    for index, column in enumerate(queries.columns):
        columns = list(queries.columns)
        columns[index] = random.sample(list(column), count)
        rises.append(max(0, unshuffled - knn.score(Points(columns=columns), actual)))
    total = fsum(rises)
    return [rise / total if total else 1 / len(rises) for rise in rises]
