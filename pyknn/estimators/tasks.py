# SPDX-License-Identifier: MIT
"""Decide from the targets whether the task is classification or regression."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

# Whole numbers with at most this many distinct values are always classes.
ALWAYS_CLASSES = 5
# Whole numbers with at most this many distinct values are classes if most values are common.
USUALLY_CLASSES = 20
# A value is common if it is on at least this many rows.
COMMON_ROWS = 3
# The share of the values that must be common, when there are at most USUALLY_CLASSES of them.
COMMON_SHARE_OF_FEW = 0.75
# The share of the values that must be common, when there are more than USUALLY_CLASSES.
COMMON_SHARE_OF_MANY = 0.9


def are_classes(targets: Iterable[object], named_as_classes: bool = False) -> bool:
    """Say whether numeric targets, perhaps with some text among them, stand for classes.

    Fractions are quantities. Whole numbers are classes if there are few different ones, or if
    nearly every one is common. A quantity, such as an age, has rare values at its extremes.
    The targets may also be given as a `Counter`.

    >>> are_classes([0, 1, 1, 0]), are_classes([0.5, 1]), are_classes(range(30))
    (True, False, False)
    """
    counts = {value: rows for value, rows in Counter(targets).items() if value == value}
    numbers = [value for value in counts if isinstance(value, (int, float))]
    if any(number % 1 for number in numbers):
        return False
    if named_as_classes or len(counts) <= ALWAYS_CLASSES:
        return True
    if len(counts) <= USUALLY_CLASSES:
        common = sum(rows >= COMMON_ROWS for rows in counts.values())
        return common >= COMMON_SHARE_OF_FEW * len(counts)
    # Codes for many classes count up from 0 or 1, with no number left out.
    if numbers and (min(numbers) not in (0, 1) or max(numbers) - min(numbers) >= len(numbers)):
        return False
    enough = max(COMMON_ROWS, sum(counts.values()) / len(counts) / 2)
    common = sum(rows >= enough for rows in counts.values())
    return common >= COMMON_SHARE_OF_MANY * len(counts)
