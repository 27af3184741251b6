# SPDX-License-Identifier: MIT
"""A table: named columns of text, which can be asked for as numbers or as categories."""

from __future__ import annotations

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from math import isfinite, isinf
from typing import Any, Union

from ..errors import DataError, UsageError
from ..text import some_of
from ..vectors import Vector, as_list
from .cells import clean, fold, number, quantity, with_points

Origin = Union[int, str]  # where a row came from: a line of a file, or a whole file

NUMERIC_SHARE = 0.95  # with this many numbers in a column, its other cells are mistakes
_SMALL = {str(value): value for value in range(256)}
_SPELT = list(_SMALL)


class Table:
    """What `read_table` and `read_bitmaps` return.

    A column is kept in pieces, as it was read. A piece is `bytes` if its cells all spell
    numbers from 0 to 255, and otherwise the cells joined by NUL. Either takes far less
    memory than a list of strings, and keeps each cell's spelling.

    >>> table = Table.from_rows([{"size": 1.5, "colour": "red"}, {"size": None, "colour": "?"}])
    >>> list(table.numbers(0)), table.numbers(1), table.categories(1)
    ([1.5, nan], None, ['red', ''])
    """

    def __init__(self, source: str, header: Sequence[str] | None, width: int) -> None:
        self.source, self.header = source, header
        given = header or [""] * width
        self.names = [name or f"column{place}" for place, name in enumerate(given, 1)]
        self.pieces: list[list[bytes | str]] = [[] for _ in range(width)]
        self.origins: Sequence[Origin] = ()
        self.notes: list[str] = []
        self.shape: tuple[int, int] | None = None  # height and width, if the rows are bitmaps
        self.decimal_commas: bool | None = False  # None: in the columns that have commas
        self.match_case = False  # whether labels that differ only in case are meant to
        self.doubts: dict[int, str] = {}  # notes on columns of text that are mostly numbers
        self.given: Sequence[Sequence[Any]] = ()  # rows that came as Python values
        self._numbers: dict[int, Vector | None] = {}

    @classmethod
    def from_rows(cls, rows: Iterable[Any], names: Sequence[str] | None = None) -> Table:
        """Make a table from dictionaries, from lists with or without names, or from a frame."""
        given, names = as_list(rows, "the rows"), names or getattr(rows, "columns", None)
        if given and all(isinstance(row, Mapping) for row in given):
            names = list(dict.fromkeys(name for row in given for name in row))
            given = [[row.get(name) for name in names] for row in given]
        if any(isinstance(row, (str, Mapping)) for row in given):
            raise UsageError("give a table from read_table, or a list of rows")
        given = [as_list(row, "a row") for row in given]
        cells = [["" if value is None else str(value) for value in row] for row in given]
        header = None if names is None else [str(name).strip() for name in names]
        if len({*map(len, cells), *([len(header)] if header else [])}) != 1 or not cells:
            raise DataError("there must be some rows, each with one cell for each column")
        table = cls("the rows", header, len(cells[0]))
        table.extend([[cell.replace("\0", "") for cell in row] for row in cells])
        table.origins, table.given = [f"row {row}" for row in range(len(cells))], given
        return table

    def extend(self, rows: Sequence[Sequence[str]]) -> None:
        """Add rows of cells, a column at a time."""
        for pieces, cells in zip(self.pieces, zip(*rows)):
            try:
                pieces.append(bytes(map(_SMALL.__getitem__, cells)))
            except KeyError:
                pieces.append("\0".join(cells))

    def __len__(self) -> int:
        return len(self.origins)

    def __repr__(self) -> str:
        return f"<Table from {self.source}: {len(self):,} rows of {some_of(self.names)}>"

    def matching(self, name: str) -> list[int]:
        """Return the columns with this name; failing that, with this name in another case."""
        places = self._places.get(fold(name), [])
        return [place for place in places if self.names[place] == name] or places

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, name in enumerate(self.names):
            places.setdefault(fold(name), []).append(place)
        return places

    def find(self, column: str | int, by_number: bool = True) -> int:
        """Return the place, from 0, of a column given by its name or its number from 1."""
        places = self.matching(column) if isinstance(column, str) else []
        if len(places) == 1:
            return places[0]
        if places:
            raise DataError(f"{self.source} has {len(places)} columns named {column!r}")
        if by_number and str(column).isdecimal() and 1 <= float(column) <= len(self.names):
            return int(column) - 1
        raise DataError(f"{self.source} has no column {column!r}; it has {some_of(self.names, 20)}")

    def cells(self, column: int) -> list[str]:
        """Return a column's cells as they were written."""
        cells: list[str] = []
        for piece in self.pieces[column]:
            cells += piece.split("\0") if isinstance(piece, str) else map(_SPELT.__getitem__, piece)
        return cells

    def categories(self, column: int) -> list[str]:
        """Return a column's cells tidied up, with "" for each missing one."""
        cells = self.cells(column)
        return list(map({cell: clean(cell) for cell in set(cells)}.__getitem__, cells))

    def numbers(self, column: int, required: bool = False) -> Vector | None:
        """Return a column's numbers, with NaN for missing ones, or None if it holds text.

        A column that is nearly all numbers, or is `required` to be, must be all numbers.
        """
        if column not in self._numbers or (required and self._numbers[column] is None):
            self._numbers[column] = self._parse(column, required)
        return self._numbers[column]

    def _parse(self, column: int, required: bool) -> Vector | None:
        pieces = self.pieces[column]
        texts = [piece for piece in pieces if isinstance(piece, str)]
        if not texts:
            return b"".join([piece for piece in pieces if isinstance(piece, bytes)])
        commas = self.decimal_commas
        respell = with_points if commas or (commas is None and "," in "".join(texts)) else str
        if commas is not False and (cell := _thousands(self.cells(column))):
            problem = f"{cell!r} may have a thousands separator: remove it, or the last 0"
            raise self.error(self.cells(column).index(cell), column, problem)
        with suppress(ValueError):  # the usual case, with no Python step for a cell
            values = array("d")
            for piece in pieces:
                cells = respell(piece).split("\0") if isinstance(piece, str) else piece
                values.fromlist(list(map(float, cells)))
            if isfinite(sum(values)) and not any("_" in text for text in texts):
                return values
        cells = self.cells(column)
        counts = Counter(cells)
        meanings: dict[str, Any] = {cell: number(respell(cell)) for cell in counts}
        strays = [cell for cell, value in meanings.items() if value is None or isinf(value)]
        if not strays:
            return array("d", map(meanings.__getitem__, cells))
        filled = sum(count for cell, count in counts.items() if meanings[cell] == meanings[cell])
        words = _words([cell for cell in strays if meanings[cell] is None])
        wordy = sum(counts[cell] for cell in words)
        typo = wordy == 1 and filled > 3 and any(map(str.isdigit, words[0]))
        typo |= words == [self.names[column]] and filled > wordy  # the header, come again
        if required or typo or filled - wordy >= NUMERIC_SHARE * filled:
            raise self.error(cells.index(strays[0]), column, _complaint(strays[0], respell is str))
        if 2 * wordy < filled:
            cell = f"{words[0]!r:.40} on {where(self.origins[cells.index(words[0])])}"
            self.doubts[column] = f"{self.names[column]} counts as text, because of {cell}"
        return None

    def error(self, row: int, column: int, problem: str) -> DataError:
        """Make an error that points at a cell."""
        name = f" ({self.names[column]})" if self.header and self.header[column] else ""
        place = f"{where(self.origins[row])}, column {column + 1}{name}"
        return DataError(f"{self.source}, {place}: {problem}")


def where(origin: Origin) -> str:
    """Say where a row came from."""
    return f"line {origin}" if isinstance(origin, int) else origin


def _thousands(cells: list[str]) -> str | None:
    """Find 1.200 among numbers like 950: whatever drops ".000" would have dropped "00" too."""
    if all(re.fullmatch(r"-?([1-9]\d{0,2}[.,])?\d{3}|-?\d{0,2}|\D*", cell) for cell in cells):
        suspects = (cell for cell in cells if re.search(r"[.,]\d\d0", cell))
        return next(suspects, None) if any(map(str.isdecimal, cells)) else None
    return None


def _words(cells: list[str]) -> list[str]:
    """Keep the cells that are not numbers in disguise.

    Letters stuck to digits, or several words, count as a unit only if they follow different
    numbers: "5kg" and "7kg" are weights, but "5more" among "2", "3" and "4" is a category.
    """
    matches = [quantity(cell) if any(map(str.isdigit, cell[:6])) else None for cell in cells]
    units = [match and (match["unit"] or "") for match in matches]
    uses = Counter(units)
    return [
        cell
        for cell, unit in zip(cells, units)
        if unit is None or (uses[unit] == 1 and (unit[:1].isalpha() or " " in unit.strip()))
    ]


def _complaint(cell: str, decimal_points: bool) -> str:
    if isinf(number(cell) or 0):
        return f"{cell!r:.60} is not a finite number"
    if not quantity(cell):
        return f"{cell!r:.60} is not a number, in a column of numbers"
    mark = "" if decimal_points else "; this file uses decimal commas"
    mark += "; if it is a category, start it with a letter" * cell[-1].isalpha()
    return f"{cell!r:.60} is not a plain number: remove units and thousands separators{mark}"
