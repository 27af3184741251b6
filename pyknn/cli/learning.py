# SPDX-License-Identifier: MIT
"""The commands that learn from data and report on it: evaluate, tune and train."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from ..errors import UsageError
from ..evaluation.results import Evaluation
from ..evaluation.validation import cross_validate, tune_k
from ..explanations import term_names
from ..linear import LinearModel
from ..model import Model
from ..neighborhood import Neighborhood, Tuning
from ..tables.dataset import Dataset
from ..tables.table import where
from ..text import count_of, some_of
from . import console, reports
from .inputs import given, model_and_data, read, refuse

UNCONVERGED = "the fit has not converged"


def evaluate(arguments: Namespace) -> None:
    """Score a model on rows that it has not seen."""
    model, data = model_and_data(arguments)
    test = None if arguments.test is None else read(arguments, arguments.test)
    split = given(arguments, "folds", "holdout", "leave_one_out", "seed", "jobs")
    result = cross_validate(model, data, test=test, shuffle=not arguments.no_shuffle, **split)
    if test is not None:
        console.note(arguments, [f"{test.source}: {note}" for note in result.testing.notes])
    if not result.converged:
        _warn_unconverged(arguments)
    if arguments.json:
        console.show_json(_evaluation_json(result, arguments.mistakes))
    else:
        console.show(*reports.evaluation(model, result, _how_tested(arguments), arguments.mistakes))
    if arguments.plot:
        from ..plots import evaluation_plot

        evaluation_plot(result).save(arguments.plot)


def _how_tested(arguments: Namespace) -> str:
    order = "in file order" if arguments.no_shuffle else f"seed {arguments.seed}"
    if arguments.test is not None:
        return f"from {arguments.test}"
    if arguments.leave_one_out:
        return "each left out in turn"
    return (
        f"held out, {order}" if arguments.holdout else f"in {arguments.folds or 5} folds, {order}"
    )


def _evaluation_json(result: Evaluation, mistakes: bool) -> dict[str, Any]:
    keys = ["rmse", "mae", "r2"]
    if result.task == "classify":
        keys = ["accuracy", "errors", "error_rate", "confusion", "precision", "recall"]
    document = {key: getattr(result, key) for key in ["task", "tested", *keys]}
    document[f"baseline_{keys[0]}"] = getattr(result.baseline(), keys[0])
    document |= _columns_json(result.training)
    document |= {"k": list(result.ks)} if result.ks else {"converged": result.converged}
    if mistakes:
        origins, actual, predicted = result.testing.origins, result.actual, result.predicted
        document["mistakes"] = [
            {"source": where(origins[row]), "actual": actual[row], "predicted": predicted[row]}
            for row in result.mistakes()
        ]
    return document


def _columns_json(data: Dataset) -> dict[str, Any]:
    features = [feature.name for feature in data.schema.features]
    return {"task": data.schema.task, "target": data.schema.target.name, "features": features}


def tune(arguments: Namespace) -> None:
    """Score every k, and name the best."""
    refuse(arguments, ("k",), "is what tune chooses: use --max-k")
    model, data = model_and_data(arguments)
    tuning = tune_k(model, data, **given(arguments, "max_k"))
    _note_copies(arguments, tuning, data)
    if arguments.json:
        console.show_json(tuning._asdict() | _columns_json(data))
    else:
        console.show(*reports.tuning(model, data, tuning))
    if arguments.plot:
        from ..plots import tuning_plot

        tuning_plot(tuning).save(arguments.plot)


def _note_copies(arguments: Namespace, tuning: Tuning | None, data: Dataset) -> None:
    if tuning and tuning.tested < len(data.answers):
        scored = f"scored only the {count_of(tuning.tested, 'row')} with no exact copy"
        console.note(arguments, [f"{scored}, since repeated rows flatter k=1"])


def train(arguments: Namespace) -> None:
    """Fit a model to all rows, and perhaps save it."""
    if arguments.trace and arguments.method == "knn":
        raise UsageError("--trace needs --method linear or --method logistic")
    model, data = model_and_data(arguments)
    write = console.tell if arguments.json else console.show  # keep the JSON readable

    def trace(iteration: int, cost: float) -> None:
        write(f"iteration {iteration}  cost {cost!r}")

    estimator = model.learn(data, trace if arguments.trace else None).estimator
    document = _columns_json(data) | {"method": arguments.method, "rows": len(data.answers)}
    if isinstance(estimator, Neighborhood):
        _note_copies(arguments, estimator.tuning_, data)
        document["k"] = estimator.k_
    else:
        document |= _describe_fit(arguments, model, estimator)
    if arguments.output:
        model.save(arguments.output)
    if arguments.json:
        console.show_json(document)
    else:
        console.show(*reports.training(model, data, arguments.output))
    if arguments.plot:
        from ..plots import fit_plot

        fit_plot(model, data).save(arguments.plot)


def _describe_fit(arguments: Namespace, model: Model, fit: LinearModel) -> dict[str, Any]:
    terms = term_names(model, fit.terms_, plain=True)
    if dropped := [terms[place] for place in fit.dropped_]:
        reason = "constant, or a combination of earlier columns"
        console.note(arguments, [f"dropped {some_of(dropped, 12)} ({reason})"])
    if not fit.converged_:
        _warn_unconverged(arguments)
    equations = [{"intercept": run[0], "coefficients": run[1:]} for run in fit.equations()]
    document: dict[str, Any] = equations[0] if len(equations) == 1 else {"equations": equations}
    document |= {"classes": model.classes_} if model.task == "classify" else {}
    document |= {"terms": terms, "dropped": dropped, "converged": fit.converged_}
    return document | {"iterations": fit.iterations_, "cost": fit.history_[-1][1]}


def _warn_unconverged(arguments: Namespace) -> None:
    """A default fit that fell short is said even under --quiet."""
    if arguments.learning_rate is None:
        console.tell(f"warning: {UNCONVERGED}: raise --iterations, or --l2")
    else:
        console.note(arguments, [f"{UNCONVERGED}: raise --iterations, or drop --learning-rate"])
