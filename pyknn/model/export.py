# SPDX-License-Identifier: MIT
"""Write a model as one plain Python file that needs no pyknn.

A few lines that are particular to the model call the package's own functions. Those are copied
in, with whatever they call in turn, so the file predicts with the very same code.
"""

from __future__ import annotations

import ast
import math
import struct
from binascii import b2a_base64
from collections.abc import Sequence
from importlib import resources

from ..estimators.base import State
from ..support.checks import Vector
from ..support.files import Path, replacing
from ..support.sequences import transpose
from ..tables.columns import MISSING
from .file import dumps
from .model import Model

SOURCES = ["model/portable", "core/knn", "core/scaling", "search/metrics"]
SOURCES += ["estimators/neighbors", "estimators/linear", "estimators/logistic", "tables/kinds"]
STAND_INS = {"nsmallest": "heapq", "sub": "operator", "ne": "operator", "normalize": "unicodedata"}
STAND_INS |= dict.fromkeys(["fsum", "log1p", "hypot", "dist"], "math")
FEW_VALUES = 64  # in a column, for a table of them to take less room than it saves
BLOCK_ROWS = 16  # that are unpacked at a time
HEADER = '''"""A model exported by pyknn (MIT licence). It runs on Python 3.9+ and on MicroPython.

Call predict(row) with a dictionary, or with a list in the order of FEATURES.
"""'''


def export(model: Model, path: Path) -> None:
    """Write the file, or leave the old one untouched."""
    state = model._state()
    dumps(state)  # which refuses a model that holds a function
    schema = model.schema_
    columns = [
        f"    ({feature.name!r}, read_{feature.kind.name}, {summary!r}),\n"
        for feature, summary in zip(schema.features, state["summaries"])
    ]
    commas = [feature.name for feature in schema.features if feature.kind.form.endswith(",")]
    constants, lines = WRITERS[state["kind"].split()[0]](model, state)
    own = [
        f"TARGET = {schema.target.name!r}",
        "# Each column's name, its reader, and its categories or [lowest, median, highest].",
        f"COLUMNS = [\n{''.join(columns)}]",
        "FEATURES = [name for name, _, _ in COLUMNS]",
        f"DECIMAL_COMMAS = {commas!r}",
        f"MISSING = {sorted(MISSING) if schema.missing is None else schema.missing!r}",
        f"EXACT_CASE = {schema.missing is not None}",
        *[f"{name} = {value}" for name, value in constants.items()],
        "\n\ndef answer(point):\n    " + "\n    ".join(lines),
    ]
    text = "\n".join(own)
    code = "\n".join(part for part in own if not part.startswith(("ANSWER", "POINTS")))
    with replacing(path) as file:
        file.write("\n\n\n".join([HEADER, *_borrowed(code), text + "\n"]).encode())


def _knn(model: Model, state: State) -> tuple[State, list[str]]:
    knn = model.estimator
    metric = knn._index.metric
    codes = {answer: code for code, answer in enumerate(dict.fromkeys(knn._answers))}
    constants = {
        "K": knn.k_,
        "SCALES": list(zip(*state["scaler"])),
        "MISMATCH": knn._points.mismatch,
        "LEVELS": knn._points.levels,
        "ANSWERS": list(codes),
        "ANSWER_CODES": [codes[answer] for answer in knn._answers],
        "POINTS": _packed([metric.place(row) for row in knn._points]),
    }
    lines = [
        "for place, (centre, spread) in enumerate(SCALES):",
        "    if not MISMATCH[place]:",
        "        [point[place]] = scale([point[place]], centre, spread)",
        f"point = {metric.place_source}",
        "distances = array('d', bytes(8 * len(ANSWER_CODES)))",
        "for place, row in enumerate(packed_rows(POINTS)):",
        f"    distances[place] = {metric.distance_source}",
        "near = nearest(distances, range(len(distances)), K)",
        "checked(near[-1][0])",
        "near = sorted([(exact_root(distance), row) for distance, row in near])[:K]",
        "voters = [(distance, ANSWERS[ANSWER_CODES[row]], 1) for distance, row in near]",
    ]
    if knn.ties == "share":
        del lines[-2]
        lines.append("voters = share_places(sorted(voters), K)")
    if knn.weights_ == "distance":
        lines.append("voters = weigh_by_distance(voters)")
    if knn.balance:
        constants["WORTH"] = knn._worth
        lines.append("voters = [(d, label, votes * WORTH[label]) for d, label, votes in voters]")
    decision = "winner(voters)" if knn.ties == "share" else "min(leaders(voters))"
    return constants, [
        *lines,
        f"return {decision if model.task == 'classify' else 'average(voters)'}",
    ]


def _packed(rows: Sequence[Vector]) -> str:
    """Pack rows as records. In a column of few values, a byte gives the place in its table."""
    tables: list[list[float]] = []
    columns = []
    for column in transpose(rows):
        table = sorted(set(column))
        if len(table) > FEW_VALUES:
            table = []
        tables.append(table)
        columns.append(list(map(table.index, column)) if table else column)
    layout = "<" + "".join("B" if table else "d" for table in tables)
    records = [struct.pack(layout, *row) for row in zip(*columns)]
    blocks = ""
    for start in range(0, len(records), BLOCK_ROWS):
        block = b"".join(records[start : start + BLOCK_ROWS])
        blocks += f"    {b2a_base64(block, newline=False)!r},\n"
    return f"{layout!r}, {tables}, [\n{blocks}]"


def _linear(model: Model, state: State) -> tuple[State, list[str]]:
    constants = {"BASES": list(map(tuple, state["bases"])), "WEIGHTS": state["weights"]}
    lines = [f"sums = weighted_sums(term_values(point, BASES, {model.estimator._degree}), WEIGHTS)"]
    if model.task == "regress":
        return constants, [*lines, "return sums[0]"]
    return constants | {"CLASSES": state["classes"]}, [*lines, "return CLASSES[likeliest(sums)]"]


def _curve(model: Model, state: State) -> tuple[State, list[str]]:
    from ..optimize.formulas import Formula

    formula = Formula(model.estimator.formula)
    arguments = [
        f"PARAMETERS[{name!r}]" if slot is None else f"point[{slot}]"
        for name, slot in zip(formula.names, model.estimator._slots)
    ]
    constants = {"FORMULA": repr(model.estimator.formula), "PARAMETERS": state["parameters"]}
    return constants | {"curve": formula.source}, [
        "try:",
        f"    return checked(float(curve({', '.join(arguments)})))",
        "except (ArithmeticError, ValueError):",
        "    raise ValueError('the formula has no value for this ' + ', '.join(FEATURES))",
    ]


WRITERS = {"knn": _knn, "linear": _linear, "logistic": _linear, "curve": _curve}


def _borrowed(own: str) -> list[str]:
    """Return the imports, constants and functions that `predict` and some code need."""
    root = resources.files(str(__package__).rpartition(".")[0])
    library: dict[str, list[ast.stmt]] = {}  # the statements that define each name
    for source in SOURCES:
        for statement in ast.parse(root.joinpath(f"{source}.py").read_bytes()).body:
            defined = [statement.name] if isinstance(statement, ast.FunctionDef) else []
            if isinstance(statement, (ast.Assign, ast.AugAssign)):
                defined = _names(statement, ast.Store)
            for name in defined:
                if name not in library or isinstance(statement, ast.AugAssign):
                    library.setdefault(name, []).append(statement)
    imports = {"struct": "import struct", "array": "from array import array"}
    imports["a2b_base64"] = "from binascii import a2b_base64"
    imports |= {name: f"from math import {name}" for name in dir(math) if name not in library}
    wanted = ["predict", *_names(ast.parse(own), ast.Load)]
    parts: dict[str, str] = {}
    for name in wanted:  # which grows as we go
        if name not in parts and library.get(name):
            parts[name] = "\n".join(map(_plain, library[name]))
            wanted += _names(ast.parse(parts[name]), ast.Load)
            if name in STAND_INS:
                fallback = parts[name].replace("\n", "\n    ")
                attempt = f"try:\n    from {STAND_INS[name]} import {name}"
                parts[name] = f"{attempt}\nexcept ImportError:\n    {fallback}"
    return [
        "\n".join(sorted(imports[name] for name in set(wanted) & set(imports))),
        *parts.values(),
    ]


def _names(tree: ast.AST, use: type) -> list[str]:
    return [n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use)]


def _plain(statement: ast.stmt) -> str:
    """Write a statement with no annotations, and with only the first line of its docstring."""
    for node in ast.walk(statement):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.AnnAssign):
            node.annotation = ast.Name("object")
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = str(node.value.value).partition("\n")[0]
    return ast.unparse(statement).replace(": object = ", " = ").replace(" from None", "")
