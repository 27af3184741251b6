# SPDX-License-Identifier: MIT
"""Multiply centred powers out into plain powers of x, for people to read."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import comb

from ..core.descent import Vector
from ..support.errors import DataError


def multiply_out(powers: Sequence[tuple[int, float, float]], weights: Vector) -> list[float]:
    """Turn the weights of 1 and of each (power, centre, scale) into those of plain powers.

    The binomial theorem does it in exact fractions, so only the last step rounds.
    Here 5 + (x - 10)^2 is 105 - 20 x + x^2:

    >>> multiply_out([(1, 10, 1), (2, 10, 1)], [5, 0, 1])
    [105.0, -20.0, 1.0]
    """
    plain = [Fraction(0)] * len(weights)
    plain[0] = Fraction(weights[0])
    for place, (power, centre, scale) in enumerate(powers, 1):
        weight = Fraction(weights[place]) / Fraction(scale) ** power
        for lower in range(power + 1):
            share = weight * comb(power, lower) * Fraction(-centre) ** (power - lower)
            plain[place - power + lower if lower else 0] += share
    try:
        return list(map(float, plain))
    except OverflowError:
        raise DataError("the coefficients are too large to write in the original units") from None
