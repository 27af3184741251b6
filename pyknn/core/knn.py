# SPDX-License-Identifier: MIT
"""k-nearest neighbours: a new point takes the label that wins a vote among the points near it.

Read this file from the top. `classify` is the whole algorithm, and the rest are its steps.
"""

from collections.abc import Iterable, Sequence
from heapq import nsmallest
from math import dist, fsum
from typing import Any, TypeVar

Point = Sequence[float]
Label = TypeVar("Label", bound=Any)  # anything that sorts
Voter = tuple[float, Label, float]  # its distance from the query, its label, and its votes

TIE = 1e-9  # numbers within this share of each other differ only by rounding, so they tie


def classify(query: Point, points: Sequence[Point], labels: Sequence[Label], k: int) -> Label:
    """Return the commonest label among the k points nearest to the query.

    >>> classify([0, 0], [[1, 1.1], [1, 1], [0, 0], [0, 0.1]], ["A", "A", "B", "B"], k=3)
    'B'
    """
    distances = [dist(query, point) for point in points]
    neighbors = nearest(distances, labels, k)
    voters = [(distance, label, 1.0) for distance, label in neighbors]
    return winner(share_places(voters, k))


def nearest(
    distances: Sequence[float], labels: Iterable[Label], k: int
) -> list[tuple[float, Label]]:
    """Keep the k nearest, and any that tie with the last of them. The nearest comes first.

    >>> nearest([3.0, 1.0, 2.0, 2.0], "abcd", k=2)
    [(1.0, 'b'), (2.0, 'c'), (2.0, 'd')]
    """
    reach = nsmallest(k, distances)[-1] * (1 + TIE)
    return sorted([pair for pair in zip(distances, labels) if pair[0] <= reach])


def share_places(voters: list[Voter[Label]], k: int) -> list[Voter[Label]]:
    """Give out k places, nearest first. Points that tie for the last places share them.

    So the order of the points never matters. A voter comes with one vote for each point
    that it stands for. If three points share two places, each is worth 2/3 of a place.
    Counting in thirds keeps all the votes whole numbers, which add up exactly:

    >>> share_places([(1, "a", 1), (2, "b", 1), (2, "c", 1), (2, "d", 1)], k=3)
    [(1, 'a', 3), (2, 'b', 2), (2, 'c', 2), (2, 'd', 2)]
    """
    seen: float = 0
    for distance, _, votes in voters:
        edge = distance  # in the end, the distance of the k-th point
        seen += votes
        if seen >= k:
            break

    closer = []
    tied = []
    places_left: float = k
    sharing: float = 0
    for distance, label, votes in voters:
        if distance < edge * (1 - TIE):
            closer.append((distance, label, votes))
            places_left -= votes
        elif distance <= edge * (1 + TIE):
            tied.append((edge, label, votes))
            sharing += votes

    whole_places = [(distance, label, votes * sharing) for distance, label, votes in closer]
    shared_places = [(distance, label, votes * places_left) for distance, label, votes in tied]
    return whole_places + shared_places


def winner(voters: list[Voter[Label]]) -> Label:
    """Settle the vote. A tie goes to the label with the nearest voter, then to the smallest.

    >>> winner([(1.0, "z", 1), (2.0, "a", 1)])
    'z'
    """
    best = leaders(voters)
    if len(best) == 1:
        return best[0]
    distances = [distance for distance, label, _ in voters if label in best]
    reach = min(distances) * (1 + TIE)
    return min(label for distance, label, _ in voters if label in best and distance <= reach)


def leaders(voters: list[Voter[Label]]) -> list[Label]:
    """Return the labels with the most votes."""
    totals = tally(voters)
    enough = max(totals.values()) * (1 - TIE)
    return [label for label in totals if totals[label] >= enough]


def tally(voters: list[Voter[Label]]) -> dict[Label, float]:
    """Add up each label's votes.

    >>> tally([(1.0, "a", 2), (2.0, "b", 1), (3.0, "a", 1)])
    {'a': 3, 'b': 1}
    """
    totals: dict[Label, float] = {}
    for _, label, votes in voters:
        totals[label] = totals.get(label, 0) + votes
    return totals


# Two variations: nearer points can count for more, and the answer can be a number.


def weigh_by_distance(voters: list[Voter[Label]]) -> list[Voter[Label]]:
    """Make a point twice as far away count half as much. An exact match outvotes all others.

    >>> weigh_by_distance([(2.0, "a", 1), (4.0, "b", 1)])
    [(2.0, 'a', 1), (4.0, 'b', 0.5)]
    """
    shortest = voters[0][0]
    weighed = []
    for distance, label, votes in voters:
        if distance > shortest:
            votes *= shortest / distance
        weighed.append((distance, label, votes))
    return weighed


def average(voters: list[Voter[float]]) -> float:
    """Use in place of `winner` when the labels are quantities: that is k-NN regression.

    >>> average([(1.0, 10, 3), (2.0, 30, 1)])
    15.0
    """
    total = fsum([value * votes for _, value, votes in voters])
    return total / fsum([votes for _, _, votes in voters])
