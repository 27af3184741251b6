# SPDX-License-Identifier: MIT
"""Choose k by leave-one-out cross-validation: predict each training row from all the others.

The nearest 25 rows include the nearest 1, 2, 3 and so on, so one search serves every k. Rows that
belong together (see groups.py) are left out together.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from functools import partial
from itertools import chain, filterfalse
from math import ceil
from typing import NamedTuple

from ..core.validation import accuracy, rmse
from ..support.checks import Vector, check_k
from ..support.processes import Executor, Jobs, parallel_map
from ..support.sequences import other_rows, take
from .base import Target
from .groups import Groups, Relations, split_groups
from .scores import balanced_accuracy
from .voting import NONE_LEFT_OUT, ClassifierFit, LeftOut, NeighborFit, Trial, Weights

# The largest k that is tried, unless the user gives another.
MAX_K = 25
# To save time, k="auto" scores at most this many distinct rows.
MOST_SCORED = 20_000


class Tuning(NamedTuple):
    """The leave-one-out score of each k. Of equally good values of k, the smallest is best."""

    best_k: int
    scores: dict[int, float]
    measure: str  # This is "accuracy", "balanced_accuracy" or "rmse".
    tested: int
    weights: Weights = "uniform"  # This weighting scored best, and `scores` are for it.


def tune(
    fit: NeighborFit[Target],
    ks: range,
    relations: Relations,
    scored: Sequence[int],
    jobs: Jobs,
    executor: Executor | None = None,
) -> Tuning:
    """Score each k, as far as there are rows enough, on the `scored` rows.

    In a time series only the latest rows are scored, and they are left out all at once.
    """
    if relations.latest:
        groups: Groups = [relations.latest]
        scored = sorted(set(scored).intersection(relations.latest)) or relations.latest
    else:
        groups = split_groups(fit.points, fit.index.duplicates, relations.ids)
    rows_left = len(fit.points) - max(map(len, groups))
    ks = ks[: max(1, rows_left - ks[0] + 1)]  # Drop any k that is more than the rows left.
    weightings: list[Weights] = ["uniform", "distance"] if fit.weights == "auto" else [fit.weights]
    trials = [(weights, k) for weights in weightings for k in ks]
    predictions = leave_one_out(fit, groups, trials, scored, jobs, executor)

    measure, best = rmse, min
    if isinstance(fit, ClassifierFit):
        measure = balanced_accuracy if fit.class_weights else accuracy
        best = max
    actual = take(fit.targets, scored)
    scores = dict(zip(trials, [measure(actual, predicted) for predicted in zip(*predictions)]))
    weights, best_k = best(scores, key=scores.__getitem__)
    by_k = {k: scores[weights, k] for k in ks}
    return Tuning(best_k, by_k, measure.__name__, len(scored), weights)


def sample_rows(fit: NeighborFit[Target]) -> list[int]:
    """Pick the rows that k="auto" scores. Sorting the points makes row order irrelevant."""
    duplicates = sorted(fit.index.duplicates, key=lambda rows: fit.points.records[rows[0]])
    stride = ceil(len(duplicates) / MOST_SCORED)
    return sorted(chain(*duplicates[::stride]))


def leave_one_out(
    fit: NeighborFit[Target],
    groups: Groups,
    trials: list[Trial],
    scored: Sequence[int],
    jobs: Jobs,
    executor: Executor | None,
) -> Sequence[list[Target]]:
    """For each scored row, list its prediction under each trial, made without the row's group."""
    largest_group = max(map(len, groups))
    fit = copy(fit)
    fit.k = check_k(trials[-1][1], len(fit.points) - largest_group)
    # A point is known by the first row that holds it.
    point_of = {row: rows[0] for rows in fit.index.duplicates for row in rows}
    # Only the groups that have a scored row need to be left out.
    groups = list(filterfalse(set(scored).isdisjoint, groups))
    # Leaving out two groups with the same points and roles gives the same predictions, so only
    # one group is predicted for each such key.
    roles = _roles(fit, largest_group)
    keys = [tuple([(point_of[row], roles[row]) for row in group]) for group in groups]
    group_by_key = dict(zip(keys, groups))

    wanted = set(take(point_of, scored))
    fit.index.expect(len(wanted), fit.k)  # Knowing how many searches follow, it picks an engine.
    work = partial(_leave_group_out, fit, trials, point_of, wanted, jobs)
    results = parallel_map(work, list(group_by_key.values()), jobs, executor)
    result_by_key = dict(zip(group_by_key, results))
    key_of = {row: key for key, group in zip(keys, groups) for row in group}
    # A group's result has the predictions for each of its points.
    return [result_by_key[key_of[row]][point_of[row]] for row in scored]


def _roles(fit: NeighborFit[Target], largest_group: int) -> Sequence[object] | dict[int, int]:
    """Give each row a role, so that duplicates with one role have the same effect on any vote.

    Usually that is the row's target: it does not matter which of two equal rows is left out.
    But if ties go to the first rows, their order matters. The role is then the row's position
    among its duplicates. Those past a certain position can never vote, so they share one role.
    """
    if fit.ties == "share":
        return fit.targets
    last = fit.k + largest_group
    return {row: min(n, last) for rows in fit.index.duplicates for n, row in enumerate(rows)}


def _leave_group_out(
    fit: NeighborFit[Target],
    trials: list[Trial],
    point_of: dict[int, int],
    wanted: set[int],
    jobs: Jobs,
    group: Sequence[int],
) -> dict[int, list[Target]]:
    """Predict the `wanted` points of one group, from the rows outside it."""
    left_out = defaultdict(list)
    for row in group:
        left_out[point_of[row]].append(row)
    points = list(wanted.intersection(left_out))
    queries = map(fit.points.row, points)
    # Each search must find enough extra neighbours to make up for those in the group. For a
    # large group, it is faster to index the other rows afresh.
    if len(left_out) ** 2 <= len(fit.points):
        return dict(zip(points, map(partial(_predict_each_trial, fit, trials, left_out), queries)))
    fit = fit.select(other_rows(group, len(fit.points)))
    fit.index.expect(len(points), fit.k)
    work = partial(_predict_each_trial, fit, trials, NONE_LEFT_OUT)
    return dict(zip(points, parallel_map(work, list(queries), jobs)))


def _predict_each_trial(
    fit: NeighborFit[Target], trials: list[Trial], left_out: LeftOut, query: Vector
) -> list[Target]:
    """Search once, and hold a vote for each trial."""
    voters = fit.voters(fit.index.search(query, fit.k + len(left_out)), left_out)
    return fit.predict_each(voters, trials)
