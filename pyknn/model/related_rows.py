# SPDX-License-Identifier: MIT
"""Find out whether a table's rows are related: by a repeating id, or by their order in time.

A random split of related rows leaks. A model that has seen four of a patient's visits, or the
day before and the day after, scores far better on the rest than it will on a new patient or on
the future.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from itertools import filterfalse
from math import inf, isnan
from operator import gt, lt

from ..estimators.groups import Relations
from ..support.checks import Vector
from ..tables.columns import Column, Values
from ..tables.kinds import CODES, Kind
from ..tables.table import Table, where
from .dataset import Dataset
from .features import is_named_as_id

# Besides ids, columns with these names say whom a row is about.
PERSON_NAMES = r"(?i)(subject|patient|participant|customer|user|speaker)[\W_]*(id|no|name)?\.?"
# An id groups the rows only if it has at least this many values, which is one for each fold.
FEWEST_IDS = 5
# A numeric feature with one of these names, and perhaps a unit in brackets, may be a time.
TIME_NAMES = r"(?i)(year|date|time|timestamp|millis|epoch)[\s_]*(\(.*\)|\[.*\])?"
# The first and last Unix times of the years 2000 to 2050, in seconds and in milliseconds.
UNIX_TIMES = [(946_684_800, 2_556_144_000), (946_684_800e3, 2_556_144_000e3)]
# A number orders the rows only if it has at least this many values.
FEWEST_TIMES = 10
# Rows are in time order if this share of the steps between their times go the same way.
ORDERED_SHARE = 0.9
# In a long table this lower share is enough, since shuffled times would not reach it by chance.
ORDERED_SHARE_IF_LONG = 0.7
# A table is long enough for ORDERED_SHARE_IF_LONG if it has this many rows.
LONG_TABLE_ROWS = 25
# The share of the rows that is tested when pyknn itself decides on a single hold-out.
TEST_SHARE = 0.2


def find_repeating_id(table: Table, taken: Collection[int], labels: Values) -> int | None:
    """Find the first id column that can group the rows, other than those already `taken`.

    `labels` is empty for regression. If most classes had only one group each, a grouped split
    would test classes that training never saw, so such a column is passed over.
    """
    for position, name in enumerate(table.names):
        if position not in taken and (is_named_as_id(name) or re.fullmatch(PERSON_NAMES, name)):
            ids = table.column(position, CODES).values
            filled = list(filter(None, ids))
            if FEWEST_IDS <= len(set(filled)) < len(filled) and not mostly_determines(labels, ids):
                return position
    return None


def mostly_determines(keys: Values, values: Values) -> bool:
    """Say whether most of the distinct keys always come with the same value.

    >>> mostly_determines("aabbc", [1, 1, 2, 3, 4])
    True
    """
    counts = Counter(key for key, _ in set(zip(keys, values)))
    return list(counts.values()).count(1) > len(counts) / 2


def find_times(data: Dataset, numbers_too: bool) -> Vector:
    """Return each row's time, from the column of dates or times that is most nearly in order."""
    columns = [
        feature.values
        for feature in data.features
        if feature.kind.name == "date" or (numbers_too and _is_numeric_time(feature))
    ]
    with suppress(ValueError):  # A data frame may have dates as the names of its rows.
        columns.append([Kind("date").read(where(origin)) for origin in data.origins])
    return max(columns, key=_ordered_share, default=())


def _is_numeric_time(feature: Column) -> bool:
    """Say whether a feature holds numbers that are named as times or are Unix times, in order."""
    if feature.kind.name != "number":
        return False
    is_unix = any(
        all(first <= value <= last for value in filterfalse(isnan, feature.values))
        for first, last in UNIX_TIMES
    )
    if not is_unix and not re.fullmatch(TIME_NAMES, feature.name):
        return False
    distinct = set(filterfalse(isnan, feature.values))
    return len(distinct) >= FEWEST_TIMES and are_in_order(feature.values)


def are_in_order(times: Vector) -> bool:
    """Say whether times rise or fall from row to row, or nearly so."""
    enough = ORDERED_SHARE_IF_LONG if len(times) >= LONG_TABLE_ROWS else ORDERED_SHARE
    return _ordered_share(times) >= enough


def _ordered_share(times: Vector) -> float:
    """Return the share of the steps from one time to the next that go the commoner way.

    A late entry, or the start of a second series, counts as only one step the other way.

    >>> _ordered_share([1, 2, 3, 1, 2, 2, 3])
    0.8
    """
    known = list(filterfalse(isnan, times))
    rises = sum(map(lt, known, known[1:]))
    falls = sum(map(gt, known, known[1:]))
    if rises and falls and max(known) - min(known) < 1:
        return 0  # These are times of day, which start again each day and so give no order.
    return max(rises, falls) / max(1, rises + falls)


def relations_in(data: Dataset) -> Relations:
    """Say how the rows are related, for an estimator that tests itself on them."""
    return Relations(data.ids, latest_rows(data) if data.is_time_series else ())


def latest_rows(data: Dataset, fraction: float = TEST_SHARE) -> list[int]:
    """Return that share of the rows: the latest, or the last if the rows have no times."""
    rows = list(range(len(data)))
    if times := data.times:
        rows.sort(key=lambda row: -inf if isnan(times[row]) else times[row])
    return sorted(rows[-max(1, round(fraction * len(rows))) :])
