# SPDX-License-Identifier: MIT
"""Results as lines of text for people."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..evaluation.results import Evaluation
from ..explanations import Explanation, term_names
from ..linear import LinearModel
from ..model import Model
from ..neighborhood import Neighborhood, Tuning
from ..tables.dataset import Dataset, Schema
from ..tables.table import where
from ..text import align, brief, count_of, shorten, some_of

MOST_CLASSES = 30  # in a confusion matrix
MOST_VALUES = 12  # of one row
MOST_MISSES = 20  # listed for regression, where every row is a little wrong
MOST_TIED = 10  # neighbours listed beyond k


def _heading(model: Model, data: Dataset, k: str, *more: list[str]) -> list[str]:
    """Say what was read, what is predicted, and how."""
    schema, estimator = data.schema, model.estimator
    names = [feature.name for feature in schema.features]
    features = "{} by {} pixels".format(*schema.shape) if schema.shape else some_of(names, 8)
    task = "regress"
    if schema.task == "classify":
        task = f"classify, {count_of(len(set(data.answers)), 'class')}"
    if isinstance(estimator, Neighborhood):
        settings = [f"k-NN{k}", str(estimator.metric), f"weights {estimator.weights}"]
        settings += [f"ties {estimator.ties}", f"scale {model.scale}"]
    else:
        settings = ["linear" if schema.task == "regress" else "logistic"]
        for name, value in estimator.changed().items():
            settings.append(
                "no intercept" if value is False else f"{name} {value}".replace("_", " ")
            )
    rows = [
        ["Data", f"{data.source}, {count_of(len(data.answers), 'row')}"],
        ["Features", features],
        ["Target", f"{schema.target.name} ({task})"],
        ["Model", ", ".join(settings)],
    ]
    return [f"{label:9} {text}" for label, text in [*rows, *more]]


def _k(model: Model, ks: Sequence[int]) -> str:
    if getattr(model.estimator, "k", None) == "auto":
        return f", k={some_of(list(map(str, ks)), 10)} (auto)"
    return f", k={ks[0]}" if ks else ""


def evaluation(model: Model, result: Evaluation, how: str, mistakes: bool) -> list[str]:
    """Give the score beside that of guessing, then the confusion matrix."""
    guessing, schema = result.baseline(), result.training.schema
    scores = [["Tested", f"{count_of(result.tested, 'row')}, {how}"]]
    if result.task == "classify":
        errors = f"{count_of(result.errors, 'error')} in {result.tested:,}"
        guess = f"always guessing {schema.spell(guessing.predicted[0])}: {guessing.accuracy:.2%}"
        scores.append(["Accuracy", f"{result.accuracy:.2%} ({errors}); {guess}"])
    else:
        guess = f"always guessing the mean: {brief(guessing.rmse)}"
        scores += [["RMSE", f"{brief(result.rmse)}; {guess}"], ["MAE", brief(result.mae)]]
        scores.append(["R2", f"{result.r2:.4f}"])
    lines = _heading(model, result.training, _k(model, result.ks), *scores)
    if result.task == "classify":
        lines += ["", *_confusion(result)]
    return [*lines, "", *_mistakes(result)] if mistakes else lines


def _confusion(result: Evaluation) -> list[str]:
    matrix, recall, precision = result.confusion, result.recall, result.precision
    if len(matrix) > MOST_CLASSES:
        return [f"With {len(matrix):,} classes, the confusion matrix is only in --json."]

    def percent(shares: dict[Any, float], label: Any) -> str:
        return f"{shares[label]:.1%}" if label in shares else "-"

    names = [shorten(result.training.schema.spell(label), 24) for label in matrix]
    rows = [["actual \\ predicted", *names, "recall", "precision"]]
    for name, (label, counts) in zip(names, matrix.items()):
        cells = [str(counts.get(guess, ".")) for guess in matrix]
        rows.append([name, *cells, percent(recall, label), percent(precision, label)])
    return align(rows)


def _mistakes(result: Evaluation) -> list[str]:
    data, wrong = result.testing, result.mistakes()
    title = f"{count_of(len(wrong), 'mistake')} in {data.source}"
    if result.task == "regress":
        wrong, title = wrong[:MOST_MISSES], f"The largest misses in {data.source}"
    rows = [["where", "actual", "predicted", *_value_names(data.schema)]]
    for row in wrong:
        answers = [answer(data.schema, x[row]) for x in (result.actual, result.predicted)]
        values = _values(data.schema, [column[row] for column in data.columns])
        rows.append([where(data.origins[row]), *answers, *values])
    return [title, *align(rows)] if wrong else [title]


def _value_names(schema: Schema) -> list[str]:
    return _values(schema, [feature.name for feature in schema.features])


def _values(schema: Schema, values: Sequence[Any]) -> list[str]:
    cells = [shorten(brief(value), 24) for value in values[:MOST_VALUES]]
    return [] if schema.shape else cells + ["..."] * (len(values) > MOST_VALUES)


def answer(schema: Schema, value: Any) -> str:
    """Write a label as it was given, or a number briefly."""
    return schema.spell(value) if schema.task == "classify" else brief(value)


def tuning(model: Model, data: Dataset, result: Tuning) -> list[str]:
    """List the score of each k."""
    write = "{:.2%}".format if result.measure == "accuracy" else brief
    rows = [["k", result.measure, ""]]
    rows += [[str(k), write(s), "best" * (k == result.best_k)] for k, s in result.scores.items()]
    tested = ["Tested", f"{count_of(result.tested, 'row')}, each left out in turn"]
    best = ["Best k", f"{result.best_k} ({result.measure} {write(result.scores[result.best_k])})"]
    return [*_heading(model, data, "", tested, best), "", *align(rows, left=0)]


def training(model: Model, data: Dataset, path: str | None) -> list[str]:
    """Sum up a fit; for the linear models, with the equation."""
    estimator, saved = model.estimator, [["Saved", path]] if path else []
    if isinstance(estimator, Neighborhood):
        return _heading(model, data, _k(model, [estimator.k_]), *saved)
    state = "converged" if estimator.converged_ else "NOT converged"
    steps = f"{state} after {count_of(estimator.iterations_, 'iteration')}"
    descent = ["Descent", f"{steps}, cost {estimator.history_[-1][1]:.10g}"]
    return [*_heading(model, data, "", descent, *saved), "", *_equations(model, estimator)]


def _sum_names(model: Model) -> list[str]:
    """Say what each of a linear model's weighted sums stands for."""
    if model.task == "regress":
        return [model.schema_.target.name]
    labels = list(map(model.schema_.spell, model.classes_))
    return [f"log odds of {labels[1]}"] if len(labels) == 2 else [f"score of {x}" for x in labels]


def _equations(model: Model, estimator: LinearModel) -> list[str]:
    names, lines = term_names(model, estimator.terms_, plain=True), []
    for title, (intercept, *weights) in zip(_sum_names(model), estimator.equations()):
        parts = [f"{'-+'[w >= 0]} {abs(w):.10g} * {name}" for w, name in zip(weights, names)]
        start = f"{title} = {intercept:.10g}"
        line = " ".join([start, *parts])
        lines += [line] if len(line) <= 100 else [start, *[f"    {part}" for part in parts]]
    return lines


def explanation(model: Model, title: str, why: Explanation, shares: list[float]) -> list[str]:
    """Show the neighbours that voted, or the terms that were added up."""
    schema = model.schema_
    lines = [f"{title}: {answer(schema, why.prediction)}"]
    if shares:
        likely = sorted(zip(model.classes_, shares), key=lambda pair: -pair[1])
        lines.append("  " + some_of([f"{schema.spell(x)} {p:.1%}" for x, p in likely if p]))
    if why.terms:
        names = _sum_names(model)
        name = names[model.classes_.index(why.prediction) if len(names) > 1 else 0]
        rows = [["term", "value", "weight", "contribution"]]
        rows += [list(map(brief, term)) for term in why.terms if term.value]
        rows.append([name, "", "", brief(sum(term.amount for term in why.terms))])
        return lines + [f"  {line}" for line in align(rows)]
    shown = why.neighbors[: getattr(model.estimator, "k_", 0) + MOST_TIED]
    rows = [["neighbour", schema.target.name, "distance", "vote", *_value_names(schema)]]
    rows += [] if schema.shape else [["(the query)", "", "", "", *_values(schema, why.values)]]
    for source, values, label, distance, share in shown:
        vote = [answer(schema, label), f"{distance:.4g}", f"{share:.1%}"]
        rows.append([source, *vote, *_values(schema, values)])
    body = align(rows)
    if rest := why.neighbors[len(shown) :]:
        body.append(f"and {len(rest):,} more tied rows, with {sum(w.share for w in rest):.1%}")
    if schema.shape and len(why.values) == schema.shape[0] * schema.shape[1]:
        pictures = [("the query", why.values)]
        pictures += [(w.source.rpartition(", ")[2], w.values) for w in shown]
        body += _bitmaps(pictures, schema.shape[1])
    return lines + [f"  {line}".rstrip() for line in body]


def _bitmaps(pictures: list[tuple[str, list[Any]]], width: int) -> list[str]:
    """Draw bitmaps side by side. A character is tall, so each stands for two rows of pixels."""
    drawings, lines = [], []
    for title, pixels in pictures:
        rows = [pixels[start : start + width] for start in range(0, len(pixels), width)]
        pairs = zip(rows[::2], [*rows[1::2], [0] * width])
        art = ["".join(' ".#'[bool(a) + 2 * bool(b)] for a, b in zip(*pair)) for pair in pairs]
        drawings.append([shorten(title, max(width, 10)), *[f"|{line}|" for line in art]])
    across = max(2, 110 // (width + 4))
    for start in range(0, len(drawings), across):
        lines += ["", *align(list(zip(*drawings[start : start + across])), left=across)]
    return lines
