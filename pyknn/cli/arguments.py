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
from . import options


class Parser(ArgumentParser):
    """Reports bad usage in one line, like any other error."""

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


class Command(NamedTuple):
    """A command has a function of its own name in `module`, and another in options.py."""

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
    "ask": Command("asking", "DATA", "prompt for each feature, then predict and explain",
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
    # With no width, argparse makes a slow import to measure the terminal. Only help needs that.
    width = None if {"-h", "--help"} & set(words) else 80
    parser = Parser("pyknn", formatter_class=partial(RawDescriptionHelpFormatter, width=width))
    if model is not None:
        parser.description = f"Predict {model.training_.target.name!a} for each row."
        parser.set_defaults(command="predict", model=model)
        options.bundled_predict(parser)
    elif words and words[0] in COMMANDS:
        name = words.pop(0)
        _, inputs, summary, example = COMMANDS[name]
        parser.prog = f"pyknn {name}"
        parser.usage = f"%(prog)s {inputs} [options]"
        parser.description = f"{summary}\n\nexample:\n  pyknn {example}"
        parser.set_defaults(command=name)
        getattr(options, name)(parser)
    else:
        parser.description = "k-nearest neighbours and gradient-descent regression"
        parser.epilog = "commands:"
        for name, (_, _, summary, example) in COMMANDS.items():
            parser.epilog += f"\n  {name:9} {summary}\n              pyknn {example}"
        parser.add_argument(
            "command", choices=COMMANDS, metavar="COMMAND", help="one of those below"
        )
        parser.add_argument("--version", action="version", version=f"pyknn {__version__}")
        parser.parse_args(words[:1])
    options.switch(parser.add_argument, "quiet", "print no notes and no progress")
    return parser.parse_intermixed_args(words)
