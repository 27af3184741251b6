# SPDX-License-Identifier: MIT
"""What all estimators and scalers share: settings, and the checks on the way in and out.

They follow scikit-learn's conventions without importing it: the constructor only stores its
arguments, and what `fit` learns goes in attributes that end in `_`. Names that start with `_`
are for the rest of the package, not for users.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Callable, Generic, NamedTuple, TypeVar

from ..search.points import Points, as_points
from ..support.checks import Rows, Vector, as_labels, as_targets, check_pairs, check_width
from ..support.errors import DataError, UsageError
from ..support.processes import Executor, Result, parallel_map
from ..support.sequences import Item
from . import scores

Self = TypeVar("Self", bound="Estimator")
Given = TypeVar("Given")
if TYPE_CHECKING:  # the default spares users an annotation; Python itself has it from 3.13
    Label = TypeVar("Label", default=Any)
else:
    Label = TypeVar("Label")

State = dict[str, Any]  # plain values, as JSON holds them
Trace = Callable[[int, float], None]


class Contribution(NamedTuple):
    """One term of a linear model: `amount` is `weight` times `value`."""

    term: str
    value: float
    weight: float
    amount: float


class Reasons(NamedTuple):
    """Why a point got its answer: the (distance, row, share) of each voter, or the terms."""

    voters: Sequence[tuple[float, int, float]] = ()
    terms: Sequence[Contribution] = ()


class Estimator:
    """Something that is set up, fitted to points, and then asked about others."""

    _estimator_type: str | None = None  # as scikit-learn names them
    n_features_in_: int

    @classmethod
    def _setting_names(cls) -> tuple[str, ...]:
        code = getattr(cls.__init__, "__code__", None)
        return code.co_varnames[1 : code.co_argcount] if code else ()

    def get_params(self, deep: bool = True) -> State:
        """Return the constructor's arguments."""
        return {name: getattr(self, name) for name in self._setting_names()}

    def set_params(self: Self, **settings: object) -> Self:
        """Change some of the constructor's arguments, for the next `fit`."""
        for name, value in settings.items():
            if name not in self.get_params():
                raise UsageError(f"{type(self).__name__} has no setting {name!r}")
            setattr(self, name, value)
        return self

    def _twin(self: Self, **changes: object) -> Self:
        """Return an unfitted twin, with those of some changes that apply to it."""
        settings = self.get_params()
        return type(self)(**{name: changes.get(name, settings[name]) for name in settings})

    def _unusual_settings(self) -> dict[str, Any]:
        defaults = type(self)().get_params()
        return {name: value for name, value in self.get_params().items() if value != defaults[name]}

    def __repr__(self) -> str:
        settings = [f"{name}={value!r}" for name, value in self._unusual_settings().items()]
        return f"{type(self).__name__}({', '.join(settings)})"

    def __sklearn_tags__(self) -> object:
        utils = sys.modules["sklearn.utils"]  # only scikit-learn calls this, so it is loaded
        role = self._estimator_type or "transformer"
        own = {f"{role}_tags": getattr(utils, f"{role.title()}Tags")()}
        return utils.Tags(self._estimator_type, utils.TargetTags(role != "transformer"), **own)

    def _check_training(self, rows: Rows, answers: Sequence[object] | None = None) -> Points:
        """Check training points, and note their shape."""
        points = as_points(rows)
        check_pairs(points, points if answers is None else answers)
        self.n_features_in_ = points.width
        self._frame_columns = frame_columns(rows)
        return points

    def _check_fitted(self) -> None:
        if not hasattr(self, "n_features_in_"):
            raise UsageError(f"this {type(self).__name__} has not been fitted: call fit first")

    def _check_queries(self, rows: Any) -> Points:
        """Check queries against the training shape. Data frames are matched by column name."""
        self._check_fitted()
        if self._frame_columns and (names := frame_columns(rows)):
            for name in set(self._frame_columns) - set(names):
                raise DataError(f"the queries have no column {name!r}")
            if names != self._frame_columns:
                rows = rows[self._frame_columns]
        points = as_points(rows)
        if points:
            check_width(points.width, self.n_features_in_)
        return points


def frame_columns(rows: object) -> list[Any]:
    """Return the names of a data frame's columns, or nothing for other rows."""
    return list(getattr(rows, "columns", ())) if hasattr(rows, "__array__") else []


def array_if_given(given: object, values: list[Item]) -> list[Item]:
    """Answer an array or a frame with a numpy array. Whoever passed one has loaded numpy."""
    if hasattr(given, "__array__") and "numpy" in sys.modules:
        values = sys.modules["numpy"].asarray(values)
    return values


class Predictor(Estimator):
    """An estimator that gives answers. A `Model` needs no more of it than is here."""

    _name: str  # in model files
    _task: str  # "classify" or "regress"
    balance = False
    _uses_distances = False  # then its points are scaled first, and it needs them again to load
    _learns_from_gaps = True  # from rows whose missing cells have been filled

    def _wanted(self, names: Sequence[str]) -> list[str]:
        """Pick the features out of a table's names, if the settings say which they are."""
        return []

    def _fit(self, points: Rows, answers: Iterable[Any], trace: Trace | None = None) -> None:
        raise NotImplementedError

    def _answer(self, point: Vector) -> Any:
        raise NotImplementedError

    def _reasons(self, point: Vector, names: Sequence[str]) -> Reasons:
        """Explain an answer. `names` has a name for each column, or each of its categories."""
        raise NotImplementedError

    def _summary(self, names: Sequence[str]) -> State:
        """Say what the fit found."""
        raise NotImplementedError

    def _description(self) -> list[str]:
        """Put the settings into words."""
        raise NotImplementedError

    def _state(self) -> State:
        """Return what `_restore` needs, besides the settings."""
        raise NotImplementedError

    def _restore(self, state: State, points: Points) -> None:
        """Become a fitted estimator. `points` are the training points, or at least like them."""
        raise NotImplementedError

    def _check_answers(self, answers: Iterable[Any]) -> list[Any]:
        raise NotImplementedError

    def _for_each(
        self, work: Callable[[Vector], Result], queries: Rows, executor: Executor | None
    ) -> list[Result]:
        return parallel_map(work, self._check_queries(queries).rows, executor=executor)

    def _score(self, measure: scores.Measure, queries: Rows, actual: list[Any]) -> float:
        predicted = self._for_each(self._answer, queries, None)
        if len(actual) != len(predicted) or not actual:
            raise DataError(f"cannot score {len(predicted)} queries on {len(actual)} answers")
        return measure(actual, predicted)


class Classifier(Predictor, Generic[Label]):
    """Labels may be anything that sorts, and come back as they were given."""

    _estimator_type = "classifier"
    _task = "classify"

    def _check_answers(self, answers: Iterable[Any]) -> list[Any]:
        labels = as_labels(answers)
        sizes = Counter(labels)
        self._classes = sorted(sizes)
        # Balanced, a row is worth more the rarer its class is, and 1 on average.
        self._worth = {label: len(labels) / len(sizes) / sizes[label] for label in sizes}
        self.classes_: list[Label] = array_if_given(answers, self._classes)
        return labels

    def _verdict(self, point: Vector) -> tuple[Label, list[float]]:
        """Return the answer, and each class's probability."""
        raise NotImplementedError

    def predict(self, queries: Rows, executor: Executor | None = None) -> list[Label]:
        """Return a label for each query."""
        return array_if_given(queries, self._for_each(self._answer, queries, executor))

    def predict_proba(self, queries: Rows, executor: Executor | None = None) -> list[list[float]]:
        """Return each class's probability, in the order of `classes_`, for each query."""
        verdicts = self._for_each(self._verdict, queries, executor)
        return array_if_given(queries, [list(chances) for _, chances in verdicts])

    def score(self, queries: Rows, answers: Iterable[Label]) -> float:
        """Return the accuracy."""
        return self._score(scores.accuracy, queries, as_labels(answers))


class Regressor(Predictor):
    """Answers are numbers."""

    _estimator_type = "regressor"
    _task = "regress"

    def _check_answers(self, answers: Iterable[Any]) -> list[Any]:
        if self.balance:
            raise UsageError("only classes can be balanced, and this target is a quantity")
        return as_targets(answers)

    def predict(self, queries: Rows, executor: Executor | None = None) -> list[float]:
        """Return a number for each query."""
        return array_if_given(queries, self._for_each(self._answer, queries, executor))

    def score(self, queries: Rows, answers: Iterable[float]) -> float:
        """Return R squared."""
        return self._score(scores.r2, queries, as_targets(answers))
