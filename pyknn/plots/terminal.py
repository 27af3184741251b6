# SPDX-License-Identifier: MIT
"""A scatter plot in letters, which reads the same with colour or without."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle

from ..model.dataset import Data
from ..model.features import ColumnName
from ..model.model import Model
from ..support.text import shorten, width
from .axes import Axis
from .view import Coordinates, View, commonest_marks, is_curve

# The terminal's codes for blue, yellow, green, red, magenta and cyan, which follow the order of
# the palette in svg.py. Each is the last digit of an escape sequence.
COLOUR_CODES = "432156"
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
    """Draw what `scatter_plot` draws, as text whose `size` is in columns and lines."""
    view = View(data, target, x, y, regions)
    letters: Sequence[str] = [name[0].upper() for name in view.legend]
    # Initials can mark the classes only if they all differ, and are all plain letters or digits.
    if len(set(letters) & set(LETTERS)) < len(letters):
        letters = LETTERS
    shades: Sequence[str] = SHADES
    if colour:
        letters, shades = _painted(letters), _painted(shades)
    down = max(FEWEST_CELLS, size[1] - SPARE_LINES)
    labels = view.y.labels(down)
    margin = max(map(width, labels.values())) + 2
    across = max(FEWEST_CELLS, size[0] - margin - 1)
    symbols = _symbols(view, letters, shades, across, down)

    text = [shorten(view.y.name, across)]
    for row in reversed(range(down)):
        label = labels.get(row, "") + " |"
        drawn = "".join(symbols.get((column, row), " ") for column in range(across))
        text.append(" " * (margin - width(label)) + label + drawn)
    legend = view.title + ":"
    for letter, shade, name in zip(letters, shades, view.legend):
        legend += f"   {letter}{shade if regions else ''} {name}"
    text += [*_x_axis(view.x, margin, across), legend]
    return "\n".join(map(str.rstrip, text))


def _symbols(
    view: View, letters: Sequence[str], shades: Sequence[str], across: int, down: int
) -> dict[tuple[int, int], str]:
    """Choose the symbol for each (column, row) cell. Rows cover the model's curve or regions."""

    def cell(point: Coordinates) -> tuple[int, int]:
        return view.x.cell(point[0], across), view.y.cell(point[1], down)

    symbols = {}
    if view.model and is_curve(view.data):
        symbols = dict.fromkeys(map(cell, view.curve(view.model)), "*")
    elif view.model:
        for centre, mark in view.regions(view.model, across, down).items():
            symbols[cell(centre)] = shades[mark]
    for position, mark in commonest_marks(map(cell, view.points), view.marks).items():
        symbols[position] = letters[mark]
    return symbols


def _x_axis(axis: Axis, margin: int, across: int) -> list[str]:
    """Draw the x axis, with those of its labels that have room, and then its name."""
    labels = ""
    for column, label in axis.labels(across).items():
        start = margin + column - width(label) // 2
        if width(labels) < start <= margin + across - width(label):
            labels += " " * (start - width(labels)) + label
    name = shorten(axis.name, across).center(margin + across)
    return ["+".rjust(margin) + "-" * across, labels, name]


def _painted(symbols: Sequence[str]) -> list[str]:
    """Give each symbol the colour of its class."""
    return [f"\x1b[3{code}m{symbol}\x1b[0m" for symbol, code in zip(symbols, cycle(COLOUR_CODES))]
