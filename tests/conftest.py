import io
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from pyknn.cli import main


@pytest.fixture(scope="session")
def public():
    """The folder of public data sets, which are not part of the project."""
    if not os.environ.get("PYKNN_DATA"):
        pytest.skip("set PYKNN_DATA to the folder of public data sets")
    return Path(os.environ["PYKNN_DATA"]).resolve()


@pytest.fixture
def write(tmp_path):
    def write(contents, name="table.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    return write


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command line in this process, and insist on the exit status."""

    def run(*words, stdin="", status=0):
        raw = io.BufferedReader(io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin))
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(raw, "utf-8"))
        actual = main(list(map(str, words)))
        out, err = capsys.readouterr()
        assert actual == status, err
        if status:
            assert err.splitlines()[-1].startswith("pyknn: error: ")
        return SimpleNamespace(out=out, err=err)

    return run
