# SPDX-License-Identifier: MIT
"""What all estimators and scalers share: their settings, and the checks on their input.

They follow scikit-learn's conventions without importing it: the constructor only stores the
settings, and what `fit` learns is in attributes whose names end in `_`.

Settings and fitted state are kept apart. A `Predictor`, such as `KNNClassifier`, holds the
settings. Fitting it produces a `Fit`, which holds what was learned and makes the predictions.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from math import isfinite
from typing import TYPE_CHECKING, Any, Callable, ClassVar, Generic, Literal, NamedTuple, TypeVar

from ..core.validation import accuracy, r_squared
from ..search.points import Points, as_points
from ..support.checks import Rows, Vector, as_labels, as_targets, check_pairs, check_width
from ..support.errors import DataError, RowError, UsageError
from ..support.processes import Executor, parallel_map
from ..support.sequences import Item, Result
from .groups import UNRELATED, Relations

# A target is what is predicted for one row: a class label, or a number.
if TYPE_CHECKING:  # The default spares users an annotation. Python itself has it from 3.13.
    from ..optimize.optimizer import Descent, Trace

    Target = TypeVar("Target", bound=Any, default=Any)
else:
    Target = TypeVar("Target")

# The type of the labels that are given to `fit`, and so of those that `predict` returns.
Label = TypeVar("Label")
AnEstimator = TypeVar("AnEstimator", bound="Estimator")
ARegressor = TypeVar("ARegressor", bound="Regressor")
Task = Literal["classify", "regress"]
JSON = dict[str, Any]


class Estimator:
    """Something that has settings, is fitted to some points, and is then applied to others."""

    # This is "classifier", "regressor" or None. scikit-learn looks it up by this name.
    _estimator_type: ClassVar[str | None] = None
    # If this is true, results are numpy arrays even for lists, once numpy has been imported.
    _always_arrays = False

    def __init__(self) -> None:
        """Store the settings. This base class has none."""

    def get_params(self, deep: bool = True) -> JSON:
        """Return the settings, which are the constructor's arguments."""
        # `inspect.signature` would list them too, but importing it adds a sixth to a small job.
        code = type(self).__init__.__code__
        names = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
        return {name: getattr(self, name) for name in names}

    def set_params(self: AnEstimator, **settings: object) -> AnEstimator:
        """Change some of the settings, for the next `fit`."""
        for name, value in settings.items():
            if name not in self.get_params():
                raise UsageError(f"{type(self).__name__} has no setting {name!r}")
            setattr(self, name, value)
        return self

    def clone(self: AnEstimator, **changes: object) -> AnEstimator:
        """Return an unfitted copy, perhaps with some of its settings changed."""
        return type(self)(**self.get_params()).set_params(**changes)

    def adopt(self: AnEstimator, **settings: object) -> AnEstimator:
        """Do `set_params`, but pass over any settings that this estimator does not have."""
        return self.set_params(**{n: settings[n] for n in self.get_params() if n in settings})

    def __sklearn_clone__(self: AnEstimator) -> AnEstimator:
        # scikit-learn's scorers need arrays, even when the data that it was given are lists.
        return self.clone().with_arrays()

    def with_arrays(self: AnEstimator) -> AnEstimator:
        """Make this estimator return numpy arrays even for lists."""
        self._always_arrays = True
        return self

    def array_if_given(self, given: object, values: list[Item]) -> list[Item]:
        """Return the values as a numpy array, if the caller gave an array or a data frame."""
        if (self._always_arrays or hasattr(given, "__array__")) and "numpy" in sys.modules:
            values = sys.modules["numpy"].asarray(values)
        return values

    def changed_settings(self) -> JSON:
        """Return the settings that differ from their defaults."""
        defaults = type(self)().get_params()
        return {name: value for name, value in self.get_params().items() if value != defaults[name]}

    def __repr__(self) -> str:
        settings = [f"{name}={value!r}" for name, value in self.changed_settings().items()]
        return f"{type(self).__name__}({', '.join(settings)})"

    def __sklearn_tags__(self) -> object:
        utils = sys.modules["sklearn.utils"]  # Only scikit-learn calls this, so it is loaded.
        role = self._estimator_type or "transformer"
        own = {f"{role}_tags": getattr(utils, f"{role.title()}Tags")()}
        return utils.Tags(self._estimator_type, utils.TargetTags(role != "transformer"), **own)

    def check_training(self, rows: Rows, targets: Sequence[object] | None = None) -> Points:
        """Check the training points, and remember their columns for `check_queries`."""
        points = as_points(rows)
        check_pairs(points, points if targets is None else targets)
        self.n_features_in_ = points.width
        self.frame_columns_ = frame_columns(rows)
        points.names = points.names or list(map(str, self.frame_columns_))
        return points

    def check_fitted(self) -> None:
        """Refuse to go on unless `fit` has been called."""
        if not hasattr(self, "n_features_in_"):
            raise UsageError(f"this {type(self).__name__} has not been fitted: call fit first")

    def check_queries(self, rows: Rows) -> Points:
        """Check that queries have the training columns. Data frames are matched by name."""
        self.check_fitted()
        if self.frame_columns_ and (names := frame_columns(rows)):
            if absent := set(self.frame_columns_) - set(names):
                raise DataError(f"the queries have no column {absent.pop()!r}")
            frame: Any = rows
            rows = frame[self.frame_columns_]
        points = as_points(rows)
        if points:
            check_width(points.width, self.n_features_in_)
        return points


def frame_columns(rows: object) -> list[object]:
    """Return the names of a data frame's columns. Other kinds of rows have none."""
    return list(getattr(rows, "columns", ())) if hasattr(rows, "__array__") else []


class Contribution(NamedTuple):
    """One term of a linear model's sum: `amount` is `weight` times `value`."""

    term: str
    value: float
    weight: float
    amount: float


class Fit(Generic[Target]):
    """What a predictor has learned: everything that is needed to make a prediction.

    Where a method takes `names`, they name the one-hot encoded columns: there is one name for
    each numeric feature, and one for each category of the others.
    """

    def predict(self, point: Vector) -> Target:
        """Return the prediction for one point."""
        raise NotImplementedError

    def predict_with_probabilities(self, point: Vector) -> tuple[Target, list[float]]:
        """Return a classifier's prediction, and the probability of each class in sorted order."""
        raise NotImplementedError

    def contributions(self, point: Vector, names: Sequence[str]) -> Sequence[Contribution]:
        """Return the terms that add up to the prediction. Only linear models have any."""
        return ()

    def summary(self, names: Sequence[str]) -> JSON:
        """Return what a report shows of the fit."""
        raise NotImplementedError

    def to_json(self) -> JSON:
        """Return the fit's part of a model file, which `Predictor.from_json` reads."""
        raise NotImplementedError


class Predictor(Estimator, Generic[Target]):
    """An estimator that predicts a target. After fitting, `fit_` holds what it learned."""

    # The name of this kind of estimator in a model file.
    kind: ClassVar[str]
    task: ClassVar[Task]
    # Predictions that depend on distances need the features to be scaled first.
    uses_distances: ClassVar[bool] = False
    # Training rows with a missing number are imputed if this is true, and otherwise skipped.
    imputes: ClassVar[bool] = True
    # Each class counts equally in the fit if this is true, however few rows it has.
    balance: bool = False
    fit_: Fit[Target]

    def required_features(self, names: Sequence[str]) -> list[str]:
        """Pick the features out of a table's column names, if the settings determine them."""
        return []

    def check_targets(self, targets: Iterable[object]) -> list[Target]:
        """Check that the training targets suit the task, and return them as a list."""
        raise NotImplementedError

    def learn(self, points: Points, targets: list[Target], trace: Trace | None) -> Fit[Target]:
        """Learn from points and targets that have been checked."""
        raise NotImplementedError

    def from_json(self, state: JSON, points: Points) -> Fit[Target]:
        """Rebuild a saved fit, and raise a ValueError if its parts do not agree.

        For k-NN, `points` are the training points. For the others they are one made-up row,
        which has the same names, width and numbers of categories.
        """
        raise NotImplementedError

    def train(
        self,
        points: Rows,
        targets: Iterable[object],
        trace: Trace | None = None,
        relations: Relations = UNRELATED,
    ) -> None:
        """Check the training data and learn from it. This is the body of every `fit`.

        `relations` matter only to an estimator that tests itself in order to choose a setting.
        """
        checked = self.check_targets(targets)
        self.fit_ = self.learn(self.check_training(points, checked), checked, trace)

    def map_queries(
        self, work: Callable[[Vector], Result], queries: Points, executor: Executor | None = None
    ) -> list[Result]:
        """Call a function on each query."""
        return parallel_map(work, queries.rows, executor=executor)

    def predict(self, queries: Rows, executor: Executor | None = None) -> list[Target]:
        """Return a prediction for each query."""
        points = self.check_queries(queries)
        predictions = self.map_queries(self.fit_.predict, points, executor)
        if self.task == "regress":
            _check_finite(predictions)
        return self.array_if_given(queries, predictions)

    def score(self, queries: Rows, targets: Iterable[Target]) -> float:
        """Return the accuracy of a classifier, or the R squared of a regressor."""
        is_classifier = self.task == "classify"
        actual = as_labels(targets) if is_classifier else as_targets(targets)
        predicted: list[Any] = self.predict(self.check_queries(queries))
        if len(actual) != len(predicted) or not actual:
            raise DataError(f"cannot score {len(predicted)} queries on {len(actual)} targets")
        return accuracy(actual, predicted) if is_classifier else r_squared(actual, predicted)


def _check_finite(predictions: list[Any]) -> None:
    for row, prediction in enumerate(predictions):
        if not isfinite(prediction):
            raise RowError(row, "the model overflows there, or has no value")


class Classifier(Predictor[Target]):
    """Predicts class labels. They may be anything that sorts, and come back as they were given."""

    _estimator_type = "classifier"
    task = "classify"
    classes_: list[Target]

    def fit(self, points: Rows, labels: Iterable[Label], trace: Trace | None = None) -> object:
        """Learn from points and their labels, and return this classifier.

        If it learns by gradient descent, it calls `trace(iteration, cost)` before each step.
        """
        self.train(points, labels, trace)
        self.classes_ = self.array_if_given(points, self.classes_)
        return self

    def check_targets(self, targets: Iterable[object]) -> list[Target]:
        labels = as_labels(targets)
        self.classes_ = self.array_if_given(targets, sorted(set(labels)))
        return labels

    def predict_proba(self, queries: Rows, executor: Executor | None = None) -> list[list[float]]:
        """Return each class's probability, in the order of `classes_`, for each query."""
        points = self.check_queries(queries)
        pairs = self.map_queries(self.fit_.predict_with_probabilities, points, executor)
        return self.array_if_given(queries, [list(probabilities) for _, probabilities in pairs])


def class_weights(labels: Sequence[Item]) -> dict[Item, float]:
    """Weigh each class in inverse proportion to its size, so that a row weighs 1 on average.

    >>> class_weights("aaab")
    {'a': 0.6666666666666666, 'b': 2.0}
    """
    sizes = Counter(labels)
    return {label: len(labels) / len(sizes) / sizes[label] for label in sizes}


class Regressor(Predictor[float]):
    """Predicts numbers."""

    _estimator_type = "regressor"
    task = "regress"

    def fit(
        self: ARegressor, points: Rows, targets: Iterable[float], trace: Trace | None = None
    ) -> ARegressor:
        """Learn from points and their targets, and return this regressor.

        If it learns by gradient descent, it calls `trace(iteration, cost)` before each step.
        """
        self.train(points, targets, trace)
        return self

    def check_targets(self, targets: Iterable[object]) -> list[float]:
        if self.balance:
            raise UsageError("only classes can be balanced, and this target is a quantity")
        return as_targets(targets)


class IterativeFit(Fit[Target]):
    """A fit that was found by gradient descent. `descent` records how that went."""

    descent: Descent

    def summary(self, names: Sequence[str]) -> JSON:
        _, iterations, converged, history, _ = self.descent
        return {"converged": converged, "iterations": iterations, "cost": history[-1][1]}


class IterativePredictor(Predictor[Target]):
    """A predictor that learns by gradient descent."""

    fit_: IterativeFit[Target]

    @property
    def converged_(self) -> bool:
        """Whether the descent reached a minimum of the cost."""
        return self.fit_.descent.converged

    @property
    def iterations_(self) -> int:
        """The number of steps that the descent took."""
        return self.fit_.descent.iterations

    @property
    def history_(self) -> list[tuple[int, float]]:
        """(iteration, cost) for each of the first 100 steps, and then for steps 2% apart."""
        return self.fit_.descent.history
