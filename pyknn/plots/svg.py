# SPDX-License-Identifier: MIT
"""Draw in SVG: framed panels, markers, lines and text. Nothing refers to anything outside."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape

from ..files import Path, replacing
from ..text import shorten, width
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
LETTER = 7.2  # room for one letter
MOST_MARKERS = 4000


class SVG(str):
    """A picture, as text."""

    def _repr_svg_(self) -> str:
        return str(self)

    def save(self, path: Path) -> None:
        """Write it to a file."""
        with replacing(path) as file:
            file.write(self.encode())


def picture(parts: Iterable[str], across: float, down: float) -> SVG:
    """Wrap parts up, on white so that they also read on a dark page."""
    return SVG(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{across:.0f}" height="{down:.0f}" '
        f'viewBox="0 0 {across:.0f} {down:.0f}" font-family="sans-serif" font-size="12">\n'
        + "\n".join([box(0, 0, across, down, 'fill="white"'), *parts, "</svg>\n"])
    )


def text(x: float, y: float, words: str, style: str = "", most: int = 70) -> str:
    """Place text, which stays text whatever is in it."""
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(shorten(words, most))}</text>'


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
        room = LETTER * min(20, max([width(label) for _, label in y.ticks], default=0))
        self.left, self.top = round(start + room + 40), 40
        self.right, self.bottom = self.left + WIDTH, self.top + HEIGHT
        middle, centred = self.left + WIDTH / 2, 'text-anchor="middle"'
        self.parts = [
            text(middle, 24, title, f'{centred} font-size="14" font-weight="bold"', 60),
            text(middle, self.bottom + 40, x.name, centred),
            text(
                -self.top - HEIGHT / 2, start + 18, y.name, f'{centred} transform="rotate(-90)"', 50
            ),
            box(self.left, self.top, WIDTH, HEIGHT, 'fill="none" stroke="#888"'),
        ]
        most, lines = int(WIDTH / LETTER / max(1, len(x.ticks))), ""
        thin = (
            1 + max([len(label) for _, label in x.ticks if label[-1:].isdigit()], default=0) // most
        )
        for value, label in x.ticks[::thin]:
            across, _ = self.spot(value, y.low)
            lines += f"M{across:.0f} {self.top}v{HEIGHT}"
            self.parts.append(text(across, self.bottom + 18, label, centred, most * thin))
        for value, label in y.ticks:
            _, down = self.spot(x.low, value)
            lines += f"M{self.left} {down:.0f}h{WIDTH}"
            self.parts.append(text(self.left - 6, down + 4, label, 'text-anchor="end"', 20))
        self.parts.append(f'<path d="{lines}" stroke="#000" opacity=".08"/>')
        self.end = self.right + 30.0

    def spot(self, x: float, y: float) -> Spot:
        """Turn values into a place in the picture."""
        return self.left + WIDTH * self.x.share(x), self.bottom - HEIGHT * self.y.share(y)

    def scatter(self, classes: Sequence[Iterable[Spot]]) -> None:
        """Mark each class's points. Where they crowd, one marker stands for its neighbours."""
        spots = [
            {(int(x), int(y)): (x, y) for x, y in (self.spot(*point) for point in points)}
            for points in classes
        ]
        cell = 1.0
        while sum(map(len, spots)) > MOST_MARKERS:
            cell *= 1.3
            spots = [
                {(int(x / cell), int(y / cell)): (x, y) for x, y in old.values()} for old in spots
            ]
        for kind in sorted(range(len(spots)), key=lambda kind: -len(spots[kind])):  # rare on top
            self.parts.append(markers(spots[kind].values(), kind))

    def line(self, points: Iterable[Spot], colour: str = COLOURS[3]) -> None:
        """Join points up."""
        path = " ".join("{:.1f},{:.1f}".format(*self.spot(*point)) for point in points)
        self.parts.append(
            f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>'
        )

    def legend(self, title: str, names: Sequence[str]) -> None:
        """Name the classes beside the frame, in as many columns as they need."""
        per_column = HEIGHT // 17 - 1
        room = 30 + LETTER * min(28, max(map(width, [title, *names])))
        self.parts.append(text(self.right + 16, self.top + 10, title, 'font-weight="bold"', 28))
        for kind, name in enumerate(names):
            x = self.right + 22 + kind // per_column * room
            y = self.top + 26 + kind % per_column * 17
            self.parts += [markers([(x, y)], kind), text(x + 10, y + 4, name, most=28)]
            self.end = x + room


def side_by_side(*panels: Panel) -> SVG:
    """Finish a picture of panels, each of which starts at the `end` of the one before."""
    return picture([part for panel in panels for part in panel.parts], panels[-1].end, HEIGHT + 96)
