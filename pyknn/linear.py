# SPDX-License-Identifier: MIT
"""Linear, polynomial and logistic regression. Both estimators are fitted by `gradient_descent`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from operator import mul
from typing import Any, Callable, Generic, TypeVar
from warnings import warn

from .descent import MOST_ITERATIONS, SquaredLoss, Trace
from .errors import DataError, check_size
from .estimator import Estimator, Label, like, paired, sorted_classes
from .parallel import Executor, spread
from .regression.conditioning import dot
from .regression.fitting import Problem, conditioned_descent, textbook_descent
from .regression.log_loss import LogLoss, softmax, split
from .regression.terms import choose_terms, multiply_out, term_columns
from .scores import accuracy, r2
from .vectors import Points, Rows, Vector, as_list, as_targets

Given = TypeVar("Given")

MOST_CLASSES = 1000


class LinearModel(Estimator):
    """A weighted sum of the columns, or of their powers.

    degree         the highest power of each column; there are no cross terms
    l2             the penalty on large weights; None is 0 for linear and 1 for logistic
    intercept      whether to add a constant
    learning_rate  None needs no tuning; a number runs the textbook's loop on the raw columns
    iterations     the most steps; with a learning rate, exactly this many

    After `fit`: `converged_`, `iterations_`, `history_` as (iteration, cost) pairs, and
    `dropped_`, the places of coefficients left at 0 because their terms said nothing new.
    """

    def __init__(
        self,
        degree: int = 1,
        l2: float | None = None,
        intercept: bool = True,
        learning_rate: float | None = None,
        iterations: int = MOST_ITERATIONS,
    ) -> None:
        self.degree, self.l2, self.intercept = degree, l2, intercept
        self.learning_rate, self.iterations = learning_rate, iterations

    def _descend(
        self, points: Points, loss: Callable[[Points], SquaredLoss | LogLoss], trace: Trace | None
    ) -> None:
        l2 = check_size("l2", self.role == "classifier" if self.l2 is None else self.l2)
        default, skipped = self.learning_rate is None, 0 if self.intercept else 1
        self.terms_ = choose_terms(points, self.degree, default and self.intercept, default)
        columns = term_columns(self.terms_, points)[skipped:]
        blurs = [1.0, *[term.blur for term in self.terms_]]
        problem = Problem(loss(Points(columns=columns)), l2, blurs[skipped:])
        if default:
            descent = conditioned_descent(problem, self.iterations, trace)
        else:
            rate = check_size("learning_rate", self.learning_rate, zero=False)
            descent = textbook_descent(problem, rate, self.iterations, trace)
        theta, self.iterations_, self.converged_, self.history_ = descent
        self.weights_ = [[0.0] * skipped + list(run) for run in split(theta, problem.runs)]
        self.dropped_ = [place + skipped - 1 for place in problem.coordinates.dropped if default]
        if default and not self.converged_:
            warn(f"the fit has not converged after {self.iterations_:,} iterations", stacklevel=3)

    def _scores(self, queries: Rows, executor: Executor | None) -> list[list[float]]:
        """Return the weighted sums of all the queries, once for each run of weights."""
        points = self.check_queries(queries)
        rows = list(zip(*term_columns(self.terms_, points))) if points else []
        return [
            spread(partial(_weighted_sum, run), rows, executor=executor, doing="predicting")
            for run in self.weights_
        ]

    def equations(self) -> list[list[float]]:
        """Return [intercept, *coefficients] in the original units, for each run of weights."""
        return [multiply_out(self.terms_, run) for run in self.weights_]

    @property
    def intercept_(self) -> float:
        """The weighted sum where every column is 0."""
        return self._only_equation()[0]

    @property
    def coefficients_(self) -> list[float]:
        """In the original units: column by column, each in rising powers."""
        return self._only_equation()[1:]

    def _only_equation(self) -> list[float]:
        if len(self.weights_) > 1:
            raise AttributeError("each class has its own equation: call equations()")
        return self.equations()[0]


def _weighted_sum(weights: Vector, terms: Vector) -> float:
    if not sum(map(abs, map(mul, weights, terms))) < 1e300:
        raise DataError("a query is so far from the training data that its prediction overflows")
    return dot(weights, terms)


class LinearRegression(LinearModel):
    """Least squares. The settings are described on `LinearModel`.

    >>> line = LinearRegression().fit([[1000], [2000], [3000]], [2001, 4001, 6001])
    >>> round(line.intercept_, 9), [round(slope, 9) for slope in line.coefficients_]
    (1.0, [2.0])
    """

    role = "regressor"

    def fit(
        self, points: Rows, targets: Iterable[float], trace: Trace | None = None
    ) -> LinearRegression:
        """Find the weights. `trace(iteration, cost)` is called before each step."""
        values = as_targets(targets)
        self._descend(self.check_training(points, values), lambda x: SquaredLoss(x, values), trace)
        return self

    def predict(self, queries: Rows, executor: Executor | None = None) -> list[float]:
        """Return the fitted value for each query."""
        return like(queries, self._scores(queries, executor)[0])

    def score(self, queries: Rows, answers: Iterable[float]) -> float:
        """Return R squared."""
        return r2(*paired(as_targets(answers), self.predict(queries)))


class LogisticRegression(LinearModel, Generic[Label]):
    """Class probabilities from weighted sums. The settings are described on `LinearModel`.

    Two classes have one equation, for the log odds of the second. More have one each.

    >>> model = LogisticRegression().fit([[0], [1], [2], [3]], ["no", "no", "yes", "yes"])
    >>> model.predict([[0.5], [2.5]]), model.predict_proba([[1e6]])
    (['no', 'yes'], [[0.0, 1.0]])
    """

    role = "classifier"

    def fit(
        self, points: Rows, labels: Iterable[Given], trace: Trace | None = None
    ) -> LogisticRegression[Given]:
        """Find the weights. `trace(iteration, cost)` is called before each step."""
        given = as_list(labels, "the labels")
        checked, classes = self.check_training(points, given), sorted_classes(given)
        if not 2 <= len(classes) <= MOST_CLASSES:
            raise DataError(f"logistic takes 2 to {MOST_CLASSES} classes, not {len(classes):,}")
        self.classes_: list[Label] = like(labels, classes)
        places = {label: place for place, label in enumerate(classes)}
        answers = [places[label] for label in given]
        self._descend(checked, lambda x: LogLoss(x, answers, len(classes)), trace)
        fitted: LogisticRegression[Any] = self
        return fitted

    def predict_proba(self, queries: Rows, executor: Executor | None = None) -> list[list[float]]:
        """Return each class's probability, in the order of `classes_`, for each query."""
        scores = self._scores(queries, executor)
        chances, _ = softmax([[0.0] * len(scores[0]), *scores] if len(scores) == 1 else scores)
        return like(queries, list(map(list, zip(*chances))))

    def predict(self, queries: Rows, executor: Executor | None = None) -> list[Label]:
        """Return the likeliest class for each query."""
        chances = self.predict_proba(self.check_queries(queries), executor)
        return like(queries, [self.classes_[row.index(max(row))] for row in chances])

    def score(self, queries: Rows, answers: Iterable[Label]) -> float:
        """Return the accuracy."""
        return accuracy(*paired(answers, self.predict(queries)))
