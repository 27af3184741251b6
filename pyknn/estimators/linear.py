# SPDX-License-Identifier: MIT
"""Linear and polynomial regression: a weighted sum of *terms*, fitted by gradient descent.

The terms are 1, for the intercept; the powers of each quantity; and for each category, a term
that is 1 if the row is in it. Powers of a year are so alike that their weights would cancel away
every digit, so a quantity is centred first. The model is stored and used in that form.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from math import frexp, fsum, ldexp
from operator import mul
from typing import Any, NamedTuple
from warnings import warn

from ..optimize.losses import Design, LinearLoss, SquaredLoss, split
from ..optimize.optimizer import MOST_ITERATIONS, minimize
from ..optimize.textbook import textbook_descent
from ..search.points import Points
from ..support.checks import Rows, Vector, are_finite, check_count, check_size
from ..support.errors import DataError, UsageError
from ..support.sequences import extent, map_values
from .base import Contribution, Predictor, Reasons, Regressor, State, Trace

MOST_TERMS = 2000
HIGHEST_DEGREE = 50
FEW_CATEGORIES = 30  # with more in a column, their terms are listed by row, not spelt out


class Basis(NamedTuple):
    """How a column makes terms: powers of (x - centre) / scale, or one for each category."""

    centre: float
    scale: float
    shares: list[float]  # of the training rows in each category; empty for a quantity


def term_values(point: Vector, bases: Sequence[Basis], degree: int) -> dict[int, float]:
    """Return a point's terms by their places, but not those of categories that it is not in.

    A new category is taken to be a little of each, as the training rows were.

    >>> term_values([13, 1], [Basis(10, 1, []), Basis(0, 1, [0.5, 0.5])], degree=2)
    {0: 1.0, 1: 3.0, 2: 9.0, 4: 1.0}
    """
    values = {0: 1.0}
    place = 1
    for value, (centre, scale, shares) in zip(point, bases):
        if shares:
            if value < len(shares):
                values[place + int(value)] = 1.0
            else:
                values.update(enumerate(shares, place))
            place += len(shares)
        else:
            values[place] = first = (value - centre) / scale
            place += 1
            if degree > 1:
                for _ in range(1, degree):
                    values[place] = values[place - 1] * first
                    place += 1
    return values


def weighted_sums(values: dict[int, float], equations: Sequence[Vector]) -> list[float]:
    """Add up some terms, under the weights of each equation."""
    sums = []
    for weights in equations:
        amounts = [weights[place] * value for place, value in values.items()]
        if not sum(map(abs, amounts)) < 1e300:
            raise DataError("a query is so far from the training data that its answer overflows")
        sums.append(fsum(amounts))
    return sums


def _centred(centre: float, scale: float, values: Vector) -> list[float]:
    return [(value - centre) / scale for value in values]


class LinearModel(Predictor):
    """What linear and logistic regression share.

    degree         the highest power of each column; there are no cross terms
    l2             the penalty on large weights; None is 0 for linear and 1 for logistic
    intercept      whether to add a constant
    learning_rate  None needs no tuning; a number runs the textbook's loop on the raw columns
    iterations     the most steps; with a learning rate, exactly this many
    balance        whether each class counts equally, however few its rows

    After `fit`: `converged_`, `iterations_`, `history_` as (iteration, cost) pairs, and
    `dropped_`, the places of coefficients left at 0 because their terms said nothing new.
    """

    _default_l2: float

    def __init__(
        self,
        degree: int = 1,
        l2: float | None = None,
        intercept: bool = True,
        learning_rate: float | None = None,
        iterations: int = MOST_ITERATIONS,
        balance: bool = False,
    ) -> None:
        self.degree, self.l2, self.intercept = degree, l2, intercept
        self.learning_rate, self.iterations, self.balance = learning_rate, iterations, balance

    def _loss(self, design: Design, penalties: Vector, answers: list[Any]) -> LinearLoss:
        raise NotImplementedError

    def _fit(self, points: Rows, answers: Iterable[Any], trace: Trace | None = None) -> None:
        answers = self._check_answers(answers)
        checked = self._check_training(points, answers)
        iterations = check_count("iterations", self.iterations)
        self._degree = check_count("degree", self.degree)
        if self._degree > HIGHEST_DEGREE:
            raise UsageError(f"degree {self.degree} is past the limit of {HIGHEST_DEGREE}")
        self._bases = list(map(self._basis, checked.columns, checked.levels))
        if (terms := len(self._powers())) > MOST_TERMS:
            raise DataError(
                f"the model would have {terms:,} terms, past the limit of {MOST_TERMS:,}"
            )
        loss = self._loss(*self._design(checked), answers)
        skipped = 0 if self.intercept else 1
        if self.learning_rate is None:
            start = [0.0] * len(loss.penalties) * loss.equations
            descent = minimize(loss, start, iterations, trace)
            loss.check(descent.theta)
            if not descent.converged:
                warn(f"the fit has not converged after {descent.iterations:,} steps", stacklevel=3)
        else:
            rate = check_size("learning_rate", self.learning_rate, zero=False)
            descent = textbook_descent(loss, rate, iterations, trace)
        theta, self.iterations_, self.converged_, self.history_, dropped = descent
        self._weights = [[0.0] * skipped + list(part) for part in split(theta, loss.equations)]
        self.dropped_ = [place + skipped - 1 for place in dropped]

    def _basis(self, column: Vector, levels: int) -> Basis:
        if levels:
            counts = Counter(column)
            return Basis(0.0, 1.0, [counts[code] / len(column) for code in range(levels)])
        low, high = extent(column)
        textbook = self.learning_rate is not None
        if max(-low, high) > (1e50 ** (1 / self._degree) if textbook else 1e300):
            raise DataError(f"{max(-low, high):g} is too large a number to fit")
        if textbook:
            return Basis(0.0, 1.0, [])
        centre = min(high, max(low, fsum(column) / len(column))) if self.intercept else 0.0
        # Dividing by a power of two is exact, and keeps every power between -1 and 1.
        return Basis(float(centre), ldexp(1, frexp(max(high - centre, centre - low))[1]), [])

    def _design(self, points: Points) -> tuple[Design, Vector]:
        """Work out every term for every row, a column at a time, and each term's penalty."""
        l2 = check_size("l2", self._default_l2 if self.l2 is None else self.l2)
        count = len(points)
        columns: list[Vector] = [(1.0,) * count] if self.intercept else []
        ones: dict[int, array[int]] = {}
        coarseness = [1.0] * len(columns)
        for column, (centre, scale, shares) in zip(points.columns, self._bases):
            if not shares and not self.learning_rate and all(x == centre for x in column):
                ones |= {len(columns) + n: array("l") for n in range(self._degree)}  # all 0
                columns += [()] * self._degree
            elif not shares:
                first = tuple(map_values(column, partial(_centred, centre, scale)))
                columns.append(first)
                coarseness.append(min(1 + abs(centre) / scale, 1e8))  # centring magnifies it
                for _ in range(1, self._degree):
                    columns.append(tuple(map(mul, columns[-1], first)))
            elif len(shares) <= FEW_CATEGORIES or self.learning_rate:
                for code in range(len(shares)):
                    columns.append(tuple([1.0 if value == code else 0.0 for value in column]))
            else:
                ones |= {len(columns) + code: array("l") for code in range(len(shares))}
                for row, value in enumerate(column):
                    ones[len(columns) + int(value)].append(row)
                columns += [()] * len(shares)
                if self.intercept and not l2:  # the last says nothing that the others do not
                    del ones[len(columns) - 1][:]
            coarseness += [1.0] * (len(columns) - len(coarseness))
        design = Design(columns, ones, coarseness, count, quick=l2 > 0)
        return design, [l2 and l2 * design.variance(place) for place in range(len(columns))]

    def _sums(self, point: Vector) -> list[float]:
        return weighted_sums(term_values(point, self._bases, self._degree), self._weights)

    def _powers(self) -> list[tuple[int, float, float]]:
        """Return the power, centre and scale of each term but the intercept."""
        powers = []
        for centre, scale, shares in self._bases:
            exponents = [1] * len(shares) or range(1, self._degree + 1)
            powers += [(exponent, centre, scale) for exponent in exponents]
        return powers

    def equations(self) -> list[list[float]]:
        """Return [intercept, *coefficients] in the original units, for each equation."""
        from ..optimize.equations import multiply_out  # `fractions` is slow to import

        return [multiply_out(self._powers(), weights) for weights in self._weights]

    @property
    def intercept_(self) -> float:
        """The weighted sum where every column is 0."""
        return self._only_equation()[0]

    @property
    def coefficients_(self) -> list[float]:
        """In the original units: column by column, each in rising powers."""
        return self._only_equation()[1:]

    def _only_equation(self) -> list[float]:
        if len(getattr(self, "_weights", ())) != 1:
            raise AttributeError("this needs a fit with one equation: call fit, or equations()")
        return self.equations()[0]

    def _term_names(self, names: Sequence[str], plain: bool) -> list[str]:
        """Name the terms as they are stored, or as the `plain` powers that they multiply out to."""
        terms = []
        unused = iter(names)
        for power, centre, scale in self._powers():
            if power == 1:
                name = next(unused)
                if not plain and (centre or scale != 1):
                    sign = "+" if centre < 0 else "-"
                    name = f"(({name} {sign} {abs(centre):.10g})/{scale:.10g})"
            terms.append(name if power == 1 else f"{name}^{power}")
        return terms

    def _reasons(self, point: Vector, names: Sequence[str]) -> Reasons:
        """The terms of the highest sum. Plain units read best, but powers must stay centred."""
        plain = self._degree == 1
        sums = self._sums(point)
        weights = self._weights[sums.index(max(sums))]
        values = term_values(point, self._bases, self._degree)
        if plain:
            powers = [(0, 0.0, 1.0), *self._powers()]
            weights = [weight / scale for weight, (_, _, scale) in zip(weights, powers)]
            weights[0] -= fsum(weight * centre for weight, (_, centre, _) in zip(weights, powers))
            values = term_values(point, [Basis(0, 1, basis.shares) for basis in self._bases], 1)
        terms = ["intercept", *self._term_names(names, plain)]
        parts = []
        for place, value in values.items():
            parts.append(Contribution(terms[place], value, weights[place], value * weights[place]))
        return Reasons(terms=parts)

    def _summary(self, names: Sequence[str]) -> State:
        terms = self._term_names(names, plain=True)
        equations = [{"intercept": e[0], "coefficients": e[1:]} for e in self.equations()]
        summary: State = equations[0] if len(equations) == 1 else {"equations": equations}
        summary |= {"terms": terms, "dropped": [terms[place] for place in self.dropped_]}
        summary |= {"converged": self.converged_, "iterations": self.iterations_}
        return summary | {"cost": self.history_[-1][1]}

    def _description(self) -> list[str]:
        words = [self._name]
        for name, value in self._unusual_settings().items():
            word = {"intercept": "no intercept", "balance": "balanced"}.get(name)
            words.append(word or f"{name} {value}".replace("_", " "))
        return words

    def _state(self) -> State:
        return {
            "settings": self.get_params(),
            "bases": self._bases,
            "weights": self._weights,
            "dropped": self.dropped_,
            "converged": self.converged_,
            "iterations": self.iterations_,
            "history": self.history_,
        }

    def _restore(self, state: State, points: Points) -> None:
        self._check_training(points)
        self._degree = min(check_count("degree", self.degree), HIGHEST_DEGREE)
        self._bases = list(map(Basis._make, state["bases"]))
        self._weights, self.dropped_ = state["weights"], state["dropped"]
        self.converged_, self.iterations_ = state["converged"], state["iterations"]
        self.history_ = [(step, cost) for step, cost in state["history"]]
        levels = [len(basis.shares) for basis in self._bases]
        numbers = list(chain(*self._weights))
        for centre, scale, shares in self._bases:
            numbers += [centre, scale, *shares]
        sizes = set(map(len, self._weights))
        if levels != points.levels or sizes != {1 + len(self._powers())} or not are_finite(numbers):
            raise ValueError("the weights do not match the features")
        self._answer(points.rows[0])


class LinearRegression(LinearModel, Regressor):
    """Least squares. The settings are described on `LinearModel`.

    >>> line = LinearRegression().fit([[1000], [2000], [3000]], [2001, 4001, 6001])
    >>> round(line.intercept_, 9), [round(slope, 9) for slope in line.coefficients_]
    (1.0, [2.0])
    """

    _name = "linear"
    _default_l2 = 0.0

    def fit(
        self, points: Rows, targets: Iterable[float], trace: Trace | None = None
    ) -> LinearRegression:
        """Find the weights. `trace(iteration, cost)` is called before each step."""
        self._fit(points, targets, trace)
        return self

    def _loss(self, design: Design, penalties: Vector, answers: list[Any]) -> LinearLoss:
        return SquaredLoss(design, penalties, answers)

    def _answer(self, point: Vector) -> float:
        return self._sums(point)[0]
