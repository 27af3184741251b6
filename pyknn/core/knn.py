# SPDX-License-Identifier: MIT
"""k-nearest neighbours: a new point takes the label that wins a vote among the points near it.

Read this file from the top. `classify` is the whole algorithm, and its steps follow in order.
The last section settles ties, and can be skipped.

>>> heights = [[150], [160], [180], [190]]
>>> classify([185], heights, ["short", "short", "tall", "tall"], k=3)
'tall'
"""

from collections.abc import Iterable, Sequence
from heapq import nsmallest
from math import dist, fsum
from typing import Any, Callable, Optional, TypeVar

Point = Sequence[float]
Distance = Callable[[Point, Point], float]
# A label is anything that can be sorted, such as text or a number.
Label = TypeVar("Label", bound=Any)
# A neighbour is a known point's distance from the query, and its label.
Neighbors = list[tuple[float, Label]]
# A voter is a neighbour with a number of votes. That is 1, unless some are to count for more.
Voter = tuple[float, Label, float]
# A function that changes the votes, such as `weigh_by_distance` below. None changes nothing.
Weigh = Optional[Callable[[list[Voter[Label]]], list[Voter[Label]]]]


def classify(
    query: Point,
    points: Sequence[Point],
    labels: Sequence[Label],
    k: int,
    distance: Distance = dist,
    weigh: Weigh[Label] = None,
) -> Label:
    """Return the commonest label among the k points nearest to the query.

    The last two arguments can be left out. Then the distance is Euclidean, the length of a
    straight line, and every neighbour's vote counts equally.

    >>> classify([0, 0], [[1, 1.1], [1, 1], [0, 0], [0, 0.1]], ["A", "A", "B", "B"], k=3)
    'B'
    """
    distances = [distance(point, query) for point in points]
    neighbors = nearest(distances, labels, k)
    voters = give_votes(neighbors, k, weigh)
    return winner(voters)


def nearest(distances: Sequence[float], labels: Iterable[Label], k: int) -> Neighbors[Label]:
    """Return the k smallest distances with their labels, and any that tie with the last of them.

    >>> nearest([3.0, 1.0, 2.0], ["a", "b", "c"], k=2)
    [(1.0, 'b'), (2.0, 'c')]
    """
    kth_distance = nsmallest(k, distances)[-1]
    radius = with_tolerance(kth_distance)  # This is a hair larger, to allow for rounding.
    return sorted([pair for pair in zip(distances, labels) if pair[0] <= radius])


def give_votes(neighbors: Neighbors[Label], k: int, weigh: Weigh[Label]) -> list[Voter[Label]]:
    """Give each neighbour one vote, and then let `weigh` adjust the votes if it is given.

    >>> give_votes([(1.0, "b"), (2.0, "c")], k=2, weigh=None)
    [(1.0, 'b', 1.0), (2.0, 'c', 1.0)]
    """
    voters = [(distance, label, 1.0) for distance, label in neighbors]
    if len(voters) > k:  # Some points tie for k-th nearest. See "Ties", at the end.
        voters = share_places(voters, k)
    if weigh:
        voters = weigh(voters)
    return voters


def winner(voters: list[Voter[Label]]) -> Label:
    """Return the label with the most votes.

    >>> winner([(1.0, "a", 1), (2.0, "b", 1), (3.0, "b", 1)])
    'b'
    """
    best = leaders(voters)
    if len(best) > 1:  # See "Ties", at the end.
        return break_tie(best, voters)
    return best[0]


def leaders(voters: list[Voter[Label]]) -> list[Label]:
    """List the labels that have the most votes. Usually there is only one.

    >>> leaders([(1.0, "a", 1), (2.0, "b", 1), (3.0, "b", 1)])
    ['b']
    """
    totals = tally(voters)
    most = max(totals.values())
    return [label for label in totals if with_tolerance(totals[label]) >= most]


def tally(voters: list[Voter[Label]]) -> dict[Label, float]:
    """Add up each label's votes.

    >>> tally([(1.0, "a", 1), (2.0, "b", 1), (3.0, "b", 1)])
    {'a': 1, 'b': 2}
    """
    totals: dict[Label, float] = {}
    for _, label, votes in voters:
        totals[label] = totals.get(label, 0) + votes
    return totals


# Two variations: predicting a number, and letting nearer points count for more.


def regress(
    query: Point,
    points: Sequence[Point],
    targets: Sequence[float],
    k: int,
    distance: Distance = dist,
    weigh: Weigh[float] = None,
) -> float:
    """Return the mean target of the k points nearest to the query.

    >>> regress([0.4], [[0], [1], [9]], [10, 20, 90], k=2)
    15.0
    """
    distances = [distance(point, query) for point in points]
    neighbors = nearest(distances, targets, k)
    voters = give_votes(neighbors, k, weigh)
    return average(voters)


def average(voters: list[Voter[float]]) -> float:
    """Return the mean of the voters' targets, weighted by their votes.

    >>> average([(1.0, 10, 3), (2.0, 30, 1)])
    15.0
    """
    total = fsum([target * votes for _, target, votes in voters])
    return total / fsum([votes for _, _, votes in voters])


def weigh_by_distance(voters: list[Voter[Label]]) -> list[Voter[Label]]:
    """Make a point twice as far away count half as much. An exact match outvotes all others.

    >>> classify([0], [[1], [5], [6]], ["a", "b", "b"], k=3, weigh=weigh_by_distance)
    'a'
    """
    shortest = voters[0][0]
    weighed = []
    for distance, label, votes in voters:
        if distance > shortest:
            votes *= shortest / distance
        weighed.append((distance, label, votes))
    return weighed


# Ties. You can skip this section: it only makes sure that the order of the points never
# changes a prediction.

# Two numbers that differ by less than this fraction count as equal, to allow for rounding.
TIE = 1e-9


def with_tolerance(number: float) -> float:
    """Return the largest number that counts as equal to this one.

    >>> 0.1 + 0.2 <= 0.3, 0.1 + 0.2 <= with_tolerance(0.3)
    (False, True)
    """
    return number * (1 + TIE)


def break_tie(best: list[Label], voters: list[Voter[Label]]) -> Label:
    """Of labels with equal votes, choose the one with the nearest voter, then the smallest.

    >>> break_tie(["a", "z"], [(1.0, "z", 1), (2.0, "a", 1)])
    'z'
    """
    supporters = [(distance, label) for distance, label, _ in voters if label in best]
    radius = with_tolerance(min(supporters)[0])
    return min([label for distance, label in supporters if distance <= radius])


def share_places(voters: list[Voter[Label]], k: int) -> list[Voter[Label]]:
    """Fill k places in the vote, nearest first. Voters that tie for the last places share them.

    Below, b, c and d share two places, so each has 2/3 of a vote where a has 1. All the votes
    are then multiplied by 3, because whole numbers add up with no rounding error.

    >>> share_places([(1, "a", 1), (2, "b", 1), (2, "c", 1), (2, "d", 1)], k=3)
    [(1, 'a', 3), (2, 'b', 2), (2, 'c', 2), (2, 'd', 2)]
    """
    last = last_place(voters, k)
    radius = with_tolerance(last)
    closer = []
    tied = []
    places_left: float = k
    sharers: float = 0
    for distance, label, votes in voters:
        if distance > radius:
            break
        if with_tolerance(distance) < last:
            closer.append((distance, label, votes))
            places_left -= votes
        else:
            tied.append((last, label, votes))
            sharers += votes
    whole = [(distance, label, votes * sharers) for distance, label, votes in closer]
    shared = [(distance, label, votes * places_left) for distance, label, votes in tied]
    return whole + shared


def last_place(voters: list[Voter[Label]], k: int) -> float:
    """Return the distance of the k-th point. A voter with 2 votes stands for 2 equal points.

    >>> last_place([(1.0, "a", 2), (5.0, "b", 1), (9.0, "c", 1)], k=3)
    5.0
    """
    points: float = 0
    for distance, _, votes in voters:
        points += votes
        if points >= k:
            return distance
    return voters[-1][0]
