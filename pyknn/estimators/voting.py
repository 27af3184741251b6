# SPDX-License-Identifier: MIT
"""A fitted k-NN model. An index proposes candidate rows, and core/knn.py does the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import fsum, inf, sqrt
from typing import Callable, Literal, Union

from ..core import knn
from ..core.knn import Distance, Voter, Weigh, weigh_by_distance
from ..search.candidates import check_distance
from ..search.index import Index
from ..search.points import Points
from ..support.checks import Vector
from ..support.errors import DataError
from ..support.sequences import take
from .base import JSON, Fit, Target

Weights = Union[Literal["uniform", "distance", "auto"], Callable[[float], float]]
Ties = Literal["share", "first"]
# Each distance comes with the rows that hold one distinct point at that distance.
Matches = Iterable[tuple[float, Sequence[int]]]
# The rows of one distinct point can vote as a block: each target, and its number of votes.
Block = list[tuple[Target, int]]

# If the candidates include more duplicate rows than this, they vote in blocks, which is faster.
MOST_SEPARATE_DUPLICATES = 20


@dataclass
class NeighborFit(Fit[Target]):
    """The training data, an index to search it, and the rules of the vote."""

    points: Points
    targets: list[Target]
    make_index: Callable[[Points], Index]
    k: int
    weights: Weights
    ties: Ties
    class_weights: dict[Target, float]  # This is empty unless the classes are balanced.
    always_by_row: bool  # The scan never uses blocks, so that the core sees every row.

    def __post_init__(self) -> None:
        self.index = self.make_index(self.points)
        self.blocks: dict[int, Block[Target]] = {}  # This is a cache, by each point's first row.

    def predict(self, point: Vector) -> Target:
        """Give the candidate rows to the core's `classify` or `regress`."""
        query, points, groups = self.index.candidates(point, self.k)
        distance = self.index.distance
        duplicates = sum(map(len, groups)) - len(groups)
        if duplicates > MOST_SEPARATE_DUPLICATES and not self.always_by_row:
            matches = zip([distance(point, query) for point in points], groups)
            return self.decide(self.poll(matches))
        rows = [row for group in groups for row in group]
        if duplicates:
            points = [point for point, group in zip(points, groups) for _ in group]
        if self.ties == "first":
            by_row = dict(zip(rows, points))
            measured = [(distance(by_row[row], query), row) for row in rows]
            rows = [row for _, row in first_rows(measured, self.k)]
            points = take(by_row, rows)
        weigh = partial(weigh_votes, self.weights, self.class_weights, self.ties)
        return self.run_core(query, points, take(self.targets, rows), distance, weigh)

    def poll(self, matches: Matches) -> list[Voter[Target]]:
        """Return the weighted votes of the k nearest among some matches."""
        return self.votes(self.voters(matches), self.k, self.weights)

    def voters(
        self, matches: Matches, left_out: Mapping[int, list[int]] = {}
    ) -> list[Voter[Target]]:
        """List the matching rows as voters, nearest first, with one vote for each row.

        `left_out` has any rows that may not vote, listed under the first row of their point.
        """
        voters: list[Voter[Target]] = []
        measured = []
        for distance, rows in matches:
            barred = left_out.get(rows[0], ())
            if self.ties == "first":
                allowed = set(rows[: self.k + len(barred)]).difference(barred)
                measured += [(distance, row) for row in allowed]
            elif len(barred) < len(rows):
                block = self.block(rows)
                if barred:
                    block = self.without(block, take(self.targets, barred))
                for target, votes in block:
                    voters.append((distance, target, votes))
        if self.ties == "first":
            return [(d, self.targets[row], 1) for d, row in first_rows(measured, self.k)]
        return sorted(voters)

    def block(self, rows: Sequence[int]) -> Block[Target]:
        """Merge the votes of the rows that hold one point."""
        if len(rows) == 1:
            return [(self.targets[rows[0]], 1)]
        if rows[0] not in self.blocks:
            self.blocks[rows[0]] = self.merge(take(self.targets, rows))
        return self.blocks[rows[0]]

    def votes(self, voters: list[Voter[Target]], k: int, weights: Weights) -> list[Voter[Target]]:
        """Keep the k nearest of some sorted voters, and weigh their votes."""
        kept = knn.share_places(voters, k) if self.ties == "share" else voters[:k]
        return weigh_votes(weights, self.class_weights, self.ties, kept)

    def vote_shares(self, point: Vector) -> list[tuple[float, int, float]]:
        """Return the distance, the row and the share of the vote of each neighbour."""
        nearest = separate_rows(self.index.search(point, self.k), None)
        if self.ties == "first":
            nearest = first_rows(nearest, self.k)
        voters = [(distance, self.targets[row], 1.0) for distance, row in nearest]
        votes = [votes for _, _, votes in self.votes(voters, self.k, self.weights)]
        total = fsum(votes)
        return [(*neighbor, vote / total) for neighbor, vote in zip(nearest, votes) if vote]

    def summary(self, names: Sequence[str]) -> JSON:
        return {"k": self.k, "weights": self.weights}

    def to_json(self) -> JSON:
        return {"answers": self.targets}

    def run_core(
        self,
        query: Vector,
        points: Sequence[Vector],
        targets: Sequence[Target],
        distance: Distance,
        weigh: Weigh[Target],
    ) -> Target:
        """Call the core's function for this task."""
        raise NotImplementedError

    def decide(self, voters: list[Voter[Target]]) -> Target:
        """Turn weighted votes into a prediction."""
        raise NotImplementedError

    def merge(self, targets: Sequence[Target]) -> Block[Target]:
        """Make a block that votes as rows with these targets would."""
        raise NotImplementedError

    def without(self, block: Block[Target], targets: Sequence[Target]) -> Block[Target]:
        """Take some rows, which have these targets, out of a block."""
        raise NotImplementedError


class ClassifierFit(NeighborFit[Target]):
    """Predicts the label that wins the vote."""

    @cached_property
    def classes(self) -> list[Target]:
        """The distinct labels, in order."""
        return sorted(set(self.targets))

    def run_core(
        self,
        query: Vector,
        points: Sequence[Vector],
        targets: Sequence[Target],
        distance: Distance,
        weigh: Weigh[Target],
    ) -> Target:
        return knn.classify(query, points, targets, self.k, distance, weigh)

    def decide(self, voters: list[Voter[Target]]) -> Target:
        return knn.winner(voters)

    def predict_with_probabilities(self, point: Vector) -> tuple[Target, list[float]]:
        voters = self.poll(self.index.search(point, self.k))
        totals = knn.tally(voters)
        total = fsum(totals.values())
        return knn.winner(voters), [totals.get(label, 0) / total for label in self.classes]

    def merge(self, targets: Sequence[Target]) -> Block[Target]:
        return list(Counter(targets).items())

    def without(self, block: Block[Target], targets: Sequence[Target]) -> Block[Target]:
        return list((Counter(dict(block)) - Counter(targets)).items())


class RegressorFit(NeighborFit[float]):
    """Predicts the weighted mean of the neighbours' targets."""

    def run_core(
        self,
        query: Vector,
        points: Sequence[Vector],
        targets: Sequence[float],
        distance: Distance,
        weigh: Weigh[float],
    ) -> float:
        return knn.regress(query, points, targets, self.k, distance, weigh)

    def decide(self, voters: list[Voter[float]]) -> float:
        return knn.average(voters)

    def merge(self, targets: Sequence[float]) -> Block[float]:
        return [(fsum(targets) / len(targets), len(targets))]

    def without(self, block: Block[float], targets: Sequence[float]) -> Block[float]:
        [(mean, count)] = block
        left = count - len(targets)
        return [(mean + (mean * len(targets) - fsum(targets)) / left, left)]


def weigh_votes(
    weights: Weights, class_weights: dict[Target, float], ties: Ties, voters: list[Voter[Target]]
) -> list[Voter[Target]]:
    """Apply the settings `weights`, `balance` and `ties` to the votes of the k nearest rows.

    >>> weigh_votes("distance", {"a": 1, "b": 3}, "share", [(1.0, "a", 1), (2.0, "b", 1)])
    [(1.0, 'a', 1), (2.0, 'b', 1.5)]
    """
    check_distance(voters[-1][0])
    if weights == "distance":
        voters = weigh_by_distance(voters)
    elif callable(weights):
        voters = [(distance, label, votes * weights(distance)) for distance, label, votes in voters]
        amounts = [votes for _, _, votes in voters]
        if min(amounts) < 0 or not 0 < sum(amounts) < inf:
            raise DataError("the weights of the k nearest must be 0 or more, finite, and not all 0")
    if class_weights:
        voters = [(d, label, votes * class_weights[label]) for d, label, votes in voters]
    if ties == "first":
        # With all the voters equally near, the core gives a tied vote to the smallest label.
        voters = [(0.0, label, votes) for _, label, votes in voters]
    return voters


def separate_rows(matches: Matches, most: int | None) -> list[tuple[float, int]]:
    """List (distance, row) in order, with at most so many rows of each distinct point."""
    return sorted([(distance, row) for distance, rows in matches for row in rows[:most]])


def first_rows(measured: list[tuple[float, int]], k: int) -> list[tuple[float, int]]:
    """Keep exactly k of some (distance, row) pairs. Of equally near rows, the earliest stay."""
    return sorted([(exact_root(distance), row) for distance, row in measured])[:k]


def exact_root(distance: float) -> float:
    """Remove the rounding error from a distance whose square is a whole number.

    Before Python 3.10, `math.dist` can give two equal distances a different last digit.
    """
    if distance > 1e6:  # The square of a larger distance has too few digits left to tell.
        return distance
    root = sqrt(round(distance * distance))
    return root if abs(root - distance) <= 1e-15 * distance else distance
