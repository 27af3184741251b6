# SPDX-License-Identifier: MIT
"""Draw in SVG: framed panels, markers, lines and text. The file needs no other files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from html import escape

from ..support.checks import Vector
from ..support.files import Path, replacing
from ..support.text import shorten, width
from .axes import Axis
from .view import CellMarks, commonest_marks

# A position in a panel: the distances right and down from the top left corner of its frame.
Pixel = tuple[float, float]

# Okabe and Ito's colours, which people with colour blindness can tell apart. With seven colours
# and six shapes, each of the first 42 classes gets its own combination.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000")
# The shapes of the markers, as SVG paths.
SHAPES = (
    "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",  # circle
    "m0-4l4 7h-8z",  # triangle
    "m-3-3h6v6h-6z",  # square
    "m-3-3l6 6m0-6l-6 6",  # cross
    "m0-4l4 4-4 4-4-4z",  # diamond
    "m-4 0h8m-4-4v8",  # plus
)
# The size of a panel's frame, in pixels.
WIDTH, HEIGHT = 624, 416
# The space around a frame and its labels, in pixels.
MARGIN = 44
# The width that is allowed for one character, in pixels.
LETTER = 8
# The height of one line of text, in pixels.
LINE = 15
# Titles are shortened to this many characters.
LONGEST_TITLE = 60
# If there are more markers than this, close ones of the same class are drawn as one.
MOST_MARKERS = 4000


class SVG(str):
    """A picture, as text."""

    def _repr_svg_(self) -> str:
        return str(self)

    def save(self, path: Path) -> None:
        """Write it to a file."""
        with replacing(path) as file:
            file.write(self.encode())


class Panel:
    """A frame with a title and two axes, and what has been drawn in it.

    `left`, `right` and `bottom` are the edges of it all, measured from the frame's corner.
    """

    def __init__(self, title: str, x: Axis, y: Axis) -> None:
        self.x, self.y = x, y
        self.parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="none" stroke="#888"/>']
        x_labels, y_labels = x.labels(WIDTH), y.labels(HEIGHT)
        self.left = -MARGIN - _room(y_labels.values())
        self.right = WIDTH + MARGIN
        self.bottom = HEIGHT + MARGIN
        anchor, angle = "middle", 0
        room = _room(x_labels.values())
        if room * len(x_labels) > WIDTH:  # Labels that would overlap are turned upright.
            anchor, angle = "end", -90
            self.bottom += room
        grid = ""
        for across, label in x_labels.items():
            grid += f"M{across} 0v{HEIGHT}"
            self.text(across, HEIGHT + 12, label, anchor, angle)
        for up, label in y_labels.items():
            grid += f"M0 {HEIGHT - up}h{WIDTH}"
            self.text(-6, HEIGHT - up, label, "end")
        self.parts.append(f'<path d="{grid}" stroke="#000" opacity=".08"/>')
        self.text(WIDTH / 2, -20, title)
        self.text(WIDTH / 2, self.bottom - 12, x.name)
        self.text(self.left + 14, HEIGHT / 2, y.name, angle=-90)

    def text(self, x: float, y: float, words: str, anchor: str = "middle", angle: int = 0) -> None:
        """Draw text. It is escaped, so it can never be taken for markup."""
        words = escape(shorten(words, LONGEST_TITLE))
        self.parts.append(
            f'<text transform="translate({x:.0f} {y:.0f}) rotate({angle})" y="4" '
            f'text-anchor="{anchor}">{words}</text>'
        )

    def pixel(self, x: float, y: float) -> Pixel:
        """Turn values into pixels."""
        return WIDTH * self.x.share(x), HEIGHT * (1 - self.y.share(y))

    def stamp(self, shape: str, pixels: Iterable[Pixel], mark: int, style: str) -> None:
        """Draw a shape at some pixels, in the colour of one class."""
        path = "".join(f"M{x:.0f} {y:.0f}{shape}" for x, y in pixels)
        colour = COLOURS[mark % len(COLOURS)]
        self.parts.append(f'<path d="{path}" stroke="{colour}" {style}/>')

    def markers(self, pixels: Iterable[Pixel], mark: int) -> None:
        """Draw the marker of one class at some pixels."""
        self.stamp(SHAPES[mark % len(SHAPES)], pixels, mark, 'fill="none" stroke-width="1.2"')

    def scatter(self, xs: Vector, ys: Vector, marks: Iterable[int]) -> None:
        """Draw a marker for each row. If there are too many, close ones of a class are merged."""
        shown = commonest_marks(map(self.pixel, xs, ys), marks)
        pixels = list(shown)
        side = 1
        while len(pixels) > MOST_MARKERS:
            squares = {(x // side, y // side, shown[x, y]): (x, y) for x, y in pixels}
            pixels = list(squares.values())
            side += 1
        for mark, _ in Counter(shown.values()).most_common():  # Rare classes are drawn last.
            self.markers([pixel for pixel in pixels if shown[pixel] == mark], mark)

    def line(self, xs: Vector, ys: Vector, colour: int) -> None:
        """Join points up, in one of the colours."""
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in map(self.pixel, xs, ys))
        self.parts.append(
            f'<polyline points="{points}" fill="none" stroke="{COLOURS[colour]}" stroke-width="2"/>'
        )

    def shade(self, grid: CellMarks, columns: int, rows: int) -> None:
        """Tint cells by their marks. Each is drawn as a line as thick as the cell is tall."""
        across, down = WIDTH / columns, HEIGHT / rows
        for mark in set(grid.values()):
            cells = [cell for cell in grid if grid[cell] == mark]
            pixels = [(column * across, HEIGHT - (row + 0.5) * down) for column, row in cells]
            self.stamp(f"h{across:g}", pixels, mark, f'stroke-width="{down:g}" opacity=".2"')

    def legend(self, title: str, names: list[str]) -> None:
        """Name the classes beside the frame."""
        self.text(WIDTH + 14, -LINE, title, "start")
        for mark, name in enumerate(names):
            self.markers([(WIDTH + 20, mark * LINE)], mark)
            self.text(WIDTH + 30, mark * LINE, name, "start")
        self.right += _room([title, *names])


def _room(labels: Iterable[str]) -> int:
    """Return the pixels that the longest label needs."""
    return LETTER * max(map(width, labels))


def picture(*panels: Panel) -> SVG:
    """Put panels side by side, on white so that they also read on a dark page."""
    down = MARGIN + max(panel.bottom for panel in panels)
    across = 0
    parts = []
    for panel in panels:
        length = panel.right - panel.left
        box = f"{panel.left} -{MARGIN} {length} {down}"
        parts.append(f'<svg x="{across}" width="{length}" height="{down}" viewBox="{box}">')
        parts += [*panel.parts, "</svg>"]
        across += length
    body = "\n".join(parts)
    return SVG(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" '
        f'viewBox="0 0 {across} {down}" font-family="sans-serif" font-size="12">\n'
        f'<rect width="100%" height="100%" fill="white"/>\n{body}\n</svg>\n'
    )
