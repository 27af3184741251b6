# SPDX-License-Identifier: MIT
"""Synthetic data to try things on. The same seed gives the same rows on every Python."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from ..support.checks import check_count
from ..support.errors import UsageError

# The names of the columns that `dating` makes.
DATING_COLUMNS = ("miles", "games", "ice_cream", "liking")
# The names of the columns that `line` makes.
LINE_COLUMNS = ("x", "y")
# For each class: the mean and standard deviation of the miles flown in a year, and then those of
# the percentage of time spent on games.
_DATING_CLASSES = {
    "didntLike": (56_000, 14_000, 4.5, 2.6),
    "smallDoses": (12_000, 8_000, 4.0, 2.6),
    "largeDoses": (33_000, 13_000, 12.5, 2.6),
}


def dating(rows: int = 1000, seed: int = 0) -> Iterator[tuple[int, float, float, str]]:
    """Make people in the form of the dating table in *Machine Learning in Action*.

    Miles run to tens of thousands, so they dominate any distance unless the columns are scaled.
    Litres of ice cream are noise, unrelated to the class.
    """
    random = Random(seed)
    return (_person(random) for _ in range(check_count("rows", rows)))


def _person(random: Random) -> tuple[int, float, float, str]:
    liking = list(_DATING_CLASSES)[int(3 * random.random())]
    mean_miles, miles_deviation, mean_games, games_deviation = _DATING_CLASSES[liking]
    miles_flown = round(abs(random.gauss(mean_miles, miles_deviation)))
    time_gaming = round(abs(random.gauss(mean_games, games_deviation)), 4)
    return miles_flown, time_gaming, round(random.uniform(0, 1.7), 4), liking


def line(
    rows: int = 100, seed: int = 0, bias: float = 25, variance: float = 10
) -> Iterator[tuple[int, float]]:
    """Make x = 0, 1, 2, ... and y = x + bias + variance * u, where u is uniform between 0 and 1.

    >>> list(line(rows=2, variance=0))
    [(0, 25.0), (1, 26.0)]
    """
    if not abs(bias) + abs(variance) < 1e100:
        raise UsageError(f"bias and variance must be ordinary numbers, not {bias} and {variance}")
    random = Random(seed)
    return ((x, x + bias + variance * random.random()) for x in range(check_count("rows", rows)))
