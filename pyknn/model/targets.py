# SPDX-License-Identifier: MIT
"""Read the target column: labels for classifying, or numbers for regression.

A missing answer is "".
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from math import inf, isnan
from typing import Any

from ..support.checks import LARGEST_TARGET
from ..support.text import case_clash, some_of
from ..tables.kinds import CATEGORY, Kind
from ..tables.table import Table

COMMON_LABEL = 10  # rows for each label on average, before one that is alone looks odd


def labels_of(
    table: Table, place: int, kind: Kind, missing: Collection[str] | None, known: Iterable[Any]
) -> tuple[list[Any], dict[Any, str]]:
    """Return the labels, and the file's spelling of those that Python spells otherwise."""
    if kind != CATEGORY and not table.given:
        codes = table.column(place, kind, missing).values
        if isinstance(codes, bytes):  # small whole numbers, spelt as Python spells them
            return list(codes), {}
    cells = table.column(place, CATEGORY, missing).values
    if kind == CATEGORY:
        pair = None if table.conventions.match_case else case_clash({*cells, *known})
        if pair:
            odd, usual = sorted(pair, key=lambda label: cells.count(label) or inf)
            problem = f"the labels {odd!r} and {usual!r} differ only in case or form"
            advice = "Spell them alike, or say --match-case if they are two classes"
            raise table.error(cells.index(odd), place, f"{problem}. {advice}")
        return list(cells), {}
    if table.given and set(map(type, table.given[place])) <= {bool, int, float, type(None)}:
        return [value if cell else "" for value, cell in zip(table.given[place], cells)], {}
    values = dict(zip(cells, table.column(place, kind, missing).values))
    labels = {cell: _label(cell, value) for cell, value in values.items()}
    longest_first = sorted(labels, key=len, reverse=True)
    spellings = {labels[cell]: cell for cell in longest_first}  # so the shortest is kept
    unusual = {label: cell for label, cell in spellings.items() if str(label) not in (cell, "")}
    return list(map(labels.__getitem__, cells)), unusual


def _label(cell: str, value: float) -> object:
    if isnan(value):
        return ""
    if cell.isdecimal():  # a float would drop the digits of a long one
        return int(cell)
    return value if value % 1 else int(value)


def lone_labels(labels: list[Any]) -> list[str]:
    """Make a note of labels on one row each, where the others are common: they may be typos."""
    counts = Counter(filter(None, labels))
    lone = [repr(label) for label, count in counts.items() if count == 1]
    if lone and len(labels) > COMMON_LABEL * len(counts):
        return [f"only one row is labelled {some_of(lone)}"]
    return []


def targets_of(table: Table, place: int, kind: Kind, missing: Collection[str] | None) -> list[Any]:
    """Return a regression's targets."""
    values = table.column(place, kind, missing).values
    if kind == CATEGORY:
        row = values.index(table.column(place).stray or next(filter(None, values), ""))
        advice = "Correct it, or say --missing for this cell, or --task classify"
        problem = f"regression needs numbers, not {values[row]!r:.60}"
        raise table.error(row, place, f"{problem}. {advice}")
    for row, value in enumerate(values):
        if abs(value) > LARGEST_TARGET:
            raise table.error(row, place, f"past the limit of {LARGEST_TARGET:g} for a target")
    return ["" if isnan(value) else float(value) for value in values]
