# SPDX-License-Identifier: MIT
"""Find rows of totals, which spreadsheets often add.

Such a row is not an observation, and its large numbers would be outliers in any fit.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import filterfalse, islice
from math import fsum, isclose, isnan

from ..support.errors import DataError
from .kinds import CATEGORY, LONGEST_CELL
from .storage import pack_cells, unpack_cells
from .table import Table, where

# A last row of sums with this many rows above it is no coincidence, even if it has no label.
ROWS_FOR_UNLABELLED_TOTALS = 20
# With this many rows above a labelled row, one sum is enough. Fewer rows may add up by chance.
ROWS_FOR_ONE_TOTAL = 5
# Only this many of a row's numbers are compared with the sums of their columns.
SUMMED_COLUMNS = 8
# In a row other than the last, a label such as "Total" is looked for in this many first cells.
LABEL_COLUMNS = 3
# A total may differ from the true sum by this share, because cells are rounded for display.
TOTAL_TOLERANCE = 1e-4
# This matches the label of a row of totals, in one cell or in cells joined by NUL. A whole cell
# of "All" is what a pandas pivot table writes.
_TOTAL_LABEL = r"(?i)\b(sub)?(totals?|sums?)\b|(?<![^\0])all(?![^\0])"


def without_totals(table: Table) -> Table:
    """Skip a last row of totals, with a note, and refuse totals in any other row."""
    if table.shape:
        return table
    last = len(table) - 1
    # Only the end of each column is unpacked, which is far quicker than unpacking all of it.
    last_cells = [unpack_cells(packed[-LONGEST_CELL:])[-1] for packed in table.packed]
    is_labelled = any(re.search(_TOTAL_LABEL, cell) for cell in last_cells)
    is_likely = is_labelled or (last >= ROWS_FOR_UNLABELLED_TOTALS and all(_are_sums(table, last)))
    if is_likely and _holds_totals(table, last):
        table = Table(
            table.source,
            table.header,
            [pack_cells(unpack_cells(packed)[:-1]) for packed in table.packed],
            table.origins[:last],
            table.conventions,
            [*table.notes, f"skipped the totals on {where(table.origins[last])}"],
            given=[column[:last] for column in table.given],
        )
    _refuse_inner_totals(table)
    return table


def _refuse_inner_totals(table: Table) -> None:
    """Refuse totals above or among the rows.

    Skipping them would not be enough: other rows, such as averages, often come with them.
    """
    for position, packed in enumerate(table.packed[:LABEL_COLUMNS]):
        text = packed.lower() if isinstance(packed, str) else ""
        # Looking for the plain words first is far quicker, and rules out most columns.
        if ("total" in text or "sum" in text) and (label := re.search(_TOTAL_LABEL, text)):
            row = text.count("\0", 0, label.start())
            if _holds_totals(table, row):
                column = table.column(position, CATEGORY)
                raise table.error(
                    column,
                    column.values[row],
                    "marks a row that holds the totals of others. "
                    "Delete all such rows; or if it is data, reword this cell",
                )


def _holds_totals(table: Table, row: int) -> bool:
    """Say whether enough of a row's numbers are sums. The others may be means, or years."""
    are_sums = list(islice(_are_sums(table, row), SUMMED_COLUMNS))
    return any(are_sums) and (row >= ROWS_FOR_ONE_TOTAL or sum(are_sums) >= len(are_sums) / 2)


def _are_sums(table: Table, row: int) -> Iterator[bool]:
    """Say of each number in a row, except 0, whether it sums all the rows above or all below."""
    for position in range(len(table.names)):
        with suppress(DataError, OverflowError):  # A column that cannot be read is no evidence.
            column = table.column(position)
            values = column.values
            if column.kind.name == "number" and abs(value := values[row]) > 0:
                yield _is_sum(value, values[:row]) or _is_sum(value, values[row + 1 :])


def _is_sum(value: float, parts: Sequence[float]) -> bool:
    """Say whether a value is the sum of some parts, and not merely a repeat of one of them."""
    total = fsum(filterfalse(isnan, parts))
    return isclose(total, value, rel_tol=TOTAL_TOLERANCE) and total not in list(parts)
