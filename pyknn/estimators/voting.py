# SPDX-License-Identifier: MIT
"""A fitted k-NN model. An index proposes candidate rows, and core/knn.py does the rest.

A *point* is a list of feature values, so duplicate rows hold the same point. A *voter* is a tuple
of (distance, target, votes).

Usually the candidates go straight to the core's `classify` or `regress`. If they include many
duplicates, the rows of each distinct point first merge into a *block*, which has one vote for each
row. The blocks then go through the same steps of the core: `share_places`, and `winner` or
`average`. So a point that a million rows hold costs no more time than any other.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, repeat
from math import fsum, inf, sqrt
from operator import mul
from typing import Callable, Literal, Union

from ..core import knn
from ..core.knn import Voter, weigh_by_distance
from ..search.candidates import check_distance
from ..search.index import Index
from ..search.points import Points
from ..support.checks import Vector
from ..support.errors import DataError
from ..support.sequences import take
from .base import JSON, Fit, Target

Weights = Union[Literal["uniform", "distance", "auto"], Callable[[float], float]]
Ties = Literal["share", "first"]
# A setting to try: a weighting, and a value of k.
Trial = tuple[Weights, int]
# Each match is a distance, with the rows that hold one distinct point at that distance.
Matches = Iterable[tuple[float, Sequence[int]]]
# The rows that may not vote, listed under the first row that holds the same point. If rows 0 and 2
# are duplicates, then {0: [2]} leaves row 2 out.
LeftOut = Mapping[int, Sequence[int]]
# Duplicate rows can vote as one block, which has the number of votes for each target.
Block = dict[Target, int]

# Only leave-one-out cross-validation keeps any rows from voting.
NONE_LEFT_OUT: LeftOut = {}
# If the candidates include more duplicate rows than this, they vote in blocks, which is faster.
MOST_SEPARATE_DUPLICATES = 5


class NeighborFit(Fit[Target]):
    """The training data, an index to search it, and the rules of the vote."""

    def __init__(
        self,
        points: Points,
        targets: list[Target],
        make_index: Callable[[Points], Index],
        k: int,
        weights: Weights,
        ties: Ties,
        class_weights: dict[Target, float],
        always_by_row: bool,
    ) -> None:
        self.points = points
        self.targets = targets
        self.make_index = make_index
        self.index = make_index(points)
        self.k = k
        self.weights = weights
        self.ties = ties
        self.class_weights = class_weights  # This is empty unless the classes are balanced.
        self.always_by_row = always_by_row  # If true, duplicates never merge into blocks.
        self.blocks: dict[int, Block[Target]] = {}  # This is a cache, by each point's first row.

    def select(self, rows: Sequence[int]) -> NeighborFit[Target]:
        """Return a fit with the same rules, to some of the training rows."""
        targets = list(take(self.targets, rows))
        rules = (self.k, self.weights, self.ties, self.class_weights, self.always_by_row)
        return type(self)(self.points.select(rows), targets, self.make_index, *rules)

    def predict(self, point: Vector) -> Target:
        """Give the candidate rows to the core's `classify` or `regress`."""
        # The index gives each distinct point once, with a list of the rows that hold it.
        query, distinct, row_lists = self.index.candidates(point, self.k)
        distances = map(self.index.distance, distinct, repeat(query))  # This measures on demand.
        duplicates = sum(map(len, row_lists)) - len(row_lists)
        if duplicates > MOST_SEPARATE_DUPLICATES and not self.always_by_row:
            voters = self.voters(sorted(zip(distances, row_lists)))
            [prediction] = self.predict_each(voters, [(self.weights, self.k)])
            return prediction
        rows = list(chain(*row_lists))
        points = distinct
        if duplicates:
            points = [point for point, holders in zip(distinct, row_lists) for _ in holders]
        if self.ties == "first":
            point_of = dict(zip(rows, points))
            rows = [row for _, row in self.earliest(zip(distances, row_lists))]
            points = take(point_of, rows)
        return self.run_core(query, points, [self.targets[row] for row in rows])

    def predict_each(self, voters: list[Voter[Target]], trials: list[Trial]) -> list[Target]:
        """Hold a vote among some sorted voters, once for each trial."""
        targets = {target for _, target, _ in voters}
        if len(targets) == 1:  # If all the voters agree, there is no need to count.
            return [*targets] * len(trials)
        counts = _untied_counts(voters)
        predictions = []
        for weights, k in trials:
            kept = voters[: counts[k]] if k in counts else self.keep(voters, k)
            weighed = weigh_votes(weights, self.class_weights, self.ties, kept)
            predictions.append(self.decide(weighed))
        return predictions

    def voters(self, matches: Matches, left_out: LeftOut = NONE_LEFT_OUT) -> list[Voter[Target]]:
        """List the k nearest rows of some sorted matches, and any that share the last place."""
        if self.ties == "first":
            nearest = self.earliest(matches, left_out)
            return [(distance, self.targets[row], 1) for distance, row in nearest]
        voters: list[Voter[Target]] = []
        places_left, radius = self.k, inf
        for distance, rows in matches:
            if distance > radius:
                break
            for target, votes in self.block(rows, left_out.get(rows[0], ())).items():
                voters.append((distance, target, votes))
                # If this voter fills the last of the k places, then only its ties may follow.
                if 0 < places_left <= votes:
                    radius = knn.with_tolerance(distance)
                places_left -= votes
        return sorted(voters)

    def earliest(
        self, matches: Matches, left_out: LeftOut = NONE_LEFT_OUT
    ) -> list[tuple[float, int]]:
        """List (distance, row) for exactly k rows. Of equally near rows, the earliest are taken."""
        measured = []
        for distance, rows in matches:
            barred = left_out.get(rows[0], ())
            for row in set(rows[: self.k + len(barred)]).difference(barred):
                measured.append((distance, row))
        return first_rows(measured, self.k)

    def block(self, rows: Sequence[int], barred: Sequence[int]) -> Block[Target]:
        """Merge the votes of the rows that hold one point, apart from those that are `barred`."""
        if len(barred) == len(rows):
            return {}
        if len(rows) == 1:
            return {self.targets[rows[0]]: 1}
        if rows[0] not in self.blocks:
            self.blocks[rows[0]] = self.compact(Counter(take(self.targets, rows)))
        if not barred:
            return self.blocks[rows[0]]
        remaining = Counter(self.blocks[rows[0]])
        remaining.subtract(take(self.targets, barred))
        return self.compact(remaining)

    def keep(self, voters: list[Voter[Target]], k: int) -> list[Voter[Target]]:
        """Fill k places in the vote from some sorted voters, by the rule for ties."""
        return knn.share_places(voters, k) if self.ties == "share" else voters[:k]

    def weigh(self, voters: list[Voter[Target]]) -> list[Voter[Target]]:
        """Weigh some votes as the settings say."""
        return weigh_votes(self.weights, self.class_weights, self.ties, voters)

    def vote_shares(self, point: Vector) -> list[tuple[float, int, float]]:
        """Return the distance, the row and the share of the vote of each neighbour."""
        matches = self.index.search(point, self.k)
        nearest = self.earliest(matches) if self.ties == "first" else separate_rows(matches, None)
        voters = [(distance, self.targets[row], 1.0) for distance, row in nearest]
        votes = [votes for _, _, votes in self.weigh(self.keep(voters, self.k))]
        total = fsum(votes)
        return [(*neighbor, vote / total) for neighbor, vote in zip(nearest, votes) if vote]

    def summary(self, names: Sequence[str]) -> JSON:
        return {"k": self.k, "weights": self.weights}

    def to_json(self) -> JSON:
        return {"answers": self.targets}

    def run_core(self, query: Vector, points: Sequence[Vector], targets: list[Target]) -> Target:
        """Call the core's function for this task."""
        raise NotImplementedError

    def decide(self, voters: list[Voter[Target]]) -> Target:
        """Turn weighted votes into a prediction."""
        raise NotImplementedError

    def compact(self, block: Block[Target]) -> Block[Target]:
        """Return the smallest block that votes as this one does."""
        raise NotImplementedError


class ClassifierFit(NeighborFit[Target]):
    """Predicts the label that wins the vote."""

    @cached_property
    def classes(self) -> list[Target]:
        """The distinct labels, in order."""
        return sorted(set(self.targets))

    def run_core(self, query: Vector, points: Sequence[Vector], targets: list[Target]) -> Target:
        return knn.classify(query, points, targets, self.k, self.index.distance, self.weigh)

    def decide(self, voters: list[Voter[Target]]) -> Target:
        return knn.winner(voters)

    def predict_with_probabilities(self, point: Vector) -> tuple[Target, list[float]]:
        nearest = self.voters(self.index.search(point, self.k))
        voters = self.weigh(self.keep(nearest, self.k))
        totals = knn.tally(voters)
        total = fsum(totals.values())
        return knn.winner(voters), [totals.get(label, 0) / total for label in self.classes]

    def compact(self, block: Block[Target]) -> Block[Target]:
        return {label: votes for label, votes in block.items() if votes}


class RegressorFit(NeighborFit[float]):
    """Predicts the weighted mean of the neighbours' targets."""

    def run_core(self, query: Vector, points: Sequence[Vector], targets: list[float]) -> float:
        return knn.regress(query, points, targets, self.k, self.index.distance, self.weigh)

    def decide(self, voters: list[Voter[float]]) -> float:
        return knn.average(voters)

    def compact(self, block: Block[float]) -> Block[float]:
        """Give all the votes to the mean target, which leaves the weighted mean as it was."""
        votes = sum(block.values())
        mean = fsum(map(mul, block, block.values())) / votes
        return {mean: votes}


def _untied_counts(voters: list[Voter[Target]]) -> dict[float, int]:
    """For each k that splits no tie, say how many of some sorted voters fill its places.

    Such a k needs no rule for ties, which is the slowest part of a vote. Below, k = 2 takes the
    first voter, but k = 1 would split that voter's block, and k = 3 would split a tie.

    >>> _untied_counts([(1.0, "a", 2), (3.0, "a", 1), (3.0, "b", 1)])
    {2: 1}
    """
    counts = {}
    k: float = 0
    for count, (distance, _, votes) in enumerate(voters[:-1], start=1):
        k += votes
        next_distance = voters[count][0]
        if next_distance > knn.with_tolerance(distance):
            counts[k] = count
    return counts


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
        # Set every distance to 0, so that the core gives a tied vote to the smallest label.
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
