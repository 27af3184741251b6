# SPDX-License-Identifier: MIT
"""Write an explanation as lines of text."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from math import prod

from ..model.dataset import Dataset
from ..model.explanations import Explanation, explanations
from ..model.model import Model
from ..support.checks import Vector
from ..support.text import align, brief, printable, some_of
from ..tables.columns import Values
from ..tables.table import where
from .reports import row_values, sum_names, value_names

# This many bitmaps are drawn side by side.
BITMAPS_ACROSS = 3
# These draw two pixels, one above the other: neither, the upper, the lower, or both.
PIXEL_PAIRS = ' ".#'
# At most this many neighbours are listed, since thousands may tie for the k-th place.
MOST_LISTED = 30


def explanation_texts(model: Model, queries: Dataset, probabilities: bool) -> Iterator[str]:
    """For each query, show the neighbours that voted, or the terms that were added up."""
    data = model.training_
    explained = explanations(model, queries, MOST_LISTED)
    for origin, point, explanation in zip(queries.origins, model.encode(queries), explained):
        lines = [f"{where(origin)}: {data.show(explanation.prediction)}"]
        if probabilities:
            lines.append(_likeliest_classes(model, point))
        if explanation.terms:
            lines += _terms(model, explanation)
        if explanation.neighbors:
            lines += _neighbors(data, explanation)
        yield "\n  ".join(map(printable, lines)) + "\n\n"  # This indents all but the first line.


def _likeliest_classes(model: Model, point: Vector) -> str:
    """List the classes that a query may belong to, the most probable first."""
    names = map(model.training_.spell, model.classes_)
    _, probabilities = model.estimator.fit_.predict_with_probabilities(point)
    likeliest = sorted(zip(probabilities, names), reverse=True)
    return some_of([f"{name} {probability:.1%}" for probability, name in likeliest if probability])


def _terms(model: Model, explanation: Explanation) -> list[str]:
    """List the terms of a linear model, and their sum."""
    names = sum_names(model)
    name = names[model.classes_.index(explanation.prediction) if len(names) > 1 else 0]
    total = sum(term.amount for term in explanation.terms)
    rows = [list(map(brief, term)) for term in explanation.terms if term.value]
    return align([["term", "value", "weight", "contribution"], *rows, [name, "", "", brief(total)]])


def _neighbors(data: Dataset, explanation: Explanation) -> list[str]:
    """List the query and its neighbours, with their shares of the vote."""
    rows = [["neighbour", data.target.name, "distance", "vote", *value_names(data)]]
    if not data.shape:
        rows.append(["(the query)", "", "", "", *row_values(data, explanation.values)])
    unlisted = 1.0
    for source, values, target, distance, share in explanation.neighbors:
        vote = data.show(target), f"{distance:.4g}", f"{share:.1%}"
        rows.append([source, *vote, *row_values(data, values)])
        unlisted -= share
    lines = align(rows)
    if unlisted > 1e-9:
        lines.append(f"and more rows, with {unlisted:.1%}")
    # Bitmaps can be drawn only if the model uses every pixel.
    if data.shape and len(data.features) == prod(data.shape):
        lines += _bitmaps(explanation, data.shape[1])
    return lines


def _bitmaps(explanation: Explanation, width: int) -> list[str]:
    """Draw the query and its neighbours, a few at a time side by side."""
    drawings = [_bitmap("the query", explanation.values, width)]
    for source, pixels, *_ in explanation.neighbors:
        drawings.append(_bitmap(source, pixels, width))
    lines = []
    for start in range(0, len(drawings), BITMAPS_ACROSS):
        side_by_side = zip(*drawings[start : start + BITMAPS_ACROSS])
        lines += align(list(side_by_side), left=BITMAPS_ACROSS)
    return lines


def _bitmap(title: str, pixels: Values, width: int) -> list[str]:
    """Draw a bitmap as text. A character is tall, so each stands for two rows of pixels."""
    # Pair each pixel with the one below it. Those of the last row have none.
    pairs = zip_longest(pixels, pixels[width:])
    marks = "".join(PIXEL_PAIRS[bool(upper) + 2 * bool(lower)] for upper, lower in pairs)
    starts = range(0, len(marks), 2 * width)
    return [title, *[f"|{marks[start : start + width]}|" for start in starts]]
