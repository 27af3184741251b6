# SPDX-License-Identifier: MIT
"""Decide what each column of a table is for: the target, a feature, or nothing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from math import isnan
from operator import eq
from typing import Any, NamedTuple, Union

from ..errors import DataError
from ..text import some_of
from .cells import TARGET_NAMES, case_clash, clean, is_numeric
from .table import Table

ColumnName = Union[str, int]  # a name, or a number from 1
Column = Sequence[Any]  # numbers with NaN for missing, or categories with "" for missing

MOST_CATEGORIES = 10_000
MOST_WHOLE_CLASSES = 20  # a target with more different whole numbers is a quantity
_WORDS_IN_ID = ("paid", "bid", "acid", "grid", "lipid", "solid", "fluid", "liquid")
LONG_ENOUGH = 20  # rows, before counting 1, 2, 3 marks a column as a counter


class Feature(NamedTuple):
    """A column that a model learns from, and its place in the training table, from 0."""

    name: str
    place: int
    categorical: bool


def find_target(table: Table, target: ColumnName | None) -> int:
    """Return the given column; else the one named label, class or target; else the last."""
    if target is not None:
        return table.find(target)
    named = [name for name in TARGET_NAMES if table.matching(name)]
    return table.find(named[0]) if named else len(table.names) - 1


def infer_task(table: Table, target: ColumnName | None = None) -> str:
    """Say "classify" for text or a few whole numbers, and "regress" for other numbers."""
    numbers = table.numbers(find_target(table, target))
    values = [value for value in set(numbers or ()) if not isnan(value)]
    whole = len(values) <= MOST_WHOLE_CLASSES and all(value % 1 == 0 for value in values)
    return "classify" if whole else "regress"


def choose_features(
    table: Table,
    target: int,
    features: Iterable[ColumnName] | None,
    ignore: Iterable[ColumnName] | None,
) -> tuple[dict[Feature, Column], list[str]]:
    """Return the features with their typed cells, and notes on what was left out."""
    places = set(range(len(table.names))) - {target}
    if features is not None:
        places = set(map(table.find, _listed(features)))
        if target in places:
            raise DataError(f"{table.names[target]} cannot be both the target and a feature")
    places -= set(map(table.find, _listed(ignore or ())))
    if not places:
        raise DataError(f"{table.source} has no column to learn from, besides the target")
    reasons = {place: _why_left_out(table, place) for place in sorted(places) if features is None}
    kept = [place for place in sorted(places) if not reasons.get(place)] or [reasons.popitem()[0]]
    if len(set(names := [table.names[place] for place in kept])) < len(names):
        table.find(Counter(names).most_common(1)[0][0])  # which refuses, and says why
    left_out = [f"{table.names[place]} ({reason})" for place, reason in reasons.items() if reason]
    notes = [f"left out {some_of(left_out)}; --features overrides this"] if left_out else []
    columns: dict[Feature, Column] = {}
    for place, name in zip(kept, names):
        numbers = table.numbers(place)
        column: Column = numbers or table.categories(place)
        columns[Feature(name, place, numbers is None)] = column
        if numbers is None and len(categories := set(column)) > MOST_CATEGORIES:
            problem = f"{len(categories):,} categories are past the limit of {MOST_CATEGORIES:,}"
            raise DataError(f"{table.source}, column {name}: {problem}")
        if numbers is None and not table.match_case and (pair := case_clash(categories)):
            notes.append(f"{name} has both {pair[0]!r} and {pair[1]!r}, kept as two categories")
    return columns, notes + [table.doubts[p] for p in (*kept, target) if p in table.doubts]


def _listed(names: Iterable[ColumnName]) -> Iterable[ColumnName]:
    return [names] if isinstance(names, (str, int)) else names


def _is_named_as_id(name: str) -> bool:
    """Match "id", "PassengerId", "user_id" and "index", but not "acid" or "heat index"."""
    words = re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=I[dD])", " ", name)).strip().lower()
    marks = r"(.* )?(id|uuid)|id( .*)?|(row ?)?(index|idx)|row ?(id|no|num|number|names)|unnamed 0"
    return bool(re.fullmatch(marks, words))


def _why_left_out(table: Table, place: int) -> str:
    name, rows = table.names[place], len(table)
    if _is_named_as_id(name) and any(map(is_numeric, table.cells(place)[:100])):
        return "an id"
    if (column := table.numbers(place)) is None:
        counts = Counter(table.cells(place))
        filled = [times for cell, times in counts.items() if clean(cell)]
        return "mostly unique text" if len(filled) > max(5, sum(filled) / 2) else ""
    if all(map(isnan, column)):
        return "empty"
    if (
        rows >= LONG_ENOUGH
        and name.lower().endswith("id")
        and not name.lower().endswith(_WORDS_IN_ID)
    ):
        return "an id" if len({value for value in column if value % 1 == 0}) == rows else ""
    if rows >= LONG_ENOUGH and place == 0 and not (table.header and table.header[0]):
        counts_up = column[0] in (0, 1) and all(map(eq, column, count(column[0])))
        return "a row counter" if counts_up else ""
    return ""
