# SPDX-License-Identifier: MIT
"""The charts: data, the score against k, a test's results, and a fit."""

from __future__ import annotations

from collections import Counter
from itertools import groupby
from math import log10

from ..estimators.tuning import Tuning
from ..evaluation.results import Evaluation
from ..model.model import Model
from ..support.checks import Vector
from ..support.text import brief, count_of
from ..tables.dataset import Data, Dataset, prepare_like
from ..tables.schema import ColumnName, Feature
from .axes import Axis
from .svg import COLOURS, HEIGHT, SHAPES, SVG, TOP, WIDTH, Panel, Spot, box, side_by_side, text
from .view import View, commonest

MOST_CLASSES = len(COLOURS) * len(SHAPES)
MOST_CONFUSED = 26  # classes in a confusion matrix
REGION_CELL = 5  # pixels
CURVE_STEPS = 300


def scatter_plot(
    data: Data,
    target: ColumnName | None = None,
    x: ColumnName | None = None,
    y: ColumnName | None = None,
    regions: Model | bool = False,
) -> SVG:
    """Draw two columns, marked by class: by default, the two that best separate the classes.

    `regions` shades the answers of a model fitted to those two: True for k-NN, or your own.
    """
    return side_by_side(_scatter(View(data, target, (x, y), MOST_CLASSES), regions))


def _scatter(view: View, regions: Model | bool) -> Panel:
    target = view.data.schema.target.name
    panel = Panel(f"{target}: {count_of(len(view.marks), 'row')}", view.x, view.y)
    grid = view.regions(regions, WIDTH // REGION_CELL, HEIGHT // REGION_CELL) if regions else []
    areas: dict[int, str] = {}
    for down, marks in enumerate(grid):
        x, y = panel.left, TOP + down * REGION_CELL
        for mark, stretch in groupby(marks):
            length = len(list(stretch)) * REGION_CELL
            areas[mark] = areas.get(mark, "") + f"M{x} {y}h{length}v{REGION_CELL}h-{length}z"
            x += length
    for mark, area in areas.items():
        panel.parts.append(
            f'<path d="{area}" fill="{COLOURS[mark % len(COLOURS)]}" opacity=".18"/>'
        )
    classes: list[list[Spot]] = [[] for _ in view.names]
    for spot, mark in commonest(zip(view.xs, view.ys), view.marks).items():
        classes[mark].append(spot)
    panel.scatter(classes)
    panel.legend(target, view.names)
    return panel


def tuning_plot(tuning: Tuning) -> SVG:
    """Draw the score against k."""
    ks, scores = zip(*tuning.scores.items())
    title = f"The best k is {tuning.best_k}: {tuning.measure} {tuning.scores[tuning.best_k]:.4g}"
    panel = Panel(title, Axis("k", ks), Axis(f"leave-one-out {tuning.measure}", scores))
    panel.line(ks, scores)
    panel.scatter([zip(ks, scores)])
    return side_by_side(panel)


def evaluation_plot(result: Evaluation) -> SVG:
    """Draw the confusion matrix, or predicted against actual."""
    if result.task == "classify":
        return side_by_side(_confusion(result))
    title = f"RMSE {brief(result.rmse)}, R² {result.r2:.3f}"
    target = result.training.schema.target
    return side_by_side(_against_actual(title, target, result.actual, result.predicted))


def _against_actual(title: str, target: Feature, actual: Vector, predicted: Vector) -> Panel:
    ends = min(*actual, *predicted), max(*actual, *predicted)
    x, y = [
        Axis(f"{side} {target.name}", ends, (), target.kind) for side in ("actual", "predicted")
    ]
    panel = Panel(title, x, y)
    panel.scatter([zip(actual, predicted)])
    panel.line(ends, ends)
    return panel


def _confusion(result: Evaluation) -> Panel:
    matrix, sizes = result.confusion, Counter(result.actual)
    labels = sorted(sorted(matrix, key=lambda label: -sizes[label])[:MOST_CONFUSED])
    names = list(map(result.training.schema.spell, labels))
    places = range(len(labels))
    title = f"Accuracy {result.accuracy:.2%} on {count_of(len(matrix), 'class')}"
    panel = Panel(title, Axis("predicted", places, names), Axis("actual", places, names[::-1]))
    across, down = WIDTH / len(labels), HEIGHT / len(labels)
    for row, label in enumerate(labels):
        for column, guess in enumerate(labels):
            if times := matrix[label].get(guess):
                shade = 0.1 + 0.5 * times / sizes[label]
                style = f'fill="{COLOURS[0 if guess == label else 3]}" opacity="{shade:.2f}"'
                x, y = panel.left + column * across, TOP + row * down
                panel.parts.append(box(x, y, across, down, style))
                panel.parts.append(text(x + across / 2, y + down / 2 + 4, str(times), "middle"))
    return panel


def fit_plot(model: Model, table: Data) -> SVG:
    """Draw a fitted model over its data; for descent, with the falling cost beside it."""
    model.estimator._check_fitted()
    data = prepare_like(table, model.schema_)
    if model.task == "classify":
        panel = _scatter(View(data, None, (None, None), MOST_CLASSES), model)
    else:
        panel = _fitted_curve(model, data)
    if not hasattr(model.estimator, "history_"):
        return side_by_side(panel)
    steps, costs = zip(*model.estimator.history_)
    name = "cost"
    if max(costs) > 30 * min(costs) > 0:  # otherwise all but the first steps would look flat
        name, costs = "log₁₀ of the cost", tuple(map(log10, costs))
    title = f"The cost over {count_of(steps[-1], 'iteration')}"
    falling = Panel(title, Axis("iteration", steps), Axis(name, costs), panel.end)
    falling.line(steps, costs)
    return side_by_side(panel, falling)


def _fitted_curve(model: Model, data: Dataset) -> Panel:
    """With one feature that varies, draw the curve. With more, draw predicted against actual."""
    target, features = data.schema.target, data.schema.features
    columns = model._encoder.encode(data.columns).columns
    varying = [place for place, column in enumerate(columns) if min(column) < max(column)]
    if len(varying) != 1 or any(feature.categorical for feature in features):
        predicted = model.estimator.predict(model._encode(data.columns))
        return _against_actual("The fit, on the training rows", target, data.answers, predicted)
    [place] = varying
    low, high = min(columns[place]), max(columns[place])
    xs = [low + (high - low) * step / CURVE_STEPS for step in range(CURVE_STEPS + 1)]
    queries = [[column[0]] * len(xs) for column in columns]
    queries[place] = xs
    ys = model.estimator.predict(model._encode(queries))
    x = Axis(features[place].name, columns[place], (), features[place].kind)
    panel = Panel("The fitted curve", x, Axis(target.name, [*data.answers, *ys], (), target.kind))
    panel.scatter([zip(columns[place], data.answers)])
    panel.line(xs, ys)
    return panel
