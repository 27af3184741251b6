# SPDX-License-Identifier: MIT
"""The `ask` command."""

from __future__ import annotations

import os
from argparse import Namespace
from contextlib import suppress

from ..model.dataset import with_values
from ..model.model import Model
from ..support.errors import DataError, UsageError
from ..support.text import fold, printable, some_of
from ..tables.columns import Column, tidy
from ..tables.table import Table
from . import console
from .explanations import explanation_texts
from .flags import COLUMNS, READING, SETTINGS, refuse
from .inputs import model_and_data
from .predicting import note_unusual


def ask(arguments: Namespace) -> None:
    """Prompt for each feature, then print the prediction and its explanation."""
    if arguments.data == "-":
        raise UsageError("ask reads your replies from standard input, so its data must be a file")
    if _is_model(arguments.data):
        options = ("method", "task", "scale", *COLUMNS, *READING, *SETTINGS)
        refuse(arguments, options, "cannot change a saved model")
        model = Model.load(arguments.data)
    else:
        model, data = model_and_data(arguments)
        model.fit(data)
    training = model.training_
    if training.shape:
        raise DataError("a bitmap is too much to type in: give its file to predict --explain")
    try:
        features = [_prompt(model, index) for index in range(len(training.features))]
    except EOFError:
        console.show()
        return
    note_unusual(arguments, model.encoder_.count_unusual(features))
    # An explanation starts with its row's origin, so the target's name is put there.
    query = training.with_features(features, [training.target.name])
    query.source = "the replies"
    [text] = explanation_texts(model, query, probabilities=model.task == "classify")
    console.show("", *text.rstrip().splitlines())


def _is_model(path: str) -> bool:
    """Say whether a path names a saved model, which is a JSON object, and not some data."""
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(1) == b"{" or path.lower().endswith(".json")


def _prompt(model: Model, index: int) -> Column:
    """Ask for one feature until the reply can be read. An empty reply is a missing value."""
    feature, missing = model.training_.features[index], model.training_.missing
    summary = model.encoder_.summary(index)
    if feature.categorical:
        hint = some_of(list(filter(None, summary)), 12)
    else:
        hint = f"{feature.kind.show(summary[0])} to {feature.kind.show(summary[-1])}"
    while True:
        try:
            reply = tidy(input(printable(f"{feature.name} ({hint}): ")), missing)
        except UnicodeError:
            raise DataError("the reply is not text in the console's encoding") from None
        with suppress(DataError):
            column = Table.from_rows([[reply]]).column(0, feature.kind, missing)
            if not (feature.categorical and reply) or fold(reply) in map(fold, summary):
                return with_values(feature, column.values)
        problem = f"{reply!r:.60} is not a value like those shown"
        console.tell(f"{problem}. Try again, or leave it empty if it is not known.")
