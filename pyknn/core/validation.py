# SPDX-License-Identifier: MIT
"""Validation: test a model on rows that it did not learn from, and score its predictions.

A model can fit its training rows perfectly and still fail on new ones, which is overfitting.
Only a test on rows that were held out of training reveals it.

A model here is any function `predict(query, training_points, training_targets)`. This one copies
the label of the nearest point:

>>> def predict(query, points, labels):
...     distances = [dist(point, query) for point in points]
...     return labels[distances.index(min(distances))]
>>> points = [[1], [2], [3], [7], [8], [20]]
>>> labels = ["a", "a", "a", "b", "b", "c"]
>>> predicted = cross_validate(predict, points, labels, folds=6)
>>> predicted
['a', 'a', 'a', 'b', 'b', 'b']
>>> round(accuracy(labels, predicted), 2)
0.83
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import dist, fsum, nan, sqrt
from random import Random
from typing import Any, Callable, TypeVar

Point = Sequence[float]
Points = Sequence[Point]
# T is the type of a target, which is what a model predicts: a label or a number.
# Targets can be anything that can be sorted.
T = TypeVar("T", bound=Any)
# A function that predicts a query's target from the training points and their targets.
PredictFunction = Callable[[Point, Points, Sequence[T]], T]


def hold_out(
    predict: PredictFunction[T], points: Points, targets: Sequence[T], test_rows: Sequence[int]
) -> list[T]:
    """Predict each test row, learning only from the other rows. Rows are numbered from 0.

    To test on the first tenth of 1,000 rows, pass `range(100)`. If the rows are sorted, pass a
    random sample of the row numbers instead.

    >>> def predict_mean(query, points, targets):
    ...     return sum(targets) / len(targets)
    >>> hold_out(predict_mean, [[1], [2], [3]], [10, 20, 30], test_rows=[0])
    [25.0]
    """
    training_rows = sorted(set(range(len(points))) - set(test_rows))
    training_points = [points[row] for row in training_rows]
    training_targets = [targets[row] for row in training_rows]
    return [predict(points[row], training_points, training_targets) for row in test_rows]


def cross_validate(
    predict: PredictFunction[T], points: Points, targets: Sequence[T], folds: int = 5, seed: int = 0
) -> list[T]:
    """Return a prediction for every row, in order, by k-fold cross-validation.

    The rows are shuffled and split into folds, and each fold is held out in turn. The same seed
    always gives the same folds.

    >>> def predict_mean(query, points, targets):
    ...     return sum(targets) / len(targets)
    >>> cross_validate(predict_mean, [[1], [2], [3]], [10, 20, 30], folds=3)
    [25.0, 20.0, 15.0]
    """
    groups = [[row] for row in range(len(points))]
    Random(seed).shuffle(groups)
    predictions: dict[int, T] = {}
    for test_rows in assign_folds(groups, folds):
        predicted = hold_out(predict, points, targets, test_rows)
        predictions.update(zip(test_rows, predicted))
    return [predictions[row] for row in sorted(predictions)]


def assign_folds(groups: Iterable[Sequence[int]], folds: int) -> list[list[int]]:
    """Split row numbers into folds, by adding each group in turn to the first smallest fold.

    A group holds rows that must stay together, such as the visits of one patient.

    >>> assign_folds([[0], [1], [2], [3, 4], [5]], folds=2)
    [[0, 2, 5], [1, 3, 4]]
    """
    rows_by_fold: list[list[int]] = [[] for _ in range(folds)]
    for group in groups:
        smallest = min(rows_by_fold, key=len)
        smallest.extend(group)
    return [sorted(rows) for rows in rows_by_fold]


# Scores for classification.


def accuracy(actual: Sequence[T], predicted: Sequence[T]) -> float:
    """Return the fraction of the predictions that are correct.

    >>> accuracy(["a", "a", "b", "b"], ["a", "b", "b", "b"])
    0.75
    """
    return sum(1 for label, guess in zip(actual, predicted) if label == guess) / len(actual)


def confusion_matrix(actual: Sequence[T], predicted: Sequence[T]) -> dict[T, dict[T, int]]:
    """Count how often each label was predicted as each other, as `matrix[actual][predicted]`.

    Counts of zero are left out. Below, one "a" was mistaken for a "b".

    >>> confusion_matrix(["a", "a", "b", "b"], ["a", "b", "b", "b"])
    {'a': {'a': 1, 'b': 1}, 'b': {'b': 2}}
    """
    labels = sorted({*actual, *predicted})
    matrix: dict[T, dict[T, int]] = {label: {} for label in labels}
    for (label, guess), count in sorted(Counter(zip(actual, predicted)).items()):
        matrix[label][guess] = count
    return matrix


# Scores for regression.


def rmse(actual: Sequence[float], predicted: Sequence[float]) -> float:
    """Return the root mean squared error, which is in the units of the targets.

    The Euclidean distance, `dist`, is the square root of the sum of the squared errors.

    >>> rmse([1, 2, 3, 4], [1, 2, 3, 10])
    3.0
    """
    return dist(actual, predicted) / sqrt(len(actual))


def r_squared(actual: Sequence[float], predicted: Sequence[float]) -> float:
    """Return R², the fraction of the variance of the targets that the predictions explain.

    A perfect model scores 1, always predicting the mean scores 0, and a worse model is negative.
    One row has no variance, so it gives NaN. If several targets are all equal, the score is 1 for
    perfect predictions, and otherwise 0.

    >>> r_squared([0, 0, 4, 4], [1, 1, 3, 3])
    0.75
    """
    if len(actual) == 1:
        return nan
    error = rmse(actual, predicted)
    if min(actual) == max(actual):
        return float(error == 0)
    mean = fsum(actual) / len(actual)
    baseline_error = rmse(actual, [mean] * len(actual))
    ratio = error / baseline_error
    return 1 - ratio * ratio
