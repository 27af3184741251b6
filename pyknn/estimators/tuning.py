# SPDX-License-Identifier: MIT
"""Choose k by leave-one-out. One search for the largest k also serves all the smaller ones."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain, filterfalse
from math import ceil, inf
from operator import truediv
from typing import TYPE_CHECKING, Any, NamedTuple

from ..core.knn import TIE, Voter, tally, weigh_by_distance
from ..support.checks import check_k
from ..support.processes import Executor, parallel_map
from ..support.sequences import take
from . import scores
from .duplicates import Groups, together

if TYPE_CHECKING:
    from .neighbors import KNN

MAX_K = 25  # the largest k tried, unless you say otherwise
MOST_SCORED = 20_000  # different rows that "auto" goes by
WEIGHTS = ("uniform", "distance", "auto")


class Tuning(NamedTuple):
    """The leave-one-out score of each k. Of equally good values, the smallest is best."""

    best_k: int
    scores: dict[int, float]
    measure: str  # "accuracy", "balanced_accuracy" or "rmse"
    tested: int
    weights: str = "uniform"  # those that the scores are for: the better, if both were tried


def tune(
    knn: KNN, min_k: int, max_k: int, executor: Executor | None = None, scored: Sequence[int] = ()
) -> Tuning:
    """Score each k as far as the rows allow, on the `scored` rows or else on all."""
    groups = together(knn._points, knn._index.copies)
    spare = len(knn._points) - max(map(len, groups))
    ks = range(min_k, max(min_k, min(max_k, spare)) + 1)
    weightings: list[str] = ["uniform", "distance"] if knn.weights == "auto" else [knn.weights]
    scored = scored or range(len(knn._points))
    actual = take(knn._answers, scored)
    predictions = left_out(knn, groups, ks, weightings, executor, scored)
    measure, best = scores.rmse, min
    if knn._task == "classify":
        measure, best = scores.balanced_accuracy if knn.balance else scores.accuracy, max
    figures = [measure(actual, predicted) for predicted in zip(*predictions)]
    turn, place = divmod(figures.index(best(figures)), len(ks))
    by_k = dict(zip(ks, figures[turn * len(ks) :]))
    return Tuning(ks[place], by_k, measure.__name__, len(scored), weightings[turn])


def enough_rows(knn: KNN) -> list[int]:
    """Pick rows enough to choose by. Sorting makes them the same in whatever order they came."""
    records = knn._points.records
    copies = sorted(knn._index.copies, key=lambda rows: records[rows[0]])
    return sorted(chain(*copies[:: ceil(len(copies) / MOST_SCORED)]))


def left_out(
    knn: KNN,
    groups: Groups,
    ks: range,
    weightings: list[str],
    executor: Executor | None,
    scored: Sequence[int],
) -> Sequence[list[Any]]:
    """Predict some training rows without their groups: for each k, under each weighting in turn."""
    check_k(ks[-1], len(knn._points) - max(map(len, groups)))
    work = partial(_leave_out, knn, ks, weightings, len(groups) == len(knn._index.copies))
    copies = list(filterfalse(set(scored).isdisjoint, knn._index.copies))
    knn._index.expect(len(copies), ks[-1])
    predictions: list[list[Any]] = [[]] * len(knn._points)
    for rows, by_row in zip(copies, parallel_map(work, copies, knn.jobs, executor)):
        for row, by_k in zip(rows, by_row):
            predictions[row] = by_k
    return take(predictions, scored)


def _leave_out(
    knn: KNN, ks: range, weightings: list[str], all_at_once: bool, copies: Sequence[int]
) -> list[list[Any]]:
    """Predict the copies of one point, from one search."""

    def sweep(voters: list[Voter[Any]]) -> list[Any]:
        return [answer for weights in weightings for answer in knn._sweep(voters, ks, weights)]

    k = ks[-1]
    found = knn._index.search(knn._points.row(copies[0]), k + 1)
    others = [(distance, rows) for distance, rows in found if rows[0] != copies[0]]
    if all_at_once or len(copies) == 1:
        return [sweep(knn._voters(others, k))] * len(copies)
    [own] = [distance for distance, rows in found if rows[0] == copies[0]]
    if knn.ties == "first":  # leaving out a copy after the first k + 1 changes nothing
        firsts = copies[: k + 1]
        rests = [[other for other in firsts if other != row] for row in firsts]
        sweeps = [sweep(knn._voters([*others, (own, rest)], k)) for rest in rests]
        return sweeps + sweeps[-1:] * (len(copies) - len(firsts))
    answers = take(knn._answers, copies)
    voters = knn._voters(others, k)
    by_answer = {}
    for answer in set(answers):
        block = knn._without(knn._block(copies), answer)
        by_answer[answer] = sweep(sorted(voters + [(own, *vote) for vote in block]))
    return [by_answer[answer] for answer in answers]


def sweep_winners(
    knn: KNN, voters: list[Voter[Any]], ks: range, weights: str, unevenness: float
) -> list[Any]:
    """Return the winner for each k. Most need no count.

    The nearest label wins until a rival gets a vote, and for good if it then has more than all
    rivals will. A label that leads by three places still leads when two more rows join, unless
    those are worth `unevenness` times as much.
    """
    leader = voters[0][1]
    distances, _, rows = zip(*voters)
    rivals = [voter for voter in voters if voter[1] != leader]
    rival = rivals[0][0] if rivals else inf
    safe_until = sum(rows[: bisect_left(distances, rival * (1 - 2 * TIE))])
    if safe_until - 0.001 > unevenness * sum([votes for _, _, votes in rivals]):
        return [leader] * len(ks)
    winners = []
    for k in ks:
        if k > safe_until:
            reach = distances[min(k, len(distances)) - 1] * (1 + TIE)
            votes = knn._votes(voters[: bisect_right(distances, reach)], k, weights)
            by_label = tally(votes)
            totals = sorted([0, *by_label.values()])
            lead = (totals[-1] - totals[-2]) / sum(totals)
            leader = max(by_label, key=by_label.__getitem__) if lead > TIE else knn._decide(votes)
            safe_until = k + k * lead / unevenness - 0.001
        winners.append(leader)
    return winners


def sweep_averages(voters: list[Voter[float]], ks: range, weights: str, ties: str) -> list[float]:
    """Return the average for each k, from running totals.

    Rows that tie share their places, so each of those places holds their mean.

    >>> sweep_averages([(1, 10, 1), (2, 20, 1), (2, 40, 1)], range(1, 4), "uniform", "share")
    [10.0, 20.0, 23.333333333333332]
    """
    weighed = weigh_by_distance(voters) if weights == "distance" else voters
    groups: list[list[float]] = []  # the rows, the votes, and the votes times the targets
    reach = -1.0
    for (distance, target, rows), (_, _, votes) in zip(voters, weighed):
        if distance > reach or ties == "first":
            groups.append([0, 0, 0])
            reach = distance * (1 + TIE)
        groups[-1][0] += rows
        groups[-1][1] += votes
        groups[-1][2] += votes * target
    place_votes: list[float] = []
    place_totals: list[float] = []
    for rows, votes, total in groups:
        places = min(int(rows), ks[-1] - len(place_votes))
        place_votes += [votes / rows] * places
        place_totals += [total / rows] * places
    return list(map(truediv, accumulate(place_totals), accumulate(place_votes)))[ks[0] - 1 :]
