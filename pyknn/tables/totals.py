# SPDX-License-Identifier: MIT
"""A row of totals is no example, and its huge numbers would spoil any fit."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import filterfalse, islice
from math import fsum, isclose, isnan

from ..support.errors import DataError
from .table import Table, where

TOTALLED_ROWS = 20  # above a last row of sums, before it is totals without saying so
FEW_ROWS = 5  # fewer may add up by chance in one column
TOTALLED_COLUMNS = 8  # that are checked
LABEL_COLUMNS = 3  # the first few, in which a row other than the last may say so
ROUNDED = 1e-4  # how far a total may be from the sum, as cells are rounded for show
_SAYS_SO = r"(?i)\b(sub)?(totals?|sums?)\b|^all$"


def without_totals(table: Table) -> Table:
    """Skip a last row whose numbers are the sums of their columns, if that is no accident."""
    if table.shape:
        return table
    last = len(table) - 1
    says_so = any(re.search(_SAYS_SO, cell) for cell in table.last_row())
    beyond_chance = says_so or (last >= TOTALLED_ROWS and all(_sums(table, last)))
    if beyond_chance and _holds_totals(table, last):
        table = table.without_last_row(f"skipped the totals on {where(table.origins[last])}")
    _refuse_inner_totals(table)
    return table


def _refuse_inner_totals(table: Table) -> None:
    """Totals above or among the rows come with others, such as averages, that we cannot tell."""
    for place, pieces in enumerate(table.pieces[:LABEL_COLUMNS]):
        text = "".join(piece for piece in pieces if isinstance(piece, str)).lower()
        if "total" in text or "sum" in text:  # far quicker than looking at each cell
            rows = (row for row, cell in enumerate(table.cells(place)) if re.search(_SAYS_SO, cell))
            row = next(rows, None)
            if row is not None and _holds_totals(table, row):
                advice = "Delete all such rows; or if it is data, reword this cell"
                raise table.error(row, place, f"this row holds the totals of others. {advice}")


def _holds_totals(table: Table, row: int) -> bool:
    """Not all of its numbers need be sums. There may be a mean or a year among them."""
    sums = list(islice(_sums(table, row), TOTALLED_COLUMNS))
    return any(sums) and (row >= FEW_ROWS or sum(sums) >= len(sums) / 2)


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
