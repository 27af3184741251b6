# SPDX-License-Identifier: MIT
"""Linear and polynomial regression: a weighted sum of *terms*, fitted by gradient descent.

The terms are 1, for the intercept; the powers of each numeric feature; and the one-hot encoding
of each categorical feature. The powers of a year are so nearly collinear that their weights would
cancel away every digit, so each numeric feature is centred and scaled first. The model is stored
and used in that form, and is converted to the original units only for people to read.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from math import frexp, fsum, ldexp
from typing import TYPE_CHECKING, ClassVar

from ..optimize.design import Basis, DesignMatrix, list_terms
from ..optimize.linear_loss import LinearLoss, SquaredLoss
from ..optimize.losses import split
from ..optimize.optimizer import MOST_ITERATIONS, Descent, Trace, checked_arithmetic, minimize
from ..optimize.textbook import textbook_descent
from ..search.points import Points
from ..support.checks import Vector, are_finite, check_count, check_size
from ..support.errors import DataError, UsageError
from ..support.sequences import extent
from .base import JSON, Contribution, IterativeFit, IterativePredictor, Regressor, Target

# A model with more terms than this is refused, because it would take too long to fit.
MOST_TERMS = 2000
# A polynomial of a higher degree than this is refused.
HIGHEST_DEGREE = 50

if TYPE_CHECKING:
    # These are the bases, degree, weights and descent of a `LinearFit`.
    FitFields = tuple[list[Basis], int, list[Vector], Descent]


def term_values(point: Vector, bases: Sequence[Basis], degree: int) -> dict[int, float]:
    """Return a point's terms by index, leaving out the zeros of each one-hot encoding.

    A category that was not seen in training is encoded as the mean of the training rows.

    >>> term_values([13, 1], [Basis(10, 1, []), Basis(0, 1, [0.5, 0.5])], degree=2)
    {0: 1.0, 1: 3.0, 2: 9.0, 4: 1.0}
    """
    terms = {0: 1.0}
    index = 1
    for value, (centre, spread, frequencies) in zip(point, bases):
        if frequencies:
            if value < len(frequencies):
                terms[index + int(value)] = 1.0
            else:
                terms.update(enumerate(frequencies, index))
            index += len(frequencies)
        else:
            scaled = (value - centre) / spread
            power = 1.0
            for _ in range(degree):
                power *= scaled
                terms[index] = power
                index += 1
    return terms


def linear_scores(
    point: Vector, bases: Sequence[Basis], degree: int, weights: Sequence[Vector]
) -> list[float]:
    """Return the weighted sum of a point's terms, for each equation's list of weights.

    >>> linear_scores([13], bases=[[10, 1, []]], degree=2, weights=[[5, 0, 1]])  # 5 + (x - 10)^2
    [14.0]
    """
    terms = term_values(point, bases, degree)
    scores = []
    for equation in weights:
        amounts = [equation[index] * value for index, value in terms.items()]
        if not sum(map(abs, amounts)) < 1e300:
            raise DataError("a query is so far from the training data that its score overflows")
        scores.append(fsum(amounts))
    return scores


@dataclass(eq=False)
class LinearFit(IterativeFit[Target]):
    """The weights of a linear model: a list for each equation, with the intercept first.

    Here `descent.dropped` indexes the coefficients, which are the weights after the intercept.
    """

    bases: list[Basis]
    degree: int
    weights: list[Vector]
    descent: Descent

    def scores(self, point: Vector) -> list[float]:
        """Return each equation's weighted sum at a point."""
        return linear_scores(point, self.bases, self.degree, self.weights)

    @cached_property
    def equations(self) -> list[list[float]]:
        """Each equation's [intercept, *coefficients], in the original units."""
        from ..optimize.equations import expand_powers  # It needs `fractions`, a slow import.

        terms = list_terms(self.bases, self.degree)
        return [expand_powers(terms, weights) for weights in self.weights]

    def _term_names(self, names: Sequence[str], centred: bool) -> list[str]:
        """Name each term but the intercept, such as `x^2`, or `((x - 3)/2)^2` if `centred`."""
        term_names = []
        unused = iter(names)
        for power, centre, spread in list_terms(self.bases, self.degree)[1:]:
            if power == 1:
                name = next(unused)
                if centred and (centre or spread != 1):
                    sign = "+" if centre < 0 else "-"
                    name = f"(({name} {sign} {abs(centre):.10g})/{spread:.10g})"
            term_names.append(name if power == 1 else f"{name}^{power}")
        return term_names

    def contributions(self, point: Vector, names: Sequence[str]) -> list[Contribution]:
        """Return the terms of the equation with the highest score.

        They are in the original units, unless there are powers, which must stay centred.
        """
        scores = self.scores(point)
        best = scores.index(max(scores))
        is_centred = self.degree > 1
        weights = (self.weights if is_centred else self.equations)[best]
        bases = self.bases if is_centred else [Basis(0, 1, b.frequencies) for b in self.bases]
        term_names = ["intercept", *self._term_names(names, is_centred)]
        return [
            Contribution(term_names[index], value, weights[index], value * weights[index])
            for index, value in term_values(point, bases, self.degree).items()
        ]

    def summary(self, names: Sequence[str]) -> JSON:
        terms = self._term_names(names, centred=False)
        dropped = [terms[index] for index in self.descent.dropped]
        equations = [{"intercept": row[0], "coefficients": row[1:]} for row in self.equations]
        shown = equations[0] if len(equations) == 1 else {"equations": equations}
        return {**shown, "terms": terms, "dropped": dropped, **super().summary(names)}

    def to_json(self) -> JSON:
        state = {"bases": self.bases, "weights": self.weights, "dropped": self.descent.dropped}
        return {**state, **self.descent.to_json()}


class LeastSquaresFit(LinearFit[float]):
    """A linear fit whose one score is the prediction."""

    def predict(self, point: Vector) -> float:
        return self.scores(point)[0]


@dataclass(eq=False, repr=False)
class LinearModel(IterativePredictor[Target]):
    """The settings and the fitting that linear and logistic regression share.

    degree         The highest power of each feature. There are no interaction terms.
    l2             The strength of the ridge penalty. None means 0 for linear, and 1 for logistic.
    intercept      Whether to add a constant term.
    learning_rate  A fixed rate for plain gradient descent on the raw features. None needs no rate.
    iterations     The most steps to take. With a learning rate, exactly this many are taken.
    balance        Whether each class counts equally, however few rows it has.
    """

    degree: int = 1
    l2: float | None = None
    intercept: bool = True
    learning_rate: float | None = None
    iterations: int = MOST_ITERATIONS
    balance: bool = False

    fit_: LinearFit[Target] = field(init=False)
    # The strength of the penalty when `l2` is None.
    default_l2: ClassVar[float]

    def _choose_basis(self, column: Vector, categories: int) -> Basis:
        """Decide how one feature is turned into terms."""
        if categories:
            counts = Counter(column)
            return Basis(0.0, 1.0, [counts[code] / len(column) for code in range(categories)])
        low, high = extent(column)
        largest = max(-low, high)
        is_raw = self.learning_rate is not None
        if largest > (1e50 ** (1 / self.degree) if is_raw else 1e300):
            raise DataError(f"{largest:g} is too large a number to fit")
        if is_raw:
            return Basis(0.0, 1.0, [])
        # Rounding can put the mean of a constant column just outside its range.
        centre = min(high, max(low, fsum(column) / len(column))) if self.intercept else 0.0
        # Dividing by the next power of two is exact, and keeps every term between -1 and 1.
        _, exponent = frexp(max(high - centre, centre - low))
        return Basis(float(centre), ldexp(1, exponent), [])

    def _design_matrix(self, points: Points) -> DesignMatrix:
        """Check the settings, and work out every term for every training row."""
        degree = check_count("degree", self.degree)
        if degree > HIGHEST_DEGREE:
            raise UsageError(f"degree {degree} is past the limit of {HIGHEST_DEGREE}")
        bases = list(map(self._choose_basis, points.columns, points.levels))
        terms = len(list_terms(bases, degree)) - 1
        if terms > MOST_TERMS:
            raise DataError(
                f"the model would have {terms:,} terms, past the limit of {MOST_TERMS:,}"
            )
        l2 = check_size("l2", self.default_l2 if self.l2 is None else self.l2)
        allow_sparse = self.learning_rate is None
        return DesignMatrix(points.columns, bases, degree, self.intercept, l2, allow_sparse)

    def _find_weights(self, loss: LinearLoss, trace: Trace | None) -> FitFields:
        """Minimise a loss, and return the fields of a `LinearFit`."""
        iterations = check_count("iterations", self.iterations)
        with checked_arithmetic():
            if self.learning_rate is None:
                start = [0.0] * len(loss.design.columns) * loss.equations
                descent = minimize(loss, start, iterations, trace)
                loss.check_minimum(descent)
                # The callers are `learn`, `train`, `fit` and then the user's own code.
                descent.warn_unless_converged(stacklevel=6)
            else:
                rate = check_size("learning_rate", self.learning_rate, zero=False)
                descent = textbook_descent(loss, rate, iterations, trace)
        weights = split(descent.theta, loss.equations)
        # The coefficients are numbered from 0, and do not include the intercept.
        dropped = [term - 1 for term in descent.dropped if term]
        return loss.design.bases, loss.design.degree, weights, descent._replace(dropped=dropped)

    def _read_weights(self, state: JSON, points: Points) -> FitFields:
        """Check a saved fit against its features, and return the fields of a `LinearFit`."""
        degree = min(check_count("degree", self.degree), HIGHEST_DEGREE)
        bases = list(map(Basis._make, state["bases"]))
        weights = state["weights"]
        numbers = list(chain(*weights))
        for centre, spread, frequencies in bases:
            numbers += [centre, spread, *frequencies]
        if (
            [len(basis.frequencies) for basis in bases] != points.levels
            or set(map(len, weights)) != {len(list_terms(bases, degree))}
            or not are_finite(numbers)
        ):
            raise ValueError("the weights do not match the features")
        # A trial prediction finds other damage, such as a spread of 0.
        linear_scores(points.rows[0], bases, degree, weights)
        return bases, degree, weights, Descent.from_json(state)

    def equations(self) -> list[list[float]]:
        """Return [intercept, *coefficients] in the original units, for each equation."""
        return deepcopy(self.fit_.equations)

    def _only_equation(self) -> list[float]:
        if not hasattr(self, "fit_") or len(self.fit_.weights) != 1:
            raise AttributeError("this needs a fit with one equation: call fit, or equations()")
        return self.fit_.equations[0]

    @property
    def intercept_(self) -> float:
        """The weighted sum where every feature is 0."""
        return self._only_equation()[0]

    @property
    def coefficients_(self) -> list[float]:
        """The weights in the original units: feature by feature, each in rising powers."""
        return self._only_equation()[1:]

    @property
    def dropped_(self) -> list[int]:
        """The indexes of the coefficients left at 0, as their terms depend on earlier ones."""
        return list(self.fit_.descent.dropped)


class LinearRegression(LinearModel[float], Regressor):
    """Least squares, or ridge regression if `l2` is above 0. `LinearModel` lists the settings.

    >>> line = LinearRegression().fit([[1000], [2000], [3000]], [2001, 4001, 6001])
    >>> round(line.intercept_, 9), [round(slope, 9) for slope in line.coefficients_]
    (1.0, [2.0])
    """

    kind = "linear"
    default_l2 = 0.0
    fit_: LeastSquaresFit

    def learn(self, points: Points, targets: list[float], trace: Trace | None) -> LeastSquaresFit:
        loss = SquaredLoss(self._design_matrix(points), targets)
        return LeastSquaresFit(*self._find_weights(loss, trace))

    def from_json(self, state: JSON, points: Points) -> LeastSquaresFit:
        return LeastSquaresFit(*self._read_weights(state, points))
