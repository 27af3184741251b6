# SPDX-License-Identifier: MIT
"""Write the results of testing, tuning and training as lines of text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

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
# Labels and values in a table are shortened to this many characters.
WIDEST_CELL = 24
# In regression every row is a little wrong, so only this many of the largest errors are listed.
MOST_ERRORS = 20
# An equation with more characters than this is written with a line for each term.
LONGEST_EQUATION = 100
# Accuracy can be misleading when one class is this many times as common as another.
IMBALANCE_RATIO = 3


def heading(data: Dataset) -> list[str]:
    """Say what was read and what is predicted."""
    task: str = data.task
    if task == "classify":
        task += f", {count_of(len(set(data.targets)), 'class')}"
    # Only images have a `shape`, which is their height and width.
    features = "{} by {} pixels".format(*data.shape) if data.shape else some_of(data.names, 8)
    return [
        f"Data      {data.source}, {count_of(len(data), 'row')}",
        f"Features  {features}",
        f"Target    {data.target.name} ({task})",
    ]


def tested(result: Evaluation) -> str:
    """Say how many rows were tested, and how they were chosen."""
    return f"Tested    {count_of(result.tested, 'row')}, {result.how}"


def score(measure: str, value: float) -> str:
    """Write a score: an accuracy as a percentage, and any other as a plain number."""
    return f"{value:.2%}" if "accuracy" in measure else brief(value)


def _model_line(model: Model, ks: Collection[int]) -> str:
    """Put a model's settings into words. For k-NN, `ks` has each k that was used."""
    estimator = model.estimator
    if not isinstance(estimator, KNN):
        line = f"Model     {estimator.kind}"
        for name, value in estimator.changed_settings().items():
            line += f", {name} {value}"
        return line
    k = min(ks) if min(ks) == max(ks) else f"{min(ks)} to {max(ks)}"
    weights = getattr(estimator, "weights_", estimator.weights)  # Fitting settles "auto".
    return (
        f"Model     k-NN, k={k}, {estimator.metric}, weights {weights}, ties {estimator.ties}, "
        f"scale {model.scale}{', balanced' if estimator.balance else ''}"
    )


def evaluation(model: Model, result: Evaluation) -> list[str]:
    """Give the score beside the baseline's, and then the confusion matrix."""
    baseline, data = result.baseline(), result.data
    lines = [*heading(data), _model_line(model, result.ks), tested(result)]
    if result.task == "regress":
        lines += [
            f"RMSE      {brief(result.rmse)}; baseline (always the mean): {brief(baseline.rmse)}",
            f"MAE       {brief(result.mae)}",
        ]
        if result.tested > 1:
            lines.append(f"R2        {result.r2:.4f}; baseline: {baseline.r2:.4f}")
        return lines
    lines.append(
        f"Accuracy  {result.accuracy:.2%} ({count_of(result.errors, 'error')} in {result.tested:,})"
        f"; baseline (always {data.spell(baseline.predicted[0])}): {baseline.accuracy:.2%}"
    )
    if is_imbalanced(data) or model.estimator.balance:
        lines.append(f"Balanced  {result.balanced_accuracy:.2%} (the mean of the classes' recalls)")
    if unseen := result.unseen:
        lines.append(f"Unseen    {count_of(len(unseen), 'row')} with a label that training lacks")
    return [*lines, "", *_confusion(result)]


def is_imbalanced(data: Dataset) -> bool:
    """Say whether some classes are far rarer than others."""
    sizes = Counter(data.targets).values()
    return max(sizes) >= IMBALANCE_RATIO * min(sizes)


def _confusion(result: Evaluation) -> list[str]:
    """Count the rows for each pair of classes, and give each class's recall and precision."""
    matrix, shares = result.confusion, [result.recall, result.precision]
    if len(matrix) > MOST_MATRIX_CLASSES:
        return [f"With {len(matrix):,} classes, the confusion matrix is only in --json."]
    names = [shorten(result.data.spell(label), WIDEST_CELL) for label in matrix]
    rows = [["actual \\ predicted", *names, "recall", "precision"]]
    for name, (label, counts) in zip(names, matrix.items()):
        cells = [str(counts.get(predicted, ".")) for predicted in matrix]
        cells += [f"{share[label]:.1%}" if label in share else "-" for share in shares]
        rows.append([name, *cells])
    return align(rows)


def mistakes(result: Evaluation) -> list[str]:
    """List the wrong rows, or the largest errors."""
    data, wrong = result.testing, result.mistakes()
    title = count_of(len(wrong), "mistake")
    if result.task == "regress":
        title = "The largest errors"
        del wrong[MOST_ERRORS:]
    rows = [["where", "actual", "predicted", *value_names(data)]]
    for row in wrong:
        targets = map(result.data.show, [result.actual[row], result.predicted[row]])
        values = row_values(data, [column[row] for column in data.columns])
        rows.append([where(data.origins[row]), *targets, *values])
    return ["", f"{title} in {data.source}", *align(rows)]


def value_names(data: Dataset) -> list[str]:
    """Name the values that `row_values` shows."""
    return [] if data.shape else [shorten(name, WIDEST_CELL) for name in data.names[:MOST_VALUES]]


def row_values(data: Dataset, values: Values) -> list[str]:
    """Show a row's first few values."""
    shown = zip(value_names(data), data.features, values)
    return [shorten(feature.kind.show(value), WIDEST_CELL) for _, feature, value in shown]


def tuning(model: Model, data: Dataset, result: Tuning) -> list[str]:
    """Name the best k, and list the score of each k."""
    best_k, scores, measure, *_ = result
    rows = [[str(k), score(measure, scores[k])] for k in scores]
    how = "each left out in turn" + (f", with its {data.group}" if data.group else "")
    if data.is_time_series:
        how = "the latest, against the earlier ones"
    return [
        *heading(data),
        _model_line(model.clone(weights=result.weights), scores),
        f"Tested    {count_of(result.tested, 'row')}, {how}",
        f"Best k    {best_k} ({measure} {score(measure, scores[best_k])})",
        "",
        *align([["k", measure], *rows], left=0),
    ]


def training(model: Model, summary: JSON, path: str) -> list[str]:
    """Report a fit: its settings, and its importances, parameters or equations."""
    lines = [*heading(model.training_), _model_line(model, [summary.get("k", 0)])]
    if "cost" in summary:
        state = "converged" if summary["converged"] else "NOT converged"
        steps = count_of(summary["iterations"], "iteration")
        lines.append(f"Descent   {state} after {steps}, cost {summary['cost']:.10g}")
    if path:
        lines.append(f"Saved     {path}")
    if "importance" in summary:
        rows = [["column", "importance"]]
        shares: Counter[str] = Counter(summary["importance"])
        for name, share in shares.most_common(MOST_IMPORTANCES):
            rows.append([name, f"{share:.1%}"])
        lines += ["", *align(rows)]
    if "parameters" in summary:
        rows = [["parameter", "value", "standard error"]]
        for name, value in summary["parameters"].items():
            error = summary["standard_errors"][name]
            shown = "the data cannot determine it" if error is None else f"{error:.4g}"
            rows.append([name, f"{value:.10g}", shown])
        lines += ["", *align(rows)]
    if "terms" in summary:
        # If there is only one equation, the summary itself holds its weights.
        for title, equation in zip(sum_names(model), summary.get("equations", [summary])):
            lines += ["", *_equation(title, equation, summary["terms"])]
    return lines


def _equation(title: str, equation: JSON, terms: list[str]) -> list[str]:
    """Write a weighted sum on one line, or with a line for each term if it is long."""
    parts = [f"{title} = {equation['intercept']:.10g}"]
    for weight, term in zip(equation["coefficients"], terms):
        sign = "-" if weight < 0 else "+"
        parts.append(f"{sign} {abs(weight):.10g} * {term}")
    line = " ".join(parts)
    return [line] if len(line) <= LONGEST_EQUATION else parts


def sum_names(model: Model) -> list[str]:
    """Say what each of a linear model's weighted sums stands for."""
    if model.task == "regress":
        return [model.training_.target.name]
    labels = list(map(model.training_.spell, model.classes_))
    if len(labels) == 2:
        return [f"log odds of {labels[1]}"]
    return [f"score of {label}" for label in labels]
