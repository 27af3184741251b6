# SPDX-License-Identifier: MIT
"""Run the core's loop: watch it, and give it a rule for the step that needs no tuning."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from math import inf, isfinite
from operator import sub
from typing import Callable, NamedTuple

from ..core.descent import Vector, descend, dot
from ..support.errors import FitError
from ..support.progress import listener
from .losses import Cost, Loss, split
from .preconditioning import Preconditioner

Trace = Callable[[int, float], None]

MOST_ITERATIONS = 10_000  # unless you say otherwise
FULL_HISTORY = 50  # later entries lie this many times closer together than to the start
MEMORY = 20  # steps that the rule remembers
HALVINGS = 40  # of a step that would raise the cost, before the rule gives up
LEAST_DAMPING = 1e-3  # after such a step,
MORE_DAMPING = 4  # and how it grows with each halving,
LESS_DAMPING = 5  # and shrinks with each step that needs none
COST_ROUNDING = 1e-13  # a share of the cost too small to see
PATIENCE = 5  # steps without progress, before we take it that rounding allows no more
NEAR_ENOUGH = 1e-10  # then the share of the cost still to gain that counts as converged


class Descent(NamedTuple):
    """Where a descent ended, and how it got there."""

    theta: list[float]
    iterations: int
    converged: bool
    history: list[tuple[int, float]]  # (iteration, cost): each of the first 100, then 2% apart
    dropped: Sequence[int] = ()  # the indexes in theta that the data could not determine


def follow(
    path: Iterator[list[float]], start: Vector, cost: Cost | None, trace: Trace | None
) -> Descent:
    """Follow a descent to its end, noting the cost ever more rarely, and stop one that blows up.

    `trace(iteration, cost)` is called before every step. The caller says whether it converged.
    """
    theta, iteration, due = list(start), 0, 0
    history = []
    while True:
        finite = all(map(isfinite, theta))
        now = cost(theta) if cost and finite else 0
        if not (finite and isfinite(now)):
            raise FitError(f"the descent diverged by step {iteration}: use a smaller learning rate")
        is_due = iteration >= due
        if is_due:
            due += max(1, iteration // FULL_HISTORY)
            listener.get()(f"descending: step {iteration:,}, cost {now:.10g}")
        steps = list(islice(path, 1 if trace else min(1000, due - iteration)))
        if cost and (is_due or not steps):
            history.append((iteration, now))
        if not steps:
            return Descent(theta, iteration, False, history)
        if cost and trace:
            trace(iteration, now)
        theta = steps[-1]
        iteration += len(steps)


class Optimizer:
    """Chooses each step from a loss's curvature. Three ideas make the rule.

    1. Head for the bottom of the bowl that the curvature describes (conditioning.py).
    2. Correct that by what the last few steps found. If a move of 2 changed the slope by 8,
       the true curvature that way is 4. This is the method known as L-BFGS.
    3. If the cost would rise, halve the step, and damp the next bowl so that its step leans
       towards the plain gradient. With a new bowl at each step, this is Levenberg-Marquardt.
    """

    def __init__(self, loss: Loss) -> None:
        self.loss = loss
        self.bowls: list[Preconditioner] = []  # one for each of the loss's equations
        self.expiry: float = 0  # the step at which to make them anew
        self.steps = 0
        self.damping = 0.0
        self.memory: deque[tuple[Vector, Vector, float]] = deque(maxlen=MEMORY)
        self.last: tuple[Vector, Vector] = (), ()
        self.least_gain = inf
        self.idle = 0
        self.converged = False
        self.dropped: list[int] = []  # the places that the first bowl found nothing to move by

    def path(self, start: Vector, iterations: int) -> Iterator[list[float]]:
        """Descend until there is nothing more to gain, or no way to gain it."""
        for theta in descend(self.loss.gradient, start, self.step, iterations):
            yield theta
            if self.converged or self.idle >= PATIENCE:
                break

    def step(self, theta: list[float], slope: Vector) -> list[float]:
        """Return the next theta."""
        self._remember(theta, slope)
        cost = self.loss.cost(theta)
        if self.steps >= self.expiry:
            self._condition(theta)
        move = self._heading(slope)
        enough = self.loss.tolerance(cost)
        if self.idle == PATIENCE - 1:
            enough += NEAR_ENOUGH * cost
        if dot(move, slope) / 2 <= enough and self.expiry < inf:
            self.damping = 0  # a damped or a stale bowl can hide what is left to gain
            self._condition(theta)
            move = self._heading(slope)
        gain = dot(move, slope) / 2  # what reaching the bottom would take off the cost
        self.converged = gain <= enough
        self.steps += 1
        self.idle = 0 if gain < self.least_gain else self.idle + 1
        self.least_gain = min(gain, self.least_gain)
        return self._advance(theta, move, cost)

    def _advance(self, theta: list[float], move: Vector, cost: float) -> list[float]:
        """Make as much of a move as does not raise the cost."""
        self.damping /= LESS_DAMPING
        for _ in range(1 if self.converged else HALVINGS):
            trial = self.loss.project(list(map(sub, theta, move)))
            rise = self.loss.cost_increase(theta, trial, cost)
            if rise < -COST_ROUNDING * abs(cost):
                self.idle = 0
            if rise <= COST_ROUNDING * abs(cost):
                return trial
            move = [change / 2 for change in move]
            self.damping = min(1 / LEAST_DAMPING, max(LEAST_DAMPING, self.damping * MORE_DAMPING))
        return theta

    def _remember(self, theta: Vector, slope: Vector) -> None:
        moved = list(map(sub, theta, self.last[0]))
        changed = list(map(sub, slope, self.last[1]))
        self.last = theta, slope
        bend = dot(moved, changed)
        if bend > 0:
            self.memory.append((moved, changed, bend))
        elif self.expiry < inf:  # this is no bowl, so start afresh
            self.memory.clear()
            self.expiry = 0

    def _condition(self, theta: list[float]) -> None:
        lifetime = self.loss.hessian_lifetime(self.steps)
        self.expiry = self.steps + lifetime
        self.bowls = [
            Preconditioner(curvature, self.damping) for curvature in self.loss.hessian(theta)
        ]
        if not self.steps:
            self.dropped = sorted(self.bowls[0].dropped)
        if lifetime == 1:  # where the curvature changes so fast, the past would mislead
            self.memory.clear()

    def _heading(self, slope: Vector) -> Vector:
        """Take out of the slope what the remembered steps explain, and let the bowl do the rest."""
        shares = []
        for moved, changed, bend in reversed(self.memory):
            shares.append(dot(moved, slope) / bend)
            slope = _add(slope, -shares[-1], changed)
        move = self._solve(slope)
        if self.memory:  # stretch the bowl to fit the last step
            _, changed, bend = self.memory[-1]
            stretch = bend / (dot(changed, self._solve(changed)) or bend)
            move = [stretch * change for change in move]
        for moved, changed, bend in self.memory:
            move = _add(move, shares.pop() - dot(changed, move) / bend, moved)
        return move

    def _solve(self, slope: Vector) -> list[float]:
        moves = list(map(Preconditioner.solve, self.bowls, split(slope, len(self.bowls))))
        if len(moves) > 1:  # several equations compete, so moving them all alike gains nothing
            means = [sum(changes) / len(moves) for changes in zip(*moves)]
            moves = [_add(move, -1, means) for move in moves]
        return [change * self.loss.rows for move in moves for change in move]


def _add(vector: Vector, times: float, other: Vector) -> list[float]:
    return [a + times * b for a, b in zip(vector, other)]


def minimize(loss: Loss, start: Vector, iterations: int, trace: Trace | None = None) -> Descent:
    """Descend a loss with no tuning."""
    optimizer = Optimizer(loss)
    descent = follow(optimizer.path(start, iterations), start, loss.cost, trace)
    return descent._replace(converged=optimizer.converged, dropped=optimizer.dropped)
