# SPDX-License-Identifier: MIT
"""Find the layout of a file from its first lines: titles, then perhaps a header, then the body."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..support.errors import DataError, option
from ..support.text import count_of
from .dialects import (
    Dialect,
    TextRow,
    blank_comments,
    commonest_width,
    read_head,
    repair_row,
    split_rows,
)
from .headers import is_header
from .kinds import Kind, kind_of_cell
from .problems import LineError

# In a table with fewer rows than this, a row of text may look like a header by chance.
ROWS_FOR_SECOND_HEADER = 12
# This matches a whole number that is not a year, and so may be the number of a row.
_ROW_NUMBER = r"(?!(19|20)\d\d$)\d+"
# This matches a cell such as 1,5 or 0.125, whose mark cannot separate thousands, and captures it.
_DECIMAL_FRACTION = r"(?m)^[^\w\n]*(?=\d+[.,](?:\d\d?|\d{4,})\b|0|\d{4})\d+([.,])\d+[^\w\n]*$"


class Layout(NamedTuple):
    """All that is needed to read the body of a table."""

    dialect: Dialect
    width: int  # The number of columns.
    body_line: int  # The number of the body's first line.
    header: Sequence[str] | None
    decimal: str  # The decimal mark, if the first rows show it, and otherwise "".
    kinds: Mapping[int, Kind | None] = {}  # The kinds that the file declares, by position.
    missing: Collection[str] | None = None  # The missing values, if declarations change them.
    notes: Sequence[str] = ()  # What was skipped, to be shown to the user.


def detect_layout(
    lines: list[str],
    first: int,
    dialect: Dialect,
    header: bool | None,
    known_names: Collection[str],
    has_names: bool,
) -> Layout:
    """Find the layout of some lines, numbered from `first`. A `header` of None is to be detected.

    `has_names` says that the user has named the columns, so that a faulty header does no harm.

    >>> lines = ["Survey\\n", "x;y\\n", "1,5;a\\n", "2;b\\n"]
    >>> layout = detect_layout(lines, 1, Dialect(";"), None, (), False)
    >>> layout.header, layout.body_line, layout.decimal
    (['x', 'y'], 3, ',')
    """
    head = read_head(blank_comments(lines), dialect, first)
    row_lines = list(head)
    width = _count_columns(head.values(), fewest=len(known_names) - 1)
    rows = [repair_row(row, width, dialect) for row in head.values()]
    titles = _count_titles(rows, width)
    line = row_lines[titles]
    top, *below = rows[titles:]
    body = [row for row in below if len(row) == width]
    names = None
    if len(top) == width and (
        is_header(top, body, known_names, line) if header is None else header
    ):
        if header is None and dialect.delimiter == " " and _starts_with_header(body, line):
            raise LineError(
                line,
                "it and the next row both look like headers. If it is a title, say "
                f"{option('skip_rows', line)}; if not, {option('header', True)}",
            )
        names = top
        line += 1 + "".join(top).count("\n")  # A quoted name may hold line breaks.
    elif header is not False:
        names = _header_in_comment(lines[: line - first], dialect, width)
    if titles and not names:
        last_title = rows[titles - 1]
        if header is not False and _is_header_over_row_names(
            last_title, [top, *body], lines[line - first]
        ):
            names = ["", *last_title]
            titles -= 1
        elif not has_names:
            _refuse_ragged_row(last_title, width, row_lines[titles - 1])
    if names:
        names = [" ".join(name.split()) for name in names]
        names[0] = re.sub(r"^# ?(?=\w)", "", names[0])
    notes = [f"skipped {count_of(titles, 'line')} of text above the table"] if titles else []
    return Layout(dialect, width, line, names, _decimal_mark([top, *body]), notes=notes)


def _count_columns(rows: Collection[TextRow], fewest: int) -> int:
    """Count the columns, less empty ones at the right, which come from trailing delimiters."""
    width = commonest_width(rows)
    while width > max(1, fewest) and not any(
        "".join(row[width - 1 : width]).strip() for row in rows
    ):
        width -= 1
    return width


def _count_titles(rows: Sequence[TextRow], width: int) -> int:
    """Count the rows of text above the table. A row that starts with a number or date ends them.

    A title usually has the wrong number of cells. But a spreadsheet pads it with empty cells, so a
    row that ends in one is a title too, if it has little in it or if a header follows it.
    """
    titles = 0
    for count, row in enumerate(rows[:-1], 1):
        if kind_of_cell(row[0]):
            break
        has_one_cell = len(list(filter(str.strip, row))) == 1
        if len(row) != width or (has_one_cell and width > 2):
            titles = count
        elif row[-1].strip() or not any(_are_words(below[1:]) for below in rows[count : count + 3]):
            break
        elif has_one_cell or any(map(kind_of_cell, rows[-1])):
            titles = count
    return titles


def _starts_with_header(body: Sequence[TextRow], line: int) -> bool:
    """Say whether the first row looks like a header, and the second does not.

    Between spaces, a title with one word for each column would otherwise pass for the header.
    """
    like_headers = [
        _are_words(row) and is_header(row, body[below:], (), line)
        for below, row in enumerate(body[:2], 1)
    ]
    return len(body) >= ROWS_FOR_SECOND_HEADER and like_headers == [True, False]


def _are_words(cells: TextRow) -> bool:
    return all(any(map(str.isalpha, cell)) and not kind_of_cell(cell) for cell in cells)


def _header_in_comment(lines: list[str], dialect: Dialect, width: int) -> TextRow | None:
    """Return the last of some lines as a header if it is a comment that fits, as numpy writes."""
    last = "".join(lines).strip().rpartition("\n")[2]
    with suppress(DataError):
        for _, names in split_rows([last.lstrip("# ")], dialect, 1):
            if last.startswith("#") and len(names) == width:
                return names
    return None


def _is_header_over_row_names(title: TextRow, rows: list[TextRow], first_line: str) -> bool:
    """Say whether a table is as R writes it: a header one cell short, and a name on each row.

    Unquoted dates and measurements are not names. Above those, the header has lost a cell.
    """
    cell, *values = rows[0]
    is_name = first_line[0] == '"' or re.fullmatch(_ROW_NUMBER, cell) or not kind_of_cell(cell)
    are_unique = len({row[0] for row in rows}) == len(rows)
    return bool(is_name) and are_unique and len(values) == len(title) > 1


def _refuse_ragged_row(title: TextRow, width: int, line: int) -> None:
    """Refuse a supposed title, with no header below it, that could be a ragged row or header.

    It could if it has one word, a word for each column, or just one cell too many or too few.
    """
    words = len(title[0].split())
    is_doubtful = words in (1, width) if len(title) == 1 else abs(len(title) - width) == 1
    if is_doubtful and "#" not in title[0]:
        raise LineError(
            line,
            f"{wrong_width(title, width)}. If {title[0]!r:.60} starts a header, name every column "
            f"with {option('names')}; if not, correct it, or say {option('skip_rows', line)}",
        )


def wrong_width(row: TextRow, width: int) -> str:
    """Describe a row that has too many cells or too few."""
    return f"it has {count_of(len(row), 'cell')}, but the table has {count_of(width, 'column')}"


def _decimal_mark(rows: list[TextRow]) -> str:
    """Return the decimal mark of the cells that are clearly fractions, or "" unless they agree."""
    text = "\n".join(map("\n".join, rows))
    # A wide table of whole numbers has no marks, and would be slow to search.
    if "." not in text and "," not in text:
        return ""
    marks = set(re.findall(_DECIMAL_FRACTION, text))
    return marks.pop() if len(marks) == 1 else ""
