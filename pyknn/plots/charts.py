# SPDX-License-Identifier: MIT
"""The charts: data, the score against k, a test's results, and a fit."""

from __future__ import annotations

from collections.abc import Collection
from itertools import repeat
from math import log10

from ..estimators.base import IterativePredictor
from ..estimators.tuning import Tuning
from ..evaluation.results import Evaluation
from ..model.dataset import Data
from ..model.features import ColumnName
from ..model.model import Model
from ..model.preparation import prepare_like
from ..support.checks import Vector
from ..support.sequences import extent
from ..support.text import brief, count_of
from ..tables.columns import Column
from .axes import Axis
from .svg import SVG, Panel, picture
from .view import Coordinates, View, commonest_classes, is_curve

# The indexes of these colours in the palette of svg.py.
BLUE, RED = 0, 3
# If the cost falls by more than this factor, it is drawn on a logarithmic scale.
STEEP_FALL = 30
# Decision regions are shaded on a grid of this many cells across, and this many down.
REGION_CELLS = 104, 52


def scatter_plot(
    data: Data,
    target: ColumnName | None = None,
    x: ColumnName | None = None,
    y: ColumnName | None = None,
    regions: Model | bool = False,
) -> SVG:
    """Draw two columns, marked by class: by default, the two that best separate the classes.

    `regions` shades the predictions of a model fitted to those two: True for k-NN, or your own.
    If one number predicts another, the model is drawn as a curve.
    """
    view = View(data, target, x, y, regions)
    return picture(_scatter(count_of(len(view.points), "row"), view, view.model))


def _scatter(title: str, view: View, model: Model | None) -> Panel:
    """Draw the rows, with the curve or the decision regions of a model that is fitted to them."""
    panel = Panel(title, view.x, view.y)
    if model and is_curve(view.data):
        panel.line(view.curve(model))
    elif model:
        panel.shade(view.regions(model, *REGION_CELLS), *REGION_CELLS)
    panel.scatter(view.points, view.marks)
    panel.legend(view.title, view.legend)
    return panel


def _line_chart(title: str, x_name: str, y_name: str, points: Collection[Coordinates]) -> Panel:
    """Draw some points, joined by a line."""
    xs, ys = zip(*points)
    panel = Panel(title, Axis(x_name, xs), Axis(y_name, ys))
    panel.line(points)
    panel.scatter(points, repeat(BLUE))
    return panel


def tuning_plot(tuning: Tuning) -> SVG:
    """Draw the score against k."""
    title = f"The best k is {tuning.best_k}"
    y_name = f"leave-one-out {tuning.measure}"
    return picture(_line_chart(title, "k", y_name, tuning.scores.items()))


def evaluation_plot(result: Evaluation) -> SVG:
    """Draw the confusion matrix, or predicted against actual."""
    if result.task == "classify":
        return picture(_confusion(result))
    title = f"RMSE {brief(result.rmse)}, R² {result.r2:.3f}"
    return picture(_against_actual(title, result.testing.target, result.predicted))


def _against_actual(title: str, target: Column, predicted: Vector) -> Panel:
    """Plot predicted against actual targets. Perfect predictions would all lie on the line."""
    ends = extent([*target.values, *predicted])
    x = Axis(f"actual {target.name}", ends, target.kind)
    y = Axis(f"predicted {target.name}", ends, target.kind)
    panel = Panel(title, x, y)
    panel.scatter(zip(target.values, predicted), repeat(BLUE))
    panel.line(zip(ends, ends))
    return panel


def _confusion(result: Evaluation) -> Panel:
    """Count the rows for each pair of classes: correct on blue, and wrong on red."""
    matrix = result.confusion
    classes = commonest_classes([*result.actual, *result.predicted])
    names = list(map(result.data.spell, classes))
    title = f"Accuracy {result.accuracy:.2%}"
    x = Axis("predicted", (), categories=names)
    y = Axis("actual", (), categories=names[::-1])  # The first class goes at the top.
    panel = Panel(title, x, y)
    colours: dict[Coordinates, int] = {}
    for row, actual in enumerate(reversed(classes)):
        for column, predicted in enumerate(classes):
            if count := matrix[actual].get(predicted):
                cell = column, row
                colours[cell] = BLUE if predicted == actual else RED
                panel.text(*panel.pixel(cell), str(count))
    panel.shade(colours, len(classes), len(classes))
    return panel


def fit_plot(model: Model, table: Data) -> SVG:
    """Draw a fitted model over its data; for descent, with the falling cost beside it."""
    model.estimator.check_fitted()
    data = prepare_like(table, model.training_)
    if model.task == "classify":
        view = View(data, regions=model)
        panel = _scatter("The decision regions of two features", view, view.model)
    elif is_curve(data):
        panel = _scatter("The fitted curve", View(data), model)
    else:
        panel = _against_actual("The fit, on the training rows", data.target, model.predict(data))
    if not isinstance(model.estimator, IterativePredictor):
        return picture(panel)
    name, history = "cost", model.estimator.history_
    if history[0][1] > STEEP_FALL * history[-1][1] > 0:
        name, history = "log₁₀ of the cost", [(step, log10(cost)) for step, cost in history if cost]
    return picture(panel, _line_chart("Gradient descent", "iteration", name, history))
