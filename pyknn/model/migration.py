# SPDX-License-Identifier: MIT
"""Bring the state in a version 1 file up to version 2."""

from __future__ import annotations

from itertools import islice

from ..estimators.base import State
from ..tables.kinds import CATEGORY, NUMBER
from .packing import pack, unpack


def from_version_1(state: State) -> State:
    """Version 1 knew only text and numbers. For descent and cosine distance, it gave each
    category a column of 0 and 1, where version 2 keeps one column of codes."""
    pairs = zip(state["features"], state["summaries"])
    levels = [len(summary) if is_text else 0 for (_, _, is_text), summary in pairs]
    for column in [state["target"], *state["features"]]:
        column[2] = CATEGORY if column[2] else NUMBER
    state["missing"] = None
    width = len(state.get("points", levels))
    state["scaler"] = state.get("scaler") or [[0.0] * width, [1.0] * width]
    if "terms" in state:
        _uncentre_categories(state, levels)
    elif state["settings"]["metric"] == "cosine":
        _gather_categories(state, levels)
    return state


def _uncentre_categories(state: State, levels: list[int]) -> None:
    """A category's term was (flag - centre) / scale, with its share of the rows as the centre."""
    terms = enumerate(state["terms"], 1)
    state["bases"] = []
    for count in levels:
        shares, centre, scale = [], 0.0, 1.0
        for place, (_, _, centre, scale) in islice(terms, count or state["settings"]["degree"]):
            if count:
                shares.append(centre)
                for weights in state["weights"]:
                    weights[place] /= scale
                    weights[0] -= weights[place] * centre
        state["bases"].append([0.0, 1.0, shares] if count else [centre, scale, []])


def _gather_categories(state: State, levels: list[int]) -> None:
    columns = zip(state["points"], *state["scaler"])
    gathered = []
    for count in levels:
        own = list(islice(columns, count or 1))
        packed, centre, spread = own[0]
        if count:
            flags = zip(*[unpack(column) for column, _, _ in own])
            packed = pack([row.index(1) for row in flags])
        gathered.append((packed, centre, spread))
    state["points"], *state["scaler"] = map(list, zip(*gathered))
