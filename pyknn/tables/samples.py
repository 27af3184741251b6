# SPDX-License-Identifier: MIT
"""Synthetic data to try things on. The same seed gives the same rows on every Python."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from ..support.checks import check_count
from ..support.errors import UsageError

DATING_COLUMNS = ("miles", "games", "ice_cream", "liking")
LINE_COLUMNS = ("x", "y")
_TYPES = {  # the middle and the spread of yearly flier miles, then of the % of time gaming
    "didntLike": (56_000, 14_000, 4.5, 2.6),
    "smallDoses": (12_000, 8_000, 4.0, 2.6),
    "largeDoses": (33_000, 13_000, 12.5, 2.6),
}


def dating(rows: int = 1000, seed: int = 0) -> Iterator[tuple[int, float, float, str]]:
    """Make people in the form of the dating table in *Machine Learning in Action*.

    Miles run to tens of thousands and drown the other columns unless they are scaled.
    Litres of ice cream tell nothing.
    """
    random = Random(seed)
    return (_person(random) for _ in range(check_count("rows", rows)))


def _person(random: Random) -> tuple[int, float, float, str]:
    liking = list(_TYPES)[int(3 * random.random())]
    miles, miles_spread, games, games_spread = _TYPES[liking]
    miles_flown = round(abs(random.gauss(miles, miles_spread)))
    time_gaming = round(abs(random.gauss(games, games_spread)), 4)
    return miles_flown, time_gaming, round(random.uniform(0, 1.7), 4), liking


def line(
    rows: int = 100, seed: int = 0, bias: float = 25, variance: float = 10
) -> Iterator[tuple[int, float]]:
    """Make x = 0, 1, 2, ... and y = x + bias + variance * U(0, 1).

    >>> list(line(rows=2, variance=0))
    [(0, 25.0), (1, 26.0)]
    """
    if not abs(bias) + abs(variance) < 1e100:
        raise UsageError(f"bias and variance must be ordinary numbers, not {bias} and {variance}")
    random = Random(seed)
    return ((x, x + bias + variance * random.random()) for x in range(check_count("rows", rows)))
