"""The package has a size budget, so that a new idea has to displace an old one.

Size is the number of statements and expressions. Imports, annotations, docstrings and comments
are free, and packing code into fewer lines gains nothing.
"""

import ast

import pytest

from .helpers import ROOT

# The most statements and expressions that the package may hold. Lower it when the package shrinks.
BUDGET = 44_301


def is_free(node):
    """Say whether a node is an import, a docstring, or an annotation that assigns nothing."""
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    if isinstance(node, ast.AnnAssign):
        return node.value is None
    return isinstance(node, (ast.Import, ast.ImportFrom))


def size(tree):
    """Count the statements and expressions in a syntax tree, or in a list of them."""
    if isinstance(tree, list):
        return sum(map(size, tree))
    if not isinstance(tree, ast.AST) or is_free(tree):
        return 0
    if isinstance(tree, ast.If) and ast.unparse(tree.test) == "TYPE_CHECKING":
        return size(tree.orelse)
    fields = ast.iter_fields(tree)
    inside = size([value for name, value in fields if name not in ("annotation", "returns")])
    return inside + 1 if isinstance(tree, (ast.stmt, ast.expr)) else inside


def test_the_package_is_within_its_budget():
    total = size([ast.parse(path.read_bytes()) for path in (ROOT / "pyknn").rglob("*.py")])
    assert 0 < total <= BUDGET


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x = y + 1", 5),
        ("x: list[int] = y", 3),
        ("x: int  # A comment.", 0),
        ("import os; from math import pi", 0),
        ("def f(x: int = 1) -> int:\n    'A docstring.'\n    return x", 4),
        ("if TYPE_CHECKING:\n    x = f(1)\nelse:\n    x = 1", 3),
        ("if x:\n    pass", 3),
    ],
)
def test_only_code_that_runs_is_counted(source, expected):
    assert size(ast.parse(source)) == expected
