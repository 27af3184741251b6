# SPDX-License-Identifier: MIT
"""Read text bitmaps: files of equally long lines of 0 and 1, named like 7_12.txt for a 7."""

from __future__ import annotations

import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import chain

from ..support.errors import DataError
from ..support.files import Path
from ..support.sequences import transpose
from ..support.text import some_of
from .columns import Conventions
from .dialects import COLUMN_LIMIT
from .problems import LineError
from .sources import MOST_UNPACKED, open_binary
from .table import Table

# Reading stops after this many bytes, which is more than the largest bitmap needs.
BITMAP_BYTES = 4 * COLUMN_LIMIT
# This table for bytes.translate turns the characters 0 and 1 into the numbers 0 and 1.
_PIXEL_VALUES = bytes.maketrans(b"01", b"\0\1")
# This matches the path of a .txt file, unless it is hidden or is in the folder that macOS adds.
_VISIBLE_TEXT_FILE = r"(?s)(?!(.*/)?(\.|__MACOSX/)).*\.(?i:txt)\Z"


def holds_bitmaps(path: str) -> bool:
    """Say whether a path names a folder, a zip, something inside a zip, or many files."""
    return bool(os.path.isdir(path) or inside_zip(path) or _is_pattern(path))


def read_bitmaps(*paths: Path) -> Table:
    """Read bitmap files, and the .txt files in folders, zips, or folders inside zips.

    The table has a column for each pixel, then `label`: the file's name up to its first `_`.
    A `*` in a path matches as in a shell, since the shells of Windows do not expand it.

    >>> read_bitmaps("data/digits.zip/test").shape
    (32, 32)
    """
    given = [os.fspath(path) for path in paths]
    source = some_of(given)
    bitmaps, skipped = [], []
    for name, content in chain(*map(_read_files, given)):
        try:
            bitmaps.append((name, *_parse_bitmap(content)))
        except LineError as error:
            # A folder may hold other text, such as README.txt, which has no label in its name.
            if _label(name) or name in given:
                raise DataError(f"{source}: {name}, {error}") from None
            skipped.append(name)
    if not bitmaps:
        raise DataError(f"{source} holds no text bitmaps: files of 0s and 1s, named like 7_1.txt")
    names, shapes, pixels = zip(*bitmaps)
    height, width = shape = shapes[0]
    for name, other in zip(names, shapes):
        if other != shape:
            raise DataError(
                f"{source}: {name} has the height and width {other}, but {names[0]} has {shape}"
            )
    header = [f"r{row + 1}c{column + 1}" for row in range(height) for column in range(width)]
    return Table(
        source,
        [*header, "label"],
        [*transpose(pixels), "\0".join(map(_label, names))],
        names,
        Conventions(match_case=True),  # The letters a and A are different shapes.
        [f"skipped {some_of(skipped)}: not bitmaps"] if skipped else [],
        shape=shape,
    )


def _label(path: str) -> str:
    """Return a file's name up to its first `_`, or "" if it has none."""
    label, underscore, _ = os.path.basename(path).partition("_")
    return label if underscore else ""


def _parse_bitmap(content: bytes) -> tuple[tuple[int, int], bytes]:
    """Return a bitmap's height and width, and its pixels. Spaces and blank lines are ignored.

    >>> _parse_bitmap(b"011\\r\\n100\\r\\n")
    ((2, 3), b'\\x00\\x01\\x01\\x01\\x00\\x00')
    """
    lines = content.removeprefix(BOM_UTF8).translate(None, b" \t").splitlines()
    pixels = b"".join(lines)
    if len(content) == BITMAP_BYTES or not 0 < len(pixels) < COLUMN_LIMIT:
        raise LineError(1, f"the file is empty, or past the limit of {COLUMN_LIMIT:,} pixels")
    width = len(next(filter(None, lines)))
    for number, line in enumerate(lines, 1):
        if line and (len(line) != width or line.translate(None, b"01")):
            raise LineError(number, f"this is not a bitmap's line of {width} characters, 0 or 1")
    return (len(pixels) // width, width), pixels.translate(_PIXEL_VALUES)


def inside_zip(path: str) -> tuple[str, str] | None:
    """Split a path like "digits.zip/test" into the zip and the folder in it, or return None."""
    for match in re.finditer(r"(?i)\.zip(?=$|[/\\])", path):
        if os.path.isfile(archive := path[: match.end()]):
            return archive, path[match.end() :].replace("\\", "/").strip("/")
    return None


def _is_pattern(path: str) -> bool:
    return "*" in path and not os.path.exists(path)


def _text_files(names: Iterable[str]) -> list[str]:
    """Pick the names of the files that may be bitmaps, and sort them."""
    return sorted(name for name in names if re.match(_VISIBLE_TEXT_FILE, name))


def _read_files(path: str) -> Iterator[tuple[str, bytes]]:
    """Yield the name and the content of each file that a path stands for, in order of name."""
    if inside := inside_zip(path):
        yield from _read_zipped_files(*inside)
    elif _is_pattern(path):
        from glob import glob  # This is slow to import, and seldom needed.

        for match in sorted(glob(path)):
            yield from _read_files(match)
    elif os.path.isdir(path):
        names = [
            os.path.join(folder[len(path) :], file).replace(os.sep, "/").lstrip("/")
            for folder, _, files in os.walk(path)
            for file in files
        ]
        for name in _text_files(names):
            yield name, _read_file(os.path.join(path, name))
    else:
        yield path, _read_file(path)


def _read_file(path: str) -> bytes:
    with open_binary(path) as file:
        return file.read(BITMAP_BYTES)


def _read_zipped_files(path: str, folder: str) -> Iterator[tuple[str, bytes]]:
    import zipfile  # These are slow to import, and seldom needed.
    import zlib

    prefix = f"{folder}/".lstrip("/")
    try:
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if f"{name}/".startswith(prefix)]
            if sum(archive.getinfo(name).file_size for name in names) > MOST_UNPACKED:
                raise ValueError(f"it unpacks past the limit of {MOST_UNPACKED:,} bytes")
            for name in _text_files(names):
                with archive.open(name) as file:
                    yield name.removeprefix(prefix), file.read(BITMAP_BYTES)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise DataError(f"{path} is not a zip that can be read ({error})") from None
