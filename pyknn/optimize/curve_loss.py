# SPDX-License-Identifier: MIT
"""The squared error of any curve."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from math import dist, hypot, inf, nan, sqrt
from operator import sub
from typing import Any, Callable

from ..core.descent import Vector, dot, squared_error
from .losses import Loss
from .preconditioning import Hessian, Preconditioner

Curve = Callable[[Sequence[Vector], Sequence[Any]], list[Any]]  # from columns and theta to values

COARSENESS = 1000  # a curve's slopes have been through more rounding than a column of data
NUDGE = 6e-6  # for a difference quotient: the cube root of a float's precision
OPINIONS = 9  # places at which to ask which parameters are linear


class CurveLoss(Loss):
    """Near theta, a curve is a linear model whose columns are its slopes by each parameter.

    So it has the curvature of least squares, but only for one step.
    """

    def __init__(
        self,
        curve: Curve,
        complex_curve: Curve | None,
        columns: Sequence[Vector],
        targets: Vector,
        linear: Sequence[int] = (),  # the places of parameters that only add or multiply
    ) -> None:
        self.curve, self.complex_curve = curve, complex_curve
        self.columns, self.targets, self.rows = columns, targets, len(targets)
        self.linear = linear
        self._last: tuple[Vector, list[list[float]]] = (), []

    def residuals(self, theta: Vector) -> list[float]:
        """Where the curve overflows or has no value, these are NaN."""
        try:
            return list(map(sub, self.curve(self.columns, theta), self.targets))
        except (ArithmeticError, ValueError):
            return [nan]

    def cost(self, theta: list[float]) -> float:
        misses = self.residuals(theta)
        is_real = not any(isinstance(miss, complex) for miss in misses)
        return squared_error(misses) if is_real and hypot(*misses) < 1e150 else inf

    def slopes(self, theta: Vector, place: int) -> list[float]:
        """Return how each row's value changes with one parameter.

        For a tiny h, f(p + ih) is f(p) + ih f'(p). Its imaginary part gives the derivative
        with no subtraction, and so to full precision. Failing that, take a difference.
        """
        nudged: list[Any] = list(theta)
        size = abs(theta[place]) or 1
        with suppress(ArithmeticError, ValueError, TypeError):
            if self.complex_curve:
                nudged[place] = complex(theta[place], 1e-30 * size)
                values = self.complex_curve(self.columns, nudged)
                return _finite([value.imag / (1e-30 * size) for value in values])
        ends = []
        for nudge in (NUDGE * size, -NUDGE * size):
            nudged[place] = theta[place] + nudge
            ends.append(self.residuals(nudged) if self.cost(nudged) < inf else [nan] * self.rows)
        return _finite([(up - down) / (2 * NUDGE * size) for up, down in zip(*ends)])

    def all_slopes(self, theta: Vector) -> list[list[float]]:
        """The gradient and the curvature both want them, so the last are kept."""
        if theta != self._last[0]:
            self._last = theta, [self.slopes(theta, place) for place in range(len(theta))]
        return self._last[1]

    def gradient(self, theta: list[float]) -> list[float]:
        misses = self.residuals(theta)
        return [dot(column, misses) / self.rows for column in self.all_slopes(theta)]

    def hessian(self, theta: list[float]) -> list[Hessian]:
        return [self._curvature(self.all_slopes(theta))]

    def _curvature(self, columns: Sequence[Vector]) -> Hessian:
        coarseness = COARSENESS if self.complex_curve else COARSENESS / NUDGE
        return Hessian(columns, [0.0] * len(columns), [coarseness] * len(columns))

    def hessian_lifetime(self, step: int) -> float:
        return 1

    def tolerance(self, cost: float) -> float:
        return 1e-19 * cost + (1e-15 * hypot(*self.targets)) ** 2 / self.rows

    def cost_increase(self, theta: list[float], trial: list[float], cost: float) -> float:
        """A leap can land on a plain with no way off, even if it is downhill. So a parameter
        may move by more than its own size only if its slopes stay much as they were."""
        for place, slopes in enumerate(self.all_slopes(theta)):
            change = trial[place] - theta[place]
            leaps = place not in self.linear and abs(change) > abs(theta[place])
            if leaps and dist(slopes, self.slopes(trial, place)) > hypot(*slopes) / 2:
                return inf
        rise = self.cost(trial) - cost
        rounding = 1e-15 * hypot(*self.targets) * sqrt(cost / self.rows)
        return rise if abs(rise) > rounding else 0

    def knowing_linear(self, thetas: list[list[float]]) -> CurveLoss:
        """Return this loss with its linear parameters found, as most of some places see them."""
        telling = (t for t in thetas if min(hypot(*s) for s in self.all_slopes(t)) > 1e-200)
        opinions = list(map(self._linear_at, islice(telling, OPINIONS)))
        linear = max(opinions, key=opinions.count, default=[])
        return CurveLoss(self.curve, self.complex_curve, self.columns, self.targets, linear)

    def _linear_at(self, theta: list[float]) -> list[int]:
        """Parameters are linear together if changing them all leaves their slopes unchanged."""
        linear: list[int] = []
        for place in range(len(theta)):
            places = [*linear, place]
            changed = list(theta)
            for p in places:
                changed[p] = 1.7 * theta[p] or 1
            pairs = [(self.slopes(theta, p), self.slopes(changed, p)) for p in places]
            if all(dist(a, b) < 1e-8 * hypot(*a) for a, b in pairs):
                linear = places
        return linear

    def project(self, theta: list[float]) -> list[float]:
        """The linear parameters need no search: one step of least squares sets them exactly."""
        theta = list(theta)
        if not self.cost(theta) <= squared_error(self.targets):  # from far off, digits cancel
            for place in self.linear:
                theta[place] = 0.0
        if self.linear and self.cost(theta) < inf:
            misses = self.residuals(theta)
            columns = [self.slopes(theta, place) for place in self.linear]
            move = Preconditioner(self._curvature(columns)).solve([dot(c, misses) for c in columns])
            for place, change in zip(self.linear, move):
                theta[place] -= change
        return theta

    def is_stranded(self, theta: list[float]) -> bool:
        """Say whether a parameter has gone where it has no effect, so that nothing can move it."""
        misses = hypot(*self.residuals(theta))
        pairs = zip(self.all_slopes(theta), theta)
        effects = [hypot(*slopes) * max(1, abs(value)) for slopes, value in pairs]
        return min(effects) < 1e-12 * misses and misses > 1e-10 * hypot(*self.targets)

    def standard_errors(self, theta: list[float]) -> list[float]:
        """A parameter is pinned down only by the part of its slopes that no other can mimic."""
        spare_rows = self.rows - len(theta)
        slopes = self.all_slopes(theta)
        errors = []
        for place, own in enumerate(slopes):
            bowl = Preconditioner(self._curvature([*slopes[:place], *slopes[place + 1 :], own]))
            if len(theta) - 1 in bowl.dropped or spare_rows < 1:
                errors.append(inf)
            else:
                unique = bowl.heights[-1] / abs(bowl.recipes[-1][-1])
                errors.append(hypot(*self.residuals(theta)) / sqrt(spare_rows) / unique)
        return errors


def _finite(slopes: list[float]) -> list[float]:
    """A parameter whose slopes overflow is held still for a step."""
    return slopes if hypot(*slopes) < 1e290 else [0.0] * len(slopes)
