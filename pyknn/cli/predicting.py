# SPDX-License-Identifier: MIT
"""The commands that use a model: predict and ask."""

from __future__ import annotations

import csv
import io
import os
import re
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import islice, repeat
from typing import Any

from ..model.dataset import Values
from ..model.explanations import explanations
from ..model.model import Model, naming_rows
from ..search.points import Points
from ..support.errors import DataError, UsageError
from ..support.files import replacing
from ..support.text import fold, printable, some_of
from ..tables.bitmaps import holds_bitmaps, read_bitmaps
from ..tables.columns import Conventions, tidy
from ..tables.reader import read_in_parts
from ..tables.table import Table, where
from . import console, reasons
from .inputs import COLUMNS, CONVENTIONS, LAYOUT, SETTINGS, given, model_and_data, refuse

PART_SIZE = 500_000  # characters read, predicted and written at a time
MOST_CHANCES = 200_000  # probabilities held at a time
MOST_TIED = 10  # neighbours listed beyond k


def predict(arguments: Namespace) -> None:
    """Write the input rows with a prediction column, a part at a time."""
    model = arguments.model if isinstance(arguments.model, Model) else Model.load(arguments.model)
    if model.estimator._uses_distances:
        if arguments.engine:
            model.estimator.set_params(engine=arguments.engine)
            model = Model._from_state(model._state())
        model.estimator.set_params(jobs=arguments.jobs)
    if not getattr(model.estimator, "converged_", True):
        console.note(arguments, ["this model's fit had not converged"])
    surprises: Counter[str] = Counter()
    with replacing(arguments.output) if arguments.output else nullcontext() as file:
        for part, table in enumerate(_parts(arguments, model)):
            console.note(arguments, table.notes)
            columns = model._columns(table)
            surprises += model._encoder.surprises(columns)
            with naming_rows(table):
                for text in _results(arguments, model, table, columns, header=part == 0):
                    console.write(text, file)
    _note_surprises(arguments, surprises)


def _note_surprises(arguments: Namespace, surprises: Counter[str]) -> None:
    far_first = sorted(surprises.items(), key=lambda pair: "far outside" not in pair[0])
    console.note(arguments, [some_of([f"{what} ({count:,})" for what, count in far_first])])


def _parts(arguments: Namespace, model: Model) -> Iterator[Table]:
    paths, schema = arguments.inputs or ["-"], model.schema_
    tabular = paths[0].lower().endswith((".csv", ".tsv", ".gz"))
    if holds_bitmaps(paths[0]) or (schema.shape and not tabular):
        return iter([read_bitmaps(*paths)])
    if len(paths) > 1:
        raise UsageError("predict takes one table at a time")
    known = [feature.name for feature in (*schema.features, schema.target)]
    told = Conventions(**given(arguments, *CONVENTIONS))
    return read_in_parts(paths[0], PART_SIZE, known, told, **given(arguments, *LAYOUT))


def _verdicts(model: Model, points: Points, chances: bool) -> Iterator[tuple[Any, list[float]]]:
    """Yield each point's answer, and if asked its probabilities, from one search."""
    if not chances:
        yield from zip(model.estimator.predict(points), repeat([]))
        return
    size = 1 + MOST_CHANCES // len(model.classes_)
    for start in range(0, len(points), size):
        some = Points(points.rows[start : start + size])
        yield from model.estimator._for_each(model.estimator._verdict, some, None)


def _most_shown(model: Model) -> int:
    """Return how many neighbours an explanation lists: k, and a few that tie with the last."""
    return getattr(model.estimator, "k_", 0) + MOST_TIED


def _results(
    arguments: Namespace, model: Model, table: Table, columns: list[Values], header: bool
) -> Iterator[str]:
    """Yield the output for a part, in pieces that are each small."""
    points = model._encode(columns)
    verdicts = _verdicts(model, points, arguments.probabilities)
    whys: Iterator[Any] = repeat(None)
    if arguments.explain:
        most = None if arguments.json else _most_shown(model)
        whys = explanations(model, columns, points, most)
        verdicts = verdicts if arguments.probabilities else repeat((None, []))
    names, cells = _passed_through(table)
    if arguments.json:
        for row, (answer, chances), why in zip(zip(*cells), verdicts, whys):
            result = {
                "prediction": why.prediction if why else answer,
                "input": dict(zip(names, row)),
            }
            if chances:
                result["probabilities"] = dict(zip(model.classes_, chances))
            if why:
                parts = [part._asdict() for part in why.terms or why.neighbors]
                result["terms" if why.terms else "neighbors"] = parts
            yield console.as_json(result) + "\n"
    elif arguments.explain:
        for origin, (_, chances), why in zip(table.origins, verdicts, whys):
            lines = reasons.explanation(model, where(origin), why, chances)
            yield "\n".join(map(printable, lines)) + "\n\n"
    else:
        spell = model.schema_.spell
        labels = model.classes_ if arguments.probabilities else []
        if header:
            yield _csv([defused([*names, "prediction", *[f"p({spell(x)})" for x in labels]])])
        rows = zip(*map(defused, cells))
        while some := list(islice(verdicts, MOST_CHANCES // (20 + len(labels)))):
            answers = defused([spell(answer) for answer, _ in some])
            yield _csv([[*row, x, *chances] for x, (_, chances), row in zip(answers, some, rows)])


def _passed_through(table: Table) -> tuple[list[str], list[Sequence[Any]]]:
    """Return the input's columns, each under a name of its own; for bitmaps, the file names."""
    if table.shape:
        return ["file"], [table.origins]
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


def defused(cells: Sequence[str]) -> Sequence[str]:
    """Put ' before text that a spreadsheet would run. Numbers and lone signs are harmless.

    >>> defused(["=1+1", "-1,5", "-$5.00", "-", "a=b"])
    ["'=1+1", '-1,5', '-$5.00', '-', 'a=b']
    """
    formula = (
        r"\0(?=[\t\r]|\s*[-+=@])(?![-+=@]\0|[-+][$£¥€]?\.?\d[\d.,]*([eE][-+]?\d+)? ?[%€]?\s*\0)"
    )
    joined, found = re.subn(formula, "\0'", "\0".join(["", *cells, ""]))
    return joined.split("\0")[1:-1] if found else cells


def ask(arguments: Namespace) -> None:
    """Prompt for each feature, then answer and say why."""
    if arguments.data == "-":
        raise UsageError("ask reads your answers from standard input, so its data must be a file")
    if _is_model(arguments.data):
        options = ("method", "task", "scale", *COLUMNS, *LAYOUT, *CONVENTIONS, *SETTINGS)
        refuse(arguments, options, "cannot change a saved model")
        model = Model.load(arguments.data)
    else:
        model, data = model_and_data(arguments)
        model.fit(data)
    if model.schema_.shape:
        raise DataError("a bitmap is too much to type in: give its file to predict --explain")
    try:
        columns = [_prompt(model, place) for place in range(len(model.schema_.features))]
    except EOFError:
        console.show("")
        return
    points = model._encode(columns)
    [why] = explanations(model, columns, points, _most_shown(model))
    [(_, chances)] = _verdicts(model, points, model.task == "classify")
    _note_surprises(arguments, model._encoder.surprises(columns))
    console.show("", *reasons.explanation(model, model.schema_.target.name, why, chances))


def _is_model(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(1) == b"{" or path.lower().endswith(".json")


def _prompt(model: Model, place: int) -> Values:
    """Ask until the reply makes sense. An empty reply means that the value is not known."""
    feature, summary = model.schema_.features[place], model._encoder.summary(place)
    if feature.categorical:
        hint = some_of(list(filter(None, summary)), 12)
    else:
        hint = f"{feature.kind.show(summary[0])} to {feature.kind.show(summary[-1])}"
    while True:
        try:
            reply = tidy(input(printable(f"{feature.name} ({hint}): ")), model.schema_.missing)
            cell = Table.from_rows([[reply]])
            values = cell.column(0, feature.kind, model.schema_.missing).values
            if not (feature.categorical and reply) or fold(reply) in map(fold, summary):
                return values
            problem = f"{reply!r:.60} is not one of the choices"
        except DataError as error:
            problem = str(error).partition(": ")[2].partition(". Say")[0]
        except UnicodeError:
            raise DataError("the reply is not text in the console's encoding") from None
        console.tell(f"{problem}. Try again, or leave it empty if it is not known.")
