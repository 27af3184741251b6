# SPDX-License-Identifier: MIT
"""Write a model as one plain Python file that needs no pyknn.

The file is the model's data, as constants, and copies of the package's own functions. It starts
from `predict` in portable.py, and copies whatever that uses, and whatever those use in turn. So
an export predicts with the same code as the model.
"""

from __future__ import annotations

import ast
import json
import struct
from binascii import b2a_base64
from collections.abc import Iterator, Sequence
from importlib import resources

from ..estimators.base import JSON
from ..estimators.curves import CurveRegression
from ..estimators.neighbors import KNN
from ..search.metrics import embed
from ..support.checks import Vector
from ..support.errors import DataError
from ..support.files import Path, replacing
from ..support.sequences import transpose
from ..tables.columns import MISSING
from ..tables.kinds import CODES
from .file import DAMAGE_ERRORS, dumps
from .model import Model

# The files that functions and constants are copied from. If two define a name, the first wins.
SOURCES = [
    "model/portable",
    "core/knn",
    "core/scaling",
    "search/metrics",
    "search/candidates",
    "estimators/voting",
    "estimators/linear",
    "estimators/logistic",
    "tables/kinds",
    "tables/dates",
]
# The imports of an exported file. They follow its functions, so that where Python has a function
# that MicroPython lacks, the real one replaces the simple version from portable.py.
IMPORTS = """import struct
from array import array
from binascii import a2b_base64
from math import *
try:
    from unicodedata import normalize
    from heapq import nsmallest
    from operator import ne, sub
except ImportError:
    pass"""
# A column with at most this many distinct values is stored as indexes into a table of them.
MOST_TABLED_VALUES = 64
# Training rows are stored in blocks of this many, and only one block is unpacked at a time.
BLOCK_ROWS = 16
# The docstring of an exported file.
HEADER = '''"""A model exported by pyknn (MIT licence). It runs on Python 3.9+ and on MicroPython.

Call predict(row) with a dictionary, or with a list in the order of FEATURES.
"""'''


def export(model: Model, path: Path) -> None:
    """Write the file, or leave the old one untouched."""
    # Going through JSON leaves only plain values, and refuses settings that include a function.
    state = json.loads(dumps(model.to_json()))
    try:
        source = _source(model, state)
    except DAMAGE_ERRORS as error:
        raise DataError(f"the model is damaged ({error!r})") from None
    with replacing(path) as file:
        file.write(source)


def _source(model: Model, state: JSON) -> bytes:
    """Return the contents of the exported file."""
    data, estimator = model.training_, model.estimator
    kinds = [feature.kind for feature in data.features]
    readers = ["read_codes" if kind == CODES else f"read_{kind.name}" for kind in kinds]
    code = [f"READERS = [{', '.join(readers)}]"]
    constants = {
        "TARGET": data.target.name,
        "FEATURES": data.names,
        "SUMMARIES": state["summaries"],
        "DECIMAL_COMMAS": [
            name for name, kind in zip(data.names, kinds) if kind.form.endswith(",")
        ],
        "MISSING": sorted(MISSING if data.missing is None else data.missing),
        "MISSING_IN_ANY_CASE": data.missing is None,
    }
    if isinstance(estimator, KNN):
        constants |= _knn_constants(estimator, model)
    elif isinstance(estimator, CurveRegression):
        constants |= {"FORMULA": estimator.formula, "PARAMETERS": estimator.parameters_}
        code.append(f"curve = {estimator.fit_.source()}")
    else:
        constants |= {
            "DEGREE": state["settings"]["degree"],
            "BASES": state["bases"],
            "WEIGHTS": state["weights"],
            "CLASSES": state.get("classes"),
        }
    code.append(f"predict_point = predict_{estimator.kind.replace(' ', '_')}")
    assignments = [f"{name} = {value!r}" for name, value in constants.items()]
    parts = [
        HEADER,
        *_definitions("\n".join(code), constants),
        IMPORTS,
        "\n".join([*assignments, *code, ""]),
    ]
    return "\n\n\n".join(parts).encode()


def _knn_constants(estimator: KNN, model: Model) -> JSON:
    fit, metric = estimator.fit_, str(estimator.metric)
    mismatch, levels = fit.points.mismatch, fit.points.levels
    codes = {target: code for code, target in enumerate(dict.fromkeys(fit.targets))}
    return {
        "K": fit.k,
        "METRIC": metric,
        "VOTE": (fit.weights, fit.class_weights, fit.ties),
        "SCALES": list(zip(model.scaler_.centres_, model.scaler_.spreads_)),
        "MISMATCH": mismatch,
        "LEVELS": levels,
        "TARGETS": list(codes),
        "TARGET_CODES": [codes[target] for target in fit.targets],
        "POINTS": _pack_rows([embed(metric, row, mismatch, levels, False) for row in fit.points]),
    }


def _pack_rows(rows: Sequence[Vector]) -> tuple[str, list[list[float]], list[bytes]]:
    """Pack rows compactly, for `unpack_rows` in portable.py.

    Return their `struct` format, each column's table of values if it has one, and their blocks.
    """
    tables = []
    columns = []
    for column in transpose(rows):
        table = sorted(set(column))
        if len(table) > MOST_TABLED_VALUES:
            table = []
        tables.append(table)
        columns.append(list(map(table.index, column)) if table else column)
    layout = "<" + "".join("B" if table else "d" for table in tables)
    records = [struct.pack(layout, *row) for row in zip(*columns)]
    blocks = []
    for start in range(0, len(records), BLOCK_ROWS):
        blocks.append(b2a_base64(b"".join(records[start : start + BLOCK_ROWS]), newline=False))
    return layout, tables, blocks


def _definitions(code: str, constants: JSON) -> Iterator[str]:
    """Yield the constants and functions that `predict` and some other code need."""
    library = _read_sources()
    needed = ["predict", *_names(code)]
    for name in needed:  # This list grows as the loop finds what each definition uses.
        if name in library and name not in constants:
            source = _without_annotations(library.pop(name))
            needed += _names(source)
            yield source


def _read_sources() -> dict[str, ast.stmt]:
    """Find the statement that defines each top-level function and constant of the SOURCES."""
    root = resources.files(str(__package__).rpartition(".")[0])
    library: dict[str, ast.stmt] = {}
    for source in SOURCES:
        for statement in ast.parse(root.joinpath(f"{source}.py").read_bytes()).body:
            if isinstance(statement, ast.FunctionDef):
                library.setdefault(statement.name, statement)
            elif isinstance(statement, ast.Assign):
                library.setdefault(ast.unparse(statement.targets[0]), statement)
    return library


def _names(source: str) -> list[str]:
    return [node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)]


def _without_annotations(statement: ast.stmt) -> str:
    """Write a statement with no annotations, and with only the first line of its docstring."""
    for node in ast.walk(statement):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.AnnAssign):
            node.annotation = ast.Name("object")  # This placeholder is deleted from the text below.
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = str(node.value.value).partition("\n")[0]
    return ast.unparse(statement).replace(": object = ", " = ").replace(" from None", "")
