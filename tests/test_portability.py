"""The package can be copied, renamed, zipped and bundled."""

import ast
import importlib.util
import re
import shutil
import sys
import sysconfig
import zipfile
from graphlib import TopologicalSorter

import pytest

from pyknn import Model

from .helpers import IRIS, ROOT, run

SOURCES = sorted((ROOT / "pyknn").rglob("*.py"))
LAYERS = ["core", "support", "search", "optimize", "estimators", "tables", "model"]
LAYERS += ["evaluation", "__init__", "plots", "cli", "__main__"]
USE = """
import sys, io, random, csv
before = random.getstate(), sys.getrecursionlimit(), csv.field_size_limit()
sys.path.insert(0, sys.argv[1])
from host.vendor import near
from host.vendor.near.cli import main
model = near.Model(near.KNNClassifier(3)).fit(near.read_table(sys.argv[2]))
model.save(sys.argv[3] + "/vendored.json")
print(near.Model.load(sys.argv[3] + "/original.json").predict([[5, 3.4, 1.5, 0.2]]))
for words in (["evaluate", sys.argv[2], "--jobs", "2"], ["bundle", "-o", sys.argv[3] + "/a.pyz"]):
    print(main([*words, "--quiet"]))
print(before == (random.getstate(), sys.getrecursionlimit(), csv.field_size_limit()))
print("pyknn" in sys.modules)
"""


def is_standard(name):
    if hasattr(sys, "stdlib_module_names"):
        return name in sys.stdlib_module_names
    origin = getattr(importlib.util.find_spec(name), "origin", None) or ""
    inside = origin.startswith(sysconfig.get_path("stdlib")) and "site-packages" not in origin
    return inside or origin in ("built-in", "frozen")


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(ROOT)))
def test_imports_are_standard_or_point_to_an_earlier_layer(path):
    parts = path.relative_to(ROOT / "pyknn").with_suffix("").parts
    source = path.read_text("utf-8")
    assert source.startswith("# SPDX-License-Identifier: MIT")
    assert not is_standard(path.stem) or path.stem == "__main__"
    for node in ast.walk(ast.parse(source)):
        assert not isinstance(node, ast.Assert)
        assert getattr(node, "id", "") not in ("__file__", "__doc__")
        assert getattr(node, "id", "") != "print" or parts[0] == "cli"
        if isinstance(node, ast.Import):
            assert all(is_standard(alias.name.split(".")[0]) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            assert is_standard(node.module.split(".")[0])
        elif isinstance(node, ast.ImportFrom) and node.level == len(parts):
            layer = (node.module or node.names[0].name).split(".")[0]
            assert layer == "__version__" or LAYERS.index(layer) < LAYERS.index(parts[0])


def test_vendored_under_another_name_in_a_zip(tmp_path, cli):
    with zipfile.ZipFile(tmp_path / "host.zip", "w") as archive:
        archive.writestr("host/__init__.py", "")
        archive.writestr("host/vendor/__init__.py", "")
        for path in [*SOURCES, ROOT / "pyknn/LICENSE", ROOT / "pyknn/py.typed"]:
            archive.write(path, f"host/vendor/near/{path.relative_to(ROOT / 'pyknn').as_posix()}")
    (tmp_path / "empty").mkdir(mode=0o555)
    cli("train", IRIS, "-k", 3, "-o", tmp_path / "original.json")
    cli("bundle", "-o", tmp_path / "b.pyz")
    used = run(
        "-I", "-S", "-OO", "-c", USE, tmp_path / "host.zip", IRIS, tmp_path, cwd=tmp_path / "empty"
    )
    lines = used.stdout.splitlines()
    assert (lines[0], lines[-4:], used.stderr) == ("['setosa']", ["0", "0", "True", "False"], "")
    assert Model.load(tmp_path / "vendored.json").predict([[7, 3, 6, 2]]) == ["virginica"]
    assert (tmp_path / "a.pyz").read_bytes() == (tmp_path / "b.pyz").read_bytes()
    assert list((tmp_path / "empty").iterdir()) == []


def test_the_library_works_without_the_command_line_and_the_plots(tmp_path):
    shutil.copytree(
        ROOT / "pyknn", tmp_path / "lean", ignore=shutil.ignore_patterns("cli", "plots")
    )
    code = "import lean; print(lean.Model(lean.KNNClassifier(1)).fit([[1, 'a']]).predict([[2]]))"
    assert run("-c", code, cwd=tmp_path).stdout == "['a']\n"


def test_the_whole_tool_as_one_file(tmp_path, cli):
    cli("bundle", "-o", tmp_path / "pyknn.pyz")
    assert (tmp_path / "pyknn.pyz").stat().st_size < 260_000
    python = "-I", "-S", "-OO", "pyknn.pyz"
    assert run(*python, "evaluate", IRIS, cwd=tmp_path).stdout == cli("evaluate", IRIS).out
    assert "example" in run(*python, "tune", "--help", cwd=tmp_path).stdout
    assert run(*python, "evaluate", "absent", cwd=tmp_path).returncode == 1
    assert run(*python, "bundle", "-o", "again.pyz", cwd=tmp_path).returncode == 0
    assert (tmp_path / "again.pyz").read_bytes() == (tmp_path / "pyknn.pyz").read_bytes()


def test_a_model_as_one_file(tmp_path, cli):
    cli("train", IRIS, "-o", tmp_path / "m.json")
    cli("bundle", tmp_path / "m.json", "-o", tmp_path / "p.pyz")
    expected, python = cli("predict", tmp_path / "m.json", IRIS).out, ("-I", "-S", "p.pyz")
    assert run(*python, IRIS, cwd=tmp_path).stdout == expected
    assert run(*python, input=IRIS.read_text(), cwd=tmp_path).stdout == expected
    assert run(*python, input="1,2\n", cwd=tmp_path).returncode == 1
    assert run(*python, "--nonsense", cwd=tmp_path).returncode == 2
    code = "import sys; sys.path.insert(0, 'p.pyz'); from predictor import model\n"
    code += "print(model.predict([[7, 3, 6, 2]]))"
    assert run("-I", "-S", "-c", code, cwd=tmp_path).stdout == "['virginica']\n"


def test_the_licence_travels_with_the_package():
    assert (ROOT / "pyknn/LICENSE").read_text() == (ROOT / "LICENSE").read_text()


def test_there_is_no_import_cycle():
    """Imports under TYPE_CHECKING count too. Sorting raises an error if there is a cycle."""
    graph = {}
    for path in SOURCES:
        graph[path] = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                module = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                for imported in [module, *(module / alias.name for alias in node.names)]:
                    graph[path].add(imported.with_suffix(".py"))
    assert set(SOURCES) <= set(TopologicalSorter(graph).static_order())


def test_only_the_command_line_names_a_flag():
    for path in SOURCES:
        if path.parent.name != "cli":
            assert not re.search(r"(?<![\w-])--[a-z]{2}", path.read_text("utf-8")), path
