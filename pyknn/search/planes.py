# SPDX-License-Identifier: MIT
"""Arithmetic on all rows at once, with one bit of a long integer for each row.

A *mask* is an integer whose bit r says yes or no about row r. A whole number for every row
is a list of masks called *planes*: the ones bits, then the twos bits, and so on.

    row       3  2  1  0
    number    2  3  0  1
    plane 0   0  1  0  1   = 0b0101
    plane 1   1  1  0  0   = 0b1100

One `&` on two planes then works on every row, in C, about 250 rows to the nanosecond.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import compress
from typing import Callable, NamedTuple

Planes = Sequence[int]
Piles = Sequence[Sequence[int]]  # an unfinished sum: pile b holds masks that are worth 2 ** b
Product = tuple[int, Piles]  # a factor, and what it multiplies

TALL_PILE = 4  # a taller one is worth adding up before it is multiplied
FEW_ROWS = 400  # up to this many, peeling bits off a mask beats spelling it out
_DIGITS = [bytes(b"01"[value >> bit & 1] for value in range(256)) for bit in range(8)]
_FLAGS = bytes.maketrans(b"01", b"\0\1")


def _count_ones(mask: int) -> int:
    return len(mask.to_bytes((mask.bit_length() + 7) // 8, "little").translate(None, b"\0"))


# Python 3.9 has no bit_count. There we count the non-zero bytes, which is quick and never
# too many: callers only need to know that a mask has at least so many rows.
count: Callable[[int], int] = getattr(int, "bit_count", _count_ones)


def slice_bits(numbers: bytes, bits: int) -> list[int]:
    """Turn one small number for each row into planes.

    >>> [bin(plane) for plane in slice_bits(bytes([1, 0, 3, 2]), bits=2)]
    ['0b101', '0b1100']
    """
    backwards = numbers[::-1]  # row 0 is the last digit
    return [int(backwards.translate(table), 2) for table in _DIGITS[:bits]]


def rows_of(mask: int) -> list[int]:
    """List the rows in a mask, last first.

    >>> rows_of(0b1101)
    [3, 2, 0]
    """
    rows: list[int] = []
    for _ in range(FEW_ROWS):
        if not mask:
            return rows
        row = mask.bit_length() - 1
        rows.append(row)
        mask ^= 1 << row
    flags = f"{mask:b}".encode().translate(_FLAGS)
    return [*rows, *compress(range(len(flags) - 1, -1, -1), flags)]


def add(piles: Mapping[int, Sequence[int]]) -> list[int]:
    """Finish a sum as on paper: add up each pile, and carry into the next.

    Three bits add up to a sum bit, set if an odd number of them are, and a carry, set if
    at least two are. So five operations take two masks off a pile, for all rows at once.

    >>> [bin(plane) for plane in add({0: [0b011, 0b001, 0b101]})]  # rows 2, 1, 0: 1, 1, 3
    ['0b111', '0b1']
    """
    planes: list[int] = []
    carries: list[int] = []
    last = max(piles, default=-1)
    while len(planes) <= last or any(carries):
        carries += filter(None, piles.get(len(planes), ()))
        pile, carries = carries, []
        total = pile.pop() if pile else 0
        if len(pile) % 2:  # this one has no partner
            carries.append(total & pile[-1])
            total ^= pile.pop()
        masks = iter(pile)
        for a, b in zip(masks, masks):
            odd = a ^ b
            carries.append(a & b | odd & total)
            total ^= odd
        planes.append(total)
    return planes


@lru_cache(maxsize=1024)
def signed_bits(factor: int) -> list[tuple[int, bool]]:
    """Write a factor as few powers of two, each (shift, is it subtracted?): 7 is 8 - 1.

    >>> signed_bits(7)
    [(0, True), (3, False)]
    """
    powers = []
    for shift in range(factor.bit_length() + 1):
        if factor & 1:
            powers.append((shift, factor & 3 == 3))
            factor += 1 if factor & 3 == 3 else -1
        factor >>= 1
    return powers


class Score(NamedTuple):
    """A whole number for each row: the number in `planes`, plus `offset`."""

    planes: Planes
    offset: int

    def lowest(self, rows: int, k: int, spare: int = 0) -> int:
        """Narrow a mask to its k lowest-scoring rows, their ties, and perhaps some `spare` ones.

        From the top plane down, rows with a 0 beat rows with a 1. If there are enough of
        them, forget the others. If not, they are all in, and we look among the others.

        >>> bin(Score([0b0101, 0b1100], 0).lowest(0b1101, k=1))
        '0b1'
        """
        chosen = 0
        for plane in reversed(self.planes):
            ones = rows & plane
            zeros = rows ^ ones
            found = count(zeros)
            if k <= found <= k + spare:
                return chosen | zeros
            if found > k:
                rows = zeros
            else:
                chosen, rows, k = chosen | zeros, ones, k - found
        return chosen | rows

    def at_most(self, rows: int, limit: float) -> int:
        """Narrow a mask to the rows that score `limit` or less.

        >>> bin(Score([0b0101, 0b1100], 0).at_most(0b1111, limit=2))
        '0b1011'
        """
        if limit >= self.offset + (1 << len(self.planes)):
            return rows
        whole, above = int(limit) - self.offset, 0
        for bit, plane in enumerate(self.planes):  # a higher bit overrules the lower ones
            above = above & plane if whole >> bit & 1 else above | plane
        return rows ^ rows & above if whole >= 0 else 0


def weighted_sum(products: Iterable[Product], offset: int, everyone: int) -> Score:
    """Add up (factor, number) products. Multiplying by a power of two only moves to another pile.

    What is to be subtracted is summed apart. Flipping every bit of a b-bit number n gives
    (2 ** b - 1) - n, so we add the flipped planes and take that constant off the offset.
    """
    plus: defaultdict[int, list[int]] = defaultdict(list)
    minus: defaultdict[int, list[int]] = defaultdict(list)
    for factor, piles in products:
        shifts = signed_bits(factor)
        if len(shifts) > 1 and len(piles[0]) > TALL_PILE:  # add once, not at each shift
            piles = list(zip(add(dict(enumerate(piles)))))
        for bit, subtracted in shifts:
            total = minus if subtracted else plus
            for pile in piles:
                total[bit] += pile
                bit += 1
    subtrahend = add(minus)
    for bit, plane in enumerate(subtrahend):
        plus[bit].append(plane ^ everyone)
    return Score(add(plus), offset - (1 << len(subtrahend)) + 1)
