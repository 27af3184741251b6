# SPDX-License-Identifier: MIT
"""A scatter plot in letters, which reads the same with colour or without."""

from __future__ import annotations

from collections.abc import Sequence

from ..model.features import ColumnName
from ..model.dataset import Data
from ..model.model import Model
from ..model.preparation import ColumnChoice, prepare
from ..support.text import shorten, width
from .view import View, commonest_marks, is_curve, predict_at

# The terminal's colour codes that are closest to the palette of svg.py.
COLOUR_CODES = (32, 214, 36, 166, 175, 74, 244)
# These mark the rows of each class, if the classes' initials cannot.
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
# These fill the decision region of each class. The last is for all the classes past the 26th.
SHADES = ".-'~,`ghijklmnopqrstuvwxyz:"
# This many lines are kept free for the names of the axes, the x axis, the legend and the prompt.
SPARE_LINES = 7
# However small the terminal is, the plot has at least this many cells each way.
FEWEST_CELLS = 10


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
    view = View(prepare(data, ColumnChoice(target)), x, y)
    letters = [name[0].upper() for name in view.legend]
    if len(set(letters) & set(LETTERS)) < len(
        letters
    ):  # Some initials are equal, or are not A to Z.
        letters = list(LETTERS)
    shades = list(SHADES)
    if colour:
        letters, shades = _painted(letters), _painted(shades)
    down = max(FEWEST_CELLS, size[1] - SPARE_LINES)
    labels = view.y.labels(down)
    margin = max(map(width, labels.values())) + 2
    across = max(FEWEST_CELLS, size[0] - margin - 1)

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
    ticks = _x_labels(view.x.labels(across), margin, size[0])
    legend = view.title + ":"
    for letter, shade, name in zip(letters, shades, view.legend):
        legend += f"   {letter}{shade if regions else ''} {name}"
    lines += [ticks, shorten(view.x.name, across).center(margin + across), legend]
    return "\n".join(map(str.rstrip, lines))


def _background(
    view: View, model: Model | bool, shades: list[str], across: int, down: int
) -> dict[tuple[int, int], str]:
    """Draw a model's predictions: a curve for regression on one feature, or else regions."""
    if not (isinstance(model, Model) and is_curve(view.data)):
        return {cell: shades[mark] for cell, mark in view.regions(model, across, down).items()}
    model = model.clone().fit(view.data)
    curve = predict_at(model, [view.x.centres(across)])
    inside = [(column, y) for column, y in enumerate(curve) if view.y.low < y < view.y.high]
    return {(column, view.y.cell(y, down)): "*" for column, y in inside}


def _x_labels(labels: dict[int, str], margin: int, room: int) -> str:
    """Write those labels of the x axis that have room."""
    ticks = ""
    for column, label in labels.items():
        start = margin + column - width(label) // 2
        if width(ticks) < start <= room - width(label):
            ticks += " " * (start - width(ticks)) + label
    return ticks


def _painted(symbols: list[str]) -> list[str]:
    return [
        f"\x1b[38;5;{COLOUR_CODES[mark % len(COLOUR_CODES)]}m{symbol}\x1b[0m"
        for mark, symbol in enumerate(symbols)
    ]
