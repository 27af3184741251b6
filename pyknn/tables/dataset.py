# SPDX-License-Identifier: MIT
"""A data set: the typed columns that a model learns from, and the answer for each row."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import isnan
from typing import Any, NamedTuple

from ..errors import DataError
from ..text import count_of, some_of
from ..vectors import Points, take
from . import answers
from .schema import Column, ColumnName, Feature, choose_features, find_target
from .table import Origin, Table


class Schema(NamedTuple):
    """How the training table was laid out, so that other tables can be read like it."""

    features: Sequence[Feature]
    target: Feature  # categorical if its labels are text
    task: str
    width: int
    named: bool
    shape: tuple[int, int] | None
    spellings: dict[Any, str]  # how the file wrote numeric labels, where Python would differ

    def spell(self, answer: Any) -> str:
        """Write an answer as the training file did: the label 7 may have been "007"."""
        return self.spellings.get(answer) or str(answer)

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

    def columns(self, table: Table) -> list[Column]:
        """Return a table's features, typed as they were in training."""
        return [
            table.categories(place) if feature.categorical else table.numbers(place, True) or ()
            for feature, place in zip(self.features, self.places(table, self.features))
        ]


class Dataset(NamedTuple):
    """Rows that have an answer, with where each came from."""

    schema: Schema
    columns: Sequence[Column]
    answers: Sequence[Any]
    origins: Sequence[Origin]
    source: str
    notes: Sequence[str] = ()

    def take(self, rows: Sequence[int]) -> Dataset:
        """Return some of the rows."""
        whole = Points(columns=self.columns)
        if whole.small and whole.width > 8 and rows:  # cutting bytes into rows is quicker
            columns: Sequence[Column] = Points(take(whole.rows, rows)).columns
        else:
            columns = [take(column, rows) for column in self.columns]
        answers, origins = take(self.answers, rows), take(self.origins, rows)
        return self._replace(columns=columns, answers=answers, origins=origins)


def prepare(
    table: Table,
    task: str,
    target: ColumnName | None = None,
    features: Iterable[ColumnName] | None = None,
    ignore: Iterable[ColumnName] | None = None,
) -> Dataset:
    """Make a training table into a data set for a task: "classify" or "regress"."""
    place = find_target(table, target)
    answers.check_named_totals(table)
    columns, notes = choose_features(table, place, features, ignore)
    text = task == "classify" and answers.holds_text(table, place)
    layout = len(table.names), bool(table.header), table.shape
    schema = Schema(list(columns), Feature(table.names[place], place, text), task, *layout, {})
    return _with_answers(table, schema, list(columns.values()), place, notes)


def prepare_like(table: Table, schema: Schema, labels: Iterable[Any] = ()) -> Dataset:
    """Make a test table into a data set like a training one, which had some `labels`."""
    place = schema.places(table, [*schema.features, schema.target])[-1]
    answers.check_named_totals(table)
    return _with_answers(table, schema, schema.columns(table), place, [], labels)


def _with_answers(
    table: Table,
    schema: Schema,
    columns: list[Column],
    place: int,
    notes: list[str],
    known: Iterable[Any] = (),
) -> Dataset:
    if schema.task == "regress":
        given = answers.targets(table, place)
    elif schema.target.categorical:
        given = answers.text_labels(table, place, known)
        notes = [*notes, *answers.lone_labels(given)]
    elif not (given := answers.given_labels(table, place)):
        given, spellings = answers.numeric_labels(table, place)
        schema = schema._replace(spellings=spellings)
    data, notes = Dataset(schema, columns, given, table.origins, table.source), table.notes + notes
    if skipped := given.count(""):
        if skipped == len(given):
            raise DataError(f"{table.source}: no row has a value for {schema.target.name}")
        data = data.take([row for row, answer in enumerate(given) if answer != ""])
        notes.append(f"skipped {count_of(skipped, 'row')} with no {schema.target.name}")
    numeric = [cells for f, cells in zip(schema.features, data.columns) if not f.categorical]
    numeric += [data.answers] if schema.task == "regress" else []
    answers.check_unnamed_totals(table, numeric, data.origins[-1])
    gaps = [
        f"{feature.name} ({count:,})"
        for feature, column in zip(schema.features, data.columns)
        if (count := column.count("") if feature.categorical else count_missing(column))
    ]
    notes += [f"filled missing cells in {some_of(gaps)}"] if gaps else []
    return data._replace(notes=notes)


def count_missing(numbers: Column) -> int:
    """Count the NaNs in a column. One makes the whole sum NaN, so most columns need no count."""
    if isinstance(numbers, bytes) or not isnan(sum(numbers)):
        return 0
    return sum(map(isnan, numbers))
