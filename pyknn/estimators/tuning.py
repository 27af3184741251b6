# SPDX-License-Identifier: MIT
"""Choose k by leave-one-out. One search for the largest k also serves all the smaller ones."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from operator import truediv
from typing import TYPE_CHECKING, Any, NamedTuple

from ..core.knn import TIE, Voter, tally, weigh_by_distance
from ..support import scores
from ..support.checks import check_count, check_k
from ..support.copies import together
from ..support.processes import Executor, parallel_map

if TYPE_CHECKING:
    from .neighbors import KNN

MAX_K = 25  # the largest k tried, unless you say otherwise


class Tuning(NamedTuple):
    """The leave-one-out score of each k. Of equally good values, the smallest is best."""

    best_k: int
    scores: dict[int, float]
    measure: str  # "accuracy" or "rmse"
    tested: int


def tune(knn: KNN, max_k: int = MAX_K, executor: Executor | None = None) -> Tuning:
    """Score every k up to `max_k`, or as far as the rows allow."""
    groups = together(knn._points, knn._index.copies)
    spare = len(knn._points) - max(map(len, groups))
    ks = range(1, max(1, min(check_count("max_k", max_k), spare)) + 1)
    by_k = zip(*left_out(knn, groups, ks, executor))
    found = {k: knn._measure(knn._answers, predicted) for k, predicted in zip(ks, by_k)}
    best = min if knn._measure is scores.rmse else max
    return Tuning(best(ks, key=found.__getitem__), found, knn._measure.__name__, len(knn._points))


def left_out(
    knn: KNN, groups: Sequence[Sequence[int]], ks: range, executor: Executor | None
) -> list[list[Any]]:
    """Predict each training row without its group, for each k."""
    check_k(ks[-1], len(knn._points) - max(map(len, groups)))
    copies = knn._index.copies
    knn._index.expect(len(copies), ks[-1])
    work = partial(_leave_out, knn, ks, len(groups) == len(copies))
    predictions: list[list[Any]] = [[]] * len(knn._points)
    for rows, by_row in zip(copies, parallel_map(work, copies, knn.jobs, executor)):
        for row, by_k in zip(rows, by_row):
            predictions[row] = by_k
    return predictions


def _leave_out(knn: KNN, ks: range, all_at_once: bool, copies: Sequence[int]) -> list[list[Any]]:
    """Predict the copies of one point, from one search."""
    k = ks[-1]
    found = knn._index.search(knn._points.rows[copies[0]], k + 1)
    others = [(distance, rows) for distance, rows in found if rows[0] != copies[0]]
    if all_at_once or len(copies) == 1:
        return [knn._sweep(knn._voters(others, k), ks, knn.weights)] * len(copies)
    [own] = [distance for distance, rows in found if rows[0] == copies[0]]
    sweeps: dict[Any, list[Any]] = {}  # copies that are alike get the same predictions
    predictions = []
    for turn, row in enumerate(copies):
        answer = knn._answers[row]
        alike = answer if knn.ties == "share" else min(turn, k)
        if alike not in sweeps:
            if knn.ties == "share":
                block = knn._without(knn._block(copies), answer)
                voters = sorted(knn._voters(others, k) + [(own, *vote) for vote in block])
            else:
                rest = [other for other in copies[: k + 1] if other != row]
                voters = knn._voters([*others, (own, rest)], k)
            sweeps[alike] = knn._sweep(voters, ks, knn.weights)
        predictions.append(sweeps[alike])
    return predictions


def sweep_winners(knn: KNN, voters: list[Voter[Any]], ks: range, weights: str) -> list[Any]:
    """Return the winner for each k. Most need no count.

    The nearest label wins until a rival gets a vote, and a label that leads by three places
    still leads when two more rows join.
    """
    leader = voters[0][1]
    rivals = [distance for distance, label, _ in voters if label != leader]
    if not rivals:
        return [leader] * len(ks)
    unopposed = rivals[0] * (1 - 2 * TIE)
    safe_until = sum([votes for distance, _, votes in voters if distance < unopposed])
    winners = []
    for k in ks:
        if k > safe_until:
            votes = knn._votes(voters, k, weights)
            leader = knn._decide(votes)
            totals = sorted([0, *tally(votes).values()])
            lead = (totals[-1] - totals[-2]) / sum(totals)
            safe_until = k + k * lead - 0.001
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
