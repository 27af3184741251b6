# SPDX-License-Identifier: MIT
"""Cut text into rows of one width, and remember the line that each began on."""

from __future__ import annotations

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from io import StringIO
from itertools import accumulate, chain, compress, islice
from operator import itemgetter
from typing import IO

from ..errors import DataError, UsageError
from ..text import count_of
from . import layout
from .cells import is_numeric
from .layout import Row

LONGEST_LINE = 4_000_000  # characters
MOST_COLUMNS = 100_000
HEAD_LINES = 100  # lines that decide the layout
BLOCK = 1 << 16  # characters checked at a time


def _blocks(stream: IO[str]) -> Iterator[StringIO]:
    """Yield whole lines, many at a time, so that no Python step is spent on each."""
    lines = 1
    while block := stream.read(BLOCK):
        block += stream.readline(LONGEST_LINE)
        if len(block) - block.rfind("\n", 0, -1) > LONGEST_LINE:
            line = lines + block.count("\n", 0, -1)
            raise DataError(f"line {line}: longer than the limit of {LONGEST_LINE:,} characters")
        if "\0" in block:
            line = lines + block.count("\n", 0, block.index("\0"))
            raise DataError(f"line {line}: a NUL character. If this is UTF-16, use --encoding")
        if '" ' in block:  # `csv` takes padding before a quoted cell, but not after it
            block = re.sub(r'(?m)(?<![^\s,;|]")" +(?=[,;|\t]|\r?$)', '"', block)
        yield StringIO(block.removeprefix("\ufeff"))
        lines += block.count("\n")


class Parser:
    """Call `start` once, then `read` until it is `finished`."""

    def __init__(
        self, stream: IO[str], skip_rows: int, delimiter: str | None, known: Collection[str]
    ) -> None:
        lines: Iterator[str] = islice(chain.from_iterable(_blocks(stream)), skip_rows, None)
        head, filled, size = [], [], 0
        for line in lines:
            head.append(line)
            filled += [line] if line.strip(" \t\r\n,;") else []
            if len(filled) == HEAD_LINES or (size := size + len(line)) > LONGEST_LINE:
                break
        if filled and (hint := re.match(r'"?sep=(.)["\s,;]*$', filled[0], re.IGNORECASE)):
            head[head.index(filled.pop(0))], delimiter = "\n", delimiter or hint[1]
        delimiter = {"\\t": "\t", "tab": "\t", "space": " "}.get(delimiter or "", delimiter)
        self.delimiter = delimiter = delimiter or layout.guess_delimiter(filled, known)
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise UsageError(f"the delimiter must be one character, not {delimiter!r}")
        lines = chain(head, lines)
        if delimiter == " ":
            lines = map(str.strip, map(str.expandtabs, lines))
        self.reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        self.first_line, self.head_size, self.width = skip_rows + 1, len(head), 0
        self.notes: list[str] = []
        self.known = known

    def read(self, count: int) -> tuple[list[Row], Sequence[int]]:
        """Return the next `count` rows or so, without the blank ones, and their lines."""
        rows: list[Row] = []
        start, problem = self.first_line + self.reader.line_num, None
        try:
            rows += islice(self.reader, count)
        except csv.Error as error:
            problem = error
        lines: Sequence[int] = range(start, self.first_line + self.reader.line_num)
        if problem or len(lines) != len(rows):  # some cells hold line breaks
            lines = list(accumulate([1 + "".join(row).count("\n") for row in rows], initial=start))
        if problem:
            raise DataError(f"line {lines[-1]}: a stray quote or an overlong cell ({problem})")
        for row, line in zip(rows, lines) if isinstance(lines, list) else ():
            if any(0 < c.count("\n") * (len(row) - 1) == c.count(self.delimiter) for c in row):
                raise DataError(f"line {line}: a stray quote has swallowed the rows after it")
        self.finished = len(rows) < count
        if set(map(len, rows)) == {self.width} != {0} and _start_filled(rows):
            return rows, lines[: len(rows)]
        rows = list(map(self._fit, rows, lines))
        return list(filter(None, rows)), list(compress(lines, rows))

    def _mend(self, row: Row) -> Row:
        """Drop trailing separators; and between tabs, allow for doubled tabs and for spaces."""
        if not "".join(row[self.width :]).strip():
            row = row[: self.width]
        if len(row) != self.width and self.delimiter == "\t":
            for cells in (list(filter(str.strip, row)), " ".join(row).split()):
                if len(cells) == self.width:
                    return cells
        return row

    def _fit(self, row: Row, line: int) -> Row:
        """Return a row at the table's width, or nothing if it is blank."""
        if len(row) > MOST_COLUMNS:
            raise DataError(f"line {line}: past the limit of {MOST_COLUMNS:,} columns")
        if not "".join(row).strip():
            return []
        if self.width and len(row := self._mend(row)) != self.width:
            raise DataError(
                f"line {line}: it has {count_of(len(row), 'cell')}, "
                f"but the table has {count_of(self.width, 'column')}"
            )
        return row

    def start(
        self, header: bool | None, names: Sequence[str] | None
    ) -> tuple[list[Row], Sequence[int]]:
        """Settle the width and the `heading`, and return the first rows of data."""
        rows, lines = self.read(self.head_size)
        if not rows:
            raise DataError("there are no rows of data")
        self.width = layout.table_width(rows, least=len(self.known) - 1)
        titles = layout.count_titles(list(map(self._mend, rows)), self.width)
        above, line_above = rows[titles - 1], lines[titles - 1]
        rows, lines = list(map(self._fit, rows[titles:], lines[titles:])), lines[titles:]
        if header is None:
            header = layout.has_header(rows[0], rows[1:], self.known, lines[0])
        if titles:
            if not header and layout.may_be_ragged(above, self.width):
                raise DataError(
                    f"line {line_above}: it has {count_of(len(above), 'cell')}, but the table has "
                    f"{self.width} columns. Mend it, or say --skip-rows {line_above}"
                )
            self.notes.append(f"skipped {count_of(titles, 'line')} of text above the table")
        self.heading = [" ".join(name.split()) for name in rows[0]] if header else None
        cells = layout.over_numbers(rows[1], rows[2:]) if header and len(rows) > 2 else []
        if len(cells) > 1 and not any(map(is_numeric, cells)):
            raise DataError(
                f"line {lines[1]}: {cells[0]!r:.60} looks like a row of units: remove it. "
                f"If it is the header, say --skip-rows {lines[1] - 1}"
            )
        if names is not None and len(names) != self.width:
            raise DataError(f"there are {len(names)} names for its {self.width} columns")
        self.decimal_commas = layout.uses_decimal_commas(rows[header:], self.delimiter)
        self.heading = self.heading if names is None else list(names)
        return rows[header:], lines[header:]


def _start_filled(rows: list[Row]) -> bool:
    return all(map(str.strip, map(itemgetter(0), rows)))
