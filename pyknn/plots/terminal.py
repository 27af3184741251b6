# SPDX-License-Identifier: MIT
"""A scatter plot in letters, which reads the same with colour or without."""

from __future__ import annotations

from collections.abc import Sequence

from ..model.dataset import Data, prepare
from ..model.model import Model
from ..model.schema import ColumnName
from ..support.text import shorten, width
from .view import View, commonest_marks, is_curve

COLOURS = (32, 214, 36, 166, 175, 74, 244)  # the SVG palette, as near as a terminal has it
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"  # for the rows of each class
SHADES = ".-'~,`ghijklmnopqrstuvwxyz:"  # for the region of each class, and of the others
SPARE_LINES = 7  # for the names, the x axis, the legend and the prompt
SMALLEST = 10  # cells each way


def scatter_text(
    data: Data,
    target: ColumnName | None = None,
    x: ColumnName | None = None,
    y: ColumnName | None = None,
    regions: Model | bool = False,
    size: Sequence[int] = (80, 24),
    colour: bool = False,
) -> str:
    """Do `scatter_plot` in so many columns and lines. A cell shows its commonest class."""
    view = View(prepare(data, target=target), x, y)
    letters = [name[0].upper() for name in view.legend]
    if len(set(letters) & set(LETTERS)) < len(letters):  # initials will not do
        letters = list(LETTERS)
    shades = list(SHADES)
    if colour:
        letters, shades = _painted(letters), _painted(shades)
    down = max(SMALLEST, size[1] - SPARE_LINES)
    labels = view.y.labels(down)
    margin = max(map(width, labels.values())) + 2
    across = max(SMALLEST, size[0] - margin - 1)

    symbols = _background(view, regions, shades, across, down) if regions else {}
    columns = [view.x.cell(value, across) for value in view.x.values]
    rows = [view.y.cell(value, down) for value in view.y.values]
    for cell, mark in commonest_marks(zip(columns, rows), view.marks).items():
        symbols[cell] = letters[mark]

    lines = [shorten(view.y.name, across)]
    for row in reversed(range(down)):
        label = labels.get(row, "") + " |"
        drawn = "".join(symbols.get((column, row), " ") for column in range(across))
        lines.append(" " * (margin - width(label)) + label + drawn)
    lines.append("+".rjust(margin) + "-" * across)
    foot = _foot(view.x.labels(across), margin, size[0])
    legend = view.title + ":"
    for letter, shade, name in zip(letters, shades, view.legend):
        legend += f"   {letter}{shade if regions else ''} {name}"
    lines += [foot, shorten(view.x.name, across).center(margin + across), legend]
    return "\n".join(map(str.rstrip, lines))


def _background(
    view: View, model: Model | bool, shades: list[str], across: int, down: int
) -> dict[tuple[int, int], str]:
    """Draw a model's answers: a curve for a quantity that has one feature, or else regions."""
    if not (isinstance(model, Model) and is_curve(view.data)):
        return {cell: shades[mark] for cell, mark in view.regions(model, across, down).items()}
    model = model.clone().fit(view.data)
    curve = model.estimator.predict(model._encode([view.x.centres(across)]))
    inside = [(column, y) for column, y in enumerate(curve) if view.y.low < y < view.y.high]
    return {(column, view.y.cell(y, down)): "*" for column, y in inside}


def _foot(labels: dict[int, str], margin: int, room: int) -> str:
    """Write those labels of the x axis that have room."""
    foot = ""
    for column, label in labels.items():
        start = margin + column - width(label) // 2
        if width(foot) < start <= room - width(label):
            foot += " " * (start - width(foot)) + label
    return foot


def _painted(symbols: list[str]) -> list[str]:
    return [
        f"\x1b[38;5;{COLOURS[mark % len(COLOURS)]}m{symbol}\x1b[0m"
        for mark, symbol in enumerate(symbols)
    ]
