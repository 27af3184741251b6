# SPDX-License-Identifier: MIT
"""Read text bitmaps: files of equally long lines of 0 and 1, named like 7_12.txt for a 7."""

from __future__ import annotations

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator

from ..support.errors import DataError
from ..support.files import Path
from ..support.points import transpose
from ..support.text import some_of
from .columns import Conventions
from .reader import MOST_UNPACKED
from .rows import MOST_COLUMNS
from .table import Table

LARGEST_FILE = 4 * MOST_COLUMNS  # bytes: room for the most pixels, with line ends
_PIXELS = bytes.maketrans(b"01", b"\0\1")


def holds_bitmaps(path: str) -> bool:
    """Say whether a path names a folder, a zip, or something inside a zip."""
    return os.path.isdir(path) or inside_zip(path) is not None


def read_bitmaps(*paths: Path) -> Table:
    """Read bitmap files, and the .txt files in folders, zips, or folders inside zips.

    The table has a column for each pixel, then `label`: the file's name up to its first `_`.

    >>> read_bitmaps("data/digits.zip/test").shape
    (32, 32)
    """
    given = [os.fspath(path) for path in paths]
    source, found, skipped = some_of(given), [], []
    for path in given:
        for name, text in _files(path):
            label, underscore, _ = os.path.basename(name).partition("_")
            try:
                found.append((name, label if underscore else "", *_parse(text)))
            except DataError as error:
                if underscore or name == path:
                    place = path if name == path else f"{path}: {name}"
                    raise DataError(f"{place}, {error}") from None
                skipped.append(name)
    if not found:
        raise DataError(f"{source} holds no text bitmaps: files of 0s and 1s, named like 7_1.txt")
    names, labels, shapes, pixels = zip(*found)
    height, width = usual = Counter(shapes).most_common(1)[0][0]
    for name, shape in zip(names, shapes):
        if shape != usual:
            raise DataError(
                f"{source}: {name} has {shape[0]} lines of {shape[1]}, "
                f"but the others have {height} of {width}"
            )
    header = [f"r{row + 1}c{column + 1}" for row in range(height) for column in range(width)]
    pieces = [[column] for column in [*transpose(pixels), "\0".join(labels)]]
    notes = [f"skipped {some_of(skipped)}: not bitmaps"] if skipped else []
    conventions = Conventions(match_case=True)
    return Table(source, [*header, "label"], pieces, names, conventions, notes, shape=usual)


def _parse(text: bytes) -> tuple[tuple[int, int], bytes]:
    """Return a bitmap's height and width, and its pixels.

    >>> _parse(b"011\\r\\n100\\r\\n")
    ((2, 3), b'\\x00\\x01\\x01\\x01\\x00\\x00')
    """
    text = text.removeprefix(b"\xef\xbb\xbf")
    lines = text.split()
    pixels = b"".join(lines)
    if len(text) > LARGEST_FILE or len(pixels) >= MOST_COLUMNS:
        raise DataError(f"line 1: it is no bitmap, or is past the limit of {MOST_COLUMNS:,} pixels")
    if len(set(map(len, lines))) == 1 < len(lines[0]) and not pixels.translate(None, b"01"):
        return (len(lines), len(lines[0])), pixels.translate(_PIXELS)
    numbered = [(n, b"".join(line.split())) for n, line in enumerate(text.splitlines(), 1)]
    numbered = [(n, line) for n, line in numbered if line]
    if not numbered:
        raise DataError("line 1: the file is empty")
    width = Counter(len(line) for _, line in numbered).most_common(1)[0][0]
    for count, line in numbered:
        if line.translate(None, b"01") or len(line) != width:
            shown = line.decode(errors="replace")
            raise DataError(f"line {count}: expected {width} of 0 and 1, not {shown!r:.60}")
    return (len(numbered), width), pixels.translate(_PIXELS)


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
    elif os.path.isdir(path):
        names = [
            os.path.join(folder[len(path) :], file).replace(os.sep, "/").lstrip("/")
            for folder, _, files in os.walk(path)
            for file in files
        ]
        for name in sorted(filter(_wanted, names)):
            with open(os.path.join(path, name), "rb") as file:
                yield name, file.read(LARGEST_FILE + 1)
    elif path == "-":
        yield path, sys.stdin.buffer.read(LARGEST_FILE + 1)
    else:
        with open(path, "rb") as file:
            yield path, file.read(LARGEST_FILE + 1)


def _zipped_files(path: str, folder: str) -> Iterator[tuple[str, bytes]]:
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(path) as archive:
            prefix = folder and f"{folder}/"
            members = [
                (member.filename[len(prefix) :] or member.filename, member)
                for member in archive.infolist()
                if f"{member.filename}/".startswith(prefix) and _wanted(member.filename)
            ]
            if folder and not members:
                folders = sorted({os.path.dirname(n) for n in archive.namelist() if _wanted(n)})
                raise DataError(
                    f"{path} has no text bitmaps in {folder}; it has {some_of(folders)}"
                )
            if sum(member.file_size for _, member in members) > MOST_UNPACKED:
                raise DataError(f"{path} unpacks past the limit of {MOST_UNPACKED:,} bytes")
            for name, member in sorted(members, key=lambda pair: pair[0]):
                with archive.open(member) as file:
                    yield name, file.read(LARGEST_FILE + 1)
    except DataError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise DataError(f"{path} is not a zip that can be read ({error})") from None
