# SPDX-License-Identifier: MIT
"""What all estimators and scalers share: settings, and the checks on the way in and out.

They follow scikit-learn's conventions without importing it: the constructor only stores its
arguments, and what `fit` learns goes in attributes that end in `_`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sized
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeVar

from .errors import DataError, UsageError
from .vectors import Item, Points, Rows, as_list, as_points

Self = TypeVar("Self", bound="Estimator")
if TYPE_CHECKING:  # the default spares users an annotation; Python itself has it from 3.13
    Label = TypeVar("Label", default=Any)
else:
    Label = TypeVar("Label")


class Estimator:
    """Something that is set up, fitted to points, and then asked about others."""

    role = "transformer"  # or "classifier" or "regressor"
    n_features_in_: int
    _column_names: list[Any]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments."""
        code = getattr(type(self).__init__, "__code__", None)
        names = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount] if code else ()
        return {name: getattr(self, name) for name in names}

    def set_params(self: Self, **settings: Any) -> Self:
        """Change some of the constructor's arguments, for the next `fit`."""
        for name, value in settings.items():
            if name not in self.get_params():
                raise UsageError(f"{type(self).__name__} has no setting {name!r}")
            setattr(self, name, value)
        return self

    def clone(self: Self) -> Self:
        """Return an unfitted twin."""
        return type(self)(**self.get_params())

    def changed(self) -> dict[str, Any]:
        """Return the settings that differ from the defaults."""
        defaults = type(self)().get_params()
        return {name: value for name, value in self.get_params().items() if value != defaults[name]}

    def __repr__(self) -> str:
        settings = [f"{name}={value!r}" for name, value in self.changed().items()]
        return f"{type(self).__name__}({', '.join(settings)})"

    def __sklearn_tags__(self) -> SimpleNamespace:
        tags = SimpleNamespace
        return tags(
            estimator_type=self.role,
            requires_fit=True,
            array_api_support=False,
            input_tags=tags(pairwise=False, sparse=False, allow_nan=False),
            target_tags=tags(required=self.role != "transformer", multi_output=False),
            classifier_tags=tags(multi_class=True, multi_label=False, poor_score=False),
            regressor_tags=tags(poor_score=False),
            transformer_tags=tags(preserves_dtype=["float64"]),
        )

    def check_training(self, rows: Rows, answers: Sized | None = None) -> Points:
        """Check training points, and note their shape."""
        points = as_points(rows)
        if not points:
            raise DataError("there are no points to learn from")
        if answers is not None and len(answers) != len(points):
            raise DataError(f"there are {len(points)} points, but {len(answers)} answers")
        self.n_features_in_, self._column_names = points.width, _frame_columns(rows)
        return points

    def check_fitted(self) -> None:
        """Refuse to be used before `fit`."""
        if not hasattr(self, "n_features_in_"):
            raise UsageError(f"this {type(self).__name__} has not been fitted: call fit first")

    def check_queries(self, rows: Any) -> Points:
        """Check queries against the training shape. Data frames are matched by column name."""
        self.check_fitted()
        if self._column_names and (names := _frame_columns(rows)):
            if absent := [name for name in self._column_names if name not in names]:
                raise DataError(f"the queries have no column {absent[0]!r}")
            rows = rows if names == self._column_names else rows[self._column_names]
        points = as_points(rows)
        if points and points.width != self.n_features_in_:
            raise DataError(
                f"a query has {points.width} numbers, "
                f"but the training points have {self.n_features_in_}"
            )
        return points


def _frame_columns(rows: Any) -> list[Any]:
    return list(getattr(rows, "columns", ())) if hasattr(rows, "__array__") else []


def paired(actual: Iterable[Item], predicted: Iterable[Item]) -> tuple[list[Item], list[Item]]:
    """Return answers and predictions as lists to be scored, if they pair up."""
    answers, predictions = as_list(actual, "the answers"), as_list(predicted, "the predictions")
    if len(answers) != len(predictions) or not answers:
        raise DataError(f"cannot score {len(predictions)} queries on {len(answers)} answers")
    return answers, predictions


def sorted_classes(labels: list[Any]) -> list[Any]:
    """Return the different labels in order.

    >>> sorted_classes(["b", "a", "b"])
    ['a', 'b']
    """
    try:
        classes = dict.fromkeys(labels)
        for label in classes:
            if label is None or label != label:
                raise DataError(f"row {labels.index(label)} of the labels is {label!r}")
        return sorted(classes)
    except TypeError as error:
        raise DataError(f"labels must be all text or all numbers ({error})") from None


def like(given: Any, values: list[Item]) -> list[Item]:
    """Answer numpy or pandas input with a numpy array, made through the input's own namespace."""
    array = given.__array__() if hasattr(given, "__array__") else None
    if array is not None and hasattr(array, "__array_namespace__"):
        values = array.__array_namespace__().asarray(values)
    return values
