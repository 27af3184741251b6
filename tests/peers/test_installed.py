"""Install the project as users would, and use it from outside the checkout."""

import shutil
import subprocess
import sys
import tarfile

import pytest

from ..helpers import ROOT, run

TYPED = """
from pyknn import KNNClassifier, KNNRegressor, LogisticRegression, classify

reveal_type(KNNClassifier(k=1).fit([[0.0]], ["a"]).predict([[1.0]]))
reveal_type(LogisticRegression().fit([[0], [1]], [0, 1]).predict([[1.0]]))
reveal_type(KNNRegressor(k=1).fit([[0.0]], [1]).predict([[1.0]]))
reveal_type(classify([0], [[0]], ["a"], k=1))
knn: KNNClassifier[str] = KNNClassifier(k=1)
reveal_type(knn.fit([[0.0]], ["a"]).neighbors([0])[0].row)
unfitted = KNNClassifier(k=1)
reveal_type(unfitted.fit([[0.0]], ["a"]).classes_)
"""


def succeed(*words, **options):
    done = run(*words, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module", params=["wheel", "git"])
def home(request, tmp_path_factory):
    """A folder with a new environment in it, which has pyknn and nothing else."""
    home = tmp_path_factory.mktemp(request.param)
    source = home / "source"
    shutil.copytree(ROOT / "pyknn", source / "pyknn", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    if request.param == "wheel":
        succeed("-m", "pip", "wheel", source, "--wheel-dir", home)
        [package] = home.glob("*.whl")
    else:
        identity = "-c", "user.name=test", "-c", "user.email=test@example.org"
        for words in ("init",), ("add", "."), (*identity, "commit", "-m", "Test"):
            succeed(*words, python="git", cwd=source)
        package = f"git+{source.as_uri()}"
    succeed("-m", "venv", home / "env")
    succeed("-m", "pip", "install", package, python=home / "env/bin/python", cwd=home)
    shutil.rmtree(source)
    return home


def test_the_script_works(home):
    pipeline = "env/bin/pyknn sample dating | env/bin/pyknn evaluate -"
    assert "Accuracy" in subprocess.check_output(pipeline, shell=True, cwd=home, text=True)
    assert list(home.glob("env/lib/*/site-packages/pyknn/LICENSE"))


def test_the_source_distribution_has_the_tests_docs_and_data(tmp_path):
    succeed("-m", "pip", "install", "--target", tmp_path / "tools", "flit_core")
    code = f"from flit_core.buildapi import build_sdist; build_sdist({str(tmp_path)!r})"
    succeed("-c", code, env={"PYTHONPATH": str(tmp_path / "tools")})
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert {"tests/conftest.py", "docs/tour.md", "data/iris.csv", "pyknn/py.typed"} <= names


@pytest.mark.parametrize(
    "call",
    [
        "KNNClassifier(weights='distnce')",
        "KNNClassifier(metric='far')",
        "Model(KNNClassifier(), 'z')",
    ],
)
def test_a_misspelt_setting_is_a_type_error(home, call):
    (home / "typo.py").write_text(f"from pyknn import KNNClassifier, Model\n{call}\n")
    options = "--strict", "--python-executable", home / "env/bin/python"
    assert "arg-type" in run("-m", "mypy", *options, "typo.py", cwd=home).stdout


FRAMES = """
import numpy as np
import pandas as pd  # type: ignore[import-untyped, unused-ignore]
import polars as pl
from pyknn import KNNClassifier, Model, compare, cross_validate

model, points = Model(KNNClassifier()), np.zeros((9, 2))
model.fit(pl.DataFrame({"x": [1]})).predict(pd.DataFrame({"x": [1]}))
model.fit(points).predict(points)
KNNClassifier().fit(points, np.zeros(9)).predict(points)
compare(pl.DataFrame({"x": [1]}), "x")
cross_validate(KNNClassifier(), points, np.zeros(9))
"""


def test_arrays_and_frames_pass_a_users_mypy(tmp_path):
    (tmp_path / "user.py").write_text(FRAMES)
    succeed("-m", "mypy", "--strict", "user.py", cwd=tmp_path, env={"MYPYPATH": str(ROOT)})


def test_a_users_mypy_sees_precise_types(home):
    (home / "user.py").write_text(TYPED)
    options = "--strict", "--python-executable", home / "env/bin/python"
    printed = succeed("-m", "mypy", *options, "user.py", cwd=home, python=sys.executable)
    types = [line.split('"')[1].replace("builtins.", "") for line in printed.splitlines()[:-1]]
    assert types == ["list[str]", "list[int]", "list[float]", "str", "int", "list[str]"]
