# SPDX-License-Identifier: MIT
"""List the commands, and parse a command line."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, NoReturn

from .. import __version__
from ..model.model import Model
from ..support.errors import UsageError
from .flags import given
from .options import OPTIONS


class Parser(ArgumentParser):
    """Reports bad usage in one line, like any other error."""

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


class Input(NamedTuple):
    """An argument that is typed without a flag. `nargs` is "?" if optional, or "*" for many."""

    name: str
    help: str
    nargs: str | None = None
    choices: list[str] | None = None


# Every kind of input, by the word that stands for it in a command's usage line.
INPUTS = {
    "DATA": Input(
        "data", "a table (also .gz or ARFF), - for standard input, or a folder or zip of bitmaps"
    ),
    "[DATA]": Input(
        "inputs", "a table, or bitmap files, to predict (default: standard input)", "*"
    ),
    "MODEL": Input("model", "a model that train -o has saved"),
    "[MODEL]": Input(
        "model", "a saved model to predict with (default: none, so it has every command)", "?"
    ),
    "MODEL-or-DATA": Input("data", "a saved model, or a table to learn from first"),
    "dating|line": Input(
        "kind", "write three classes of people, or y = x + bias + noise", choices=["dating", "line"]
    ),
}


class Command(NamedTuple):
    """A command is run by the function of its own name in `module`."""

    module: str
    inputs: str
    summary: str
    example: str


# Every command, by name. A module is imported only when one of its commands runs.
COMMANDS = {
    "compare": Command("comparing", "DATA", "score several models, and name the best",
                       "compare data/iris.csv -o best.json"),
    "evaluate": Command("learning", "DATA", "score a model on rows that it has not seen",
                        "evaluate data/penguins.csv --target species -k 3"),
    "tune": Command("learning", "DATA", "score every k by leave-one-out, and name the best",
                    "tune data/dating.csv --max-k 15"),
    "train": Command("learning", "DATA", "fit a model to all rows, and perhaps save it",
                     "train data/iris.csv -k auto -o iris.json"),
    "predict": Command("predicting", "MODEL [DATA]", "write the input rows with their predictions",
                       "predict iris.json data/iris.csv --probabilities"),
    "ask": Command("asking", "MODEL-or-DATA", "prompt for each feature, then predict and explain",
                   "ask data/dating.csv -k 3"),
    "plot": Command("extras", "DATA", "draw two features, with the rows marked by class",
                    "plot data/iris.csv --regions"),
    "sample": Command("extras", "dating|line", "write synthetic data as CSV",
                      "sample dating --rows 200"),
    "export": Command("extras", "MODEL", "write a model as one Python file that needs no pyknn",
                      "export iris.json -o predictor.py"),
    "bundle": Command("extras", "[MODEL]", "write pyknn, or a model, as one runnable file",
                      "bundle iris.json -o predictor.pyz"),
}  # fmt: skip


def parse(argv: Sequence[str] | None, model: Model | None) -> Namespace:
    """Read the arguments. Only the chosen command's options are set up, which saves time."""
    words = list(sys.argv[1:] if argv is None else argv)
    # With no width, argparse would make a slow import to measure the terminal.
    parser = Parser("pyknn", formatter_class=partial(RawDescriptionHelpFormatter, width=80))
    if model:
        command, inputs = "predict", "[DATA]"
        parser.description = f"Predict {model.training_.target.name!a} for each row."
    else:
        if not words or words[0] not in COMMANDS:
            _answer_without_command(parser, words[:1])
        command = words.pop(0)
        _, inputs, summary, example = COMMANDS[command]
        parser.prog += f" {command}"
        parser.description = f"{summary}\n\nexample:\n  pyknn {example}"
    parser.usage = f"%(prog)s {inputs} [options]"
    for word in inputs.split():
        name, help, nargs, choices = INPUTS[word]
        parser.add_argument(name, metavar=word, help=help, nargs=nargs, choices=choices)
    for group in OPTIONS[command]:
        group.add_to(parser)
    parser.add_argument("--quiet", action="store_true", help="print no notes and no progress")
    parser.set_defaults(command=command, bundled_model=model, jobs="auto")
    arguments = parser.parse_intermixed_args(words)
    if len(given(arguments, "folds", "holdout", "last", "leave_one_out", "test")) > 1:
        parser.error("give only one of --folds, --holdout, --last, --leave-one-out and --test")
    if sum(word.startswith("--form") for word in words) > 1:
        parser.error("give --formula only once, since one model fits one formula")
    return arguments


def _answer_without_command(parser: Parser, words: list[str]) -> None:
    """Print the list of commands or the version and exit, or else raise a usage error."""
    parser.description = "k-nearest neighbours and gradient-descent regression"
    parser.epilog = "commands:"
    for name, (_, _, summary, example) in COMMANDS.items():
        parser.epilog += f"\n  {name:9} {summary}\n              pyknn {example}"
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="one of those below")
    parser.add_argument("--version", action="version", version=f"pyknn {__version__}")
    parser.parse_args(words)
