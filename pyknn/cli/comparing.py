# SPDX-License-Identifier: MIT
"""The `compare` command."""

from __future__ import annotations

import shlex
from argparse import Namespace

from ..estimators.base import JSON
from ..evaluation import comparing
from ..evaluation.validation import with_jobs
from ..model.dataset import Dataset
from ..model.preparation import ColumnChoice, prepare
from ..support.errors import DataError
from ..support.text import align
from . import console, reports
from .flags import COLUMNS, SETTINGS, SPLIT, flag_words, given
from .inputs import read

# The options that choose a model. Each candidate has its own values for them.
MODEL_OPTIONS = ("method", "scale", *SETTINGS)
# The arguments that have no effect on a score, or that are not flags.
OTHER_ARGUMENTS = ("command", "data", "output", "json", "quiet", "jobs")


def compare(arguments: Namespace) -> None:
    """Score several models on one split, print them best first, and perhaps save the best."""
    if arguments.method == "linear":
        arguments.task = arguments.task or "regress"
    choice = ColumnChoice(**given(arguments, "task", *COLUMNS))
    data = prepare(read(arguments, arguments.data), choice)
    console.note(arguments, data.notes)
    test = None if arguments.test is None else read(arguments, arguments.test)
    options = given(arguments, *SPLIT, *MODEL_OPTIONS, "jobs")
    candidates = comparing.compare(data, test=test, **options)
    best, second, *_ = candidates
    if second.problem:
        raise DataError(f"only the baseline could be tested. For {second.name}, {second.problem}")
    if arguments.output:
        with_jobs(best.model, arguments.jobs).fit(data).save(arguments.output)

    results, skipped = [], []
    for name, settings, _, evaluation, problem in candidates:
        entry: JSON = {"name": name, "flags": _flags(arguments, settings)}
        if evaluation:
            results.append(entry | evaluation.summary())
        else:
            skipped.append(entry | {"problem": problem})
    if arguments.json:
        console.show(console.as_json({"results": results, "skipped": skipped}))
        return
    console.show(*reports.heading(data), reports.tested(best.evaluation))
    if arguments.output:
        console.show(f"Saved     {arguments.output}")
    console.show("", *_ranking(arguments, data, results))
    for entry in skipped:
        console.show("{name} was left out: {problem}".format_map(entry))
    console.show("", "Where scores cannot be told apart, the simpler model comes first.")
    if data.task == "classify" and reports.is_imbalanced(data) and not arguments.balance:
        console.show("Some classes are rare. If finding them matters, say --balance.")


def _ranking(arguments: Namespace, data: Dataset, results: list[JSON]) -> list[str]:
    """List each model with the scores that suit the data, and with its flags."""
    measures = ["accuracy"]
    if data.task == "regress":
        measures = ["rmse", "r2"]
    elif arguments.balance or reports.is_imbalanced(data):
        measures.append("balanced_accuracy")
    rows = [["model", *measures]]
    flags = ["flags"]
    for result in results:
        rows.append([result["name"], *[reports.score(name, result[name]) for name in measures]])
        flags.append(shlex.join(result["flags"]))
    return [f"{row}  {words}".rstrip() for row, words in zip(align(rows), flags)]


def _flags(arguments: Namespace, settings: JSON) -> list[str]:
    """Write out the options with which `evaluate` gives a candidate's scores."""
    values = vars(arguments) | dict.fromkeys(MODEL_OPTIONS + OTHER_ARGUMENTS) | settings
    words = []
    for name, value in values.items():
        if value is not None:
            words += flag_words(name, value)
    return words
