# SPDX-License-Identifier: MIT
"""Results as lines of text for people."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..estimators.base import State
from ..estimators.tuning import Tuning
from ..evaluation.results import Evaluation
from ..model.dataset import Dataset, Schema
from ..model.model import Model
from ..support.text import align, brief, count_of, shorten, some_of
from ..tables.table import where

MOST_CLASSES = 30  # in a confusion matrix
MOST_COLUMNS = 30  # whose importance is listed
MOST_VALUES = 12  # of one row
MOST_MISSES = 20  # listed for regression, where every row is a little wrong
UNEVEN = 3  # when one class is this many times as common as another, accuracy can flatter


def heading(data: Dataset, more: dict[str, str]) -> list[str]:
    """Say what was read and what is predicted, then whatever more is not empty."""
    schema = data.schema
    names = [feature.name for feature in schema.features]
    task = schema.task
    if task == "classify":
        task += f", {count_of(len(set(data.answers)), 'class')}"
    facts = {
        "Data": f"{data.source}, {count_of(len(data.answers), 'row')}",
        "Features": "{} by {} pixels".format(*schema.shape) if schema.shape else some_of(names, 8),
        "Target": f"{schema.target.name} ({task})",
    }
    return [f"{label:9} {text}" for label, text in (facts | more).items() if text]


def _describe(model: Model, ks: Sequence[int] = ()) -> str:
    words = model.estimator._description()
    if ks:
        auto = model.estimator.k == "auto"
        words.insert(1, f"k={some_of(list(map(str, ks)), 10)} (auto)" if auto else f"k={ks[0]}")
    return ", ".join(words + [f"scale {model.scale}"] * model.estimator._uses_distances)


def evaluation(model: Model, result: Evaluation) -> list[str]:
    """Give the score beside that of guessing, then the confusion matrix."""
    guessing, data = result.baseline(), result.training
    facts = {"Model": _describe(model, result.ks)}
    facts["Tested"] = f"{count_of(result.tested, 'row')}, {result.how}"
    if result.task == "regress":
        r2 = f"{result.r2:.4f}" if result.tested > 1 else ""
        facts["RMSE"] = f"{brief(result.rmse)}; always guessing the mean: {brief(guessing.rmse)}"
        return heading(data, facts | {"MAE": brief(result.mae), "R2": r2})
    errors = f"{count_of(result.errors, 'error')} in {result.tested:,}"
    guess = f"always guessing {data.schema.spell(guessing.predicted[0])}: {guessing.accuracy:.2%}"
    facts["Accuracy"] = f"{result.accuracy:.2%} ({errors}); {guess}"
    if is_uneven(data) or model.estimator.balance:
        facts["Balanced"] = f"{result.balanced_accuracy:.2%} (balanced accuracy: the mean recall)"
    if result.unseen:
        facts["Unseen"] = f"{count_of(len(result.unseen), 'row')} with a label that training lacks"
    return [*heading(data, facts), "", *_confusion(result)]


def is_uneven(data: Dataset) -> bool:
    """Say whether some classes are far rarer than others."""
    sizes = Counter(data.answers).values()
    return max(sizes) >= UNEVEN * min(sizes)


def _confusion(result: Evaluation) -> list[str]:
    matrix, shares = result.confusion, [result.recall, result.precision]
    if len(matrix) > MOST_CLASSES:
        return [f"With {len(matrix):,} classes, the confusion matrix is only in --json."]
    names = [shorten(result.training.schema.spell(label), 24) for label in matrix]
    rows = [["actual \\ predicted", *names, "recall", "precision"]]
    for name, (label, counts) in zip(names, matrix.items()):
        cells = [str(counts.get(guess, ".")) for guess in matrix]
        cells += [f"{share[label]:.1%}" if label in share else "-" for share in shares]
        rows.append([name, *cells])
    return align(rows)


def mistakes(result: Evaluation) -> list[str]:
    """List the wrong rows, or the largest misses."""
    data, wrong = result.testing, result.mistakes()
    title = f"{count_of(len(wrong), 'mistake')} in {data.source}"
    if result.task == "regress":
        wrong, title = wrong[:MOST_MISSES], f"The largest misses in {data.source}"
    rows = [["where", "actual", "predicted", *value_names(data.schema)]]
    for row in wrong:
        answers = map(result.training.schema.show, [result.actual[row], result.predicted[row]])
        values = row_values(data.schema, [column[row] for column in data.columns])
        rows.append([where(data.origins[row]), *answers, *values])
    return ["", title, *align(rows if wrong else [])]


def value_names(schema: Schema) -> list[str]:
    """Name the values that `row_values` shows."""
    return [] if schema.shape else [shorten(f.name, 24) for f in schema.features[:MOST_VALUES]]


def row_values(schema: Schema, values: Sequence[Any]) -> list[str]:
    """Show a row's first few values."""
    shown = zip(value_names(schema), schema.features, values)
    return [shorten(feature.kind.show(value), 24) for _, feature, value in shown]


def tuning(model: Model, data: Dataset, result: Tuning) -> list[str]:
    """List the score of each k."""
    write = brief if result.measure == "rmse" else "{:.2%}".format
    rows = [["k", result.measure, ""]]
    rows += [[str(k), write(s), "best" * (k == result.best_k)] for k, s in result.scores.items()]
    facts = {"Model": _describe(model)}
    facts["Tested"] = f"{count_of(result.tested, 'row')}, each left out in turn"
    facts["Best k"] = f"{result.best_k} ({result.measure} {write(result.scores[result.best_k])})"
    facts["Weights"] = result.weights if model.estimator.weights == "auto" else ""
    return [*heading(data, facts), "", *align(rows, left=0)]


def training(model: Model, data: Dataset, summary: State, path: str) -> list[str]:
    """Sum up a fit, with whatever its summary has to tell."""
    facts = {"Model": _describe(model, [summary["k"]] if "k" in summary else [])}
    if "cost" in summary:
        state = "converged" if summary["converged"] else "NOT converged"
        steps = count_of(summary["iterations"], "iteration")
        facts["Descent"] = f"{state} after {steps}, cost {summary['cost']:.10g}"
    lines = heading(data, facts | {"Saved": path})
    if "importance" in summary:
        shares = sorted(summary["importance"].items(), key=lambda pair: -pair[1])[:MOST_COLUMNS]
        lines += ["", *align([["column", "importance"], *[[n, f"{s:.1%}"] for n, s in shares]])]
    if "parameters" in summary:
        rows = [["parameter", "value", "standard error"]]
        for name, value in summary["parameters"].items():
            error = summary["standard_errors"][name]
            shown = "the data cannot determine it" if error is None else f"{error:.4g}"
            rows.append([name, f"{value:.10g}", shown])
        lines += ["", *align(rows)]
    if "terms" in summary:
        lines.append("")
        for title, equation in zip(sum_names(model), summary.get("equations", [summary])):
            pairs = zip(equation["coefficients"], summary["terms"])
            parts = [f"{'-' if w < 0 else '+'} {abs(w):.10g} * {name}" for w, name in pairs]
            start = f"{title} = {equation['intercept']:.10g}"
            line = " ".join([start, *parts])
            lines += [line] if len(line) <= 100 else [start, *[f"    {part}" for part in parts]]
    return lines


def sum_names(model: Model) -> list[str]:
    """Say what each of a linear model's weighted sums stands for."""
    if model.task == "regress":
        return [model.schema_.target.name]
    labels = list(map(model.schema_.spell, model.classes_))
    return [f"log odds of {labels[1]}"] if len(labels) == 2 else [f"score of {x}" for x in labels]
