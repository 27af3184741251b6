# SPDX-License-Identifier: MIT
"""A row of totals is no example, and its huge numbers would spoil any fit."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import filterfalse, islice
from math import fsum, isclose, isnan

from ..support.errors import DataError
from ..support.text import fold
from .table import Table, where

TOTALLED_ROWS = 20  # above a last row of sums, before it is totals without saying so
TOTALLED_COLUMNS = 8  # that are checked
ROUNDED = 1e-4  # how far a total may be from the sum, as cells are rounded for show


def without_totals(table: Table) -> Table:
    """Skip a last row whose numbers are the sums of their columns, if that is no accident."""
    if table.shape:
        return table
    last = len(table) - 1
    says_so = re.search(r"\b(sub)?(totals?|sums?)\b", fold(" ".join(table.last_row())))
    beyond_chance = says_so or (last >= TOTALLED_ROWS and all(_sums(table, last)))
    if beyond_chance and _holds_totals(table, last):
        return table.without_last_row(f"skipped the totals on {where(table.origins[last])}")
    return table


def refuse_totals(table: Table) -> None:
    """Totals above or among the rows come with others, such as averages, that we cannot tell."""
    if any("total" in piece.lower() for piece in table.pieces[0] if isinstance(piece, str)):
        row = ["total" in cell.lower() for cell in table.cells(0)].index(True)
        if _holds_totals(table, row):
            advice = "Delete all such rows; or if it is data, say --categorical 1"
            raise table.error(row, 0, f"this row holds the totals of others. {advice}")


def _holds_totals(table: Table, row: int) -> bool:
    """Half of its numbers must be sums. There may be a mean or a year among them."""
    sums = list(islice(_sums(table, row), TOTALLED_COLUMNS))
    return sum(sums) >= max(1, len(sums) / 2)


def _sums(table: Table, row: int) -> Iterator[bool]:
    """Say of each number in a row, but 0, whether it is the sum of all above it or all below."""
    for place in range(len(table.names)):
        with suppress(DataError, OverflowError):  # a column that cannot be read says nothing
            kind, values, _ = table.column(place)
            if kind.name == "number" and abs(values[row]) > 0:
                yield _is_sum(values[row], values[:row]) or _is_sum(values[row], values[row + 1 :])


def _is_sum(value: float, parts: Sequence[float]) -> bool:
    total = fsum(filterfalse(isnan, parts))
    return isclose(total, value, rel_tol=ROUNDED) and total not in list(parts)
