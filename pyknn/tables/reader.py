# SPDX-License-Identifier: MIT
"""Read a table from a text file: find its layout from the first lines, then split its body."""

from __future__ import annotations

import io
import sys
from array import array
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import IO, NamedTuple

from ..support.checks import check_choice, check_count
from ..support.errors import DataError
from ..support.files import Path
from ..support.processes import Jobs
from .arff import arff_layout, is_arff
from .body import read_body
from .columns import Conventions
from .dialects import HEAD_ROWS, detect_dialect
from .layout import Layout, detect_layout
from .sources import BLOCK_SIZE, LONGEST_LINE, open_text, read_blocks
from .storage import join_packed
from .table import Table


class ReadOptions(NamedTuple):
    """The keywords of `read_table`, which explains them."""

    header: bool | None = None
    names: Sequence[str] | None = None
    skip_rows: int = 0
    delimiter: str | None = None
    encoding: str = "utf-8-sig"
    match_case: bool = False
    missing: Collection[str] | None = None
    decimal: str = ""
    date_order: str = ""
    jobs: Jobs = 1


def read_table(
    source: Path | IO[str],
    *,
    header: bool | None = None,
    names: Sequence[str] | None = None,
    skip_rows: int = 0,
    delimiter: str | None = None,
    encoding: str = "utf-8-sig",
    match_case: bool = False,
    missing: Collection[str] | None = None,
    decimal: str = "",
    date_order: str = "",
    jobs: Jobs = 1,
) -> Table:
    """Read a file, a .gz file, an open text file, or "-" for standard input.

    The header, the delimiter and the kind of each column are detected, unless they are given.
    `names` names the columns, in place of any header, and `skip_rows` lines are skipped first.
    With `match_case`, "a" and "A" may be two categories. `missing` lists the cells that are missing
    values, besides empty ones, in place of NA, ? and the like. `decimal` ("." or ",") and
    `date_order` ("dmy", "mdy" or "ymd") say how to read ambiguous cells. `jobs` is the number of
    processes that share the work, or "auto". docs/data.md lists what is accepted and refused.

    >>> read_table(io.StringIO("Survey\\nheight;kind\\n1,5;a\\n2;b\\n"))
    <Table from the input: 2 rows of height, kind>
    """
    check_choice("decimal", decimal or ".", (".", ","))
    check_choice("date_order", date_order or "dmy", ("dmy", "mdy", "ymd"))
    if isinstance(missing, str):
        missing = [missing]
    options = ReadOptions(
        header,
        names,
        skip_rows,
        delimiter,
        encoding,
        match_case,
        missing,
        decimal,
        date_order,
        jobs,
    )
    [table] = read_in_parts(source, options, sys.maxsize, ())
    return table


def read_in_parts(
    source: Path | IO[str], options: ReadOptions, size: int, known_names: Collection[str]
) -> Iterator[Table]:
    """Yield a file as tables of about `size` characters each, so that it need not fit in memory.

    `known_names` are the names of the columns that are expected, which help to detect a header.
    """
    with open_text(source, options.encoding) as (name, stream):
        layout, blocks = _read_layout(stream, options, known_names)
        if options.names is not None and len(options.names) != layout.width:
            raise DataError(f"there are {len(options.names)} names for its {layout.width} columns")
        conventions = Conventions(
            layout.missing if options.missing is None else options.missing,
            options.match_case,
            options.date_order,
            detects_missing=options.missing is None,
            given_decimal=options.decimal,
            decimal=options.decimal or layout.decimal,
            default_decimal="," if layout.dialect.delimiter == ";" else ".",
            kinds=layout.kinds,
        )
        header, notes = options.names or layout.header, layout.notes
        chunks = read_body(blocks, layout, options.jobs)
        origins = None
        while part := list(islice(chunks, 1 + size // BLOCK_SIZE)):
            columns, lines = zip(*part)
            packed = list(map(join_packed, zip(*columns)))
            origins = array("q", chain(*lines))
            yield Table(name, header, packed, origins, conventions, notes)
            notes = ()
        if origins is None:
            raise DataError("there are no rows of data")


def _read_layout(
    stream: IO[str], options: ReadOptions, known_names: Collection[str]
) -> tuple[Layout, Iterator[str]]:
    """Read enough of a file to find its layout. Return that, and the blocks of its body."""
    first = 1  # This is the number of the first line that is not skipped.
    while first <= check_count("skip_rows", options.skip_rows, 0) and stream.readline(LONGEST_LINE):
        first += 1
    blocks = read_blocks(stream, first)
    text = ""
    for block in blocks:
        text += block
        # The declarations of an ARFF file may take any number of lines, so more of it is read.
        if len(text) >= LONGEST_LINE or (text.count("\n") >= HEAD_ROWS and not is_arff(text)):
            break
    lines = list(io.StringIO(text))
    if is_arff(text):
        layout = arff_layout(lines, first)
    else:
        dialect = detect_dialect(lines, options.delimiter, known_names)
        layout = detect_layout(
            lines, first, dialect, options.header, known_names, bool(options.names)
        )
    already_read = "".join(lines[layout.body_line - first :])
    return layout, filter(None, chain([already_read], blocks))
