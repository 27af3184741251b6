# SPDX-License-Identifier: MIT
"""The design matrix X of a linear model: a row for each training point, a column for each term."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from math import dist, fsum
from operator import mul
from typing import NamedTuple

from ..core.descent import Vector
from ..core.scaling import scale
from ..support.sequences import map_values, take
from .losses import products

# The one-hot columns of a feature with more categories than this are stored sparsely.
MOST_DENSE_CATEGORIES = 30
# Centring is taken to magnify a column's rounding error by at most this factor.
MOST_MAGNIFICATION = 1e8


class Basis(NamedTuple):
    """How one feature is turned into terms.

    A numeric feature x gives the powers of (x - centre) / spread, and has no `frequencies`.
    A categorical feature is one-hot encoded, and has each category's share of the training rows.
    """

    centre: float
    spread: float
    frequencies: list[float]


def list_terms(bases: Sequence[Basis], degree: int) -> list[tuple[int, float, float]]:
    """Return (power, centre, spread) for each term. The intercept is first, with a power of 0."""
    terms = [(0, 0.0, 1.0)]
    for centre, spread, frequencies in bases:
        powers = [1] * len(frequencies) if frequencies else range(1, degree + 1)
        terms += [(power, centre, spread) for power in powers]
    return terms


class DesignMatrix:
    """The terms of all the training rows, and the ridge penalty on each term's weight.

    A *dense* term has its values in `columns`. A *sparse* term is 0 in nearly every row, so its
    column is left empty, and `sparse` lists the rows in which it is 1. A term that is 0 in every
    row has only an empty column, so its weight stays at 0. A constant feature is such a term once
    it is centred, and so is the first term of a model with no intercept.

    >>> design = DesignMatrix([[1, 2, 3]], [Basis(2, 1, [])], 2, True, l2=0, allow_sparse=True)
    >>> design.rows
    [(1.0, -1.0, 1.0), (1.0, 0.0, 0.0), (1.0, 1.0, 1.0)]
    """

    def __init__(
        self,
        features: Sequence[Vector],
        bases: list[Basis],
        degree: int,
        intercept: bool,
        l2: float,
        allow_sparse: bool,
    ) -> None:
        self.bases = bases
        self.degree = degree
        self.height = len(features[0])
        self.columns: list[Vector] = [(1.0,) * self.height if intercept else ()]
        self.sparse: dict[int, list[int]] = defaultdict(list)
        for feature, (centre, spread, frequencies) in zip(features, bases):
            categories = len(frequencies)
            if allow_sparse and categories > MOST_DENSE_CATEGORIES:
                self._add_sparse_one_hot(feature, categories, drop_last=intercept and not l2)
            elif categories:
                for code in range(categories):
                    self.columns.append(tuple([1.0 if value == code else 0.0 for value in feature]))
            else:
                self._add_powers(feature, centre, spread)

        # Subtracting a centre shrinks the values, but not the rounding error that they came with.
        # These factors say how much that error grows. The test for collinear terms allows for it.
        self.error_factors = [
            min(1 + abs(centre) / spread, MOST_MAGNIFICATION) if power == 1 else 1
            for power, centre, spread in list_terms(bases, degree)
        ]
        # Standardising a term would multiply its weight by its standard deviation. So scaling its
        # penalty by its variance gives the fit that standardised terms would have.
        self.penalties = [l2 * self._variance(column) if l2 else 0 for column in self.columns]
        for term, rows in self.sparse.items():
            frequency = len(rows) / self.height
            self.penalties[term] = l2 * frequency * (1 - frequency)
        self.dense = [term for term, column in enumerate(self.columns) if column]
        dense_columns = take(self.columns, self.dense)
        self.rows = list(zip(*dense_columns)) or [()] * self.height
        # Quick products come from `math.dist`, which loses digits if large weights cancel. A
        # penalty keeps the weights small, so they are then accurate enough.
        self._dot_columns = products(dense_columns, quick=l2 > 0)
        self._dot_rows = products(self.rows, quick=l2 > 0)

    def _add_powers(self, feature: Vector, centre: float, spread: float) -> None:
        scaled = tuple(map_values(feature, partial(scale, centre=centre, spread=spread)))
        self.columns.append(scaled if any(scaled) else ())
        for _ in range(1, self.degree):
            self.columns.append(tuple(map(mul, self.columns[-1], scaled)))

    def _add_sparse_one_hot(self, codes: Vector, categories: int, drop_last: bool) -> None:
        """One-hot columns add up to the intercept's, so with no penalty the last is redundant."""
        first = len(self.columns)
        self.columns += [()] * categories
        for row, code in enumerate(codes):
            self.sparse[first + int(code)].append(row)
        if drop_last:
            self.sparse.pop(first + categories - 1, None)

    def _variance(self, column: Vector) -> float:
        mean = fsum(column) / self.height
        return dist(column, [mean] * len(column)) ** 2 / self.height

    def times(self, weights: Vector) -> list[float]:
        """Return the product X w, which is the weighted sum of each row's terms."""
        scores = self._dot_rows(take(weights, self.dense))
        for term, rows in self.sparse.items():
            for row in rows:
                scores[row] += weights[term]
        return scores

    def transpose_times(self, values: Vector) -> list[float]:
        """Return the product X'v, which is each column's dot product with the values."""
        totals = dict(zip(self.dense, self._dot_columns(values)))
        for term, rows in self.sparse.items():
            totals[term] = sum(take(values, rows))
        return [totals.get(term, 0.0) for term in range(len(self.columns))]
