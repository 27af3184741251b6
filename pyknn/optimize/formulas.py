# SPDX-License-Identifier: MIT
"""Turn a formula such as `a * exp(-x / t)` into a Python function, without trusting its text.

A formula may come from a model file, so the text itself is never run. It takes three steps:

1. Each variable is renamed v0, v1 and so on, so that any column name can be a variable.
2. Python's parser turns the text into a syntax tree.
3. The tree is written out again from the tables of operators and functions below. Every other
   kind of node is refused, so the source that is compiled can only do arithmetic.
"""

from __future__ import annotations

import ast
import cmath
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import Callable, NamedTuple, TypeVar

from ..support.checks import Vector
from ..support.errors import UsageError

Number = TypeVar("Number", float, complex)

# The greatest number of characters in a formula.
LONGEST_FORMULA = 2000
# The greatest number of operations that may be nested inside one another.
DEEPEST_NESTING = 100

# A variable is any text in backquotes, or a word that is not followed by an opening bracket.
VARIABLE = r"`([^`]+)`|(?<![\w.])([^\W\d]\w*)\b(?!\s*\()"
# Python's parser must not see a comment, a backslash, or a number joined to a letter as in 2x.
MISLEADING_TEXT = r"[#\\]|\b[\d.]+(e[-+]?\d+)?[a-df-z]"

# The functions of `math` that a formula may call, by their number of arguments.
FUNCTIONS = {
    1: ["exp", "expm1", "log", "log2", "log10", "log1p", "sqrt", "fabs", "floor", "ceil",
        "sin", "cos", "tan", "asin", "acos", "atan", "erf", "erfc", "gamma", "lgamma",
        "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"],
    2: ["pow", "log", "atan2", "hypot"],
}  # fmt: skip
# Other names that a formula may use for some functions of `math`.
SYNONYMS = {"abs": "fabs", "ln": "log"}
# The source for each operator. Unlike **, `math.pow` refuses the root of a negative number.
OPERATORS = {
    ast.Add: "({} + {})",
    ast.Sub: "({} - {})",
    ast.Mult: "({} * {})",
    ast.Div: "({} / {})",
    ast.Pow: "pow({}, {})",
    ast.USub: "(-{})",
    ast.UAdd: "{}",
}
# The namespace in which a formula is evaluated on real numbers.
REAL_NAMESPACE = {**vars(math), "__builtins__": {}}
# The namespace for the complex-step derivative (see curve_loss.py). A function with no complex
# form, such as erf, keeps its real form, which raises a TypeError on a complex number.
COMPLEX_NAMESPACE = {
    **REAL_NAMESPACE,
    **vars(cmath),
    "pow": lambda base, power: base**power if base or not power else base,
    "fabs": lambda z: -z if z.real < 0 else z,
    "log2": lambda z: cmath.log(z, 2),
    "log1p": lambda z: cmath.log(1 + z),
    "expm1": lambda z: cmath.exp(z) - 1,
}


class Formula(NamedTuple):
    """A formula that has been parsed and checked."""

    # Each name in the formula, in order of first use, with the name that it has in `expression`.
    variables: dict[str, str]
    # The formula as Python source.
    expression: str


def parse_formula(text: str) -> Formula:
    """Translate a formula into Python, or raise a UsageError if it is not plain arithmetic.

    >>> parse_formula("a * `body mass` ^ 2")
    Formula(variables={'a': 'v0', 'body mass': 'v1'}, expression='(v0 * pow(v1, 2.0))')
    """
    if len(text) > LONGEST_FORMULA:
        raise UsageError(f"the formula is past the limit of {LONGEST_FORMULA:,} characters")
    variables: dict[str, str] = {}

    def rename(match: re.Match[str]) -> str:
        if match[2] == "pi":
            return f" {math.pi} "
        variable = variables.setdefault(match[1] or match[2], f"v{len(variables)}")
        return f" {variable} "

    renamed = re.sub(VARIABLE, rename, text).replace("^", "**")
    try:
        if re.search(MISLEADING_TEXT, renamed):
            raise SyntaxError
        tree = ast.parse(" ".join(renamed.split()), mode="eval")
        return Formula(variables, _write_source(tree.body, depth=0))
    except (SyntaxError, KeyError, ValueError, OverflowError, RecursionError, MemoryError):
        raise UsageError(
            f"cannot read the formula {text!r:.80}. It may hold only numbers, names, "
            f"+ - * / ^, brackets, pi, and functions such as exp(...), up to {DEEPEST_NESTING} "
            "deep; write 2 * x, not 2x, and leave out 'y ='"
        ) from None


def _write_source(node: ast.expr, depth: int) -> str:
    """Write a syntax tree as source. What is not allowed raises a SyntaxError or a KeyError."""
    if depth > DEEPEST_NESTING:
        raise SyntaxError
    if isinstance(node, ast.Name) and re.fullmatch(r"v\d+", node.id):
        return node.id
    if isinstance(node, ast.Constant) and math.isfinite(number := float(repr(node.value))):
        return repr(number)
    write = partial(_write_source, depth=depth + 1)
    if isinstance(node, ast.UnaryOp):
        return OPERATORS[type(node.op)].format(write(node.operand))
    if isinstance(node, ast.BinOp):
        return OPERATORS[type(node.op)].format(write(node.left), write(node.right))
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and not node.keywords:
        name = SYNONYMS.get(node.func.id, node.func.id)
        if name in FUNCTIONS[len(node.args)]:
            return f"{name}({', '.join(map(write, node.args))})"
    raise SyntaxError


@dataclass(eq=False)
class Curve:
    """A formula, or a Python function, whose variables are divided into columns and parameters.

    `columns` maps each variable that is a column to that column's index. `function` takes those
    variables first, and then the parameters.

    >>> Curve("a * x + b", {"x": 0}, ["a", "b"]).values([[1, 2, 3]], theta=[10, 5])
    [15, 25, 35]
    """

    formula: str | Callable[..., float]
    columns: dict[str, int]
    parameters: list[str]

    def __post_init__(self) -> None:
        # A user's function may not work on complex numbers, so it is never given any.
        self.complex_function: Callable[..., complex] | None = None
        if callable(self.formula):
            self.function = self.formula
        else:
            variables, expression = parse_formula(self.formula)
            arguments = [variables[name] for name in [*self.columns, *self.parameters]]
            source = f"lambda {', '.join(arguments)}: {expression}"
            self.function = eval(source, REAL_NAMESPACE)
            self.complex_function = eval(source, COMPLEX_NAMESPACE)

    def __reduce__(self) -> tuple[object, ...]:
        """Tell pickle to compile the formula again, because it cannot store a lambda."""
        return Curve, (self.formula, self.columns, self.parameters)

    def apply(
        self, function: Callable[..., Number], columns: Sequence[Vector], theta: Sequence[Number]
    ) -> list[Number]:
        """Call the real or the complex function on each row, with `theta` as its parameters."""
        used = [columns[index] for index in self.columns.values()]
        return list(map(function, *used, *map(repeat, theta)))

    def values(self, columns: Sequence[Vector], theta: Vector) -> list[float]:
        """Return the curve's value on each row, or all NaN if some row has no real value."""
        try:
            values = self.apply(self.function, columns, theta)
            # In a user's function, (-1) ** 0.5 raises no error but gives a complex number.
            if isinstance(sum(values), complex):
                raise ValueError
        except (ArithmeticError, ValueError):
            return [math.nan] * len(columns[0])
        return values
