# SPDX-License-Identifier: MIT
"""A formula is data. It is parsed, checked part by part, and written out again as safe Python."""

from __future__ import annotations

import ast
import cmath
import math
import re
from typing import Any, Callable

from ..support.errors import UsageError

LONGEST = 2000  # characters
DEEPEST = 100  # operations inside one another

OF_ONE = ["exp", "expm1", "log", "log2", "log10", "log1p", "sqrt", "fabs", "floor", "ceil"]
OF_ONE += ["sin", "cos", "tan", "asin", "acos", "atan", "erf", "erfc", "gamma", "lgamma"]
OF_ONE += ["sinh", "cosh", "tanh", "asinh", "acosh", "atanh"]
OF_TWO = ["pow", "log", "atan2", "hypot"]
SYNONYMS = {"abs": "fabs", "ln": "log"}
OPERATORS = {
    ast.Add: "({} + {})",
    ast.Sub: "({} - {})",
    ast.Mult: "({} * {})",
    ast.Div: "({} / {})",
    ast.Pow: "pow({}, {})",  # unlike **, this refuses the root of a negative number
    ast.USub: "(-{})",
    ast.UAdd: "{}",
}
REAL = {name: getattr(math, name) for name in OF_ONE + OF_TWO}
# The same for complex numbers, which give derivatives (curve_loss.py). Some have no such form.
COMPLEX = {name: getattr(cmath, name, function) for name, function in REAL.items()}
COMPLEX["pow"] = lambda base, power: base**power if base or not power else base
COMPLEX["fabs"] = lambda z: -z if z.real < 0 else z
COMPLEX["log2"] = lambda z: cmath.log(z, 2)
COMPLEX["log1p"] = lambda z: cmath.log(1 + z)
COMPLEX["expm1"] = lambda z: cmath.exp(z) - 1


class Formula:
    """`names` has the variables in order of first use, and `source` calls them v0, v1 and so on.

    >>> formula = Formula("a * `body mass` ^ 2")
    >>> formula.names, formula.source, formula.function(REAL)(3, 4)
    (['a', 'body mass'], 'lambda v0, v1: (v0 * pow(v1, 2.0))', 48.0)
    """

    def __init__(self, text: str) -> None:
        if len(text) > LONGEST:
            raise UsageError(f"the formula is past the limit of {LONGEST:,} characters")
        self.names: list[str] = []
        plain = re.sub(r"`([^`]+)`|(?<![\w.])([^\W\d]\w*)\b(?!\s*\()", self._rename, text)
        try:
            if re.search(r"[#\\]|\b[\d.]+(e[-+]?\d+)?[a-df-z]", plain):  # a comment, an escape, 2x
                raise SyntaxError
            tree = ast.parse(" ".join(plain.replace("^", "**").split()), mode="eval")
            body = self._write(tree.body, depth=0)
        except (SyntaxError, ValueError, OverflowError, RecursionError, MemoryError):
            raise UsageError(
                f"cannot read the formula {text!r:.80}. It may hold only numbers, names, "
                f"+ - * / ^, brackets, pi, and functions such as exp(...), up to {DEEPEST} deep; "
                "write 2 * x, not 2x, and leave out 'y ='"
            ) from None
        variables = ", ".join(f"v{place}" for place in range(len(self.names)))
        self.source = f"lambda {variables}: {body}"

    def _rename(self, match: re.Match[str]) -> str:
        if match[2] == "pi":
            return f" {math.pi!r} "
        name = match[1] or match[2]
        if name not in self.names:
            self.names.append(name)
        return f" v{self.names.index(name)} "

    def _write(self, node: ast.expr, depth: int) -> str:
        """Write out a part that is allowed. Any other, or one too deep, is a syntax error."""
        if depth > DEEPEST:
            raise SyntaxError
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        if isinstance(node, ast.Name) and re.fullmatch(r"v\d+", node.id):
            return node.id
        if isinstance(node, ast.Constant) and math.isfinite(number := float(repr(node.value))):
            return repr(number)
        if isinstance(node, (ast.BinOp, ast.UnaryOp)) and type(node.op) in OPERATORS:
            return OPERATORS[type(node.op)].format(*[self._write(p, depth + 1) for p in parts])
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and not node.keywords:
            name = SYNONYMS.get(node.func.id, node.func.id)
            if name in {1: OF_ONE, 2: OF_TWO}.get(len(node.args), []):
                return f"{name}({', '.join([self._write(p, depth + 1) for p in node.args])})"
        raise SyntaxError

    def function(self, functions: dict[str, Any]) -> Callable[..., Any]:
        """Make the formula a function of its variables. Every word of `source` is our own."""
        function: Callable[..., Any] = eval(self.source, {"__builtins__": {}, **functions})
        return function
