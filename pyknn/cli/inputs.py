# SPDX-License-Identifier: MIT
"""Turn the arguments into what the library takes: tables, data sets and models."""

from __future__ import annotations

import os
import sys
from argparse import Namespace

from ..estimators.base import Task
from ..estimators.catalog import new_predictor
from ..model.dataset import Dataset
from ..model.model import Model
from ..model.preparation import ColumnChoice, prepare
from ..support.errors import DataError, UsageError
from ..support.processes import count_processes
from ..tables.bitmaps import holds_bitmaps, inside_zip, read_bitmaps
from ..tables.reader import read_table
from ..tables.table import Table
from . import console
from .flags import COLUMNS, READING, SETTINGS, given, refuse


def read(arguments: Namespace, path: str) -> Table:
    """Read a DATA argument, which may be a table or some bitmaps."""
    if holds_bitmaps(path):
        return read_bitmaps(path)
    return read_table(path, **given(arguments, *READING, "jobs"))


def model_and_data(arguments: Namespace) -> tuple[Model, Dataset]:
    """Read the training data, say what was done to it, and set up an unfitted model to suit it."""
    count_processes(arguments.jobs)  # This refuses a bad number before any work is done.
    method = arguments.method or ("curve" if given(arguments, "formula") else "knn")
    # Until the target has been read, k-NN is taken to be a classifier.
    model = _new_model(arguments, "knn classifier" if method == "knn" else method)
    if method != "knn" and arguments.task not in (None, model.task):
        raise UsageError(f"a {method} model cannot {arguments.task}")
    task: Task | None = "regress" if model.task == "regress" else arguments.task
    choice = ColumnChoice(task=task, **given(arguments, *COLUMNS))
    data = prepare(read(arguments, arguments.data), choice, model.estimator)
    if data.task != model.task:
        if method != "knn":
            raise DataError(
                "the target looks like a quantity, not classes. "
                "Use --method linear, or insist with --task classify"
            )
        model = _new_model(arguments, "knn regressor")
    console.note(arguments, data.notes)
    return model, data


def _new_model(arguments: Namespace, kind: str) -> Model:
    """Make a model with the settings that were typed, and refuse any that it does not have."""
    estimator = new_predictor(kind, **given(arguments, *SETTINGS, "jobs"))
    foreign = [name for name in SETTINGS if name not in estimator.get_params()]
    refuse(arguments, foreign, f"is not for a {kind} model")
    return Model(estimator, **given(arguments, "scale"))


def protect_inputs(arguments: Namespace) -> None:
    """Refuse to write over anything that the command reads."""
    outputs = given(arguments, "output", "plot").values()
    inputs = [*given(arguments, "data", "test", "model").values(), sys.argv[0]]
    inputs += getattr(arguments, "inputs", []) or ["-"]
    if len({os.path.realpath(output).lower() for output in outputs}) < len(outputs):
        raise UsageError("the model and the plot need files of their own")
    for output in outputs:
        if output.lower().endswith((".png", ".jpg", ".jpeg", ".pdf")):
            raise UsageError("pictures are written as SVG: name the file .svg")
        if os.path.isfile(output) and any(_is_read_from(path, output) for path in inputs):
            raise UsageError(f"{output} is an input, and will not be overwritten")


def _is_read_from(path: str, file: str) -> bool:
    """Say whether an input comes from a file, even through a link, a zip or standard input."""
    try:
        source = sys.stdin.fileno() if path == "-" else (inside_zip(path) or [path])[0]
        return os.path.samefile(source, file)
    except (OSError, ValueError):
        return False
