# SPDX-License-Identifier: MIT
"""Header detection: does the first row name the columns, or is it data?

The main sign of a header is words above columns of numbers or dates. A table of nothing but text,
and a header of numbers, each need a rule of their own.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import chain, starmap

from ..support.text import fold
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
    # Numbers may be names too, if they rise from left to right: 0, 1, 2 or 2019, 2020.
    numbers = [int(cell) for cell, _ in alike if re.fullmatch(r"\d{1,4}", cell)]
    rising = len(numbers) == len(alike) > 1 and numbers == sorted(set(numbers))
    consecutive = rising and numbers[-1] - numbers[0] == len(numbers) - 1
    if unlike:
        word = unlike[0]
        is_mistyped_number = word[0].isdigit() and not all_unrepeated
        if (consecutive or not alike) and not is_mistyped_number:
            return True
        raise LineError(
            f"{line}, column {top.index(word) + 1}",
            f"{word!r:.60} is unlike the cells below it, but its row looks like data. "
            + say_either("header", True, False),
        )
    # pandas names columns 0, 1, 2 by default, and puts an empty name above its unique row names.
    if consecutive and top[:2] == ["", "0"] and len({row[0] for row in body}) == len(body):
        return True
    counts_from_zero = consecutive and numbers[:3] == [0, 1, 2]
    if counts_from_zero and all("." in "".join(below) for _, *below in columns[:2]):
        return True
    if not rising or not all(starmap(_is_outlier, alike)):
        return False
    if counts_from_zero or (consecutive and numbers[0] > EARLIEST_YEAR):
        return True
    raise LineError(line, f"is it a header of numbers? {say_either('header', True, False)}")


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


def _is_outlier(cell: str, below: Sequence[str]) -> bool:
    """Say whether a number is farther from those below it than they are from each other."""
    values = [float(other) for other in below if re.fullmatch(r"-?\d*\.?\d+", other)]
    if len(values) <= 3:
        return False
    spread = max(values) - min(values)
    return not min(values) - spread <= float(cell) <= max(values) + spread
