# SPDX-License-Identifier: MIT
"""Take a table of Python values apart: a data frame, or a list of dictionaries or of lists."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from ..support.checks import as_list
from ..support.errors import DataError, UsageError
from .kinds import DAY


def columns_of(rows: Any, names: Any) -> tuple[Sequence[Sequence[object]], Iterable[object] | None]:
    """Return the columns, or none if the rows are uneven; and their names, if they have any."""
    if hasattr(rows, "columns"):  # a frame's columns each have a type of their own
        if len(set(rows.columns)) < len(rows.columns):
            raise DataError("the frame has two columns of one name")
        columns = [rows[name].to_list() for name in rows.columns]
        return columns, rows.columns if names is None else names
    rows = as_list(rows, "the rows")
    if all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(chain.from_iterable(rows))
        rows = [map(row.get, names) for row in rows]
    if any(isinstance(row, (str, Mapping)) for row in rows):
        raise UsageError("give a table from read_table, or a list of rows")
    rows = [as_list(row, "a row") for row in rows]
    is_even = len(set(map(len, rows))) == 1
    return list(zip(*rows)) if is_even else [], names


def declared_categories(rows: Any) -> list[int]:
    """Return the places of the columns that a frame says are categories."""
    types = [str(dtype).lower() for dtype in getattr(rows, "dtypes", ())]
    return [place for place, name in enumerate(types) if name.startswith(("categor", "enum"))]


def row_names(rows: Any, count: int) -> list[str]:
    """Name the rows by their dates, if those are a frame's index, and otherwise by number."""
    if hasattr(getattr(rows, "index", None), "day_of_year"):
        return list(map(str, rows.index))
    return [f"row {row}" for row in range(count)]


def as_cell(value: Any) -> str:
    """Write a value as a file would hold it. A duration, like a date, counts days."""
    if hasattr(value, "total_seconds"):
        value = value.total_seconds() / DAY
    return "" if value is None else str(value).replace("\0", "")
