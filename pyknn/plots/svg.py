# SPDX-License-Identifier: MIT
"""Draw in SVG: framed panels, markers, lines and text. The file needs no other files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape

from ..support.files import Path, replacing
from ..support.text import shorten, width
from .axes import Axis
from .view import Coordinates, commonest_marks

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

# A panel's frame, given its width, its height and the path of its grid lines.
FRAME = (
    '<rect width="{}" height="{}" fill="none" stroke="#888"/>'
    '<path d="{}" stroke="#000" opacity=".08"/>'
)
# Some text, given its x and y, its angle, which end of it is at that position, and its words.
TEXT = '<text transform="translate({:.0f} {:.0f}) rotate({})" y="4" text-anchor="{}">{}</text>'
# A line, given the width and the height at which it is cut off, and its points.
POLYLINE = (
    '<svg width="{}" height="{}">'
    '<polyline points="{}" fill="none" stroke="#333" stroke-width="2"/></svg>'
)
# A whole picture. Its background is white, so that it can also be read on a dark page.
PICTURE = """\
<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" \
viewBox="0 0 {across} {down}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
{body}</svg>
"""


class SVG(str):
    """A picture, as text."""

    def _repr_svg_(self) -> str:
        """Return the text. Jupyter calls this to show the picture."""
        return str(self)

    def save(self, path: Path) -> None:
        """Write it to a file."""
        with replacing(path) as file:
            file.write(self.encode())


class Panel:
    """A frame with a title and two axes, and what has been drawn in it.

    `left`, `right` and `bottom` say how far it all reaches from the frame's top left corner.
    """

    def __init__(self, title: str, x: Axis, y: Axis) -> None:
        self.x, self.y = x, y
        self.parts: list[str] = []
        x_labels, y_labels = x.labels(WIDTH), y.labels(HEIGHT)
        self.left = MARGIN + _room(y_labels.values())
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
        self.parts.append(FRAME.format(WIDTH, HEIGHT, grid))
        self.text(WIDTH / 2, -20, title)
        self.text(WIDTH / 2, self.bottom - 12, x.name)
        self.text(14 - self.left, HEIGHT / 2, y.name, angle=-90)

    def text(self, x: float, y: float, words: str, anchor: str = "middle", angle: int = 0) -> None:
        """Draw text. It is escaped, so it can never be taken for markup."""
        self.parts.append(TEXT.format(x, y, angle, anchor, escape(shorten(words, LONGEST_TITLE))))

    def pixel(self, point: Coordinates) -> Pixel:
        """Turn a point's values into pixels."""
        x, y = point
        return WIDTH * self.x.fraction_along(x), HEIGHT * (1 - self.y.fraction_along(y))

    def _stamp(
        self, marks: dict[Pixel, int], shapes: Sequence[str] = SHAPES, style: str = ""
    ) -> None:
        """Draw a marker at each pixel. Its *mark*, a class's number, picks its shape and colour."""
        for mark, _ in Counter(marks.values()).most_common():  # Rare classes are drawn last.
            shape = shapes[mark % len(shapes)]
            colour = COLOURS[mark % len(COLOURS)]
            path = "".join(f"M{x:.0f} {y:.0f}{shape}" for x, y in marks if marks[x, y] == mark)
            self.parts.append(f'<path d="{path}" stroke="{colour}" fill="none" {style}/>')

    def scatter(self, points: Iterable[Coordinates], marks: Iterable[int]) -> None:
        """Draw a marker at each point. If there are too many, close ones of a class are merged."""
        shown = commonest_marks(map(self.pixel, points), marks)
        side = 1
        while len(shown) > MOST_MARKERS:
            # Cut the frame into squares, and keep one marker of each class in each square.
            kept = {}
            for (x, y), mark in shown.items():
                kept[x // side, y // side, mark] = x, y  # This replaces any earlier one.
            shown = {pixel: shown[pixel] for pixel in kept.values()}
            side += 1
        self._stamp(shown)

    def line(self, points: Iterable[Coordinates]) -> None:
        """Join points up. Any part of the line that leaves the frame is cut off."""
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in map(self.pixel, points))
        self.parts.append(POLYLINE.format(WIDTH, HEIGHT, path))

    def shade(self, marks: dict[Coordinates, int], columns: int, rows: int) -> None:
        """Tint the cells of a grid, given the mark at the centre of each.

        A cell is drawn as a line from its left to its right, which is as thick as it is tall.
        """
        across = WIDTH / columns
        pixels = {self.pixel(centre): mark for centre, mark in marks.items()}
        shape = f"m-{across / 2:g} 0h{across:g}"
        self._stamp(pixels, [shape], f'stroke-width="{HEIGHT / rows}" opacity=".2"')

    def legend(self, title: str, names: list[str]) -> None:
        """Name the classes beside the frame."""
        self.text(WIDTH + 14, -LINE, title, "start")
        for mark, name in enumerate(names):
            self._stamp({(WIDTH + 20, mark * LINE): mark})
            self.text(WIDTH + 30, mark * LINE, name, "start")
        self.right += _room([title, *names])


def _room(labels: Iterable[str]) -> int:
    """Return the pixels that the longest label needs."""
    return LETTER * max(map(width, labels))


def picture(*panels: Panel) -> SVG:
    """Put panels side by side."""
    across = 0
    body = ""
    for panel in panels:
        across += panel.left
        drawing = "\n".join(panel.parts)
        body += f'<svg x="{across}" y="{MARGIN}" overflow="visible">\n{drawing}\n</svg>\n'
        across += panel.right
    down = MARGIN + max(panel.bottom for panel in panels)
    return SVG(PICTURE.format(across=across, down=down, body=body))
