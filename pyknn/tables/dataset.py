# SPDX-License-Identifier: MIT
"""A data set: the typed columns that a model learns from, and the answer for each row."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import isnan
from typing import Any, NamedTuple

from ..errors import DataError
from ..text import count_of, some_of
from ..vectors import LARGEST_TARGET, Points, take
from .cells import number
from .schema import Column, ColumnName, Feature, check_for_totals, choose_features, find_target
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
        exact = {name: place for place, name in enumerate(table.names)}
        if table.header and (self.named or all(feature.name in exact for feature in wanted)):
            if len(exact) == len(table.names) and all(feature.name in exact for feature in wanted):
                return [exact[feature.name] for feature in wanted]
            return [_find_named(table, feature.name) for feature in wanted]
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


def _find_named(table: Table, name: str) -> int:
    if not table.matching(name):
        raise DataError(f"{table.source} has no column {name!r}; it has {some_of(table.names, 20)}")
    return table.find(name)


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
    check_for_totals(table, ())
    columns, notes = choose_features(table, place, features, ignore)
    check_for_totals(
        table, [cells for feature, cells in columns.items() if not feature.categorical]
    )
    answers, spellings = _answers(table, place, task, None)
    answer = Feature(table.names[place], place, spellings is None)
    layout = len(table.names), bool(table.header), table.shape
    schema = Schema(list(columns), answer, task, *layout, spellings or {})
    return _with_answers(table, schema, list(columns.values()), answers, notes)


def prepare_like(table: Table, schema: Schema) -> Dataset:
    """Make a test table into a data set with the columns of a training one."""
    place = schema.places(table, [*schema.features, schema.target])[-1]
    check_for_totals(table, ())
    answers, _ = _answers(table, place, schema.task, schema.target.categorical)
    return _with_answers(table, schema, schema.columns(table), answers, [])


def _answers(
    table: Table, place: int, task: str, text: bool | None
) -> tuple[Sequence[Any], dict[Any, str] | None]:
    """Return a column's answers, with "" for missing ones; and for numbers, their spellings."""
    cells = table.categories(place)
    if task == "classify" and text is None:
        text = any(number(cell.replace(",", ".")) is None for cell in set(cells))
    if text:
        return cells, None
    if task == "regress" and table.numbers(place) is None:
        row = next(row for row, cell in enumerate(cells) if number(cell) is None)
        raise table.error(
            row, place, f"regression needs a target of numbers, not {cells[row]!r:.60}"
        )
    values = table.numbers(place, required=True) or ()
    if task == "regress":
        if large := [row for row, value in enumerate(values) if abs(value) > LARGEST_TARGET]:
            raise table.error(large[0], place, f"past the limit of {LARGEST_TARGET:g} for a target")
        return ["" if isnan(value) else float(value) for value in values], {}
    labels = {cell: _label(cell, value) for cell, value in dict(zip(cells, values)).items()}
    longest_first = sorted(labels, key=lambda cell: (len(cell), cell), reverse=True)
    spellings = {labels[cell]: cell for cell in longest_first}
    unusual = {label: cell for label, cell in spellings.items() if cell != str(label)}
    return list(map(labels.__getitem__, cells)), unusual


def _label(cell: str, value: float) -> Any:
    """Whole numbers become ints. Long ones are read again, since a float drops their digits."""
    if isnan(value):
        return ""
    return int(cell) if cell.isdecimal() and len(cell) < 400 else value if value % 1 else int(value)


def _with_answers(
    table: Table, schema: Schema, columns: list[Column], answers: Sequence[Any], notes: list[str]
) -> Dataset:
    data = Dataset(schema, columns, answers, table.origins, table.source)
    if "" in answers:
        data = data.take([row for row, answer in enumerate(answers) if answer != ""])
        if not data.answers:
            raise DataError(f"{table.source}: no row has a value for {schema.target.name}")
        skipped = count_of(len(answers) - len(data.answers), "row")
        notes = [*notes, f"skipped {skipped} with no {schema.target.name}"]
    gaps = [
        f"{feature.name} ({count:,})"
        for feature, column in zip(schema.features, data.columns)
        if (count := column.count("") if feature.categorical else count_missing(column))
    ]
    if gaps:
        notes = [*notes, f"filled missing cells in {some_of(gaps)}"]
    return data._replace(notes=[*table.notes, *notes])


def count_missing(numbers: Column) -> int:
    """Count the NaNs in a column. One makes the whole sum NaN, so most columns need no count."""
    if isinstance(numbers, bytes) or not isnan(sum(numbers)):
        return 0
    return sum(map(isnan, numbers))
