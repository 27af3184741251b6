# SPDX-License-Identifier: MIT
"""How good are some predictions? Each function takes the actual answers, then the predicted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import dist, fsum, nan, sqrt
from operator import eq, sub
from typing import Any, Callable

Measure = Callable[[Sequence[Any], Sequence[Any]], float]


def accuracy(actual: Sequence[Any], predicted: Sequence[Any]) -> float:
    """Return the share of right answers.

    >>> accuracy("aabb", "abbb")
    0.75
    """
    right: int = sum(map(eq, actual, predicted))
    return right / len(actual)


def confusion(actual: Sequence[Any], predicted: Sequence[Any]) -> dict[Any, dict[Any, int]]:
    """Count each pair, as `matrix[actual][predicted]`. Only pairs that occur are listed.

    >>> confusion("aabb", "abbb")
    {'a': {'a': 1, 'b': 1}, 'b': {'b': 2}}
    """
    matrix: dict[Any, dict[Any, int]] = {label: {} for label in sorted({*actual, *predicted})}
    for (truth, guess), times in sorted(Counter(zip(actual, predicted)).items()):
        matrix[truth][guess] = times
    return matrix


def recall(actual: Sequence[Any], predicted: Sequence[Any]) -> dict[Any, float]:
    """Return the share of each actual class that was found.

    >>> recall("aabb", "abbb")
    {'a': 0.5, 'b': 1.0}
    """
    found = Counter(truth for truth, guess in zip(actual, predicted) if truth == guess)
    return {label: found[label] / times for label, times in sorted(Counter(actual).items())}


def balanced_accuracy(actual: Sequence[Any], predicted: Sequence[Any]) -> float:
    """Return the mean recall, in which a rare class counts as much as a common one.

    >>> balanced_accuracy("aaab", "aaaa")
    0.5
    """
    found = recall(actual, predicted)
    return fsum(found.values()) / len(found)


def precision(actual: Sequence[Any], predicted: Sequence[Any]) -> dict[Any, float]:
    """Return the share of each predicted class that was right: recall, the other way round."""
    return recall(predicted, actual)


def rmse(actual: Sequence[float], predicted: Sequence[float]) -> float:
    """Return the root of the mean squared error."""
    return dist(actual, predicted) / sqrt(len(actual))


def mae(actual: Sequence[float], predicted: Sequence[float]) -> float:
    """Return the mean absolute error."""
    return fsum(map(abs, map(sub, actual, predicted))) / len(actual)


def r2(actual: Sequence[float], predicted: Sequence[float]) -> float:
    """Return the share of the variance explained: 1 is perfect, 0 is as good as the mean.

    If the actual values are all equal, it is 1 for a perfect answer and otherwise 0. On one
    row it means nothing, and is NaN.

    >>> r2([1, 2, 3], [2, 2, 2])
    0.0
    """
    if len(actual) == 1:
        return nan
    error = rmse(actual, predicted)
    if min(actual) == max(actual):
        return float(not error)
    ratio = error / rmse(actual, [fsum(actual) / len(actual)] * len(actual))
    return 1 - ratio * ratio
