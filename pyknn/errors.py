# SPDX-License-Identifier: MIT
"""The errors that pyknn raises. Catch `Error`, or `ValueError`, for all of them."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any


class Error(ValueError):
    """The root of the family."""


class DataError(Error):
    """A file, a table or some points cannot be used as they are."""


class UsageError(Error):
    """A setting or a call makes no sense, whatever the data."""


class FitError(Error):
    """Gradient descent has no answer to give."""


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse a setting that is not one of its choices."""
    if not isinstance(value, str) or value not in choices:
        raise UsageError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def check_count(name: str, value: object, least: int = 1) -> int:
    """Return a whole-number setting as an int, or refuse it."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or value.__index__() < least:
        raise UsageError(f"{name} must be a whole number of {least} or more, not {value!r}")
    return int(value.__index__())


def check_size(name: str, value: Any, zero: bool = True) -> float:
    """Return a setting that must be a finite number, and not negative, or refuse it."""
    if not hasattr(value, "__float__") or not 0 <= value < 1e100 or not (value or zero):
        raise UsageError(f"{name} must be a number {'from' if zero else 'above'} 0, not {value!r}")
    return float(value)
