# SPDX-License-Identifier: MIT
"""Dialects, which say how lines are split into cells, and delimiter detection.

Each possible delimiter is tried on the first lines of a file. The right one gives rows of equal
length, whose cells are often numbers or dates, so that is what a dialect is scored on.
"""

from __future__ import annotations

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from ..support.errors import DataError, UsageError, option
from ..support.text import fold
from .kinds import kind_of_cell
from .problems import LineError

# The cells of one row, as text.
TextRow = list[str]

# A table may have this many columns at most.
COLUMN_LIMIT = 100_000
# This many rows at the top of a file, called its head, decide its dialect and its layout.
HEAD_ROWS = 100
# A dialect's share of numbers and dates is measured on this many rows and this many columns.
SCORED_CELLS = 12
# The delimiters to try, with what each scores for a row of the usual length. Commas also occur
# inside cells, and spaces do so even more, so they score less.
DELIMITER_SCORES = {",": 0.7, "\t": 0.75, ";": 0.75, "|": 0.75, " ": 0.125}

# This matches a line such as "sep=;", with which Excel names the delimiter.
_DELIMITER_HINT = r'(?i)"?sep=(.)["\s,;]*$'
# This matches a line that is not a row: Excel's hint, a comment, or nothing but delimiters.
_NOT_A_ROW = rf"{_DELIMITER_HINT}|#(\s|#|$)|[\s,;]*$"
# This matches a line in libsvm's sparse format, such as "+1 1:0.5 3:2".
_LIBSVM_LINE = r"\S+( +(qid|\d+):[-+.\de]+)+\s*"
# This matches a comma that cannot be part of a number, as in "a,1" or "7,45,1".
_COMMA_OUTSIDE_NUMBER = r"\D,|,\D|,\d+,(?!\d\d\d\b|\d\d,)"


class Dialect(NamedTuple):
    """How lines are split into cells. A space as the delimiter stands for any run of blanks."""

    delimiter: str
    is_given: bool = False  # Whether the user or the file named the delimiter.
    is_arff: bool = False  # Whether ARFF's rules split the lines, in place of the csv module's.


def split_rows(lines: Iterable[str], dialect: Dialect, first: int) -> Iterator[tuple[int, TextRow]]:
    """Yield each row that is not blank, with the number of its first line, counted from `first`.

    >>> list(split_rows(['a,"b\\n', 'c"\\n', "\\n", "1,2\\n"], Dialect(","), 1))
    [(1, ['a', 'b\\nc']), (4, ['1', '2'])]
    """
    if dialect.delimiter == " ":
        lines = map(str.strip, map(str.expandtabs, lines))
    reader = csv.reader(lines, delimiter=dialect.delimiter, skipinitialspace=True, strict=True)
    line = first
    try:
        for row in reader:
            if len(row) > COLUMN_LIMIT:
                raise LineError(line, f"past the limit of {COLUMN_LIMIT:,} columns")
            if any(map(str.strip, row)):
                yield line, row
            line = first + reader.line_num
    except csv.Error as error:
        raise LineError(line, f"a stray quote or an overlong cell ({error})") from None


def repair_row(row: TextRow, width: int, dialect: Dialect) -> TextRow:
    """Bring a row to `width` cells, if it differs only in the ways that typed tables often do.

    Those are trailing delimiters, and tabs that were doubled to line the columns up.

    >>> repair_row(["1", "2", ""], 2, Dialect(",")), repair_row(["1", "", "3"], 2, Dialect("\\t"))
    (['1', '2'], ['1', '3'])
    """
    if not "".join(row[width:]).strip():
        return row[:width]
    filled = list(filter(str.strip, row))
    return filled if dialect.delimiter == "\t" and len(filled) == width else row


def blank_comments(lines: Iterable[str]) -> Iterator[str]:
    """Replace the lines that are not rows by blank ones, so that the rest keep their numbers."""
    return ("\n" if re.match(_NOT_A_ROW, line) else line for line in lines)


def read_head(lines: Iterable[str], dialect: Dialect, first: int) -> dict[int, TextRow]:
    """Return the first rows, by line number.

    An error after the first row only ends the head early, since these lines may stop in the middle
    of a quoted cell. If the error is real, it is raised when the whole file is read.
    """
    rows = islice(split_rows(lines, dialect, first), HEAD_ROWS)
    head = dict(islice(rows, 1))
    if not head:
        raise DataError("there are no rows of data")
    with suppress(DataError):
        head.update(rows)
    return head


def commonest_width(rows: Iterable[TextRow]) -> int:
    """Return the commonest number of cells in a row. A tie goes to the larger number."""
    widths = sorted(map(len, rows), reverse=True)
    return max(widths, key=widths.count)


def detect_dialect(
    lines: list[str], delimiter: str | None, known_names: Collection[str]
) -> Dialect:
    """Return the dialect of the delimiter that is given, or else of the one that scores best."""
    if hint := re.match(_DELIMITER_HINT, "".join(lines[:1])):
        delimiter = delimiter or hint[1]
    if delimiter:
        delimiter = {"\\t": "\t", "tab": "\t", "space": " "}.get(delimiter, delimiter)
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise UsageError(f"the delimiter must be one character, not {delimiter!r}")
        return Dialect(delimiter, is_given=True)
    lines = list(islice(filter(str.strip, blank_comments(lines)), HEAD_ROWS))
    if not lines:
        raise DataError("there are no rows of data")
    # If two columns are expected, the file may hold just one of them. Splitting at tabs leaves
    # such cells as "1,5" and "May 2, 2024" whole.
    if len(known_names) == 2:
        is_one_name = fold(lines[0]).strip('"') in map(fold, known_names)
        if is_one_name or kind_of_cell(lines[-1]) == "date":
            return Dialect("\t")
    if all(re.fullmatch(_LIBSVM_LINE, line) for line in lines):
        raise DataError(
            f"this looks like libsvm's sparse format. Save it as CSV, or say {option('delimiter')}"
        )
    # Commas come first, so they win if nothing splits the lines.
    return max(map(Dialect, DELIMITER_SCORES), key=partial(score_dialect, lines))


def score_dialect(lines: list[str], dialect: Dialect) -> float:
    """Score a dialect by its rows of the usual length, and by its share of numbers and dates.

    >>> [score_dialect(["1,5;a", "3;b"], Dialect(mark)) for mark in ";, "]
    [2.5, 0.5, 0]
    """
    try:
        rows = read_head(lines, dialect, 1).values()
    except DataError:
        return 0
    split = [row for row in rows if len(row) > 1]
    if 2 * len(split) < len(rows):
        return 0
    width = commonest_width(split)
    regular = [row for row in split if len(repair_row(row, width, dialect)) == width]
    cells = [cell for row in regular[-SCORED_CELLS:] for cell in row[:SCORED_CELLS]]
    row_score = len(list(filter(kind_of_cell, cells))) / len(cells)
    # If every comma could be part of a number, then rows of equal length prove nothing.
    if dialect.delimiter != "," or re.search(_COMMA_OUTSIDE_NUMBER, "".join(lines)):
        row_score += DELIMITER_SCORES[dialect.delimiter]
    return len(regular) * row_score
