# SPDX-License-Identifier: MIT
"""Choose which columns of a table are features.

Columns that only identify a row are left out. They say nothing about new rows, and in a file
that is sorted by its target, they leak the target.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import count
from math import isnan
from operator import eq
from typing import Union

from ..support.errors import DataError, option
from ..support.text import case_clash, fold, some_of
from ..tables.columns import Column
from ..tables.kinds import CATEGORY, CODES, kind_of_cell
from ..tables.table import Table, where

# A column is given by its name, or by its number counted from 1.
ColumnName = Union[str, int]
ColumnNames = Union[Iterable[ColumnName], None]

# A column with more categories than this is refused.
MOST_CATEGORIES = 10_000
# Text with at most this many distinct values counts as categories, even if none is repeated.
ALWAYS_CATEGORIES = 5
# Mostly numbers are not free text if the other cells have at most this many spellings.
MOST_STRAYS = 3
# This many of a column's first cells show whether an id is a number, or row names are dates.
ID_SAMPLE_ROWS = 100
# In a shorter table, a real feature could count 1, 2, 3, or be all different, by chance.
FEWEST_ROWS_FOR_COUNTER = 20
# Names of an id, once they have been split into lower-case words.
ID_NAMES = r"(.* )?(id|uuid)|id( .*)?|(row ?)?(index|idx)|row ?(id|no|num|number|names)|level 0"
# Names that end in "id", such as "userid", other than ordinary words.
ENDS_IN_ID = r"(?!.*(paid|bid|acid|grid|lipid|solid|fluid|liquid)$).*id"
# Names under which a column that counts 1, 2, 3 is a row counter.
COUNTER_NAMES = r"""(?x) column1 |
    (s(?=.)[lr]? | serial | seq(uence)? | row | line | obs(ervation)? | case | record | entry)?
    [\W_]* (n[or]? | num(ber)?)? \.?"""
# The names that pandas and R's readr give to row names when they read them from a file.
REREAD_ROW_NAMES = r"unnamed: 0(\.\d+)?|\.\.\.1"


def find_all(table: Table, names: ColumnNames) -> set[int]:
    """Return the positions of some columns, or of a single one."""
    if names is None:
        return set()
    return set(map(table.find, [names] if isinstance(names, (str, int)) else names))


def choose_features(
    table: Table, target: int, features: ColumnNames, ignored: set[int], categorical: set[int]
) -> tuple[list[Column], list[str]]:
    """Return the features, and notes on what was left out or may be a mistake."""
    positions = set(range(len(table.names))) - {target}
    if features is not None:
        positions = find_all(table, features)
        if target in positions:
            raise DataError(f"{table.names[target]} cannot be both the target and a feature")
    positions -= ignored
    if not positions:
        raise DataError(f"{table.source} has no column to learn from, besides the target")
    left_out = {}
    if features is None and not table.shape:
        for position in sorted(positions - categorical):
            if reason := _reason_to_leave_out(table, position):
                left_out[position] = f"{table.names[position]} ({reason})"
    if len(left_out) == len(positions):
        left_out.popitem()  # The last feature always stays.
    notes = []
    if left_out:
        names = some_of(list(left_out.values()))
        notes.append(f"left out {names}; {option('features')} overrides this")
    table.find(table.names[target])  # `find` refuses a name that two columns share.
    columns = []
    for position in sorted(positions.difference(left_out)):
        table.find(table.names[position])
        column = table.column(position, CATEGORY if position in categorical else None)
        if column.categorical:
            notes += _check_categories(table, column)
            column = table.column(position, CODES, table.conventions.missing)
        columns.append(column)
    return columns, notes


def _check_categories(table: Table, column: Column) -> Iterator[str]:
    """Refuse too many categories, and yield notes on those that may be mistakes."""
    categories = set(column.values)
    if len(categories) > MOST_CATEGORIES:
        problem = f"{len(categories):,} categories are past the limit of {MOST_CATEGORIES:,}"
        raise DataError(f"{table.source}, column {column.name}: {problem}")
    pair = case_clash(categories)
    if pair and not table.conventions.match_case:
        yield f"{column.name} has both {pair[0]!r} and {pair[1]!r}, kept as two categories"
    for stray in column.strays[:1]:
        line = where(table.origins[column.values.index(stray)])
        yield f"{column.name} counts as text, because of {stray!r:.40} on {line}"


def is_named_as_id(name: str) -> bool:
    """Match "id", "PassengerId", "user_id" and "index", but not "acid" or "heat index"."""
    spaced = re.sub(r"(?<=[a-z])(?=I[dD])|[\W_]+", " ", name)
    return bool(re.fullmatch(ID_NAMES, spaced.strip().lower()))


def _reason_to_leave_out(table: Table, position: int) -> str:
    """Say why a column should not be a feature, or return "" if it should."""
    name = table.names[position]
    is_unnamed_first = position == 0 and table.header and not table.header[0]
    has_row_names = is_unnamed_first or re.fullmatch(REREAD_ROW_NAMES, fold(name))
    if has_row_names or is_named_as_id(name):
        kinds = set(map(kind_of_cell, table.cells(position)[:ID_SAMPLE_ROWS]))
        if "date" not in kinds and (has_row_names or "number" in kinds):
            return "row names" if has_row_names else "an id"
    column = table.column(position)
    values = column.values
    if column.categorical:
        filled = list(filter(None, values))
        is_free_text = len(set(filled)) > max(ALWAYS_CATEGORIES, len(filled) / 2)
        if is_free_text and 0 < len(column.strays) <= MOST_STRAYS:
            advice = f"Correct it, or say {option('missing', column.strays)}"
            raise table.error(column, column.strays[0], f"is unlike the rest. {advice}")
        return "mostly unique text" if is_free_text else ""
    if all(map(isnan, values)):
        return "empty"
    # R calls row names X when it reads them again. Beside a column Y, though, X is a coordinate.
    if re.fullmatch(r"X(\.\d)?", name) and "Y" not in table.names:
        name = "row"
    name = fold(name)
    if len(table) < FEWEST_ROWS_FOR_COUNTER and name not in ("#", "no", "no."):
        return ""
    if re.fullmatch(ENDS_IN_ID, name):
        whole_numbers = {value for value in values if value % 1 == 0}
        return "an id" if len(whole_numbers) == len(table) else ""
    counts_up = values[0] in (0, 1) and all(map(eq, values, count(values[0])))
    return "a row counter" if counts_up and re.fullmatch(COUNTER_NAMES, name) else ""
