# SPDX-License-Identifier: MIT
"""What a scatter plot shows, in SVG or in the terminal: two columns, and a class for each row."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import product
from typing import Any

from ..core.scaling import min_max, scale, z_score
from ..estimators.neighbors import KNNClassifier, KNNRegressor
from ..model.dataset import Dataset
from ..model.encoder import Encoder
from ..model.model import Model
from ..model.schema import ColumnName
from ..support.errors import DataError
from ..support.sequences import Item, take
from ..support.text import brief, fold, shorten, some_of
from .axes import LONGEST_LABEL, Axis

Grid = dict[tuple[int, int], int]  # a mark for each (column, row), from the bottom left

MOST_CLASSES = 26  # that a picture tells apart: one for each letter
BANDS = 5  # a numeric target is shown as this many equally common ranges
TRIAL_ROWS = 2000  # that choose the columns


class View:
    """`legend` names the classes, and `marks` has each row's place in it.

    Missing numbers are drawn at the median. With one feature, the y axis shows the target.
    """

    def __init__(
        self, data: Dataset, x: ColumnName | None = None, y: ColumnName | None = None
    ) -> None:
        self.data = data
        self.features = data.schema.features
        self.classify = data.schema.task == "classify"
        self.encoder = Encoder(self.features, data.columns)
        self.columns = self.encoder.encode(data.columns).columns
        self.legend = [shorten(name, LONGEST_LABEL) for name in self._name_classes()]
        self.marks = list(map(self._mark, data.answers))

        self.places = [self._find(name) for name in (x, y) if name is not None]
        for place in sorted(range(len(self.features)), key=self._rank):
            if len(self.places) < 2 and place not in self.places:
                self.places.append(place)
        if x is None and y is not None:
            self.places.reverse()

        name, _, kind = data.schema.target
        self.title = shorten(name, LONGEST_LABEL)
        self.x = self._axis(self.places[0])
        if len(self.places) == 2:
            self.y = self._axis(self.places[1])
        elif self.classify:
            self.y = Axis(name, self.marks, categories=self.legend)
        else:
            self.y = Axis(name, data.answers, kind)

    def _name_classes(self) -> list[str]:
        """Choose `keys`, the commonest classes or the low end of each band, and name them."""
        show = self.data.schema.show
        answers = sorted(self.data.answers)
        if self.classify:
            self.keys = commonest_classes(answers)
            names = list(map(show, self.keys))
            if len(set(answers)) > MOST_CLASSES:
                names.append("(others)")
            return names
        self.keys = sorted({answers[len(answers) * band // BANDS] for band in range(BANDS)})
        highs = [*self.keys[1:], answers[-1]]
        return [f"{show(low)} to {show(high)}" for low, high in zip(self.keys, highs)]

    def _mark(self, answer: Any) -> int:
        """Return an answer's place in the legend."""
        if not self.classify:
            return bisect_right(self.keys, answer, 1) - 1
        if answer in self.keys:
            return self.keys.index(answer)
        return MOST_CLASSES

    def _find(self, name: ColumnName) -> int:
        """Return a feature's place, given its name or its number in the table."""
        for place, feature in enumerate(self.features):
            if fold(str(name)) in (fold(feature.name), str(feature.place + 1)):
                return place
        names = some_of([feature.name for feature in self.features], 20)
        raise DataError(f"{name!r} is not one of the features: {names}")

    def _rank(self, place: int) -> float:
        """The more of a feature's variance lies between the classes, the lower its rank.

        The codes of categories are no quantities, so they come last.
        """
        if self.features[place].categorical:
            return 0
        stride = 1 + len(self.marks) // TRIAL_ROWS
        column = self.columns[place][::stride]
        column = scale(column, *min_max(column))  # so that no sum can overflow
        marks = self.marks[::stride]
        totals = [0.0] * len(self.legend)
        for value, mark in zip(scale(column, *z_score(column)), marks):
            totals[mark] += value
        return -sum(totals[mark] ** 2 / size for mark, size in Counter(marks).items())

    def _axis(self, place: int) -> Axis:
        feature = self.features[place]
        categories = []
        if feature.categorical:
            categories = list(map(brief, self.encoder.summary(place)))
        return Axis(feature.name, self.columns[place], feature.kind, categories)

    def regions(self, model: Model | bool, across: int, down: int) -> Grid:
        """Fit a model to the columns shown, and mark its answer in each cell of a grid."""
        if not isinstance(model, Model):
            model = Model(KNNClassifier() if self.classify else KNNRegressor())
        places = list(dict.fromkeys(self.places))  # x and y may be the same feature
        schema = self.data.schema._replace(features=take(self.features, places))
        shown = self.data._replace(schema=schema, columns=take(self.data.columns, places))
        model = model.clone().fit(shown)

        xs, ys = zip(*product(self.x.centres(across), self.y.centres(down)))
        queries = []
        for place, values in zip(places, (xs, ys)):
            if self.features[place].categorical:
                categories = self.encoder.summary(place)
                values = tuple(categories[round(value)] for value in values)
            queries.append(values)
        answers = model.estimator.predict(model._encode(queries))
        cells = product(range(across), range(down))
        return dict(zip(cells, map(self._mark, answers)))


def is_curve(data: Dataset) -> bool:
    """Say whether one quantity predicts another, so that a model can be drawn as a line."""
    first, *rest = data.schema.features
    return data.schema.task == "regress" and not rest and not first.categorical


def commonest_classes(answers: Iterable[Any]) -> list[Any]:
    """Return as many classes as a picture can tell apart, in order."""
    return sorted(answer for answer, _ in Counter(answers).most_common(MOST_CLASSES))


def commonest_marks(spots: Iterable[Item], marks: Iterable[int]) -> dict[Item, int]:
    """Where rows fall on the very same spot, only their commonest class can be shown."""
    shown: dict[Item, int] = {}
    for (spot, mark), _ in Counter(zip(spots, marks)).most_common():
        shown.setdefault(spot, mark)
    return shown
