# SPDX-License-Identifier: MIT
"""Turn typed columns into points: fill the gaps, and give categories numbers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse, repeat
from math import isnan
from typing import Any

from ..regression.terms import check_terms
from ..vectors import Points, Vector
from .cells import fold
from .dataset import count_missing
from .schema import Column, Feature


class Encoder:
    """Learns from the training columns alone.

    A missing number takes the training median; a missing category is one more category.
    Categories become codes in one column, or with `one_hot`, a column of 0 and 1 each.
    One never seen in training, even in another case, matches none of them.

    >>> encoder = Encoder([Feature("colour", 0, True)], [["red", "blue"]], one_hot=True)
    >>> encoder.names(), list(map(list, encoder.encode([["red", "green"]])))
    (['colour=blue', 'colour=red'], [[0, 1], [0, 0]])
    """

    def __init__(
        self, features: Sequence[Feature], training: Sequence[Column], one_hot: bool
    ) -> None:
        self.features, self.training, self.one_hot = features, training, one_hot
        self.summaries: dict[int, list[Any]] = {}

    def summary(self, place: int) -> list[Any]:
        """Return a feature's sorted categories, or its [lowest, median, highest] number.

        A median takes a sort, and most jobs never need one, so it waits until it is asked for.
        """
        if place not in self.summaries:
            column = self.training[place]
            if self.features[place].categorical:
                self.summaries[place] = sorted(set(column))
            else:
                numbers = sorted(filterfalse(isnan, column) if count_missing(column) else column)
                numbers = numbers or [0]
                median = numbers[len(numbers) // 2] / 2 + numbers[(len(numbers) - 1) // 2] / 2
                self.summaries[place] = [float(numbers[0]), median, float(numbers[-1])]
        return self.summaries[place]

    def names(self) -> list[str]:
        """Name the columns of the points."""
        names = []
        for place, (name, _, categorical) in enumerate(self.features):
            if categorical and self.one_hot:
                names += [f"{name}={category or '(missing)'}" for category in self.summary(place)]
            else:
                names.append(name)
        return names

    def encode(self, columns: Sequence[Column], gaps: Counter[str] | None = None) -> Points:
        """Return the points. `gaps`, if given, counts the cells that were missing or new."""
        if self.one_hot and any(feature.categorical for feature in self.features):
            check_terms(len(self.names()))
        gaps = Counter() if gaps is None else gaps
        encoded: list[Vector] = []
        flags: list[bool] = []
        for place, (feature, column) in enumerate(zip(self.features, columns)):
            if feature.categorical:
                known = {category: code for code, category in enumerate(self.summary(place))}
                alike = {fold(category): code for category, code in known.items()}
                meant = {c: known.get(c, alike.get(fold(c), len(known))) for c in set(column)}
                codes = list(map(meant.__getitem__, column))
                gaps[f"missing cells in {feature.name}"] += column.count("") if "" in known else 0
                gaps[f"new categories in {feature.name}"] += codes.count(len(known))
                if self.one_hot:
                    encoded += [bytes(map(code.__eq__, codes)) for code in known.values()]
                else:
                    encoded.append(bytes(codes) if len(known) < 256 else codes)
            else:
                if missing := count_missing(column):
                    gaps[f"missing cells filled in {feature.name}"] += missing
                    median = self.summary(place)[1]
                    column = [median if isnan(value) else value for value in column]
                encoded.append(column)
            flags += repeat(feature.categorical, len(encoded) - len(flags))
        return Points(columns=encoded, categorical=flags)

    def decode(self, point: Vector) -> list[Any]:
        """Return the cells that a training point was made from."""
        values, cells = iter(point), []
        for place, feature in enumerate(self.features):
            if feature.categorical:
                known = self.summary(place)
                code = [next(values) for _ in known].index(1) if self.one_hot else next(values)
                cells.append(known[int(code)])
            else:
                cells.append(next(values))
        return cells
