"""A user's mistakes fail `mypy --strict`, and correct programs pass it."""

import ast
import re

import pytest

from .helpers import ROOT, run

START = """
from array import array
from pyknn import *

table = read_table("iris.csv")
model = Model(KNNClassifier(k=3))
candidate = compare(table, folds=3)[0]
"""
MISTAKES = [
    "model.estimator.no_such_thing()",
    "compare(table, fodls=3)",
    "candidate.evaluation.acuracy",
    "model.fit('iris.csv')",
    "model.predict('1,2')",
    "compare(table, ties='last')",
    "Model(LinearRegression()).estimator.k_",
    "Model(KNNRegressor()).fit(table).predict(table)[0].upper()",
    "KNNClassifier().fit([[0]], ['a']).predict([[0]])[0] + 1",
]
CORRECT = """
k: int = model.fit(table, target="species").estimator.k_
accuracy: float = candidate.evaluation.accuracy
model.fit([[1.5, "a"], [2.5, "b"]], target=2).predict([(1.5,), array("d", [2])])
model.fit([{"x": 1, "y": None}], features=["x"]).predict_proba(zip([1], [2]))
rows: list[list[float]] = [[0, 1], [2, 3]]
line = Model(LinearRegression(degree=2)).fit(rows)
slopes: list[float] = line.estimator.coefficients_
heights: list[float] = line.predict(rows)
error: float = cross_validate(KNNRegressor(k=1), rows, [1.0, 2.0], folds=2).rmse
best: int = tune_k(model, table, "species").best_k
KNNClassifier(weights=lambda distance: 1 / (1 + distance)).fit(rows, "ab").classes_[0].upper()
share: float = explain(Model.load("m.json"), table)[0].neighbors[0].share
first = table[0][0]
"""


def lines_with_errors(program, folder):
    pytest.importorskip("mypy")
    (folder / "user.py").write_text(program)
    checked = run("-m", "mypy", "--strict", "user.py", cwd=folder, env={"MYPYPATH": str(ROOT)})
    assert checked.returncode in (0, 1), checked.stdout + checked.stderr
    lines = program.splitlines()
    numbers = re.findall(r"(?m)^user.py:(\d+): error", checked.stdout)
    return list(dict.fromkeys(lines[int(number) - 1] for number in numbers))


def test_each_mistake_fails_and_nothing_else_does(tmp_path):
    assert lines_with_errors(START + CORRECT + "\n".join(MISTAKES), tmp_path) == MISTAKES


def test_any_is_rare():
    uses = 0
    for path in (ROOT / "pyknn").rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_bytes()))
        uses += sum("Any" in (getattr(node, "id", ""), getattr(node, "name", "")) for node in nodes)
    assert 0 < uses <= 60
