# SPDX-License-Identifier: MIT
"""Convert the contents of a version 1 model file to version 2."""

from __future__ import annotations

from itertools import islice

from ..estimators.base import JSON
from ..tables.kinds import CATEGORY, NUMBER
from .packing import from_base64, to_base64


def from_version_1(state: JSON) -> JSON:
    """Give each column a kind, and turn one-hot encoded categories into columns of codes.

    Version 1 said only whether a column was text. It one-hot encoded the categories for linear
    models and for cosine distance.
    """
    pairs = zip(state["features"], state["summaries"])
    levels = [len(summary) if is_text else 0 for (_, _, is_text), summary in pairs]
    for column in [state["target"], *state["features"]]:
        column[2] = CATEGORY if column[2] else NUMBER
    state["missing"] = None
    width = len(state.get("points", levels))
    state["scaler"] = state.get("scaler") or [[0.0] * width, [1.0] * width]
    if "terms" in state:
        _convert_terms(state, levels)
    elif state["settings"]["metric"] == "cosine":
        _convert_one_hot_points(state, levels)
    return state


def _convert_terms(state: JSON, levels: list[int]) -> None:
    """Rewrite a linear model so that the term for a category is just 0 or 1.

    In version 1 it was (0 or 1 - centre) / scale, and the centre was the category's share of the
    rows. So the scale moves into the term's weight, and the centre into the intercept.
    """
    terms = enumerate(state["terms"], 1)
    state["bases"] = []
    for categories in levels:
        shares, centre, scale = [], 0.0, 1.0
        own_terms = islice(terms, categories or state["settings"]["degree"])
        for index, (_, _, centre, scale) in own_terms:
            if categories:
                shares.append(centre)
                for weights in state["weights"]:
                    weights[index] /= scale
                    weights[0] -= weights[index] * centre
        state["bases"].append([0.0, 1.0, shares] if categories else [centre, scale, []])


def _convert_one_hot_points(state: JSON, levels: list[int]) -> None:
    """Replace each feature's one-hot columns by one column, which says where the 1 was."""
    columns = zip(state["points"], *state["scaler"])
    converted = []
    for categories in levels:
        own_columns = list(islice(columns, categories or 1))
        encoded, centre, spread = own_columns[0]
        if categories:
            one_hot_rows = zip(*[from_base64(column) for column, _, _ in own_columns])
            encoded = to_base64([row.index(1) for row in one_hot_rows])
        converted.append((encoded, centre, spread))
    state["points"], *state["scaler"] = map(list, zip(*converted))
