# SPDX-License-Identifier: MIT
"""Nonlinear least squares: the squared error of a curve, as a loss for the optimizer.

Near any parameters theta, a curve behaves like a linear model. That model's columns are the
derivatives of the curve by each parameter, which together form the Jacobian matrix J. So the
gradient is J'r, where r holds the residuals, and the Hessian is roughly J'J, the Gauss-Newton
Hessian. The optimizer finds it afresh at every step, and damps it after a step that fails. That
is the Levenberg-Marquardt method.

Some parameters only add or multiply, as a and c do in `a * exp(-x / t) + c`. Once the others are
fixed, linear least squares gives the best values of these *linear parameters* exactly. Doing so
after every step is called variable projection. It leaves fewer parameters to search for.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import starmap
from math import dist, hypot, inf, sqrt
from operator import sub

from ..core.descent import Vector, dot, squared_error
from .formulas import Curve, Number
from .losses import Loss
from .preconditioning import Hessian, Preconditioner

# The step of a complex-step derivative, relative to the parameter. It only has to be tiny.
COMPLEX_STEP = 1e-30
# The relative step of a central difference. The cube root of a float's precision is the best.
DIFFERENCE_STEP = 6e-6
# A computed derivative has about this many times the rounding error of a column of data.
DERIVATIVE_NOISE = 1000
# The relative rounding error of a curve's value.
VALUE_ROUNDING = 1e-15


@dataclass(eq=False)
class CurveLoss(Loss):
    """Half the mean squared error of a curve on some columns of data.

    `linear` has the indexes in theta of the linear parameters. It is empty until the caller
    sets it, from `find_linear`.
    """

    curve: Curve
    columns: Sequence[Vector]
    targets: Vector

    # The Jacobian changes with theta, so a Hessian serves for only one step.
    hessian_spacing = 1

    def __post_init__(self) -> None:
        self.rows = len(self.targets)
        self.target_norm = hypot(*self.targets)
        # Rounding leaves about this much cost even in a perfect fit.
        self.tolerance = (VALUE_ROUNDING * self.target_norm) ** 2 / self.rows
        self.linear: list[int] = []
        self._jacobian_theta: Vector = ()

    def residuals(self, theta: Vector) -> list[float]:
        """Return how far the curve lies above each target, or NaN if the curve is undefined."""
        return list(map(sub, self.curve.values(self.columns, theta), self.targets))

    def cost(self, theta: list[float]) -> float:
        """Return the cost, or infinity if the curve is undefined or its square would overflow."""
        residuals = self.residuals(theta)
        return squared_error(residuals) if hypot(*residuals) < 1e150 else inf

    def derivatives(self, theta: Vector, index: int) -> list[float]:
        """Return one column of the Jacobian: each row's derivative by one parameter.

        If the column overflows it is returned as zeros, which holds the parameter still.
        """
        column = self._complex_step(theta, index) or self._central_difference(theta, index)
        return column if hypot(*column) < 1e290 else [0.0] * self.rows

    def _complex_step(self, theta: Vector, index: int) -> list[float] | None:
        """Return complex-step derivatives, or None if the curve has no complex form here.

        For a tiny h, f(p + ih) is f(p) + ih f'(p). So its imaginary part, divided by h, is the
        derivative. Nothing is subtracted, so no digits are lost. For example, (3 + ih)^2 has the
        imaginary part 6h, and the derivative of p^2 at 3 is 6.
        """
        step = COMPLEX_STEP * abs(theta[index]) or COMPLEX_STEP
        moved = with_entry(theta, index, complex(theta[index], step))
        with suppress(ArithmeticError, ValueError, TypeError):
            if self.curve.complex_function:
                values = self.curve.apply(self.curve.complex_function, self.columns, moved)
                return [value.imag / step for value in values]
        return None

    def _central_difference(self, theta: Vector, index: int) -> list[float]:
        """Estimate the derivatives as (f(p + h) - f(p - h)) / 2h."""
        step = DIFFERENCE_STEP * abs(theta[index]) or DIFFERENCE_STEP
        above = self.residuals(with_entry(theta, index, theta[index] + step))
        below = self.residuals(with_entry(theta, index, theta[index] - step))
        return [change / (2 * step) for change in map(sub, above, below)]

    def jacobian(self, theta: Vector) -> list[list[float]]:
        """Return the Jacobian's columns. The last result is cached, as each step reuses it."""
        if theta != self._jacobian_theta:
            self._jacobian = [self.derivatives(theta, index) for index in range(len(theta))]
            self._jacobian_theta = theta
        return self._jacobian

    def gradient(self, theta: list[float]) -> list[float]:
        residuals = self.residuals(theta)
        return [dot(column, residuals) / self.rows for column in self.jacobian(theta)]

    def hessian(self, theta: list[float]) -> list[Hessian]:
        return [self._gauss_newton(self.jacobian(theta))]

    def _gauss_newton(self, columns: Sequence[Vector]) -> Hessian:
        """Return J'J for some columns of the Jacobian, with the size of their rounding error."""
        noise = DERIVATIVE_NOISE / (1 if self.curve.complex_function else DIFFERENCE_STEP)
        return Hessian(columns, [0.0] * len(columns), [noise] * len(columns))

    def cost_increase(self, theta: list[float], trial: list[float], cost: float) -> float:
        """Return the rise in cost from theta to trial, or infinity if the step is too long.

        A long step can lower the cost and yet land on a plateau, where the gradient is zero. So a
        nonlinear parameter may move by more than its own size only if its derivatives stay within
        half of what they were.
        """
        for index, column in enumerate(self.jacobian(theta)):
            is_long = abs(trial[index] - theta[index]) > abs(theta[index])
            if (
                is_long
                and index not in self.linear
                and not self._is_close(column, trial, index, 0.5)
            ):
                return inf
        return self.cost(trial) - cost

    def _is_close(self, column: Vector, theta: Vector, index: int, share: float) -> bool:
        """Say whether a parameter's derivatives at theta are within some share of `column`."""
        return dist(column, self.derivatives(theta, index)) <= share * hypot(*column)

    def find_linear(self, thetas: Iterable[list[float]]) -> list[int]:
        """Return the indexes of the linear parameters, judged at the first suitable theta.

        A theta at which some parameter has no effect shows nothing about that parameter.
        """
        for theta in thetas:
            if min(starmap(hypot, self.jacobian(theta))) > 1e-200:
                return self._linear_at(theta)
        return []

    def _linear_at(self, theta: list[float]) -> list[int]:
        """Return parameters that can all be changed without changing their derivatives.

        They are tested together, because in `a * b * x` either a or b is linear, but not both.
        """
        jacobian = self.jacobian(theta)
        linear: list[int] = []
        changed = theta
        for index, value in enumerate(theta):
            # The new value is arbitrary, but it must differ from the old one.
            trial = with_entry(changed, index, 1.7 * value or 1)
            if all(self._is_close(jacobian[each], trial, each, 1e-8) for each in [*linear, index]):
                linear.append(index)
                changed = trial
        return linear

    def project(self, theta: list[float]) -> list[float]:
        """Do variable projection: set the linear parameters by one step of least squares."""
        theta = list(theta)
        if self.linear and self.cost(theta) < inf:
            residuals = self.residuals(theta)
            columns = [self.derivatives(theta, index) for index in self.linear]
            gradient = [dot(column, residuals) for column in columns]
            step = Preconditioner(self._gauss_newton(columns)).solve(gradient)
            for index, change in zip(self.linear, step):
                theta[index] -= change
        return theta

    def is_on_plateau(self, theta: list[float]) -> bool:
        """Say whether the fit is imperfect, and some parameter no longer affects the curve.

        The gradient is then zero although theta is not a minimum, as in exp(-x / t) for a tiny t.
        """
        residual_norm = hypot(*self.residuals(theta))
        pairs = zip(self.jacobian(theta), theta)
        least_effect = min(hypot(*column) * max(1, abs(value)) for column, value in pairs)
        return least_effect < 1e-12 * residual_norm and residual_norm > 1e-10 * self.target_norm

    def standard_error(self, theta: list[float], index: int) -> float | None:
        """Return one parameter's standard error, or None if the data cannot determine it.

        It is the residual standard deviation, times the root of the parameter's diagonal entry in
        the inverse of J'J. Its column is put last, so that it is dropped, and its entry is 0, if
        the other columns can reproduce it.
        """
        others = list(self.jacobian(theta))
        column = others.pop(index)
        inverse = Preconditioner(self._gauss_newton([*others, column]))
        entry = inverse.solve([0] * len(others) + [1])[-1]
        degrees_of_freedom = self.rows - len(theta)
        if 0 < entry < inf and degrees_of_freedom > 0:
            return hypot(*self.residuals(theta)) * sqrt(entry / degrees_of_freedom)
        return None


def with_entry(theta: Sequence[Number], index: int, value: Number) -> list[Number]:
    """Return a copy of theta in which one entry is replaced.

    >>> with_entry([1, 2, 3], 1, 20)
    [1, 20, 3]
    """
    changed = list(theta)
    changed[index] = value
    return changed
