# SPDX-License-Identifier: MIT
"""Cut text into rows of one width, and remember the line that each began on."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from io import StringIO
from itertools import chain, islice
from typing import IO, NamedTuple

from ..support.errors import DataError
from ..support.processes import Jobs, parallel_map
from ..support.text import count_of
from .kinds import kind_of_cell
from .table import Piece, pack

Row = list[str]
Batch = tuple[list[Piece], Sequence[int]]  # a piece of each column, and the line of each row

LONGEST_LINE = 4_000_000  # characters
MOST_COLUMNS = 100_000
BLOCK = 1 << 17  # characters read at a time
SHARED_BLOCKS = 80  # that are read ahead, for processes to share


class Dialect(NamedTuple):
    """How lines are cut into cells. A space as the delimiter stands for any run of blanks."""

    delimiter: str
    quote: str = '"'
    escape: str | None = None
    comment: str = "#"
    trusted: bool = False  # whether the user named the delimiter, so that quotes mean what they say


def text_blocks(stream: IO[str], line: int) -> Iterator[str]:
    """Yield whole lines, many at a time, so that no Python step is spent on each."""
    while block := stream.read(BLOCK):
        block += stream.readline(LONGEST_LINE)
        if len(block) - block.rfind("\n", 0, -1) > LONGEST_LINE:
            line += block.count("\n", 0, -1)
            raise DataError(f"line {line}: longer than the limit of {LONGEST_LINE:,} characters")
        if "\0" in block:
            line += block.count("\n", 0, block.index("\0"))
            raise DataError(f"line {line}: a NUL character. If this is UTF-16, use --encoding")
        if '" ' in block:  # `csv` takes padding before a quoted cell, but not after it
            block = re.sub(r'(?m)(?<![^\s,;|]")" +(?=[,;|\t]|\r?$)', '"', block)
        yield block.removeprefix("\ufeff")
        line += block.count("\n")


def split_lines(lines: Iterable[str], dialect: Dialect, first: int) -> Iterator[tuple[int, Row]]:
    """Yield each row that is not blank, after the number of the line that it starts on."""
    if dialect.delimiter == " ":
        lines = map(str.strip, map(str.expandtabs, lines))
    reader = csv.reader(
        lines,
        delimiter=dialect.delimiter,
        quotechar=dialect.quote,
        escapechar=dialect.escape,
        skipinitialspace=True,
        strict=not dialect.escape,
    )
    line = first
    try:
        for row in reader:
            if len(row) > MOST_COLUMNS:
                raise DataError(f"line {line}: past the limit of {MOST_COLUMNS:,} columns")
            if any(map(str.strip, row)):
                yield line, row
            line = first + reader.line_num
    except csv.Error as error:
        raise DataError(f"line {line}: a stray quote or an overlong cell ({error})") from None


def mend(row: Row, width: int, dialect: Dialect) -> Row:
    """Drop trailing separators; and between tabs, allow for doubled tabs and for spaces."""
    if not "".join(row[width:]).strip():
        row = row[:width]
    if len(row) != width and dialect.delimiter == "\t":
        for cells in (list(filter(str.strip, row)), " ".join(row).split()):
            if len(cells) == width:
                return cells
    return row


def batches(
    blocks: Iterator[str], dialect: Dialect, width: int, line: int, jobs: Jobs
) -> Iterator[Batch]:
    """Yield the body of a table, which starts on `line`."""
    cuts = _cuts(blocks, dialect, width, jobs)
    for block, pieces in cuts:
        count = block.count("\n")
        if pieces:
            yield pieces, range(line, line + count)
        else:
            # A quoted cell may run on into the next block, so after a quote `csv` reads the rest.
            later = (text for text, _ in cuts) if dialect.quote in block else []
            rest = chain([block], later)
            lines = chain.from_iterable(map(StringIO, rest))
            rows = _fitted(split_lines(lines, dialect, line), width, dialect)
            while some := list(islice(rows, 1 + count)):
                numbers, cells = zip(*some)
                yield list(map(pack, zip(*cells))), numbers
        line += count


def _cuts(
    blocks: Iterator[str], dialect: Dialect, width: int, jobs: Jobs
) -> Iterator[tuple[str, list[Piece] | None]]:
    """Yield each block, and its pieces if it is plain. Processes can share that work."""
    while some := list(islice(blocks, 1 if jobs == 1 else SHARED_BLOCKS)):
        yield from zip(some, parallel_map(partial(_cut_plain_block, dialect, width), some, jobs))


def _cut_plain_block(dialect: Dialect, width: int, block: str) -> list[Piece] | None:
    """Split a whole block at once, if nothing in it needs care.

    With each line end as a cell of its own, "1,a\\n2,b\\n" is 1, a, \\n, 2, b, \\n. Every third
    cell belongs to one column, and if the last column is all line ends, the rows are even.
    """
    delimiter = dialect.delimiter
    troubles = [dialect.quote, dialect.comment, "\r", delimiter + " ", " \n"]
    troubles += ["\t"] if delimiter == " " else []
    if any(trouble[-1] in block and trouble in block for trouble in troubles):
        return None
    cells = block.replace("\n", f"{delimiter}\n{delimiter}").split(delimiter)
    stride, count = width + 1, block.count("\n")
    if cells.pop() or len(cells) != count * stride or cells[width::stride].count("\n") != count:
        return None
    if not all(map(str.strip, cells[::stride])):  # there may be blank rows
        return None
    return [pack(cells[place::stride]) for place in range(width)]


def _fitted(
    rows: Iterator[tuple[int, Row]], width: int, dialect: Dialect
) -> Iterator[tuple[int, Row]]:
    """Pass over comments, and refuse any other row that does not fit the table."""
    for line, row in rows:
        if len(row) != width:
            row = mend(row, width, dialect)
        if row[0].startswith(dialect.comment):
            start = dialect.delimiter.join(row[:2])
            if len(row) != width or start[1:2] == " " or dialect.escape:
                continue
        if len(row) != width:
            cells, columns = count_of(len(row), "cell"), count_of(width, "column")
            raise DataError(f"line {line}: it has {cells}, but the table has {columns}")
        if "\n" in "".join(row) and not dialect.trusted and _swallowed(row, dialect.delimiter):
            raise DataError(
                f"line {line}: a stray quote has swallowed the rows after it. Mend it, or if "
                f"the cell really holds those lines, say --delimiter {dialect.delimiter!r}"
            )
        yield line, row


def _swallowed(row: Row, delimiter: str) -> bool:
    """Say whether the lines of a row would each make a row, that starts and ends alike."""
    lines = [line.split(delimiter) for line in delimiter.join(row).split("\n")]
    patterns = {(kind_of_cell(cells[0]), kind_of_cell(cells[-1])) for cells in lines}
    return all(len(cells) == len(row) > 1 for cells in lines) and len(patterns) == 1
