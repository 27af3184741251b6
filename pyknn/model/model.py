# SPDX-License-Identifier: MIT
"""A model: the columns, their encoding, a scaler and an estimator, kept together."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from ..estimators.base import Classifier, Predictor, State, Trace
from ..estimators.catalog import PREDICTORS, SCALERS, find
from ..estimators.scalers import Scaler
from ..search.points import Points
from ..support.checks import are_finite, check_choice
from ..support.errors import DataError, RowError, UsageError
from ..support.files import Path
from ..support.processes import Executor
from ..support.sequences import extent
from ..tables.kinds import KINDS, Kind
from ..tables.table import Table, where
from . import file
from .dataset import Data, Dataset, Schema, Values, as_table, prepare
from .encoder import Encoder
from .packing import pack, unpack
from .schema import ColumnName, ColumnNames, Feature


@contextmanager
def naming_rows(data: Table | Dataset) -> Iterator[None]:
    """If a query has no answer, say where in the data it came from."""
    try:
        yield
    except RowError as error:
        row, problem = error.args
        raise DataError(f"{data.source}, {where(data.origins[row])}: {problem}") from None


class Model:
    """Takes tables in and gives answers out.

    `scale` applies to k-NN alone: the other estimators give the same answers in any units.

    >>> from .. import KNNClassifier, read_table
    >>> model = Model(KNNClassifier(k=3)).fit(read_table("data/iris.csv"), target="species")
    >>> model.predict([[5.0, 3.4, 1.5, 0.2]])
    ['setosa']
    """

    notes_: Sequence[str] = ()  # what was filled, skipped or left out

    def __init__(
        self,
        estimator: Predictor,
        scale: Literal["minmax", "zscore", "robust", "learned", "none", "blank"] = "minmax",
    ) -> None:
        if not isinstance(estimator, Predictor):
            raise UsageError(f"a model needs one of pyknn's estimators, not {estimator!r}")
        check_choice("scale", scale, SCALERS)
        self.estimator: Any = estimator
        self.scale, self.task = scale, estimator._task
        scaler = find(SCALERS[scale if estimator._uses_distances else "none"])()
        self.scaler_: Scaler = scaler._twin(task=self.task, jobs=getattr(estimator, "jobs", 1))

    def __repr__(self) -> str:
        return f"Model({self.estimator!r}, scale={self.scale!r})"

    def clone(self, **changes: object) -> Model:
        """Return an unfitted twin, perhaps with some of the estimator's settings changed."""
        return Model(self.estimator._twin(**changes), self.scale)

    def fit(
        self,
        table: Data,
        target: ColumnName | None = None,
        features: ColumnNames = None,
        ignore: ColumnNames = None,
        trace: Trace | None = None,
        categorical: ColumnNames = None,
    ) -> Model:
        """Learn to predict one column from the others. Give columns by name, or number from 1."""
        data = self._prepare(
            table, self.task, target, features, ignore=ignore, categorical=categorical
        )
        self.schema_, self.notes_, self._origins = data.schema, data.notes, data.origins
        self._source = os.path.basename(os.path.normpath(data.source))
        self._encoder = Encoder(data.schema.features, data.columns)
        self._points = self._encoder.encode(data.columns)
        self.scaler_.fit(self._points, data.answers)
        self.estimator._fit(self.scaler_._scale(self._points), data.answers, trace)
        return self

    def _prepare(
        self,
        data: Data,
        task: str | None,
        target: ColumnName | None = None,
        features: ColumnNames = None,
        **columns: ColumnNames,
    ) -> Dataset:
        """Do `prepare`. A formula names its features, and its target is the last other column."""
        if isinstance(data, Dataset):
            return data
        table = as_table(data)
        if features is None and (wanted := self.estimator._wanted(table.names)):
            features = wanted
            spare = [name for name in table.names if name not in wanted]
            if target is None and table.names[-1] in wanted and spare:
                target = spare[-1]
        fill = self.estimator._learns_from_gaps
        return prepare(table, task, target, features, fill=fill, **columns)

    def _columns(self, table: Data) -> list[Values]:
        """Find the model's features in a table: by name, or by position with no header."""
        self.estimator._check_fitted()
        return self.schema_.columns(as_table(table))

    def _encode(self, columns: Sequence[Values]) -> Points:
        """Turn typed columns into the points that the estimator sees."""
        return self.scaler_._scale(self._encoder.encode(columns))

    def predict(self, table: Data, executor: Executor | None = None) -> list[Any]:
        """Return an answer for every row."""
        table = as_table(table)
        with naming_rows(table):
            return list(self.estimator.predict(self._encode(self._columns(table)), executor))

    def predict_proba(self, table: Data, executor: Executor | None = None) -> list[list[float]]:
        """Return each class's probability, in the order of `classes_`, for every row."""
        return self._classifier().predict_proba(self._encode(self._columns(table)), executor)

    @property
    def classes_(self) -> list[Any]:
        """The labels, in order."""
        return self._classifier().classes_

    def _classifier(self) -> Classifier:
        if not isinstance(self.estimator, Classifier):
            raise UsageError("this model predicts a number, so it has no class probabilities")
        return self.estimator

    def save(self, path: Path) -> None:
        """Write the model as JSON. If that fails, any old file stays whole."""
        file.save(self._state(), path)

    @staticmethod
    def load(path: Path) -> Model:
        """Read a saved model. It predicts exactly as it did before."""
        return file.load(path, Model._from_state)

    def _state(self) -> State:
        self.estimator._check_fitted()
        schema = self.schema_
        table = {"source": self._source, "width": schema.width, "named": schema.named}
        state = {
            "kind": self.estimator._name,
            "scale": self.scale,
            "table": table,
            "shape": schema.shape,
            "missing": schema.missing,
            "target": schema.target,
            "spellings": sorted(schema.spellings.items()),
            "features": schema.features,
            "summaries": list(map(self._encoder.summary, range(len(schema.features)))),
        }
        if self.estimator._uses_distances:
            state["origins"] = list(self._origins)
            state["points"] = list(map(pack, self._points.columns))
        return {**state, **self.scaler_._state(), **self.estimator._state()}

    @staticmethod
    def _from_state(state: State) -> Model:
        model = Model(find(PREDICTORS[state["kind"]])(**state["settings"]), state["scale"])
        model._restore(state)
        return model

    def _restore(self, state: State) -> None:
        table = state["table"]
        target, *features = [
            Feature(str(name), int(place), Kind(*map(str, kind)))
            for name, place, kind in [state["target"], *state["features"]]
        ]
        shape = state["shape"] and (int(state["shape"][0]), int(state["shape"][1]))
        missing = None if state["missing"] is None else list(map(str, state["missing"]))
        layout = int(table["width"]), table["named"], shape, missing, dict(state["spellings"])
        for kind in {feature.kind for feature in [target, *features]}:
            if kind.name not in KINDS or (kind.name == "number" and not kind.form):
                raise ValueError(f"there is no such kind of column as {kind}")
        self.schema_ = Schema(features, target, self.task, *layout)
        self._source = table["source"]
        self._encoder = Encoder(features, summaries=state["summaries"])
        # One made-up row has the last category, or the highest number, of every column.
        sample = [summary[-1:] for summary in state["summaries"]]
        for feature, summary in zip(features, state["summaries"]):
            if not feature.categorical and (len(summary) != 3 or not are_finite(summary)):
                raise ValueError(f"the summary of {feature.name} is not three numbers")
        self._points = self._encoder.encode(sample)
        if self.estimator._uses_distances:
            columns = list(map(unpack, state["points"]))
            self._origins = state["origins"]
            if set(map(len, columns)) != {len(self._origins)} or len(columns) != len(features):
                raise ValueError("the points do not match the features")
            self._encoder.decode([extent(column)[1] for column in columns])  # each code has a name
            self._points = Points(columns=columns, mismatch=self._points.mismatch)
        self.scaler_._restore(state, self._points)
        self.estimator._restore(state, self.scaler_._scale(self._points))
