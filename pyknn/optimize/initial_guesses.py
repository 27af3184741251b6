# SPDX-License-Identifier: MIT
"""Find a place to start fitting a curve: guess many times, and follow the best guesses."""

from __future__ import annotations

from cmath import rect
from collections.abc import Sequence
from functools import partial
from itertools import islice
from math import dist, inf, remainder, tau
from operator import mul
from random import Random
from typing import Optional

from ..core.descent import Vector
from ..support.errors import FitError
from ..support.sequences import take
from .curve_loss import CurveLoss
from .optimizer import minimize

TRIAL_ROWS = 100  # that guesses are judged on
ROUNDS = 3  # of the search, and one more for each parameter that is not linear
GUESSES = 120  # in a round,
FOLLOWED = 5  # the best of which are followed
TRIAL_STEPS = 12  # for this many steps
MOST_WAVES = 150  # in radians across the data, for a guess;
SLOWEST_WAVE = 30  # but we also look for a wave, from this quick, which a trend is not,
QUICKEST_WAVE = 10_000  # to this,
WAVE_ROWS = 300  # in so many rows
WAVE_SHARE = 0.3  # of the guesses are of that wave

Start = Sequence[Optional[float]]  # a value for each parameter, or None if it is to be guessed


def find_start(loss: CurveLoss, given: Start, may_wave: bool) -> tuple[CurveLoss, list[float]]:
    """Return the loss, knowing which parameters are linear, and a start with none left out."""
    if None not in given:
        theta = [value or 0.0 for value in given]
        if loss.cost(theta) == inf:
            raise FitError("at the start, the formula overflows or has no value on some row")
        return loss.knowing_linear([theta]), theta
    return _search(loss, given, _waves(loss) if may_wave else [])


def _search(loss: CurveLoss, given: Start, waves: Vector) -> tuple[CurveLoss, list[float]]:
    """Half of the guesses are wholly new, and the rest keep parts of one of the best so far."""
    random = Random(0)
    rows = random.sample(range(loss.rows), min(loss.rows, TRIAL_ROWS))
    columns = [take(column, rows) for column in loss.columns]
    trial = CurveLoss(loss.curve, loss.complex_curve, columns, take(loss.targets, rows))
    guess = partial(_guess, random, trial, waves, given)
    trial = trial.knowing_linear([guess(given) for _ in range(GUESSES)])
    loss = CurveLoss(loss.curve, loss.complex_curve, loss.columns, loss.targets, trial.linear)
    found: list[tuple[float, list[float]]] = []  # each with its cost on all the rows
    xs = sorted(set(loss.columns[0]))
    for _ in range(ROUNDS + len(given) - len(loss.linear)):
        parents = [*[theta for _, theta in found[:FOLLOWED]], *[given] * FOLLOWED]
        guesses = [trial.project(guess(random.choice(parents))) for _ in range(GUESSES)]
        sound = (theta for theta in sorted(guesses, key=trial.cost) if _is_sound(trial, xs, theta))
        for theta in islice(sound, FOLLOWED):
            end = minimize(trial, theta, TRIAL_STEPS).theta
            end = end if _is_sound(trial, xs, end) else theta
            found.append((loss.cost(end), end))
        found.sort()
    if not found or found[0][0] == inf:
        raise FitError(
            "at every guess, the formula overflowed or had no value on some row, as log(0) and "
            "1/0 have none. Check it against the range of each column, or give another --start"
        )
    return loss, _plainest(loss, found[0][1])


def _guess(
    random: Random, loss: CurveLoss, waves: Vector, given: Start, parent: Start
) -> list[float]:
    """Keep the given parameters, inherit about half of the others, and draw the rest."""
    theta = []
    for fixed, inherited in zip(given, parent):
        value = inherited if fixed is None and random.random() < 0.5 else fixed
        theta.append(_draw(random, loss, waves) if value is None else value)
    return theta


def _waves(loss: CurveLoss) -> list[float]:
    """Give each column's strongest wave as a frequency and a period, in radians and in turns."""
    waves = []
    for column in loss.columns:
        speed = strongest_wave(column, loss.targets)
        waves += [speed, speed / tau, 1 / speed, tau / speed]
    return waves


def strongest_wave(xs: Vector, ys: Vector) -> float:
    """Find the speed, in radians for each unit of x, of the wave that best matches the rows.

    Wind the rows round a circle at ever higher speeds. At the right one, the peaks all fall on
    one side, so their sum is largest. Guessing alone would seldom hit so narrow a target.

    >>> round(tau / strongest_wave(range(240), [x % 24 for x in range(240)]))
    24
    """
    step = 1 / (max(xs) - min(xs) or 1)  # a speed that turns one radian across all the rows
    rows = Random(0).sample(range(len(xs)), min(len(xs), WAVE_ROWS))
    mean = sum(take(ys, rows)) / len(rows)
    arrows: list[complex] = [y - mean for y in take(ys, rows)]
    turns = [rect(1, x * step) for x in take(xs, rows)]
    strengths = []
    for radians in range(1, min(3 * len(set(xs)), QUICKEST_WAVE)):
        arrows = list(map(mul, arrows, turns))
        strengths.append((radians > SLOWEST_WAVE, abs(sum(arrows)), radians))
    return step * max(strengths)[-1]


def _draw(random: Random, loss: CurveLoss, waves: Vector) -> float:
    """Guess a parameter. It may be a plain number, a place or a width along a column, the
    reciprocal of either (a rate), a factor of growth, or about the size of the targets."""
    if waves and random.random() < WAVE_SHARE:
        return random.choice(waves)
    column = random.choice(loss.columns)
    span = max(column) - min(column) or 1
    place = random.choice(column) or span
    width = span / random.choice([10 ** random.uniform(-0.5, 1.5), random.uniform(1, MOST_WAVES)])
    plain = 10 ** random.uniform(-1, 1)
    sizes = [plain, plain, place, place, width, width, 1 / width, 1 / width, plain / place]
    size = random.choice([*sizes, 1 + plain / span, random.choice(loss.targets) or 1])
    return -size if random.random() < 0.2 else size


def _is_sound(loss: CurveLoss, xs: Vector, theta: list[float]) -> bool:
    """A wave that is far too quick can pass through evenly spaced rows as well as the true one.
    Refuse a curve that, between neighbouring `xs`, strays far from the line that joins them."""
    if len(loss.columns) > 1:
        return loss.cost(theta) < inf
    random = Random(0)
    joined, between, values = [], [], []
    for gap in range(0, len(xs) - 1, 1 + len(xs) // TRIAL_ROWS):
        share = random.random()
        trio = [xs[gap], xs[gap] + share * (xs[gap + 1] - xs[gap]), xs[gap + 1]]
        try:
            left, middle, right = map(float, loss.curve([trio], theta))
        except (ArithmeticError, ValueError, TypeError):
            return False
        joined.append(left + share * (right - left))
        between.append(middle)
        values += [left, right]
    variation = dist(values, [sum(values) / max(1, len(values))] * len(values))
    return loss.cost(theta) < inf and dist(joined, between) <= variation / 2


def _plainest(loss: CurveLoss, theta: list[float]) -> list[float]:
    """Where it makes no difference, prefer a width that is positive, and an angle within a turn."""
    for place in range(len(theta)):
        for plainer in (abs(theta[place]), remainder(theta[place], tau)):
            changed = [*theta[:place], plainer, *theta[place + 1 :]]
            if loss.cost(changed) <= loss.cost(theta) * (1 + 1e-6):
                theta = changed
    return theta
