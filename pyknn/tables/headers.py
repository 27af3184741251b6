# SPDX-License-Identifier: MIT
"""Is the first row a header? It is if it has words above columns of numbers or dates."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import chain, starmap

from ..support.errors import DataError
from ..support.text import fold
from .columns import stands_for_no_number, tidy
from .kinds import kind_of_cell, unit_of
from .rows import Row

TARGET_NAMES = ("label", "class", "target")
JUDGED_ROWS = 12  # that show a column's kind
JUDGED_COLUMNS = 50
EARLIEST_YEAR = 1000


def is_header(first: Row, body: Sequence[Row], known: Collection[str], line: int) -> bool:
    """Decide whether the first row names the columns. `known` are names that we expect.

    >>> is_header(["x", "y"], [["1", "2"]], (), 1), is_header(["1", "a"], [["2", "b"]], (), 1)
    (True, False)
    """
    columns = list(zip(*body)) or [()] * len(first)
    novel = [cell for cell, column in zip(first, columns) if cell not in column]
    names = {*map(fold, known), *TARGET_NAMES}
    if any(fold(cell) in names and not kind_of_cell(cell) for cell in novel):
        return True
    words, values = [], []  # the cells above numbers and dates that are unlike them, and like them
    for cell, column in zip(first[:JUDGED_COLUMNS], columns):
        kinds = [kind_of_cell(other) for other in column[-JUDGED_ROWS:] if _is_filled(other)]
        usual = max(kinds, key=kinds.count, default="")
        if usual and kind_of_cell(cell) == usual:
            values.append((cell, column))
        elif usual and _is_filled(cell):
            words.append(cell)
    if not words and not values:  # all text: a header's cells and units do not come up again
        units = set(map(unit_of, chain(*body[-1:]))) - {""}
        is_data = any(kind_of_cell(cell) or unit_of(cell) in units for cell in first)
        return len(novel) == len(first) and not is_data and not known
    # Frames and yearly figures have headers that count: 0, 1, 2 or 2019, 2020.
    numbers = [int(cell) for cell, _ in values if re.fullmatch(r"\d{1,4}", cell)]
    rising = len(numbers) == len(values) > 1 and numbers == sorted(set(numbers))
    counting = rising and numbers[-1] - numbers[0] == len(numbers) - 1
    if words:
        mistyped = words[0][0].isdigit() and len(novel) < len(first)
        if (counting or not values) and not mistyped:
            return True
        raise DataError(
            f"line {line}, column {first.index(words[0]) + 1}: {words[0]!r:.60} is unlike the "
            "cells below it, but its row looks like data. Say --header or --no-header"
        )
    if counting and first[:2] == ["", "0"] and len(set(columns[0])) == len(body):
        return True  # they stand beside a frame's row names
    from_frame = counting and numbers[:3] == [0, 1, 2]
    if from_frame and all("." in "".join(column) for column in columns[:2]):
        return True
    if not rising or not all(starmap(_stands_apart, values)):
        return False
    if from_frame or (counting and numbers[0] > EARLIEST_YEAR):
        return True
    raise DataError(f"line {line}: is it a header of numbers? Say --header or --no-header")


def _is_filled(cell: str) -> bool:
    return not stands_for_no_number(tidy(cell))


def _stands_apart(cell: str, column: Sequence[str]) -> bool:
    """Say whether a number is farther from those below it than they are from each other."""
    values = [float(other) for other in column if re.fullmatch(r"-?\d*\.?\d+", other)]
    if len(values) <= 3:
        return False
    spread = max(values) - min(values)
    return not min(values) - spread <= float(cell) <= max(values) + spread
