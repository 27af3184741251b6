# SPDX-License-Identifier: MIT
"""Preconditioning: multiply the gradient by the inverse of the Hessian, to get the Newton step.

Correlated columns make a loss *ill-conditioned*: it curves far more in some directions than in
others, so plain gradient descent zigzags. The Newton step goes straight to the minimum of a
quadratic loss, however its columns are correlated.

Every Hessian here is A'A for some matrix A, plus a diagonal. The method is Cholesky QR: A'A is
factorised as L L', where L is lower triangular, so that two triangular solves give the step.
That loses digits when a column is nearly a combination of the earlier ones. Such a column is
first replaced by its residual, as in Gram-Schmidt orthogonalisation. If the residual is only
rounding error, the column is linearly dependent, and is dropped.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from math import dist, hypot, sqrt
from typing import NamedTuple

from ..core.descent import Vector, dot
from ..support.sequences import take

# This share of any input value may be rounding error, since spreadsheets keep only 15 digits.
INPUT_ROUNDING = 1e-14
# A column is orthogonalised if the earlier ones leave less than this share of its squared length.
SMALLEST_PIVOT = 1e-3


class Hessian(NamedTuple):
    """The matrix A'A + D, where A has these `columns`, and D has this `diagonal`.

    An empty column stands for a parameter that has only its diagonal entry.
    `error_factors` say how many times larger than usual each column's rounding error is.
    """

    columns: Sequence[Vector]
    diagonal: Vector
    error_factors: Vector = ()


def linear_combination(vectors: Sequence[Vector], coefficients: Vector) -> list[float]:
    """Add up each vector times its coefficient. Shorter vectors are padded with zeros.

    >>> linear_combination([[1], [2, 3]], [10, 1])
    [12.0, 3.0]
    """
    return [dot(entries, coefficients) for entries in zip_longest(*vectors, fillvalue=0.0)]


class Preconditioner:
    """A factorised Hessian. `dropped` lists the parameters that it cannot determine.

    `damping` multiplies the Hessian's diagonal by 1 + damping, as in Levenberg-Marquardt.
    In this example, the third column is the first plus twice the second:

    >>> Preconditioner(Hessian([(1, 1, 1), (1, 2, 3), (3, 5, 7)], diagonal=[0, 0, 0])).dropped
    [2]
    """

    def __init__(self, hessian: Hessian, damping: float = 0) -> None:
        columns, diagonal, error_factors = hessian
        # These unit vectors span the columns that have been kept so far.
        self.basis: list[Vector] = []
        # Each basis vector is a linear combination of the dense columns, with these coefficients.
        self._combinations: list[Vector] = []
        # Each row of the basis's Cholesky factor L is (entries left of the diagonal, diagonal).
        self._cholesky: list[tuple[Vector, float]] = []

        norms = [hypot(*column) for column in columns]
        self._diagonal_roots = [
            hypot(sqrt(entry + damping * entry), sqrt(damping) * norm)
            for entry, norm in zip(diagonal, norms)
        ]
        self._dense = [index for index, column in enumerate(columns) if column]
        self.dropped = [
            index for index, column in enumerate(columns) if not (column or diagonal[index])
        ]
        error_factors = error_factors or [1] * len(columns)
        errors = [INPUT_ROUNDING * error_factors[index] * norms[index] for index in self._dense]
        has_diagonal = any(take(self._diagonal_roots, self._dense))
        for position, index in enumerate(self._dense):
            column = columns[index]
            if has_diagonal:  # A'A + D is B'B, where B is A with the rows of sqrt(D) below it.
                extra_rows = [0.0] * len(self._dense)
                extra_rows[position] = self._diagonal_roots[index]
                column = (*column, *extra_rows)
            is_full_rank = len(self.basis) == len(column)
            if is_full_rank or not self._extend_basis(column, [0.0] * position + [1.0], errors):
                self.dropped.append(index)

    def _extend_basis(self, vector: Vector, combination: Vector, errors: Vector) -> bool:
        """Add a column to the basis, unless it is linearly dependent. Say whether it was added."""
        while (norm := hypot(*vector)) > dot(list(map(abs, combination)), errors):
            vector = tuple([value / norm for value in vector])
            combination = [coefficient / norm for coefficient in combination]
            # For unit vectors, a.b = 1 - |a - b|^2 / 2, and `dist` is faster than multiplying.
            cosines = [1 - dist(vector, other) ** 2 / 2 for other in self.basis]
            row = self._forward_substitute(cosines)
            pivot = 1 - dot(row, row)
            if pivot > SMALLEST_PIVOT:
                self.basis.append(vector)
                self._combinations.append(combination)
                self._cholesky.append((row, sqrt(pivot)))
                return True
            # So small a pivot has lost its digits. Try again with the vector's residual, which is
            # the difference between its projection on the basis and itself.
            coefficients = [*self._back_substitute(row), -1]
            vector = linear_combination([*self.basis, vector], coefficients)
            combination = linear_combination([*self._combinations, combination], coefficients)
        return False

    def _forward_substitute(self, values: Vector) -> list[float]:
        """Solve L x = values, from the first unknown to the last."""
        solution: list[float] = []
        for value, (row, diagonal) in zip(values, self._cholesky):
            solution.append((value - dot(row, solution)) / diagonal)
        return solution

    def _back_substitute(self, values: Vector) -> list[float]:
        """Solve L'x = values, from the last unknown to the first."""
        solution = []
        for row, diagonal in reversed(self._cholesky):
            unknown = values[-1] / diagonal
            values = [value - unknown * entry for value, entry in zip(values, row)]
            solution.append(unknown)
        return solution[::-1]

    def last_residual_norm(self) -> float:
        """Return the length of the part of the last column that the earlier ones cannot explain.

        >>> round(Preconditioner(Hessian([(1, 0), (5, 2)], [0, 0])).last_residual_norm(), 9)
        2.0
        """
        _, diagonal = self._cholesky[-1]
        return diagonal / abs(self._combinations[-1][-1])

    def solve(self, gradient: Vector) -> list[float]:
        """Return the Newton step, which is the inverse of the Hessian times the gradient."""
        # This is the step for the empty columns. Those of the dense columns are then replaced.
        step = [
            value / root / root if root else 0.0
            for value, root in zip(gradient, self._diagonal_roots)
        ]
        dense_gradient = take(gradient, self._dense)
        basis_gradient = [dot(combination, dense_gradient) for combination in self._combinations]
        basis_step = self._back_substitute(self._forward_substitute(basis_gradient))
        dense_step = linear_combination(self._combinations, basis_step)
        for index, change in zip_longest(self._dense, dense_step, fillvalue=0):
            step[index] = change
        return step
