# SPDX-License-Identifier: MIT
"""Bit-sliced arithmetic: calculate with all rows at once, using one bit of an integer for each.

A *mask* is a long integer whose bit r says yes or no about row r. A whole number for every row
is stored as a list of masks called *bit planes*: the ones bits, then the twos bits, and so on.

    row       3  2  1  0
    number    2  3  0  1
    plane 0   0  1  0  1   = 0b0101
    plane 1   1  1  0  0   = 0b1100

One `&` of two planes then works on every row, in a loop that runs in C.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import compress, zip_longest
from typing import Callable, NamedTuple

Planes = Sequence[int]

# A factor, and a sum that it multiplies. Item b of the sum lists the masks that are worth 2 ** b.
Product = tuple[int, Sequence[Sequence[int]]]

# A sum of more than this many numbers is worth adding up before it is multiplied.
LONG_SUM = 4

# Taking a mask's bits off one by one is quicker than writing it in binary, up to this many rows.
SPARSE_MASK_ROWS = 400

# For each of a byte's eight bits, a table that translates the byte into that binary digit.
_BINARY_DIGITS = [bytes(b"01"[value >> bit & 1] for value in range(256)) for bit in range(8)]

# This table translates a byte into the number of 1 bits that it has.
_ONES_IN_BYTE = bytes(bin(value).count("1") for value in range(256))


def _count_by_bytes(mask: int) -> int:
    """Count a mask's 1 bits, by looking up how many each byte has. Bytes of 0 are deleted first."""
    as_bytes = mask.to_bytes(mask.bit_length() // 8 + 1, "little")
    return sum(as_bytes.translate(_ONES_IN_BYTE, b"\0"))


# This counts the rows in a mask. Python 3.9 has no `bit_count`.
count_rows: Callable[[int], int] = getattr(int, "bit_count", _count_by_bytes)


def slice_bits(numbers: bytes, bits: int) -> list[int]:
    """Turn a number from 0 to 255 for each row into bit planes.

    >>> [bin(plane) for plane in slice_bits(bytes([1, 0, 3, 2]), bits=2)]
    ['0b101', '0b1100']
    """
    backwards = numbers[::-1]  # Row 0 is the last binary digit.
    return [int(backwards.translate(table), 2) for table in _BINARY_DIGITS[:bits]]


def rows_of(mask: int) -> list[int]:
    """List the rows in a mask, last first.

    >>> rows_of(0b1101)
    [3, 2, 0]
    """
    rows: list[int] = []
    for _ in range(SPARSE_MASK_ROWS):
        if not mask:
            return rows
        row = mask.bit_length() - 1
        rows.append(row)
        mask ^= 1 << row
    flags = f"{mask:b}".encode().replace(b"0", b"\0")
    return [*rows, *compress(reversed(range(len(flags))), flags)]


def add_masks(masks_by_bit: Mapping[int, Sequence[int]]) -> list[int]:
    """Add as on paper: sum the masks that are worth 1, carry into those worth 2, and so on.

    Each step is a *full adder*. Three bits add up to a sum bit, which is set if an odd number
    of them are, and a carry, which is set if at least two are. Here the three bits are the
    running total and two more masks.

    >>> [bin(plane) for plane in add_masks({0: [0b011, 0b001, 0b101]})]  # Rows 2, 1, 0: 1, 1, 3
    ['0b111', '0b1']
    """
    planes: list[int] = []
    carries: list[int] = []
    last = max(masks_by_bit, default=-1)
    while len(planes) <= last or any(carries):
        carries += filter(None, masks_by_bit.get(len(planes), ()))
        masks, carries = carries, []
        total = masks.pop() if masks else 0
        pairs = iter(masks)
        for a, b in zip_longest(pairs, pairs, fillvalue=0):
            odd = a ^ b
            carries.append(a & b | odd & total)
            total ^= odd
        planes.append(total)
    return planes


@lru_cache(maxsize=1024)
def signed_digits(factor: int) -> list[tuple[int, int]]:
    """Write a factor as few powers of two, added or subtracted. This is its *non-adjacent form*.

    Twice the factor is 3 * factor - factor. The bits that those two numbers share cancel out.
    Each other bit is subtracted if it belongs to the factor, and is added if not.

    A power is given as (exponent, 1 if it is subtracted). For example, 7 is 8 - 1:

    >>> signed_digits(7)
    [(3, 0), (0, 1)]
    """
    unshared_bits = rows_of((3 * factor) ^ factor)
    return [(bit - 1, factor >> bit & 1) for bit in unshared_bits]


class SlicedNumbers(NamedTuple):
    """A whole number for each row: the number in `planes`, plus `offset`."""

    planes: Planes
    offset: int

    def kth_smallest(self, rows: int, k: int) -> int:
        """Return the k-th smallest number among the rows of a mask, by *radix selection*.

        From the top plane down, rows with a 0 are smaller than rows with a 1. If at least k have
        a 0, the answer is among them. If not, it is among the others.

        >>> SlicedNumbers([0b0101, 0b1100], 0).kth_smallest(0b1111, k=3)
        2
        """
        number = 0
        for plane in reversed(self.planes):
            ones = rows & plane
            zeros = rows ^ ones
            smaller = count_rows(zeros)
            number *= 2
            if smaller >= k:
                rows = zeros
            else:
                rows = ones
                k -= smaller
                number += 1
        return number + self.offset

    def at_most(self, rows: int, limit: float) -> int:
        """Narrow a mask to the rows whose number is `limit` or less.

        >>> bin(SlicedNumbers([0b0101, 0b1100], 0).at_most(0b1111, limit=2))
        '0b1011'
        """
        if limit >= self.offset + (1 << len(self.planes)):
            return rows
        whole = int(limit) - self.offset
        above = 0
        for bit, plane in enumerate(self.planes):  # A higher bit overrules the lower ones.
            above = above & plane if whole >> bit & 1 else above | plane
        return rows ^ rows & above if whole >= 0 else 0


def sum_products(products: Iterable[Product], offset: int, all_rows: int) -> SlicedNumbers:
    """Add up some products and an offset, by *shift and add* multiplication.

    What must be subtracted is summed separately. Flipping every bit of a b-bit number n gives
    (2 ** b - 1) - n, so we add the flipped planes and take that constant off the offset.

    >>> total = sum_products([(3, [[0b01], [0b10]])], 10, 0b11)  # 3 * (1 and 2) + 10
    >>> total.kth_smallest(0b11, k=1), total.kth_smallest(0b11, k=2)
    (13, 16)
    """
    plus: defaultdict[int, list[int]] = defaultdict(list)
    minus: defaultdict[int, list[int]] = defaultdict(list)
    for factor, masks_by_bit in products:
        powers = signed_digits(factor)
        if len(powers) > 1 and len(masks_by_bit[0]) > LONG_SUM:
            masks_by_bit = list(zip(add_masks(dict(enumerate(masks_by_bit)))))
        for bit, subtracted in powers:
            total = minus if subtracted else plus
            for masks in masks_by_bit:
                total[bit] += masks
                bit += 1
    subtrahend = add_masks(minus)
    for bit, plane in enumerate(subtrahend):
        plus[bit].append(plane ^ all_rows)
    return SlicedNumbers(add_masks(plus), offset - (1 << len(subtrahend)) + 1)
