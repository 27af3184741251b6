# SPDX-License-Identifier: MIT
"""Read a table from a text file, as people really save them."""

from __future__ import annotations

import io
import os
import sys
from array import array
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain
from math import inf
from typing import IO, Any

from ..support.checks import check_choice, check_count
from ..support.errors import DataError, UsageError
from ..support.files import Path
from ..support.processes import Jobs
from ..support.progress import listener
from .arff import arff_layout, is_arff
from .columns import Conventions
from .layout import HEAD_LINES, find_layout
from .rows import LONGEST_LINE, Batch, batches, text_blocks
from .table import Piece, Table

MOST_UNPACKED = 400_000_000  # bytes from one .gz or .zip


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

    What is not given is worked out. `names` name the columns, in place of any header. With
    `match_case`, "a" and "A" may be two labels. `missing` lists exactly the cells that are,
    besides empty ones. `decimal` ("." or ",") and `date_order` ("dmy" or "mdy") settle cells
    that could be read two ways. `jobs` processes share the work, or "auto" for as many as pay.
    docs/data.md lists what is accepted and refused.

    >>> read_table(io.StringIO("Survey\\nheight;kind\\n1,5;a\\n2;b\\n"))
    <Table from the input: 2 rows of height, kind>
    """
    check_choice("decimal", decimal or ".", (".", ","))
    check_choice("date_order", date_order or "dmy", ("dmy", "mdy"))
    missing = [missing] if isinstance(missing, str) else missing
    told = Conventions(missing, decimal, date_order, match_case=match_case)
    layout = header, names, skip_rows, delimiter, encoding
    [table] = read_in_parts(source, inf, (), told, *layout, jobs)
    if jobs != 1:
        table._read_ahead(jobs)
    return table


def read_in_parts(
    source: Path | IO[str],
    size: float,
    known: Collection[str],
    told: Conventions,
    header: bool | None = None,
    names: Sequence[str] | None = None,
    skip_rows: int = 0,
    delimiter: str | None = None,
    encoding: str = "utf-8-sig",
    jobs: Jobs = 1,
) -> Iterator[Table]:
    """Yield a file as tables of about `size` characters. `known` names help to spot a header."""
    with _open(source, encoding) as (name, stream):
        first = 1
        while first <= check_count("skip_rows", skip_rows, 0) and stream.readline(LONGEST_LINE):
            first += 1
        blocks = text_blocks(stream, first)
        lines = _first_lines(blocks)
        if is_arff("".join(lines)):
            layout = arff_layout(lines, first)
        else:
            layout = find_layout(lines, first, delimiter, header, known)
        if names is not None and len(names) != layout.width:
            raise DataError(f"there are {len(names)} names for its {layout.width} columns")
        usual = "," if layout.dialect.delimiter == ";" else "."
        conventions = told._replace(
            decimal=told.decimal or layout.decimal, usual_decimal=usual, told_decimal=told.decimal
        )
        body = filter(None, chain(["".join(lines[layout.body :])], blocks))
        del lines
        names, notes = names or layout.header, layout.notes
        unread = batches(body, layout.dialect, layout.width, first + layout.body, jobs)
        for columns, origins in _gather(unread, size):
            yield Table(name, names, columns, origins, conventions, notes, layout.categorical)
            notes = ()


def _first_lines(blocks: Iterator[str]) -> list[str]:
    """Read enough to show the layout. ARFF may have any number of declarations."""
    text = ""
    for block in blocks:
        text += block
        if len(text) >= LONGEST_LINE or (text.count("\n") >= HEAD_LINES and not is_arff(text)):
            break
    return list(io.StringIO(text))


def _gather(unread: Iterator[Batch], size: float) -> Iterator[tuple[list[Any], Sequence[int]]]:
    """Join batches into parts: the pieces of each column, and the line of each row."""
    part: list[list[Piece]] = []
    origins, held = array("q"), 0
    for pieces, lines in unread:
        if held >= size:
            yield list(zip(*part)), origins
            part, origins, held = [], array("q"), 0
        part.append(pieces)
        origins.fromlist(list(lines))
        held += sum(map(len, pieces))
        listener.get()(f"reading: {origins[-1]:,} lines")
    if not part:
        raise DataError("there are no rows of data")
    yield list(zip(*part)), origins


@contextmanager
def _open(source: Path | IO[str], encoding: str) -> Iterator[tuple[str, IO[str]]]:
    """Open a source as text, and put its name on whatever goes wrong while it is read."""
    name = "the input"
    with ExitStack() as stack:
        try:
            if isinstance(source, (str, os.PathLike)):
                raw: Any
                if source == "-":
                    name, raw = "standard input", sys.stdin.buffer
                else:
                    name = os.fspath(source)
                    raw = stack.enter_context(open(name, "rb"))
                if hasattr(raw, "peek") and raw.peek(4)[:4] in (b"PK\3\4", b"\xd0\xcf\x11\xe0"):
                    raise DataError("this is an Excel workbook or a zip, not text. Save it as CSV")
                raw = _unpack(raw) if name.lower().endswith(".gz") else raw
                try:
                    source = io.TextIOWrapper(raw, encoding)
                except LookupError:
                    raise UsageError(f"there is no text encoding named {encoding!r}") from None
                stack.callback(source.detach)  # so that standard input stays open
            if not hasattr(source, "encoding"):
                raise UsageError(f"give a path or a file opened as text, not {source!r:.60}")
            yield name, source
        except UnicodeError:
            shown = encoding.replace("-sig", "")
            raise DataError(
                f"{name} is not {shown} text. Name its encoding: --encoding cp1252 or utf-16, say"
            ) from None
        except DataError as error:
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
