# SPDX-License-Identifier: MIT
"""Read the target column: labels for classifying, or numbers for regression.

A missing answer is "". Rows that are no examples at all, such as totals, are refused.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import filterfalse
from math import inf, isclose, isnan
from typing import Any

from ..text import some_of
from ..vectors import LARGEST_TARGET, Vector
from .cells import case_clash, fold, number
from .table import Origin, Table

_TOTALS = r"(grand |sub-?)?(totals?|sum|average|mean)( \(.*\))?:?"
_REMOVE_TOTALS = "this looks like a row of totals: remove it"


def holds_text(table: Table, place: int) -> bool:
    """Say whether a column of labels has any that is not a number."""
    if given := given_labels(table, place):
        return any(isinstance(label, str) and label for label in given)
    return any(number(cell.replace(",", ".")) is None for cell in set(table.cells(place)))


def given_labels(table: Table, place: int) -> list[Any]:
    """Return labels that came as plain Python values as they were: True stays True."""
    values = [row[place] for row in table.given]
    if values:
        values = [value if cell else "" for value, cell in zip(values, table.categories(place))]
    return values if {*map(type, values)} <= {str, bool, int, float} else []


def text_labels(table: Table, place: int, known: Iterable[str]) -> list[str]:
    """Refuse labels such as "Yes" and "yes", here or among `known`: are they one class or two?"""
    labels = table.categories(place)
    if not table.match_case and (pair := case_clash({*labels, *known})):
        odd, usual = sorted(pair, key=lambda label: labels.count(label) or inf)
        problem = f"the labels {odd!r} and {usual!r} differ only in case or form"
        advice = "Spell them alike, or say --match-case if they are two classes"
        raise table.error(labels.index(odd), place, f"{problem}. {advice}")
    return labels


def lone_labels(labels: list[str]) -> list[str]:
    """Make a note of labels on one row each, where the others are common: they may be typos."""
    counts = Counter(filter(None, labels))
    lone = [repr(label) for label, count in counts.items() if count == 1]
    rare = lone and len(labels) > 10 * len(counts)
    return [f"only one row is labelled {some_of(lone)}"] if rare else []


def numeric_labels(table: Table, place: int) -> tuple[list[Any], dict[Any, str]]:
    """Return labels as numbers, and the file's spelling of those that Python spells otherwise."""
    cells, values = table.categories(place), table.numbers(place, required=True) or ()
    labels = {cell: _label(cell, value) for cell, value in dict(zip(cells, values)).items()}
    longest_first = sorted(labels, key=lambda cell: (len(cell), cell), reverse=True)
    spellings = {labels[cell]: cell for cell in longest_first}
    unusual = {label: cell for label, cell in spellings.items() if cell != str(label)}
    return list(map(labels.__getitem__, cells)), unusual


def _label(cell: str, value: float) -> Any:
    if isnan(value):
        return ""
    if cell.isdecimal() and len(cell) < 400:  # a float would drop the digits of a long one
        return int(cell)
    return value if value % 1 else int(value)


def targets(table: Table, place: int) -> list[Any]:
    """Return a regression's targets."""
    if (values := table.numbers(place)) is None:
        row, cell = next(pair for pair in enumerate(table.cells(place)) if number(pair[1]) is None)
        raise table.error(row, place, f"regression needs a target of numbers, not {cell!r:.60}")
    if large := [row for row, value in enumerate(values) if abs(value) > LARGEST_TARGET]:
        raise table.error(large[0], place, f"past the limit of {LARGEST_TARGET:g} for a target")
    return ["" if isnan(value) else float(value) for value in values]


def check_named_totals(table: Table) -> None:
    """Refuse a row that calls itself a total, at the top or above any footnotes."""
    for place, pieces in enumerate(table.pieces if len(table) > 3 else ()):
        first, last = (piece if isinstance(piece, str) else "" for piece in (pieces[0], pieces[-1]))
        for cell in [first.partition("\0")[0], *last.rsplit("\0", 4)[-4:]]:
            says_so = cell[:1].isalpha() and re.fullmatch(_TOTALS, fold(cell))
            if says_so and (cells := table.cells(place)).count(cell) == 1:
                raise table.error(cells.index(cell), place, _REMOVE_TOTALS)


def check_unnamed_totals(table: Table, numeric: Sequence[Vector], origin: Origin) -> None:
    """Refuse a last row that is the sum of the others, in most of its numbers and at least two."""
    filled = [column for column in numeric if len(column) > 5 and not isnan(column[-1])]
    large = [column for column in filled if abs(column[-1]) > max(map(abs, column[:5]))]
    if 2 * len(large) >= len(filled):
        sums = [c for c in large if isclose(sum(filterfalse(isnan, c)), 2 * c[-1])]
        if 2 * sum(c[-1] not in c[:-1] for c in sums) >= max(4, len(filled)):
            raise table.error(table.origins.index(origin), 0, _REMOVE_TOTALS)
