# SPDX-License-Identifier: MIT
"""Columns of numbers as base64, which needs no parsing of each, and keeps their very bits."""

import sys
from array import array
from binascii import a2b_base64, b2a_base64

from ..support.checks import Vector
from ..support.sequences import are_packed


def pack(column: Vector) -> list[str]:
    """Return a column's type and its text. Numbers are written little-endian.

    >>> pack(bytes([1, 2, 3]))
    ['uint8', 'AQID']
    """
    packed = are_packed([column])
    numbers = array("B" if packed else "d", column)
    if sys.byteorder == "big":
        numbers.byteswap()
    return ["uint8" if packed else "float64", b2a_base64(numbers, newline=False).decode()]


def unpack(packed: list[str]) -> Vector:
    """Undo `pack`."""
    kind, text = packed
    if kind == "uint8":
        return a2b_base64(text)
    numbers = array("d", a2b_base64(text))
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers
