# SPDX-License-Identifier: MIT
"""Decide what each column of a table is for: the target, a feature, or nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from math import inf, isclose, isnan
from typing import Any, NamedTuple, Union

from ..errors import DataError
from ..text import some_of
from ..vectors import Vector
from .cells import TARGET_NAMES, clean, fold, is_numeric
from .table import Table

ColumnName = Union[str, int]  # a name, or a number from 1
Column = Sequence[Any]  # numbers with NaN for missing, or categories with "" for missing

MOST_CATEGORIES = 10_000
MOST_WHOLE_CLASSES = 20  # a target with more different whole numbers is a quantity
LONG_ENOUGH = 20  # rows, before counting 1, 2, 3 marks a column as a counter
_TOTALS = r"(grand |sub-?)?(totals?|sum|average|mean):?"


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
    place = find_target(table, target)
    if (numbers := table.numbers(place)) is None:
        check_case(table, place, map(clean, set(table.cells(place))))
    values = [value for value in set(numbers or ()) if not isnan(value)]
    whole = len(values) <= MOST_WHOLE_CLASSES and all(value % 1 == 0 for value in values)
    return "classify" if whole else "regress"


def check_case(table: Table, place: int, labels: Iterable[Any]) -> None:
    """Refuse labels such as "Yes" and "yes", which may be one class or two."""
    seen: dict[str, str] = {}
    for label in sorted(label for label in labels if isinstance(label, str)):
        if (other := seen.setdefault(label.casefold(), label)) != label:
            cells = table.categories(place)
            odd, usual = sorted((label, other), key=lambda x: cells.count(x) or inf)
            raise table.error(
                cells.index(odd),
                place,
                f"the labels {odd!r} and {usual!r} differ only in case. "
                "Spell them alike, or say --task classify if they are two classes",
            )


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
    columns: dict[Feature, Column] = {}
    left_out: dict[Feature, str] = {}
    for place in sorted(places):
        marked = features is None and len(places) > 1 and _is_named_as_id(table.names[place])
        numbers = None if marked else table.numbers(place)
        feature = Feature(table.names[place], place, numbers is None)
        columns[feature] = column = table.categories(place) if numbers is None else numbers
        if features is None and (reason := _why_left_out(table, feature, column)):
            left_out[feature] = reason
    if len(left_out) == len(columns):  # the last remaining feature stays
        last, _ = left_out.popitem()
        del columns[last]
        numbers = table.numbers(last.place)
        column = table.categories(last.place) if numbers is None else numbers
        columns[last._replace(categorical=numbers is None)] = column
    kept = {feature: column for feature, column in columns.items() if feature not in left_out}
    _check_features(table, kept)
    reasons = [f"{feature.name} ({reason})" for feature, reason in left_out.items()]
    return kept, [f"left out {some_of(reasons)}; --features overrides this"] if reasons else []


def _listed(names: Iterable[ColumnName]) -> Iterable[ColumnName]:
    return [names] if isinstance(names, (str, int)) else names


def _is_named_as_id(name: str) -> bool:
    """Match "id", "PassengerId", "user_id" and "index", but not "acid" or "heat index"."""
    words = re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=I[dD])", " ", name)).strip().lower()
    marks = r"(.* )?(id|uuid)|id( .*)?|(row ?)?(index|idx)|row ?(id|no|num|number|names)|unnamed 0"
    return bool(re.fullmatch(marks, words))


def _why_left_out(table: Table, feature: Feature, column: Column) -> str:
    rows = len(column)
    if feature.categorical:
        filled = [cell for cell in column if cell]
        if _is_named_as_id(feature.name) and all(map(is_numeric, set(filled[:1000]))):
            return "an id"
        return "mostly unique text" if len(set(filled)) > max(5, len(filled) / 2) else ""
    if isnan(column[0]) and all(map(isnan, column)):
        return "empty"
    if rows >= LONG_ENOUGH and feature.name.lower().endswith("id"):  # userid, but not acid
        return "an id" if len({value for value in column if value % 1 == 0}) == rows else ""
    if rows >= LONG_ENOUGH and feature.place == 0 and not (table.header and table.header[0]):
        counts = column[0] in (0, 1) and all(x == n for n, x in enumerate(column, int(column[0])))
        return "a row counter" if counts else ""
    return ""


def _check_features(table: Table, columns: dict[Feature, Column]) -> None:
    names = [feature.name for feature in columns]
    if len(set(names)) < len(names):
        for name in names:
            table.find(name)
    for feature, column in columns.items():
        if feature.categorical and (count := len(set(column))) > MOST_CATEGORIES:
            raise DataError(
                f"{table.source}: {feature.name} has {count:,} categories, "
                f"past the limit of {MOST_CATEGORIES:,}"
            )


def check_for_totals(table: Table, numeric: Sequence[Vector]) -> None:
    """Refuse a last row that sums up the others, whether it says so or only adds up."""
    last, problem = len(table) - 1, "this looks like a row of totals: remove it"
    for place, pieces in enumerate(table.pieces):
        cell = pieces[-1].rpartition("\0")[2] if isinstance(pieces[-1], str) else ""
        says_so = cell[:1].isalpha() and re.fullmatch(_TOTALS, fold(cell))
        if says_so and last > 2 and table.cells(place).count(cell) == 1:
            raise table.error(last, place, problem)
    if last >= 5 and len(numeric) > 1 and all(map(_ends_in_total, numeric)):
        raise table.error(last, 0, problem)


def _ends_in_total(column: Vector) -> bool:
    values = [value for value in column[:-1] if not isnan(value)]
    return column[-1] not in values and isclose(sum(values), column[-1], rel_tol=1e-6)
