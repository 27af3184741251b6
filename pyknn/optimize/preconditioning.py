# SPDX-License-Identifier: MIT
"""Conditioning: change coordinates so that the valley is a round bowl.

Columns that resemble each other make a long, thin valley, and descent zigzags down it for
ever. Gram-Schmidt takes from each column whatever the earlier ones already say, which leaves
axes at right angles and of one length. Along those, the loss is a round bowl, and a step of
size 1 goes straight to the bottom. A column with nothing left is dropped.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from math import dist, hypot, sqrt
from typing import NamedTuple

from ..core.descent import Vector, dot

ROUNDING = 1e-14  # the share of a value that may be noise; spreadsheets keep 15 digits
CLEAR_SHARE = 1e-3  # with less of its square left, a column is subtracted out in full


class Hessian(NamedTuple):
    """How a loss, summed over the rows, curves: the matrix `columns`'`columns` + `diagonal`.

    An empty column stands for a weight that is treated apart, by its diagonal entry alone.
    `coarseness` says how many times larger than usual each column's rounding error is.
    """

    columns: Sequence[Vector]
    diagonal: Vector
    coarseness: Vector = ()


def mix(vectors: Sequence[Vector], amounts: Vector) -> list[float]:
    """Add up so much of each vector.

    >>> mix([[1], [2, 3]], [10, 1])
    [12.0, 3.0]
    """
    return [dot(entries, amounts) for entries in zip_longest(*vectors, fillvalue=0.0)]


class Preconditioner:
    """The axes along which a loss curves equally. `damping` makes every column stiffer.

    >>> Preconditioner(Hessian([(1, 1, 1), (1, 2, 3), (3, 5, 7)], diagonal=[0, 0, 0])).dropped
    [2]
    """

    def __init__(self, curvature: Hessian, damping: float = 0) -> None:
        columns, diagonal, coarseness = curvature
        lengths = [hypot(*column) for column in columns]
        self.roots = [  # of the diagonal, with damping
            hypot(sqrt(entry + damping * entry), sqrt(damping) * length)
            for entry, length in zip(diagonal, lengths)
        ]
        self.together = [place for place, column in enumerate(columns) if column]
        self.dropped = [p for p, column in enumerate(columns) if not column and not diagonal[p]]
        self.kept: list[Vector] = []  # vectors of length 1 that span the columns so far;
        self.recipes: list[Vector] = []  # each of those as a mixture of the columns;
        self.shadows: list[Vector] = []  # its coordinates along the earlier axes,
        self.heights: list[float] = []  # and along the new axis that it brought
        coarseness = coarseness or [1] * len(columns)
        noise = [ROUNDING * coarseness[place] * lengths[place] for place in self.together]
        stiff = any(self.roots[place] for place in self.together)
        for turn, place in enumerate(self.together):
            column = columns[place]
            if stiff:  # a diagonal entry acts like one more row
                extra = [0.0] * len(self.together)
                extra[turn] = self.roots[place]
                column = (*column, *extra)
            if len(self.kept) == len(column) or not self._add(column, [0.0] * turn + [1.0], noise):
                self.dropped.append(place)

    def _add(self, vector: Vector, recipe: Vector, noise: Vector) -> bool:
        """Make a new axis from a column, unless only rounding error is new in it."""
        while (length := hypot(*vector)) > dot(list(map(abs, recipe)), noise):
            vector = tuple([value / length for value in vector])
            recipe = [amount / length for amount in recipe]
            # Between vectors of length 1, a.b = 1 - |a - b|^2 / 2, and dist is very quick.
            shadows = self._to_axes([1 - dist(vector, other) ** 2 / 2 for other in self.kept])
            left = 1 - dot(shadows, shadows)
            if left > CLEAR_SHARE:
                self.kept.append(vector)
                self.recipes.append(recipe)
                self.shadows.append(shadows)
                self.heights.append(sqrt(left))
                return True
            # So little is left that it has lost its digits. Subtract the rest, and go again.
            amounts = [*self._from_axes(shadows), -1]
            vector = mix([*self.kept, vector], amounts)
            recipe = mix([*self.recipes, recipe], amounts)
        return False

    def _to_axes(self, products: Vector) -> list[float]:
        """From a vector's dot products with the kept vectors, find its coordinates."""
        position: list[float] = []
        for product, shadows, height in zip(products, self.shadows, self.heights):
            position.append((product - dot(shadows, position)) / height)
        return position

    def _from_axes(self, position: list[float]) -> list[float]:
        """From coordinates, find how much of each kept vector to take. The last goes first."""
        amounts = []
        for shadows, height in zip(reversed(self.shadows), reversed(self.heights)):
            amount = position[-1] / height
            position = [along - amount * shadow for along, shadow in zip(position, shadows)]
            amounts.append(amount)
        return amounts[::-1]

    def solve(self, slope: Vector) -> list[float]:
        """Return the move from the bottom of the bowl to where it has this slope."""
        move = [rise / root / root if root else 0.0 for rise, root in zip(slope, self.roots)]
        rises = [slope[place] for place in self.together]
        position = self._to_axes([dot(recipe, rises) for recipe in self.recipes])
        changes = mix(self.recipes, self._from_axes(position))
        for place, change in zip_longest(self.together, changes, fillvalue=0):
            move[place] = change
        return move
