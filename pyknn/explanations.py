# SPDX-License-Identifier: MIT
"""Why did the model say that? The neighbours that voted, or the terms that were added up."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from .model import Data, Model
from .neighborhood import Neighborhood
from .regression.terms import Term, term_columns
from .tables.table import where
from .vectors import Vector


class Witness(NamedTuple):
    """A training row that voted. Its values are in the original units, with gaps filled."""

    source: str
    values: list[Any]
    answer: Any
    distance: float
    share: float


class Contribution(NamedTuple):
    """One term of a linear model: `amount` is `weight` times `value`."""

    term: str
    value: float
    weight: float
    amount: float


class Explanation(NamedTuple):
    """A prediction and its reasons: `neighbors` for k-NN, `terms` for the linear models.

    The terms add up to a linear prediction. For logistic they add up to the log odds of the
    second of two classes, or to the score of the predicted one of many.
    """

    prediction: Any
    values: list[Any]
    neighbors: list[Witness]
    terms: list[Contribution]


def explain(model: Model, table: Data) -> list[Explanation]:
    """Predict every row of a table, with reasons.

    >>> from .knn import KNNClassifier
    >>> model = Model(KNNClassifier(k=1)).fit([[0, "a"], [10, "b"]])
    >>> explain(model, [[2]])[0].neighbors
    [Witness(source='the rows, row 0', values=[0], answer='a', distance=0.2, share=1.0)]
    """
    columns, estimator = model.columns(table), model.estimator
    points = model.encode(columns)
    rows = zip(estimator.predict(points), map(list, zip(*columns)), points)
    if isinstance(estimator, Neighborhood):
        return [Explanation(p, cells, _witnesses(model, estimator, q), []) for p, cells, q in rows]
    terms, runs = estimator.terms_, estimator.weights_
    if all(term.power == 1 for term in terms):  # plain units read best; powers must stay centred
        terms, runs = [Term(term.column, 1, 0, 1) for term in terms], estimator.equations()
    names = ["intercept", *term_names(model, terms)]
    explanations = []
    for (prediction, cells, _), values in zip(rows, zip(*term_columns(terms, points))):
        run = runs[model.classes_.index(prediction) if len(runs) > 1 else 0]
        amounts = [value * weight for value, weight in zip(values, run)]
        parts = list(map(Contribution, names, values, run, amounts))
        explanations.append(Explanation(prediction, cells, [], parts))
    return explanations


def _witnesses(model: Model, knn: Neighborhood, query: Vector) -> list[Witness]:
    witnesses = []
    for (distance, row), share in knn.votes(query):
        source = f"{model.source_}, {where(model.origins_[row])}"
        values = model.encoder_.decode([column[row] for column in model.points_.columns])
        witnesses.append(Witness(source, values, knn.answers_[row], distance, share))
    return witnesses


def term_names(model: Model, terms: Sequence[Term], plain: bool = False) -> list[str]:
    """Name terms as they are stored, or as the `plain` powers that they multiply out to."""
    columns, names = model.encoder_.names(), []
    for column, power, centre, scale in terms:
        name = columns[column]
        if not plain and (centre or scale != 1):
            name = f"(({name} {'+' if centre < 0 else '-'} {abs(centre):.10g})/{scale:.10g})"
        names.append(name if power == 1 else f"{name}^{power}")
    return names
