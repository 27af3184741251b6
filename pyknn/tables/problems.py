# SPDX-License-Identifier: MIT
"""Errors found by code that sees only part of a file. A caller adds the rest of the location."""

from __future__ import annotations

from ..support.errors import DataError, option


class LineError(DataError):
    """A line of a file cannot be read. The `args` are where it is and what is wrong with it."""

    def __str__(self) -> str:
        return "line {}: {}".format(*self.args)


class CellError(DataError):
    """A cell of a column cannot be read. The `args` are its text and what is wrong with it."""


def say_either(name: str, first: object, second: object) -> str:
    """Ask the user to choose between two values of an option.

    >>> say_either("header", True, False)
    'Say header=True or header=False'
    """
    return f"Say {option(name, first)} or {option(name, second)}"
