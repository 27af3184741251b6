# SPDX-License-Identifier: MIT
"""From the arguments to what the library takes: tables, data sets and models."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from contextlib import suppress
from typing import Any

from ..estimators.catalog import PREDICTORS, find
from ..model.dataset import Dataset
from ..model.model import Model
from ..support.checks import check_count
from ..support.errors import DataError, UsageError
from ..tables.bitmaps import holds_bitmaps, inside_zip, read_bitmaps
from ..tables.reader import read_table
from ..tables.table import Table
from . import console

LAYOUT = ("header", "names", "skip_rows", "delimiter", "encoding")
CONVENTIONS = ("missing", "decimal", "date_order", "match_case")
COLUMNS = ("target", "features", "ignore", "categorical")
SPLIT = ("folds", "holdout", "last", "leave_one_out", "shuffle", "seed", "jobs")
KNN = ("k", "metric", "weights", "ties", "engine", "balance")
SETTINGS = (*KNN, "degree", "l2", "intercept", "learning_rate", "iterations", "formula", "start")


def given(arguments: Namespace, *names: str) -> dict[str, Any]:
    """Return those of some options that were typed."""
    return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}


def refuse(arguments: Namespace, names: tuple[str, ...], reason: str) -> None:
    """Refuse options that would be silently ignored."""
    for name, value in given(arguments, *names).items():
        for option in arguments.options:
            if option.dest == name and option.const in (None, value):
                raise UsageError(f"{option.option_strings[0]} {reason}")


def read(arguments: Namespace, path: str) -> Table:
    """Read DATA, whichever kind it is."""
    if holds_bitmaps(path):
        return read_bitmaps(path)
    return read_table(path, **given(arguments, *LAYOUT, *CONVENTIONS, "jobs"))


def model_and_data(arguments: Namespace) -> tuple[Model, Dataset]:
    """Read the training data, say what was done to it, and set up a model to suit it."""
    if arguments.jobs != "auto":
        check_count("jobs", arguments.jobs)
    method = arguments.method or ("curve" if given(arguments, "formula") else "knn")
    model = _model(arguments, "knn classifier" if method == "knn" else method)
    if method != "knn" and arguments.task not in (None, model.task):
        raise UsageError(f"a {method} model cannot {arguments.task}")
    task = arguments.task or ("regress" if model.task == "regress" else None)
    data = model._prepare(read(arguments, arguments.data), task, **given(arguments, *COLUMNS))
    if data.schema.task != model.task:
        if method != "knn":
            advice = "Use --method linear, or insist with --task classify"
            raise DataError(f"the target looks like a quantity, not classes. {advice}")
        model = _model(arguments, "knn regressor")
    console.note(arguments, data.notes)
    return model, data


def _model(arguments: Namespace, kind: str) -> Model:
    maker = find(PREDICTORS[kind])
    names = maker._setting_names()
    foreign = tuple(name for name in SETTINGS if name not in names)
    refuse(arguments, foreign, f"is not for a {kind} model")
    return Model(maker(**given(arguments, *names)), **given(arguments, "scale"))


def protect_inputs(arguments: Namespace) -> None:
    """Refuse to write over anything that the command reads."""
    outputs = list(given(arguments, "output", "plot").values())
    inputs = [*given(arguments, "data", "test", "model").values(), sys.argv[0]]
    inputs += getattr(arguments, "inputs", []) or ["-"]
    if any(output.lower().endswith((".png", ".jpg", ".jpeg", ".pdf")) for output in outputs):
        raise UsageError("pictures are written as SVG: name the file .svg")
    if len({os.path.realpath(output).lower() for output in outputs}) < len(outputs):
        raise UsageError("the model and the plot need files of their own")
    for output in filter(os.path.isfile, outputs):
        for path in inputs:
            same = False
            with suppress(OSError, TypeError, ValueError):
                source = sys.stdin.fileno() if path == "-" else (inside_zip(path) or [path])[0]
                same = os.path.samestat(os.stat(source), os.stat(output))
            if same:
                raise UsageError(f"{output} is an input, and will not be overwritten")
