# SPDX-License-Identifier: MIT
"""The errors that pyknn raises. Catch `Error`, or `ValueError`, for all of them."""

from contextvars import ContextVar
from typing import Callable


class Error(ValueError):
    """The base class of all of pyknn's errors."""


class DataError(Error):
    """A file, a table or some points cannot be used as they are."""


class RowError(DataError):
    """One query has no prediction. Its `args` are the row, counted from 0, and the problem."""

    def __str__(self) -> str:
        return "row {} of the queries: {}".format(*self.args)


class UsageError(Error):
    """A setting or a call makes no sense, whatever the data."""


class FitError(Error):
    """Gradient descent found no usable parameters."""


class ConvergenceWarning(UserWarning):
    """Gradient descent stopped before it reached a minimum of the cost."""


def _as_keyword(name: str, value: object) -> str:
    return f"{name}=" if value is None else f"{name}={value!r}"


# Writes a setting for `option`. The command line puts in a function that writes its flag.
option_writer: ContextVar[Callable[[str, object], str]] = ContextVar("option", default=_as_keyword)


def option(name: str, value: object = None) -> str:
    """Write a setting as the user would type it, for a message that gives advice.

    >>> option("date_order", "dmy"), option("missing")
    ("date_order='dmy'", 'missing=')
    """
    return option_writer.get()(name, value)
