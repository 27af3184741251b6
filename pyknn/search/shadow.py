# SPDX-License-Identifier: MIT
"""Shadows: when many columns move together, a few directions tell rows apart.

Heights and arm spans lie near one diagonal line. Cast each point's shadow on that line, and
one number does the work of two. Shadows are never farther apart than their points, so a row
whose shadow is beyond the reach cannot be a neighbour.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, repeat
from math import dist, hypot
from operator import mul, sub

from ..vectors import Vector

SAMPLE_SIZE = 80  # rows that choose the directions
TRIES = (6, 9, 12)  # numbers of directions
LOOSE = 1.5  # rulers rule a row out only if it is about this many reaches away
SPARSE, TOO_MANY = 12, 32  # rows that a shadow lets through, for each true neighbour


class Shadow:
    """Coordinates along directions at right angles, through a centre.

    Put a pole at distance r from the centre c. By the law of cosines, a point x lies
    (|x - c|^2 - |x - pole|^2) / 2r along that direction, give or take a constant.

    >>> Shadow(centre=[0, 0], radius=1, directions=[[1, 0]]).cast([3, 0])
    [2.5]
    """

    def __init__(self, centre: Vector, radius: float, directions: Sequence[Vector]) -> None:
        self.centre, self.radius = tuple(centre), radius
        self.poles = [tuple(c + radius * x for c, x in zip(centre, way)) for way in directions]

    def cast(self, point: Vector) -> list[float]:
        """Return a point's shadow."""
        square, twice = dist(point, self.centre) ** 2, 2 * self.radius
        return [(square - gap * gap) / twice for gap in map(dist, self.poles, repeat(point))]

    def error(self, query: Vector) -> float:
        """Bound, generously, what rounding adds between the shadows of a query and any row."""
        return 1e-12 * (self.radius + dist(query, self.centre) ** 2 / self.radius)


def find_shadow(rows: Sequence[Vector], probes: Sequence[Vector]) -> Shadow | None:
    """Return a shadow that rules out nearly all rows for some trial queries, if there is one."""
    centre = probes[0]
    radius = max(map(dist, rows, repeat(centre)))
    if not max(1e-100, hypot(*centre) / 1000) < radius < 1e100:  # the poles would be inexact
        return None
    directions = list(islice(_widest_directions(rows[:: 1 + len(rows) // SAMPLE_SIZE]), TRIES[-1]))
    sample, shadow = rows[1 :: 8 + len(rows) // 2000], Shadow(centre, radius, directions)
    reaches = [min(filter(None, map(dist, sample, repeat(probe))), default=0) for probe in probes]
    shadows = list(map(shadow.cast, sample))
    for size in TRIES:
        cut, through = [tuple(cast[:size]) for cast in shadows], 0
        for probe, reach in zip(map(shadow.cast, probes), reaches):
            through += sum(
                gap <= LOOSE * reach for gap in map(dist, cut, repeat(tuple(probe[:size])))
            )
        if through <= len(probes) * (TOO_MANY if size == TRIES[-1] else SPARSE) and directions:
            return Shadow(centre, radius, directions[:size])
    return None


def _widest_directions(rows: Sequence[Vector]) -> Iterator[Vector]:
    """Yield the direction in which rows spread most, flatten them along it, and repeat."""
    mean = [sum(column) / len(rows) for column in zip(*rows)]
    rows = [list(map(sub, row, mean)) for row in rows]
    found: list[Vector] = []
    noise = max(hypot(*row) for row in rows) / 1e6
    while (length := hypot(*(way := max(rows, key=lambda row: hypot(*row))))) > noise:
        along = [sum(map(mul, row, way)) / length / length for row in rows]
        way = [sum(map(mul, column, along)) for column in zip(*rows)]  # lean towards the rest
        for earlier in found:  # rounding leaves a trace of these
            way = _flatten(way, earlier)
        length = hypot(*way)
        found.append([x / length for x in way])
        yield found[-1]
        rows = [_flatten(row, found[-1]) for row in rows]


def _flatten(vector: Vector, direction: Vector) -> list[float]:
    along = sum(map(mul, vector, direction))
    return [x - along * way for x, way in zip(vector, direction)]
