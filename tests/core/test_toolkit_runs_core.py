"""A student who edits the core sees the commands' results change."""

import json
import re
import shutil

import pytest

from ..helpers import IRIS, PENGUINS, ROOT, run


@pytest.fixture
def edited(tmp_path):
    """Put a line at the start of a core function, in a copy of the package, and run a command."""

    def evaluate(file, function, line, *words):
        shutil.copytree(ROOT / "pyknn", tmp_path / "pyknn", dirs_exist_ok=True)
        path = tmp_path / "pyknn/core" / file
        start = rf'(?s)(\ndef {function}\(.*?""".*?"""\n)'
        source, edits = re.subn(start, rf"\1    {line}\n", path.read_text("utf-8"), count=1)
        assert edits == 1
        path.write_text(source, "utf-8")
        done = run("-B", "-m", "pyknn", "evaluate", *words, "--json", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return evaluate


def scores(cli, *words):
    return json.loads(cli("evaluate", *words, "--json").out)


@pytest.mark.parametrize(
    "options",
    ["", "--engine scan", "--engine kdtree", "--engine bitslice", "--ties first --metric cosine"],
)
def test_every_engine_calls_classify(edited, options):
    result = edited("knn.py", "classify", "return 'Gentoo'", PENGUINS, *options.split())
    assert result["errors"] == 344 - 124


def test_the_scan_lets_classify_see_every_training_row(edited, cli):
    line = "assert len(points) == 120; k = 40"
    result = edited("knn.py", "classify", line, IRIS, "--engine", "scan")
    assert result["confusion"] == scores(cli, IRIS, "-k", 40)["confusion"]
    assert result["confusion"] != scores(cli, IRIS)["confusion"]


def test_regression_calls_regress(edited):
    result = edited("knn.py", "regress", "return 0.0", IRIS, "--target", 1, "--engine", "scan")
    assert result["mae"] == pytest.approx(5.843, abs=1e-3)  # the mean sepal length


def test_scores_come_from_the_core(edited):
    assert edited("validation.py", "accuracy", "return 0.25", IRIS)["accuracy"] == 0.25
    assert edited("validation.py", "r_squared", "return 0.5", IRIS, "--target", 1)["r2"] == 0.5


def test_folds_come_from_the_core(edited):
    assert edited("validation.py", "assign_folds", "return [[0, 1, 2]]", IRIS)["tested"] == 3
