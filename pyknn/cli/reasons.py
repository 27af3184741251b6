# SPDX-License-Identifier: MIT
"""Explanations as lines of text for people."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..model.explanations import Explanation
from ..model.model import Model
from ..support.text import align, brief, shorten, some_of
from .reports import row_values, sum_names, value_names

BITMAPS_WIDTH = 110  # characters


def explanation(model: Model, title: str, why: Explanation, chances: list[float]) -> list[str]:
    """Show the neighbours that voted, or the terms that were added up."""
    schema = model.schema_
    lines = []
    if chances:
        likely = sorted(zip(model.classes_, chances), key=lambda pair: -pair[1])
        lines.append(some_of([f"{schema.spell(label)} {p:.1%}" for label, p in likely if p]))
    if why.terms:
        names = sum_names(model)
        name = names[model.classes_.index(why.prediction) if len(names) > 1 else 0]
        rows = [["term", "value", "weight", "contribution"]]
        rows += [list(map(brief, term)) for term in why.terms if term.value]
        lines += align([*rows, [name, "", "", brief(sum(term.amount for term in why.terms))]])
    if why.neighbors:
        lines += _neighbors(model, why)
    return [f"{title}: {schema.show(why.prediction)}", *[f"  {line}".rstrip() for line in lines]]


def _neighbors(model: Model, why: Explanation) -> list[str]:
    schema = model.schema_
    rows = [["neighbour", schema.target.name, "distance", "vote", *value_names(schema)]]
    if not schema.shape:
        rows.append(["(the query)", "", "", "", *row_values(schema, why.values)])
    for source, values, answer, distance, share in why.neighbors:
        vote = [schema.show(answer), f"{distance:.4g}", f"{share:.1%}"]
        rows.append([source, *vote, *row_values(schema, values)])
    lines = align(rows)
    rest = 1 - sum(witness.share for witness in why.neighbors)
    if rest > 1e-9:
        lines.append(f"and more tied rows, with {rest:.1%}")
    if schema.shape and len(why.values) == schema.shape[0] * schema.shape[1]:
        width = schema.shape[1]
        drawings = [_bitmap("the query", why.values, width)]
        drawings += [_bitmap(w.source.rpartition(", ")[2], w.values, width) for w in why.neighbors]
        across = max(2, BITMAPS_WIDTH // (width + 4))
        for start in range(0, len(drawings), across):
            lines += ["", *align(list(zip(*drawings[start : start + across])), left=across)]
    return lines


def _bitmap(title: str, pixels: Sequence[Any], width: int) -> list[str]:
    """A character is tall, so each stands for two rows of pixels."""
    lines = [shorten(title, max(width, 10))]
    for start in range(0, len(pixels), 2 * width):
        upper = pixels[start : start + width]
        lower = pixels[start + width : start + 2 * width] or [0] * width
        marks = [' ".#'[bool(top) + 2 * bool(bottom)] for top, bottom in zip(upper, lower)]
        lines.append(f"|{''.join(marks)}|")
    return lines
