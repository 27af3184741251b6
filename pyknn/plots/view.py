# SPDX-License-Identifier: MIT
"""What a scatter plot shows, in SVG or in the terminal: two features, and a class for each row."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product

from ..core.scaling import min_max, scale, z_score
from ..estimators.neighbors import KNNClassifier, KNNRegressor
from ..model.features import ColumnName
from ..model.dataset import Dataset, with_values
from ..model.encoder import Encoder
from ..model.model import Model
from ..support.errors import DataError
from ..support.sequences import Item, take
from ..support.text import brief, fold, shorten, some_of
from ..tables.columns import Values
from .axes import LONGEST_LABEL, Axis

# The mark of each (column, row) cell of a grid, counted from the bottom left.
CellMarks = dict[tuple[int, int], int]

# A plot tells at most this many classes apart: one for each letter.
MOST_PLOTTED_CLASSES = 26
# A numeric target is shown as this many ranges, each with an equal share of the rows.
BANDS = 5
# The features to show are chosen from a sample of about this many rows.
RANKING_ROWS = 2000


class View:
    """The axes of a scatter plot, its `legend` of classes, and each row's *mark*.

    A mark is an index in the legend, and decides the colour and the shape that a row is drawn in.

    Missing numbers are drawn at the median. With one feature, the y axis shows the target.
    """

    def __init__(
        self, data: Dataset, x: ColumnName | None = None, y: ColumnName | None = None
    ) -> None:
        self.data = data
        self.features = data.features
        self.classify = data.task == "classify"
        self.encoder = Encoder(self.features)
        self.columns = self.encoder.encode(self.features).columns
        self.legend = [shorten(name, LONGEST_LABEL) for name in self._name_classes()]
        self.marks = list(map(self._mark, data.targets))

        self.indexes = [self._find(name) for name in (x, y) if name is not None]
        for index in sorted(range(len(self.features)), key=self._rank):
            if len(self.indexes) < 2 and index not in self.indexes:
                self.indexes.append(index)
        if x is None and y is not None:
            self.indexes.reverse()

        name, _, kind, *_ = data.target
        self.title = shorten(name, LONGEST_LABEL)
        self.x = self._axis(self.indexes[0])
        if len(self.indexes) == 2:
            self.y = self._axis(self.indexes[1])
        elif self.classify:
            self.y = Axis(name, self.marks, categories=self.legend)
        else:
            self.y = Axis(name, data.targets, kind)

    def _name_classes(self) -> list[str]:
        """Choose `keys`, the commonest classes or the low end of each band, and name them."""
        show = self.data.show
        targets = sorted(self.data.targets)
        if self.classify:
            self.keys = commonest_classes(targets)
            names = list(map(show, self.keys))
            if len(set(targets)) > MOST_PLOTTED_CLASSES:
                names.append("(others)")
            return names
        self.keys = sorted({targets[len(targets) * band // BANDS] for band in range(BANDS)})
        highs = [*self.keys[1:], targets[-1]]
        return [f"{show(low)} to {show(high)}" for low, high in zip(self.keys, highs)]

    def _mark(self, target: float | str) -> int:
        """Return a target's index in the legend."""
        if not self.classify:
            return bisect_right(self.keys, target, 1) - 1
        if target in self.keys:
            return self.keys.index(target)
        return MOST_PLOTTED_CLASSES

    def _find(self, name: ColumnName) -> int:
        """Return a feature's index, given its name or its number in the table."""
        for index, feature in enumerate(self.features):
            if fold(str(name)) in (fold(feature.name), str(feature.position + 1)):
                return index
        names = some_of(self.data.names, 20)
        raise DataError(f"{name!r} is not one of the features: {names}")

    def _rank(self, index: int) -> float:
        """Give a lower rank to a feature with more of its variance between the classes.

        The codes of categories are not quantities, so categorical features come last.
        """
        if self.features[index].categorical:
            return 0
        stride = 1 + len(self.marks) // RANKING_ROWS
        column = self.columns[index][::stride]
        column = scale(column, *min_max(column))  # This keeps the sums from overflowing.
        marks = self.marks[::stride]
        totals = [0.0] * len(self.legend)
        for value, mark in zip(scale(column, *z_score(column)), marks):
            totals[mark] += value
        return -sum(totals[mark] ** 2 / size for mark, size in Counter(marks).items())

    def _axis(self, index: int) -> Axis:
        feature = self.features[index]
        categories = []
        if feature.categorical:
            categories = list(map(brief, self.encoder.summary(index)))
        return Axis(feature.name, self.columns[index], feature.kind, categories)

    def regions(self, model: Model | bool, across: int, down: int) -> CellMarks:
        """Fit a model to the columns shown, and mark its prediction in each cell of a grid."""
        if not isinstance(model, Model):
            model = Model(KNNClassifier() if self.classify else KNNRegressor())
        indexes = list(dict.fromkeys(self.indexes))  # x and y may be the same feature.
        model = model.clone().fit(replace(self.data, features=take(self.features, indexes)))

        xs, ys = zip(*product(self.x.centres(across), self.y.centres(down)))
        columns = []
        for index, values in zip(indexes, (xs, ys)):
            if self.features[index].categorical:
                categories = self.encoder.summary(index)
                values = tuple(categories[round(value)] for value in values)
            columns.append(values)
        cells = product(range(across), range(down))
        return dict(zip(cells, map(self._mark, predict_at(model, columns))))


def predict_at(model: Model, columns: Sequence[Values]) -> Values:
    """Predict some made-up rows, given the values of each feature."""
    features = list(map(with_values, model.training_.features, columns))
    origins = ["a point of the plot"] * len(columns[0])
    return model.predict(replace(model.training_, features=features, origins=origins))


def is_curve(data: Dataset) -> bool:
    """Say whether one quantity predicts another, so that a model can be drawn as a line."""
    first, *rest = data.features
    return data.task == "regress" and not rest and not first.categorical


def commonest_classes(targets: Values) -> Values:
    """Return as many classes as a picture can tell apart, in order."""
    return sorted(target for target, _ in Counter(targets).most_common(MOST_PLOTTED_CLASSES))


def commonest_marks(pixels: Iterable[Item], marks: Iterable[int]) -> dict[Item, int]:
    """Where rows fall on the same pixel or cell, keep only their commonest class."""
    shown: dict[Item, int] = {}
    for (pixel, mark), _ in Counter(zip(pixels, marks)).most_common():
        shown.setdefault(pixel, mark)
    return shown
