"""Run the examples in the README and the docs, each page in a fresh folder."""

import doctest
import os
import re
import shutil
import sys

import pytest

from pyknn.cli.arguments import COMMANDS

from .helpers import DATA, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(kind):
    pages = [page for page in PAGES if blocks(page, kind)]
    return pytest.mark.parametrize("page", pages, ids=[page.name for page in pages])


def shell(command, folder):
    """Return what a command shows on a terminal: both its streams."""
    script = f'python3() {{ "{sys.executable}" "$@"; }}; exec 2>&1; {command}'
    return run("-c", script, python="bash", cwd=folder, env={"PYTHONPATH": str(ROOT)}).stdout


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(DATA, tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="needs bash")
@pages_with("console")
def test_commands_print_what_the_page_shows(page, folder):
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, _, shown = example.partition("\n")
        assert shell(command, folder) == shown, command


@pages_with("pycon")
def test_python_sessions(page, folder):
    text = "\n".join(blocks(page, "pycon"))
    session = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner().run(session).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / link).exists()


def test_the_examples_in_help(cli, folder):
    for command in COMMANDS.values():
        done = cli(*command.example.split(), stdin="1\n2\n3\n")
        assert done.out or done.err


def test_the_readme_picture_is_current(cli, tmp_path):
    [words] = re.findall(r"-m pyknn (plot .*) docs/", (ROOT / "Makefile").read_text())
    cli(*words.replace("data/", f"{DATA}/").split(), tmp_path / "plot.svg")
    assert (tmp_path / "plot.svg").read_text() == (ROOT / "docs/penguins.svg").read_text()


def test_the_readme_shows_the_cores_own_lines():
    [shown] = blocks(ROOT / "README.md", "py")
    assert shown.partition("\n")[2] in (ROOT / "pyknn/core/knn.py").read_text("utf-8")
