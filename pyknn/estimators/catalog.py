# SPDX-License-Identifier: MIT
"""The estimators and scalers by the names that flags and files use, each loaded when wanted."""

from importlib import import_module
from typing import Any

PREDICTORS = {
    "knn classifier": "neighbors.KNNClassifier",
    "knn regressor": "neighbors.KNNRegressor",
    "linear": "linear.LinearRegression",
    "logistic": "logistic.LogisticRegression",
    "curve": "curves.CurveRegression",
}
SCALERS = {
    "minmax": "scalers.MinMaxScaler",
    "zscore": "scalers.StandardScaler",
    "robust": "scalers.RobustScaler",
    "learned": "learned.LearnedScaler",
    "none": "scalers.Scaler",
    "blank": "scalers.BlankScaler",
}


def find(entry: str) -> Any:
    """Return the class that an entry names."""
    module, name = entry.split(".")
    return getattr(import_module(f".{module}", __package__), name)
