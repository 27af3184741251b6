# SPDX-License-Identifier: MIT
"""Choose the rows to test on.

Splits are stratified, which means that each class gets its fair share of every fold. Duplicate
rows stay together, and rows in order of date are tested on the latest ones.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, filterfalse
from math import inf, isnan
from operator import gt, lt
from random import Random
from typing import NamedTuple

from ..core.validation import assign_folds
from ..estimators.duplicates import Groups, split_groups
from ..model.dataset import Data, Dataset
from ..model.encoder import Encoder
from ..support.checks import Vector, are_finite, check_count
from ..support.errors import DataError, UsageError, option
from ..tables.kinds import Kind
from ..tables.table import where

# The number of folds, unless the user gives another.
FOLDS = 5
# The share of the rows that is tested when pyknn itself decides on a single hold-out.
TEST_SHARE = 0.2
# A file is in order of date if this share of the steps between its dates go the same way.
ORDERED_SHARE = 0.9
# In a long file this lower share is enough, since shuffled dates would not reach it by chance.
ORDERED_SHARE_IF_LONG = 0.7
# A file is long enough for ORDERED_SHARE_IF_LONG if it has this many rows.
LONG_FILE_ROWS = 25


class Split(NamedTuple):
    """How the user asked for the rows to be split. `cross_validate` explains the fields."""

    folds: int | None = None
    holdout: float | None = None
    last: float | None = None
    leave_one_out: bool = False
    test: Data | None = None
    shuffle: bool = True
    seed: int = 0


def choose_test_rows(data: Dataset, split: Split) -> tuple[Groups, str]:
    """Return the rows to test in each fold, and some words that say how they were chosen."""
    seed = split.seed if split.shuffle else None
    order = "in file order" if seed is None else f"seed {seed}"
    if split.holdout is not None:
        first_rows = range(_count_test_rows(split.holdout, len(data)))
        held = (
            first_rows if seed is None else stratified_sample(stratify(data, seed), split.holdout)
        )
        return [held or first_rows], f"held out, {order}"
    if split.last is not None:
        return [_latest(data, split.last)], f"the last {split.last:.0%}"
    if split.folds is None and in_order_of_date(data):
        reason = f"as the rows are in order of date ({option('folds')} overrules this)"
        return [_latest(data, TEST_SHARE)], f"the last {TEST_SHARE:.0%}, {reason}"
    folds = FOLDS if split.folds is None else check_count("folds", split.folds, least=2)
    groups = list(chain(*stratify(data, seed)))
    if folds > len(groups):
        raise DataError(f"there are {folds} folds, but only {len(groups)} different rows")
    return assign_folds(groups, folds), f"in {folds} folds, {order}"


def groups_in(data: Dataset) -> Groups:
    """Return the groups of rows that no split may separate."""
    points = Encoder(data.features).encode(data.features)
    return split_groups(points, points.duplicates())


def stratify(data: Dataset, seed: int | None) -> Sequence[Groups]:
    """List the groups of each class, the smallest class first. A seed shuffles each class.

    For regression, all the groups count as one class.
    """
    by_class = defaultdict(list)
    labels = data.targets if data.task == "classify" else [None] * len(data)
    for group in groups_in(data):
        by_class[labels[group[0]]].append(group)
    classes = sorted(by_class.values(), key=len)
    if seed is not None:
        random = Random(check_count("seed", abs(seed), 0))
        for groups in classes:
            random.shuffle(groups)
    return classes


def stratified_sample(classes: Sequence[Groups], fraction: float) -> list[int]:
    """Take that fraction of the rows of each class, but always leave it one group to learn from.

    >>> stratified_sample([[[0], [1], [2], [3]], [[4], [5], [6], [7]]], 0.25)
    [1, 5]
    """
    held: list[int] = []
    seen = 0
    for groups in classes:
        seen += sum(map(len, groups))
        wanted = round(fraction * seen)  # Rounding a running total keeps errors from adding up.
        for group in groups[1:]:
            if len(held) + len(group) <= wanted:
                held += group
    return sorted(held)


def other_rows(rows: Sequence[int], count: int) -> list[int]:
    """Return the rest of the row numbers.

    >>> other_rows([1, 2], count=4)
    [0, 3]
    """
    return list(filterfalse(set(rows).__contains__, range(count)))


def _count_test_rows(fraction: float, rows: int) -> int:
    if not are_finite([fraction]) or not 0 < fraction < 1:
        raise UsageError(f"the share to test on must be between 0 and 1, not {fraction!r}")
    if not 0 < round(fraction * rows) < rows:
        raise DataError(f"holding out {fraction} of {rows} rows leaves none on one side")
    return round(fraction * rows)


def _latest(data: Dataset, fraction: float) -> list[int]:
    """Return that share of the rows: the latest by date, or the last if there are no dates."""
    rows = list(range(len(data)))
    if days := max(_date_columns(data), key=_ordered_share, default=None):
        rows.sort(key=lambda row: -inf if isnan(days[row]) else days[row])
    return sorted(rows[-_count_test_rows(fraction, len(rows)) :])


def in_order_of_date(data: Dataset) -> bool:
    """Say whether the rows are in the order of some date, or nearly so."""
    enough = ORDERED_SHARE_IF_LONG if len(data) >= LONG_FILE_ROWS else ORDERED_SHARE
    return any(_ordered_share(days) >= enough for days in _date_columns(data))


def _date_columns(data: Dataset) -> list[Vector]:
    columns = [feature.values for feature in data.features if feature.kind.name == "date"]
    with suppress(ValueError):  # A data frame may have dates as the names of its rows.
        columns.append([Kind("date").read(where(origin)) for origin in data.origins])
    return columns


def _ordered_share(days: Vector) -> float:
    """Return the share of the steps from one date to the next that go the commoner way.

    A late entry, or the start of a second series, counts as only one step the other way.

    >>> _ordered_share([1, 2, 3, 1, 2, 2, 3])
    0.8
    """
    known = list(filterfalse(isnan, days))
    rises = sum(map(lt, known, known[1:]))
    falls = sum(map(gt, known, known[1:]))
    if rises and falls and max(known) - min(known) < 1:
        return 0  # These are times of day, which start again each day and so give no order.
    return max(rises, falls) / max(1, rises + falls)
