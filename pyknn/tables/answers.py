# SPDX-License-Identifier: MIT
"""Read the target column: labels for classifying, or numbers for regression.

A missing answer is "". A last row of totals is no example at all.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from itertools import filterfalse
from math import fsum, inf, isclose, isnan
from typing import Any

from ..support.checks import LARGEST_TARGET
from ..support.errors import DataError
from ..support.text import case_clash, fold, some_of
from .kinds import CATEGORY, Kind
from .table import Table, where

COMMON_LABEL = 10  # rows for each label on average, before one that is alone looks odd
TOTALLED_ROWS = 20  # above a last row of sums, before it is totals without saying so
TOTALLED_COLUMNS = 8  # that are checked
ROUNDED = 1e-4  # how far a total may be from the sum, as cells are rounded for show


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
        raise table.error(row, place, f"regression needs numbers, not {values[row]!r:.60}")
    for row, value in enumerate(values):
        if abs(value) > LARGEST_TARGET:
            raise table.error(row, place, f"past the limit of {LARGEST_TARGET:g} for a target")
    return ["" if isnan(value) else float(value) for value in values]


def without_totals(table: Table) -> Table:
    """Skip a last row whose numbers are the sums of their columns, if that is no accident."""
    if table.shape:
        return table
    last = table.last_row()
    says_so = re.search(r"\b(sub)?(totals?|sums?)\b", fold(" ".join(last)))
    if len(table) <= (2 if says_so else TOTALLED_ROWS):
        return table
    numbers = [place for place, cell in enumerate(last) if re.search("[1-9]", cell)]
    sums = []
    for place in numbers[:TOTALLED_COLUMNS]:
        with suppress(DataError, OverflowError):  # a column that cannot be read says nothing
            column = table.column(place)
            if column.kind.name == "number":
                sums.append(_ends_in_its_sum(column.values))
        if not says_so and not all(sums):
            return table
    if sum(sums) < max(1, len(sums) / 2):  # named totals may have a mean or a year among them
        return table
    return table.without_last_row(f"skipped the totals on {where(table.origins[-1])}")


def _ends_in_its_sum(values: Sequence[float]) -> bool:
    total = fsum(filterfalse(isnan, values[:-1]))
    return isclose(total, values[-1], rel_tol=ROUNDED) and total not in list(values[:-1])
