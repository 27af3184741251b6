# SPDX-License-Identifier: MIT
"""A model is a pipeline from a table to predictions: an encoder, a scaler and an estimator."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

from ..estimators.base import JSON, Classifier, Predictor, Target
from ..estimators.catalog import SCALERS, new_predictor, new_scaler
from ..estimators.neighbors import KNN
from ..search.points import Points
from ..support.checks import are_finite, check_choice
from ..support.errors import DataError, RowError, UsageError
from ..support.files import Path
from ..support.processes import Executor
from ..support.sequences import extent
from ..tables.columns import Column
from ..tables.kinds import KINDS, Kind
from ..tables.table import where
from . import file
from .dataset import Data, Dataset, as_table, with_values
from .encoder import Encoder
from .features import ColumnName, ColumnNames
from .packing import from_base64, to_base64
from .preparation import ColumnChoice, Group, prepare
from .related_rows import relations_in

if TYPE_CHECKING:
    from ..optimize.optimizer import Trace

    APredictor = TypeVar("APredictor", bound=Predictor, covariant=True, default=Predictor)
else:
    APredictor = TypeVar("APredictor")

Scale = Literal["minmax", "zscore", "robust", "learned", "none", "blank"]


class Model(Generic[APredictor]):
    """Learns from a table, and makes predictions for the rows of other tables.

    `scale` applies to k-NN alone: the other estimators predict the same in any units.

    >>> from .. import KNNClassifier, read_table
    >>> model = Model(KNNClassifier(k=3)).fit(read_table("data/iris.csv"), target="species")
    >>> model.predict([[5.0, 3.4, 1.5, 0.2]])
    ['setosa']
    """

    training_: Dataset  # A loaded model knows these columns, but has no values in them.
    encoder_: Encoder
    points_: Points  # These are the training rows, encoded but not yet scaled.
    notes_: Sequence[str] = ()  # These say what `fit` left out, skipped or imputed.

    def __init__(self, estimator: APredictor, scale: Scale = "minmax") -> None:
        if not isinstance(estimator, Predictor):
            raise UsageError(f"a model needs one of pyknn's estimators, not {estimator!r}")
        check_choice("scale", scale, SCALERS)
        self.estimator: APredictor = estimator
        self.scale = scale
        self.task = estimator.task
        scaling = scale if estimator.uses_distances else "none"
        self.scaler_ = new_scaler(scaling, task=self.task, jobs=getattr(estimator, "jobs", 1))

    def __repr__(self) -> str:
        return f"Model({self.estimator!r}, scale={self.scale!r})"

    def clone(self, **changes: object) -> Model[APredictor]:
        """Return an unfitted copy, perhaps with some of the estimator's settings changed."""
        return Model(self.estimator.clone(**changes), self.scale)

    def fit(
        self,
        table: Data,
        target: ColumnName | None = None,
        features: ColumnNames = None,
        ignore: ColumnNames = None,
        trace: Trace | None = None,
        categorical: ColumnNames = None,
        group: Group = None,
    ) -> Model[APredictor]:
        """Learn to predict one column from the others. Give columns by name, or number from 1.

        `group` names a column whose rows stay together while k or a scale is learned. By default
        a repeating id does that, unless `group` is False.
        """
        choice = ColumnChoice(target, features, ignore, categorical, self.task, group)
        data = prepare(table, choice, self.estimator)
        self.fit_preprocessing(data)
        scaled = self.scaler_.scale(self.points_)
        self.estimator.train(scaled, data.targets, trace, relations_in(data))
        return self

    def fit_preprocessing(self, data: Dataset) -> None:
        """Fit the encoder and the scaler, but not the estimator."""
        self.training_ = data
        self.notes_ = data.notes
        self.encoder_ = Encoder(data.features)
        self.points_ = self.encoder_.encode(data.features)
        self.scaler_.fit(self.points_, data.targets, data.ids)

    def read(self, table: Data) -> Dataset:
        """Find the model's features in a table, and read them as they were read in training."""
        self.estimator.check_fitted()
        if isinstance(table, Dataset):
            return table
        return self.training_.read_features(as_table(table))

    def encode(self, queries: Dataset) -> Points:
        """Turn some rows into the points that the estimator sees."""
        return self.scaler_.scale(self.encoder_.encode(queries.features))

    def predict(
        self: Model[Predictor[Target]], table: Data, executor: Executor | None = None
    ) -> list[Target]:
        """Return a prediction for every row."""
        queries = self.read(table)
        try:
            return self.estimator.predict(self.encode(queries), executor)
        except RowError as error:
            row, problem = error.args
            raise DataError(f"{queries.source}, {where(queries.origins[row])}: {problem}") from None

    def predict_proba(self, table: Data, executor: Executor | None = None) -> list[list[float]]:
        """Return each class's probability, in the order of `classes_`, for every row."""
        return self._classifier().predict_proba(self.encode(self.read(table)), executor)

    @property
    def classes_(self: Model[Predictor[Target]]) -> list[Target]:
        """The labels, in sorted order."""
        return self._classifier().classes_

    def _classifier(self) -> Classifier:
        if not isinstance(self.estimator, Classifier):
            raise UsageError("this model predicts a number, so it has no class probabilities")
        return self.estimator

    @property
    def source_(self) -> str:
        """The name of the training file. Its folder is left out, as that may be private."""
        return os.path.basename(os.path.normpath(self.training_.source))

    def save(self, path: Path) -> None:
        """Write the model as JSON. If that fails, any old file stays whole."""
        file.save(self.to_json(), path)

    @staticmethod
    def load(path: Path) -> Model:
        """Read a saved model. It predicts exactly as it did before."""
        return file.load(path, Model.from_json)

    def to_json(self) -> JSON:
        """Return the contents of the model's file, which docs/model-file.md describes."""
        self.estimator.check_fitted()
        estimator, data = self.estimator, self.training_
        state: JSON = {
            "kind": estimator.kind,
            "settings": estimator.get_params(),
            "scale": self.scale,
            "table": {"source": self.source_, "width": data.width, "named": data.named},
            "shape": data.shape,
            "missing": data.missing,
            "target": data.target[:3],
            "spellings": sorted(data.spellings.items()),
            "features": [feature[:3] for feature in data.features],
            "summaries": list(map(self.encoder_.summary, range(len(data.features)))),
            "scaler": [self.scaler_.centres_, self.scaler_.spreads_],
        }
        if isinstance(estimator, KNN):
            # Save k and the weights as they were chosen. `jobs` depends on the machine.
            state["settings"] |= estimator.fit_.summary([])
            del state["settings"]["jobs"]
            state["origins"] = list(data.origins)
            state["points"] = list(map(to_base64, self.points_.columns))
        return state | estimator.fit_.to_json()

    @staticmethod
    def from_json(state: JSON) -> Model:
        """Undo `to_json`. If the parts do not agree, raise an error."""
        estimator = new_predictor(state["kind"]).set_params(**state["settings"])
        model = Model(estimator, state["scale"])
        model.training_ = data = _training_from_json(state, model)
        model.encoder_ = Encoder(data.features, state["summaries"])
        model.points_ = points = _points_from_json(state, model)
        scaler = model.scaler_
        scaler.check_training(points)
        scaler.centres_, scaler.spreads_ = state["scaler"]
        has_every_column = len(scaler.centres_) == len(scaler.spreads_) == points.width
        if not has_every_column or not are_finite(scaler.centres_ + scaler.spreads_):
            raise ValueError("the scaler does not match the features")
        estimator.fit_ = estimator.from_json(state, estimator.check_training(scaler.scale(points)))
        return model


def _training_from_json(state: JSON, model: Model) -> Dataset:
    columns = []
    for name, position, parts in [state["target"], *state["features"]]:
        kind = Kind(*map(str, parts))
        if kind.name not in KINDS or (kind.name == "number" and not kind.form):
            raise ValueError(f"there is no such kind of column as {kind}")
        columns.append(Column(str(name), int(position), kind, ()))
    table = state["table"]
    data = Dataset(
        columns[1:],
        columns[0],
        model.task,
        str(table["source"]),
        list(state.get("origins", [])),
        int(table["width"]),
    )
    data.named = table["named"]
    data.shape = state["shape"] and (int(state["shape"][0]), int(state["shape"][1]))
    data.missing = None if state["missing"] is None else list(map(str, state["missing"]))
    data.spellings = dict(state["spellings"])
    return data


def _points_from_json(state: JSON, model: Model) -> Points:
    """Return the training points of k-NN. The other estimators need only one row like them."""
    data = model.training_
    # The made-up row has the last category, or the highest number, of every feature.
    row = []
    for index, feature in enumerate(data.features):
        summary = model.encoder_.summary(index)
        if not feature.categorical and (len(summary) != 3 or not are_finite(summary)):
            raise ValueError(f"the summary of {feature.name} is not three numbers")
        row.append(with_values(feature, summary[-1:]))
    made_up = model.encoder_.encode(row)
    if not isinstance(model.estimator, KNN):
        return made_up
    columns = list(map(from_base64, state["points"]))
    if set(map(len, columns)) != {len(data)} or len(columns) != made_up.width:
        raise ValueError("the points do not match the features")
    model.encoder_.decode([extent(column)[1] for column in columns])  # Each code needs a category.
    return Points(columns=columns, mismatch=made_up.mismatch)
