# SPDX-License-Identifier: MIT
"""A table: named columns of cells. A column's kind is inferred when it is first asked for."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from math import isnan
from typing import Union

from ..support.errors import DataError, UsageError, option
from ..support.text import fold, some_of
from .columns import Column, Conventions, tidy
from .frames import as_cell, columns_of, declared_kinds, row_names
from .inference import convert_column, read_plain_numbers
from .kinds import CATEGORY, CODES, Kind, plain_code
from .problems import CellError
from .storage import PackedCells, pack_cells, unpack_cells

# Where a row came from: the number of its line, or a name such as that of a bitmap's file.
Origin = Union[int, str]


class Table:
    """What `read_table` and `read_bitmaps` return. Iterate over it, or index it, for typed rows.

    >>> table = Table.from_rows([{"size": 1.5, "colour": "red"}, {"size": None, "colour": "?"}])
    >>> list(table)
    [[1.5, 'red'], [None, None]]
    >>> table.column(0).values, table.column(1).values
    ([1.5, nan], ['red', ''])
    """

    def __init__(
        self,
        source: str,
        header: Sequence[str] | None,
        packed: Sequence[PackedCells],
        origins: Sequence[Origin],
        conventions: Conventions,
        notes: Sequence[str] = (),
        shape: tuple[int, int] | None = None,
        given: Sequence[Sequence[object]] = (),
    ) -> None:
        self.source = source  # What messages call the table, which is usually its file's name.
        self.header = header  # The names that the source gives its columns, if it has any.
        self.packed = packed  # The cells of each column.
        self.origins = origins  # Where each row came from.
        self.conventions = conventions
        self.notes = notes  # What was skipped in reading, to be shown to the user.
        self.shape = shape  # The height and width, if the rows are bitmaps.
        self.given = given  # The columns, if they came as Python values.
        header = header or [""] * len(packed)
        self.names = [name or f"column{number}" for number, name in enumerate(header, 1)]
        self._positions: dict[str, list[int]] = {}
        for position, name in enumerate(self.names):
            self._positions.setdefault(_name_key(name), []).append(position)
        kinds = conventions.kinds
        self.categorical = [position for position in kinds if kinds[position] == CATEGORY]
        self._inferred: dict[int, Column] = {}

    @classmethod
    def from_rows(cls, rows: object, names: Iterable[object] | None = None) -> Table:
        """Make a table from dictionaries, from lists with or without names, or from a data frame.

        The values are written as text, so that they are read by the same rules as a file's cells.
        """
        given, names = columns_of(rows, names)
        header = None if names is None else [str(name).strip() for name in names]
        if not given or not given[0] or len(header or given) != len(given):
            raise DataError("there must be some rows, each with one cell for each column")
        has_floats = float in map(type, chain(*given))
        return cls(
            "the rows",
            header,
            [pack_cells(list(map(as_cell, column))) for column in given],
            row_names(rows, len(given[0])),
            # Python writes floats with a point.
            Conventions(decimal="." if has_floats else "", kinds=declared_kinds(rows)),
            given=given,
        )

    def __repr__(self) -> str:
        return f"<Table from {self.source}: {len(self):,} rows of {some_of(self.names)}>"

    def __len__(self) -> int:
        return len(self.origins)

    def __getitem__(self, index: int) -> list[float | str | None]:
        """Return one row as typed values: floats, text for categories, and None where missing."""
        return [_typed(self.column(position).values[index]) for position in range(len(self.names))]

    def __iter__(self) -> Iterator[list[float | str | None]]:
        return map(self.__getitem__, range(len(self)))

    def matching(self, name: str) -> list[int]:
        """Return the positions of the columns with this name, or else with it in another case."""
        positions = self._positions.get(_name_key(name), [])
        return [position for position in positions if self.names[position] == name] or positions

    def find(self, column: str | int, by_number: bool = True) -> int:
        """Return the position, from 0, of a column given by its name or by its number from 1."""
        if hasattr(column, "__len__") and not isinstance(column, (str, tuple)):
            raise UsageError("give a column of the table by its name or number, not its values")
        positions = self.matching(str(column))
        if len(positions) > 1:
            raise DataError(
                f"{self.source} has {len(positions)} columns named {column!r}. "
                f"Rename them, or say {option('names')}"
            )
        if positions:
            return positions[0]
        if by_number and str(column).isdecimal() and 1 <= float(column) <= len(self.names):
            return int(column) - 1
        raise DataError(f"{self.source} has no column {column!r}; it has {some_of(self.names, 20)}")

    def cells(self, position: int) -> list[str]:
        """Return a column's cells as they were written."""
        return unpack_cells(self.packed[position])

    def column(
        self, position: int, like: Kind | None = None, missing: Collection[str] | None = None
    ) -> Column:
        """Read a column as the kind that is declared or that fits it, or `like` a training column.

        `missing` lists the missing values of the training table. The user's list overrules it.
        """
        conventions = self.conventions
        if like:
            if conventions.missing is None or conventions.detects_missing:
                conventions = conventions._replace(missing=missing, detects_missing=False)
            return self._read_column(position, like, conventions)
        if position not in self._inferred:
            declared = conventions.kinds.get(position)
            self._inferred[position] = self._read_column(position, declared, conventions)
        return self._inferred[position]

    def _read_column(self, position: int, like: Kind | None, conventions: Conventions) -> Column:
        name = self.names[position]
        if plain := read_plain_numbers(self.packed[position], conventions, like):
            return Column(name, position, *plain)
        cells = self.cells(position)
        tidied = {cell: tidy(cell, conventions.missing) for cell in set(cells)}
        if like == CODES:
            tidied = {cell: plain_code(text) for cell, text in tidied.items()}
        text = Column(name, position, like or CATEGORY, list(map(tidied.get, cells)))
        try:
            return text if like and text.categorical else convert_column(text, conventions, like)
        except CellError as error:
            raise self.error(text, *error.args) from None

    def error(self, column: Column, value: object, problem: str) -> DataError:
        """Make an error that names and locates the first cell of a column with some value."""
        row, position = column.values.index(value), column.position
        name = f" ({column.name})" if self.header and self.header[position] else ""
        location = f"{self.source}, {where(self.origins[row])}, column {position + 1}{name}"
        return DataError(f"{location}: {value!r:.60} {problem}")


def where(origin: Origin) -> str:
    """Say where a row came from."""
    return f"line {origin}" if isinstance(origin, int) else origin


def _name_key(name: str) -> str:
    """Return the form in which names are compared. A leading # is ignored, as in a header."""
    return fold(name).lstrip("# ")


def _typed(value: float | str) -> float | str | None:
    """Turn the marks of a missing value, "" and NaN, into None, and a packed byte into a float."""
    if isinstance(value, str):
        return value or None
    return None if isnan(value) else float(value)
