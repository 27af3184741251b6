# SPDX-License-Identifier: MIT
"""Write columns of numbers as base64, which is exact, compact and fast to read."""

import sys
from array import array
from binascii import a2b_base64, b2a_base64

from ..support.checks import Vector
from ..support.sequences import are_packed


def to_base64(column: Vector) -> list[str]:
    """Return a column's type and its text. Numbers are written little-endian.

    >>> to_base64(bytes([1, 2, 3]))
    ['uint8', 'AQID']
    """
    packed = are_packed([column])
    numbers = array("B" if packed else "d", column)
    if sys.byteorder == "big":
        numbers.byteswap()
    return ["uint8" if packed else "float64", b2a_base64(numbers, newline=False).decode()]


def from_base64(packed: list[str]) -> Vector:
    """Undo `to_base64`."""
    kind, text = packed
    if kind == "uint8":
        return a2b_base64(text)
    numbers = array("d", a2b_base64(text))
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers
