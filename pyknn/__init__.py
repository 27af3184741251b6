# SPDX-License-Identifier: MIT
"""k-nearest neighbours and gradient-descent regression, on the standard library alone.

Read core/knn.py first. docs/tour.md leads through the rest.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"

# The module of each public name. It is imported on first use, so that programs start quickly.
_HOMES = {
    "ConvergenceWarning": ".support.errors",
    "CurveRegression": ".estimators.curves",
    "DataError": ".support.errors",
    "Error": ".support.errors",
    "Evaluation": ".evaluation.results",
    "FitError": ".support.errors",
    "KNNClassifier": ".estimators.neighbors",
    "KNNRegressor": ".estimators.neighbors",
    "LearnedScaler": ".estimators.learned",
    "LinearRegression": ".estimators.linear",
    "LogisticRegression": ".estimators.logistic",
    "MinMaxScaler": ".estimators.scalers",
    "Model": ".model.model",
    "Neighbor": ".estimators.neighbors",
    "RobustScaler": ".estimators.scalers",
    "StandardScaler": ".estimators.scalers",
    "Table": ".tables.table",
    "Tuning": ".estimators.tuning",
    "UsageError": ".support.errors",
    "classify": ".estimators.functions",
    "compare": ".evaluation.comparing",
    "cross_validate": ".evaluation.validation",
    "explain": ".model.explanations",
    "gradient_descent": ".optimize.gradient_descent",
    "read_bitmaps": ".tables.bitmaps",
    "read_table": ".tables.reader",
    "tune_k": ".evaluation.validation",
}

if TYPE_CHECKING:
    from .estimators.curves import CurveRegression as CurveRegression
    from .estimators.functions import classify as classify
    from .estimators.learned import LearnedScaler as LearnedScaler
    from .estimators.linear import LinearRegression as LinearRegression
    from .estimators.logistic import LogisticRegression as LogisticRegression
    from .estimators.neighbors import KNNClassifier as KNNClassifier
    from .estimators.neighbors import KNNRegressor as KNNRegressor
    from .estimators.neighbors import Neighbor as Neighbor
    from .estimators.scalers import MinMaxScaler as MinMaxScaler
    from .estimators.scalers import RobustScaler as RobustScaler
    from .estimators.scalers import StandardScaler as StandardScaler
    from .estimators.tuning import Tuning as Tuning
    from .evaluation.comparing import compare as compare
    from .evaluation.results import Evaluation as Evaluation
    from .evaluation.validation import cross_validate as cross_validate
    from .evaluation.validation import tune_k as tune_k
    from .model.explanations import explain as explain
    from .model.model import Model as Model
    from .optimize.gradient_descent import gradient_descent as gradient_descent
    from .support.errors import ConvergenceWarning as ConvergenceWarning
    from .support.errors import DataError as DataError
    from .support.errors import Error as Error
    from .support.errors import FitError as FitError
    from .support.errors import UsageError as UsageError
    from .tables.bitmaps import read_bitmaps as read_bitmaps
    from .tables.reader import read_table as read_table
    from .tables.table import Table as Table
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
