# SPDX-License-Identifier: MIT
"""The errors that pyknn raises. Catch `Error`, or `ValueError`, for all of them."""


class Error(ValueError):
    """The root of the family."""


class DataError(Error):
    """A file, a table or some points cannot be used as they are."""


class RowError(DataError):
    """One query has no answer. Its `args` are the row, counted from 0, and the problem."""

    def __str__(self) -> str:
        return "row {} of the queries: {}".format(*self.args)


class UsageError(Error):
    """A setting or a call makes no sense, whatever the data."""


class FitError(Error):
    """Gradient descent has no answer to give."""
