# SPDX-License-Identifier: MIT
"""The commands and their options. Defaults live in the library; here they are only described."""

from __future__ import annotations

import sys
from argparse import SUPPRESS, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from functools import partial
from typing import Callable, NamedTuple, NoReturn

from .. import __version__
from ..estimators.catalog import SCALERS
from ..model.model import Model
from ..support.errors import UsageError

DATA = "a table (also .gz or ARFF), - for standard input, or a folder or zip of text bitmaps"


class Parser(ArgumentParser):
    """Reports bad usage in one line, like any other error."""

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


def names(text: str) -> list[str]:
    """Split "a, b,c" into names."""
    return [name.strip() for name in text.split(",")]


def numbers(text: str) -> dict[str, float]:
    """Read "a=1, b=2"."""
    pairs = [pair.rsplit("=") for pair in names(text)]
    return {name.strip(" `"): float(value) for name, value in pairs}


def count(text: str) -> int | str:
    """Read a whole number of 1 or more, or "auto"."""
    return text if text == "auto" else int(text)


SWITCHES = {
    ("header", True): "--header",
    ("header", False): "--no-header",
    ("decimal", "."): "--decimal-point",
    ("decimal", ","): "--decimal-comma",
    ("date_order", "dmy"): "--day-first",
    ("date_order", "mdy"): "--month-first",
}


def as_flag(name: str, value: object) -> str:
    """Write one of the library's keywords, and perhaps its value, as a flag."""
    flag = "--" + name.replace("_", "-")
    if isinstance(value, list):
        value = ",".join(value) or '""'
    if value is not None and value is not True:
        flag += f" {value}"
    return SWITCHES.get((name, value), flag)


def _reading(parser: Parser) -> None:
    add = parser.add_argument_group("reading a table (worked out unless given)").add_argument
    add("--names", type=names, metavar="A,B,C", help="names for the columns")
    add("--missing", type=names, metavar="A,B", help="exactly these cells, and empty ones, are")
    add("--skip-rows", type=int, metavar="N", help="lines to pass over first")
    add("--delimiter", metavar="CHAR", help="one character, tab or space")
    add("--encoding", metavar="NAME", help="such as cp1252 or utf-16 (utf-8)")
    for flag, name, value, meaning in [
        ("--header", "header", True, "the first row names the columns"),
        ("--no-header", "header", False, "it is data"),
        ("--decimal-point", "decimal", ".", "1.234 is a little over one"),
        ("--decimal-comma", "decimal", ",", "1,234 is"),
        ("--day-first", "date_order", "dmy", "03/04/2021 is in April"),
        ("--month-first", "date_order", "mdy", "it is in March"),
    ]:
        add(flag, dest=name, action="store_const", const=value, help=meaning)
    add = parser.add_argument_group("speed (the answers stay the same)").add_argument
    add("--engine", metavar="NAME", help="how k-NN searches: scan, kdtree or bitslice (auto)")
    add("--jobs", type=count, default="auto", metavar="N", help="processes (as many as pay)")


def _learning(parser: Parser, data: str = DATA, tuning: bool = False, curves: bool = True) -> None:
    parser.add_argument("data", metavar="DATA", help=data)
    add = parser.add_argument_group("columns (by name, or by number from 1)").add_argument
    add("--target", metavar="COL", help="what to predict (label, class or target, else the last)")
    add("--features", type=names, metavar="COLS", help="learn from exactly these")
    add("--ignore", type=names, metavar="COLS", help="leave these out")
    add("--categorical", type=names, metavar="COLS", help="these are categories, not quantities")
    add("--match-case", action="store_true", default=None, help="a and A are different labels")
    add("--task", choices=["classify", "regress"], help="(inferred from the target)")
    add = parser.add_argument_group("model").add_argument
    add("--method", choices=["knn", "linear", "logistic"], help=SUPPRESS if tuning else "(knn)")
    if not tuning:
        add("-k", type=count, metavar="N|auto", help="how many neighbours vote (5)")
    add("--scale", choices=SCALERS, help="how k-NN scales the columns (minmax)")
    add("--weights", metavar="NAME", help="distance weighs a vote by 1/d; or auto (uniform)")
    add("--balance", action="store_true", default=None, help="each class counts equally")
    add("--metric", metavar="NAME", help="manhattan, chebyshev, cosine or hamming (euclidean)")
    add("--ties", metavar="NAME", help="first gives a tied place to the earliest row (share)")
    if not tuning:
        add = parser.add_argument_group("gradient descent").add_argument
        if curves:
            add("--formula", metavar="TEXT", help='fit a curve, such as "a * exp(-x / t) + c"')
            add("--start", type=numbers, metavar="a=1,b=2", help="first values for it (guessed)")
        add("--degree", type=int, metavar="N", help="add powers of each numeric column (1)")
        add("--l2", type=float, metavar="X", help="penalty on large weights (linear 0, logistic 1)")
        add(
            "--no-intercept",
            dest="intercept",
            action="store_false",
            default=None,
            help="no constant",
        )
        add("--learning-rate", type=float, metavar="X", help="run the textbook's loop at this rate")
        add("--iterations", type=int, metavar="N", help="the most steps (10000)")
    _reading(parser)


def _reporting(parser: Parser, plot: str) -> None:
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    parser.add_argument("--plot", metavar="FILE.svg", help=f"draw {plot}")


def _splitting(parser: Parser) -> None:
    group = parser.add_argument_group("what to test on")
    add = group.add_mutually_exclusive_group().add_argument
    add("--folds", type=int, metavar="N", help="every row once, in stratified folds (5)")
    add("--holdout", type=float, metavar="FRACTION", help="this share of the rows")
    add("--last", type=float, metavar="FRACTION", help="the last rows, or the latest by date")
    add("--leave-one-out", action="store_true", help="each row, against all the others")
    add("--test", metavar="DATA", help="separate data")
    add = group.add_argument
    add("--no-shuffle", dest="shuffle", action="store_false", help="hold out the first rows")
    add("--seed", type=int, metavar="N", help="for the shuffle (0)")


def _evaluate(parser: Parser) -> None:
    _reporting(parser, "the confusion matrix, or predicted against actual")
    parser.add_argument("--mistakes", action="store_true", help="list the rows that it got wrong")
    _splitting(parser)
    _learning(parser)


def _compare(parser: Parser) -> None:
    parser.add_argument("-o", "--output", metavar="MODEL.json", help="fit the best, and save it")
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    _splitting(parser)
    _learning(parser, curves=False)


def _tune(parser: Parser) -> None:
    parser.add_argument("--max-k", type=int, metavar="N", help="the largest k to try (25)")
    _reporting(parser, "the score against k")
    _learning(parser, tuning=True)


def _train(parser: Parser) -> None:
    parser.add_argument("-o", "--output", metavar="MODEL.json", help="save the model")
    _reporting(parser, "the fit and the falling cost; for k-NN, the data")
    parser.add_argument("--trace", action="store_true", help="print the cost at each iteration")
    _learning(parser)


def _predict_options(parser: Parser) -> None:
    add = parser.add_argument
    add("inputs", nargs="*", metavar="DATA", help="a table, or bitmap files (standard input)")
    add("-o", "--output", metavar="FILE", help="write here, not to standard output")
    add("--probabilities", action="store_true", help="add each class's probability")
    add("--explain", action="store_true", help="show the reasons for each answer")
    add("--json", action="store_true", help="write one JSON object a line")
    _reading(parser)


def _predict(parser: Parser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file from train -o")
    _predict_options(parser)


def _ask(parser: Parser) -> None:
    _learning(parser, "a saved model, or a table to learn from first")


def _plot(parser: Parser) -> None:
    _learning(parser)
    add = parser.add_argument
    add("--x", metavar="COL", help="across (the one that best separates the classes)")
    add("--y", metavar="COL", help="up (the next best)")
    add("--regions", action="store_true", help="shade what a model of those two would answer")
    add("-o", "--output", metavar="FILE.svg", help="write SVG, not to the terminal")


def _sample(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "kind",
        choices=["dating", "line"],
        metavar="dating|line",
        help="three classes of people, or a noisy line",
    )
    add("--rows", type=int, metavar="N", help="(dating 1000, line 100)")
    add("--seed", type=int, metavar="N", help="(0)")
    add("--bias", type=float, metavar="X", help="y = x + bias + variance * U(0, 1) (25)")
    add("--variance", type=float, metavar="X", help="(10)")


def _export(parser: Parser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file from train -o")
    parser.add_argument("-o", "--output", required=True, metavar="FILE.py", help="where to write")


def _bundle(parser: Parser) -> None:
    parser.add_argument("model", nargs="?", metavar="MODEL", help="a model for it to predict with")
    parser.add_argument("-o", "--output", required=True, metavar="FILE.pyz", help="where to write")


class Command(NamedTuple):
    """A command is the function of its own name in `module`, which loads only when needed."""

    module: str
    options: Callable[[Parser], None]
    summary: str
    example: str


COMMANDS = {
    "compare": Command("comparing", _compare, "score several models, and name the best",
                       "compare data/iris.csv -o best.json"),
    "evaluate": Command("learning", _evaluate, "score a model on rows that it has not seen",
                        "evaluate data/penguins.csv --target species -k 3"),
    "tune": Command("learning", _tune, "score every k, and name the best",
                    "tune data/dating.csv --max-k 15"),
    "train": Command("learning", _train, "fit a model to all rows, and perhaps save it",
                     "train data/iris.csv -k auto -o iris.json"),
    "predict": Command("predicting", _predict, "write the input rows with a prediction column",
                       "predict iris.json data/iris.csv --probabilities"),
    "ask": Command("predicting", _ask, "prompt for each feature, then answer",
                   "ask data/dating.csv -k 3"),
    "plot": Command("extras", _plot, "draw two columns, marked by class",
                    "plot data/iris.csv --regions"),
    "sample": Command("extras", _sample, "write synthetic data as CSV",
                      "sample dating --rows 200"),
    "export": Command("extras", _export, "write a model as one Python file that needs no pyknn",
                      "export iris.json -o predictor.py"),
    "bundle": Command("extras", _bundle, "write pyknn, or a model, as one runnable file",
                      "bundle iris.json -o predictor.pyz"),
}  # fmt: skip


def parse(argv: Sequence[str] | None, model: Model | None) -> Namespace:
    """Read the arguments. Only the chosen command's options are set up, to start sooner."""
    words = list(sys.argv[1:] if argv is None else argv)
    # Measuring the terminal takes a slow import, and only help needs it.
    width = None if {"-h", "--help"} & set(words) else 80
    parser = Parser("pyknn", formatter_class=partial(RawDescriptionHelpFormatter, width=width))
    if model is not None:
        parser.description = f"Predict {model.schema_.target.name!a} for each row."
        parser.set_defaults(command="predict", model=model)
        _predict_options(parser)
    elif words and (command := COMMANDS.get(words[0])):
        parser.prog = f"pyknn {words[0]}"
        parser.description = f"{command.summary}\n\nexample:\n  pyknn {command.example}"
        parser.set_defaults(command=words.pop(0), options=parser._actions)
        command.options(parser)
        inputs = [action.metavar for action in parser._get_positional_actions()]
        parser.usage = " ".join(["%(prog)s", *map(str, inputs), "[options]"])
    else:
        parser.description = "k-nearest neighbours and gradient-descent regression"
        parser.epilog = "commands:"
        for name, (_, _, summary, example) in COMMANDS.items():
            parser.epilog += f"\n  {name:9} {summary}\n              pyknn {example}"
        parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="see below")
        parser.add_argument("--version", action="version", version=f"pyknn {__version__}")
        parser.parse_args(words[:1])
    parser.add_argument("--quiet", action="store_true", help="print no notes and no progress")
    return parser.parse_intermixed_args(words)
