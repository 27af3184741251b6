# SPDX-License-Identifier: MIT
"""Nonlinear regression: fit the parameters of any formula by least squares.

This file decides which of a formula's variables are columns and which are parameters. The method
is in optimize/: formulas.py compiles the formula, initial_guesses.py finds starting values by
multi-start, and curve_loss.py gives the optimizer what it needs for Levenberg-Marquardt.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import signature
from math import hypot, inf, nan
from typing import Callable

from ..optimize.curve_loss import CurveLoss
from ..optimize.formulas import Curve, parse_formula
from ..optimize.initial_guesses import find_start
from ..optimize.optimizer import MOST_ITERATIONS, Descent, Trace, checked_arithmetic, minimize
from ..search.points import Points
from ..support.checks import Vector, are_finite, check_count
from ..support.errors import DataError, UsageError
from ..support.text import fold, some_of
from .base import JSON, IterativeFit, IterativePredictor, Regressor

# The greatest number of parameters in a formula.
MOST_PARAMETERS = 30


@dataclass(eq=False)
class CurveFit(IterativeFit[float]):
    """A curve with its fitted parameters. `rss` is the residual sum of squares."""

    curve: Curve
    parameters: dict[str, float]
    # None marks a parameter that the data cannot determine.
    standard_errors: dict[str, float | None]
    rss: float
    descent: Descent

    def predict(self, point: Vector) -> float:
        """Return the curve's value at one point, or NaN if it has none there."""
        features = [point[index] for index in self.curve.columns.values()]
        try:
            return float(self.curve.function(*features, *self.parameters.values()))
        except (ArithmeticError, ValueError, TypeError):  # A complex value raises a TypeError.
            return nan

    def source(self) -> str:
        """Return a Python expression that does what `predict` does, with only names from `math`.

        >>> CurveRegression("a * exp(x)").fit([[0]], [2]).fit_.source()
        'lambda point: (2.0 * exp(point[0]))'
        """
        if callable(self.curve.formula):
            raise UsageError("a curve that is a Python function cannot be exported")
        variables, expression = parse_formula(self.curve.formula)
        for name, variable in variables.items():
            index = self.curve.columns.get(name)
            value = self.parameters[name] if index is None else f"point[{index}]"
            expression = re.sub(rf"{variable}\b", str(value), expression)
        return f"lambda point: {expression}"

    def summary(self, names: Sequence[str]) -> JSON:
        return {
            "parameters": self.parameters,
            "standard_errors": self.standard_errors,
            "rss": self.rss,
            **super().summary(names),
        }

    def to_json(self) -> JSON:
        return self.summary([]) | self.descent.to_json()


@dataclass(eq=False, repr=False)
class CurveRegression(Regressor, IterativePredictor[float]):
    """Least squares for a formula, in which the names that are not columns are parameters.

    On points without names, the columns are x1, x2 and so on, or x if there is only one. The
    formula may also be a Python function, of the columns and then the parameters. `start` gives
    starting values for some or all of the parameters, and the rest are searched for.

    >>> curve = CurveRegression("a * exp(-b * x)").fit([[0], [1], [2]], [8, 4, 2])
    >>> {name: round(value, 6) for name, value in curve.parameters_.items()}
    {'a': 8.0, 'b': 0.693147}
    """

    formula: str | Callable[..., float] = "a + b * x1"
    start: Mapping[str, float] | None = None
    iterations: int = MOST_ITERATIONS
    fit_: CurveFit = field(init=False)

    kind = "curve"
    # An imputed measurement would bias the parameters.
    imputes = False

    @property
    def parameters_(self) -> dict[str, float]:
        """The fitted value of each parameter, by name."""
        return self.fit_.parameters

    @property
    def standard_errors_(self) -> dict[str, float]:
        """Each parameter's standard error. It is infinite if the data cannot determine it."""
        errors = self.fit_.standard_errors
        return {name: inf if error is None else error for name, error in errors.items()}

    @property
    def rss_(self) -> float:
        """The residual sum of squares on the training rows."""
        return self.fit_.rss

    def required_features(self, names: Sequence[str]) -> list[str]:
        if callable(self.formula):
            return []
        columns = _match_columns(parse_formula(self.formula).variables, names)
        return [names[index] for index in columns.values()]

    def learn(self, points: Points, targets: list[float], trace: Trace | None) -> CurveFit:
        curve = self._curve_for(points)
        names = curve.parameters
        start = dict(self.start or {})
        if start.keys() - names or not are_finite(start.values()):
            raise UsageError(f"the start must give numbers for some of {some_of(names, 12)}")
        given = [float(start[name]) if name in start else None for name in names]
        loss = CurveLoss(curve, points.columns, targets)
        iterations = check_count("iterations", self.iterations)
        with checked_arithmetic():
            descent = minimize(loss, find_start(loss, given), iterations, trace)
            theta = descent.theta
            errors = {name: loss.standard_error(theta, index) for index, name in enumerate(names)}
        if loss.is_on_plateau(theta):
            descent = descent._replace(converged=False)
        # The callers are `train`, `fit` and then the user's own code.
        descent.warn_unless_converged(stacklevel=5)
        rss = hypot(*loss.residuals(theta)) ** 2
        return CurveFit(curve, dict(zip(names, theta)), errors, rss, descent)

    def from_json(self, state: JSON, points: Points) -> CurveFit:
        curve = self._curve_for(points)
        parameters = {name: float(state["parameters"][name]) for name in curve.parameters}
        errors = {name: state["standard_errors"][name] for name in parameters}
        return CurveFit(curve, parameters, errors, state["rss"], Descent.from_json(state))

    def _curve_for(self, points: Points) -> Curve:
        """Match the formula's variables to the columns, and check that it can be fitted."""
        if callable(self.formula):
            variables: Collection[str] = signature(self.formula).parameters
            columns = dict(zip(variables, range(points.width)))
        else:
            variables = parse_formula(self.formula).variables
            names = _column_names(points, variables)
            columns = _match_columns(variables, names)
            if not columns:
                raise DataError(f"the formula uses none of the columns: {some_of(names, 12)}")
        parameters = [variable for variable in variables if variable not in columns]
        if not 0 < len(parameters) <= MOST_PARAMETERS:
            raise UsageError(f"a formula needs 1 to {MOST_PARAMETERS} parameters to fit")
        for index in columns.values():
            if points.mismatch[index]:
                raise DataError(
                    f"a formula needs numbers, but {points.names[index]} holds categories"
                )
        return Curve(self.formula, columns, parameters)


def _column_names(points: Points, variables: Collection[str]) -> Sequence[str]:
    """Return the names by which a formula knows the columns.

    Columns that are only numbered are called x1, x2 and so on, or x if there is only one.
    """
    for name in points.names:
        if name in variables or not re.fullmatch(r"column\d+|\d+", name):
            return points.names
    if points.width == 1 and "x" in variables:
        return ["x"]
    return [f"x{index + 1}" for index in range(points.width)]


def _match_columns(variables: Collection[str], names: Sequence[str]) -> dict[str, int]:
    """Return the column index of each variable that names a column. The rest are parameters.

    Case is ignored, except in a name of one letter, because t and T are often different things.

    >>> _match_columns(["t", "mass"], ["T", "Mass"])
    {'mass': 1}
    """
    folded = list(map(fold, names))
    columns = {}
    for variable in variables:
        if variable in names:
            columns[variable] = names.index(variable)
        elif len(variable) > 1 and fold(variable) in folded:
            columns[variable] = folded.index(fold(variable))
    return columns
