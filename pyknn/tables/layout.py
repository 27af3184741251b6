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
MOST_LINES = 10_000  # that are searched for them, past comments and blank lines
FEW_ROWS = 12  # in a shorter table, a row of text may be unlike all the rest by chance
JUDGED_CELLS = 12  # of a row, that are looked at for numbers and dates
# What an even row is worth, before the share of its cells that are of a known kind is added.
# Commas turn up inside cells by chance, and spaces still more, so they have more to prove.
DELIMITERS = {",": 0.7, "\t": 0.75, ";": 0.75, "|": 0.75, " ": 0.125}

_DELIMITER_HINT = r'(?i)"?sep=(.)["\s,;]*$'  # Excel's first line
_NO_ROW = rf"{_DELIMITER_HINT}|#(\s|#|$)|[\s,;]*$"  # that, a comment, or bare separators
_LIBSVM = r"\S+( +(qid|\d+):[-+.\de]+)+\s*"
_COMMA_IN_NO_NUMBER = r"\D,|,\D|,\d+,(?!\d\d\d\b|\d\d,)"  # the last is as in 7,45,1
# A cell like 1,5 or 0.125, whose mark cannot be one of thousands.
_FRACTION = r"(?m)^[^\w\n]*(?=\d+[.,](?:\d\d?|\d{4,})\b|0|\d{4})\d+([.,])\d+[^\w\n]*$"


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
    uncommented = _blank_out_comments(lines)
    if hint := re.match(_DELIMITER_HINT, "".join(lines[:1])):
        delimiter = delimiter or hint[1]
    dialect = _given_dialect(delimiter) if delimiter else _best_dialect(uncommented, known)
    head = _head(uncommented, dialect, first)
    width = _width(list(head.values()), least=len(known) - 1)
    rows = [mend(row, width, dialect) for row in head.values()]
    titles = _count_titles(rows, width)
    line = list(head)[titles]
    if header is None and dialect.delimiter in " \t" and "\t" not in lines[line - first]:
        titles += _is_title_of_words(rows[titles:], dialect, line)
    line, top = list(head)[titles], rows[titles]
    body = [row for row in rows[titles + 1 :] if len(row) == width]
    names = None
    if len(top) == width and (is_header(top, body, known, line) if header is None else header):
        names = top
        line += 1 + "".join(top).count("\n")
    elif header is not False:
        names = _names_in_comment(lines[: line - first], dialect, width)
    if titles and not names:
        title = rows[titles - 1]
        if header is not False and _stands_over_row_names(title, [top, *body]):
            names = ["", *title]
            titles -= 1
        else:
            _refuse_if_ragged(title, width, list(head)[titles - 1])
    if names:
        names = [" ".join(name.split()) for name in names]
        names[0] = re.sub(r"^# ?(?=\w)", "", names[0])
    notes = [f"skipped {count_of(titles, 'line')} of text above the table"] if titles else []
    return Layout(dialect, width, line - first, names, _decimal_mark([top, *body]), notes=notes)


def _blank_out_comments(lines: list[str]) -> list[str]:
    """Return the first lines, as far as twice the rows that we need: some rows take several."""
    kept = []
    filled = 0
    for line in lines[:MOST_LINES]:
        is_row = not re.match(_NO_ROW, line)
        kept.append(line if is_row else "\n")
        filled += is_row
        if filled == 2 * HEAD_LINES:
            break
    return kept


def _given_dialect(delimiter: str) -> Dialect:
    delimiter = {"\\t": "\t", "tab": "\t", "space": " "}.get(delimiter, delimiter)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise UsageError(f"the delimiter must be one character, not {delimiter!r}")
    return Dialect(delimiter, trusted=True)


def _best_dialect(lines: list[str], known: Collection[str]) -> Dialect:
    lines = list(filter(str.strip, lines))[:HEAD_LINES]
    if lines and len(known) == 2:  # a model of one feature may be asked about a single column
        is_named = fold(lines[0]).strip('"') in map(fold, known)
        if is_named or kind_of_cell(lines[-1]) == "date":
            return Dialect("\t")
    sparse = lines and all(re.fullmatch(_LIBSVM, line) for line in lines)
    if sparse and not all(map(kind_of_cell, lines[0].split())):  # as times of day are
        raise DataError("this is libsvm's sparse format. Save it as CSV, or say --delimiter")
    text = "".join(lines)
    dialects = [Dialect(mark) for mark in DELIMITERS if mark in text or mark in ", "]
    return max(dialects, key=lambda dialect: merit(lines, dialect))  # commas, if none cuts them


def merit(lines: list[str], dialect: Dialect) -> float:
    """Score a dialect by how many rows it cuts alike, and what share of the cells are known.

    >>> [merit(["1,5;a", "3;b"], Dialect(mark)) for mark in ";, "]
    [2.5, 0.5, 0]
    """
    try:
        rows = _head(lines, dialect, 1).values()
    except DataError:
        return 0
    cut = [row for row in rows if len(row) > 1]
    if not cut or 2 * len(cut) < len(rows):
        return 0
    width = _commonest_width(cut)
    even = [row for row in cut if len(mend(row, width, dialect)) == width]
    cells = [cell for row in even[-JUDGED_CELLS:] for cell in row[:JUDGED_CELLS]]
    known = len(list(filter(kind_of_cell, cells))) / len(cells)
    if dialect.delimiter == "," and not re.search(_COMMA_IN_NO_NUMBER, "".join(lines)):
        return len(even) * known  # the commas may all be marks inside numbers
    return len(even) * (DELIMITERS[dialect.delimiter] + known)


def _head(lines: list[str], dialect: Dialect, first: int) -> dict[int, Row]:
    """Return the first rows by line. The lines may end inside a quoted cell; the body will tell."""
    rows = split_lines(lines, dialect, first)
    head = dict(islice(rows, 1))
    if not head:
        raise DataError("there are no rows of data")
    with suppress(DataError):
        head.update(islice(rows, HEAD_LINES - 1))
    return head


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


def _is_title_of_words(rows: Sequence[Row], dialect: Dialect, line: int) -> bool:
    """A title may have as many words as the table has columns. A header below it gives it away,
    though between spaces, that could as well be a row of units."""
    even = [row for row in rows if len(row) == len(rows[0])]
    headers = []
    for place, row in enumerate(even[:3]):
        headers.append(_is_all_text(["", *row]) and is_header(row, even[place + 1 :], (), line))
    if len(even) < FEW_ROWS or headers[1:] != [True, False]:
        return False
    if dialect.delimiter == " " and headers[0]:
        advice = f"If it is a title, say --skip-rows {line}; if not, --header"
        raise DataError(f"line {line}: it and the next row both look like headers. {advice}")
    return dialect.delimiter == "\t"


def _is_all_text(row: Row) -> bool:
    return all(any(map(str.isalpha, cell)) and not kind_of_cell(cell) for cell in row[1:])


def _names_in_comment(lines: list[str], dialect: Dialect, width: int) -> Row | None:
    """Return the last of some lines as a header, if it is a comment that fits the table."""
    last = "".join(lines).strip().rpartition("\n")[2]
    with suppress(DataError):
        for _, names in split_lines([last.lstrip("# ")], dialect, 1):
            if last.startswith("#") and len(names) == width:
                return names
    return None


def _stands_over_row_names(title: Row, rows: list[Row]) -> bool:
    """R writes a header one cell short, and then a different name at the start of each row."""
    return len(rows[0]) - 1 == len(title) > 1 and len({row[0] for row in rows}) == len(rows)


def _refuse_if_ragged(title: Row, width: int, line: int) -> None:
    """A title with no header under it could as well be a row or a header."""
    one_word = len(title) == 1 == len(title[0].split())
    if (one_word or abs(len(title) - width) == 1 < len(title)) and "#" not in title[0]:
        raise DataError(
            f"line {line}: it has {count_of(len(title), 'cell')}, but the table has "
            f"{width} columns. Mend it, or say --skip-rows {line}"
        )


def _decimal_mark(rows: list[Row]) -> str:
    """Return the mark that all the fractions have, if they agree."""
    text = "\n".join(map("\n".join, rows))
    marks = set(re.findall(_FRACTION, text)) if "." in text or "," in text else set()
    return marks.pop() if len(marks) == 1 else ""
