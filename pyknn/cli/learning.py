# SPDX-License-Identifier: MIT
"""The commands that learn from data and report on it: `evaluate`, `tune` and `train`."""

from __future__ import annotations

from argparse import Namespace
from contextlib import suppress

from ..estimators.base import JSON, IterativePredictor
from ..evaluation.validation import cross_validate, tune_k
from ..model.dataset import Dataset
from ..support.text import some_of
from ..tables.table import where
from . import console, reports
from .flags import SPLIT, given, refuse
from .inputs import model_and_data, read


def evaluate(arguments: Namespace) -> None:
    """Score a model on rows that it has not seen."""
    model, data = model_and_data(arguments)
    test = None if arguments.test is None else read(arguments, arguments.test)
    result = cross_validate(model, data, test=test, **given(arguments, *SPLIT, "jobs"))
    if test is not None:
        console.note(arguments, [f"{test.source}: {note}" for note in result.testing.notes])
    if arguments.plot:
        from ..plots import evaluation_plot

        evaluation_plot(result).save(arguments.plot)
    document = result.summary()
    lines = [] if arguments.json else reports.evaluation(model, result)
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
    if arguments.plot:
        from ..plots import tuning_plot

        tuning_plot(tuning).save(arguments.plot)
    _report(arguments, data, tuning._asdict(), reports.tuning(model, data, tuning))


def train(arguments: Namespace) -> None:
    """Fit a model to all rows, and perhaps save it."""
    model, data = model_and_data(arguments)
    if not isinstance(model.estimator, IterativePredictor):
        refuse(arguments, ["trace"], "is not for --method knn")
    write = console.tell if arguments.json else console.show  # Keep the JSON free of other text.

    def trace(iteration: int, cost: float) -> None:
        with suppress(OSError):  # Even if the output has been closed, the model must be saved.
            write(f"iteration {iteration}  cost {cost!r}")

    model.fit(data, trace=trace if arguments.trace else None)
    if arguments.output:
        model.save(arguments.output)
    if arguments.plot:
        from ..plots import fit_plot

        fit_plot(model, data).save(arguments.plot)
    document: JSON = {"method": model.estimator.kind.split()[0], "rows": len(data)}
    document |= model.estimator.fit_.summary(model.encoder_.one_hot_names())
    if hasattr(model.scaler_, "importance_"):
        document["importance"] = dict(zip(data.names, model.scaler_.importance_))
    if dropped := document.get("dropped"):
        reason = "constant, or a combination of earlier columns"
        console.note(arguments, [f"dropped {some_of(dropped, 12)} ({reason})"])
    _report(arguments, data, document, reports.training(model, document, arguments.output))


def _report(arguments: Namespace, data: Dataset, document: JSON, lines: list[str]) -> None:
    """Print the results as JSON or as lines. Warn if a fit fell short, even under --quiet."""
    if not document.get("converged", True):
        advice = "raise --iterations, or --l2"
        if arguments.learning_rate:
            advice = "raise --iterations, or drop --learning-rate"
        if arguments.formula:
            advice = (
                "try another --start; or if a column is far from 0, as dates are, shift it in "
                "the formula, as in (day - 19700)"
            )
        console.tell(f"warning: the fit has not converged: {advice}")
    document |= {"task": data.task, "target": data.target.name, "features": data.names}
    if arguments.json:
        lines = [console.as_json(document)]
    console.show(*lines)
