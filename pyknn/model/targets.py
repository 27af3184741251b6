# SPDX-License-Identifier: MIT
"""Choose the target column, and read it as class labels or as numbers for regression.

A missing target is read as "".
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable
from math import inf, isnan

from ..estimators.base import Task
from ..estimators.tasks import USUALLY_CLASSES, are_classes
from ..support.checks import LARGEST_TARGET
from ..support.errors import option
from ..support.text import case_clash, fold, some_of
from ..tables.columns import Column, Values
from ..tables.headers import TARGET_NAMES
from ..tables.kinds import CATEGORY, NUMBER, TRUTH, Kind
from ..tables.table import Table
from .features import ColumnName

# A label on only one row may be a typing error, if labels have more rows than this on average.
ROWS_PER_COMMON_LABEL = 10
# Many labels that hold numbers are quantities if they have fewer rows than this on average.
FEWEST_ROWS_PER_CLASS = 4
# This matches a label that has a digit, unless it is a numbered name such as class12 or P-07.
HOLDS_NUMBER = r"(?![^\W\d]+-?\d+$).*\d"
# Labels of these Python types are kept as values. Any others are written as text.
_PLAIN_TYPES = {bool, int, float, type(None)}


def find_target(table: Table, target: ColumnName | None) -> int:
    """Find the column that was asked for; else one named label, class or target; else the last."""
    if target is not None:
        return table.find(target)
    named = list(filter(table.matching, TARGET_NAMES))
    return table.find(named[0]) if named else len(table.names) - 1


def choose_target(
    table: Table, position: int, categorical: bool, task: Task | None
) -> tuple[Column, Task]:
    """Return the target column with the kind to read it as, and the task, inferred if need be."""
    column = table.column(position, CATEGORY if categorical and not table.given else None)
    task = task or ("classify" if categorical or _holds_classes(table, column) else "regress")
    if task == "classify":
        # Labels come back as they were given, so only numbers and booleans are converted.
        types = set(map(type, table.given[position])) if table.given else set()
        if types and types <= _PLAIN_TYPES:  # This holds even if a frame calls them categories.
            column = table.column(position, TRUTH if types <= {bool, type(None)} else NUMBER)
        elif str in types or column.kind.name != "number":
            column = Column(column.name, position, CATEGORY, ())
    return column, task


def _holds_classes(table: Table, column: Column) -> bool:
    """Say whether a column holds classes. Labels that hold numbers, such as <0.5, may not be."""
    counts = Counter(column.values)
    is_numeric = column.kind.name == "number" or column.strays
    if is_numeric and not are_classes(counts, fold(column.name) in ("label", "class")):
        return False
    # Many labels that mostly hold numbers, with few rows each, are classes only among images.
    rows = [counts[label] for label in counts if re.match(HOLDS_NUMBER, str(label))]
    are_many = len(rows) > max(USUALLY_CLASSES, len(counts) / 2)
    are_rare = are_many and sum(rows) < FEWEST_ROWS_PER_CLASS * len(rows) and not table.shape
    return column.kind.name != "date" and not are_rare


def read_labels(
    table: Table, position: int, kind: Kind, missing: Collection[str] | None, known: Iterable[str]
) -> tuple[Values, dict[object, str]]:
    """Return the labels, and how the file spelt any number that Python spells differently.

    `known` has the training labels, if this table is for testing.
    """
    column = table.column(position, kind, missing)
    if column.categorical:
        cells = column.values
        pair = None if table.conventions.match_case else case_clash({*cells, *known})
        if pair:
            rarer, commoner = sorted(pair, key=lambda label: cells.count(label) or inf)
            raise table.error(
                column,
                rarer,
                f"and {commoner!r} are labels that differ only in case or form. "
                f"Spell them alike, or say {option('match_case', True)} for two classes",
            )
        return list(cells), {}
    if isinstance(column.values, bytes) and not table.given:  # These have the usual spelling.
        return list(column.values), {}
    cells = table.column(position, CATEGORY, missing).values
    if table.given and set(map(type, table.given[position])) <= _PLAIN_TYPES:
        return [value if cell else "" for value, cell in zip(table.given[position], cells)], {}
    values = dict(zip(cells, column.values))
    labels = {cell: _numeric_label(cell, value) for cell, value in values.items()}
    longest_first = sorted(labels, key=len, reverse=True)
    shortest = {labels[cell]: cell for cell in longest_first}
    unusual = {label: cell for label, cell in shortest.items() if str(label) not in (cell, "")}
    return list(map(labels.__getitem__, cells)), unusual


def _numeric_label(cell: str, value: float) -> object:
    if isnan(value):
        return ""
    if cell.isdecimal():  # A float would lose the last digits of a long number.
        return int(cell)
    return value if value % 1 else int(value)


def lone_labels(labels: Values) -> list[str]:
    """Make a note of labels that have one row each while others are common: they may be typos."""
    counts = Counter(filter(None, labels))
    lone = [repr(label) for label, rows in counts.items() if rows == 1]
    if lone and len(labels) > ROWS_PER_COMMON_LABEL * len(counts):
        return [f"only one row is labelled {some_of(lone)}"]
    return []


def read_quantities(
    table: Table, position: int, kind: Kind, missing: Collection[str] | None
) -> Values:
    """Return the targets for regression."""
    column = table.column(position, kind, missing)
    if column.categorical:
        raise table.error(
            column,
            next(filter(None, table.column(position).strays or column.values), ""),
            "is not a number, and regression needs numbers. Correct it, or say "
            f"{option('missing')} for this cell, or {option('task', 'classify')}",
        )
    for value in column.values:
        if abs(value) > LARGEST_TARGET:
            raise table.error(
                column, value, f"is past the limit of {LARGEST_TARGET:g} for a target"
            )
    return ["" if isnan(value) else float(value) for value in column.values]
