# SPDX-License-Identifier: MIT
"""Turn a table into a data set: choose its columns, and deal with rows that lack a value."""

from __future__ import annotations

from collections.abc import Iterable
from math import isnan
from typing import Literal, NamedTuple, Union

from ..estimators.base import Predictor, Task
from ..support.errors import DataError, option
from ..support.text import count_of, some_of
from ..tables.kinds import CATEGORY, CODES
from ..tables.table import Table
from ..tables.totals import without_totals
from .dataset import Data, Dataset, as_table, count_missing, with_values
from .features import ColumnName, ColumnNames, choose_features, find_all
from .related_rows import are_in_order, find_repeating_id, find_times, mostly_determines
from .targets import choose_target, find_target, lone_labels, read_labels, read_quantities

# A column that groups the rows, None to look for one, or False to have none.
Group = Union[ColumnName, Literal[False], None]


class ColumnChoice(NamedTuple):
    """What the user said about the columns of a table. Whatever is None will be inferred."""

    target: ColumnName | None = None
    features: ColumnNames = None
    ignore: ColumnNames = None
    categorical: ColumnNames = None
    task: Task | None = None
    group: Group = None


def prepare(data: Data, choice: ColumnChoice, estimator: Predictor | None = None) -> Dataset:
    """Make a training data set, to suit an estimator if one is given."""
    if isinstance(data, Dataset):
        return data
    table = without_totals(as_table(data))
    target, features = choice.target, choice.features
    if estimator and features is None and (required := estimator.required_features(table.names)):
        # A formula names its own features, so its target is one of the other columns.
        features = required
        spare = [name for name in table.names if name not in required]
        if target is None and table.names[-1] in required and spare:
            target = spare[-1]
    rows = _choose_columns(table, find_target(table, target), features, choice)
    rows = _read_targets(rows, table, rows.target.position)
    if estimator and not estimator.imputes:
        rows = _complete_rows(rows)
    # A curve is meant to fit the whole range of its x, so for it a numeric time orders nothing.
    rows.times = find_times(rows, numbers_too=not estimator or estimator.kind != "curve")
    # If a group's rows share one target, a split by time would leak it, so we split by group.
    grouping_wins = choice.group or mostly_determines(rows.ids, rows.targets)
    rows.is_time_series = are_in_order(rows.times) and not grouping_wins
    return _note_imputation(rows)


def _choose_columns(
    table: Table, target: int, features: ColumnNames, choice: ColumnChoice
) -> Dataset:
    """Make a data set of the right columns, whose targets have not yet been read."""
    categorical = find_all(table, choice.categorical).union(table.categorical)
    column, task = choose_target(table, target, target in categorical, choice.task)
    ignored = find_all(table, choice.ignore)
    group = None
    # An id can group the rows only if some other column is left to be a feature.
    if choice.group is None and len(table.names) - len(ignored) > 2 and not table.shape:
        labels = table.column(target).values if task == "classify" else ()
        group = find_repeating_id(table, {target, *find_all(table, features)}, labels)
    elif choice.group is not None and choice.group is not False:
        group = table.find(choice.group)
    if group == target:
        raise DataError(f"{column.name} cannot be both the target and the group")
    if group is not None:
        ignored.add(group)
    columns, notes = choose_features(table, target, features, ignored, categorical)
    rows = Dataset(columns, column, task, table.source, table.origins, len(table.names))
    rows.named = bool(table.header)
    rows.shape = table.shape
    missing = table.conventions.missing
    rows.missing = None if missing is None else sorted(missing)
    rows.notes = notes
    if group is not None:
        rows.group, rows.ids = table.names[group], table.column(group, CODES).values
        if len(set(rows.ids)) == 1:
            raise DataError(f"{rows.group} cannot group the rows, as it has only one value")
        notes.append(f"{rows.group} says which rows belong together, so it is not a feature")
    return rows


def prepare_like(data: Data, training: Dataset) -> Dataset:
    """Make a test data set, whose columns are read as those of the training data were."""
    if isinstance(data, Dataset):
        return data
    table = without_totals(as_table(data))
    # In a table with no header, the target can be placed only together with the features.
    position = training.positions(table, [*training.features, training.target])[-1]
    rows = training.read_features(table)
    rows.notes = []
    return _note_imputation(_read_targets(rows, table, position, training.targets))


def _read_targets(
    rows: Dataset, table: Table, position: int, known_labels: Iterable[str] = ()
) -> Dataset:
    """Fill in a new data set's targets, and skip the rows that have none."""
    name, kind = rows.target.name, rows.target.kind
    rows.notes = [*table.notes, *rows.notes]
    if rows.task == "regress":
        targets = read_quantities(table, position, kind, rows.missing)
    else:
        targets, rows.spellings = read_labels(table, position, kind, rows.missing, known_labels)
        if kind == CATEGORY:
            rows.notes += lone_labels(targets)
    rows.target = with_values(rows.target, targets)
    if "" not in targets:
        return rows
    cell = table.cells(position)[targets.index("")].strip()
    advice = f" (if {cell!r:.40} is a real value, say {option('missing', [''])})" if cell else ""
    kept = [row for row, target in enumerate(targets) if target != ""]
    return _keep(rows, kept, f"no {name}{advice}")


def _complete_rows(rows: Dataset) -> Dataset:
    """Skip the rows that have a missing number."""
    incomplete: set[int] = set()
    for feature in rows.features:
        if not feature.categorical:
            incomplete.update(row for row, value in enumerate(feature.values) if isnan(value))
    kept = [row for row in range(len(rows)) if row not in incomplete]
    return _keep(rows, kept, "a missing cell") if incomplete else rows


def _keep(rows: Dataset, kept: list[int], flaw: str) -> Dataset:
    """Keep some of the rows, and note what was wrong with the others."""
    if not kept:
        raise DataError(f"{rows.source}: every row has {flaw}")
    rows.notes = [*rows.notes, f"skipped {count_of(len(rows) - len(kept), 'row')} with {flaw}"]
    return rows.take(kept)


def _note_imputation(rows: Dataset) -> Dataset:
    """Note how many missing values each feature has. The encoder will fill them in."""
    counts = zip(rows.names, map(count_missing, rows.features))
    if filled := [f"{name} ({missing:,})" for name, missing in counts if missing]:
        rows.notes = [*rows.notes, f"filled missing cells in {some_of(filled)}"]
    return rows
