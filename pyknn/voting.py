# SPDX-License-Identifier: MIT
"""From neighbours to an answer: who votes, with what weight, and who wins a tie."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate
from math import fsum, inf
from operator import mul
from typing import Any

from .search.scan import MARGIN, TIE

Voter = tuple[float, Any, int]  # a distance, a label, and how many rows have both


class Election:
    """The rows near one query, ready to vote for any k up to their number.

    With ties="first", the voters must be single rows, in order of distance and row number.

    >>> voters = [(1.0, "a", 1), (2.0, "b", 2), (2.0, "c", 1)]
    >>> Election(voters).shares(k=2)  # three rows share the second place
    {'a': 0.5, 'b': 0.3333333333333333, 'c': 0.16666666666666666}
    """

    def __init__(self, voters: list[Voter], weights: str = "uniform", ties: str = "share") -> None:
        self.by_distance, self.ties = weights == "distance", ties
        if ties == "share":  # then nothing may depend on the order of the rows
            voters = sorted(voters)
        self.distances, self.labels, self.counts = zip(*voters)
        self.rows_before = [0, *accumulate(self.counts)]

    def weights(self, k: int) -> list[float]:
        """Weigh the voters, nearest first. Those with no vote are left off the end.

        If `tied` rows share `places` places, each gets places / tied of a vote. Multiplying
        all votes by `tied` keeps them whole numbers, which compare exactly.
        """
        distances, counts = self.distances, self.counts
        stop = bisect_left(self.rows_before, k)
        start, edge = stop - 1, distances[stop - 1]
        if self.ties == "share":
            start = bisect_left(distances, edge * (1 - TIE))
            stop = bisect_right(distances, edge * (1 + TIE))
        if self.by_distance and distances[0] == 0:  # 1 / 0 outvotes everything else
            return list(counts[: bisect_right(distances, 0, hi=stop)])
        places = k - self.rows_before[start]
        tied = self.rows_before[stop] - self.rows_before[start]
        votes: list[float] = [count * tied for count in counts[:start]]
        votes += [count * places for count in counts[start:stop]]
        if self.by_distance:  # nearest / d is in proportion to 1 / d, and cannot overflow
            levelled = distances[:start] + (edge,) * (stop - start)
            return [vote * (levelled[0] / distance) for vote, distance in zip(votes, levelled)]
        return votes

    def tally(self, k: int) -> dict[Any, float]:
        """Add up each label's votes."""
        votes: dict[Any, float] = {}
        for label, weight in zip(self.labels, self.weights(k)):
            votes[label] = votes.get(label, 0) + weight
        return votes

    def shares(self, k: int) -> dict[Any, float]:
        """Return each label's share of the vote."""
        votes = self.tally(k)
        total = fsum(votes.values())
        return {label: vote / total for label, vote in votes.items()}

    def mean(self, k: int) -> float:
        """Return the weighted mean of the labels, for regression."""
        weights = self.weights(k)
        return fsum(map(mul, weights, self.labels)) / fsum(weights)

    def winners(self, ks: Iterable[int]) -> list[Any]:
        """Return the winning label for each of some rising values of k.

        Most need no count. The nearest label wins until a rival gets a vote, and a label
        that leads by three places still leads when two more rows join.
        """
        leader, rival = self.labels[0], inf
        for distance, label in zip(self.distances, self.labels):
            if label != leader:
                rival = distance
                break
        safe_until: float = self.rows_before[bisect_left(self.distances, rival / MARGIN)]
        winners = []
        for k in ks:
            if k > safe_until:
                votes = self.tally(k)
                leader = self._winner(votes)
                *_, second, first = 0, *sorted(votes.values())
                safe_until = k + k * (first - second) / sum(votes.values()) - 0.001
            winners.append(leader)
        return winners

    def _winner(self, votes: dict[Any, float]) -> Any:
        """A tied vote goes to the nearest voter (unless ties="first"), then the smallest label."""
        most = max(votes.values())
        enough = most * (1 - TIE) if self.by_distance else most
        leaders = [label for label, vote in votes.items() if vote >= enough]
        if len(leaders) > 1 and self.ties == "share":
            nearest = [self.distances[self.labels.index(label)] for label in leaders]
            reach = min(nearest) * (1 + TIE)
            leaders = [label for label, distance in zip(leaders, nearest) if distance <= reach]
        return min(leaders)
