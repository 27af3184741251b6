# SPDX-License-Identifier: MIT
"""Turn typed columns into points: fill the gaps, and give categories codes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse
from math import isnan
from typing import Any

from ..search.points import Points
from ..support.checks import Vector
from ..support.sequences import extent
from ..support.text import fold
from .dataset import Values, count_missing
from .schema import Feature


class Encoder:
    """Learns from the training columns alone, or is given the `summaries` that it once made.

    A missing number takes the training median; a missing category is one more category.
    One never seen in training, even in another case, gets a code that matches none.

    >>> from ..tables.kinds import CATEGORY
    >>> encoder = Encoder([Feature("colour", 0, CATEGORY)], [["red", "blue"]])
    >>> encoder.names(), list(encoder.encode([["red", "green"]]).columns[0])
    (['colour=blue', 'colour=red'], [1, 2])
    """

    def __init__(
        self,
        features: Sequence[Feature],
        training: Sequence[Values] = (),
        summaries: Sequence[list[Any]] = (),
    ) -> None:
        self.features, self._training = features, training
        self._summaries = dict(enumerate(summaries))

    def summary(self, place: int) -> list[Any]:
        """Return a feature's sorted categories, or its [lowest, median, highest] number.

        A median takes a sort, and most jobs never need one, so it waits until it is asked for.
        """
        if place not in self._summaries:
            column = self._training[place]
            if self.features[place].categorical:
                self._summaries[place] = sorted(set(column))
            else:
                numbers = sorted(filterfalse(isnan, column)) or [0]
                median = numbers[len(numbers) // 2] / 2 + numbers[(len(numbers) - 1) // 2] / 2
                self._summaries[place] = [float(numbers[0]), median, float(numbers[-1])]
        return self._summaries[place]

    def names(self) -> list[str]:
        """Name each quantity, and each category."""
        names = []
        for place, feature in enumerate(self.features):
            if feature.categorical:
                names += [f"{feature.name}={name or '(missing)'}" for name in self.summary(place)]
            else:
                names.append(feature.name)
        return names

    def encode(self, columns: Sequence[Values]) -> Points:
        """Return the points."""
        encoded: list[Vector] = []
        for place, (feature, column) in enumerate(zip(self.features, columns)):
            if feature.categorical:
                column = self._codes(place, column)
            elif count_missing(feature, column):
                median = self.summary(place)[1]
                column = [median if isnan(value) else value for value in column]
            encoded.append(column)
        mismatch = [float(feature.categorical) for feature in self.features]
        names = [feature.name for feature in self.features]
        return Points(columns=encoded, mismatch=mismatch, names=names)

    def _codes(self, place: int, column: Values) -> Sequence[int]:
        known = {category: code for code, category in enumerate(self.summary(place))}
        alike = {fold(category): code for category, code in known.items()}
        meant = {cell: known.get(cell, alike.get(fold(cell), len(known))) for cell in set(column)}
        codes = list(map(meant.__getitem__, column))
        return bytes(codes) if len(known) < 256 else codes

    def decode(self, point: Vector) -> list[Any]:
        """Return the cells that a training point was made from."""
        return [
            self.summary(place)[int(value)] if feature.categorical else value
            for place, (feature, value) in enumerate(zip(self.features, point))
        ]

    def surprises(self, columns: Sequence[Values]) -> Counter[str]:
        """Count the cells of some queries that are missing, new, or far from any in training.

        Far means farther from the training range than that range is wide.
        """
        counts: Counter[str] = Counter()
        for place, (feature, column) in enumerate(zip(self.features, columns)):
            summary = self.summary(place)
            if feature.categorical:
                new = self._codes(place, column).count(len(summary))
                counts[f"new categories in {feature.name}"] = new
                continue
            missing = count_missing(feature, column)
            counts[f"missing cells filled in {feature.name}"] = missing
            low, _, high = summary
            floor, ceiling = low - (high - low), high + (high - low)
            least, most = extent(column)
            if low < high and (missing or least < floor or most > ceiling):
                far = sum(value < floor or value > ceiling for value in column)
                counts[f"rows far outside the training range of {feature.name}"] = far
        return +counts
