# SPDX-License-Identifier: MIT
"""Open a file, a .gz file or standard input, and read its text in blocks of whole lines."""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import IO, TYPE_CHECKING, BinaryIO

from ..support.errors import DataError, UsageError, option
from ..support.files import Path
from ..support.progress import listener
from .problems import LineError

if TYPE_CHECKING:
    from gzip import GzipFile

# A .gz or .zip file may unpack to this many bytes at most.
MOST_UNPACKED = 400_000_000
# A line may have this many characters at most.
LONGEST_LINE = 4_000_000
# About this many characters are read at a time.
BLOCK_SIZE = 131_072
# A zip, which is what an .xlsx workbook is, and an .xls workbook start with these bytes.
_WORKBOOK_SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
# This matches a closing quote and the spaces between it and the end of its cell.
_PADDED_QUOTE = r'(?m)(?<![^\s,;|]")" +(?=[,;|\t]|\r?$)'


def open_binary(path: Path) -> AbstractContextManager[BinaryIO]:
    """Open a file to read its bytes. The path "-" is standard input, which is left open."""
    return nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb")


@contextmanager
def open_text(source: Path | IO[str], encoding: str) -> Iterator[tuple[str, IO[str]]]:
    """Give a source's name and its text, and add the name to any error in reading it."""
    name = "the input"
    try:
        with ExitStack() as stack:
            if isinstance(source, (str, os.PathLike)):
                name = "standard input" if source == "-" else os.fspath(source)
                file = stack.enter_context(open_binary(source))
                if hasattr(file, "peek") and file.peek(4).startswith(_WORKBOOK_SIGNATURES):
                    raise DataError("this is an Excel workbook or a zip, not text. Save it as CSV")
                content = _decompress(file) if name.lower().endswith(".gz") else file
                try:
                    source = io.TextIOWrapper(content, encoding)
                except LookupError:
                    raise UsageError(f"there is no text encoding named {encoding!r}") from None
                stack.callback(source.detach)  # Otherwise the wrapper would close standard input.
            if not hasattr(source, "encoding"):
                raise UsageError(f"give a path or a file opened as text, not {source!r:.60}")
            yield name, source
    except UnicodeError:
        raise DataError(
            f"{name} is not {encoding.removesuffix('-sig')} text. "
            f"Name its encoding, such as cp1252 or utf-16, with {option('encoding')}"
        ) from None
    except DataError as error:
        separator = "," if isinstance(error, LineError) else ":"
        raise DataError(f"{name}{separator} {error}") from None


def _decompress(file: BinaryIO) -> GzipFile:
    """Open a gzip file. A first pass keeps nothing, to refuse a huge one before memory fills."""
    import gzip  # These are slow to import, and seldom needed.
    import zlib

    content = gzip.GzipFile(fileobj=file)
    try:
        content.seek(MOST_UNPACKED)
        if content.read(1):
            raise DataError(f"it unpacks past the limit of {MOST_UNPACKED:,} bytes")
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"it is not a whole gzip file ({error})") from None
    content.seek(0)
    return content


def read_blocks(stream: IO[str], line: int) -> Iterator[str]:
    """Yield many whole lines at a time, so that string methods can work on them all at once.

    `line` is the number of the next line in the stream.
    """
    while block := stream.read(BLOCK_SIZE):
        block += stream.readline(LONGEST_LINE)
        if "\0" in block:
            raise LineError(
                line + block.count("\n", 0, block.index("\0")),
                f"a NUL character. If this is UTF-16, say {option('encoding', 'utf-16')}",
            )
        # Only the last line of a block can be longer than BLOCK_SIZE.
        if len(block) - block.rfind("\n", 0, -1) > LONGEST_LINE:
            line += block.count("\n", 0, -1)
            raise LineError(line, f"longer than the limit of {LONGEST_LINE:,} characters")
        if '" ' in block:  # The csv module allows spaces before a quoted cell, but not after it.
            block = re.sub(_PADDED_QUOTE, '"', block)
        listener.get()(f"reading: {line:,} lines")
        yield block.removeprefix("\ufeff")  # This is the byte-order mark that Windows may write.
        line += block.count("\n")
