# SPDX-License-Identifier: MIT
"""Write the results of testing, tuning and training as lines of text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial

from ..estimators.base import JSON
from ..estimators.neighbors import KNN
from ..estimators.tuning import Tuning
from ..evaluation.results import Evaluation
from ..model.dataset import Dataset
from ..model.model import Model
from ..support.text import align, brief, count_of, shorten, some_of
from ..tables.columns import Values
from ..tables.table import where

# A confusion matrix with more classes than this is too wide to print.
MOST_MATRIX_CLASSES = 30
# The importance of at most this many features is listed.
MOST_IMPORTANCES = 30
# At most this many of a row's values are shown.
MOST_VALUES = 12
# In regression every row is a little wrong, so only this many of the largest errors are listed.
MOST_ERRORS = 20
# Accuracy can be misleading when one class is this many times as common as another.
IMBALANCE_RATIO = 3


def heading(data: Dataset, more: dict[str, str]) -> list[str]:
    """Say what was read and what is predicted, and then add those of `more` that are not empty."""
    task: str = data.task
    if task == "classify":
        task += f", {count_of(len(set(data.targets)), 'class')}"
    facts = {
        "Data": f"{data.source}, {count_of(len(data), 'row')}",
        "Features": "{} by {} pixels".format(*data.shape) if data.shape else some_of(data.names, 8),
        "Target": f"{data.target.name} ({task})",
    }
    return [f"{label:9} {text}" for label, text in (facts | more).items() if text]


def score(measure: str, value: float) -> str:
    """Write a score: an accuracy as a percentage, and any other as a plain number."""
    return f"{value:.2%}" if "accuracy" in measure else brief(value)


def _describe(model: Model, ks: Sequence[int] = ()) -> str:
    """Put a model's settings into words. For k-NN, `ks` has the k of each fit."""
    estimator = model.estimator
    if isinstance(estimator, KNN):
        words = ["k-NN", str(estimator.metric), f"weights {estimator.weights}"]
        if estimator.weights == "auto" and hasattr(estimator, "weights_"):
            words[2] = f"weights {estimator.weights_} (auto)"
        if ks:
            k = f"{some_of(list(map(str, ks)), 10)} (auto)" if estimator.k == "auto" else ks[0]
            words.insert(1, f"k={k}")
        words += [f"ties {estimator.ties}", f"scale {model.scale}"]
        return ", ".join([*words, "balanced"] if estimator.balance else words)
    if hasattr(estimator, "formula"):
        return f"curve {estimator.formula}"
    words = [estimator.kind]
    for name, value in estimator.changed_settings().items():
        word = {"intercept": "no intercept", "balance": "balanced"}.get(name)
        words.append(word or f"{name} {value}".replace("_", " "))
    return ", ".join(words)


def evaluation(model: Model, result: Evaluation) -> list[str]:
    """Give the score beside the baseline's, and then the confusion matrix."""
    baseline, data = result.baseline(), result.data
    facts = {"Model": _describe(model, result.ks)}
    facts["Tested"] = f"{count_of(result.tested, 'row')}, {result.how}"
    if result.task == "regress":
        r2 = f"{result.r2:.4f}" if result.tested > 1 else ""
        facts["RMSE"] = f"{brief(result.rmse)}; baseline (always the mean): {brief(baseline.rmse)}"
        return heading(data, facts | {"MAE": brief(result.mae), "R2": r2})
    errors = f"{count_of(result.errors, 'error')} in {result.tested:,}"
    to_beat = f"baseline (always {data.spell(baseline.predicted[0])}): {baseline.accuracy:.2%}"
    facts["Accuracy"] = f"{result.accuracy:.2%} ({errors}); {to_beat}"
    if is_imbalanced(data) or model.estimator.balance:
        facts["Balanced"] = f"{result.balanced_accuracy:.2%} (balanced accuracy: the mean recall)"
    if unseen := result.unseen:
        facts["Unseen"] = f"{count_of(len(unseen), 'row')} with a label that training lacks"
    return [*heading(data, facts), "", *_confusion(result)]


def is_imbalanced(data: Dataset) -> bool:
    """Say whether some classes are far rarer than others."""
    sizes = Counter(data.targets).values()
    return max(sizes) >= IMBALANCE_RATIO * min(sizes)


def _confusion(result: Evaluation) -> list[str]:
    matrix, shares = result.confusion, [result.recall, result.precision]
    if len(matrix) > MOST_MATRIX_CLASSES:
        return [f"With {len(matrix):,} classes, the confusion matrix is only in --json."]
    names = [shorten(result.data.spell(label), 24) for label in matrix]
    rows = [["actual \\ predicted", *names, "recall", "precision"]]
    for name, (label, counts) in zip(names, matrix.items()):
        cells = [str(counts.get(guess, ".")) for guess in matrix]
        cells += [f"{share[label]:.1%}" if label in share else "-" for share in shares]
        rows.append([name, *cells])
    return align(rows)


def mistakes(result: Evaluation) -> list[str]:
    """List the wrong rows, or the largest errors."""
    data, wrong = result.testing, result.mistakes()
    title = f"{count_of(len(wrong), 'mistake')} in {data.source}"
    if result.task == "regress":
        wrong, title = wrong[:MOST_ERRORS], f"The largest errors in {data.source}"
    rows = [["where", "actual", "predicted", *value_names(data)]]
    for row in wrong:
        targets = map(result.data.show, [result.actual[row], result.predicted[row]])
        values = row_values(data, [feature.values[row] for feature in data.features])
        rows.append([where(data.origins[row]), *targets, *values])
    return ["", title, *align(rows if wrong else [])]


def value_names(data: Dataset) -> list[str]:
    """Name the values that `row_values` shows."""
    return [] if data.shape else [shorten(name, 24) for name in data.names[:MOST_VALUES]]


def row_values(data: Dataset, values: Values) -> list[str]:
    """Show a row's first few values."""
    shown = zip(value_names(data), data.features, values)
    return [shorten(feature.kind.show(value), 24) for _, feature, value in shown]


def tuning(model: Model, data: Dataset, result: Tuning) -> list[str]:
    """List the score of each k."""
    write = partial(score, result.measure)
    rows = [["k", result.measure, ""]]
    rows += [[str(k), write(s), "best" * (k == result.best_k)] for k, s in result.scores.items()]
    facts = {"Model": _describe(model)}
    facts["Tested"] = f"{count_of(result.tested, 'row')}, each left out in turn"
    facts["Best k"] = f"{result.best_k} ({result.measure} {write(result.scores[result.best_k])})"
    facts["Weights"] = (
        str(result.weights) if model.estimator.get_params()["weights"] == "auto" else ""
    )
    return [*heading(data, facts), "", *align(rows, left=0)]


def training(model: Model, summary: JSON, path: str) -> list[str]:
    """Report a fit: its settings, and its importances, parameters or equations."""
    facts = {"Model": _describe(model, [summary["k"]] if "k" in summary else [])}
    if "cost" in summary:
        state = "converged" if summary["converged"] else "NOT converged"
        steps = count_of(summary["iterations"], "iteration")
        facts["Descent"] = f"{state} after {steps}, cost {summary['cost']:.10g}"
    lines = heading(model.training_, facts | {"Saved": path})
    if "importance" in summary:
        shares = sorted(summary["importance"].items(), key=lambda pair: -pair[1])[:MOST_IMPORTANCES]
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
        return [model.training_.target.name]
    labels = list(map(model.training_.spell, model.classes_))
    return [f"log odds of {labels[1]}"] if len(labels) == 2 else [f"score of {x}" for x in labels]
