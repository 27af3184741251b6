# SPDX-License-Identifier: MIT
"""An axis: a name, some values, a range that holds them, and ticks to label along it."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, floor, isclose, log10

from ..support.checks import Vector
from ..support.errors import DataError
from ..support.sequences import extent
from ..support.text import brief, shorten
from ..tables.kinds import NUMBER, Kind

# The length of an axis with larger values than this could overflow.
LARGEST_ON_AXIS = 1e300
# This share of the range of the values is left free at each end of an axis.
PADDING = 1 / 30
# An axis of numbers has at most this many steps between ticks.
MOST_STEPS = 7
# At most this many categories get a tick.
MOST_CATEGORY_TICKS = 27
# Labels have commas between thousands from this number on, so that a year has none.
COMMAS_FROM = 10_000
# Labels are shortened to this many characters.
LONGEST_LABEL = 28


class Axis:
    """Each tick is a value and its label. With `categories`, the values are indexes in that list.

    >>> [label for _, label in Axis("x", [0.3, 9.1]).ticks]
    ['2', '4', '6', '8']
    """

    def __init__(
        self, name: str, values: Vector, kind: Kind = NUMBER, categories: Sequence[str] = ()
    ) -> None:
        self.name = name
        self.values = values
        if categories:
            self.low, self.high = -0.5, len(categories) - 0.5
            stride = ceil(len(categories) / MOST_CATEGORY_TICKS)
            labels = [shorten(brief(category), LONGEST_LABEL) for category in categories]
            self.ticks: Sequence[tuple[float, str]] = list(enumerate(labels))[::stride]
            return
        low, high = extent(values)
        if max(-low, high) > LARGEST_ON_AXIS:
            raise DataError(f"{name} has numbers too large to draw")
        padding = (high - low) * PADDING
        if isclose(low, high, rel_tol=1e-12, abs_tol=1 / LARGEST_ON_AXIS):
            padding = 1.5 + abs(low) * PADDING  # Even a constant needs an axis of some length.
        self.low, self.high = low - padding, high + padding
        step = _round_up((self.high - self.low) / MOST_STEPS)
        if all(value % 1 == 0 for value in values):  # Whole numbers get whole ticks.
            step = max(step, 1)
        multiples = range(ceil(self.low / step), floor(self.high / step) + 1)
        self.ticks = [(times * step, _label(times * step, kind)) for times in multiples]

    def fraction_along(self, value: float) -> float:
        """Say how far along the axis a value lies, from 0 to 1."""
        return (value - self.low) / (self.high - self.low)

    def cell(self, value: float, cells: int) -> int:
        """Cut the axis into equal cells, and say which one holds a value."""
        return floor(self.fraction_along(value) * cells)

    def labels(self, cells: int) -> dict[int, str]:
        """Return the labels of the ticks, by cell."""
        return {self.cell(value, cells): label for value, label in self.ticks}

    def centres(self, cells: int) -> list[float]:
        """Return the value in the middle of each cell."""
        step = (self.high - self.low) / cells
        return [self.low + step * (cell + 0.5) for cell in range(cells)]


def _round_up(step: float) -> float:
    """Return the next number that is 1, 2 or 5 times a power of ten."""
    power = 10.0 ** floor(log10(step))
    return min(times * power for times in (1, 2, 5, 10) if times * power >= step)


def _label(value: float, kind: Kind) -> str:
    """Write a tick's value. Fifteen digits are few enough to hide rounding errors."""
    if kind.name != "number":
        return kind.show(value)
    return format(value, ".15g" if abs(value) < COMMAS_FROM else ",.15g")
