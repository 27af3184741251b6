"""The core stands alone, is small, and is the code that runs."""

import ast
import shutil
import sys
from pathlib import Path
from random import Random

import pytest

from pyknn import KNNClassifier, LinearRegression, MinMaxScaler, classify, gradient_descent
from pyknn.core import descent, knn, scaling

from ..helpers import ROOT, run, shares_by_sorting

FOLDER = ROOT / "pyknn/core"
STANDALONE = [FOLDER / f"{name}.py" for name in ("knn", "scaling", "descent", "validation")]
CORE = [*STANDALONE, FOLDER / "regression.py"]
POINTS = [[1, 1.1], [1, 1], [0, 0], [0, 0.1]]


@pytest.mark.parametrize("path", STANDALONE, ids=lambda path: path.name)
def test_a_file_copied_alone_passes_its_doctests_and_mypy(path, tmp_path):
    shutil.copy(path, tmp_path)
    tested = run("-I", "-m", "doctest", "-v", path.name, cwd=tmp_path)
    assert tested.returncode == 0, tested.stdout
    assert "Trying:" in tested.stdout
    pytest.importorskip("mypy")
    typed = run("-m", "mypy", "--strict", path.name, cwd=tmp_path)
    assert typed.returncode == 0, typed.stdout


def test_the_folder_copied_under_another_name_passes_its_doctests_and_mypy(tmp_path):
    shutil.copytree(FOLDER, tmp_path / "tiny")
    code = """
import doctest, importlib, sys
sys.path.insert(0, ".")
for name in sys.argv[1:]:
    failed, attempted = doctest.testmod(importlib.import_module("tiny." + name))
    assert attempted and not failed
"""
    # -I and -S leave out PYTHONPATH and site-packages, so that pyknn cannot be imported.
    tested = run("-I", "-S", "-c", code, *[path.stem for path in CORE], cwd=tmp_path)
    assert tested.returncode == 0, tested.stdout + tested.stderr
    pytest.importorskip("mypy")
    typed = run("-m", "mypy", "--strict", "tiny", cwd=tmp_path)
    assert typed.returncode == 0, typed.stdout


@pytest.mark.parametrize("path", CORE, ids=lambda path: path.name)
def test_the_module_and_each_function_have_a_docstring_with_an_example(path):
    module = ast.parse(path.read_text("utf-8"))
    functions = [node for node in module.body if isinstance(node, ast.FunctionDef)]
    for node in [module, *functions]:
        assert ">>>" in (ast.get_docstring(node) or ""), getattr(node, "name", path.name)


def test_the_core_is_at_most_300_code_lines():
    total = 0
    for path in CORE:
        source = path.read_text("utf-8")
        lines = enumerate(map(str.strip, source.splitlines()), 1)
        code = {number for number, line in lines if line and not line.startswith("#")}
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                code -= set(range(node.lineno, node.end_lineno + 1))
        total += len(code)
    assert total <= 300


def files_run(call):
    call()  # so that the imports are done
    files = set()
    sys.setprofile(lambda frame, event, _: files.add(Path(frame.f_code.co_filename)))
    try:
        call()
    finally:
        sys.setprofile(None)
    return {path for path in files if ROOT / "pyknn" in path.parents}


@pytest.mark.parametrize(
    ("call", "core"),
    [
        (lambda: classify([0, 0], POINTS, "AABB", 3), knn),
        (lambda: KNNClassifier(3).fit(POINTS, "AABB").predict(POINTS), knn),
        (lambda: LinearRegression().fit(POINTS, [1, 2, 3, 4]), descent),
        (lambda: gradient_descent(lambda theta: theta, [1], 0.5), descent),
        (lambda: MinMaxScaler().fit_transform(POINTS), scaling),
    ],
)
def test_a_small_job_runs_the_core(call, core):
    assert Path(core.__file__) in files_run(call)


def test_importing_classify_loads_little():
    code = "import sys; from pyknn import classify; print(sum('pyknn' in m for m in sys.modules))"
    assert int(run("-c", code).stdout) <= 10


def test_the_core_follows_the_rules_where_nearly_everything_ties():
    random = Random(0)
    for _ in range(300):
        query, *points = [[random.randrange(3), random.randrange(3)] for _ in range(16)]
        labels, k = random.choices("abc", k=15), random.randint(1, 15)
        assert (
            knn.classify(query, points, labels, k) == shares_by_sorting(points, labels, query, k)[1]
        )
