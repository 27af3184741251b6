# SPDX-License-Identifier: MIT
"""From the arguments to what the library takes: tables, data sets and models."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from contextlib import suppress
from typing import Any

from ..errors import DataError, UsageError, check_count
from ..knn import KNNClassifier, KNNRegressor
from ..linear import LinearRegression, LogisticRegression
from ..model import Model, Predictor
from ..tables.bitmaps import holds_bitmaps, inside_zip, read_bitmaps
from ..tables.dataset import Dataset, prepare
from ..tables.reader import read_table
from ..tables.schema import infer_task
from ..tables.table import Table
from . import console

READING = ("header", "names", "skip_rows", "delimiter", "encoding")
KNN = ("k", "metric", "weights", "ties", "engine")
DESCENT = ("degree", "l2", "intercept", "learning_rate", "iterations")


def given(arguments: Namespace, *names: str) -> dict[str, Any]:
    """Return those of some options that were typed."""
    return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}


def refuse(arguments: Namespace, names: tuple[str, ...], reason: str) -> None:
    """Refuse options that would be silently ignored."""
    for name in given(arguments, *names):
        flag = {"k": "-k", "intercept": "--no-intercept"}.get(name, f"--{name.replace('_', '-')}")
        raise UsageError(f"{flag} {reason}")


def read(arguments: Namespace, path: str) -> Table:
    """Read DATA, whichever kind it is."""
    if holds_bitmaps(path):
        return read_bitmaps(path)
    return read_table(path, **given(arguments, *READING, "match_case"))


def model_and_data(arguments: Namespace) -> tuple[Model, Dataset]:
    """Read the training data, say what was done to it, and set up a model to suit it."""
    method, task = arguments.method, arguments.task
    if arguments.jobs != "auto":
        check_count("jobs", arguments.jobs)
    estimator: Predictor
    if method == "knn":
        refuse(arguments, DESCENT, "needs --method linear or --method logistic")
    else:
        refuse(arguments, KNN, "is for --method knn")
        estimator = (LinearRegression if method == "linear" else LogisticRegression)(
            **given(arguments, *DESCENT)
        )
        if task not in (None, Model(estimator).task):
            raise UsageError(f"--method {method} cannot {task}")
    table = read(arguments, arguments.data)
    if method == "logistic" and not task and infer_task(table, arguments.target) == "regress":
        raise DataError(
            "the target looks like a quantity, not classes. "
            "Use --method linear, or insist with --task classify"
        )
    if method == "knn":
        task = task or infer_task(table, arguments.target)
        kind = KNNClassifier if task == "classify" else KNNRegressor
        estimator = kind(**given(arguments, *KNN, "jobs"))
    model = Model(estimator, **given(arguments, "scale"))
    data = prepare(table, model.task, arguments.target, arguments.features, arguments.ignore)
    console.note(arguments, data.notes)
    return model, data


def protect_inputs(arguments: Namespace) -> None:
    """Refuse to write over anything that the command reads."""
    outputs = list(given(arguments, "output", "plot").values())
    inputs = [*given(arguments, "data", "test", "model").values(), sys.argv[0]]
    inputs += getattr(arguments, "inputs", []) or ["-"]
    if any(output.lower().endswith((".png", ".jpg", ".jpeg", ".pdf")) for output in outputs):
        raise UsageError("pictures are written as SVG: name the file .svg")
    if len(set(map(os.path.realpath, outputs))) < len(outputs):
        raise UsageError("the model and the plot need files of their own")
    for output in filter(os.path.isfile, outputs):
        for path in inputs:
            same = False
            with suppress(OSError, TypeError, ValueError, AttributeError):
                source = sys.stdin.fileno() if path == "-" else (inside_zip(path) or [path])[0]
                same = os.path.samestat(os.stat(source), os.stat(output))
            if same:
                raise UsageError(f"{output} is an input, and will not be overwritten")
