# SPDX-License-Identifier: MIT
"""Turn a data set's features into points: impute missing values, and number the categories."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse
from math import isnan

from ..search.points import Points
from ..support.checks import Vector
from ..support.sequences import extent
from ..support.text import fold
from ..tables.columns import Column, Values
from .dataset import count_missing


class Encoder:
    """Learns from the training features alone, or is given the `summaries` from a model file.

    A missing number is replaced by the training median. A category is replaced by its *code*,
    which is its index among the sorted training categories. A missing category is one more
    category. One that was not seen in training, even in another case, gets a code of its own.

    >>> from ..tables.kinds import CATEGORY
    >>> encoder = Encoder([Column("colour", 0, CATEGORY, ["red", "blue"])])
    >>> points = encoder.encode([Column("colour", 0, CATEGORY, ["red", "green"])])
    >>> encoder.one_hot_names(), list(points.columns[0])
    (['colour=blue', 'colour=red'], [1, 2])
    """

    def __init__(self, features: Sequence[Column], summaries: Sequence[Values] = ()) -> None:
        self.features = features
        self._summaries = dict(enumerate(summaries))

    def summary(self, index: int) -> Values:
        """Return a feature's sorted categories, or its [lowest, median, highest] number.

        Finding a median takes a sort, and most jobs need none, so it is done on first use.
        """
        if index not in self._summaries:
            feature = self.features[index]
            if feature.categorical:
                self._summaries[index] = sorted(set(feature.values))
            else:
                numbers = sorted(filterfalse(isnan, feature.values)) or [0]
                median = numbers[len(numbers) // 2] / 2 + numbers[(len(numbers) - 1) // 2] / 2
                self._summaries[index] = [float(numbers[0]), median, float(numbers[-1])]
        return self._summaries[index]

    def one_hot_names(self) -> list[str]:
        """Name the columns of a one-hot encoding: each numeric feature, and each category."""
        names = []
        for index, feature in enumerate(self.features):
            if feature.categorical:
                names += [f"{feature.name}={name or '(missing)'}" for name in self.summary(index)]
            else:
                names.append(feature.name)
        return names

    def encode(self, features: Sequence[Column]) -> Points:
        """Return the points for the training features, or for the same features of other rows."""
        columns: list[Vector] = []
        for index, feature in enumerate(features):
            values = feature.values
            if feature.categorical:
                values = self._codes(index, values)
            elif count_missing(feature):
                median = self.summary(index)[1]
                values = [median if isnan(value) else value for value in values]
            columns.append(values)
        mismatch = [float(feature.categorical) for feature in features]
        names = [feature.name for feature in features]
        return Points(columns=columns, mismatch=mismatch, names=names)

    def _codes(self, index: int, categories: Sequence[str]) -> Sequence[int]:
        known = {category: code for code, category in enumerate(self.summary(index))}
        folded = {fold(category): code for category, code in known.items()}
        for category in set(categories).difference(known):
            known[category] = folded.get(fold(category), len(self.summary(index)))
        codes = list(map(known.__getitem__, categories))
        return bytes(codes) if len(known) < 256 else codes

    def decode(self, point: Vector) -> list[float | str]:
        """Turn a training point's codes back into categories."""
        return [
            self.summary(index)[int(value)] if feature.categorical else value
            for index, (feature, value) in enumerate(zip(self.features, point))
        ]

    def count_unusual(self, features: Sequence[Column]) -> Counter[str]:
        """Count the values of some queries that are far out, and then those missing or new.

        A value is far out if it is farther from the training range than that range is wide.
        """
        far_out: Counter[str] = Counter()
        unknown: Counter[str] = Counter()
        for index, feature in enumerate(features):
            summary, values = self.summary(index), feature.values
            if feature.categorical:
                new = self._codes(index, values).count(len(summary))
                unknown[f"new categories in {feature.name}"] = new
                continue
            missing = count_missing(feature)
            unknown[f"missing cells filled in {feature.name}"] = missing
            low, _, high = summary
            floor, ceiling = low - (high - low), high + (high - low)
            least, most = extent(values)
            if low < high and (missing or least < floor or most > ceiling):
                rows = sum(value < floor or value > ceiling for value in values)
                far_out[f"rows far outside the training range of {feature.name}"] = rows
        return far_out + unknown
