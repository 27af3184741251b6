# SPDX-License-Identifier: MIT
"""Convert the contents of an older model file to the present version.

Version 3 only adds to version 2, so the contents of a version 2 file are valid as they are. In
particular, their categories lack the form "codes", so 1 and 1.0 stay two categories.
"""

from __future__ import annotations

from itertools import islice, product

from ..estimators.base import JSON
from ..tables.columns import MISSING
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
    # Version 1 had a fixed list of missing values, which lacked NaT. A saved list is matched
    # exactly, so it needs every mix of upper and lower case, such as na, nA, Na and NA.
    state["missing"] = sorted(
        {"".join(mix) for cell in MISSING - {"nat"} for mix in product(*zip(cell, cell.upper()))}
    )
    width = len(state.get("points", levels))
    state["scaler"] = state.get("scaler") or [[0.0] * width, [1.0] * width]
    if "terms" in state:
        _convert_terms(state, levels)
    elif state["settings"]["metric"] == "cosine":
        _convert_one_hot_points(state, levels)
    return state


def _convert_terms(state: JSON, levels: list[int]) -> None:
    """Rewrite a linear model so that the term for a category is just 0 or 1.

    In version 1 it was (0 or 1 - centre) / scale. So the scale moves into the term's weight, and
    the centre into the intercept. A new category was 0 in every term, so each share is 0.
    """
    terms = enumerate(state["terms"], 1)
    state["bases"] = []
    for categories in levels:
        centre, scale = 0.0, 1.0
        own_terms = islice(terms, categories or state["settings"]["degree"])
        for index, (_, _, centre, scale) in own_terms:
            if categories:
                for weights in state["weights"]:
                    weights[index] /= scale
                    weights[0] -= weights[index] * centre
        state["bases"].append([0.0, 1.0, [0.0] * categories] if categories else [centre, scale, []])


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
