# SPDX-License-Identifier: MIT
"""Read text bitmaps: files of equally long lines of 0 and 1, named like 7_12.txt for a 7."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator

from ..support.errors import DataError
from ..support.files import Path
from ..support.sequences import transpose
from ..support.text import some_of
from .columns import Conventions
from .reader import MOST_UNPACKED
from .rows import MOST_COLUMNS
from .table import Table

LARGEST_FILE = 4 * MOST_COLUMNS  # bytes: room for the most pixels, with line ends
_PIXELS = bytes.maketrans(b"01", b"\0\1")


def holds_bitmaps(path: str) -> bool:
    """Say whether a path names a folder, a zip, something inside a zip, or many files."""
    return os.path.isdir(path) or inside_zip(path) is not None or _is_pattern(path)


def read_bitmaps(*paths: Path) -> Table:
    """Read bitmap files, and the .txt files in folders, zips, or folders inside zips.

    The table has a column for each pixel, then `label`: the file's name up to its first `_`.
    A `*` in a path matches as in a shell, since the shells of Windows leave that to us.

    >>> read_bitmaps("data/digits.zip/test").shape
    (32, 32)
    """
    source = some_of([os.fspath(path) for path in paths])
    found, skipped = [], []
    for path in paths:
        for name, text in _files(os.fspath(path)):
            label, underscore, _ = os.path.basename(name).partition("_")
            try:
                found.append((name, label if underscore else "", *_parse(text)))
            except DataError as error:
                if underscore or name == os.fspath(path):
                    raise DataError(f"{source}: {name}, {error}") from None
                skipped.append(name)
    if not found:
        raise DataError(f"{source} holds no text bitmaps: files of 0s and 1s, named like 7_1.txt")
    names, labels, shapes, pixels = zip(*found)
    height, width = shapes[0]
    for name, shape in zip(names, shapes):
        if shape != shapes[0]:
            raise DataError(
                f"{source}: {name} has {shape[0]} lines of {shape[1]}, "
                f"but {names[0]} has {height} of {width}"
            )
    header = [f"r{row + 1}c{column + 1}" for row in range(height) for column in range(width)]
    pieces = [[column] for column in [*transpose(pixels), "\0".join(labels)]]
    notes = [f"skipped {some_of(skipped)}: not bitmaps"] if skipped else []
    conventions = Conventions(match_case=True)
    return Table(source, [*header, "label"], pieces, names, conventions, notes, shape=shapes[0])


def _parse(text: bytes) -> tuple[tuple[int, int], bytes]:
    """Return a bitmap's height and width, and its pixels.

    >>> _parse(b"011\\r\\n100\\r\\n")
    ((2, 3), b'\\x00\\x01\\x01\\x01\\x00\\x00')
    """
    lines = text.removeprefix(b"\xef\xbb\xbf").translate(None, b" \t").splitlines()
    pixels = b"".join(lines)
    if len(text) > LARGEST_FILE or len(pixels) >= MOST_COLUMNS:
        raise DataError(f"line 1: it is no bitmap, or is past the limit of {MOST_COLUMNS:,} pixels")
    if not pixels:
        raise DataError("line 1: the file is empty")
    width = len(next(filter(None, lines)))
    if pixels.translate(None, b"01") or not set(map(len, lines)) <= {0, width}:
        for number, line in enumerate(lines, 1):
            if line.strip(b"01") or len(line) not in (0, width):
                shown = line.decode(errors="replace")
                raise DataError(f"line {number}: expected {width} of 0 and 1, not {shown!r:.60}")
    return (len(pixels) // width, width), pixels.translate(_PIXELS)


def _is_pattern(path: str) -> bool:
    return "*" in path and not os.path.exists(path)


def _wanted(name: str) -> bool:
    """Pass over other kinds of file, and what operating systems leave lying about."""
    return name.lower().endswith(".txt") and not re.search(r"(^|/)(\.|__MACOSX/)", name)


def inside_zip(path: str) -> tuple[str, str] | None:
    """Split "digits.zip/test" into the archive and the folder inside it."""
    for match in re.finditer(r"\.zip(?=$|[/\\])", path, re.IGNORECASE):
        if os.path.isfile(archive := path[: match.end()]):
            return archive, path[match.end() :].replace("\\", "/").strip("/")
    return None


def _files(path: str) -> Iterator[tuple[str, bytes]]:
    """Yield each file's name and contents, in order of name."""
    if inside := inside_zip(path):
        yield from _zipped_files(*inside)
    elif _is_pattern(path):
        from glob import glob

        for match in sorted(glob(path)):
            yield from _files(match)
    elif os.path.isdir(path):
        names = [
            os.path.join(folder[len(path) :], file).replace(os.sep, "/").lstrip("/")
            for folder, _, files in os.walk(path)
            for file in files
        ]
        for name in sorted(filter(_wanted, names)):
            yield name, _contents(os.path.join(path, name))
    else:
        yield path, _contents(path)


def _contents(path: str) -> bytes:
    if path == "-":
        return sys.stdin.buffer.read(LARGEST_FILE + 1)
    with open(path, "rb") as file:
        return file.read(LARGEST_FILE + 1)


def _zipped_files(path: str, folder: str) -> Iterator[tuple[str, bytes]]:
    import zipfile
    import zlib

    prefix = f"{folder}/".lstrip("/")
    try:
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if f"{name}/".startswith(prefix)]
            if sum(archive.getinfo(name).file_size for name in names) > MOST_UNPACKED:
                raise ValueError(f"it unpacks past the limit of {MOST_UNPACKED:,} bytes")
            for name in sorted(filter(_wanted, names)):
                with archive.open(name) as file:
                    yield name.removeprefix(prefix), file.read(LARGEST_FILE + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise DataError(f"{path} is not a zip that can be read ({error})") from None
