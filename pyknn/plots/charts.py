# SPDX-License-Identifier: MIT
"""The charts: data, the score against k, a test's results, and a fit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from math import log10

from ..evaluation.results import Evaluation
from ..linear import LinearModel
from ..model import Model
from ..neighborhood import Tuning
from ..tables.dataset import Dataset, prepare_like
from ..tables.schema import ColumnName
from ..tables.table import Table
from ..text import brief, count_of, width
from . import svg
from .axes import Axis
from .svg import COLOURS, HEIGHT, LETTER, SHAPES, SVG, WIDTH, Panel, Spot, side_by_side
from .view import View, commonest

MOST_CLASSES = len(COLOURS) * len(SHAPES)
REGION_CELL = 5  # pixels


def scatter_plot(
    data: Table | Dataset,
    target: ColumnName | None = None,
    x: ColumnName | None = None,
    y: ColumnName | None = None,
    regions: Model | bool = False,
) -> SVG:
    """Draw two columns, marked by class: by default, the two that best separate the classes.

    `regions` shades the answers of a model fitted to those two: True for k-NN, or your own.
    """
    return side_by_side(_scatter(View(data, target, x, y, MOST_CLASSES), regions))


def _scatter(view: View, regions: Model | bool) -> Panel:
    target = view.data.schema.target.name
    panel = Panel(f"{target}: {count_of(len(view.kinds), 'row')}", view.x, view.y)
    areas = [""] * len(view.names)
    grid = view.regions(regions, WIDTH // REGION_CELL, HEIGHT // REGION_CELL) if regions else []
    for down, kinds in enumerate(grid):
        x, y = panel.left, panel.top + down * REGION_CELL
        for kind, run in groupby(kinds):
            length = len(list(run)) * REGION_CELL
            areas[kind] += f"M{x} {y}h{length}v{REGION_CELL}h-{length}z"
            x += length
    for kind, area in enumerate(areas if regions else ()):
        panel.parts.append(
            f'<path d="{area}" fill="{COLOURS[kind % len(COLOURS)]}" opacity=".18"/>'
        )
    classes: list[list[Spot]] = [[] for _ in view.names]
    for spot, kind in commonest(zip(view.xs, view.ys), view.kinds).items():
        classes[kind].append(spot)
    panel.scatter(classes)
    panel.legend(target, view.names)
    return panel


def tuning_plot(tuning: Tuning) -> SVG:
    """Draw the score against k."""
    ks, scores = zip(*tuning.scores.items())
    best = tuning.best_k, tuning.scores[tuning.best_k]
    title = f"The best k is {best[0]}: {tuning.measure} {best[1]:.4g}"
    panel = Panel(title, Axis("k", ks), Axis(f"leave-one-out {tuning.measure}", scores))
    panel.line(tuning.scores.items(), COLOURS[0])
    panel.scatter([tuning.scores.items()])
    x, y = panel.spot(*best)
    panel.parts.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="6" fill="{COLOURS[3]}"/>')
    return side_by_side(panel)


def evaluation_plot(result: Evaluation) -> SVG:
    """Draw the confusion matrix, or predicted against actual."""
    if result.task == "classify":
        return _confusion(result)
    name = result.training.schema.target.name
    title = f"RMSE {brief(result.rmse)}, R² {result.r2:.3f}"
    return side_by_side(_against_actual(title, name, result.actual, result.predicted))


def _against_actual(
    title: str, name: str, actual: Sequence[float], predicted: Sequence[float]
) -> Panel:
    both = [*actual, *predicted]
    panel = Panel(title, Axis(f"actual {name}", both), Axis(f"predicted {name}", both))
    panel.scatter([zip(actual, predicted)])
    panel.line([(min(both), min(both)), (max(both), max(both))])
    return panel


def _confusion(result: Evaluation) -> SVG:
    matrix, sizes = result.confusion, Counter(result.actual)
    labels = sorted(sorted(matrix, key=lambda label: -sizes[label])[:MOST_CLASSES])
    names = list(map(result.training.schema.spell, labels))
    room = LETTER * min(28, max(map(width, names)))
    cell = max(12 + 6 * len(str(max(sizes.values()))), min(70, HEIGHT // len(labels)))
    left, side, centred = round(room) + 44, cell * len(labels), 'text-anchor="middle"'
    title = (
        f"Accuracy {result.accuracy:.2%}: {count_of(result.errors, 'error')} in {result.tested:,}"
    )
    title += f"; the {len(labels)} commonest classes" if len(labels) < len(matrix) else ""
    upright = room <= cell
    foot = 40 + side + (20 if upright else room + 12)
    parts = [
        svg.text(10, 24, title, 'font-size="14" font-weight="bold"'),
        svg.text(-40 - side / 2, 18, "actual", f'{centred} transform="rotate(-90)"'),
        svg.text(left + side / 2, foot + 18, "predicted", centred),
        svg.box(left, 40, side, side, 'fill="none" stroke="#888"'),
    ]
    for row, (label, name) in enumerate(zip(labels, names)):
        middle = (row + 0.5) * cell + 4
        parts.append(svg.text(left - 6, 40 + middle, name, 'text-anchor="end"', 28))
        turned = -46 - side, left + middle, name, 'text-anchor="end" transform="rotate(-90)"', 28
        parts.append(
            svg.text(left + middle - 4, foot - 4, name, centred) if upright else svg.text(*turned)
        )
        for column, guess in enumerate(labels):
            if times := matrix[label].get(guess):
                shade = 0.1 + 0.5 * times / sizes[label]
                style = f'fill="{COLOURS[0 if guess == label else 3]}" opacity="{shade:.2f}"'
                x = left + column * cell
                parts.append(svg.box(x, 40 + row * cell, cell, cell, style))
                parts.append(svg.text(x + cell / 2, 40 + middle, str(times), centred))
    return svg.picture(parts, max(left + side + 20, 20 + 8.6 * len(title)), foot + 30)


def fit_plot(model: Model, table: Table | Dataset) -> SVG:
    """Draw a fitted model over its data; for descent, with the falling cost beside it."""
    model.estimator.check_fitted()
    data = prepare_like(table, model.schema_) if isinstance(table, Table) else table
    if model.task == "classify":
        panel = _scatter(View(data, None, None, None, MOST_CLASSES), model)
    else:
        panel = _fitted_curve(model, data)
    if not isinstance(model.estimator, LinearModel):
        return side_by_side(panel)
    steps, costs = zip(*model.estimator.history_)
    x, y = Axis("iteration", steps), Axis("cost", costs)
    if max(costs) > 30 * min(costs) > 0:  # otherwise all but the first steps would look flat
        costs = tuple(map(log10, costs))
        y = Axis("log₁₀ of the cost", costs)
    falling = Panel(f"The cost over {count_of(steps[-1], 'iteration')}", x, y, panel.end)
    falling.line(zip(steps, costs), COLOURS[0])
    return side_by_side(panel, falling)


def _fitted_curve(model: Model, data: Dataset) -> Panel:
    """With one feature that varies, draw the curve. With more, draw predicted against actual."""
    name, features = data.schema.target.name, data.schema.features
    points = model.encoder_.encode(data.columns)
    varying = [place for place, column in enumerate(points.columns) if min(column) < max(column)]
    if len(varying) != 1 or any(feature.categorical for feature in features):
        predicted = model.estimator.predict(model.scaled(points))
        return _against_actual("The fit, on the training rows", name, data.answers, predicted)
    [place] = varying
    low, _, high = model.encoder_.summary(place)
    xs = [low + (high - low) * step / 200 for step in range(201)]
    columns = [
        xs if n == place else [column[0]] * len(xs) for n, column in enumerate(points.columns)
    ]
    ys = model.estimator.predict(model.encode(columns))
    x = Axis(features[place].name, points.columns[place])
    panel = Panel("The fitted curve", x, Axis(name, [*data.answers, *ys]))
    panel.scatter([zip(points.columns[place], data.answers)])
    panel.line(zip(xs, ys))
    return panel
