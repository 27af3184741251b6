# SPDX-License-Identifier: MIT
"""Choose the rows to test on. Copies stay together, and each class gets its fair share."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from heapq import heapreplace
from itertools import chain, filterfalse
from math import inf, isnan
from operator import gt, lt
from random import Random

from ..estimators.duplicates import Groups, together
from ..model.dataset import Dataset
from ..model.encoder import Encoder
from ..search.points import find_duplicates
from ..support.checks import Vector, are_finite, check_count
from ..support.errors import DataError, UsageError
from ..tables.kinds import Kind
from ..tables.table import where

NEARLY_ALL = 0.9  # of the steps from one date to the next go the same way, in an ordered file;
MOST = 0.7  # or this share, which chance does not reach
LONG = 25  # in so many rows


def groups_in(data: Dataset) -> Groups:
    """Return the groups of rows that no split may part."""
    points = Encoder(data.schema.features, data.columns).encode(data.columns)
    return together(points, find_duplicates(points.records))


def deck(data: Dataset, seed: int | None) -> list[list[Sequence[int]]]:
    """Sort the groups into classes, the smallest first. A seed shuffles each class."""
    by_class = defaultdict(list)
    stratified = data.schema.task == "classify"
    for group in groups_in(data):
        by_class[data.answers[group[0]] if stratified else None].append(group)
    classes = sorted(by_class.values(), key=len)
    if seed is not None:
        random = Random(check_count("seed", abs(seed), 0))
        for groups in classes:
            random.shuffle(groups)
    return classes


def deal(classes: Sequence[Groups], folds: int) -> list[list[int]]:
    """Deal the groups out like cards, one class after another, each to the smallest fold.

    >>> deal([[[0], [1], [2]], [[3, 4], [5]]], folds=2)
    [[0, 2, 5], [1, 3, 4]]
    """
    groups = list(chain(*classes))
    if check_count("folds", folds, least=2) > len(groups):
        raise DataError(f"there are {folds} folds, but only {len(groups)} different rows")
    hands: list[list[int]] = [[] for _ in range(folds)]
    sizes = [(0, fold) for fold in range(folds)]
    for group in groups:
        _, fold = sizes[0]
        hands[fold] += group
        heapreplace(sizes, (len(hands[fold]), fold))
    return list(map(sorted, hands))


def hold_out(classes: Sequence[Groups], fraction: float) -> list[int]:
    """Take that fraction of each class, but always leave it one group.

    >>> hold_out([[[0], [1], [2], [3]], [[4], [5], [6], [7]]], 0.25)
    [1, 5]
    """
    held: list[int] = []
    seen = 0
    for groups in classes:
        seen += sum(map(len, groups))  # rounding the running total keeps errors from adding up
        wanted = round(fraction * seen)
        for group in groups[1:]:
            if len(held) + len(group) <= wanted:
                held += group
    return sorted(held)


def count_held(fraction: float, rows: int) -> int:
    """Say how many rows a fraction is, or refuse it."""
    if not are_finite([fraction]) or not 0 < fraction < 1:
        raise UsageError(f"the share to test on must be between 0 and 1, not {fraction!r}")
    if not 0 < round(fraction * rows) < rows:
        raise DataError(f"holding out {fraction} of {rows} rows leaves none on one side")
    return round(fraction * rows)


def latest(data: Dataset, fraction: float) -> list[int]:
    """Return that share of the rows: the latest by date, or with no dates, the last."""
    rows = list(range(len(data.answers)))
    if days := max(_dates(data), key=orderliness, default=None):
        rows.sort(key=lambda row: -inf if isnan(days[row]) else days[row])
    return sorted(rows[-count_held(fraction, len(rows)) :])


def in_order_of_date(data: Dataset) -> bool:
    """Say whether the file is in the order of some date, or nearly so."""
    enough = MOST if len(data.answers) >= LONG else NEARLY_ALL
    return any(orderliness(days) >= enough for days in _dates(data))


def _dates(data: Dataset) -> list[Vector]:
    columns = zip(data.schema.features, data.columns)
    dates = [column for feature, column in columns if feature.kind.name == "date"]
    with suppress(ValueError):  # a frame may have dates as the names of its rows
        dates.append([Kind("date").read(where(origin)) for origin in data.origins])
    return dates


def orderliness(days: Vector) -> float:
    """Return the share of the steps between dates that go the usual way.

    A late entry, a clock put back, or the start of the next shop's rows is only one step.

    >>> orderliness([1, 2, 3, 1, 2, 2, 3])
    0.8
    """
    known = list(filterfalse(isnan, days))
    rises = sum(map(lt, known, known[1:]))
    falls = sum(map(gt, known, known[1:]))
    if rises and falls and max(known) - min(known) < 1:  # times alone start again each day
        return 0
    return max(rises, falls) / max(1, rises + falls)


def others(rows: Sequence[int], count: int) -> list[int]:
    """Return the rest of the rows.

    >>> others([1, 2], count=4)
    [0, 3]
    """
    return list(filterfalse(set(rows).__contains__, range(count)))
