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

from collections.abc import Iterable, Sequence
from itertools import compress, repeat, zip_longest
from math import dist, hypot, sqrt
from typing import NamedTuple

from ..core.descent import Vector, dot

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
    error_factors: Iterable[float] = repeat(1)


def linear_combination(vectors: Sequence[Vector], coefficients: Vector) -> list[float]:
    """Add up each vector times its coefficient. Shorter vectors are padded with zeros.

    >>> linear_combination([[1], [2, 3]], [10, 1])
    [12.0, 3.0]
    """
    return [dot(entries, coefficients) for entries in zip_longest(*vectors, fillvalue=0.0)]


class Preconditioner:
    """A factorised Hessian. `dropped` lists the parameters that it cannot determine.

    `damping` multiplies the diagonal of A'A by 1 + damping, as in Levenberg-Marquardt.
    In this example, the third column is the first plus twice the second:

    >>> Preconditioner(Hessian([(1, 1, 1), (1, 2, 3), (3, 5, 7)], diagonal=[0, 0, 0])).dropped
    [2]
    """

    def __init__(self, hessian: Hessian, damping: float = 0) -> None:
        columns, diagonal, error_factors = hessian
        # These unit vectors span the columns that have been kept so far.
        self._basis: list[Vector] = []
        # Each basis vector is a linear combination of the columns, with these coefficients.
        self._combinations: list[Vector] = []
        # Each row of the basis's Cholesky factor L is (entries left of the diagonal, diagonal).
        self._cholesky: list[tuple[Vector, float]] = []
        # An empty column takes no part in the basis. Its step comes from its diagonal entry alone.
        self._lone_diagonal = [0 if column else entry for column, entry in zip(columns, diagonal)]
        self.dropped: list[int] = []

        norms = [hypot(*column) for column in columns]
        errors = [INPUT_ROUNDING * factor * norm for factor, norm in zip(error_factors, norms)]
        has_diagonal = damping or any(compress(diagonal, columns))
        for index, column in enumerate(columns):
            if self._lone_diagonal[index]:
                continue
            if has_diagonal:  # A'A + D is B'B, where B is A with the rows of sqrt(D) below it.
                extra_rows = [0.0] * len(columns)
                extra_rows[index] = hypot(sqrt(diagonal[index]), sqrt(damping) * norms[index])
                column = (*column, *extra_rows)
            is_full_rank = len(self._basis) == len(column)
            if is_full_rank or not self._extend_basis(column, [0.0] * index + [1.0], errors):
                self.dropped.append(index)

    def _extend_basis(self, vector: Vector, combination: Vector, errors: Vector) -> bool:
        """Add a column to the basis, unless it is linearly dependent. Say whether it was added."""
        while (norm := hypot(*vector)) > dot(list(map(abs, combination)), errors):
            vector = tuple([value / norm for value in vector])
            combination = [coefficient / norm for coefficient in combination]
            # For unit vectors, a.b = 1 - |a - b|^2 / 2, and `dist` is faster than multiplying.
            cosines = [1 - dist(vector, other) ** 2 / 2 for other in self._basis]
            row = self._forward_substitute(cosines)
            pivot = 1 - dot(row, row)
            if pivot > SMALLEST_PIVOT:
                self._basis.append(vector)
                self._combinations.append(combination)
                self._cholesky.append((row, sqrt(pivot)))
                return True
            # So small a pivot has lost its digits. Try again with the vector's residual, which is
            # the difference between its projection on the basis and itself.
            coefficients = [*self._back_substitute(row), -1]
            vector = linear_combination([*self._basis, vector], coefficients)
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

    def solve(self, gradient: Vector) -> list[float]:
        """Return the Newton step, which is the inverse of the Hessian times the gradient."""
        basis_gradient = [dot(combination, gradient) for combination in self._combinations]
        basis_step = self._back_substitute(self._forward_substitute(basis_gradient))
        pairs = zip(gradient, self._lone_diagonal)
        lone_step = [value / entry if entry else 0.0 for value, entry in pairs]
        return linear_combination([*self._combinations, lone_step], [*basis_step, 1])
