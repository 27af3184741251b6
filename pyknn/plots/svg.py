# SPDX-License-Identifier: MIT
"""Draw in SVG: framed panels, markers, lines and text. Nothing refers to anything outside."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape

from ..support.checks import Vector
from ..support.files import Path, replacing
from ..support.text import shorten, width
from .axes import Axis

Spot = tuple[float, float]

# Okabe and Ito's colours, which people with colour blindness can tell apart. Seven colours
# and six shapes share no factor, so 42 classes each get a pair of their own.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000")
SHAPES = (
    "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",  # circle
    "m0-4l4 7h-8z",  # triangle
    "m-3-3h6v6h-6z",  # square
    "m-3-3l6 6m0-6l-6 6",  # cross
    "m0-4l4 4-4 4-4-4z",  # diamond
    "m-4 0h8m-4-4v8",  # plus
)
WIDTH, HEIGHT = 520, 380  # inside a panel's frame
TOP, BOTTOM = 40, 420  # of the frame
LETTER = 7.2  # room for one letter
LINE = 17  # and for one line of a legend
LONGEST_NAME = 28  # letters
BOLD = 'font-weight="bold"'
MOST_MARKERS = 4000


class SVG(str):
    """A picture, as text."""

    def _repr_svg_(self) -> str:
        return str(self)

    def save(self, path: Path) -> None:
        """Write it to a file."""
        with replacing(path) as file:
            file.write(self.encode())


def text(x: float, y: float, words: str, anchor: str, style: str = "", most: int = 60) -> str:
    """Place text, which stays text whatever is in it."""
    words = escape(shorten(words, most))
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" {style}>{words}</text>'


def box(x: float, y: float, across: float, down: float, style: str) -> str:
    """Draw a rectangle."""
    return f'<rect x="{x:g}" y="{y:g}" width="{across:.0f}" height="{down:.0f}" {style}/>'


def markers(spots: Iterable[Spot], kind: int) -> str:
    """Draw the marker of one class at some spots."""
    shape, colour = SHAPES[kind % len(SHAPES)], COLOURS[kind % len(COLOURS)]
    path = "".join(f"M{x:.0f} {y:.0f}{shape}" for x, y in spots)
    return f'<path d="{path}" stroke="{colour}" fill="none" stroke-width="1.2" opacity=".85"/>'


class Panel:
    """A frame with a title and two axes, and what has been drawn in it."""

    def __init__(self, title: str, x: Axis, y: Axis, start: float = 0) -> None:
        self.x, self.y = x, y
        self.left = round(start + _room([label for _, label in y.ticks]) + 40)
        self.end = self.left + WIDTH + 40.0
        middle = self.left + WIDTH / 2
        self.parts = [
            text(middle, 24, title, "middle", f'font-size="14" {BOLD}'),
            text(middle, BOTTOM + 40, x.name, "middle"),
            text(-TOP - HEIGHT / 2, start + 18, y.name, "middle", 'transform="rotate(-90)"'),
            box(self.left, TOP, WIDTH, HEIGHT, 'fill="none" stroke="#888"'),
        ]
        stride = 1 + int(_room([label for _, label in x.ticks]) * len(x.ticks) / WIDTH)
        lines = ""
        for value, label in x.ticks[::stride]:
            across, _ = self.spot(value, y.low)
            lines += f"M{across:.0f} {TOP}v{HEIGHT}"
            self.parts.append(text(across, BOTTOM + 18, label, "middle", most=LONGEST_NAME))
        for value, label in y.ticks:
            _, down = self.spot(x.low, value)
            lines += f"M{self.left} {down:.0f}h{WIDTH}"
            self.parts.append(text(self.left - 6, down + 4, label, "end", most=LONGEST_NAME))
        self.parts.append(f'<path d="{lines}" stroke="#000" opacity=".08"/>')

    def spot(self, x: float, y: float) -> Spot:
        """Turn values into a place in the picture."""
        return self.left + WIDTH * self.x.share(x), BOTTOM - HEIGHT * self.y.share(y)

    def scatter(self, classes: Sequence[Iterable[Spot]]) -> None:
        """Mark each class's points. Where they crowd, one marker stands for its neighbours."""
        spots = [[self.spot(*point) for point in points] for points in classes]
        cell = 1.0
        while sum(map(len, spots)) > MOST_MARKERS:
            spots = [list({(x // cell, y // cell): (x, y) for x, y in s}.values()) for s in spots]
            cell *= 1.3
        for kind in sorted(range(len(spots)), key=lambda kind: -len(spots[kind])):  # rare on top
            self.parts.append(markers(spots[kind], kind))

    def line(self, xs: Vector, ys: Vector) -> None:
        """Join points up."""
        path = " ".join("{:.1f},{:.1f}".format(*spot) for spot in map(self.spot, xs, ys))
        style = f'fill="none" stroke="{COLOURS[3]}" stroke-width="2"'
        self.parts.append(f'<polyline points="{path}" {style}/>')

    def legend(self, title: str, names: Sequence[str]) -> None:
        """Name the classes beside the frame, in as many columns as they need."""
        start = self.left + WIDTH + 22
        room = 30 + _room([title, *names])
        self.parts.append(text(start - 6, TOP + 10, title, "start", BOLD, LONGEST_NAME))
        for kind, name in enumerate(names):
            column, row = divmod(kind, HEIGHT // LINE - 1)
            x, y = start + column * room, TOP + 26 + row * LINE
            self.parts.append(markers([(x, y)], kind))
            self.parts.append(text(x + 10, y + 4, name, "start", most=LONGEST_NAME))
            self.end = x + room


def _room(labels: list[str]) -> float:
    return LETTER * min(LONGEST_NAME, max(map(width, labels), default=0))


def side_by_side(*panels: Panel) -> SVG:
    """Finish a picture of panels, each of which starts at the `end` of the one before."""
    across, down = round(panels[-1].end), BOTTOM + 56
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" '
        f'viewBox="0 0 {across} {down}" font-family="sans-serif" font-size="12">',
        box(0, 0, across, down, 'fill="white"'),  # so that it also reads on a dark page
    ]
    for panel in panels:
        parts += panel.parts
    return SVG("\n".join(parts) + "\n</svg>\n")
