# SPDX-License-Identifier: MIT
"""Find starting values for a curve's parameters, by multi-start optimisation.

A curve's cost can have many local minima, and descent only finds one that is near its start. So
the search draws many random guesses, of the sizes that occur in the data. It sets each guess's
linear parameters exactly, and descends a little way from the best few. This is repeated for
several rounds. In later rounds, up to half of the guesses inherit some of their values from one
of the best results so far. All the draws are seeded, so the same data always give the same start.

Periodic curves need two more ideas. A random frequency is seldom close enough to the true one, so
a periodogram suggests one. And a frequency that is far too high can fit evenly spaced rows as well
as the true one. That is called aliasing, and such guesses are rejected.
"""

from __future__ import annotations

import re
from cmath import rect
from collections.abc import Sequence
from itertools import islice
from math import dist, hypot, inf, remainder, tau
from operator import mul
from random import Random
from typing import Optional

from ..core.descent import Vector
from ..support.errors import FitError, option
from ..support.sequences import take, take_rows
from .curve_loss import CurveLoss, with_entry
from .formulas import Curve
from .optimizer import minimize

# Guesses are compared on a random sample of this many rows.
SAMPLE_ROWS = 100
# The search has this many rounds, and one more for each nonlinear parameter.
BASE_ROUNDS = 3
# The number of guesses that are drawn in each round.
GUESSES = 120
# In each round, a descent starts from this many of the best guesses.
DESCENTS = 5
# The number of steps in each descent from a guess.
DESCENT_STEPS = 12
# A guessed width is at least the range of a column divided by this number.
MOST_WIDTHS = 150
# The periodogram prefers a wave of more radians than this across the data. Slower ones are trends.
LOWEST_FREQUENCY = 30
# The periodogram tries waves of up to this many radians across the data.
HIGHEST_FREQUENCY = 10_000
# The periodogram is computed from a random sample of this many rows.
PERIODOGRAM_ROWS = 300
# For a periodic curve, this share of the guessed values comes from the periodogram.
PERIODOGRAM_SHARE = 0.3

# A value for each parameter, or None for one that is to be guessed.
Start = Sequence[Optional[float]]


def find_start(loss: CurveLoss, given: Start) -> list[float]:
    """Return a starting value for every parameter, and set `loss.linear` on the way."""
    theta = [value for value in given if value is not None]
    if len(theta) < len(given):
        return _simplify(loss, _multi_start(loss, given))
    if loss.cost(theta) == inf:
        raise FitError("at the start, the formula overflows or has no value on some row")
    loss.linear = loss.find_linear([theta])
    return theta


def _multi_start(loss: CurveLoss, given: Start) -> list[float]:
    """Descend from the best of many guesses, and return the result with the lowest cost."""
    random = Random(0)
    rows = random.sample(range(loss.rows), min(loss.rows, SAMPLE_ROWS))
    sample = CurveLoss(loss.curve, take_rows(loss.columns, rows), take(loss.targets, rows))
    wave_values = _wave_values(loss)
    xs = sorted(set(loss.columns[0]))

    def guess(parent: Start) -> list[float]:
        """Keep the given values, inherit about half of the others, and draw the rest."""
        theta = []
        for fixed, inherited in zip(given, parent):
            value = inherited if fixed is None and random.random() < 0.5 else fixed
            theta.append(_draw(random, sample, wave_values) if value is None else value)
        return theta

    def is_usable(theta: list[float]) -> bool:
        # Aliasing is checked only where a single column puts the rows in order.
        return sample.cost(theta) < inf and (
            len(loss.columns) > 1 or _is_smooth(loss.curve, xs, theta)
        )

    loss.linear = sample.linear = sample.find_linear([guess(given) for _ in range(GUESSES)])
    # Each result is a theta, preceded by its cost on all the rows.
    results: list[tuple[float, list[float]]] = []
    for _ in range(BASE_ROUNDS + len(given) - len(loss.linear)):
        parents: list[Start] = [theta for _, theta in results[:DESCENTS]]
        parents += [given] * DESCENTS
        guesses = [sample.project(guess(random.choice(parents))) for _ in range(GUESSES)]
        guesses.sort(key=sample.cost)
        for start in islice(filter(is_usable, guesses), DESCENTS):
            end = minimize(sample, start, DESCENT_STEPS).theta
            theta = end if is_usable(end) else start
            results.append((loss.cost(theta), theta))
        results.sort()
    if not results or results[0][0] == inf:
        raise FitError(
            "at every guess, the formula overflowed or had no value on some row, as log(0) and 1/0 "
            "have none. Check it against the range of each column, or give another "
            + option("start")
        )
    return results[0][1]


def _draw(random: Random, sample: CurveLoss, wave_values: Vector) -> float:
    """Draw a value for one parameter, of a size that suits one of the roles that it may have.

    It may be a number near 1, a location or a width along a column, the reciprocal of either
    (a rate), a growth factor, or about the size of the targets. One in five is negated.
    """
    if wave_values and random.random() < PERIODOGRAM_SHARE:
        return random.choice(wave_values)
    column = random.choice(sample.columns)
    span = max(column) - min(column) or 1
    location = random.choice(column) or span
    width = span / random.choice([10 ** random.uniform(-0.5, 1.5), random.uniform(1, MOST_WIDTHS)])
    number = 10 ** random.uniform(-1, 1)
    # The commonest roles are listed twice, which makes them twice as likely.
    common = [number, number, location, location, width, width, 1 / width, 1 / width]
    rare = [number / location, 1 + number / span, random.choice(sample.targets) or 1]
    value = random.choice(common + rare)
    return -value if random.random() < 0.2 else value


def _wave_values(loss: CurveLoss) -> list[float]:
    """Return each column's dominant frequency and period, both per radian and per cycle.

    There are none for a formula without sin or cos. A Python function may always be periodic.
    """
    formula = loss.curve.formula
    if isinstance(formula, str) and not re.search(r"\b(sin|cos)\b", formula):
        return []
    values = []
    for column in loss.columns:
        frequency = dominant_frequency(column, loss.targets)
        values += [frequency, frequency / tau, 1 / frequency, tau / frequency]
    return values


def dominant_frequency(xs: Vector, ys: Vector) -> float:
    """Return the frequency at the peak of the periodogram, in radians for each unit of x.

    The periodogram at a frequency w is the size of the sum of y exp(iwx), with y centred. At the
    frequency of a wave in the data, the terms point the same way. At any other they cancel.

    >>> round(tau / dominant_frequency(range(240), [x % 24 for x in range(240)]))
    24
    """
    # The frequencies that are tried are multiples of this one, which is a radian across the data.
    step = 1 / (max(xs) - min(xs) or 1)
    rows = Random(0).sample(range(len(xs)), min(len(xs), PERIODOGRAM_ROWS))
    mean = sum(take(ys, rows)) / len(rows)
    terms: list[complex] = [ys[row] - mean for row in rows]
    # Multiplying each term by exp(i step x) moves it on to the next frequency.
    rotations = [rect(1, xs[row] * step) for row in rows]
    periodogram = []
    # Rows can show at most half a cycle each (the Nyquist limit), which is about 3 radians.
    for radians in range(1, min(3 * len(set(xs)), HIGHEST_FREQUENCY)):
        terms = list(map(mul, terms, rotations))
        periodogram.append((radians > LOWEST_FREQUENCY, abs(sum(terms)), radians))
    return step * max(periodogram)[-1]


def _is_smooth(curve: Curve, xs: Vector, theta: Vector) -> bool:
    """Say whether a curve stays near the straight lines that join its values at the sorted `xs`.

    An aliased wave does not, because it oscillates between one x and the next. The curve is tested
    at a random point in each of about SAMPLE_ROWS intervals.
    """
    random = Random(0)
    stride = 1 + len(xs) // SAMPLE_ROWS
    endpoints, departures = [], []
    for low, high in zip(xs[::stride], xs[1::stride]):
        share = random.random()
        left, inner, right = curve.values([[low, low + share * (high - low), high]], theta)
        endpoints += [left, right]
        departures.append(left + share * (right - left) - inner)
    mean = sum(endpoints) / max(1, len(endpoints))
    variation = dist(endpoints, [mean] * len(endpoints))
    return hypot(*departures) <= variation / 2


def _simplify(loss: CurveLoss, theta: list[float]) -> list[float]:
    """Where the fit is no worse, make a width positive and bring an angle within pi of 0."""
    for index, value in enumerate(theta):
        for simpler in (abs(value), remainder(value, tau)):
            changed = with_entry(theta, index, simpler)
            if loss.cost(changed) <= loss.cost(theta) * (1 + 1e-6):
                theta = changed
    return theta
