# SPDX-License-Identifier: MIT
"""A model: the columns, their encoding, a scaler and an estimator, kept together."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Union

from .descent import Trace
from .errors import UsageError, check_choice
from .files import Path
from .knn import KNNClassifier, KNNRegressor
from .leave_one_out import left_out
from .linear import LinearModel, LinearRegression, LogisticRegression
from .neighborhood import Neighborhood
from .parallel import Executor
from .scaling import SCALERS, Scaler
from .tables.dataset import Dataset, Schema, prepare
from .tables.encoder import Encoder
from .tables.schema import Column, ColumnName
from .tables.table import Origin, Table
from .vectors import Points

Predictor = Union[KNNClassifier[Any], KNNRegressor, LinearRegression, LogisticRegression[Any]]
Data = Union[Table, Iterable[Any]]  # a table, or anything that `Table.from_rows` takes


class Model:
    """Takes tables in and gives answers out.

    `scale` is "minmax", "zscore", "robust" or "none". It applies to k-NN alone: the linear
    estimators give the same answers in any units.

    >>> from .tables.reader import read_table
    >>> model = Model(KNNClassifier(k=3)).fit(read_table("data/iris.csv"), target="species")
    >>> model.predict([[5.0, 3.4, 1.5, 0.2]])
    ['setosa']
    """

    schema_: Schema
    encoder_: Encoder
    scaler_: Scaler | None
    points_: Points  # for k-NN: the training points before scaling,
    origins_: Sequence[Origin]  # the line or file that each came from,
    source_: str  # and the name of the table
    notes_: Sequence[str] = ()  # what was filled, skipped or left out

    def __init__(self, estimator: Predictor, scale: str = "minmax") -> None:
        if not isinstance(estimator, (Neighborhood, LinearModel)):
            raise UsageError(f"a model needs one of pyknn's estimators, not {estimator!r}")
        check_choice("scale", scale, SCALERS)
        self.estimator, self.scale = estimator, scale
        self.task = "classify" if estimator.role == "classifier" else "regress"

    def __repr__(self) -> str:
        return f"Model({self.estimator!r}, scale={self.scale!r})"

    def clone(self) -> Model:
        """Return an unfitted twin."""
        return Model(self.estimator.clone(), self.scale)

    def fit(
        self,
        table: Data,
        target: ColumnName | None = None,
        features: Iterable[ColumnName] | None = None,
        ignore: Iterable[ColumnName] | None = None,
        trace: Trace | None = None,
    ) -> Model:
        """Learn to predict one column from the others. Give columns by name, or number from 1."""
        return self.learn(prepare(as_table(table), self.task, target, features, ignore), trace)

    def learn(self, data: Dataset, trace: Trace | None = None) -> Model:
        """Do `fit` on rows that are already prepared."""
        estimator = self.estimator
        self.encoder_ = Encoder(data.schema.features, data.columns, wants_one_hot(estimator))
        points, self.scaler_ = self.encoder_.encode(data.columns), None
        if isinstance(estimator, Neighborhood):
            scaler = SCALERS[self.scale]
            self.scaler_ = scaler().fit(points) if scaler else None
            self.points_, self.origins_ = points, data.origins
            estimator.remember(self.scaled(points), data.answers)
            estimator.choose_k(partial(left_out, estimator, self.scaler_, points))
        else:
            estimator.fit(points, data.answers, trace)
        self.schema_, self.notes_ = data.schema, data.notes
        self.source_ = os.path.basename(os.path.normpath(data.source))
        return self

    def scaled(self, points: Points) -> Points:
        """Apply the scaler, if there is one."""
        return self.scaler_.scale(points) if self.scaler_ else points

    def encode(self, columns: Sequence[Column], gaps: Counter[str] | None = None) -> Points:
        """Turn typed columns into the points that the estimator sees."""
        return self.scaled(self.encoder_.encode(columns, gaps))

    def columns(self, table: Data) -> list[Column]:
        """Find the model's features in a table: by name, or by position with no header."""
        self.estimator.check_fitted()
        return self.schema_.columns(as_table(table))

    def predict(self, table: Data, executor: Executor | None = None) -> list[Any]:
        """Return an answer for every row."""
        return self.estimator.predict(self.encode(self.columns(table)), executor)

    def predict_proba(self, table: Data, executor: Executor | None = None) -> list[list[float]]:
        """Return each class's probability, in the order of `classes_`, for every row."""
        return self._classifier().predict_proba(self.encode(self.columns(table)), executor)

    @property
    def classes_(self) -> list[Any]:
        """The labels, in order."""
        return self._classifier().classes_

    def _classifier(self) -> KNNClassifier[Any] | LogisticRegression[Any]:
        if isinstance(self.estimator, (KNNRegressor, LinearRegression)):
            raise UsageError("this model predicts a number, so it has no class probabilities")
        return self.estimator

    def save(self, path: Path) -> None:
        """Write the model as JSON. If that fails, any old file stays whole."""
        from .model_file import save

        save(self, path)

    @staticmethod
    def load(path: Path) -> Model:
        """Read a saved model. It predicts exactly as it did before."""
        from .model_file import load

        return load(path)


def wants_one_hot(estimator: Predictor) -> bool:
    """Codes will do for the metrics that compare column by column."""
    metric = getattr(estimator, "metric", None)
    return not isinstance(metric, str) or metric == "cosine"


def as_table(table: Data) -> Table:
    """Pass a table through, or make one from rows."""
    return table if isinstance(table, Table) else Table.from_rows(table)
