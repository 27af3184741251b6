# SPDX-License-Identifier: MIT
"""A data set: the columns of a table that a model uses, as its features and its target."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from itertools import count
from math import isnan
from typing import Protocol, Union

from ..estimators.base import Task
from ..support.errors import DataError
from ..support.sequences import distinct_values, take, take_rows
from ..support.text import count_of, some_of
from ..tables.columns import Column, Values
from ..tables.table import Origin, Table


class Dataset:
    """Rows of features with their targets, and how the table that they came from was laid out.

    A model keeps its training data set, so that it can read other tables in the same way.
    """

    named: bool = False  # Whether the table had a header.
    shape: tuple[int, int] | None = None  # The height and width, if the rows are bitmaps.
    missing: Collection[str] | None = None  # The cells that the user said are missing values.
    spellings: Mapping[object, str] = {}  # See `spell`.
    notes: Sequence[str] = ()  # What was left out, skipped or imputed.
    group: str | None = None  # The name of the column that groups the rows, if one does.
    ids: Values = ()  # That column's value in each row.
    times: Values = ()  # The time of each row, if some column says.
    is_time_series: bool = False  # Whether the default is to test on the latest rows.

    def __init__(
        self,
        features: Sequence[Column],
        target: Column,
        task: Task,
        source: str,
        origins: Sequence[Origin],
        width: int,
    ) -> None:
        self.features = features
        self.target = target
        self.task = task
        self.source = source  # The name of the file, for messages.
        self.origins = origins  # The line number or the file name of each row.
        self.width = width  # The number of columns in the table, including those that are not used.

    def __len__(self) -> int:
        return len(self.origins)

    @property
    def names(self) -> list[str]:
        """The name of each feature."""
        return [feature.name for feature in self.features]

    @property
    def columns(self) -> list[Values]:
        """The values of each feature."""
        return [feature.values for feature in self.features]

    @property
    def targets(self) -> Values:
        """The target of each row."""
        return self.target.values

    def with_features(self, features: Sequence[Column], origins: Sequence[Origin]) -> Dataset:
        """Return a copy that has other features, whose rows came from `origins`."""
        other = copy(self)
        other.features = features
        other.origins = origins
        return other

    def take(self, rows: Sequence[int]) -> Dataset:
        """Return some of the rows."""
        features = list(map(with_values, self.features, take_rows(self.columns, rows)))
        subset = self.with_features(features, take(self.origins, rows))
        subset.target = with_values(self.target, take(self.targets, rows))
        subset.ids = self.ids and take(self.ids, rows)
        subset.times = self.times and take(self.times, rows)
        return subset

    def spell(self, target: float | str) -> str:
        """Write a target in full, as the training file did: the label 7 may have been "007"."""
        if self.task == "regress" and self.target.kind.name == "date":
            return self.target.kind.show(target)
        return self.spellings.get(target) or str(target)

    def show(self, target: float | str) -> str:
        """Write a label as it was given, or a quantity briefly."""
        return self.spell(target) if self.task == "classify" else self.target.kind.show(target)

    def read_features(self, table: Table) -> Dataset:
        """Return another table's rows, with the same features, read as they were in this one."""
        features = [
            with_values(feature, table.column(position, feature.kind, self.missing).values)
            for feature, position in zip(self.features, self.positions(table, self.features))
        ]
        queries = self.with_features(features, table.origins)
        queries.source = table.source
        queries.ids = queries.times = ()
        return queries

    def positions(self, table: Table, wanted: Sequence[Column]) -> list[int]:
        """Find some columns in another table: by name, or by position if either has no header."""
        if table.shape and table.shape != self.shape:
            model = "{} by {} bitmaps".format(*self.shape) if self.shape else "a table"
            size = "{} by {}".format(*table.shape)
            raise DataError(f"{table.source} has {size} bitmaps, but the model learnt from {model}")
        names = [column.name for column in wanted]
        if table.header and (self.named or all(map(table.matching, names))):
            return [table.find(name, by_number=False) for name in names]
        # The table may have all the columns or only the features, with or without the target.
        features = [feature.position for feature in self.features]
        everything = list(range(self.width))
        unlabelled = [position for position in everything if position != self.target.position]
        for layout in (everything, unlabelled, features, sorted([*features, self.target.position])):
            new_position = dict(zip(layout, count()))
            with suppress(KeyError):
                if len(layout) == len(table.names):
                    return [new_position[column.position] for column in wanted]
        raise DataError(
            f"{table.source} has {count_of(len(table.names), 'column')} to match by position, "
            f"but the model needs {len(names)}: {some_of(names)}"
        )


def with_values(column: Column, values: Values) -> Column:
    """Return a column of the same name and kind, which holds other values."""
    return Column(column.name, column.position, column.kind, values)


def count_missing(column: Column) -> int:
    """Count a column's missing values."""
    if column.categorical:
        return column.values.count("")
    # One NaN makes a sum NaN, and summing is much faster than testing each value.
    return sum(map(isnan, column.values)) if isnan(sum(distinct_values(column.values))) else 0


class Row(Protocol):
    """A list, tuple, array or dictionary of cells. A string does not fit this description."""

    def __iter__(self) -> Iterator[object]: ...
    def __contains__(self, cell: object, /) -> bool: ...


class Frame(Protocol):
    """A pandas or polars data frame."""

    @property
    def columns(self) -> object: ...


# Anything that a model can learn from or make predictions for.
Data = Union[Table, Dataset, Frame, Iterable[Union[Row, Iterator[object]]]]


def as_table(data: Data) -> Table:
    """Make a table from rows or from a frame. A table is returned as it is."""
    return data if isinstance(data, Table) else Table.from_rows(data)
