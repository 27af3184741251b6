# SPDX-License-Identifier: MIT
"""The options of each command. Their defaults are the library's, and are only described here."""

from __future__ import annotations

from argparse import SUPPRESS, ArgumentParser
from typing import Callable

from ..estimators.catalog import SCALERS
from .flags import as_flag

# The `add_argument` method of a parser, or of one of its groups.
Add = Callable[..., object]

# The help for a DATA argument.
DATA_HELP = "a table (also .gz or ARFF), - for standard input, or a folder or zip of text bitmaps"


def names(text: str) -> list[str]:
    """Split "a, b,c" into names."""
    return [name.strip() for name in text.split(",")]


def numbers(text: str) -> dict[str, float]:
    """Read "a=1, b=2"."""
    pairs = [pair.rsplit("=") for pair in names(text)]
    return {name.strip(" `"): float(value) for name, value in pairs}


def count(text: str) -> int | str:
    """Read a whole number, or "auto"."""
    return text if text == "auto" else int(text)


def switch(add: Add, name: str, help: str, value: object = True) -> None:
    """Add a flag that takes no argument, and gives a keyword a fixed value."""
    add(as_flag(name, value), dest=name, action="store_const", const=value, help=help)


# fmt: off
def _reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading a table").add_argument
    add("--names", type=names, metavar="A,B,C",
        help="name the columns (default: the header, or column1, column2 and so on)")
    add("--missing", type=names, metavar="A,B",
        help="values that mean missing, besides empty cells (default: NA, ?, NULL and others)")
    add("--skip-rows", type=int, metavar="N", help="skip this many lines first (default: 0)")
    add("--delimiter", metavar="CHAR",
        help="the separator between cells: one character, tab or space (default: detected)")
    add("--encoding", metavar="NAME",
        help="the text encoding, such as cp1252 or utf-16 (default: utf-8)")
    switch(add, "header", "treat the first row as column names (default: detected)")
    switch(add, "header", "treat the first row as data (default: detected)", False)
    switch(add, "decimal", "read 1.234 as a fraction and 1,234 as 1234 (default: detected)", ".")
    switch(add, "decimal", "read 1,234 as a fraction and 1.234 as 1234 (default: detected)", ",")
    switch(add, "date_order", "read 03/04/2021 as 3 April (default: detected)", "dmy")
    switch(add, "date_order", "read 03/04/2021 as 4 March (default: detected)", "mdy")
    add = parser.add_argument_group("speed (the results stay the same)").add_argument
    add("--engine", metavar="NAME",
        help="how k-NN finds neighbours: auto, scan, kdtree or bitslice (default: auto)")
    add("--jobs", type=count, default="auto", metavar="N",
        help="the number of processes (default: auto, as many as save time)")


def _data(parser: ArgumentParser, help: str = DATA_HELP) -> None:
    parser.add_argument("data", metavar="DATA", help=help)
    add = parser.add_argument_group("columns (by name, or by number from 1)").add_argument
    add("--target", metavar="COL",
        help="the column to predict (default: one named label, class or target, else the last)")
    add("--features", type=names, metavar="COLS",
        help="learn from exactly these columns (default: all but the target, ids and free text)")
    add("--ignore", type=names, metavar="COLS", help="leave these columns out (default: none)")
    add("--categorical", type=names, metavar="COLS",
        help="treat these columns as categories, even if they hold numbers (default: only text)")
    switch(add, "match_case", "treat the labels a and A as two classes (default: refuse them)")
    add("--task", choices=["classify", "regress"],
        help="predict a class or a number (default: inferred from the target)")


def _model(parser: ArgumentParser, tuning: bool = False, curves: bool = True) -> None:
    add = parser.add_argument_group("model").add_argument
    add("--method", choices=["knn", "linear", "logistic"],
        help=SUPPRESS if tuning else "the kind of model (default: knn)")
    if not tuning:
        add("-k", type=count, metavar="N|auto",
            help="the number of neighbours that vote; auto uses leave-one-out (default: 5)")
    add("--scale", choices=SCALERS, help="how k-NN scales the features (default: minmax)")
    add("--weights", metavar="NAME",
        help="weigh votes: uniform, distance (by 1 / distance) or auto (default: uniform)")
    switch(add, "balance", "make each class count equally (default: each row counts equally)")
    add("--metric", metavar="NAME",
        help="distance: euclidean, manhattan, chebyshev, cosine or hamming (default: euclidean)")
    add("--ties", metavar="NAME",
        help="rows tied for the k-th place share it, or the first takes it (default: share)")
    if not tuning:
        add = parser.add_argument_group("gradient descent").add_argument
        if curves:
            add("--formula", metavar="TEXT",
                help='fit a curve, such as "a * exp(-x / t) + c" (default: use --method)')
            add("--start", type=numbers, metavar="a=1,b=2",
                help="starting values for the formula's parameters (default: found by a search)")
        add("--degree", type=int, metavar="N",
            help="use powers of each numeric feature up to this one (default: 1)")
        add("--l2", type=float, metavar="X",
            help="the penalty on large weights (default: 0 for linear, 1 for logistic)")
        switch(add, "intercept", "fit no constant term (default: fit one)", False)
        add("--learning-rate", type=float, metavar="X",
            help="run plain gradient descent at this rate (default: steps are chosen for you)")
        add("--iterations", type=int, metavar="N",
            help="stop after this many steps (default: 10000)")
    _reading(parser)


def _splitting(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "rows to test on", "The default is 5 folds, or --last 0.2 if the rows are in order of date."
    )
    add = group.add_mutually_exclusive_group().add_argument
    add("--folds", type=int, metavar="N", help="cross-validate in N stratified folds (default: 5)")
    add("--holdout", type=float, metavar="FRACTION", help="test a random sample of this size")
    add("--last", type=float, metavar="FRACTION", help="test the last rows, or the latest by date")
    switch(add, "leave_one_out", "test each row against all the others")
    add("--test", metavar="DATA", help="test the rows of a separate file")
    add = group.add_argument
    switch(add, "shuffle", "keep file order, and hold out the first rows (default: shuffle)", False)
    add("--seed", type=int, metavar="N", help="the random seed for the shuffle (default: 0)")


def _reporting(add: Add, plot: str) -> None:
    switch(add, "json", "print the results as JSON (default: a report)")
    add("--plot", metavar="FILE.svg", help=f"also draw {plot} in this file")


def evaluate(parser: ArgumentParser) -> None:
    add = parser.add_argument
    _reporting(add, "the confusion matrix, or predicted against actual values,")
    switch(add, "mistakes", "also list the rows that were predicted wrongly")
    _splitting(parser)
    _data(parser)
    _model(parser)


def compare(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="MODEL.json", help="also fit the best model, and save it here")
    switch(add, "json", "print the results as JSON (default: a report)")
    _splitting(parser)
    _data(parser)
    _model(parser, curves=False)


def tune(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--max-k", type=int, metavar="N", help="the largest k to try (default: 25)")
    _reporting(add, "the score against k")
    _data(parser)
    _model(parser, tuning=True)


def train(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="MODEL.json", help="save the model here (default: not saved)")
    _reporting(add, "the fit over the data, and the cost at each iteration,")
    switch(add, "trace", "also print the cost at each iteration")
    _data(parser)
    _model(parser)


def bundled_predict(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="*", metavar="DATA",
        help="a table, or bitmap files, to predict (default: standard input)")
    add("-o", "--output", metavar="FILE", help="write to this file (default: standard output)")
    switch(add, "probabilities", "also give each class's probability")
    switch(add, "explain", "also show the neighbours or the terms behind each prediction")
    switch(add, "json", "write one JSON object for each row (default: CSV)")
    _reading(parser)


def predict(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model that train -o has saved")
    bundled_predict(parser)


def ask(parser: ArgumentParser) -> None:
    _data(parser, "a saved model, or a table to learn from first")
    _model(parser)


def plot(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--x", metavar="COL",
        help="the feature on the x axis (default: the one that best separates the classes)")
    add("--y", metavar="COL", help="the feature on the y axis (default: the next best)")
    switch(add, "regions", "also shade what a model fitted to those two features predicts")
    add("-o", "--output", metavar="FILE.svg", help="write SVG here (default: draw in the terminal)")
    _data(parser)
    _model(parser)


def sample(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("kind", choices=["dating", "line"], metavar="dating|line",
        help="write three classes of people, or the line y = x + bias + noise")
    add("--rows", type=int, metavar="N",
        help="the number of rows (default: 1000 for dating, 100 for line)")
    add("--seed", type=int, metavar="N", help="the random seed (default: 0)")
    add("--bias", type=float, metavar="X", help="the constant added to the line (default: 25)")
    add("--variance", type=float, metavar="X",
        help="the line's noise is uniform between 0 and this (default: 10)")


def export(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a model that train -o has saved")
    add("-o", "--output", required=True, metavar="FILE.py", help="the file to write (required)")


def bundle(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", nargs="?", metavar="MODEL",
        help="a saved model for it to predict with (default: none, so it has every command)")
    add("-o", "--output", required=True, metavar="FILE.pyz", help="the file to write (required)")
# fmt: on
