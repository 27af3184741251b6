# SPDX-License-Identifier: MIT
"""The bitslice engine: filter and refine, with bitmap indexes as the filter.

A *filter* works on all rows at once, with one bit for each row (planes.py). It takes two steps.

1. It picks k promising rows. Their true distances give a search radius (candidates.py).
2. It measures every row that it cannot prove to lie beyond that radius.

So a poor filter costs time, but never loses a neighbour. There are two filters, boxes.py and
grid.py. A few trial queries on a sample of the rows estimate which is quicker.
"""

from __future__ import annotations

from bisect import bisect_right
from contextlib import suppress
from itertools import compress, repeat
from math import inf

from ..support.checks import Vector
from ..support.sequences import transpose
from .boxes import BoxFilter
from .candidates import CandidateSet, worth_measuring
from .categories import CategoryIndex
from .grid import GridFilter, Quantizer, quantizers
from .metrics import Metric
from .points import Points

# This many rows act as trial queries, or *probes*. They search at most one row in this many.
PROBES = 8

# With fewer columns than this, the box filter beats any grid.
MIN_GRID_COLUMNS = 12

# On a table of this many rows, a grid spends as long on each bit of its levels as it would take
# to measure the number of rows that `worth_measuring` gives for one pass.
ROWS_PER_BIT_PASS = 36_000

# The box filter's arithmetic on this many columns takes about as long as one bit of a grid.
BOX_COLUMNS_PER_BIT = 20

# The box filter fails to rule out the rows within about this many search radii of the query.
BOX_SLACK = 1.5


class Bitslice:
    """Filters on the numeric columns. A mismatch in a categorical column only adds a penalty."""

    def __init__(self, metric: Metric, k: int = 1) -> None:
        self.metric = metric
        points = metric.points
        self.categories = list(map(CategoryIndex, compress(points.columns, metric.mismatch)))
        self.is_numeric = [not apart for apart in metric.mismatch]
        if self.categories:
            points = Points(columns=list(compress(points.columns, self.is_numeric)))
        self.filter = choose_filter(points, metric, k)

    def search(self, query: Vector, candidates: CandidateSet) -> None:
        """Add every row that may be a neighbour of an embedded query to the candidates."""
        mismatches = []
        if self.categories:
            codes = compress(query, self.metric.mismatch)
            masks = map(CategoryIndex.rows_without, self.categories, codes)
            mismatches = [pair for pair in zip(self.metric.penalties(query), masks) if pair[0]]
            query = list(compress(query, self.is_numeric))
        try:
            self.filter.search(query, mismatches, candidates)
        except (ArithmeticError, ValueError):  # The filter's floats overflowed or underflowed.
            candidates.add_mask(self.filter.all_rows)


def choose_filter(points: Points, metric: Metric, k: int) -> BoxFilter | GridFilter:
    """Build the filter that is estimated to cost least, from the probes' distances to a sample.

    A cost is a time, given as the share of the rows that could be measured in that time. It
    counts the filter's own arithmetic, and the rows that the filter cannot rule out.
    """
    probes = _every(1 + len(points) // PROBES, points, start=0)
    sample = _every(max(PROBES, points.width // 16), points, start=1)
    distances = []
    radii = []
    for probe in probes:
        found = sorted(filter(None, map(metric.numeric, sample, repeat(tuple(probe))))) or [1.0]
        distances.append(found)
        # The nearest of one row in 8 is about as far away as the 8th nearest of all the rows.
        radii.append(found[: 1 + k // PROBES][-1])
    bit_cost = worth_measuring(metric, k=0) / ROWS_PER_BIT_PASS

    def cost(bits: float, limits: list[float]) -> float:
        """Return the cost of a filter that keeps the rows within some limit of each probe."""
        survivors = sum(map(bisect_right, distances, limits))
        return bit_cost * bits + survivors / len(probes) / len(sample)

    def grid_cost(quantizer: Quantizer) -> float:
        errors = [quantizer.round(probe)[1] for probe in probes]
        return cost(quantizer.bits, [radius + 2 * error for radius, error in zip(radii, errors)])

    # Under the cosine distance each categorical column adds a numeric one, which a grid cannot use.
    if sample and points.width - metric.codes >= MIN_GRID_COLUMNS and metric.power < inf:
        # Numbers of extreme size may leave no grid to choose from, or overflow in the trial.
        with suppress(ArithmeticError, ValueError):
            best = min(quantizers(points, metric.power), key=grid_cost)
            box_limits = [BOX_SLACK * radius for radius in radii]
            box_cost = cost(points.width / BOX_COLUMNS_PER_BIT, box_limits)
            if grid_cost(best) < box_cost:
                return GridFilter(points, best)
    return BoxFilter(points, metric, sorted(radii or [1.0])[len(radii) // 2])


def _every(stride: int, points: Points, start: int) -> list[Vector]:
    """Return some evenly spaced rows."""
    return transpose([column[start::stride] for column in points.columns])
