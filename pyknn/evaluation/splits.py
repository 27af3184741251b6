# SPDX-License-Identifier: MIT
"""Choose the rows to test on. Each class gets its fair share of every split."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, compress
from random import Random
from typing import Any

from ..errors import DataError, UsageError, check_count


def _by_class(labels: Sequence[Any]) -> list[list[int]]:
    rows = defaultdict(list)
    for row, label in enumerate(labels):
        rows[label].append(row)
    return sorted(rows.values(), key=len)


def stratified_folds(labels: Sequence[Any], folds: int, seed: int | None) -> list[list[int]]:
    """Deal the rows out like cards, one class after another. A seed shuffles each class first.

    >>> stratified_folds("aaaabb", folds=2, seed=None)
    [[0, 2, 4], [1, 3, 5]]
    """
    if check_count("folds", folds, least=2) > len(labels):
        raise DataError(f"there are {folds} folds, but only {len(labels)} rows")
    classes = _by_class(labels)
    if seed is not None:
        random = Random(seed)
        for rows in classes:
            random.shuffle(rows)
    deck = list(chain(*classes))
    return [sorted(deck[fold::folds]) for fold in range(folds)]


def hold_out(labels: Sequence[Any], fraction: float, seed: int | None) -> list[int]:
    """Draw that fraction of each class; or with no seed, take the first rows of all.

    >>> hold_out("aaaabbbb", 0.25, seed=None), len(hold_out("aaaabbbb", 0.25, seed=1))
    ([0, 1], 2)
    """
    if not isinstance(fraction, float) or not 0 < fraction < 1:
        raise UsageError(f"holdout must be a fraction between 0 and 1, not {fraction!r}")
    if seed is None:
        held = list(range(round(fraction * len(labels))))
    else:
        held, seen, random = [], 0, Random(seed)
        for rows in _by_class(labels):
            seen += len(rows)  # rounding the running total keeps the errors from adding up
            held += random.sample(rows, min(round(fraction * seen) - len(held), len(rows) - 1))
    if not 0 < len(held) < len(labels):
        raise DataError(f"holding out {fraction} of {len(labels)} rows leaves none on one side")
    return sorted(held)


def others(rows: Sequence[int], count: int) -> list[int]:
    """Return the rest of the rows.

    >>> others([1, 2], count=4)
    [0, 3]
    """
    wanted = bytearray([1]) * count
    for row in rows:
        wanted[row] = 0
    return list(compress(range(count), wanted))
