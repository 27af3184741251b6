# SPDX-License-Identifier: MIT
"""Terms: the powers of the columns that a linear model gives weights to.

Powers of a year or a timestamp are so alike that their weights would cancel away every
digit. So by default a column is centred first. The model is stored and used in that form,
and multiplied out into plain powers of x only for people to read.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import comb, frexp, fsum, ldexp
from typing import NamedTuple

from ..errors import DataError, UsageError, check_count
from ..vectors import Points, Vector, extent

MOST_TERMS = 2000
HIGHEST_DEGREE = 50


class Term(NamedTuple):
    """((x - centre) / scale) ** power, where x is one column of a point."""

    column: int
    power: int
    centre: float
    scale: float

    @property
    def blur(self) -> float:
        """Say how much centring has magnified the rounding error that x came with."""
        return min(1 + abs(self.centre) / self.scale, 1e8) if self.power == 1 else 1.0


def choose_terms(points: Points, degree: int, centred: bool, scaled: bool) -> list[Term]:
    """List the powers of each column in turn. Columns that flag categories get only the first."""
    if (degree := check_count("degree", degree)) > HIGHEST_DEGREE:
        raise UsageError(f"degree {degree} is past the limit of {HIGHEST_DEGREE}")
    check_terms(sum(1 if flag else degree for flag in points.categorical))
    terms = []
    for column, (values, flag) in enumerate(zip(points.columns, points.categorical)):
        low, high = extent(values)
        if max(-low, high) > (1e300 if scaled else 1e50 ** (1 / degree)):
            hint = "" if scaled else " with a fixed learning rate"
            raise DataError(f"{max(-low, high):g} is too large a number to fit{hint}")
        centre = min(high, max(low, fsum(values) / len(values))) if centred else 0.0
        # Dividing by a power of two is exact, and keeps every power between -1 and 1.
        scale = ldexp(1, frexp(max(high - centre, centre - low))[1]) if scaled else 1.0
        terms += [Term(column, n + 1, float(centre), scale) for n in range(1 if flag else degree)]
    return terms


def check_terms(count: int) -> None:
    """Refuse a model too large to fit in any reasonable time."""
    if count > MOST_TERMS:
        raise DataError(f"the model would have {count:,} terms, past the limit of {MOST_TERMS:,}")


def term_columns(terms: Sequence[Term], points: Points) -> list[Vector]:
    """Work out each term for each point, after a first column of ones for the intercept.

    >>> term_columns([Term(0, 1, 10, 1), Term(0, 2, 10, 1)], Points([(7,), (12,)]))
    [(1.0, 1.0), (-3.0, 2.0), (9.0, 4.0)]
    """
    columns = [(1.0,) * len(points)]
    for column, power, centre, scale in terms:
        if power == 1:
            values = base = tuple([(x - centre) / scale for x in points.columns[column]])
        else:
            values = tuple([lower * x for lower, x in zip(values, base)])
        columns.append(values)
    return list(columns)


def multiply_out(terms: Sequence[Term], weights: Vector) -> list[float]:
    """Turn weights into the intercept and the coefficients of plain powers of x.

    The binomial theorem does it in exact fractions, so only the last step rounds.
    Here 5 + (x - 10)^2 is 105 - 20 x + x^2:

    >>> multiply_out([Term(0, 1, 10, 1), Term(0, 2, 10, 1)], [5, 0, 1])
    [105.0, -20.0, 1.0]
    """
    from fractions import Fraction

    plain = [Fraction(0)] * len(weights)
    plain[0] = Fraction(weights[0])
    for place, (_, power, centre, scale) in enumerate(terms, 1):
        weight = Fraction(weights[place]) / Fraction(scale) ** power
        for lower in range(power + 1):
            share = weight * comb(power, lower) * Fraction(-centre) ** (power - lower)
            plain[place - power + lower if lower else 0] += share
    try:
        return list(map(float, plain))
    except OverflowError:
        raise DataError("the coefficients are too large to write in the original units") from None
