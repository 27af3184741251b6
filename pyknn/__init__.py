# SPDX-License-Identifier: MIT
"""k-nearest neighbours and gradient-descent regression, on the standard library alone.

Read knn.py first, then descent.py. docs/tour.md leads through the rest.
"""

from .descent import gradient_descent
from .errors import DataError, Error, FitError, UsageError
from .evaluation.results import Evaluation
from .evaluation.validation import cross_validate, tune_k
from .explanations import explain
from .knn import KNNClassifier, KNNRegressor, classify
from .linear import LinearRegression, LogisticRegression
from .model import Model
from .neighborhood import Neighbor, Tuning
from .scaling import MinMaxScaler, RobustScaler, StandardScaler
from .tables.bitmaps import read_bitmaps
from .tables.reader import read_table
from .tables.table import Table

__version__ = "0.1.0"

__all__ = [
    "DataError", "Error", "Evaluation", "FitError", "KNNClassifier", "KNNRegressor",
    "LinearRegression", "LogisticRegression", "MinMaxScaler", "Model", "Neighbor", "RobustScaler",
    "StandardScaler", "Table", "Tuning", "UsageError", "classify", "cross_validate", "explain",
    "gradient_descent", "read_bitmaps", "read_table", "tune_k",
]  # fmt: skip
