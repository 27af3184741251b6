# SPDX-License-Identifier: MIT
"""A scatter plot in letters, which reads the same with colour or without."""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_uppercase

from ..model.model import Model
from ..support.text import shorten, width
from ..tables.dataset import Data
from ..tables.schema import ColumnName
from .view import View, commonest

COLOURS = (32, 214, 36, 166, 175, 74, 244)  # the SVG palette, as near as a terminal has it
SHADES = ".-'~,`"  # for the regions of a few classes; more get their own letter, in lower case
MARGIN = 12  # columns for the labels of the y axis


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
    view = View(data, target, (x, y), len(ascii_uppercase))
    letters = [name[0].upper() for name in view.names]
    if len(set(letters) & set(ascii_uppercase + "0123456789")) < len(letters):
        letters = list(ascii_uppercase)
    shades = list(SHADES if len(view.names) <= len(SHADES) else ascii_uppercase.lower())
    if colour:
        letters, shades = _painted(letters), _painted(shades)
    across = max(20, min(120, size[0] - MARGIN - 3))
    down = max(10, min(40, size[1] - 7))

    grid = [[" "] * across for _ in range(down)]
    if regions:
        grid = [[shades[mark] for mark in row] for row in view.regions(regions, across, down)]
    rows = [int((1 - view.y.share(value)) * down) for value in view.ys]
    columns = [int(view.x.share(value) * across) for value in view.xs]
    for (row, column), mark in commonest(zip(rows, columns), view.marks).items():
        grid[row][column] = letters[mark]

    lines = [shorten(view.y.name, across)]
    labels = {int((1 - view.y.share(value)) * down): label for value, label in view.y.ticks}
    for row, cells in enumerate(grid):
        label = shorten(labels.get(row, ""), MARGIN)
        lines.append(" " * (MARGIN - width(label)) + label + " |" + "".join(cells))
    foot = ""
    for value, label in view.x.ticks:
        label = shorten(label, MARGIN)
        gap = MARGIN + 2 + int(view.x.share(value) * across) - width(label) // 2 - width(foot)
        foot += " " * gap + label if gap > 0 else ""
    lines += [" " * MARGIN + " +" + "-" * across, foot]
    lines += [" " * MARGIN + shorten(view.x.name, across).center(across)]
    lines += [shorten(view.data.schema.target.name, 28) + ":"]
    for letter, shade, name in zip(letters, shades, view.names):
        lines[-1] += f"   {letter}{shade if regions else ''} {shorten(name, 28)}"
    return "\n".join(map(str.rstrip, lines))


def _painted(marks: list[str]) -> list[str]:
    return [f"\x1b[38;5;{COLOURS[n % len(COLOURS)]}m{mark}\x1b[0m" for n, mark in enumerate(marks)]
