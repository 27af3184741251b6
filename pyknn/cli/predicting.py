# SPDX-License-Identifier: MIT
"""The commands that use a model: predict and ask."""

from __future__ import annotations

import csv
import io
import json
import os
import re
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import repeat
from math import isinf
from typing import Any

from ..errors import DataError, UsageError
from ..explanations import Explanation, explain
from ..files import replacing
from ..model import Model
from ..neighborhood import Neighborhood
from ..search.index import Index
from ..tables.bitmaps import holds_bitmaps, read_bitmaps
from ..tables.cells import clean, fold, number
from ..tables.reader import read_in_parts
from ..tables.table import Table, where
from ..text import brief, printable, some_of
from . import console, reports
from .inputs import DESCENT, KNN, READING, given, model_and_data, refuse

PART_CELLS = 200_000  # read, predicted and written at a time
EXPLAINED_CELLS = 2_000  # the same, when every row brings its reasons


def predict(arguments: Namespace) -> None:
    """Write the input rows with a prediction column, a part at a time."""
    model = arguments.model if isinstance(arguments.model, Model) else Model.load(arguments.model)
    if isinstance(knn := model.estimator, Neighborhood):
        knn.jobs = arguments.jobs
        if arguments.engine:
            knn.index_ = Index(knn.points_, knn.metric, arguments.engine)
    if not getattr(model.estimator, "converged_", True):
        console.note(arguments, ["this model's fit had not converged"])
    classes = model.classes_ if arguments.probabilities else []
    gaps: Counter[str] = Counter()
    with replacing(arguments.output) if arguments.output else nullcontext() as file:
        for part, table in enumerate(_parts(arguments, model)):
            console.note(arguments, table.notes)
            points = model.encode(model.columns(table), gaps)
            reasons = explain(model, table) if arguments.explain else []
            predictions = [why.prediction for why in reasons] or model.estimator.predict(points)
            chances = model.predict_proba(table) if classes else []
            if arguments.json:
                text = _as_json(model, table, predictions, chances, reasons)
            elif reasons:
                text = _as_text(model, table, chances, reasons)
            else:
                text = _as_csv(model, table, predictions, chances, header=part == 0)
            console.write(text, file)
    console.note(arguments, [some_of([f"{gap} ({count:,})" for gap, count in (+gaps).items()])])


def _parts(arguments: Namespace, model: Model) -> Iterator[Table]:
    paths, schema = arguments.inputs or ["-"], model.schema_
    tabular = paths[0].lower().endswith((".csv", ".tsv", ".gz"))
    if holds_bitmaps(paths[0]) or (schema.shape and not tabular):
        return iter([read_bitmaps(*paths)])
    if len(paths) > 1:
        raise UsageError("predict takes one table at a time")
    known = [feature.name for feature in (*schema.features, schema.target)]
    cells = EXPLAINED_CELLS if arguments.explain else PART_CELLS
    return read_in_parts(paths[0], cells, known, **given(arguments, *READING))


def _passed_through(table: Table) -> tuple[list[str], list[Sequence[Any]]]:
    """Return the names and cells of the input's columns; for bitmaps, only the file names."""
    if table.shape:
        return ["file"], [table.origins]
    names = [f"{name} (input)" if name == "prediction" else name for name in table.names]
    return names, list(map(table.cells, range(len(names))))


def _as_csv(
    model: Model, table: Table, predictions: list[Any], chances: list[list[float]], header: bool
) -> str:
    names, columns = _passed_through(table)
    names.append("prediction")
    names += [f"p({model.schema_.spell(label)})" for label in model.classes_] if chances else []
    columns.append(list(map(model.schema_.spell, predictions)))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([_defused(names)] if header else [])
    writer.writerows(zip(*map(_defused, columns), *zip(*chances)))
    return text.getvalue()


def _defused(cells: Sequence[str]) -> Sequence[str]:
    """Put ' before text that a spreadsheet would run. Numbers and lone signs are harmless.

    >>> _defused(["=1+1", "-1,5", "-", "a=b"])
    ["'=1+1", '-1,5', '-', 'a=b']
    """
    formula = r"\0(?=[\t\r]|\s*[-+=@])(?![-+=@]\0|[-+](\d[\d.,]*|\.\d+)([eE][-+]?\d+)?\s*\0)"
    joined, found = re.subn(formula, "\0'", "\0".join(["", *cells, ""]))
    return joined.split("\0")[1:-1] if found else cells


def _as_json(
    model: Model,
    table: Table,
    predictions: list[Any],
    chances: list[list[float]],
    reasons: list[Explanation],
) -> str:
    names, columns = _passed_through(table)
    rows: list[dict[str, Any]] = [
        {"prediction": prediction, "input": dict(zip(names, cells))}
        for prediction, cells in zip(predictions, zip(*columns))
    ]
    for row, shares in zip(rows, chances):
        row["probabilities"] = dict(zip(model.classes_, shares))
    for row, why in zip(rows, reasons):
        parts = why.terms or why.neighbors
        row["terms" if why.terms else "neighbors"] = [part._asdict() for part in parts]
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def _as_text(
    model: Model, table: Table, chances: list[list[float]], reasons: list[Explanation]
) -> str:
    lines = []
    for origin, why, shares in zip(table.origins, reasons, chances or repeat([])):
        lines += [*reports.explanation(model, where(origin), why, shares), ""]
    return "".join(f"{printable(line)}\n" for line in lines)


def ask(arguments: Namespace) -> None:
    """Prompt for each feature, then answer and say why."""
    if arguments.data == "-":
        raise UsageError("ask reads your answers from standard input, so its data must be a file")
    if _is_model(arguments.data):
        options = ("target", "features", "ignore", "task", "scale", *READING, *KNN, *DESCENT)
        refuse(arguments, options, "cannot change a saved model")
        model = Model.load(arguments.data)
    else:
        model, data = model_and_data(arguments)
        model.learn(data)
    if model.schema_.shape:
        raise DataError("a bitmap is too much to type in: give its file to predict --explain")
    features = model.schema_.features
    try:
        cells = [_prompt(model, place) for place in range(len(features))]
    except EOFError:
        console.show("")
        return
    row = Table.from_rows([cells], [feature.name for feature in features])
    [why], [shares] = (
        explain(model, row),
        model.predict_proba(row) if model.task == "classify" else [[]],
    )
    console.show("", *reports.explanation(model, model.schema_.target.name, why, shares))


def _is_model(path: str) -> bool:
    if path.lower().endswith(".json") or not os.path.isfile(path):
        return path.lower().endswith(".json")
    with open(path, "rb") as file:
        return file.read(1) == b"{"


def _prompt(model: Model, place: int) -> str:
    """Ask until the reply makes sense. An empty reply means that the value is not known."""
    feature, summary = model.schema_.features[place], model.encoder_.summary(place)
    if feature.categorical:
        hint = some_of([choice for choice in summary if choice], 12)
    else:
        hint = f"{brief(summary[0])} to {brief(summary[-1])}"
    while True:
        try:
            reply = clean(input(printable(f"{feature.name} ({hint}): ")))
        except UnicodeError:
            raise DataError("the reply is not text in the console's encoding") from None
        if feature.categorical:
            matches = [choice for choice in summary if fold(choice) == fold(reply)]
            if matches or not reply:
                return reply if reply in matches or not reply else str(matches[0])
        elif (value := number(reply)) is not None and not isinf(value):
            return reply
        wanted = "one of the choices" if feature.categorical else "a number"
        console.tell(f"{reply!r:.60} is not {wanted}. Try again, or leave it empty if unknown.")
