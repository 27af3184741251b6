# SPDX-License-Identifier: MIT
"""`classify`: the core's function, behind the same checks that the estimators make."""

from __future__ import annotations

from collections.abc import Iterable

from ..core import knn
from ..core.knn import Label
from ..support.checks import Rows, as_labels, as_rows, check_k, check_pairs, check_width


def classify(query: Iterable[float], points: Rows, labels: Iterable[Label], k: int = 5) -> Label:
    """Return the commonest label among the k points nearest to the query.

    Points that tie for the last place share it, so the order of the points never matters.

    >>> classify([0, 0], [[1, 1.1], [1, 1], [0, 0], [0, 0.1]], "AABB", k=3)
    'B'
    """
    [point] = as_rows([query])
    rows = as_rows(points)
    checked: list[Label] = as_labels(labels)
    check_pairs(rows, checked)
    check_width(len(point), len(rows[0]))
    return knn.classify(point, rows, checked, check_k(k, len(rows)))
