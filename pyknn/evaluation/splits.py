# SPDX-License-Identifier: MIT
"""Choose the rows to test on.

Splits are stratified, which means that each class gets its fair share of every fold. Related
rows stay together, and rows in time order are tested on the latest ones.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import chain
from random import Random
from typing import NamedTuple

from ..core.validation import assign_folds
from ..estimators.groups import Groups, split_groups
from ..model.dataset import Data, Dataset
from ..model.encoder import Encoder
from ..model.related_rows import TEST_SHARE, latest_rows
from ..support.checks import are_finite, check_count
from ..support.errors import DataError, UsageError, option
from ..support.sequences import take

# The number of folds, unless the user gives another.
FOLDS = 5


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
    if split.leave_one_out:
        with_its_group = f", with its {data.group}" if data.group else ""
        return groups_in(data), f"each left out in turn{with_its_group}"
    seed = split.seed if split.shuffle else None
    order = "in file order" if seed is None else f"seed {seed}"
    grouped = f", grouped by {data.group}" if data.group else ""
    if split.holdout is not None:
        first_rows = range(_count_test_rows(split.holdout, len(data)))
        if seed is None:
            return [first_rows], f"held out, {order}"
        return [draw_rows(data, split.holdout, seed) or first_rows], f"held out, {order}{grouped}"
    if split.last is not None:
        _count_test_rows(split.last, len(data))
        return [latest_rows(data, split.last)], f"the last {split.last:.0%}"
    if split.folds is None and data.is_time_series:
        _count_test_rows(TEST_SHARE, len(data))
        reason = f"as the rows are in time order ({option('folds')} overrules this)"
        return [latest_rows(data)], f"the last {TEST_SHARE:.0%}, {reason}"
    folds = FOLDS if split.folds is None else check_count("folds", split.folds, least=2)
    groups = list(chain(*_stratify(data, seed)))
    if folds > len(groups):
        kind = f"groups by {data.group}" if data.group else "different rows"
        raise DataError(f"there are {folds} folds, but only {len(groups)} {kind}")
    assign = partial(_assign_groups, _classes(data)) if data.group else assign_folds
    return assign(groups, folds), f"in {folds} folds, {order}{grouped}"


def groups_in(data: Dataset) -> Groups:
    """Return the groups of rows that no split may separate."""
    points = Encoder(data.features).encode(data.features)
    return split_groups(points, points.duplicates(), data.ids)


def _classes(data: Dataset) -> Sequence[object]:
    """Return the class of each row. For regression, all the rows count as one class."""
    return data.targets if data.task == "classify" else [None] * len(data)


def _stratify(data: Dataset, seed: int | None) -> Sequence[Groups]:
    """List the groups of each class, the smallest class first. A seed shuffles each class."""
    by_class = defaultdict(list)
    labels = _classes(data)
    for group in groups_in(data):
        by_class[labels[group[0]]].append(group)
    classes = sorted(by_class.values(), key=len)
    if seed is not None:
        random = Random(check_count("seed", abs(seed), 0))
        for groups in classes:
            random.shuffle(groups)
    return classes


def _assign_groups(labels: Sequence[object], groups: Groups, folds: int) -> list[list[int]]:
    """Make folds from groups that differ in size, or that hold several classes.

    This is a greedy method, as in scikit-learn's `StratifiedGroupKFold`. The largest group goes
    first. Each group joins the fold that so far has the smallest share of the group's classes.
    If several folds are equal in that, it joins the one with the fewest rows.

    >>> _assign_groups("aabbab", [[0], [1], [2], [3], [4, 5]], folds=2)
    [[3, 4, 5], [0, 1, 2]]
    """
    totals = Counter(labels)
    rows: list[list[int]] = [[] for _ in range(folds)]
    shares = [dict.fromkeys(totals, 0.0) for _ in range(folds)]
    for group in sorted(groups, key=len, reverse=True):
        own = {label: n / totals[label] for label, n in Counter(take(labels, group)).items()}
        overlaps = [sum(own[label] * share[label] for label in own) for share in shares]
        _, _, fold = min(zip(overlaps, map(len, rows), range(folds)))
        rows[fold] += group
        for label in own:
            shares[fold][label] += own[label]
    return list(map(sorted, rows))


def draw_rows(data: Dataset, fraction: float, seed: int) -> Sequence[int]:
    """Draw about that fraction of the rows, in whole groups and from every class."""
    held = _stratified_sample(_stratify(data, seed), fraction)
    if data.group and not held:  # Every group is larger than the share that was asked for.
        return min(groups_in(data), key=len)
    return held


def _stratified_sample(classes: Sequence[Groups], fraction: float) -> list[int]:
    """Take that fraction of the rows of each class, but always leave it one group to learn from.

    >>> _stratified_sample([[[0], [1], [2], [3]], [[4], [5], [6], [7]]], 0.25)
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


def _count_test_rows(fraction: float, rows: int) -> int:
    """Return the size of a hold-out, or refuse a fraction that leaves either side empty."""
    if not are_finite([fraction]) or not 0 < fraction < 1:
        raise UsageError(f"the share to test on must be between 0 and 1, not {fraction!r}")
    count = round(fraction * rows)
    if not 0 < count < rows:
        raise DataError(f"holding out {fraction} of {rows} rows leaves none on one side")
    return count
