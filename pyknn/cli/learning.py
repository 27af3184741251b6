# SPDX-License-Identifier: MIT
"""The commands that learn from data and report on it: evaluate, tune and train."""

from __future__ import annotations

from argparse import Namespace
from contextlib import suppress
from importlib import import_module

from ..estimators.base import State
from ..evaluation.validation import cross_validate, tune_k
from ..model.dataset import Dataset
from ..support.errors import UsageError
from ..support.text import some_of
from ..tables.table import where
from . import console, reports
from .inputs import SPLIT, given, model_and_data, read


def evaluate(arguments: Namespace) -> None:
    """Score a model on rows that it has not seen."""
    model, data = model_and_data(arguments)
    test = None if arguments.test is None else read(arguments, arguments.test)
    result = cross_validate(model, data, test=test, **given(arguments, *SPLIT))
    if test is not None:
        console.note(arguments, [f"{test.source}: {note}" for note in result.testing.notes])
    _draw(arguments, "evaluation_plot", result)
    document: State = {"converged": result.converged}
    lines = []
    if arguments.json:
        document = result.summary()
    else:
        lines = reports.evaluation(model, result)
    if arguments.mistakes:
        lines += reports.mistakes(result)
        document["mistakes"] = [
            {
                "source": where(result.testing.origins[row]),
                "actual": result.actual[row],
                "predicted": result.predicted[row],
            }
            for row in result.mistakes()
        ]
    _report(arguments, data, document, lines)


def tune(arguments: Namespace) -> None:
    """Score every k, and name the best."""
    model, data = model_and_data(arguments)
    tuning = tune_k(model, data, **given(arguments, "max_k"))
    _draw(arguments, "tuning_plot", tuning)
    _report(arguments, data, tuning._asdict(), reports.tuning(model, data, tuning))


def train(arguments: Namespace) -> None:
    """Fit a model to all rows, and perhaps save it."""
    model, data = model_and_data(arguments)
    if arguments.trace and model.estimator._uses_distances:
        raise UsageError("--trace is not for --method knn")
    write = console.tell if arguments.json else console.show  # keep the JSON readable

    def trace(iteration: int, cost: float) -> None:
        with suppress(OSError):  # the files are still wanted when the reader has gone
            write(f"iteration {iteration}  cost {cost!r}")

    model.fit(data, trace=trace if arguments.trace else None)
    if arguments.output:
        model.save(arguments.output)
    _draw(arguments, "fit_plot", model, data)
    document = {"method": model.estimator._name.split()[0], "rows": len(data.answers)}
    document |= model.estimator._summary(model._encoder.names())
    if hasattr(model.scaler_, "importance_"):
        names = [feature.name for feature in data.schema.features]
        document["importance"] = dict(zip(names, model.scaler_.importance_))
    if dropped := document.get("dropped"):
        reason = "constant, or a combination of earlier columns"
        console.note(arguments, [f"dropped {some_of(dropped, 12)} ({reason})"])
    _report(arguments, data, document, reports.training(model, data, document, arguments.output))


def _draw(arguments: Namespace, plot: str, *subjects: object) -> None:
    """Files are written before the report, since its reader may leave early."""
    if arguments.plot:
        getattr(import_module("..plots", __package__), plot)(*subjects).save(arguments.plot)


def _report(arguments: Namespace, data: Dataset, document: State, lines: list[str]) -> None:
    if not document.get("converged", True):  # a fit that fell short is said even under --quiet
        advice = "raise --iterations, or --l2"
        if arguments.learning_rate:
            advice = "raise --iterations, or drop --learning-rate"
        if arguments.formula:
            advice = "try another --start; or if a column is far from 0, as dates are, shift it in "
            advice += "the formula, as in (day - 19700)"
        console.tell(f"warning: the fit has not converged: {advice}")
    schema = data.schema
    features = [feature.name for feature in schema.features]
    document |= {"task": schema.task, "target": schema.target.name, "features": features}
    console.show(*[console.as_json(document)] if arguments.json else lines)
