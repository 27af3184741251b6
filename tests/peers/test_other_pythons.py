"""The main jobs on PyPy and on Pyodide must print what they print here."""

import os
import shutil

import pytest

from ..helpers import DIGITS, PENGUINS, ROOT, run

JOBS = [
    ["evaluate", "penguins.csv", "--jobs", "2"],
    ["evaluate", "digits.zip/train", "--test", "digits.zip/test", "-k", "3"],
    ["evaluate", "penguins.csv", "--method", "logistic"],
    ["predict", "model.json", "penguins.csv"],
]


def need(program):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return shutil.which(program)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("elsewhere")
    for path in (PENGUINS, DIGITS, ROOT / "tests/peers/pyodide.mjs"):
        shutil.copy(path, folder)
    run("-m", "pyknn", "bundle", "-o", folder / "pyknn.pyz")
    run("-m", "pyknn", "train", PENGUINS, "-o", folder / "model.json")
    return folder


def check(folder, python, *start):
    for words in JOBS:
        here, there = (
            run("pyknn.pyz", *words, cwd=folder),
            run(*start, *words, python=python, cwd=folder),
        )
        assert (here.returncode, there.returncode) == (0, 0), there.stderr
        assert there.stdout == here.stdout


def test_pypy(folder):
    check(folder, need("pypy3"), "pyknn.pyz")


def test_pyodide(folder):
    installed = run(
        "install", "--no-audit", "--prefix", ".", "pyodide@0.29", python=need("npm"), cwd=folder
    )
    assert installed.returncode == 0, installed.stderr
    check(folder, need("node"), "pyodide.mjs", folder)
