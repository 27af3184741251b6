# SPDX-License-Identifier: MIT
"""The bitslice engine: rule out nearly all rows with bit planes, then measure the rest.

A *filter* does the ruling out, in two steps.

1. It finds k promising rows. Their true distances give a reach (shortlist.py).
2. It adds every row that it cannot prove to be beyond the reach.

So a poor filter costs time, never a neighbour. Most tables suit boxes.py, and wide ones grid.py.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from heapq import nsmallest
from itertools import compress, repeat
from math import dist, inf, sqrt
from struct import iter_unpack
from typing import Any, Protocol

from ..support.checks import Vector
from ..support.sequences import are_packed, transpose
from .boxes import Boxes
from .grid import Grid, roundings
from .metrics import BY_POWER, Metric
from .planes import count
from .points import Points
from .rulers import ruler, within
from .shortlist import Mismatches, Shortlist

ROWS_PER_PASS = 135  # that `math.dist` measures in the time of a pass over the planes,
SLOW_ROWS_PER_PASS = 30  # and that a distance written in Python does
PROBES = 8  # rows whose neighbours tell us the usual reach
LARGEST_MOVE = 0.06  # the share of the usual reach that rounding to a grid may move a point
FAR = 0.42  # a neighbour is far at this share of the mean distance between rows
CHEAP_BITS = 3  # a grid of no more bits is as quick as rings, far or not;
NEIGHBORS_PER_BIT = 15  # and rings slow down by as much as one bit for so many neighbours
RING_COLUMNS = {1: 24, 2.0: 100}  # by power; with more, rings lose too much by rounding down
MOST_BITS = 8  # of a grid, so that a level fits a byte
FEWEST_BITS = 5  # with columns for fewer than this, boxes are quicker; packed points need 1 less


class Filter(Protocol):
    def narrow(self, query: Vector, mismatches: Mismatches, shortlist: Shortlist) -> None:
        """Add every row that may be a neighbour. `query` has the quantities alone."""


class Bitslice:
    """Keeps categories apart from quantities: a mismatch only adds a fixed price."""

    def __init__(self, points: Points, metric: Metric, k: int = 1) -> None:
        self.records, self.distance, self.power = points.records, metric.distance, metric.power
        self.layout = points.layout
        self.per_pass = ROWS_PER_PASS if metric.distance is dist else SLOW_ROWS_PER_PASS
        self.everyone = (1 << len(points)) - 1
        self.apart, self.is_category = metric.apart, metric.mismatch
        self.categories = list(map(ruler, compress(points.columns, self.is_category)))
        self.is_quantity = [not apart for apart in metric.mismatch]
        if self.categories:
            points = Points(columns=list(compress(points.columns, self.is_quantity)))
        self.filter = choose_filter(points, self.power, k, self.everyone)
        self.bits: list[int] = []
        if self.power < inf and not self.categories and _are_bits(points.columns):
            self.bits = list(map(_as_integer, self.records))

    def propose(self, query: Vector, k: int) -> list[tuple[float, int]]:
        if self.bits and _are_bits([query]):
            shortlist = Shortlist(partial(self._measure_bits, _as_integer(query)), k, ROWS_PER_PASS)
        else:
            shortlist = Shortlist(partial(self._measure, tuple(query)), k, self.per_pass)
        mismatches = []
        if self.categories:
            codes = list(compress(query, self.is_category))
            others = [rows ^ self.everyone for rows in within(self.categories, codes, 0)]
            mismatches = [pair for pair in zip(self.apart(query), others) if pair[0]]
            query = list(compress(query, self.is_quantity))
        try:
            self.filter.narrow(query, mismatches, shortlist)
        except (ArithmeticError, ValueError):  # so far away, or so near, that floats give out
            shortlist.add(self.everyone)
        reach = shortlist.reach
        measured = zip(shortlist.distances, shortlist.rows)
        return sorted([pair for pair in measured if pair[0] <= reach])

    def _measure(self, query: Vector, rows: list[int]) -> list[float]:
        points = iter_unpack(self.layout, b"".join(map(self.records.__getitem__, rows)))
        return list(map(self.distance, points, repeat(query)))

    def _measure_bits(self, query: int, rows: list[int]) -> list[float]:
        """Between 0s and 1s, every difference is 0 or 1, and one ^ finds them all."""
        differences = [count(query ^ self.bits[row]) for row in rows]
        return list(map(sqrt if self.power == 2 else float, differences))


def _are_bits(vectors: Sequence[Any]) -> bool:
    return are_packed(vectors) and not any(vector.translate(None, b"\0\1") for vector in vectors)


def _as_integer(packed: Any) -> int:
    return int.from_bytes(packed, "big")


def choose_filter(points: Points, power: float, k: int, everyone: int) -> Filter:
    """Boxes and rings are quick, but rough. Where even a row's neighbours are far from it, only
    a grid tells them from the rest. Take the coarsest that is fine enough, if there is one.

    A grid's work grows as bits ** power, and that of boxes with the number of columns.
    """
    probes = _thinned(points, 0, 1 + len(points) // PROBES)
    sample = _thinned(points, 1, max(PROBES, points.width // 16))
    reaches, means = [], []  # the nearest among one row in 8 is about the 8th nearest of all
    for probe in probes:
        distances = list(filter(None, map(BY_POWER[power], sample, repeat(tuple(probe))))) or [1]
        reaches.append(nsmallest(1 + k // PROBES, distances)[-1])
        means.append(sum(distances) / len(distances))
    usual_reach = sorted(reaches)[len(reaches) // 3] if reaches else 1.0

    bits = min(MOST_BITS, 2 + int(points.width / (2 * power)))
    if bits + points.packed >= FEWEST_BITS:
        if sum(reaches) < FAR * sum(means) and points.width <= RING_COLUMNS[power]:
            bits = min(bits, CHEAP_BITS + k // NEIGHBORS_PER_BIT)
        for rounding in roundings(points, power, bits):
            moves = [rounding.round(probe)[1] * rounding.step for probe in probes]
            if sum(moves) / len(moves) <= LARGEST_MOVE * usual_reach:
                return Grid(points, rounding)
    return Boxes(points, power, usual_reach, everyone)


def _thinned(points: Points, start: int, stride: int) -> list[Vector]:
    return transpose([column[start::stride] for column in points.columns])
