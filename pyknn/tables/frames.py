# SPDX-License-Identifier: MIT
"""Take apart a table of Python values: a data frame, or a list of dictionaries or of lists.

Frames from pandas and polars are recognised by their attributes, so neither has to be installed.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from ..support.checks import as_list
from ..support.errors import DataError, UsageError
from .dates import DAY
from .kinds import CATEGORY, Kind


def columns_of(
    rows: Any, names: Iterable[object] | None
) -> tuple[Sequence[Sequence[object]], Iterable[object] | None]:
    """Return the columns and their names, if they have any. Ragged rows give no columns."""
    if hasattr(rows, "columns"):  # A frame is read by column, since each has a type of its own.
        try:
            columns = [rows[name].to_list() for name in rows.columns]
        except (TypeError, AttributeError):
            raise DataError(
                "a frame must be a DataFrame of pandas or polars, without two columns of one name. "
                "Call collect() on a lazy frame, or to_pylist() on a pyarrow table"
            ) from None
        return columns, rows.columns if names is None else names
    rows = as_list(rows, "the rows")
    if all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(chain(*rows))
        rows = [map(row.get, names) for row in rows]
    if any(isinstance(row, (str, Mapping)) for row in rows):
        raise UsageError("give a table from read_table, or a list of rows")
    rows = [as_list(row, "a row") for row in rows]
    is_ragged = len(set(map(len, rows))) > 1
    return [] if is_ragged else list(zip(*rows)), names


def declared_kinds(rows: object) -> dict[int, Kind]:
    """Return the kinds that a frame declares, by position. Only categories need declaring."""
    return {
        position: CATEGORY
        for position, dtype in enumerate(getattr(rows, "dtypes", ()))
        if str(dtype).lower().startswith(("categor", "enum"))
    }


def row_names(rows: Any, count: int) -> list[str]:
    """Name the rows by their dates, if those are a frame's index, and otherwise by number."""
    if hasattr(getattr(rows, "index", None), "day_of_year"):
        return list(map(str, rows.index))
    return [f"row {row}" for row in range(count)]


def as_cell(value: object) -> str:
    """Write a value as a file would hold it. A duration, like a date, is counted in days."""
    if hasattr(value, "total_seconds"):
        value = value.total_seconds() / DAY
    return "" if value is None else str(value).replace("\0", "")
