# SPDX-License-Identifier: MIT
"""A table: named columns of text, each of which can be read as its kind."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from math import isfinite
from typing import Any, Union

from ..support.errors import DataError, UsageError
from ..support.processes import Jobs, parallel_map
from ..support.sequences import are_packed, take
from ..support.text import fold, some_of
from .columns import BadCell, Column, Conventions, read_column, tidy
from .doubts import has_thousands
from .frames import as_cell, columns_of, declared_categories, row_names
from .kinds import SWAP_MARKS, Kind

Origin = Union[int, str]  # where a row came from: a line of a file, or a whole file
Piece = Union[bytes, str]

_SMALL = {str(value): value for value in range(256)}
_SPELT = list(_SMALL)


def pack(cells: Sequence[str]) -> Piece:
    """Keep cells as bytes if they all spell numbers from 0 to 255, or else joined by NUL.

    Either takes far less memory than a list of strings, and keeps each cell's spelling.
    """
    try:
        return bytes(take(_SMALL, cells))
    except KeyError:
        return "\0".join(cells)


def _unpack(piece: Piece) -> list[str]:
    return piece.split("\0") if isinstance(piece, str) else list(map(_SPELT.__getitem__, piece))


def _key(name: str) -> str:
    return fold(name).lstrip("# ")  # a header in a comment has lost its #


class Table:
    """What `read_table` and `read_bitmaps` return. Each column is a list of packed pieces.

    >>> table = Table.from_rows([{"size": 1.5, "colour": "red"}, {"size": None, "colour": "?"}])
    >>> table.column(0).values, table.column(1).values
    ([1.5, nan], ['red', ''])
    """

    def __init__(
        self,
        source: str,
        header: Sequence[str] | None,
        pieces: Sequence[Sequence[Piece]],
        origins: Sequence[Origin],
        conventions: Conventions = Conventions(),  # noqa: B008
        notes: Sequence[str] = (),
        categorical: Collection[int] = (),  # the places of columns that the file declares so
        shape: tuple[int, int] | None = None,  # height and width, if the rows are bitmaps
        given: Sequence[Sequence[object]] = (),  # the columns, if they came as Python values
    ) -> None:
        self.source = source
        self.header = header
        self.pieces = pieces
        self.origins = origins
        self.conventions = conventions
        self.notes = notes
        self.categorical = categorical
        self.shape = shape
        self.given = given
        names = header or [""] * len(pieces)
        self.names = [name or f"column{place}" for place, name in enumerate(names, 1)]
        self._places: dict[str, list[int]] = {}
        for place, name in enumerate(self.names):
            self._places.setdefault(_key(name), []).append(place)
        self._columns: dict[int, Column] = {}
        self._plain: dict[int, Column | None] = {}

    @classmethod
    def from_rows(cls, rows: Any, names: Iterable[object] | None = None) -> Table:
        """Make a table from dictionaries, from lists with or without names, or from a frame."""
        given, names = columns_of(rows, names)
        header = None if names is None else [str(name).strip() for name in names]
        if not given or not given[0] or len(header or given) != len(given):
            raise DataError("there must be some rows, each with one cell for each column")
        pieces = [[pack(list(map(as_cell, column)))] for column in given]
        origins = row_names(rows, len(given[0]))
        categorical = declared_categories(rows)
        has_floats = float in map(type, chain(*given))  # which Python writes with a point
        conventions = Conventions(decimal="." if has_floats else "")
        return cls("the rows", header, pieces, origins, conventions, (), categorical, given=given)

    def without_last_row(self, note: str) -> Table:
        """Return the table less its last row, with a note to say why."""
        pieces = [[*earlier, pack(_unpack(last)[:-1])] for *earlier, last in self.pieces]
        given = [column[:-1] for column in self.given]
        details = self.conventions, [*self.notes, note], self.categorical
        return Table(self.source, self.header, pieces, self.origins[:-1], *details, given=given)

    def __len__(self) -> int:
        return len(self.origins)

    def __repr__(self) -> str:
        return f"<Table from {self.source}: {len(self):,} rows of {some_of(self.names)}>"

    def matching(self, name: str) -> list[int]:
        """Return the columns with this name; failing that, with this name in another case."""
        places = self._places.get(_key(name), [])
        return [place for place in places if self.names[place] == name] or places

    def find(self, column: str | int, by_number: bool = True) -> int:
        """Return the place, from 0, of a column given by its name or its number from 1."""
        if hasattr(column, "__len__") and not isinstance(column, (str, tuple)):
            raise UsageError("give a column of the table by its name or number, not its values")
        places = self.matching(str(column))
        if len(places) == 1:
            return places[0]
        if places:
            problem = f"has {len(places)} columns named {column!r}. Rename them, or say --names"
            raise DataError(f"{self.source} {problem}")
        if by_number and str(column).isdecimal() and 1 <= float(column) <= len(self.names):
            return int(column) - 1
        raise DataError(f"{self.source} has no column {column!r}; it has {some_of(self.names, 20)}")

    def cells(self, place: int) -> list[str]:
        """Return a column's cells as they were written."""
        return [cell for piece in self.pieces[place] for cell in _unpack(piece)]

    def last_row(self) -> list[str]:
        """Return the last row's cells as they were written."""
        return [_unpack(pieces[-1][-60:])[-1] for pieces in self.pieces]

    def column(
        self, place: int, like: Kind | None = None, missing: Collection[str] | None = None
    ) -> Column:
        """Read a column as its own kind, or `like` a training column that had those `missing`."""
        if not like and place in self._columns:
            return self._columns[place]
        conventions = self.conventions
        if conventions.missing is None:
            conventions = conventions._replace(missing=missing)
        column = None if conventions.missing else self._plain_numbers(place, like)
        if not column:
            cells = self.cells(place)
            tidied = {cell: tidy(cell, conventions.missing) for cell in set(cells)}
            cells = list(map(tidied.__getitem__, cells))
            try:
                column = read_column(cells, self.names[place], conventions, like)
            except BadCell as error:
                cell, problem = error.args
                raise self.error(cells.index(cell), place, f"{cell!r:.60} {problem}") from None
        if not like:
            self._columns[place] = column
        return column

    def _read_ahead(self, jobs: Jobs) -> None:
        """Turning text into floats is most of the reading, so processes share the columns out."""
        places = range(len(self.names))
        self._plain = dict(zip(places, parallel_map(self._plain_numbers, places, jobs)))

    def _plain_numbers(self, place: int, like: Kind | None = None) -> Column | None:
        """Take the usual case with no Python step for a cell. `read_column` would agree."""
        pieces: Sequence[Any] = self.pieces[place]
        if like and like.name != "number":
            return None
        mark = self.conventions.decimal or (like.form[-1] if like else "")
        kind = Kind("number", mark or self.conventions.usual_decimal)
        if (known := self._plain.get(place)) and known.kind == kind:
            return known
        if are_packed(pieces):
            return Column(kind, b"".join(pieces))
        values = array("d")
        for piece in pieces:
            if isinstance(piece, str):
                in_doubt = not mark and "." in piece and (kind.form == "," or has_thousands(piece))
                if in_doubt or "_" in piece:
                    return None
                if mark == ",":
                    piece = piece.translate(SWAP_MARKS)
                piece = piece.split("\0")
            try:
                values.fromlist(list(map(float, piece)))
            except ValueError:
                return None
        return Column(kind, values) if isfinite(sum(values)) else None

    def error(self, row: int, place: int, problem: str) -> DataError:
        """Make an error that points at a cell."""
        name = f" ({self.names[place]})" if self.header and self.header[place] else ""
        spot = f"{where(self.origins[row])}, column {place + 1}{name}"
        return DataError(f"{self.source}, {spot}: {problem}")


def where(origin: Origin) -> str:
    """Say where a row came from."""
    return f"line {origin}" if isinstance(origin, int) else origin
