# SPDX-License-Identifier: MIT
"""The `predict` command. It streams, so its memory does not grow with its input."""

from __future__ import annotations

import csv
import io
import re
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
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
from ..support.text import some_of
from ..tables.bitmaps import holds_bitmaps, read_bitmaps
from ..tables.reader import ReadOptions, read_in_parts
from ..tables.table import Table, where
from . import console
from .explanations import explanation_texts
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
    model = arguments.bundled_model or Model.load(arguments.model)
    estimator = model.estimator
    if isinstance(estimator, KNN):
        estimator.set_params(**given(arguments, "engine", "jobs"))
        if arguments.engine:
            estimator.train(estimator.fit_.points, estimator.fit_.targets)
    if not getattr(estimator, "converged_", True):
        console.note(arguments, ["this model's fit had not converged"])
    unusual: Counter[str] = Counter()
    with replacing(arguments.output) if arguments.output else nullcontext() as file:
        for part, table in enumerate(_parts(arguments, model.training_)):
            console.note(arguments, table.notes)
            queries = model.read(table)
            unusual += model.encoder_.count_unusual(queries.features)
            if arguments.json:
                texts = _as_json(arguments, model, table, queries)
            elif arguments.explain:
                texts = explanation_texts(model, queries, arguments.probabilities)
            else:
                texts = _as_csv(arguments, model, table, queries, header=part == 0)
            for text in texts:
                console.write(text, file)
    note_unusual(arguments, unusual)


def note_unusual(arguments: Namespace, counts: Counter[str]) -> None:
    """Say how many of the queries' values were far out, missing or new."""
    console.note(arguments, [some_of([f"{what} ({count:,})" for what, count in counts.items()])])


def _parts(arguments: Namespace, training: Dataset) -> Iterable[Table]:
    """Read the input: all the bitmaps at once, or a table a part at a time."""
    paths = arguments.inputs or ["-"]
    is_table = paths[0].lower().endswith((".csv", ".tsv", ".gz"))
    if holds_bitmaps(paths[0]) or (training.shape and not is_table):
        return [read_bitmaps(*paths)]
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
    """Yield a line of JSON for each row."""
    columns = _input_columns(table)
    explained = explanations(model, queries)  # This does no work until it is asked for a row.
    for row, (prediction, probabilities) in enumerate(_outcomes(arguments, model, queries)):
        cells = {name: columns[name][row] for name in columns}
        result: JSON = {"prediction": prediction, "input": cells}
        if probabilities:
            result["probabilities"] = dict(zip(model.classes_, probabilities))
        if arguments.explain:
            _, _, neighbors, terms = next(explained)
            parts = [part._asdict() for part in terms or neighbors]
            result["terms" if terms else "neighbors"] = parts
        yield console.as_json(result) + "\n"


def _as_csv(
    arguments: Namespace, model: Model, table: Table, queries: Dataset, header: bool
) -> Iterator[str]:
    """Yield CSV for some rows at a time."""
    columns = _input_columns(table)
    if header:
        names = [*columns, "prediction"]
        if arguments.probabilities:
            names += [f"p({queries.spell(label)})" for label in model.classes_]
        yield _csv([escape_formulas(names)])
    rows = zip(*map(escape_formulas, columns.values()))
    outcomes = _outcomes(arguments, model, queries)
    while batch := list(islice(outcomes, CSV_BATCH_ROWS)):
        predictions = escape_formulas([queries.spell(prediction) for prediction, _ in batch])
        parts = zip(predictions, batch, rows)
        yield _csv([[*row, text, *probabilities] for text, (_, probabilities), row in parts])


def _input_columns(table: Table) -> dict[str, Sequence[str]]:
    """Return the input's columns, each under a name of its own. Bitmaps give their file names."""
    if table.shape:
        return {"file": list(map(where, table.origins))}
    columns: dict[str, Sequence[str]] = {}
    for position, name in enumerate(table.names):
        while name in columns or name == "prediction":
            name += " (input)"
        columns[name] = table.cells(position)
    return columns


def _csv(rows: Sequence[Sequence[object]]) -> str:
    """Write some rows as CSV."""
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
