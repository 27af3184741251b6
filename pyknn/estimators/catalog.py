# SPDX-License-Identifier: MIT
"""Find an estimator or a scaler by the name that options and model files use for it.

Only the module that is needed gets imported, so that a small job starts quickly.
"""

from importlib import import_module
from typing import Any

from .base import Predictor
from .scalers import Scaler

# The module and class of each kind of predictor.
PREDICTORS = {
    "knn classifier": "neighbors.KNNClassifier",
    "knn regressor": "neighbors.KNNRegressor",
    "linear": "linear.LinearRegression",
    "logistic": "logistic.LogisticRegression",
    "curve": "curves.CurveRegression",
}
# The module and class for each value of `scale`.
SCALERS = {
    "minmax": "scalers.MinMaxScaler",
    "zscore": "scalers.StandardScaler",
    "robust": "scalers.RobustScaler",
    "learned": "learned.LearnedScaler",
    "none": "scalers.Scaler",
    "blank": "scalers.BlankScaler",
}
# The kind of k-NN for each task.
KNN_KINDS = {"classify": "knn classifier", "regress": "knn regressor"}


def new_predictor(kind: str, **settings: object) -> Predictor:
    """Make a predictor, with those of the settings that apply to it."""
    predictor: Predictor = _new(PREDICTORS[kind])
    return predictor.adopt(**settings)


def new_scaler(scale: str, **settings: object) -> Scaler:
    """Make a scaler, with those of the settings that apply to it."""
    scaler: Scaler = _new(SCALERS[scale])
    return scaler.adopt(**settings)


def _new(entry: str) -> Any:
    module, name = entry.split(".")
    return getattr(import_module(f".{module}", __package__), name)()
