# SPDX-License-Identifier: MIT
"""The `predict` command. It streams, so its memory does not grow with its input."""

from __future__ import annotations

import csv
import io
import re
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import islice, repeat
from typing import Union

from ..estimators.base import JSON
from ..estimators.neighbors import KNN
from ..model.dataset import Dataset
from ..model.explanations import explanations
from ..model.model import Model
from ..search.points import Points
from ..support.errors import UsageError
from ..support.files import replacing
from ..support.text import printable, some_of
from ..tables.bitmaps import holds_bitmaps, read_bitmaps
from ..tables.reader import ReadOptions, read_in_parts
from ..tables.table import Table, where
from . import console
from .explanations import explanation_lines, most_listed
from .flags import READING, given

# About this many characters of input are read, predicted and written at a time.
PART_SIZE = 500_000
# At most this many probabilities are held in memory at a time.
MOST_PROBABILITIES = 200_000
# CSV is formatted and written this many rows at a time.
CSV_BATCH_ROWS = 500
# This matches before a cell that a spreadsheet would run as a formula: one that starts with a tab,
# =, @, + or -. Numbers and lone signs are harmless. Cells are separated by the character NUL.
SPREADSHEET_FORMULA = (
    r"\0(?=[\t\r]|\s*[-+=@])(?![-+=@]\0|[-+][$£¥€]?\.?\d[\d.,]*([eE][-+]?\d+)? ?[%€]?\s*\0)"
)

# A prediction, and the probability of each class if those were asked for.
Outcome = tuple[Union[float, str], list[float]]


def predict(arguments: Namespace) -> None:
    """Write the input rows with a prediction column."""
    model = arguments.model if isinstance(arguments.model, Model) else Model.load(arguments.model)
    estimator = model.estimator
    if isinstance(estimator, KNN):
        estimator.set_params(**given(arguments, "engine", "jobs"))
        if arguments.engine:
            estimator.train(estimator.fit_.points, estimator.fit_.targets)
    if not getattr(estimator, "converged_", True):
        console.note(arguments, ["this model's fit had not converged"])
    write = _as_json if arguments.json else _as_explanations if arguments.explain else _as_csv
    unusual: Counter[str] = Counter()
    with replacing(arguments.output) if arguments.output else nullcontext() as file:
        for part, table in enumerate(_parts(arguments, model.training_)):
            console.note(arguments, table.notes)
            queries = model.read(table)
            unusual += model.encoder_.count_unusual(queries.features)
            if part == 0 and write is _as_csv:
                console.write(_csv_header(arguments, model, table), file)
            for text in write(arguments, model, table, queries):
                console.write(text, file)
    note_unusual(arguments, unusual)


def note_unusual(arguments: Namespace, counts: Counter[str]) -> None:
    """Say how many of the queries' values were far out, missing or new."""
    console.note(arguments, [some_of([f"{what} ({count:,})" for what, count in counts.items()])])


def _parts(arguments: Namespace, training: Dataset) -> Iterator[Table]:
    paths = arguments.inputs or ["-"]
    is_table = paths[0].lower().endswith((".csv", ".tsv", ".gz"))
    if holds_bitmaps(paths[0]) or (training.shape and not is_table):
        return iter([read_bitmaps(*paths)])
    if len(paths) > 1:
        raise UsageError("predict takes one table at a time")
    options = ReadOptions(**given(arguments, *READING))
    return read_in_parts(paths[0], options, PART_SIZE, [*training.names, training.target.name])


def _outcomes(arguments: Namespace, model: Model, queries: Dataset) -> Iterator[Outcome]:
    """Yield each row's prediction, and if asked its probabilities, from a single search."""
    if not arguments.probabilities:
        yield from zip(model.predict(queries), repeat([]))
        return
    estimator, rows = model.estimator, model.encode(queries).rows
    size = 1 + MOST_PROBABILITIES // len(model.classes_)
    for start in range(0, len(rows), size):
        batch = Points(rows[start : start + size])
        yield from estimator.map_queries(estimator.fit_.predict_with_probabilities, batch)


def _as_json(arguments: Namespace, model: Model, table: Table, queries: Dataset) -> Iterator[str]:
    names, cells = _input_columns(table)
    explained = explanations(model, queries)
    for row, (prediction, probabilities) in zip(zip(*cells), _outcomes(arguments, model, queries)):
        result: JSON = {"prediction": prediction, "input": dict(zip(names, row))}
        if probabilities:
            result["probabilities"] = dict(zip(model.classes_, probabilities))
        if arguments.explain:
            _, _, neighbors, terms = next(explained)
            parts = [part._asdict() for part in terms or neighbors]
            result["terms" if terms else "neighbors"] = parts
        yield console.as_json(result) + "\n"


def _as_explanations(
    arguments: Namespace, model: Model, table: Table, queries: Dataset
) -> Iterator[str]:
    explained = explanations(model, queries, most_listed(model))
    outcomes = _outcomes(arguments, model, queries)
    for origin, explanation, (_, probabilities) in zip(table.origins, explained, outcomes):
        lines = explanation_lines(model, where(origin), explanation, probabilities)
        yield "\n".join(map(printable, lines)) + "\n\n"


def _csv_header(arguments: Namespace, model: Model, table: Table) -> str:
    labels = model.classes_ if arguments.probabilities else []
    probabilities = [f"p({model.training_.spell(label)})" for label in labels]
    return _csv([escape_formulas([*_input_columns(table)[0], "prediction", *probabilities])])


def _as_csv(arguments: Namespace, model: Model, table: Table, queries: Dataset) -> Iterator[str]:
    rows = zip(*map(escape_formulas, _input_columns(table)[1]))
    outcomes = _outcomes(arguments, model, queries)
    while batch := list(islice(outcomes, CSV_BATCH_ROWS)):
        predictions = escape_formulas([queries.spell(prediction) for prediction, _ in batch])
        parts = zip(predictions, batch, rows)
        yield _csv([[*row, text, *probabilities] for text, (_, probabilities), row in parts])


def _input_columns(table: Table) -> tuple[list[str], list[Sequence[str]]]:
    """Return the input's columns, each under a name of its own. Bitmaps give their file names."""
    if table.shape:
        return ["file"], [list(map(where, table.origins))]
    names = {"prediction": None}
    for name in table.names:
        while name in names:
            name += " (input)"
        names[name] = None
    return list(names)[1:], list(map(table.cells, range(len(table.names))))


def _csv(rows: Sequence[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def escape_formulas(cells: Sequence[str]) -> Sequence[str]:
    """Put ' before text that a spreadsheet would run. All the cells are searched at once.

    >>> escape_formulas(["=1+1", "-1,5", "-$5.00", "-", "a=b"])
    ["'=1+1", '-1,5', '-$5.00', '-', 'a=b']
    """
    joined, found = re.subn(SPREADSHEET_FORMULA, "\0'", "\0".join(["", *cells, ""]))
    return joined.split("\0")[1:-1] if found else cells
