# SPDX-License-Identifier: MIT
"""Convert a polynomial in a centred and scaled feature to the original units."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import comb

from ..core.descent import Vector
from ..support.errors import DataError


def expand_powers(terms: Sequence[tuple[int, float, float]], weights: Vector) -> list[float]:
    """Turn the weights of ((x - centre) / spread)^power into the coefficients of x^power.

    Each term is (power, centre, spread). The intercept comes first, and then each feature's powers
    in rising order. The binomial theorem is applied in exact fractions, so that only the last
    step rounds. Here 5 + (x - 10)^2 becomes 105 - 20 x + x^2:

    >>> expand_powers([(0, 0, 1), (1, 10, 1), (2, 10, 1)], [5, 0, 1])
    [105.0, -20.0, 1.0]
    """
    coefficients = [Fraction(0)] * len(weights)
    for index, (power, centre, spread) in enumerate(terms):
        weight = Fraction(weights[index]) / Fraction(spread) ** power
        for lower in range(power + 1):
            amount = weight * comb(power, lower) * Fraction(-centre) ** (power - lower)
            # Every feature's x^0 is the intercept. Its other powers lie just before this term.
            coefficients[index - power + lower if lower else 0] += amount
    try:
        return list(map(float, coefficients))
    except OverflowError:
        raise DataError("the coefficients are too large to write in the original units") from None
