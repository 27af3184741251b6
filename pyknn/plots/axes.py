# SPDX-License-Identifier: MIT
"""An axis: a name, a range that holds some values, and round numbers to mark along it."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, floor, log10

from ..support.checks import Vector
from ..support.errors import DataError
from ..tables.kinds import NUMBER, Kind

MOST_NAMES = 27  # categories named along an axis
TICKS = 7  # at the most, roughly


class Axis:
    """Steps between ticks are 1, 2 or 5 times a power of ten. With `names`, values are places.

    >>> [label for _, label in Axis("x", [0.3, 9.1]).ticks]
    ['2', '4', '6', '8']
    """

    def __init__(
        self, name: str, values: Vector, names: Sequence[str] = (), kind: Kind = NUMBER
    ) -> None:
        low, high = min(values), max(values)
        size = max(-low, high)
        if size > 1e300:
            raise DataError(f"{name} has numbers too large to draw")
        margin = 0.5 if names else (high - low) / 30
        if margin <= max(size * 1e-15, 1e-300):  # a constant column still needs some room
            margin = size / 10 if size > 1e-290 else 1
        self.name, self.low, self.high = name, low - margin, high + margin
        self.ticks: Sequence[tuple[float, str]]
        self.ticks = list(enumerate(names))[:: 1 + len(names) // MOST_NAMES]
        if not names:
            whole = high > low and all(value % 1 == 0 for value in values)
            self.ticks = self._round_ticks(max((self.high - self.low) / TICKS, whole), kind)

    def _round_ticks(self, rough: float, kind: Kind) -> list[tuple[float, str]]:
        unit = 10.0 ** floor(log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
        size, decimals = max(-self.low, self.high), -floor(log10(step) + 1e-9)
        form = f"{',' if size >= 1e4 else ''}.{max(0, decimals)}f"
        if not 1e-4 < size < 1e10:
            form = f".{max(1, floor(log10(size)) + decimals + 1)}g"
        values = [n * step for n in range(ceil(self.low / step), floor(self.high / step) + 1)]
        return [(x, format(x, form) if kind.name == "number" else kind.show(x)) for x in values]

    def share(self, value: float) -> float:
        """Say how far along the axis a value lies, from just over 0 to just under 1."""
        return min(0.9999, max(0.0001, (value - self.low) / (self.high - self.low)))

    def centres(self, cells: int) -> list[float]:
        """Cut the axis into equal cells, and return the value in the middle of each."""
        return [self.low + (self.high - self.low) * (cell + 0.5) / cells for cell in range(cells)]
