# SPDX-License-Identifier: MIT
"""Decide what each column of a table is for: the target, a feature, or nothing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from math import isnan
from operator import eq
from typing import Any, NamedTuple, Union

from ..support.errors import DataError
from ..support.text import case_clash, fold, some_of
from ..tables.columns import Column
from ..tables.headers import TARGET_NAMES
from ..tables.kinds import CATEGORY, Kind, kind_of_cell
from ..tables.table import Table, where

ColumnName = Union[str, int]  # a name, or a number from 1
ColumnNames = Union[Iterable[ColumnName], None]

MOST_CATEGORIES = 10_000
ALWAYS_CLASSES = 5  # so few different whole numbers are classes,
USUALLY_CLASSES = 20  # and so are this many,
MOSTLY = 0.75  # if this share of them
COMMON = 3  # are on this many rows each
NEARLY_ALL = 0.9  # of more than that, the share that must be common
FEW_TEXTS = 5  # so few different ones are categories, however short the table
JUDGED_ROWS = 100  # that show whether an id is a number, and row names are dates
LONG_ENOUGH = 20  # rows, before counting 1, 2, 3 marks a column as a counter
_WORDS_IN_ID = ("paid", "bid", "acid", "grid", "lipid", "solid", "fluid", "liquid")
_COUNTER_NAMES = r"#|n[or]?\.?|s\.? ?no\.?|num(ber)?|row|obs|case|record|column1"
_ONCE_UNNAMED = r"unnamed: 0(\.\d+)?|\.\.\.1"  # what pandas and readr call row names that they read


class Feature(NamedTuple):
    """A column that a model learns from, and its place in the training table, from 0."""

    name: str
    place: int
    kind: Kind

    @property
    def categorical(self) -> bool:
        return self.kind == CATEGORY


def find_target(table: Table, target: ColumnName | None) -> int:
    """Return the given column; else the one named label, class or target; else the last."""
    if target is not None:
        return table.find(target)
    named = [name for name in TARGET_NAMES if table.matching(name)]
    return table.find(named[0]) if named else len(table.names) - 1


def task_for(name: str, column: Column) -> str:
    """Say "regress" for a target of quantities, and otherwise "classify".

    Quantities with some stray text among them, such as <0.5, are still no classes.
    """
    if (column.kind.name == "number" or column.stray) and not _are_classes(name, column):
        return "regress"
    return "regress" if column.kind.name == "date" else "classify"


def _are_classes(name: str, column: Column) -> bool:
    counts = {value: rows for value, rows in Counter(column.values).items() if value == value}
    if not column.stray and any(value % 1 for value in counts):
        return False
    if fold(name) in ("label", "class") or len(counts) <= ALWAYS_CLASSES:
        return True
    if len(counts) <= USUALLY_CLASSES:
        return sum(rows >= COMMON for rows in counts.values()) >= MOSTLY * len(counts)
    # So many are classes only if they are codes, which count up and have no thin tails.
    if not column.stray and (min(counts) not in (0, 1) or max(counts) - min(counts) >= len(counts)):
        return False
    common = max(COMMON, sum(counts.values()) / len(counts) / 2)
    return sum(rows >= common for rows in counts.values()) >= NEARLY_ALL * len(counts)


def find_all(table: Table, names: ColumnNames) -> set[int]:
    """Return the places of some columns, or of just one."""
    if names is None:
        return set()
    return set(map(table.find, [names] if isinstance(names, (str, int)) else names))


def choose_features(
    table: Table, target: int, features: ColumnNames, ignore: ColumnNames, categorical: set[int]
) -> tuple[dict[Feature, Sequence[Any]], list[str]]:
    """Return the features with their cells, and notes on what was left out."""
    places = set(range(len(table.names))) - {target}
    if features is not None:
        places = find_all(table, features)
        if target in places:
            raise DataError(f"{table.names[target]} cannot be both the target and a feature")
    places -= find_all(table, ignore)
    if not places:
        raise DataError(f"{table.source} has no column to learn from, besides the target")
    reasons = {}
    if features is None:
        for place in sorted(places - categorical):
            if reason := _why_left_out(table, place):
                reasons[place] = f"{table.names[place]} ({reason})"
    if len(reasons) == len(places):
        reasons.popitem()  # the last feature always stays
    notes = []
    if reasons:
        notes.append(f"left out {some_of(list(reasons.values()))}; --features overrides this")
    table.find(table.names[target])  # which refuses a name that two columns share
    columns = {}
    for place in sorted(places.difference(reasons)):
        name = table.names[place]
        column = table.column(table.find(name), CATEGORY if place in categorical else None)
        columns[Feature(name, place, column.kind)] = column.values
        if column.kind == CATEGORY:
            notes += _check_categories(table, name, column)
    return columns, notes


def _check_categories(table: Table, name: str, column: Column) -> Iterator[str]:
    """Refuse too many categories, and yield notes on those that may be mistakes."""
    categories = set(column.values)
    if len(categories) > MOST_CATEGORIES:
        problem = f"{len(categories):,} categories are past the limit of {MOST_CATEGORIES:,}"
        raise DataError(f"{table.source}, column {name}: {problem}")
    pair = case_clash(categories)
    if pair and not table.conventions.match_case:
        yield f"{name} has both {pair[0]!r} and {pair[1]!r}, kept as two categories"
    if column.stray:
        line = where(table.origins[column.values.index(column.stray)])
        yield f"{name} counts as text, because of {column.stray!r:.40} on {line}"


def _is_named_as_id(name: str) -> bool:
    """Match "id", "PassengerId", "user_id" and "index", but not "acid" or "heat index"."""
    words = re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=I[dD])", " ", name)).strip().lower()
    marks = r"(.* )?(id|uuid)|id( .*)?|(row ?)?(index|idx)|row ?(id|no|num|number|names)|level 0"
    return bool(re.fullmatch(marks, words))


def _why_left_out(table: Table, place: int) -> str:
    if table.shape:
        return ""
    name = table.names[place]
    unnamed = place == 0 and table.header and not table.header[0]
    row_names = unnamed or re.fullmatch(_ONCE_UNNAMED, fold(name))
    if row_names or _is_named_as_id(name):
        kinds = set(map(kind_of_cell, table.cells(place)[:JUDGED_ROWS]))
        if "date" not in kinds and (row_names or "number" in kinds):
            return "row names" if row_names else "an id"
    column = table.column(place)
    values = column.values
    if column.kind == CATEGORY:
        filled = list(filter(None, values))
        return "mostly unique text" if len(set(filled)) > max(FEW_TEXTS, len(filled) / 2) else ""
    if all(map(isnan, values)):
        return "empty"
    if re.fullmatch(r"X(\.\d)?", name) and "Y" not in table.names:  # R's names, or a coordinate
        name = "row"
    name = fold(name)
    if len(table) < LONG_ENOUGH and name not in ("#", "no", "no."):
        return ""
    if name.endswith("id") and not name.endswith(_WORDS_IN_ID):
        return "an id" if len({value for value in values if value % 1 == 0}) == len(table) else ""
    counts_up = values[0] in (0, 1) and all(map(eq, values, count(values[0])))
    return "a row counter" if counts_up and re.fullmatch(_COUNTER_NAMES, name) else ""
