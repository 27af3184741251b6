# SPDX-License-Identifier: MIT
"""Work out from the first lines of a file how it is laid out: dialect, titles and header."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ..support.errors import DataError, UsageError
from ..support.text import count_of, fold
from .headers import is_header
from .kinds import kind_of_cell
from .rows import Dialect, Row, mend, split_lines

HEAD_LINES = 100  # that decide the layout
JUDGED_CELLS = 12  # of a row, that are looked at for numbers and dates
# What an even row is worth, before its cells of a known kind count 1 each. Commas turn up
# inside cells by chance, and spaces still more, so they have more to prove.
DELIMITERS = {"\t": 2, ";": 2, "|": 2, ",": 1.2, " ": 0.4}


class Layout(NamedTuple):
    """All that is needed to read the body of a table."""

    dialect: Dialect
    width: int
    body: int  # the place of its first line, among the lines given
    header: Sequence[str] | None
    decimal: str = ""  # the mark that the first rows show to be the decimal one
    categorical: Collection[int] = ()
    notes: Sequence[str] = ()


def find_layout(
    lines: list[str], first: int, delimiter: str | None, header: bool | None, known: Collection[str]
) -> Layout:
    """Study some lines, numbered from `first`. `known` are column names that we expect.

    >>> find_layout(["Survey\\n", "x;kind\\n", "1,5;a\\n", "2;b\\n"], 1, None, None, ())[1:5]
    (2, 2, ['x', 'kind'], ',')
    """
    plain = ["\n" if re.match(r"#(\s|#|$)", line) else line for line in lines[:10_000]]
    filled = list(islice((line for line in plain if line.strip(" \t\r\n,;")), HEAD_LINES))
    if filled and (hint := re.match(r'(?i)"?sep=(.)["\s,;]*$', filled[0])):
        plain[plain.index(filled.pop(0))] = "\n"
        delimiter = delimiter or hint[1]
    dialect = _given_dialect(delimiter) if delimiter else _best_dialect(filled, known)
    numbered = _head(plain, dialect, first)
    width = _width([row for _, row in numbered], least=len(known) - 1)
    rows = [mend(row, width, dialect) for _, row in numbered]
    titles = _count_titles(rows, width)
    line, top = numbered[titles][0], rows[titles]
    body = [row for row in rows[titles + 1 :] if len(row) == width]
    decimal = _decimal_mark([top, *body])
    names = None
    if len(top) == width and (is_header(top, body, known, line) if header is None else header):
        names = top
        line += 1 + "".join(top).count("\n")
    elif header is not False:
        names = _names_above(lines[: line - first], dialect, [top, *body])
    if names:
        names = [" ".join(name.split()) for name in names]
        names[0] = re.sub(r"^# ?(?=\w)", "", names[0])
    if titles and names is not top and not names:
        _refuse_if_ragged(rows[titles - 1], width, numbered[titles - 1][0])
    skipped = titles - (bool(names) and line == numbered[titles][0])
    notes = [f"skipped {count_of(skipped, 'line')} of text above the table"] if skipped > 0 else []
    return Layout(dialect, width, line - first, names, decimal, notes=notes)


def _given_dialect(delimiter: str) -> Dialect:
    delimiter = {"\\t": "\t", "tab": "\t", "space": " "}.get(delimiter, delimiter)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise UsageError(f"the delimiter must be one character, not {delimiter!r}")
    return Dialect(delimiter, trusted=True)


def _best_dialect(lines: list[str], known: Collection[str]) -> Dialect:
    sparse = all(re.fullmatch(r"\S+( +(qid|\d+):[-+.\de]+)+\s*", line) for line in lines)
    if lines and sparse and not all(map(kind_of_cell, lines[0].split())):  # as times of day are
        raise DataError("this is libsvm's sparse format. Save it as CSV, or say --delimiter")
    if len(known) == 2 and lines and fold(lines[0]).strip('"') in map(fold, known):
        return Dialect("\t")  # the header of a single column, whatever its cells hold
    text = "".join(lines)
    candidates = [Dialect(mark) for mark in DELIMITERS if mark in text or mark == " "]
    merits = {dialect: merit(lines, dialect) for dialect in candidates}
    best = max(merits, key=merits.__getitem__)
    return best if merits[best] else Dialect(",")


def merit(lines: list[str], dialect: Dialect) -> float:
    """Score a dialect by how many rows it cuts alike, and how many known cells it frees.

    >>> [merit(["1,5;2,5;a", "3;4;b"], Dialect(mark)) for mark in ";, "]
    [8.0, 2.2, 0]
    """
    rows: list[Row] = []
    with suppress(DataError):
        rows += [row for _, row in _head(lines, dialect, 1)]
    cut = [row for row in rows if len(row) > 1]
    if not cut or 2 * len(cut) < len(rows):
        return 0
    width = _commonest_width(cut)
    even = [row for row in cut if len(mend(row, width, dialect)) == width]
    sample = even[-JUDGED_CELLS:]
    known = sum(bool(kind_of_cell(cell)) for row in sample for cell in row[:JUDGED_CELLS])
    return len(even) * (DELIMITERS[dialect.delimiter] + known / len(sample))


def _head(lines: list[str], dialect: Dialect, first: int) -> list[tuple[int, Row]]:
    """Return the first rows. The lines may end inside a quoted cell; the body will tell."""
    rows: list[tuple[int, Row]] = []
    try:
        rows += islice(split_lines(lines, dialect, first), HEAD_LINES)
    except DataError:
        if not rows:
            raise
    if not rows:
        raise DataError("there are no rows of data")
    return rows


def _commonest_width(rows: Sequence[Row]) -> int:
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width))


def _width(rows: Sequence[Row], least: int) -> int:
    """Return the number of columns, not counting those that only trailing separators make."""
    width = _commonest_width(rows)
    while width > max(1, least) and not any("".join(r[width - 1 : width]).strip() for r in rows):
        width -= 1
    return width


def _count_titles(rows: Sequence[Row], width: int) -> int:
    """Count the lines of text above the table: those that hold fewer cells, or more.

    A spreadsheet pads a title out with separators, so a line that ends in empty cells is a
    title too, if it has one cell or if a header comes after it.
    """
    titles = 0
    for place, row in enumerate(rows[:-1]):
        if kind_of_cell(row[0]):
            break
        filled = sum(1 for cell in row if cell.strip())
        if len(row) != width or filled == 1 < width - 1:
            titles = place + 1
        elif row[-1].strip() or not any(map(_is_all_text, rows[place + 1 : place + 4])):
            break
        elif filled == 1 or any(map(kind_of_cell, rows[-1])):
            titles = place + 1
    return titles


def _is_all_text(row: Row) -> bool:
    return all(any(map(str.isalpha, cell)) and not kind_of_cell(cell) for cell in row[1:])


def _names_above(lines: list[str], dialect: Dialect, rows: list[Row]) -> Row | None:
    """Find a header in a comment just above the table, or one that stands over row names."""
    above = "".join(lines).strip().rpartition("\n")[2]
    width = len(rows[0])
    with suppress(DataError):
        [(_, names)] = _head([above.lstrip("# ")], dialect, 1)
        if above.startswith("#"):
            return names if len(names) == width else None
        if len(names) == width - 1 > 1 and len({row[0] for row in rows}) == len(rows):
            return ["", *names]
    return None


def _refuse_if_ragged(title: Row, width: int, line: int) -> None:
    """A title with no header under it could as well be a row or a header."""
    one_word = len(title) == 1 == len(title[0].split())
    if (one_word or abs(len(title) - width) == 1 < len(title)) and "#" not in title[0]:
        raise DataError(
            f"line {line}: it has {count_of(len(title), 'cell')}, but the table has "
            f"{width} columns. Mend it, or say --skip-rows {line}"
        )


def _decimal_mark(rows: list[Row]) -> str:
    """Look for a cell like 1,5 or 0.125, whose mark cannot be one of thousands."""
    text = "\n".join(map("\n".join, rows))
    proof = r"(?m)^[^\w\n]*(\d+MARK(\d\d?|\d{4,})|(0|\d{4,})MARK\d+)[^\w\n]*$"
    marks = [m for m in ".," if m in text and re.search(proof.replace("MARK", f"[{m}]"), text)]
    return marks[0] if len(marks) == 1 else ""
