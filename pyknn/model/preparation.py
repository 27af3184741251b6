# SPDX-License-Identifier: MIT
"""Turn a table into a data set: choose its columns, and deal with rows that lack a value."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import compress, count
from math import isnan
from typing import NamedTuple

from ..estimators.base import Predictor, Task
from ..support.errors import DataError, option
from ..support.text import count_of, some_of
from ..tables.kinds import CATEGORY
from ..tables.table import Table
from ..tables.totals import without_totals
from .dataset import Data, Dataset, as_table, count_missing, with_values
from .features import ColumnName, ColumnNames, choose_features, find_all
from .targets import choose_target, find_target, lone_labels, read_labels, read_quantities


class ColumnChoice(NamedTuple):
    """What the user said about the columns of a table. Whatever is None will be inferred."""

    target: ColumnName | None = None
    features: ColumnNames = None
    ignore: ColumnNames = None
    categorical: ColumnNames = None
    task: Task | None = None


def prepare(data: Data, choice: ColumnChoice, estimator: Predictor | None = None) -> Dataset:
    """Make a training data set, to suit an estimator if one is given."""
    if isinstance(data, Dataset):
        return data
    table = without_totals(as_table(data))
    target, features, ignore, categorical, task = choice
    if estimator and features is None and (required := estimator.required_features(table.names)):
        # A formula names its own features, so its target is one of the other columns.
        features = required
        spare = [name for name in table.names if name not in required]
        if target is None and table.names[-1] in required and spare:
            target = spare[-1]
    position = find_target(table, target)
    as_categories = find_all(table, categorical).union(table.categorical)
    columns, notes = choose_features(table, position, features, ignore, as_categories)
    column, task = choose_target(table, position, position in as_categories, task)
    missing = table.conventions.missing
    layout = len(table.names), bool(table.header), table.shape, missing and sorted(missing)
    rows = Dataset(columns, column, task, table.source, table.origins, *layout, notes=notes)
    rows = _read_targets(rows, table, position)
    if estimator and not estimator.imputes:
        rows = _complete_rows(rows)
    return _note_imputation(rows)


def prepare_like(data: Data, training: Dataset) -> Dataset:
    """Make a test data set, whose columns are read as those of the training data were."""
    if isinstance(data, Dataset):
        return data
    table = without_totals(as_table(data))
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
            incomplete.update(compress(count(), map(isnan, feature.values)))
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
