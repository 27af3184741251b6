# SPDX-License-Identifier: MIT
"""The charts: data, the score against k, a test's results, and a fit."""

from __future__ import annotations

from itertools import repeat
from math import log10

from ..estimators.base import IterativePredictor
from ..estimators.tuning import Tuning
from ..evaluation.results import Evaluation
from ..model.features import ColumnName
from ..model.dataset import Data, Dataset
from ..model.model import Model
from ..model.preparation import ColumnChoice, prepare, prepare_like
from ..support.checks import Vector
from ..support.text import brief, count_of
from .axes import Axis
from .svg import SVG, Panel, picture
from .view import View, commonest_classes, is_curve, predict_at

# The indexes of these colours in the palette of svg.py.
BLUE, GREEN, RED = 0, 2, 3
# A fitted curve is drawn as this many straight segments.
CURVE_STEPS = 300
# If the cost falls by more than this factor, it is drawn on a logarithmic scale.
STEEP_FALL = 30
# Decision regions are shaded on a grid of this many cells across, and this many down.
CELLS_ACROSS, CELLS_DOWN = 104, 52


def scatter_plot(
    data: Data,
    target: ColumnName | None = None,
    x: ColumnName | None = None,
    y: ColumnName | None = None,
    regions: Model | bool = False,
) -> SVG:
    """Draw two columns, marked by class: by default, the two that best separate the classes.

    `regions` shades the predictions of a model fitted to those two: True for k-NN, or your own.
    """
    view = View(prepare(data, ColumnChoice(target)), x, y)
    return picture(_scatter(view, regions))


def _scatter(view: View, regions: Model | bool) -> Panel:
    panel = Panel(count_of(len(view.marks), "row"), view.x, view.y)
    if regions:
        panel.shade(view.regions(regions, CELLS_ACROSS, CELLS_DOWN), CELLS_ACROSS, CELLS_DOWN)
    panel.scatter(view.x.values, view.y.values, view.marks)
    panel.legend(view.title, view.legend)
    return panel


def tuning_plot(tuning: Tuning) -> SVG:
    """Draw the score against k, with an upright line at the best k."""
    ks, scores = zip(*tuning.scores.items())
    best = tuning.best_k
    title = f"The best k is {best}: {tuning.measure} {tuning.scores[best]:.4g}"
    panel = Panel(title, Axis("k", ks), Axis(f"leave-one-out {tuning.measure}", scores))
    panel.line([best, best], [panel.y.low, panel.y.high], GREEN)
    panel.line(ks, scores, RED)
    panel.scatter(ks, scores, repeat(BLUE))
    return picture(panel)


def evaluation_plot(result: Evaluation) -> SVG:
    """Draw the confusion matrix, or predicted against actual."""
    if result.task == "classify":
        return picture(_confusion(result))
    title = f"RMSE {brief(result.rmse)}, R² {result.r2:.3f}"
    return picture(_against_actual(title, result.testing, result.predicted))


def _against_actual(title: str, data: Dataset, predicted: Vector) -> Panel:
    """Plot predicted against actual targets. Perfect predictions would all lie on the line."""
    name, _, kind, *_ = data.target
    values = [*data.targets, *predicted]
    ends = min(values), max(values)
    panel = Panel(title, Axis(f"actual {name}", ends, kind), Axis(f"predicted {name}", ends, kind))
    panel.scatter(data.targets, predicted, repeat(BLUE))
    panel.line(ends, ends, RED)
    return panel


def _confusion(result: Evaluation) -> Panel:
    """Count the rows for each pair of classes: correct on blue, and wrong on red."""
    matrix = result.confusion
    classes = commonest_classes([*result.actual, *result.predicted])
    names = list(map(result.data.spell, classes))
    title = f"Accuracy {result.accuracy:.2%} on {count_of(len(matrix), 'class')}"
    x = Axis("predicted", (), categories=names)
    y = Axis("actual", (), categories=names[::-1])  # The first class goes at the top.
    panel = Panel(title, x, y)
    grid = {}
    for row, actual in enumerate(reversed(classes)):
        for column, predicted in enumerate(classes):
            count = matrix[actual].get(predicted)
            if count:
                grid[column, row] = BLUE if predicted == actual else RED
                panel.text(*panel.pixel(column, row), str(count))
    panel.shade(grid, len(classes), len(classes))
    return panel


def fit_plot(model: Model, table: Data) -> SVG:
    """Draw a fitted model over its data; for descent, with the falling cost beside it."""
    model.estimator.check_fitted()
    data = prepare_like(table, model.training_)
    if model.task == "classify":
        panel = _scatter(View(data), model)
    elif is_curve(data):
        panel = _fitted_curve(model, data)
    else:
        predicted = model.predict(data)
        panel = _against_actual("The fit, on the training rows", data, predicted)
    if not isinstance(model.estimator, IterativePredictor):
        return picture(panel)
    iterations, costs = zip(*model.estimator.history_)
    title = f"The cost over {count_of(iterations[-1], 'iteration')}"
    name = "cost"
    if max(costs) > STEEP_FALL * min(costs) > 0:
        name = "log₁₀ of the cost"
        costs = tuple(map(log10, costs))
    falling = Panel(title, Axis("iteration", iterations), Axis(name, costs))
    falling.line(iterations, costs, RED)
    return picture(panel, falling)


def _fitted_curve(model: Model, data: Dataset) -> Panel:
    x = View(data).x
    low, high = min(x.values), max(x.values)
    xs = [low + (high - low) * step / CURVE_STEPS for step in range(CURVE_STEPS + 1)]
    ys = predict_at(model, [xs])
    name, _, kind, *_ = data.target
    panel = Panel("The fitted curve", x, Axis(name, [*data.targets, *ys], kind))
    panel.scatter(x.values, data.targets, repeat(BLUE))
    panel.line(xs, ys, RED)
    return panel
