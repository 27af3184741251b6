# SPDX-License-Identifier: MIT
"""Find the rows that are in a category, in one column."""

from __future__ import annotations

from ..vectors import Vector, distinct
from .planes import slice_bits

MOST_KEPT = 256  # masks remembered for a column, which bounds the memory for a row


class Categories:
    """Numbers the categories, and keeps those numbers as planes.

    >>> bin(Categories([7, 3, 7, 5]).rows_in(7))
    '0b101'
    """

    def __init__(self, column: Vector) -> None:
        self.numbers = {value: number for number, value in enumerate(distinct(column))}
        self.everyone, bits = (1 << len(column)) - 1, (len(self.numbers) - 1).bit_length()
        self.kept: dict[float, int] = {}
        self.planes: list[int] = []
        for start in range(0, bits, 8):  # a byte at a time
            byte_of = {value: number >> start & 255 for value, number in self.numbers.items()}
            self.planes += slice_bits(bytes(map(byte_of.__getitem__, column)), bits - start)

    def rows_in(self, category: float) -> int:
        """Return the mask of rows whose number agrees with the category's in every bit."""
        if (rows := self.kept.get(category, 0)) or category not in self.numbers:
            return rows
        rows = self.everyone
        for bit, plane in enumerate(self.planes):
            rows = rows & plane if self.numbers[category] >> bit & 1 else rows ^ rows & plane
        if len(self.kept) < MOST_KEPT:
            self.kept[category] = rows
        return rows
