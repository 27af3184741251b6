# SPDX-License-Identifier: MIT
"""Preconditioned, damped L-BFGS: a rule for the step of gradient descent that needs no tuning.

L-BFGS is a quasi-Newton method. Each iteration of the loop in core/descent.py does this:

1. Precondition. The loss supplies an approximate Hessian, which is factorised and then reused for
   some steps (preconditioning.py). For least squares it is exact, so one step finds the minimum.
2. Find the search direction. The two-loop recursion corrects the preconditioner by what the last
   few steps showed: if a step of 2 changed the gradient by 8, the curvature that way is 4.
3. Do a backtracking line search, which halves the step until it does not raise the cost. Each
   halving also damps the next Hessian, which turns its step towards the plain gradient.

It stops when the Newton step predicts no further decrease in the cost. Rounding error may keep it
from getting that far, so each step that fails to lower the cost loosens the tolerance.

If a loss asks for a new Hessian at every step, no past steps are used, and the method is
Levenberg-Marquardt.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from math import inf, isfinite
from operator import sub
from typing import Any, Callable, NamedTuple
from warnings import warn

from ..core.descent import Vector, descend, dot
from ..support.errors import ConvergenceWarning, Error, FitError
from ..support.progress import listener
from .losses import Cost, Loss, split
from .preconditioning import Preconditioner

Trace = Callable[[int, float], None]

# A descent stops after this many iterations, unless the caller gives another limit.
MOST_ITERATIONS = 10_000
# After n iterations, the history records the cost once in every n // 50 iterations.
HISTORY_DENSITY = 50
# L-BFGS remembers this many of the latest steps.
REMEMBERED_STEPS = 40
# The line search gives up after halving a step this many times.
MOST_HALVINGS = 40
# A rejected step raises the damping to at least this, and to at most its reciprocal.
LEAST_DAMPING = 1e-3
# Each rejected step multiplies the damping by this.
DAMPING_GROWTH = 4
# Each iteration divides the damping by this.
DAMPING_DECAY = 5
# A rise of less than this share of the cost may be only rounding error.
COST_ROUNDING = 1e-13
# At first, the descent has converged if only this share of the cost is left to gain.
TIGHTEST_TOLERANCE = 1e-19
# That share grows tenfold with each step that fails to lower the cost. Past this, descent gives up.
LOOSEST_TOLERANCE = 2e-10


class Descent(NamedTuple):
    """Where a descent ended, and how it got there.

    `history` has (iteration, cost) for each of the first 100 steps, and then for steps 2% apart.
    `dropped` has the indexes of the parameters that the data could not determine.
    """

    theta: list[float]
    iterations: int
    converged: bool
    history: list[tuple[int, float]]
    dropped: Sequence[int] = ()

    def warn_unless_converged(self, stacklevel: int) -> None:
        """Issue a ConvergenceWarning if it is due. `stacklevel` counts from this method."""
        if not self.converged:
            message = f"the fit has not converged after {self.iterations:,} steps"
            warn(message, ConvergenceWarning, stacklevel)

    def to_json(self) -> dict[str, object]:
        """Return what a model file records of the descent."""
        return {"converged": self.converged, "iterations": self.iterations, "history": self.history}

    @staticmethod
    def from_json(state: dict[str, Any]) -> Descent:
        """Read a descent from a model file. Theta is left empty, as each fit saves its own."""
        history = [(iteration, cost) for iteration, cost in state["history"]]
        dropped = state.get("dropped", ())
        return Descent([], state["iterations"], state["converged"], history, dropped)


def minimize(loss: Loss, start: Vector, iterations: int, trace: Trace | None = None) -> Descent:
    """Minimise a loss. `trace(iteration, cost)` is called before each step."""
    optimizer = Optimizer(loss)
    descent = record_descent(optimizer.path(start, iterations), start, loss.cost, trace)
    return descent._replace(converged=optimizer.converged, dropped=optimizer.dropped)


class Optimizer:
    """The state of L-BFGS during one descent. Its `step` method is the rule for `descend`."""

    def __init__(self, loss: Loss) -> None:
        self.loss = loss
        self.converged = False
        # These are the parameters that the first Hessian could not determine.
        self.dropped: list[int] = []
        self._iteration = 0
        # There is a preconditioner for each equation, and all are renewed at iteration `_expiry`.
        self._preconditioners: list[Preconditioner] = []
        self._expiry: float = 0
        self._damping = 0.0
        # A remembered step is (change in theta, change in the gradient, their dot product).
        self._memory: deque[tuple[Vector, Vector, float]] = deque(maxlen=REMEMBERED_STEPS)
        self._last_theta: Vector = ()
        self._last_gradient: Vector = ()
        self._relative_tolerance = TIGHTEST_TOLERANCE

    def path(self, start: Vector, iterations: int) -> Iterator[list[float]]:
        """Yield theta after each step, until the descent converges or stalls."""
        for theta in descend(self.loss.gradient, start, self.step, iterations):
            yield theta
            if self.converged or self._relative_tolerance > LOOSEST_TOLERANCE:
                break

    def step(self, theta: list[float], gradient: Vector) -> list[float]:
        """Return the next theta."""
        self._remember(theta, gradient)
        cost = self.loss.cost(theta)
        if self._iteration >= self._expiry:
            self._precondition(theta)
        direction = self._search_direction(gradient)
        tolerance = self.loss.tolerance + self._relative_tolerance * cost
        # If the loss were quadratic, a full step would lower it by half of direction . gradient.
        if dot(direction, gradient) / 2 <= tolerance and self._expiry < inf:
            # A damped or outdated Hessian can understate the decrease, so check with a new one.
            self._damping = 0
            self._precondition(theta)
            direction = self._search_direction(gradient)
        self.converged = dot(direction, gradient) / 2 <= tolerance
        self._iteration += 1
        return self._line_search(theta, direction, cost)

    def _remember(self, theta: Vector, gradient: Vector) -> None:
        """Store how the last step changed theta and the gradient."""
        theta_change = list(map(sub, theta, self._last_theta))
        gradient_change = list(map(sub, gradient, self._last_gradient))
        self._last_theta = theta
        self._last_gradient = gradient
        curvature = dot(theta_change, gradient_change)
        # Past steps would mislead where the loss is not convex, or where its Hessian changes so
        # quickly that it is renewed at every step.
        if curvature > 0 and self.loss.hessian_spacing > 1:
            self._memory.append((theta_change, gradient_change, curvature))
        elif self._expiry < inf:  # Start afresh, unless the loss has only one Hessian.
            self._memory.clear()
            self._expiry = 0

    def _precondition(self, theta: list[float]) -> None:
        """Compute and factorise the Hessian at theta."""
        self._expiry = (self._iteration + 1) * self.loss.hessian_spacing
        blocks = self.loss.hessian(theta)
        self._preconditioners = [Preconditioner(block, self._damping) for block in blocks]
        if not self._iteration:
            self.dropped = self._preconditioners[0].dropped

    def _search_direction(self, gradient: Vector) -> Vector:
        """Return the step to subtract from theta, by the two-loop recursion of L-BFGS.

        The first loop removes the part of the gradient that the remembered steps explain. The
        preconditioner deals with the rest, and the second loop adds those steps back in.
        """
        alphas = []
        for theta_change, gradient_change, curvature in reversed(self._memory):
            alphas.append(dot(theta_change, gradient) / curvature)
            gradient = _add_multiple(gradient, -alphas[-1], gradient_change)
        direction = self._newton_step(gradient)
        if self._memory:  # Scale the preconditioner to match the curvature along the last step.
            _, gradient_change, curvature = self._memory[-1]
            expected = dot(gradient_change, self._newton_step(gradient_change))
            gamma = curvature / (expected or curvature)
            direction = [gamma * change for change in direction]
        for theta_change, gradient_change, curvature in self._memory:
            beta = dot(gradient_change, direction) / curvature
            direction = _add_multiple(direction, alphas.pop() - beta, theta_change)
        return direction

    def _newton_step(self, gradient: Vector) -> list[float]:
        """Apply each equation's preconditioner to its part of the gradient."""
        parts = split(gradient, len(self._preconditioners))
        steps = list(map(Preconditioner.solve, self._preconditioners, parts))
        if len(steps) > 1:  # Softmax ignores a change that all equations share, so remove it.
            means = [sum(changes) / len(steps) for changes in zip(*steps)]
            steps = [_add_multiple(step, -1, means) for step in steps]
        # The Hessian is a sum over the rows, but the gradient is a mean.
        return [change * self.loss.rows for step in steps for change in step]

    def _line_search(self, theta: list[float], direction: Vector, cost: float) -> list[float]:
        """Backtrack: halve the step until it does not raise the cost. Return the new theta."""
        self._damping /= DAMPING_DECAY
        for _ in range(1 if self.converged else MOST_HALVINGS):
            trial = self.loss.project(list(map(sub, theta, direction)))
            increase = self.loss.cost_increase(theta, trial, cost)
            if increase <= COST_ROUNDING * abs(cost):
                theta = trial
                break
            direction = [change / 2 for change in direction]
            damping = max(LEAST_DAMPING, self._damping * DAMPING_GROWTH)
            self._damping = min(1 / LEAST_DAMPING, damping)
        if not increase < 0:  # This is also true of NaN.
            self._relative_tolerance *= 10
        return theta


def _add_multiple(vector: Vector, factor: float, other: Vector) -> list[float]:
    return [a + factor * b for a, b in zip(vector, other)]


def record_descent(
    path: Iterator[list[float]], start: Vector, cost: Cost, trace: Trace | None
) -> Descent:
    """Follow a descent to its end and record its history. Raise a FitError if it diverges.

    `trace(iteration, cost)` gets the cost before each step. The caller fills in `converged`.
    """

    def measure(theta: list[float]) -> float:
        if all(map(isfinite, theta)) and isfinite(value := cost(theta)):
            return value
        raise FitError(f"the descent diverged by step {iteration}: use a smaller learning rate")

    history = {}
    current = 0.0
    next_record = 0
    for iteration, theta in enumerate(chain([list(start)], path)):
        if trace and iteration:
            trace(iteration - 1, current)
        # A step can be much cheaper than the cost, so the cost is measured only when it is needed.
        if trace or iteration == next_record:
            current = measure(theta)
        if iteration == next_record:
            history[iteration] = current
            next_record += max(1, iteration // HISTORY_DENSITY)
            listener.get()(f"descending: step {iteration:,}, cost {current:.10g}")
    history[iteration] = measure(theta)
    return Descent(theta, iteration, False, list(history.items()))


@contextmanager
def checked_arithmetic() -> Iterator[None]:
    """Turn an overflow, or any other failure of floating-point arithmetic, into a FitError."""
    try:
        yield
    except Error:
        raise
    except (ArithmeticError, ValueError) as error:  # `fsum` raises a ValueError for inf - inf.
        raise FitError(
            "the fit met numbers too large or too small to compute with: "
            "check the data and the settings for extreme values"
        ) from error
