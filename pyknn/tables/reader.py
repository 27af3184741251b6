# SPDX-License-Identifier: MIT
"""Read a table from a text file, as people really save them."""

from __future__ import annotations

import io
import os
import sys
from array import array
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from math import inf
from typing import IO, Any

from .. import progress
from ..errors import DataError, UsageError, check_count
from ..files import Path
from .rows import Parser
from .table import Table

MOST_UNPACKED = 400_000_000  # bytes from one .gz or .zip
BATCH_CELLS = 50_000  # cells held as separate strings at any one time


def read_table(
    source: Path | IO[str],
    *,
    header: bool | None = None,
    names: Sequence[str] | None = None,
    skip_rows: int = 0,
    delimiter: str | None = None,
    encoding: str = "utf-8-sig",
    match_case: bool = False,
) -> Table:
    """Read a file, a .gz file, an open text file, or "-" for standard input.

    The delimiter and whether there is a header are worked out unless given. `names` name
    the columns, in place of any header. With `match_case`, "a" and "A" may be two labels.
    docs/data.md lists what is accepted and refused.

    >>> read_table(io.StringIO("Survey\\nheight;kind\\n1,5;a\\n2;b\\n"))
    <Table from the input: 2 rows of height, kind>
    """
    [table] = read_in_parts(source, inf, (), header, names, skip_rows, delimiter, encoding)
    table.match_case = match_case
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
        parser = Parser(
            stream, min(check_count("skip_rows", skip_rows, 0), sys.maxsize), delimiter, known
        )
        rows, lines = parser.start(header, names)
        table, origins, total = Table(name, parser.heading, parser.width), array("q"), 0
        table.notes = parser.notes
        while True:
            table.extend(rows)
            origins.fromlist(list(lines))
            total += len(rows)
            if origins and (parser.finished or len(origins) * parser.width >= cells):
                table.origins, table.decimal_commas = origins, parser.decimal_commas
                yield table
                table, origins = Table(name, parser.heading, parser.width), array("q")
            if parser.finished:
                break
            progress.report(f"reading: {total:,} rows")
            rows, lines = parser.read(max(20, BATCH_CELLS // parser.width))
        if not total:
            raise DataError("there are no rows of data")


@contextmanager
def _open(source: Path | IO[str], encoding: str) -> Iterator[tuple[str, IO[str]]]:
    """Open a source as text, and put its name on whatever goes wrong while it is read."""
    name = "the input"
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
