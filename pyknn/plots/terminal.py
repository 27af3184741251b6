# SPDX-License-Identifier: MIT
"""A scatter plot in letters, which reads the same with colour or without."""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Callable

from ..model import Model
from ..tables.dataset import Dataset
from ..tables.schema import ColumnName
from ..tables.table import Table
from ..text import shorten, width
from .view import View, commonest

COLOURS = (32, 214, 36, 166, 175, 74, 244)  # the SVG palette, as near as a terminal has it
SHADES = ".-'~,`"  # for the regions of a few classes; more get their own letter, in lower case


def scatter_text(
    data: Table | Dataset,
    target: ColumnName | None = None,
    x: ColumnName | None = None,
    y: ColumnName | None = None,
    regions: Model | bool = False,
    size: Sequence[int] = (80, 24),
    colour: bool = False,
) -> str:
    """Do `scatter_plot` in so many columns and lines. A cell shows its commonest class."""
    view = View(data, target, x, y, len(ascii_uppercase))
    letters = [name[0].upper() for name in view.names]
    if len(set(letters)) < len(letters) or not all(x.isascii() and x.isalnum() for x in letters):
        letters = list(ascii_uppercase)
    shades = SHADES if len(view.names) <= len(SHADES) else ascii_uppercase.lower()
    margin = min(16, max(width(label) for _, label in view.y.ticks))
    across, down = max(20, min(120, size[0] - margin - 3)), max(10, min(40, size[1] - 7))

    def paint(mark: str, kind: int) -> str:
        return f"\x1b[38;5;{COLOURS[kind % len(COLOURS)]}m{mark}\x1b[0m" if colour else mark

    grid = [[" "] * across for _ in range(down)]
    if regions:
        grid = [[paint(shades[k], k) for k in row] for row in view.regions(regions, across, down)]
    rows = (down - 1 - int(view.y.share(value) * down) for value in view.ys)
    columns = (int(view.x.share(value) * across) for value in view.xs)
    for (row, column), kind in commonest(zip(rows, columns), view.kinds).items():
        grid[row][column] = paint(letters[kind], kind)
    marks = {down - 1 - int(view.y.share(at) * down): shorten(x, margin) for at, x in view.y.ticks}
    lines = [shorten(view.y.name, across)]
    for row, cells in enumerate(grid):
        label = marks.get(row, "")
        lines.append(
            f"{' ' * (margin - width(label))}{label} {'+' if label else '|'}{''.join(cells)}"
        )
    lines += _foot(view, margin + 2, across)
    keys = [letter + shade * bool(regions) for letter, shade in zip(letters, shades)]
    lines += _legend(view, keys, paint, across + margin)
    return "\n".join(map(str.rstrip, lines))


def _legend(view: View, keys: list[str], paint: Callable[[str, int], str], room: int) -> list[str]:
    lines = [f"{shorten(view.data.schema.target.name, 28)}:"]
    used = width(lines[-1])
    for kind, (key, name) in enumerate(zip(keys, view.names)):
        name = shorten(name, 28)
        needed = len(key) + width(name) + 4
        if used + needed > room:
            lines, used = [*lines, ""], 0
        lines[-1] += f"   {paint(key, kind)} {name}"
        used += needed
    return lines


def _foot(view: View, indent: int, across: int) -> list[str]:
    """Draw the x axis, with those of its labels that have room."""
    rule, labels = ["-"] * across, ""
    for value, label in view.x.ticks:
        column, label = int(view.x.share(value) * across), shorten(label, 18)
        start = indent + min(column - width(label) // 2, across - width(label))
        if start > width(labels):
            rule[column] = "+"
            labels += " " * (start - width(labels)) + label
    name = " " * indent + shorten(view.x.name, across).center(across)
    return [" " * (indent - 1) + "+" + "".join(rule), labels, name]
