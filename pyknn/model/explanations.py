# SPDX-License-Identifier: MIT
"""Why did the model say that? The neighbours that voted, or the terms that were added up."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..estimators.base import Contribution
from ..tables.table import where
from .dataset import Data, Values
from .model import Model


class Witness(NamedTuple):
    """A training row that voted. Its values are in the original units, with gaps filled."""

    source: str
    values: list[Any]
    answer: Any
    distance: float
    share: float


class Explanation(NamedTuple):
    """A prediction and its reasons: `neighbors` for k-NN, `terms` for the linear models.

    The terms add up to a linear prediction. For logistic they add up to the log odds of the
    second of two classes, or to the score of the predicted one of many.
    """

    prediction: Any
    values: list[Any]
    neighbors: list[Witness]
    terms: Sequence[Contribution]


def explain(model: Model, table: Data) -> list[Explanation]:
    """Predict every row of a table, with reasons.

    >>> from .. import KNNClassifier
    >>> model = Model(KNNClassifier(k=1)).fit([[0, "a"], [10, "b"]])
    >>> explain(model, [[2]])[0].neighbors
    [Witness(source='the rows, row 0', values=[0], answer='a', distance=0.2, share=1.0)]
    """
    columns = model._columns(table)
    return list(explanations(model, columns, model._encode(columns)))


def explanations(
    model: Model, columns: Sequence[Values], points: Any, most: int | None = None
) -> Iterator[Explanation]:
    """Explain one row at a time, with `most` neighbours at most: thousands may tie."""
    estimator, names = model.estimator, model._encoder.names()
    for prediction, cells, point in zip(estimator.predict(points), zip(*columns), points):
        voters, terms = estimator._reasons(point, names)
        witnesses = []
        for distance, row, share in voters[:most]:
            source = f"{model._source}, {where(model._origins[row])}"
            values = model._encoder.decode([column[row] for column in model._points.columns])
            witnesses.append(Witness(source, values, estimator._answers[row], distance, share))
        yield Explanation(prediction, list(cells), witnesses, terms)
