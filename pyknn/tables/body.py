# SPDX-License-Identifier: MIT
"""Split the body of a table into columns, a block of lines at a time.

The csv module reads any block, row by row. A block with no quotes, comments, padding or ragged rows
takes a fast path instead, which gives the same cells.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from io import StringIO
from itertools import chain, islice
from typing import NamedTuple

from ..support.errors import option
from ..support.processes import Jobs, parallel_map
from .arff import split_arff_rows
from .dialects import Dialect, TextRow, repair_row, split_rows
from .kinds import kind_of_cell
from .layout import Layout, wrong_width
from .problems import LineError
from .storage import PackedCells, pack_cells

# When processes share the reading, this many blocks are read ahead and divided among them.
SHARED_BLOCKS = 80
# This matches what else makes a block of ARFF not plain: a quote, a comment, a brace, a blank, or
# a comma with no value after it.
_ARFF_SYNTAX = r"['%{ \t]|,[,\n]"


class Chunk(NamedTuple):
    """Some consecutive rows of a table."""

    columns: list[PackedCells]
    lines: Sequence[int]  # The number of the line on which each row starts.


def read_body(blocks: Iterator[str], layout: Layout, jobs: Jobs) -> Iterator[Chunk]:
    """Yield the rows in the blocks of a table's body, about one block at a time."""
    line = layout.body_line
    attempts = _try_fast_path(blocks, layout, jobs)
    for block, columns in attempts:
        count = block.count("\n")
        if columns:
            yield Chunk(columns, range(line, line + count))
        else:
            # A quoted cell may go on into the next block, so after a quote csv reads all the rest.
            later = (text for text, _ in attempts) if '"' in block else []
            lines = chain.from_iterable(map(StringIO, chain([block], later)))
            rows = _checked_rows(lines, layout.dialect, layout.width, line)
            while some := list(islice(rows, 1 + count)):
                numbers, cells = zip(*some)
                yield Chunk(list(map(pack_cells, zip(*cells))), numbers)
        line += count


def _try_fast_path(
    blocks: Iterator[str], layout: Layout, jobs: Jobs
) -> Iterator[tuple[str, list[PackedCells] | None]]:
    """Yield each block, with its columns if the fast path can split it."""
    split = partial(_split_plain_block, layout.dialect, layout.width)
    while some := list(islice(blocks, 1 if jobs == 1 else SHARED_BLOCKS)):
        yield from zip(some, parallel_map(split, some, jobs))


def _split_plain_block(dialect: Dialect, width: int, block: str) -> list[PackedCells] | None:
    """Split a block with one `str.split` and strided slices, or return None if it is not plain.

    Each line end is made a cell of its own, so "1,a\\n2,b\\n" gives 1, a, \\n, 2, b, \\n. Every
    third cell then belongs to one column. If that last column is all line ends, no row is ragged.

    >>> _split_plain_block(Dialect(","), 2, "1,a\\n2,b\\n")
    [b'\\x01\\x02', 'a\\x00b']
    """
    delimiter = dialect.delimiter
    special = ['"', "#", "\r", delimiter + " ", " \n"]
    if delimiter == " ":
        special.append("\t")
    if dialect.is_arff and re.search(_ARFF_SYNTAX, block):
        return None
    # Searching for one character is far quicker than for two, and it usually settles the matter.
    if any(text[-1] in block and text in block for text in special) or not block.endswith("\n"):
        return None
    cells = block.replace("\n", f"{delimiter}\n{delimiter}").split(delimiter)
    cells.pop()  # This is the empty text after the last line end.
    stride = width + 1
    is_regular = cells[width::stride] == ["\n"] * block.count("\n")
    # A row that starts with an empty cell may be a blank row, which has to be skipped.
    if is_regular and all(map(str.strip, cells[::stride])):
        return [pack_cells(cells[position::stride]) for position in range(width)]
    return None


class _RememberedLines:
    """Passes lines on, and keeps the latest, which shows whether a row's # was inside quotes."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = lines

    def __iter__(self) -> Iterator[str]:
        for line in self.lines:
            self.latest = line
            yield line


def _checked_rows(
    lines: Iterable[str], dialect: Dialect, width: int, first: int
) -> Iterator[tuple[int, TextRow]]:
    """Yield rows with their line numbers. Skip comments, and refuse rows that do not fit."""
    text = _RememberedLines(lines)
    rows = split_arff_rows(text, first) if dialect.is_arff else split_rows(text, dialect, first)
    for line, row in rows:
        if len(row) != width:
            row = repair_row(row, width, dialect)
        # A row that fits the table may start with a value such as #1 or #ff0000.
        comment_start = "# " if len(row) == width else "#"
        if row[0].startswith("#") and text.latest.lstrip().startswith(comment_start):
            continue
        if len(row) != width:
            raise LineError(line, wrong_width(row, width))
        if "\n" in "".join(row) and not dialect.is_given and _holds_rows(row, dialect.delimiter):
            raise LineError(
                line,
                "a stray quote has swallowed the rows after it. Correct it, or if the cell "
                f"really holds those lines, name the delimiter with {option('delimiter')}",
            )
        yield line, row


def _holds_rows(row: TextRow, delimiter: str) -> bool:
    """Say whether a row of several lines is really several rows, joined by two stray quotes.

    It is if each line has a full row of cells, and all start and end with the same kinds of cell.
    """
    lines = [line.split(delimiter) for line in delimiter.join(row).split("\n")]
    end_kinds = {(kind_of_cell(cells[0]), kind_of_cell(cells[-1])) for cells in lines}
    return all(len(cells) == len(row) > 1 for cells in lines) and len(end_kinds) == 1
