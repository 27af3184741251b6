# SPDX-License-Identifier: MIT
"""Choose k by leave-one-out cross-validation: predict each training row from all the others.

The nearest 25 rows include the nearest 1, 2, 3 and so on, so one search serves every k.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, filterfalse
from math import ceil
from typing import NamedTuple

from ..core.knn import Voter
from ..core.validation import accuracy, rmse
from ..support.checks import check_k
from ..support.processes import Executor, Jobs, parallel_map
from ..support.sequences import take
from .base import Target
from .duplicates import Groups, split_groups
from .scores import balanced_accuracy
from .voting import ClassifierFit, NeighborFit, Weights

# The largest k that is tried, unless the user gives another.
MAX_K = 25
# To save time, k="auto" scores at most this many distinct rows.
MOST_SCORED = 20_000

# A setting to try: a weighting, and a value of k.
Trial = tuple[Weights, int]


class Tuning(NamedTuple):
    """The leave-one-out score of each k. Of equally good values of k, the smallest is best."""

    best_k: int
    scores: dict[int, float]
    measure: str  # This is "accuracy", "balanced_accuracy" or "rmse".
    tested: int
    weights: Weights = "uniform"  # The scores are for these: the better, if two were tried.


def tune(
    fit: NeighborFit[Target],
    min_k: int,
    max_k: int,
    scored: Sequence[int],
    jobs: Jobs,
    executor: Executor | None = None,
) -> Tuning:
    """Score each k in a range, as far as there are rows enough, on the `scored` rows."""
    groups = split_groups(fit.points, fit.index.duplicates)
    rows_left = len(fit.points) - max(map(len, groups))
    ks = range(min_k, max(min_k, min(max_k, rows_left)) + 1)
    weightings: list[Weights] = ["uniform", "distance"] if fit.weights == "auto" else [fit.weights]
    trials = [(weights, k) for weights in weightings for k in ks]
    predictions = leave_one_out(fit, groups, trials, scored, jobs, executor)

    measure, best = rmse, min
    if isinstance(fit, ClassifierFit):
        measure, best = balanced_accuracy if fit.class_weights else accuracy, max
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
    _, largest_k = trials[-1]
    fit = replace(fit, k=check_k(largest_k, len(fit.points) - max(map(len, groups))))
    together = len(groups) == len(fit.index.duplicates)
    wanted = list(filterfalse(set(scored).isdisjoint, fit.index.duplicates))
    fit.index.expect(len(wanted), fit.k)
    results = parallel_map(
        partial(_predict_duplicates, fit, trials, together), wanted, jobs, executor
    )
    return take(dict(zip(chain(*wanted), chain(*results))), scored)


def _predict_duplicates(
    fit: NeighborFit[Target], trials: list[Trial], together: bool, rows: Sequence[int]
) -> list[list[Target]]:
    """Predict the rows that hold one point, leaving them out `together` or one at a time."""
    predict = partial(_predict_each_trial, fit, trials)
    matches = fit.index.search(fit.points.row(rows[0]), fit.k + 1)
    others = [match for match in matches if match[1][0] != rows[0]]
    if together or len(rows) == 1:
        return [predict(fit.voters(others))] * len(rows)
    [distance] = [distance for distance, group in matches if group[0] == rows[0]]
    if fit.ties == "first":
        # Only the first k duplicates can vote, so leaving out any later one has the same result.
        firsts = rows[: fit.k + 1]
        rests = [[other for other in firsts if other != row] for row in firsts]
        results = [predict(fit.voters([*others, (distance, rest)])) for rest in rests]
        return results + results[-1:] * (len(rows) - len(firsts))
    # Leaving out any of the rows that have one target has the same result.
    targets = take(fit.targets, rows)
    voters = fit.voters(others)
    by_target = {}
    for target in set(targets):
        rest = [(distance, *votes) for votes in fit.without(fit.block(rows), target)]
        by_target[target] = predict(sorted(voters + rest))
    return [by_target[target] for target in targets]


def _predict_each_trial(
    fit: NeighborFit[Target], trials: list[Trial], voters: list[Voter[Target]]
) -> list[Target]:
    targets = {target for _, target, _ in voters}
    if len(targets) == 1:  # If all the voters agree, there is no need to count.
        return [*targets] * len(trials)
    return [fit.decide(fit.votes(voters, k, weights)) for weights, k in trials]
