# SPDX-License-Identifier: MIT
"""Write an explanation as lines of text."""

from __future__ import annotations

from ..model.explanations import Explanation
from ..model.model import Model
from ..support.text import align, brief, shorten, some_of
from ..tables.columns import Values
from .reports import row_values, sum_names, value_names

# Bitmaps are drawn side by side, up to this many characters across.
BITMAPS_WIDTH = 110
# At most this many neighbours are listed after the first k, when rows tie for the k-th place.
MOST_TIED = 10


def most_listed(model: Model) -> int:
    """Return how many neighbours an explanation lists: k, and a few that tie with the last."""
    return getattr(model.estimator, "k_", 0) + MOST_TIED


def explanation_lines(
    model: Model, title: str, explanation: Explanation, probabilities: list[float]
) -> list[str]:
    """Show the neighbours that voted, or the terms that were added up."""
    data = model.training_
    lines = []
    if probabilities:
        likely = sorted(zip(model.classes_, probabilities), key=lambda pair: -pair[1])
        lines.append(some_of([f"{data.spell(label)} {p:.1%}" for label, p in likely if p]))
    if explanation.terms:
        names = sum_names(model)
        name = names[model.classes_.index(explanation.prediction) if len(names) > 1 else 0]
        rows = [["term", "value", "weight", "contribution"]]
        rows += [list(map(brief, term)) for term in explanation.terms if term.value]
        lines += align(
            [*rows, [name, "", "", brief(sum(term.amount for term in explanation.terms))]]
        )
    if explanation.neighbors:
        lines += _neighbors(model, explanation)
    return [
        f"{title}: {data.show(explanation.prediction)}",
        *[f"  {line}".rstrip() for line in lines],
    ]


def _neighbors(model: Model, explanation: Explanation) -> list[str]:
    data = model.training_
    rows = [["neighbour", data.target.name, "distance", "vote", *value_names(data)]]
    if not data.shape:
        rows.append(["(the query)", "", "", "", *row_values(data, explanation.values)])
    for source, values, target, distance, share in explanation.neighbors:
        vote = [data.show(target), f"{distance:.4g}", f"{share:.1%}"]
        rows.append([source, *vote, *row_values(data, values)])
    lines = align(rows)
    rest = 1 - sum(neighbor.share for neighbor in explanation.neighbors)
    if rest > 1e-9:
        lines.append(f"and more tied rows, with {rest:.1%}")
    if data.shape and len(explanation.values) == data.shape[0] * data.shape[1]:
        width = data.shape[1]
        drawings = [_bitmap("the query", explanation.values, width)]
        drawings += [
            _bitmap(w.source.rpartition(", ")[2], w.values, width) for w in explanation.neighbors
        ]
        across = max(2, BITMAPS_WIDTH // (width + 4))
        for start in range(0, len(drawings), across):
            lines += ["", *align(list(zip(*drawings[start : start + across])), left=across)]
    return lines


def _bitmap(title: str, pixels: Values, width: int) -> list[str]:
    """Draw a bitmap as text. A character is tall, so each stands for two rows of pixels."""
    lines = [shorten(title, max(width, 10))]
    for start in range(0, len(pixels), 2 * width):
        upper = pixels[start : start + width]
        lower = pixels[start + width : start + 2 * width] or [0] * width
        marks = [' ".#'[bool(top) + 2 * bool(bottom)] for top, bottom in zip(upper, lower)]
        lines.append(f"|{''.join(marks)}|")
    return lines
