# SPDX-License-Identifier: MIT
"""Header detection: does the first row name the columns, or is it data?

The main sign of a header is words above columns of numbers or dates. In a table of nothing but
text, the sign is that no name occurs again. Where the signs conflict, the user is asked.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import chain, starmap

from ..support.text import fold
from .ambiguity import is_outlier
from .columns import is_missing_number, tidy
from .dialects import TextRow
from .kinds import kind_of_cell, unit_of
from .problems import LineError, say_either

# A column with one of these names is the default target, so a row that has one is a header.
TARGET_NAMES = ("label", "class", "target")
# This many cells of a column are enough to show whether it holds numbers or dates.
COMPARED_ROWS = 12
# This many cells of the first row are compared with the cells below them.
COMPARED_COLUMNS = 50
# Consecutive numbers in a header are taken to be years if they are above this.
EARLIEST_YEAR = 1000
# This matches the start of the header that pandas gives by default, with or without row names.
_PANDAS_HEADER = r"0,1,2|,0,1"


def is_header(
    top: TextRow, body: Sequence[TextRow], known_names: Collection[str], line: int
) -> bool:
    """Decide whether the top row names the columns, or raise an error if that is ambiguous.

    >>> is_header(["x", "y"], [["1", "2"]], (), 1), is_header(["1", "a"], [["2", "b"]], (), 1)
    (True, False)
    """
    columns = list(zip(top, *body))
    # A name does not usually occur again as a value in its own column.
    unrepeated = [cell for cell, *below in columns if cell not in below]
    expected = {*map(fold, known_names), *TARGET_NAMES}
    if any(fold(cell) in expected and not kind_of_cell(cell) for cell in unrepeated):
        return True
    all_unrepeated = unrepeated == top
    alike, unlike = _compare_with_columns(columns)
    if not alike and not unlike:
        # In a table of text, the top row is data if it has a number, or a unit of the last row.
        units = set(map(unit_of, chain(*body[-1:]))) - {""}
        is_data = any(kind_of_cell(cell) or unit_of(cell) in units for cell in top)
        return all_unrepeated and not is_data and not known_names
    numbers = [cell for cell, _ in alike]
    # Consecutive numbers may be names too: years, or the 0, 1, 2 that pandas gives by default.
    are_names = _are_consecutive(numbers)
    if unlike:
        doubtful = unlike[0]
        is_mistyped_number = doubtful[0].isdigit() and not all_unrepeated
        if (are_names or not alike) and not is_mistyped_number:
            return True
    elif are_names and re.match(_PANDAS_HEADER, ",".join(top)) and _is_from_pandas(columns):
        return True
    elif len(alike) > 1 and all(starmap(_stands_apart, alike)) and _are_rising(numbers):
        if are_names and int(numbers[0]) > EARLIEST_YEAR:
            return True
        # These may be names such as wavelengths, or they may be an unusual row of data.
        doubtful = numbers[0]
    else:
        return False
    raise LineError(
        f"{line}, column {top.index(doubtful) + 1}",
        f"{doubtful!r:.60} is unlike the cells below it. Is its row a header? "
        + say_either("header", True, False),
    )


def _are_consecutive(cells: TextRow) -> bool:
    """Say whether two or more cells are whole numbers that count up by one."""
    first = int(cells[0]) if len(cells) > 1 and re.fullmatch(r"\d{1,4}", cells[0]) else None
    return first is not None and cells == list(map(str, range(first, first + len(cells))))


def _are_rising(numbers: TextRow) -> bool:
    return numbers == sorted(set(numbers), key=float)


def _is_from_pandas(columns: Sequence[Sequence[str]]) -> bool:
    """Say whether a row of 0, 1, 2 starts above unique row names, or else is above fractions."""
    first = columns[0]
    if not first[0]:
        return len(set(first)) == len(first)
    return all("." in "".join(column) for column in columns[:2])


def _compare_with_columns(
    columns: Sequence[Sequence[str]],
) -> tuple[list[tuple[str, TextRow]], TextRow]:
    """Sort the top cells of the columns of numbers or dates by whether they are of that kind too.

    Return those that are, each with the cells below it, and then those that are not.
    """
    alike, unlike = [], []
    for cell, *below in columns[:COMPARED_COLUMNS]:
        kinds = list(map(kind_of_cell, filter(_has_value, below[-COMPARED_ROWS:])))
        if usual_kind := max(kinds, key=kinds.count, default=""):
            if kind_of_cell(cell) == usual_kind:
                alike.append((cell, below))
            elif _has_value(cell):
                unlike.append(cell)
    return alike, unlike


def _has_value(cell: str) -> bool:
    return not is_missing_number(tidy(cell))


def _stands_apart(cell: str, below: Sequence[str]) -> bool:
    """Say whether a whole number is farther from those below it than they are from each other."""
    values = [float(other) for other in below if re.fullmatch(r"-?\d*\.?\d+", other)]
    return cell.isdecimal() and is_outlier(float(cell), values, ranges=1, fewest=4)
