# SPDX-License-Identifier: MIT
"""Check the settings and data that callers pass in, so that the rest of the code can trust them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence, Sized
from math import isfinite
from typing import Any

from .errors import DataError, UsageError

Vector = Sequence[float]
Rows = Iterable[Iterable[float]]

# The largest size of a regression target. The square of a larger one could overflow.
LARGEST_TARGET = 1e100
# Looking a number up here turns 7.0 into 7, and fails if the number does not fit in a byte.
BYTE = {value: value for value in range(256)}


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse a setting that is not one of its choices."""
    if not isinstance(value, str) or value not in choices:
        raise UsageError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def check_count(name: str, value: object, least: int = 1) -> int:
    """Return a whole-number setting as an int, or refuse it."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or value.__index__() < least:
        raise UsageError(f"{name} must be a whole number of {least} or more, not {value!r}")
    return int(value.__index__())


def check_size(name: str, value: float, zero: bool = True) -> float:
    """Return a setting as a float if it is finite and positive, or is 0 where `zero` allows."""
    if not are_finite([value]) or not 0 <= value < 1e100 or not (value or zero):
        raise UsageError(f"{name} must be a number {'from' if zero else 'above'} 0, not {value!r}")
    return float(value)


def check_k(k: object, rows: int) -> int:
    """Refuse a k that the training rows cannot supply."""
    k = check_count(f"with {rows:,} training rows, k", k)
    if k > rows:
        raise DataError(f"k is {k}, but there are only {rows:,} training rows")
    return k


def check_pairs(points: Sized, targets: Sized, what: str = "targets") -> None:
    """Refuse training data unless there are some points, each with one target or id."""
    if not points:
        raise DataError("there are no points to learn from")
    if len(targets) != len(points):
        raise DataError(f"there are {len(points)} points, but {len(targets)} {what}")


def check_width(query: int, training: int) -> None:
    """Refuse a query of another length than the training points."""
    if query != training:
        raise DataError(f"a query has {query} numbers, but the training points have {training}")


def are_finite(values: Iterable[float]) -> bool:
    """Say whether some values are all numbers, and none is infinite or NaN."""
    try:
        return all(map(isfinite, values))
    except (TypeError, ValueError, OverflowError):
        return False


def as_list(values: object, what: str) -> list[Any]:
    """Return the items of any iterable, or of an array or a frame, as plain values."""
    if hasattr(values, "toarray"):
        raise DataError(f"{what} are a sparse matrix, which is not supported: call toarray()")
    if hasattr(values, "__array__"):
        values = values.__array__().tolist()
    if isinstance(values, (dict, set)) or not isinstance(values, Iterable):
        raise DataError(f"{what} must be a sequence, not {values!r:.60}")
    return list(values)


def as_vector(values: Iterable[float]) -> Vector:
    """Return finite numbers, as bytes if they all fit (see sequences.py), or else as floats."""
    if not isinstance(values, (list, tuple)):
        values = as_list(values, "a point")
    try:
        return bytes(map(BYTE.__getitem__, values))
    except (KeyError, TypeError):
        if are_finite(values):
            return tuple(map(float, values))
    wrong = next(value for value in values if not are_finite([value]))
    raise DataError(f"{wrong!r:.60} is not a finite number")


def as_rows(points: Rows) -> list[Vector]:
    """Check that points are rows of finite numbers, all of one length.

    >>> as_rows([[0], [float("nan")]])
    Traceback (most recent call last):
    pyknn.support.errors.DataError: row 1 of the points: nan is not a finite number
    """
    rows: list[Vector] = []
    try:
        for values in as_list(points, "the points"):
            row = as_vector(values)
            if not row:
                raise DataError("it has no numbers")
            if rows and len(row) != len(rows[0]):
                raise DataError(f"it has {len(row)} numbers, not {len(rows[0])}")
            rows.append(row)
    except DataError as error:
        raise DataError(f"row {len(rows)} of the points: {error}") from None
    if len(set(map(type, rows))) > 1:  # Equal rows compare equal only if they have one type.
        return [tuple(map(float, row)) for row in rows]
    return rows


def as_column(values: Iterable[object], what: str) -> list[Any]:
    """Return one value for each row. They may come as an array or a frame of one column."""
    column = as_list(values, what)
    if getattr(values, "shape", ())[1:] == (1,):
        return [value for [value] in column]
    return column


def as_labels(values: Iterable[object]) -> list[Any]:
    """Check that no label is missing, and that the labels can be sorted."""
    labels = as_column(values, "the labels")
    try:
        classes = set(labels)
        for label in classes:
            if label is None or label != label:
                raise DataError(f"row {labels.index(label)} of the labels is {label!r}")
        sorted(classes)
    except TypeError as error:
        raise DataError(f"labels must be all text or all numbers ({error})") from None
    return labels


def as_targets(values: Iterable[object]) -> list[float]:
    """Check that regression targets are plain numbers, small enough to be squared."""
    targets = as_column(values, "the targets")
    if are_finite(targets) and max(map(abs, targets), default=0) <= LARGEST_TARGET:
        return list(map(float, targets))
    row = next(n for n, y in enumerate(targets) if not are_finite([y]) or abs(y) > LARGEST_TARGET)
    problem = f"{targets[row]!r:.60} is not a number within {LARGEST_TARGET:g} of zero"
    raise DataError(f"row {row} of the targets: {problem}")
