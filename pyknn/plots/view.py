# SPDX-License-Identifier: MIT
"""What a scatter plot shows, in SVG or in the terminal: two columns, and a class for each row."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, product
from math import fsum
from random import Random
from typing import Any, TypeVar

from ..errors import DataError
from ..knn import KNNClassifier, KNNRegressor
from ..model import Model
from ..scaling import MinMaxScaler
from ..tables.cells import fold
from ..tables.dataset import Dataset, prepare
from ..tables.encoder import Encoder
from ..tables.schema import ColumnName, infer_task
from ..tables.table import Table
from ..text import brief, some_of
from ..vectors import Points, Vector, take
from .axes import Axis

Spot = TypeVar("Spot")

BANDS = 5  # a numeric target is shown as this many equally common ranges
TRIAL_ROWS = 400  # rows that choose the columns
TRIAL_COLUMNS = 7  # the best columns on their own, which are then tried in pairs


class View:
    """Missing numbers are drawn at the median, where the model sees them."""

    def __init__(
        self,
        data: Table | Dataset,
        target: ColumnName | None,
        x: ColumnName | None,
        y: ColumnName | None,
        most_classes: int,
    ) -> None:
        if isinstance(data, Table):
            data = prepare(data, infer_task(data, target), target)
        self.data, self.encoder = data, Encoder(data.schema.features, data.columns, one_hot=False)
        self._name_classes(most_classes)
        self.kinds = list(map(self.kind, data.answers))
        points = self.encoder.encode(data.columns)
        self.places = _best_pair(points, self.kinds, self._find(x), self._find(y))
        self.xs, self.ys = (points.columns[place] for place in self.places)
        self.x, self.y = (self._axis(place, points.columns[place]) for place in self.places)
        if len(set(self.places)) == 1 and (x is None or y is None):  # one feature: show the target
            numeric = data.schema.task == "regress"
            self.ys = data.answers if numeric else self.kinds
            self.y = Axis(data.schema.target.name, self.ys, () if numeric else self.names)

    def _name_classes(self, most: int) -> None:
        schema, answers = self.data.schema, self.data.answers
        if schema.task == "regress":
            ordered = sorted(answers)
            lows = sorted({ordered[len(ordered) * band // BANDS] for band in range(BANDS)})
            self.cuts = lows[1:]
            self.names = [
                f"{brief(a)} to {brief(b)}" for a, b in zip(lows, [*self.cuts, ordered[-1]])
            ]
        else:
            common = [label for label, _ in Counter(answers).most_common()]
            shown = sorted(common if len(common) <= most else common[: most - 1])
            self.numbers = {label: kind for kind, label in enumerate(shown)}
            self.names = list(map(schema.spell, shown))
            self.names += [f"({len(common) - len(shown):,} others)"] if len(common) > most else []

    def kind(self, answer: Any) -> int:
        """Return an answer's place in the legend."""
        if self.data.schema.task == "regress":
            return bisect_right(self.cuts, answer)
        return self.numbers.get(answer, len(self.numbers))

    def _find(self, column: ColumnName | None) -> int | None:
        features = self.data.schema.features
        for spellings in ([f.name for f in features], [str(f.place + 1) for f in features]):
            if column is not None and fold(str(column)) in (folded := list(map(fold, spellings))):
                return folded.index(fold(str(column)))
        if column is not None:
            names = some_of([feature.name for feature in features], 20)
            raise DataError(f"{column!r} is not one of the features: {names}")
        return None

    def _axis(self, place: int, values: Vector) -> Axis:
        name, _, categorical = self.data.schema.features[place]
        return Axis(
            name, values, list(map(brief, self.encoder.summary(place))) if categorical else ()
        )

    def regions(self, model: Model | bool, across: int, down: int) -> list[list[int]]:
        """Fit a model to the columns shown, and return its answers on a grid, top row first."""
        data, places = self.data, list(dict.fromkeys(self.places))
        if not isinstance(model, Model):
            model = Model(KNNClassifier() if data.schema.task == "classify" else KNNRegressor())
        schema = data.schema._replace(features=take(data.schema.features, places))
        model = model.clone().learn(
            data._replace(schema=schema, columns=take(data.columns, places))
        )
        ys, xs = zip(*product(self.y.centres(down)[::-1], self.x.centres(across)))
        columns: list[Sequence[Any]] = [xs, ys] if len(places) == 2 else [xs]
        for side, place in enumerate(places):
            if data.schema.features[place].categorical:
                columns[side] = [self.encoder.summary(place)[round(at)] for at in columns[side]]
        kinds = list(map(self.kind, model.estimator.predict(model.encode(columns))))
        return [kinds[start : start + across] for start in range(0, len(kinds), across)]


def commonest(spots: Iterable[Spot], kinds: Iterable[int]) -> dict[Spot, int]:
    """Where rows fall on the very same spot, only their commonest class can be shown."""
    return dict(pair for pair, _ in reversed(Counter(zip(spots, kinds)).most_common()))


def _best_pair(points: Points, kinds: list[int], x: int | None, y: int | None) -> tuple[int, int]:
    """Fill in the columns not chosen with those on which k-NN does best, on a sample of rows."""
    if x is not None and y is not None:
        return x, y
    rows = Random(0).sample(range(len(points)), min(TRIAL_ROWS, len(points)))
    sample = Points(columns=[take(column, rows) for column in points.columns])
    columns, labels = MinMaxScaler().fit(sample).scale(sample).columns, take(kinds, rows)

    def promise(place: int) -> tuple[bool, float]:
        return not points.categorical[place], _separation(columns[place], labels)

    def score(pair: tuple[int, int]) -> tuple[int, float]:
        knn = KNNClassifier(k=1).fit(Points(columns=take(columns, pair)), labels)
        numeric = sum(not points.categorical[place] for place in pair)
        return numeric, max(knn.tune(7).scores.values()) if len(rows) > 1 else 0

    best = sorted(sorted(range(points.width), key=promise, reverse=True)[:TRIAL_COLUMNS])
    pairs = list(combinations(best, 2))
    if x is not None or y is not None:
        pairs = [(p if x is None else x, p if y is None else y) for p in best if p not in (x, y)]
    return max(pairs, key=score, default=(0, 0))


def _separation(column: Vector, labels: Sequence[int]) -> float:
    """Return the share of a column's variance that lies between the classes."""
    mean, classes = fsum(column) / len(column), defaultdict(list)
    for value, label in zip(column, labels):
        classes[label].append(value - mean)
    between = fsum(fsum(gaps) ** 2 / len(gaps) for gaps in classes.values())
    return between / (fsum((value - mean) ** 2 for value in column) or 1)
