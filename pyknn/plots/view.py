# SPDX-License-Identifier: MIT
"""What a scatter plot shows, in SVG or in the terminal: two features, and a class for each row."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import product

from ..core.scaling import min_max, scale, z_score
from ..estimators.catalog import KNN_KINDS, new_predictor
from ..model.dataset import Data, Dataset, with_values
from ..model.encoder import Encoder
from ..model.features import ColumnName
from ..model.model import Model
from ..model.preparation import ColumnChoice, prepare
from ..support.errors import DataError
from ..support.sequences import Item, extent, take
from ..support.text import fold, shorten, some_of
from ..tables.columns import Values
from .axes import LONGEST_LABEL, Axis

# A position in a plot, as a value on the x axis and a value on the y axis.
Coordinates = tuple[float, float]

# A plot tells at most this many classes apart: one for each letter.
MOST_PLOTTED_CLASSES = 26
# A numeric target is shown as this many ranges, each with an equal share of the rows.
BANDS = 5
# The features to show are chosen from a sample of about this many rows.
RANKING_ROWS = 2000
# A fitted curve is drawn through this many equal steps of x.
CURVE_STEPS = 300


class View:
    """The axes of a scatter plot, its `legend` of classes, and each row's point and *mark*.

    A mark is an index in the legend, and decides the colour and the shape that a row is drawn in.

    Missing numbers are drawn at the median. With one feature, the y axis shows the target.
    If `regions` was asked for, `model` has been fitted to the features that are shown.
    """

    def __init__(
        self,
        table: Data,
        target: ColumnName | None = None,
        x: ColumnName | None = None,
        y: ColumnName | None = None,
        regions: Model | bool = False,
    ) -> None:
        self.data = data = prepare(table, ColumnChoice(target))
        self.classify = data.task == "classify"
        self.encoder = Encoder(data.features)
        self.columns = self.encoder.encode(data.features).columns
        self.title = shorten(data.target.name, LONGEST_LABEL)
        self.legend = [shorten(name, LONGEST_LABEL) for name in self._name_classes()]
        self.marks = list(map(self._mark, data.targets))

        chosen = [self._find(name) for name in (x, y) if name is not None]
        ranked = sorted(range(len(data.features)), key=self._rank)
        chosen += [index for index in ranked if index not in chosen]
        self.indexes = chosen[:2]
        if x is None and y is not None:
            self.indexes.reverse()

        axes = list(map(self._axis, self.indexes))
        if self.classify:
            axes.append(Axis(self.title, self.marks, categories=self.legend))
        else:
            axes.append(Axis(self.title, data.targets, data.target.kind))
        self.x, self.y = axes[:2]
        self.points = list(zip(self.x.values, self.y.values))
        self.model = self._fit(regions) if regions else None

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
        for index, feature in enumerate(self.data.features):
            if fold(str(name)) in (fold(feature.name), str(feature.position + 1)):
                return index
        raise DataError(f"{name!r} is not one of the features: {some_of(self.data.names, 20)}")

    def _rank(self, index: int) -> float:
        """Give a lower rank to a feature with more of its variance between the classes.

        The codes of categories are not quantities, so categorical features come last.
        """
        if self.data.features[index].categorical:
            return 0
        stride = 1 + len(self.marks) // RANKING_ROWS
        column = self.columns[index][::stride]
        column = scale(column, *min_max(column))  # This keeps the sums from overflowing.
        classes = defaultdict(list)
        for value, mark in zip(scale(column, *z_score(column)), self.marks[::stride]):
            classes[mark].append(value)
        return -sum(sum(values) ** 2 / len(values) for values in classes.values())

    def _axis(self, index: int) -> Axis:
        feature = self.data.features[index]
        categories = self.encoder.summary(index) if feature.categorical else []
        return Axis(feature.name, self.columns[index], feature.kind, categories)

    def _fit(self, model: Model | bool) -> Model:
        """Fit a copy of a model to the features that are shown. True stands for k-NN."""
        if not isinstance(model, Model):
            model = Model(new_predictor(KNN_KINDS[self.data.task]))
        indexes = list(dict.fromkeys(self.indexes))  # x and y may be the same feature.
        shown = take(self.data.features, indexes)
        return model.clone().fit(self.data.with_features(shown, self.data.origins))

    def regions(self, model: Model, across: int, down: int) -> dict[Coordinates, int]:
        """Return the mark that a fitted model predicts at the centre of each cell of a grid."""
        centres = list(product(self.x.centres(across), self.y.centres(down)))
        predictions = _predict_at(model, zip(*centres))
        return dict(zip(centres, map(self._mark, predictions)))

    def curve(self, model: Model) -> Iterable[Coordinates]:
        """Return points along a fitted model's curve, from the lowest x to the highest."""
        low, high = extent(self.x.values)
        xs = [low + (high - low) * step / CURVE_STEPS for step in range(CURVE_STEPS + 1)]
        return zip(xs, _predict_at(model, [xs]))


def _predict_at(model: Model, columns: Iterable[Values]) -> Values:
    """Predict some made-up rows, given their positions along the axis of each feature."""
    features = []
    for feature, values in zip(model.training_.features, columns):
        if feature.categorical:
            categories = sorted(set(feature.values))
            values = [categories[round(value)] for value in values]
        features.append(with_values(feature, values))
    origins = ["a point of the plot"] * len(values)
    return model.predict(model.training_.with_features(features, origins))


def is_curve(data: Dataset) -> bool:
    """Say whether one quantity predicts another, so that a model can be drawn as a line."""
    first, *rest = data.features
    return data.task == "regress" and not rest and not first.categorical


def commonest_classes(targets: Values) -> Values:
    """Return as many classes as a picture can tell apart, in order."""
    return sorted(target for target, _ in Counter(targets).most_common(MOST_PLOTTED_CLASSES))


def commonest_marks(pixels: Iterable[Item], marks: Iterable[int]) -> dict[Item, int]:
    """Where rows fall on the same pixel or cell, keep only their commonest class."""
    commonest_first = [pair for pair, _ in Counter(zip(pixels, marks)).most_common()]
    return dict(reversed(commonest_first))  # A dictionary keeps the last value given for a key.
