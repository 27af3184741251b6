# SPDX-License-Identifier: MIT
"""A bit-sliced index for categorical columns finds the rows whose category is not the query's.

The categories are numbered, and the numbers are stored as bit planes, so 10,000 categories take
only 14 masks. A row is in another category than the query if any bit of their numbers differs.
"""

from __future__ import annotations

from ..support.checks import Vector
from ..support.sequences import distinct_values
from .planes import Product

# For each categorical column, the least difference that a mismatch makes, and the mask of the
# rows that do not match the query.
Mismatches = list[tuple[float, int]]


class CategoryIndex:
    """Makes the mask for a category when it is asked for, and keeps none.

    >>> bin(CategoryIndex([7, 300, 7, 9]).rows_without(7))
    '0b1010'
    """

    def __init__(self, column: Vector) -> None:
        self._all_rows = (1 << len(column)) - 1
        values = set(distinct_values(column))
        bits = (len(values) - 1).bit_length()
        self._binary = {value: f"{number:0{bits}b}" for number, value in enumerate(values)}
        digits = "".join(map(self._binary.__getitem__, reversed(column)))  # Row 0 comes last.
        self._planes = [int(digits[start::bits], 2) for start in range(bits)]

    def rows_without(self, category: float) -> int:
        """Return the mask of the rows that are not in a category."""
        if category not in self._binary:
            return self._all_rows
        rows = 0
        for digit, plane in zip(self._binary[category], self._planes):
            rows |= plane if digit == "0" else plane ^ self._all_rows
        return rows


def penalty_products(mismatches: Mismatches, unit: float, power: float) -> list[Product]:
    """Return what each mismatch adds to (distance / unit) ** power, rounded down."""
    return [(int((penalty / unit) ** power), [[rows]]) for penalty, rows in mismatches]
