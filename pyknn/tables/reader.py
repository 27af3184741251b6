# SPDX-License-Identifier: MIT
"""Read a table from a text file, as people really save them."""

from __future__ import annotations

import csv
import io
import os
import re
import sys
from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, islice
from math import inf
from typing import IO, Any

from .. import progress
from ..errors import DataError, UsageError, check_count
from ..files import Path
from ..text import count_of
from . import layout
from .cells import is_numeric
from .layout import Row
from .table import Table

LONGEST_LINE = 4_000_000  # characters
MOST_COLUMNS = 100_000
MOST_UNPACKED = 400_000_000  # bytes from one .gz or .zip
HEAD_LINES = 100  # lines that decide the layout
BATCH_CELLS = 50_000  # cells held as separate strings at any one time


def read_table(
    source: Path | IO[str],
    *,
    header: bool | None = None,
    names: Sequence[str] | None = None,
    skip_rows: int = 0,
    delimiter: str | None = None,
    encoding: str = "utf-8-sig",
) -> Table:
    """Read a file, a .gz file, an open text file, or "-" for standard input.

    The delimiter and whether there is a header are worked out unless given. `names` name
    the columns, in place of any header. docs/data.md lists what is accepted and refused.

    >>> read_table(io.StringIO("Survey\\nheight;kind\\n1,5;a\\n2;b\\n"))
    <Table from the input: 2 rows of height, kind>
    """
    [table] = read_in_parts(source, inf, (), header, names, skip_rows, delimiter, encoding)
    return table


def read_in_parts(
    source: Path | IO[str],
    cells: float,
    known: Collection[str] = (),
    header: bool | None = None,
    names: Sequence[str] | None = None,
    skip_rows: int = 0,
    delimiter: str | None = None,
    encoding: str = "utf-8-sig",
) -> Iterator[Table]:
    """Yield a file as tables of about so many cells. `known` names help to spot a header."""
    with _open(source, encoding) as (name, stream):
        skipped = check_count("skip_rows", skip_rows, least=0)
        lines = islice(_lines(stream), min(skipped, sys.maxsize), None)
        parser = _Parser(lines, skipped, delimiter)
        heading = parser.start(header, names, known)
        table, origins, total = Table(name, heading, parser.width), array("q"), 0
        table.notes = parser.notes
        while True:
            rows = parser.read(max(20, BATCH_CELLS // parser.width), origins)
            total += len(rows)
            table.extend(rows)
            if origins and (not rows or len(origins) * parser.width >= cells):
                table.origins, table.decimal_commas = origins, parser.decimal_commas
                yield table
                table, origins = Table(name, heading, parser.width), array("q")
            if not rows:
                break
            progress.report(f"reading: {total:,} rows")
        if not total:
            raise DataError("there are no rows of data")


@contextmanager
def _open(source: Path | IO[str], encoding: str) -> Iterator[tuple[str, IO[str]]]:
    """Open a source as text, and put its name on whatever goes wrong while it is read."""
    name, failures = "the input", (DataError, EOFError)
    with ExitStack() as stack:
        try:
            if isinstance(source, (str, os.PathLike)):
                name = "standard input" if source == "-" else os.fspath(source)
                raw: Any = (
                    sys.stdin.buffer if source == "-" else stack.enter_context(open(name, "rb"))
                )
                if hasattr(raw, "peek") and raw.peek(4)[:4] in (b"PK\3\4", b"\xd0\xcf\x11\xe0"):
                    raise DataError("this is an Excel workbook or a zip, not text. Save it as CSV")
                raw = _unpack(raw) if name.lower().endswith(".gz") else raw
                try:
                    source = io.TextIOWrapper(raw, encoding)
                except LookupError:
                    raise UsageError(f"there is no text encoding named {encoding!r}") from None
                stack.callback(source.detach)  # so that standard input stays open
            yield name, source
        except UnicodeError:
            shown = encoding.replace("-sig", "")
            raise DataError(
                f"{name} is not {shown} text. Name its encoding: --encoding cp1252 or utf-16, say"
            ) from None
        except failures as error:
            joint = ", " if str(error).startswith("line ") else ": "
            raise DataError(f"{name}{joint}{error}") from None


def _unpack(packed: IO[bytes]) -> Any:
    """Unpack once without keeping anything, to refuse a bomb before it fills the memory."""
    import gzip
    import zlib

    unpacked = gzip.GzipFile(fileobj=packed)
    try:
        while unpacked.read(1 << 18):
            if unpacked.tell() > MOST_UNPACKED:
                raise DataError(f"it unpacks past the limit of {MOST_UNPACKED:,} bytes")
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"it is not a whole gzip file ({error})") from None
    unpacked.seek(0)
    return unpacked


def _lines(stream: IO[str]) -> Iterator[str]:
    for count, line in enumerate(iter(partial(stream.readline, LONGEST_LINE + 1), ""), 1):
        if len(line) > LONGEST_LINE:
            raise DataError(f"line {count}: longer than the limit of {LONGEST_LINE:,} characters")
        if "\0" in line:
            raise UnicodeError
        yield line if count > 1 else line.lstrip("\ufeff")


class _Parser:
    """Cuts lines into rows of one width, and remembers the line that each began on."""

    def __init__(self, lines: Iterator[str], skipped: int, delimiter: str | None) -> None:
        self.notes: list[str] = []
        head, filled, size = [], [], 0
        for line in lines:
            head.append(line)
            filled += [line] if line.strip(" \t\r\n,;") else []
            if len(filled) == HEAD_LINES or (size := size + len(line)) > LONGEST_LINE:
                break
        if filled and (hint := re.match(r'"?sep=(.)["\s,;]*$', filled[0], re.IGNORECASE)):
            head[head.index(filled.pop(0))], delimiter = "\n", delimiter or hint[1]
        delimiter = {"\\t": "\t", "tab": "\t", "space": " "}.get(delimiter or "", delimiter)
        self.delimiter = delimiter or layout.guess_delimiter(filled)
        if len(self.delimiter) != 1 or self.delimiter in '"\r\n':
            raise UsageError(f"the delimiter must be one character, not {delimiter!r}")
        tidied = self._tidy(chain(head, lines))
        self.reader = csv.reader(
            tidied, delimiter=self.delimiter, skipinitialspace=True, strict=True
        )
        self.skipped, self.width = skipped, 0
        self.waiting: list[Row] = []
        self.waiting_lines = array("q")
        self.waiting = self.read(len(filled), self.waiting_lines)

    def _tidy(self, lines: Iterable[str]) -> Iterator[str]:
        """Remove the padding that `csv` would trip over."""
        if self.delimiter == " ":
            return (line.replace("\t", " ").strip() + "\n" for line in lines)
        padded_quote = re.compile(f'(?<!")" +(?={re.escape(self.delimiter)}|$)')
        return (padded_quote.sub('"', line) if '" ' in line else line for line in lines)

    def read(self, count: int, origins: array[int]) -> list[Row]:
        """Return up to `count` rows that are not blank, and add their lines to `origins`."""
        if self.waiting:
            rows, self.waiting = self.waiting, []
            origins += self.waiting_lines
            return rows
        rows, reader, width, first = [], self.reader, self.width, self.skipped + 1
        line = first + reader.line_num
        try:
            for row in reader:
                if (len(row) == width > 0 and row[0].strip()) or (row := self._fit(row, line)):
                    rows.append(row)
                    origins.append(line)
                    if len(rows) >= count:
                        break
                line = first + reader.line_num
        except csv.Error as error:
            raise DataError(f"line {line}: a stray quote or an overlong cell ({error})") from None
        return rows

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
        self, header: bool | None, names: Sequence[str] | None, known: Collection[str]
    ) -> list[str] | None:
        """Settle the width, pass over titles and the header, and return the columns' names."""
        rows, lines = self.waiting, self.waiting_lines
        if not rows:
            raise DataError("there are no rows of data")
        self.width = layout.table_width(rows)
        if titles := layout.count_titles(list(map(self._mend, rows)), self.width):
            self.notes.append(f"skipped {count_of(titles, 'line')} of text above the table")
        rows, lines = list(map(self._fit, rows[titles:], lines[titles:])), lines[titles:]
        if header is None:
            header = layout.has_header(rows[0], rows[1:], [*known, *(names or ())] if known else ())
        heading = [" ".join(name.split()) for name in rows[0]] if header else None
        self.waiting, self.waiting_lines = rows[header:], lines[header:]
        cells = layout.over_numbers(rows[1], rows[2:]) if header and len(rows) > 2 else []
        if len(cells) > 1 and not any(map(is_numeric, cells)):
            raise DataError(
                f"line {lines[1]}: {cells[0]!r:.60} looks like a row of units: remove it"
            )
        if names is not None and len(names) != self.width:
            raise DataError(f"there are {len(names)} names for its {self.width} columns")
        self.decimal_commas = layout.uses_decimal_commas(self.waiting, self.delimiter)
        return heading if names is None else list(names)
