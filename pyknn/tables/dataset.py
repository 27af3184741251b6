# SPDX-License-Identifier: MIT
"""A data set: the typed columns that a model learns from, and the answer for each row."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import isnan
from typing import Any, NamedTuple, Union

from ..support.errors import DataError
from ..support.points import are_packed, condense, take, transpose
from ..support.text import count_of, some_of
from . import answers
from .kinds import CATEGORY
from .schema import (
    ColumnName,
    ColumnNames,
    Feature,
    choose_features,
    find_all,
    find_target,
    task_for,
)
from .table import Origin, Table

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
        if table.header and (self.named or all(table.matching(f.name) for f in wanted)):
            return [table.find(feature.name, by_number=False) for feature in wanted]
        everything = list(range(self.width))
        features = [feature.place for feature in self.features]
        unlabelled = [place for place in everything if place != self.target.place]
        for layout in (everything, unlabelled, features, sorted([*features, self.target.place])):
            places = {place: now for now, place in enumerate(layout)}
            if len(layout) == len(table.names) and all(f.place in places for f in wanted):
                return [places[feature.place] for feature in wanted]
        raise DataError(
            f"{table.source} has {count_of(len(table.names), 'column')} to match by position, "
            f"but the model needs {len(wanted)}: {some_of([feature.name for feature in wanted])}"
        )

    def columns(self, table: Table) -> list[Values]:
        """Return a table's features, read as they were in training."""
        places = self.places(table, self.features)
        return [
            table.column(at, f.kind, self.missing).values for f, at in zip(self.features, places)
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
        if are_packed(self.columns) and len(self.columns) > 8 and rows:  # then this is quicker
            columns = transpose(take(transpose(self.columns), rows))
        else:
            columns = [take(column, rows) for column in self.columns]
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
) -> Dataset:
    """Make a training table into a data set. The task is "classify", "regress", or inferred."""
    if isinstance(data, Dataset):
        return data
    table = answers.without_totals(as_table(data))
    place, as_categories = find_target(table, target), find_all(table, categorical)
    columns, notes = choose_features(table, place, features, ignore, as_categories)
    column = table.column(place, CATEGORY if place in as_categories else None)
    task = task or task_for(table.names[place], column)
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
    return _with_answers(
        table, schema, [column.values for column in columns.values()], place, notes
    )


def prepare_like(data: Data, schema: Schema, labels: Iterable[Any] = ()) -> Dataset:
    """Make a test table into a data set like a training one, which had some `labels`."""
    if isinstance(data, Dataset):
        return data
    table = answers.without_totals(as_table(data))
    place = schema.places(table, [*schema.features, schema.target])[-1]
    return _with_answers(table, schema, schema.columns(table), place, [], labels)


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
        given = answers.targets_of(table, place, kind, schema.missing)
    else:
        given, spellings = answers.labels_of(table, place, kind, schema.missing, known)
        schema = schema._replace(spellings=spellings)
        notes += answers.lone_labels(given) if kind == CATEGORY else []
    data = Dataset(schema, columns, given, table.origins, table.source)
    if skipped := given.count(""):
        cell = table.cells(place)[given.index("")].strip()
        advice = f' (if {cell!r:.40} is a real value, say --missing "")' if cell else ""
        if skipped == len(given):
            raise DataError(f"{table.source}: no row has a value for {name}{advice}")
        data = data.take([row for row, answer in enumerate(given) if answer != ""])
        notes.append(f"skipped {count_of(skipped, 'row')} with no {name}{advice}")
    counts = map(count_missing, schema.features, data.columns)
    gaps = [f"{f.name} ({count:,})" for f, count in zip(schema.features, counts) if count]
    notes += [f"filled missing cells in {some_of(gaps)}"] if gaps else []
    return data._replace(notes=notes)


def count_missing(feature: Feature, column: Values) -> int:
    """One NaN makes the whole sum NaN, so most columns of numbers need no count."""
    if feature.categorical:
        return column.count("")
    return sum(map(isnan, column)) if isnan(sum(condense(column))) else 0
