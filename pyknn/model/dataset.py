# SPDX-License-Identifier: MIT
"""A data set: the typed columns that a model learns from, and the answer for each row."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import compress, count
from math import isnan
from typing import Any, NamedTuple, Union

from ..support.errors import DataError
from ..support.sequences import distinct_values, take, take_rows
from ..support.text import count_of, some_of
from ..tables.kinds import CATEGORY
from ..tables.table import Origin, Table
from ..tables.totals import without_totals
from . import targets
from .schema import (
    ColumnName,
    ColumnNames,
    Feature,
    choose_features,
    find_all,
    find_target,
    task_for,
)

Values = Sequence[Any]  # numbers with NaN for missing, or categories with "" for missing


class Schema(NamedTuple):
    """How the training table was laid out, so that other tables can be read like it."""

    features: Sequence[Feature]
    target: Feature  # categorical if its labels are text
    task: str
    width: int
    named: bool = False
    shape: tuple[int, int] | None = None
    missing: Sequence[str] | None = None  # the cells that were said to be missing
    spellings: dict[Any, str] = {}  # noqa: RUF012

    def spell(self, answer: Any) -> str:
        """Write an answer in full, as the training file did: the label 7 may have been "007"."""
        if self.task == "regress" and self.target.kind.name == "date":
            return self.target.kind.show(answer)
        return self.spellings.get(answer) or str(answer)

    def show(self, answer: Any) -> str:
        """Write a label as it was given, or a quantity briefly."""
        return self.spell(answer) if self.task == "classify" else self.target.kind.show(answer)

    def places(self, table: Table, wanted: Sequence[Feature]) -> list[int]:
        """Find columns by name, or by position if either table has no header."""
        if table.shape and table.shape != self.shape:
            model = "{} by {} bitmaps".format(*self.shape) if self.shape else "a table"
            size = "{} by {}".format(*table.shape)
            raise DataError(f"{table.source} has {size} bitmaps, but the model learnt from {model}")
        is_named = self.named or all(table.matching(feature.name) for feature in wanted)
        if table.header and is_named:
            return [table.find(feature.name, by_number=False) for feature in wanted]
        features = [feature.place for feature in self.features]
        everything = list(range(self.width))
        unlabelled = [place for place in everything if place != self.target.place]
        for layout in (everything, unlabelled, features, sorted([*features, self.target.place])):
            places = dict(zip(layout, count()))
            with suppress(KeyError):
                if len(layout) == len(table.names):
                    return [places[feature.place] for feature in wanted]
        raise DataError(
            f"{table.source} has {count_of(len(table.names), 'column')} to match by position, "
            f"but the model needs {len(wanted)}: {some_of([feature.name for feature in wanted])}"
        )

    def columns(self, table: Table) -> list[Values]:
        """Return a table's features, read as they were in training."""
        places = self.places(table, self.features)
        return [
            table.column(place, feature.kind, self.missing).values
            for feature, place in zip(self.features, places)
        ]


class Dataset(NamedTuple):
    """Rows that have an answer, with where each came from."""

    schema: Schema
    columns: Sequence[Values]
    answers: Values
    origins: Sequence[Origin]
    source: str
    notes: Sequence[str] = ()

    def take(self, rows: Sequence[int]) -> Dataset:
        """Return some of the rows."""
        columns = take_rows(self.columns, rows)
        answers, origins = take(self.answers, rows), take(self.origins, rows)
        return self._replace(columns=columns, answers=answers, origins=origins)


Data = Union[Table, Dataset, Iterable[Any]]  # the last is anything that `Table.from_rows` takes


def as_table(table: Data) -> Table:
    """Pass a table through, or make one from rows."""
    return table if isinstance(table, Table) else Table.from_rows(table)


def prepare(
    data: Data,
    task: str | None = None,
    target: ColumnName | None = None,
    features: ColumnNames = None,
    ignore: ColumnNames = None,
    categorical: ColumnNames = None,
    fill: bool = True,
) -> Dataset:
    """Make a training table into a data set. The task is "classify", "regress", or inferred.

    A row with a missing number stays, for the encoder to `fill`; or else it is skipped.
    """
    if isinstance(data, Dataset):
        return data
    table = without_totals(as_table(data))
    place = find_target(table, target)
    as_categories = find_all(table, categorical).union(table.categorical)
    columns, notes = choose_features(table, place, features, ignore, as_categories)
    declared = place in as_categories
    column = table.column(place, CATEGORY if declared and not table.given else None)
    task = task or ("classify" if declared else task_for(table.names[place], column))
    kind = column.kind
    if task == "classify":  # labels come back as they were given
        types = set(map(type, table.given[place])) if table.given else set()
        if str in types or (kind.name != "number" and bool not in types):
            kind = CATEGORY
    missing = table.conventions.missing
    schema = Schema(
        list(columns),
        Feature(table.names[place], place, kind),
        task,
        len(table.names),
        bool(table.header),
        table.shape,
        None if missing is None else sorted(missing),
    )
    rows = _with_answers(table, schema, list(columns.values()), place, notes)
    return _noting_gaps(rows if fill else _without_gaps(rows))


def prepare_like(data: Data, schema: Schema, labels: Iterable[Any] = ()) -> Dataset:
    """Make a test table into a data set like a training one, which had some `labels`."""
    if isinstance(data, Dataset):
        return data
    table = without_totals(as_table(data))
    place = schema.places(table, [*schema.features, schema.target])[-1]
    return _noting_gaps(_with_answers(table, schema, schema.columns(table), place, [], labels))


def _with_answers(
    table: Table,
    schema: Schema,
    columns: list[Values],
    place: int,
    notes: list[str],
    known: Iterable[Any] = (),
) -> Dataset:
    notes = [*table.notes, *notes]
    name, _, kind = schema.target
    if schema.task == "regress":
        given = targets.targets_of(table, place, kind, schema.missing)
    else:
        given, spellings = targets.labels_of(table, place, kind, schema.missing, known)
        schema = schema._replace(spellings=spellings)
        if kind == CATEGORY:
            notes += targets.lone_labels(given)
    data = Dataset(schema, columns, given, table.origins, table.source)
    if skipped := given.count(""):
        cell = table.cells(place)[given.index("")].strip()
        advice = f' (if {cell!r:.40} is a real value, say --missing "")' if cell else ""
        if skipped == len(given):
            raise DataError(f"{table.source}: no row has a value for {name}{advice}")
        data = data.take([row for row, answer in enumerate(given) if answer != ""])
        notes.append(f"skipped {count_of(skipped, 'row')} with no {name}{advice}")
    return data._replace(notes=notes)


def _without_gaps(data: Dataset) -> Dataset:
    """Skip the rows that have a missing number."""
    gaps: set[int] = set()
    for feature, column in zip(data.schema.features, data.columns):
        if not feature.categorical:
            gaps.update(compress(count(), map(isnan, column)))
    if not gaps:
        return data
    if len(gaps) == len(data.answers):
        raise DataError(f"{data.source}: every row has a missing cell")
    whole = data.take([row for row in range(len(data.answers)) if row not in gaps])
    skipped = f"skipped {count_of(len(gaps), 'row')} with a missing cell"
    return whole._replace(notes=[*data.notes, skipped])


def _noting_gaps(data: Dataset) -> Dataset:
    gaps = []
    for feature, column in zip(data.schema.features, data.columns):
        if missing := count_missing(feature, column):
            gaps.append(f"{feature.name} ({missing:,})")
    if not gaps:
        return data
    return data._replace(notes=[*data.notes, f"filled missing cells in {some_of(gaps)}"])


def count_missing(feature: Feature, column: Values) -> int:
    """One NaN makes the whole sum NaN, so most columns of numbers need no count."""
    if feature.categorical:
        return column.count("")
    return sum(map(isnan, column)) if isnan(sum(distinct_values(column))) else 0
