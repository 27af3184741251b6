# SPDX-License-Identifier: MIT
"""Explain a prediction: by the neighbours that voted, or by the terms that were added up."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..estimators.base import Contribution
from ..estimators.neighbors import KNN
from ..tables.table import where
from .dataset import Data, Dataset
from .model import Model


class VotingNeighbor(NamedTuple):
    """A training row that voted for a prediction."""

    source: str  # The file and line that the row came from.
    values: list[float | str]  # Its features in the original units, with missing numbers imputed.
    answer: float | str  # Its target.
    distance: float
    share: float  # Its share of the vote, from 0 to 1.


class Explanation(NamedTuple):
    """A query's `values`, its prediction, and why: `neighbors` for k-NN, or linear `terms`.

    For linear regression, the terms add up to the prediction. For logistic regression they add
    up to the log odds of the second of two classes, or to the score of the predicted one of many.
    """

    prediction: float | str
    values: list[float | str]
    neighbors: list[VotingNeighbor]
    terms: Sequence[Contribution]


def explain(model: Model, table: Data) -> list[Explanation]:
    """Predict every row of a table, and explain each prediction.

    >>> from .. import KNNClassifier
    >>> model = Model(KNNClassifier(k=1)).fit([[0, "a"], [10, "b"]])
    >>> explain(model, [[2]])[0].neighbors
    [VotingNeighbor(source='the rows, row 0', values=[0], answer='a', distance=0.2, share=1.0)]
    """
    return list(explanations(model, model.read(table)))


def explanations(model: Model, queries: Dataset, most: int | None = None) -> Iterator[Explanation]:
    """Explain one row at a time. Thousands of neighbours may tie, so `most` limits them."""
    estimator, names = model.estimator, model.encoder_.one_hot_names()
    rows = zip(model.predict(queries), zip(*queries.columns), model.encode(queries))
    for prediction, values, point in rows:
        neighbors = []
        if isinstance(estimator, KNN):
            for distance, row, share in estimator.fit_.vote_shares(point)[:most]:
                source = f"{model.source_}, {where(model.training_.origins[row])}"
                features = model.encoder_.decode([column[row] for column in model.points_.columns])
                target = estimator.fit_.targets[row]
                neighbors.append(VotingNeighbor(source, features, target, distance, share))
        terms = estimator.fit_.contributions(point, names)
        yield Explanation(prediction, list(values), neighbors, terms)
