# SPDX-License-Identifier: MIT
"""What a scatter plot shows, in SVG or in the terminal: two columns, and a class for each row."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

from ..core.scaling import min_max, scale
from ..estimators.neighbors import KNNClassifier, KNNRegressor
from ..model.model import Model
from ..support.checks import Vector
from ..support.errors import DataError
from ..support.points import Item, take
from ..support.text import brief, fold, some_of
from ..tables.dataset import Data, prepare
from ..tables.encoder import Encoder
from ..tables.schema import ColumnName
from .axes import Axis

BANDS = 5  # a numeric target is shown as this many equally common ranges
TRIAL_ROWS = 2000  # that choose the columns


class View:
    """`marks` has each row's place in the legend. Missing numbers are drawn at the median."""

    def __init__(
        self, table: Data, target: ColumnName | None, axes: Iterable[ColumnName | None], most: int
    ) -> None:
        self.data = data = prepare(table, target=target)
        self.encoder = Encoder(data.schema.features, data.columns)
        self.classify = data.schema.task == "classify"
        self.keys, self.names = self._legend(most)
        self.marks = list(map(self.mark, data.answers))
        columns = self.encoder.encode(data.columns).columns
        chosen = list(map(self._find, axes))
        spare = [place for place in self._ranking(columns) if place not in chosen]
        filled = [spare.pop(0) if spare and place is None else place for place in chosen]
        self.places = [place for place in filled if place is not None]
        self.xs, self.ys = columns[self.places[0]], columns[self.places[-1]]
        self.x, self.y = self._axis(self.places[0], self.xs), self._axis(self.places[-1], self.ys)
        if len(self.places) == 1:  # with one feature, show the target
            self.ys = self.marks if self.classify else data.answers
            self.y = Axis(data.schema.target.name, self.ys, self.names if self.classify else ())

    def _legend(self, most: int) -> tuple[list[Any], list[str]]:
        """Return the labels shown, or the low end of each band; and their names."""
        show = self.data.schema.show
        if self.classify:
            common = [label for label, _ in Counter(self.data.answers).most_common()]
            shown = sorted(common if len(common) <= most else common[: most - 1])
            return shown, list(map(show, shown)) + ["(others)"] * (len(common) > most)
        ordered = sorted(self.data.answers)
        lows = sorted({ordered[len(ordered) * band // BANDS] for band in range(BANDS)})
        return lows, [f"{show(a)} to {show(b)}" for a, b in zip(lows, [*lows[1:], ordered[-1]])]

    def mark(self, answer: Any) -> int:
        """Return an answer's place in the legend."""
        if self.classify:
            return self.keys.index(answer) if answer in self.keys else len(self.keys)
        return bisect_right(self.keys, answer, 1) - 1

    def _find(self, column: ColumnName | None) -> int | None:
        if column is None:
            return None
        features = self.data.schema.features
        spellings = [fold(f.name) for f in features] + [str(f.place + 1) for f in features]
        if fold(str(column)) not in spellings:
            names = some_of([feature.name for feature in features], 20)
            raise DataError(f"{column!r} is not one of the features: {names}")
        return spellings.index(fold(str(column))) % len(features)

    def _ranking(self, columns: Sequence[Vector]) -> list[int]:
        """Put quantities before categories, and first those that best separate the classes."""
        stride = 1 + len(self.marks) // TRIAL_ROWS
        merits = [
            (feature.categorical, -_separation(column[::stride], self.marks[::stride]))
            for feature, column in zip(self.data.schema.features, columns)
        ]
        return sorted(range(len(columns)), key=merits.__getitem__)

    def _axis(self, place: int, values: Vector) -> Axis:
        feature = self.data.schema.features[place]
        names = list(map(brief, self.encoder.summary(place))) if feature.categorical else ()
        return Axis(feature.name, values, names, feature.kind)

    def regions(self, model: Model | bool, across: int, down: int) -> list[list[int]]:
        """Fit a model to the columns shown, and return its answers on a grid, top row first."""
        data, places = self.data, list(dict.fromkeys(self.places))
        if not isinstance(model, Model):
            model = Model(KNNClassifier() if self.classify else KNNRegressor())
        schema = data.schema._replace(features=take(data.schema.features, places))
        model = model.clone().fit(data._replace(schema=schema, columns=take(data.columns, places)))
        ys, xs = zip(*product(self.y.centres(down)[::-1], self.x.centres(across)))
        columns = []
        for place, values in zip(places, (xs, ys)):
            if data.schema.features[place].categorical:
                values = tuple(take(self.encoder.summary(place), list(map(round, values))))
            columns.append(values)
        marks = list(map(self.mark, model.estimator.predict(model._encode(columns))))
        return [marks[start : start + across] for start in range(0, len(marks), across)]


def commonest(spots: Iterable[Item], marks: Iterable[int]) -> dict[Item, int]:
    """Where rows fall on the very same spot, only their commonest class can be shown."""
    return dict(pair for pair, _ in reversed(Counter(zip(spots, marks)).most_common()))


def _separation(column: Vector, marks: Sequence[int]) -> float:
    """Return the share of a column's variance that lies between the classes."""
    values = scale(column, *min_max(column))
    mean = sum(values) / len(values)
    classes = defaultdict(list)
    for value, mark in zip(values, marks):
        classes[mark].append(value - mean)
    between = sum(sum(gaps) ** 2 / len(gaps) for gaps in classes.values())
    return between / (sum((value - mean) ** 2 for value in values) or 1)
