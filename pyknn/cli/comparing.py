# SPDX-License-Identifier: MIT
"""The command to reach for with a new table: compare."""

from __future__ import annotations

import shlex
from argparse import Namespace

from ..evaluation import comparing
from ..model.dataset import prepare
from ..support.text import align, brief, count_of
from . import console, reports
from .inputs import COLUMNS, SETTINGS, SPLIT, given, read

OWN = ("output", "json", "quiet", "jobs")  # the options that `evaluate` need not be given
MODEL = ("method", "scale", *SETTINGS)


def compare(arguments: Namespace) -> None:
    """Score several models on one split, print them best first, and perhaps save the best."""
    if arguments.method == "linear":
        arguments.task = arguments.task or "regress"
    data = prepare(read(arguments, arguments.data), **given(arguments, "task", *COLUMNS))
    console.note(arguments, data.notes)
    test = None if arguments.test is None else read(arguments, arguments.test)
    candidates = comparing.compare(data, test=test, **given(arguments, *SPLIT, *MODEL))
    best = candidates[0]
    if arguments.output:
        best.model.clone(jobs=arguments.jobs).fit(data).save(arguments.output)

    names = ["rmse", "r2"]
    if data.schema.task == "classify":
        names = ["accuracy"]
        if arguments.balance or reports.is_uneven(data):
            names.append("balanced_accuracy")
    results, skipped = [], []
    rows = [["model", *names]]
    for name, settings, _, evaluation, problem in candidates:
        flags = _flags(arguments, settings)
        if evaluation:
            results.append({"name": name, "flags": flags, **evaluation.summary()})
            scores = [results[-1][score] for score in names]
            shown = map(brief if "rmse" in names else "{:.2%}".format, scores)
            rows.append([name, *shown])
        else:
            skipped.append({"name": name, "flags": flags, "problem": problem})
    if arguments.json:
        console.show(console.as_json({"results": results, "skipped": skipped}))
        return
    tested = f"{count_of(best.evaluation.tested, 'row')}, {best.evaluation.how}"
    lines = [*reports.heading(data, {"Tested": tested, "Saved": arguments.output}), ""]
    flag_cells = ["flags", *[shlex.join(result["flags"]) for result in results]]
    lines += [f"{row}  {flags}".rstrip() for row, flags in zip(align(rows), flag_cells)]
    lines += [f"{result['name']} was left out: {result['problem']}" for result in skipped]
    console.show(*lines, "", "Where scores cannot be told apart, the simpler model comes first.")


def _flags(arguments: Namespace, settings: dict[str, object]) -> list[str]:
    """Write out the options with which `evaluate` gives a candidate's scores."""
    values = {name: value for name, value in vars(arguments).items() if name not in OWN + MODEL}
    values |= settings
    words: list[str] = []
    for option in arguments.options:
        value = values.get(option.dest)
        if option.option_strings and value is not None and value != option.default:
            flag = option.option_strings[0]
            if option.nargs != 0:
                text = ",".join(value) if isinstance(value, list) else str(value)
                words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
            elif value == option.const:
                words.append(flag)
    return words
