# SPDX-License-Identifier: MIT
"""Pack this package, and perhaps a model, into one file that Python can run or import."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from importlib import resources
from typing import TYPE_CHECKING

from ..support.files import Path, replacing
from .file import dumps
from .model import Model

if TYPE_CHECKING:
    from importlib.abc import Traversable

# The package's name inside a bundle, even if this copy has been renamed.
PACKAGE = "pyknn"
# The bundle's __main__.py. One of the two commands below goes in place of %s.
_LAUNCHER = f"""import sys
from {PACKAGE}.cli import main

if __name__ == "__main__":
    %s
"""
# This command runs the whole command line.
_RUN_TOOL = "sys.exit(main())"
# This command runs `predict` with the bundled model.
_RUN_MODEL = "from predictor import model\n    sys.exit(main(model=model))"
# The bundle's predictor.py, from which programs import the model.
_PREDICTOR = f"""from pkgutil import get_data
from {PACKAGE}.model.file import loads
from {PACKAGE}.model.model import Model

model = loads(get_data("{PACKAGE}", "model.json"), "the bundled model", Model.from_json)
predict = model.predict
"""


def bundle(path: Path, model: Model | None = None) -> None:
    """Write a .pyz: the whole command line, or with a model, its `predict` command.

    With the file on `sys.path`, `from predictor import model` gives that model. Members
    are sorted and undated, so the same input gives the same bytes.
    """
    members = dict(sources(resources.files(str(__package__).rpartition(".")[0]), PACKAGE))
    members["__main__.py"] = (_LAUNCHER % (_RUN_MODEL if model else _RUN_TOOL)).encode()
    if model:
        members["predictor.py"] = _PREDICTOR.encode()
        members[f"{PACKAGE}/model.json"] = dumps(model.to_json())
    with replacing(path, executable=True) as file:
        file.write(b"#!/usr/bin/env python3\n")
        with zipfile.ZipFile(file, "w") as archive:
            for name, contents in sorted(members.items()):
                member = zipfile.ZipInfo(name)
                member.create_system, member.external_attr = 3, 0o644 << 16
                archive.writestr(member, contents, zipfile.ZIP_DEFLATED, compresslevel=9)


def sources(folder: Traversable, name: str) -> Iterator[tuple[str, bytes]]:
    """Yield the name and contents of each of the package's files, even from inside a zip."""
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from sources(entry, f"{name}/{entry.name}")
        elif entry.name.endswith(".py") or entry.name in ("py.typed", "LICENSE"):
            yield f"{name}/{entry.name}", entry.read_bytes()
