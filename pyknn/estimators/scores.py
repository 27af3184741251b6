# SPDX-License-Identifier: MIT
"""The scores that core/validation.py does not have. Each compares actual and predicted targets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import fsum
from operator import sub

from ..core.knn import Label


def recall(actual: Sequence[Label], predicted: Sequence[Label]) -> dict[Label, float]:
    """For each class, return the share of its rows that were predicted correctly.

    >>> recall("aabb", "abbb")
    {'a': 0.5, 'b': 1.0}
    """
    found = Counter(truth for truth, guess in zip(actual, predicted) if truth == guess)
    return {label: found[label] / rows for label, rows in sorted(Counter(actual).items())}


def precision(actual: Sequence[Label], predicted: Sequence[Label]) -> dict[Label, float]:
    """For each class, return the share of its predictions that were correct."""
    return recall(predicted, actual)


def balanced_accuracy(actual: Sequence[Label], predicted: Sequence[Label]) -> float:
    """Return the mean recall, in which a rare class counts as much as a common one.

    >>> balanced_accuracy("aaab", "aaaa")
    0.5
    """
    recalls = recall(actual, predicted)
    return fsum(recalls.values()) / len(recalls)


def mae(actual: Sequence[float], predicted: Sequence[float]) -> float:
    """Return the mean absolute error."""
    return fsum(map(abs, map(sub, actual, predicted))) / len(actual)
