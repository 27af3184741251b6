# SPDX-License-Identifier: MIT
"""The `predict` function of an exported model. export.py copies the functions that it needs.

This code must also run on MicroPython, which has no `datetime` or `operator`, and little of `math`.
"""

from __future__ import annotations

import struct
from array import array
from binascii import a2b_base64
from collections.abc import Iterator, Sequence
from math import isfinite, log, sqrt
from typing import Any, Callable

from ..core.knn import Voter, average, give_votes, nearest, winner
from ..core.scaling import scale
from ..estimators.linear import linear_scores
from ..estimators.logistic import likeliest
from ..estimators.voting import Ties, Weights, first_rows, weigh_votes
from ..optimize.design import Basis
from ..search.metrics import embed, measure
from ..support.checks import Vector
from ..tables.columns import Values
from ..tables.dates import read_iso_date
from ..tables.kinds import TRUTHS, plain_code

# ruff: noqa: F821
# export.py writes a value for each of these names that the model needs.
FEATURES: list[str]
READERS: list[Callable[[str, Values], float]]  # These turn each feature's text into a number.
SUMMARIES: list[Values]  # These are each feature's categories, or its [lowest, median, highest].
DECIMAL_COMMAS: list[str]  # These features were written with decimal commas in training.
MISSING: list[str]  # These cells are missing values.
MISSING_IN_ANY_CASE: bool  # This is true unless the user listed the missing values.
predict_point: Callable[[list[float]], object]  # This is one of the predict_ functions below.
K: int
METRIC: str
VOTE: tuple[Weights, dict[object, float], Ties]  # These are the arguments of `weigh_votes`.
SCALES: list[tuple[float, float]]  # These are each feature's centre and spread.
MISMATCH: Vector  # This is the distance between two categories of each feature, or 0 for numbers.
LEVELS: list[int]  # This is the number of categories of each feature.
TARGETS: Values  # These are the distinct targets of the training rows.
TARGET_CODES: list[int]  # This is each training row's index in TARGETS.
POINTS: tuple[str, list[Vector], list[bytes]]  # See `unpack_rows`.
DEGREE: int
BASES: list[Basis]
WEIGHTS: list[list[float]]
CLASSES: list[object]
curve: Callable[[list[float]], float]

# An export has none of pyknn's own exceptions, and MicroPython's `math` may have no infinity.
DataError = ValueError
inf = float("inf")


def predict(row: list[object] | tuple[object, ...] | dict[str, object]) -> object:
    """Predict one row: a dictionary, or a list in the order of FEATURES. None is missing."""
    if isinstance(row, (list, tuple)):
        if len(row) != len(FEATURES):
            raise ValueError("a row must have one value for each of " + ", ".join(FEATURES))
        row = dict(zip(FEATURES, row))
    point = []
    for name, read, summary in zip(FEATURES, READERS, SUMMARIES):
        if name not in row:
            raise ValueError("the row has no " + name)
        value = row[name]
        text = "" if value is None or value != value else normalize("NFC", str(value).strip())
        if (text.lower() if MISSING_IN_ANY_CASE else text) in MISSING:
            text = ""
        if name in DECIMAL_COMMAS and isinstance(value, str) and "." in text:
            raise ValueError(name + " had decimal commas in training: give a number, not " + text)
        try:
            point.append(read(text, summary) if text or isinstance(summary[0], str) else summary[1])
        except (ValueError, LookupError):
            wanted = "a plain number, a boolean, an ISO date or None, as the column needs"
            raise ValueError(name + " cannot be " + repr(value) + ": give " + wanted) from None
    return predict_point(point)


def predict_knn_classifier(point: list[float]) -> object:
    """Return the label that wins the vote of the nearest training rows."""
    return winner(knn_voters(point))


def predict_knn_regressor(point: list[float]) -> float:
    """Return the weighted mean of the targets of the nearest training rows."""
    return average(knn_voters(point))


def knn_voters(point: list[float]) -> list[Voter[Any]]:
    """Measure the distance to every training row, and give votes to the K nearest."""
    for index, (centre, spread) in enumerate(SCALES):
        if not MISMATCH[index]:
            [point[index]] = scale([point[index]], centre, spread)
    query = embed(METRIC, point, MISMATCH, LEVELS, True)
    distances = array("d", bytes(8 * len(TARGET_CODES)))  # A list would take far more memory.
    for row, other in enumerate(unpack_rows(*POINTS)):
        distances[row] = measure(METRIC, MISMATCH, other, query)
    rows = nearest(distances, range(len(distances)), K)
    weights, class_weights, ties = VOTE
    if ties == "first":
        rows = first_rows(rows, K)
    neighbors = sorted([(distance, TARGETS[TARGET_CODES[row]]) for distance, row in rows])
    return weigh_votes(weights, class_weights, ties, give_votes(neighbors, K, None))


def predict_linear(point: list[float]) -> float:
    """Return the weighted sum of the point's terms."""
    return linear_scores(point, BASES, DEGREE, WEIGHTS)[0]


def predict_logistic(point: list[float]) -> object:
    """Return the class with the highest score."""
    return CLASSES[likeliest(linear_scores(point, BASES, DEGREE, WEIGHTS))]


def predict_curve(point: list[float]) -> float:
    """Return the value of the fitted formula."""
    try:
        return checked(float(curve(point)))
    except (ArithmeticError, ValueError):
        raise ValueError("the formula has no value for this " + ", ".join(FEATURES)) from None


def read_category(text: str, categories: Sequence[str]) -> float:
    """Return a category's code. A new one gets a code that matches none."""
    if text in categories:
        return categories.index(text)
    lowered = {category.lower(): code for code, category in enumerate(categories)}
    return lowered.get(text.lower(), len(categories))


def read_codes(text: str, categories: Sequence[str]) -> float:
    """Return a category's code, where 1.0 is the category 1."""
    return read_category(plain_code(text), categories)


def read_number(text: str, summary: Vector) -> float:
    """Read a number, or True or False."""
    return checked(float({"True": "1", "False": "0"}.get(text, text)))


def read_truth(text: str, summary: Vector) -> float:
    """Read true or false, in any spelling."""
    return TRUTHS[text.lower()]


def read_date(text: str, summary: Vector) -> float:
    """Read an ISO date, a time, or both, as the number of days since 1970."""
    return read_iso_date(text)


def unpack_rows(layout: str, tables: list[Vector], blocks: list[bytes]) -> Iterator[list[float]]:
    """Yield the training rows one at a time, so that the rest stay packed and use little memory.

    `layout` is a row's format for `struct`. In a column that has a table, values are indexes.
    """
    for block in blocks:
        records = a2b_base64(block)
        for start in range(0, len(records), struct.calcsize(layout)):
            record = struct.unpack_from(layout, records, start)
            yield [table[value] if table else value for value, table in zip(record, tables)]


def checked(value: float) -> float:
    """Refuse a number that is not finite, such as a result that has overflowed."""
    if not isfinite(value):
        raise ValueError("the row is too far from the training data")
    return value


# Simple versions of functions that MicroPython lacks. An export prefers the real ones.


def normalize(form: str, text: str) -> str:
    return text


def sub(a: float, b: float) -> float:
    return a - b


def ne(a: float, b: float) -> bool:
    return a != b


def fsum(values: Vector) -> float:
    return sum(values)


def log1p(value: float) -> float:
    return log(1 + value)


def hypot(*values: float) -> float:
    return sqrt(sum([value * value for value in values]))


def dist(a: Vector, b: Vector) -> float:
    return hypot(*map(sub, a, b))


def nsmallest(count: int, values: Vector) -> list[float]:
    best: list[float] = []
    for value in values:  # Sorting them all at once would take too much memory.
        if len(best) < count or value < best[-1]:
            best.append(value)
            best = sorted(best)[:count]
    return best
