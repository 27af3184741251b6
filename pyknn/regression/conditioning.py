# SPDX-License-Identifier: MIT
"""Conditioning: change coordinates so that the valley is a round bowl.

Columns that resemble each other make a long, thin valley, and descent zigzags down it for
ever. Gram-Schmidt takes from each column whatever the earlier ones already say, which leaves
directions at right angles and of one length. Along those, the squared loss is a round bowl,
and a step of size 1 goes straight to the bottom. A column with nothing left is dropped.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat, zip_longest
from math import dist, fsum, hypot, sqrt
from operator import mul

from ..vectors import Vector

ROUNDING = 1e-14  # the share of a value that may be noise; spreadsheets keep 15 digits
CLEAR_SHARE = 1e-3  # with less of its square left, a column is subtracted out in full


def dot(a: Vector, b: Vector) -> float:
    """Return the dot product. The longer vector's extra entries meet zeros."""
    return fsum(map(mul, a, b))


def mix(vectors: Sequence[Vector], amounts: Vector) -> list[float]:
    """Add up so much of each vector.

    >>> mix([[1], [2, 3]], [10, 1])
    [12.0, 3.0]
    """
    return [dot(entries, amounts) for entries in zip_longest(*vectors, fillvalue=0.0)]


class Coordinates:
    """Directions in which the loss curves equally, each a mixture of the columns.

    `penalties` add to the columns' own curvature, as l2 does. `blurs` say how many times
    coarser than usual each column's rounding is, for those that were far from zero.

    >>> Coordinates([(1, 1, 1), (1, 2, 3), (3, 5, 7)], [0] * 3, [1] * 3).dropped
    [2]
    """

    def __init__(self, columns: Sequence[Vector], penalties: Vector, blurs: Vector) -> None:
        self.width, self.unit = len(columns), sqrt(len(columns[0]))
        self.kept: list[Vector] = []  # vectors of length 1 that span the columns so far
        self.recipes: list[Vector] = []  # each of those, as a mixture of the columns
        self.axes: list[Vector] = []  # each direction, as a mixture of the kept vectors
        self.dropped: list[int] = []
        self.lengths = [hypot(*column) for column in columns]
        noise = [ROUNDING * blur * length for blur, length in zip(blurs, self.lengths)]
        for place, column in enumerate(columns):
            recipe = [*repeat(0.0, place), 1.0]
            if any(penalties):  # a penalty acts like one more row, with a target of 0
                extra = [sqrt(penalties[place]) * (other == place) for other in range(self.width)]
                column = (*column, *extra)
            if len(self.kept) == len(column) or not self._add(column, recipe, noise):
                self.dropped.append(place)

    def _add(self, vector: Vector, recipe: Vector, noise: Vector) -> bool:
        """Make a new direction from a column, unless only rounding error is new in it."""
        while (length := hypot(*vector)) > dot(list(map(abs, recipe)), noise):
            vector = tuple([value / length for value in vector])
            recipe = [amount / length for amount in recipe]
            # Between vectors of length 1, a.b = 1 - |a - b|^2 / 2, and dist is very quick.
            cosines = [1 - dist(vector, other) ** 2 / 2 for other in self.kept]
            shadows = [dot(axis, cosines) for axis in self.axes]
            known = mix(self.axes, shadows)  # the part that earlier columns explain
            if (left := 1 - dot(shadows, shadows)) > CLEAR_SHARE:
                self.kept.append(vector)
                self.recipes.append(recipe)
                self.axes.append([-amount / sqrt(left) for amount in [*known, -1]])
                return True
            # So little is left that 1 - shadows^2 has lost its digits. Subtract, and go again.
            vector = mix([*self.kept, vector], [*known, -1])
            recipe = mix([*self.recipes, recipe], [*known, -1])
        return False

    def magnification(self) -> float:
        """Say how many times larger a rounding error can look in these coordinates."""
        sizes = [dot(list(map(abs, recipe)), self.lengths) for recipe in self.recipes]
        return hypot(*[dot(list(map(abs, axis)), sizes) for axis in self.axes])

    def weights(self, position: Vector) -> list[float]:
        """Turn a position along the directions into a weight for each column."""
        weights = mix(self.recipes, mix(self.axes, position))
        return [weight * self.unit for weight in weights] + [0.0] * (self.width - len(weights))

    def slope(self, gradient: Vector) -> list[float]:
        """Turn a gradient by column into the slope along each direction."""
        by_kept = [dot(recipe, gradient) for recipe in self.recipes]
        return [dot(axis, by_kept) * self.unit for axis in self.axes]


class Rescaling(Coordinates):
    """Only makes the columns equally long. Gram-Schmidt's work grows with the cube of their
    number, so with very many it is cheaper to take more steps, if a penalty keeps them apart."""

    def __init__(self, columns: Sequence[Vector], penalties: Vector) -> None:
        lengths = [hypot(*column, sqrt(penalty)) for column, penalty in zip(columns, penalties)]
        self.factors = [length and sqrt(len(columns[0])) / length for length in lengths]
        self.dropped = [place for place, length in enumerate(lengths) if not length]
        self.width = len(columns)

    def weights(self, position: Vector) -> list[float]:
        return list(map(mul, self.factors, position))

    def slope(self, gradient: Vector) -> list[float]:
        return list(map(mul, self.factors, gradient))
