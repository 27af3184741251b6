# SPDX-License-Identifier: MIT
"""Nonlinear regression: fit the parameters of any formula by gradient descent."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from math import hypot, inf, isfinite, nan
from typing import Any, Callable
from warnings import warn

from ..optimize.curve_loss import CurveLoss
from ..optimize.formulas import COMPLEX, REAL, Formula
from ..optimize.initial_guesses import find_start
from ..optimize.optimizer import MOST_ITERATIONS, minimize
from ..search.points import Points
from ..support.checks import Rows, Vector, are_finite, check_count
from ..support.errors import DataError, RowError, UsageError
from ..support.processes import Executor
from ..support.text import fold, some_of
from .base import Reasons, Regressor, State, Trace, frame_columns

MOST_PARAMETERS = 30


class CurveRegression(Regressor):
    """Least squares for a formula, in which the names that are not columns are parameters.

    On bare points the columns are x1, x2 and so on, or x if there is one. The formula may also
    be a function of the columns and then the parameters. `start` gives some first values.

    After `fit`: `parameters_` and `standard_errors_` by name, where infinity marks one that the
    data cannot determine; `rss_`, `converged_`, `iterations_` and `history_`.

    >>> curve = CurveRegression("a * exp(-b * x)").fit([[0], [1], [2]], [8, 4, 2])
    >>> {name: round(value, 6) for name, value in curve.parameters_.items()}
    {'a': 8.0, 'b': 0.693147}
    """

    _name = "curve"
    _learns_from_gaps = False  # a made-up measurement would bias the parameters

    def __init__(
        self,
        formula: str | Callable[..., float] = "a + b * x1",
        start: Mapping[str, float] | None = None,
        iterations: int = MOST_ITERATIONS,
    ) -> None:
        self.formula, self.start, self.iterations = formula, start, iterations

    def fit(
        self, points: Rows, targets: Iterable[float], trace: Trace | None = None
    ) -> CurveRegression:
        """Find the parameters. `trace(iteration, cost)` is called before each step."""
        self._fit(points, targets, trace)
        return self

    def _wanted(self, names: Sequence[str]) -> list[str]:
        if callable(self.formula):
            return []
        places = [_place_of(name, names) for name in Formula(self.formula).names]
        return [names[place] for place in places if place is not None]

    def _bind(self, names: Sequence[str], width: int) -> list[str]:
        """Set up the curve for some columns, and return the names of its parameters."""
        if callable(self.formula):
            from inspect import signature

            variables = list(signature(self.formula).parameters)
            self._slots: list[int | None] = [*range(width), *[None] * (len(variables) - width)]
        else:
            variables = Formula(self.formula).names
            unnamed = all(re.fullmatch(r"column\d+|\d+", name) for name in names)
            if unnamed and not set(names) & set(variables):
                names = [f"x{place + 1}" for place in range(width)]
                names = ["x"] if width == 1 and "x" in variables else names
            self._slots = [_place_of(variable, names) for variable in variables]
        parameters = [name for name, slot in zip(variables, self._slots) if slot is None]
        if len(parameters) == len(variables):
            raise DataError(f"the formula uses none of the columns: {some_of(names, 12)}")
        if not 0 < len(parameters) <= MOST_PARAMETERS:
            raise UsageError(f"a formula needs 1 to {MOST_PARAMETERS} parameters to fit")
        self._curve = _Curve(self.formula, self._slots, is_complex=False)
        return parameters

    def _fit(self, points: Rows, answers: Iterable[Any], trace: Trace | None = None) -> None:
        targets = self._check_answers(answers)
        checked = self._check_training(points, targets)
        names = checked.names or list(map(str, frame_columns(points)))
        parameters = self._bind(names, checked.width)
        for slot in self._slots:
            if slot is not None and checked.mismatch[slot]:
                raise DataError(f"a formula needs numbers, but {names[slot]} holds categories")
        start = dict(self.start or {})
        if set(start) - set(parameters) or not are_finite(start.values()):
            raise UsageError(f"the start must give numbers for some of {some_of(parameters, 12)}")
        exact = None if callable(self.formula) else _Curve(self.formula, self._slots, True)
        loss = CurveLoss(self._curve, exact, checked.columns, targets)
        given = [float(start[name]) if name in start else None for name in parameters]
        may_wave = callable(self.formula) or re.search(r"\b(sin|cos)\b", self.formula)
        loss, theta = find_start(loss, given, bool(may_wave))
        descent = minimize(loss, theta, check_count("iterations", self.iterations), trace)
        theta, self.iterations_, self.converged_, self.history_, _ = descent
        self.parameters_ = dict(zip(parameters, theta))
        self.standard_errors_ = dict(zip(parameters, loss.standard_errors(theta)))
        self.rss_ = hypot(*loss.residuals(theta)) ** 2
        self.converged_ = self.converged_ and not loss.is_stranded(theta)
        if not self.converged_:
            warn(f"the fit has not converged after {self.iterations_:,} steps", stacklevel=3)

    def _answer(self, point: Vector) -> float:
        try:
            return float(self._curve(list(zip(point)), list(self.parameters_.values()))[0])
        except (ArithmeticError, ValueError, TypeError):
            return nan

    def _for_each(
        self, work: Callable[[Vector], Any], queries: Rows, executor: Executor | None
    ) -> list[Any]:
        values = super()._for_each(work, queries, executor)
        for row, value in enumerate(values):
            if not isfinite(value):
                raise RowError(row, "the formula overflows there, or has no value")
        return values

    def _reasons(self, point: Vector, names: Sequence[str]) -> Reasons:
        return Reasons()

    def _summary(self, names: Sequence[str]) -> State:
        errors = {name: e if e < inf else None for name, e in self.standard_errors_.items()}
        summary = {"parameters": self.parameters_, "standard_errors": errors, "rss": self.rss_}
        progress = {"converged": self.converged_, "iterations": self.iterations_}
        return {**summary, **progress, "cost": self.history_[-1][1]}

    def _description(self) -> list[str]:
        return [f"curve {self.formula}"]

    def _state(self) -> State:
        return {"settings": self.get_params(), **self._summary([]), "history": self.history_}

    def _restore(self, state: State, points: Points) -> None:
        self._check_training(points)
        names = self._bind(points.names, points.width)
        self.parameters_ = {name: float(state["parameters"][name]) for name in names}
        errors = state["standard_errors"]
        self.standard_errors_ = {
            name: inf if errors[name] is None else errors[name] for name in names
        }
        self.rss_, self.converged_ = state["rss"], state["converged"]
        self.iterations_ = state["iterations"]
        self.history_ = [(step, cost) for step, cost in state["history"]]


def _place_of(variable: str, names: Sequence[str]) -> int | None:
    """Find a column in any case, unless it is one letter: t and T are often two things."""
    if variable in names:
        return names.index(variable)
    folded = list(map(fold, names))
    return folded.index(fold(variable)) if len(variable) > 1 and fold(variable) in folded else None


class _Curve:
    """A formula over whole columns. Each of its `slots` takes a column, or the next parameter."""

    def __init__(
        self, formula: str | Callable[..., float], slots: list[int | None], is_complex: bool
    ) -> None:
        self.formula, self.slots, self.is_complex = formula, slots, is_complex
        functions = COMPLEX if is_complex else REAL
        self.function = formula if callable(formula) else Formula(formula).function(functions)

    def __reduce__(self) -> tuple[Any, ...]:  # a compiled formula cannot be pickled
        return _Curve, (self.formula, self.slots, self.is_complex)

    def __call__(self, columns: Sequence[Vector], theta: Sequence[Any]) -> list[Any]:
        values = map(repeat, theta)
        arguments = [next(values) if slot is None else columns[slot] for slot in self.slots]
        return list(map(self.function, *arguments))
