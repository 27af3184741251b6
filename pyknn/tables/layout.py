# SPDX-License-Identifier: MIT
"""Work out from the first lines of a file how it is laid out: delimiter, titles and header."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress

from ..errors import DataError
from .cells import TARGET_NAMES, clean, fold, is_numeric, number

Row = list[str]


def commonest_width(rows: Sequence[Row]) -> int:
    """Return the usual number of cells in a row; of two equally usual, the larger."""
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def guess_delimiter(lines: Sequence[str], known: Collection[str] = ()) -> str:
    """Choose the delimiter that cuts the most lines alike; of two, the one that frees more
    numbers. A space stands for any run of blanks. `known` are names that we expect.

    >>> guess_delimiter(["1,5;2,5;a", "3;4;b"]), guess_delimiter(["1  2 a", "3 4   b"])
    (';', ' ')
    """
    best, most = "", (0, 0)
    for delimiter in "\t;,|":
        with suppress(csv.Error):
            rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
            if (cut := [row for row in rows if len(row) > 1]) and 2 * len(cut) >= len(rows):
                alike = list(map(len, cut)).count(commonest_width(cut))
                if (merit := (alike, sum(map(is_numeric, cut[-1][:50])))) > most:
                    best, most = delimiter, merit
    if len(known) == 2 and lines and fold(lines[0]).strip('"') in map(fold, known):
        return "\t"  # the header of a single column, whatever its cells hold
    words = [line.split() for line in lines]
    if commonest_width(words) < 2:
        return best or ","
    with_commas = (word for row in words[len(words) // 2 :] for word in row if "," in word)
    if not best or (best == "," and all(map(is_numeric, with_commas))):  # as in "1,5 2,5 a"
        return " "
    return best


def table_width(rows: Sequence[Row], least: int) -> int:
    """Return the number of columns, not counting those that only trailing separators make."""
    width = commonest_width(rows)
    while width > max(1, least) and not any(
        "".join(row[width - 1 : width]).strip() for row in rows
    ):
        width -= 1
    return width


def count_titles(rows: Sequence[Row], width: int) -> int:
    """Count the lines of text above the table: those that hold fewer cells, or more.

    A spreadsheet pads a title out with separators, so a line that ends in empty cells is a
    title too, if it has one cell or if a header comes after it.
    """
    titles = 0
    for place, row in enumerate(rows[:-1]):
        if number(row[0].replace(",", ".")) is not None and row[0].strip():
            break
        filled = sum(1 for cell in row if cell.strip())
        if len(row) != width or filled == 1 < width - 1:
            titles = place + 1
        elif not row[-1].strip() and any(map(_is_all_text, rows[place + 1 : place + 4])):
            if filled == 1 or any(map(is_numeric, rows[-1])):
                titles = place + 1
        else:
            break
    return titles


def may_be_ragged(title: Row, width: int) -> bool:
    """Say whether a title with no header under it could as well be a row or a header."""
    one_word = len(title) == 1 == len(title[0].split())
    return (one_word or abs(len(title) - width) == 1 < len(title)) and "#" not in title[0]


def _is_all_text(row: Row) -> bool:
    return all(clean(cell) and not is_numeric(cell) for cell in row[1:])


def over_numbers(first: Row, body: Sequence[Row]) -> list[str]:
    """Return the filled cells of a row that stand above columns of numbers."""
    cells = []
    for cell, column in zip(first, zip(*body[-12:])):
        filled = [other for other in column if number(other) == number(other)]
        if clean(cell) and 2 * sum(map(is_numeric, filled)) > len(filled):
            cells.append(cell)
    return cells


def has_header(first: Row, body: Sequence[Row], known: Collection[str], line: int) -> bool:
    """Decide whether the first row names the columns. `known` are names that we expect.

    >>> has_header(["x", "y"], [["1", "2"]], (), 1), has_header(["1", "a"], [["2", "b"]], (), 1)
    (True, False)
    """
    novel = [cell for place, cell in enumerate(first) if all(row[place] != cell for row in body)]
    names = {*map(fold, known), *TARGET_NAMES}
    if any(fold(cell) in names and number(cell) is None for cell in novel):
        return True
    cells = over_numbers(first, body)
    words = [cell for cell in cells if number(cell.replace(",", ".")) is None]
    # Frames and yearly figures have headers that count: 0, 1, 2 or 2019, 2020.
    whole = [int(cell) for cell in cells if re.fullmatch(r"\d{1,4}", cell)]
    counting = len(whole) > 1 and whole == list(range(whole[0], whole[0] + len(whole)))
    if not cells:  # all text: a header's cells do not come up again below it
        return len(novel) == len(first) and not any(map(is_numeric, first)) and not known
    if not words:
        rising = len(whole) == len(cells) > 1 and whole == sorted(set(whole))
        if not (rising and _stand_apart(first, body)):
            return False
        if counting and (whole[:3] == [0, 1, 2] or whole[0] > 1000):
            return True
        raise DataError(f"line {line}: is it a header of numbers? Say --header or --no-header")
    dressed = (number(cell) is None and is_numeric(cell) for row in body[:12] for cell in row)
    if all(map(is_numeric, words)) and any(dressed):
        return False  # numbers with units or separators, to be refused later as such
    mistyped = words[0][0].isdigit() and len(novel) < len(first)
    if (len(words) == len(cells) or counting) and not mistyped:
        return True
    raise DataError(
        f"line {line}, column {first.index(words[0]) + 1}: {words[0]!r:.60} is not a number, "
        "but its row looks like data. Correct it, or say --header"
    )


def _stand_apart(first: Row, body: Sequence[Row]) -> bool:
    """Say whether a row's numbers are all far from those below, or count 0, 1, 2 over fractions."""
    far, over_fractions = [], []
    for cell, column in zip(first, zip(*body)):
        values = [x for x in map(number, column) if x is not None and x == x]
        if cell.isdecimal() and values:
            low, high = min(values), max(values)
            far.append(not 2 * low - high <= float(cell) <= 2 * high - low and len(values) > 3)
            over_fractions.append("." in "".join(column))
    numbered = first[:3] == ["0", "1", "2"] and all(over_fractions[:2]) and bool(over_fractions)
    return numbered or (len(far) > 1 and all(far))


def uses_decimal_commas(rows: Sequence[Row], delimiter: str) -> bool | None:
    """Say whether "1,234" is a little over one. None leaves it to each column.

    Between semicolons it is. Elsewhere it could be over a thousand, unless the file also
    has a number like "1,5".
    """
    fraction = r"[-+]?\d+,\d+([eE][-+]?\d+)?"
    if delimiter != ";":
        fraction = r"(?![-+]?[1-9]\d{0,2},\d{3}$)" + fraction
    if any(re.fullmatch(fraction, cell.strip()) for row in rows for cell in row if "," in cell):
        return True
    return None if delimiter == ";" else False
