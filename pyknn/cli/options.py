# SPDX-License-Identifier: MIT
"""The options of each command. The help mentions the defaults, but the library sets them.

An option is written as --help shows it, and its last word says what to type after the flag:

    "--folds N"                  a value, which is read by the function that `READERS` has for N
    "--task classify|regress"    one of these lower-case words
    "--balance"                  nothing, because this flag alone passes balance=True to the library
"""

from __future__ import annotations

from argparse import ArgumentParser
from typing import Callable, NamedTuple

from ..estimators.catalog import SCALERS
from .flags import keyword_and_value


def names(text: str) -> list[str]:
    """Split "a, b,c" into names."""
    return [name.strip() for name in text.split(",")]


def numbers(text: str) -> dict[str, float]:
    """Read "a=1, b=2". A name may be in backquotes, as it may be in a formula."""
    pairs = [pair.split("=") for pair in names(text)]
    return {name.strip(" `"): float(value) for name, value in pairs}


def count(text: str) -> int | str:
    """Read a whole number, or "auto"."""
    return text if text == "auto" else int(text)


# The function that reads each kind of value. Any other kind stays as text.
READERS: dict[str, Callable[[str], object]] = {
    "N": int,
    "N|auto": count,
    "X": float,
    "FRACTION": float,
    "COLS": names,
    "A,B,C": names,
    "A=1,B=2": numbers,
}


class OptionGroup(NamedTuple):
    """Some options, each with its line of help, which --help lists under one title."""

    title: str
    options: dict[str, str]

    def add_to(self, parser: ArgumentParser) -> None:
        """Make a parser accept these options."""
        add = parser.add_argument_group(self.title).add_argument
        for option, help in self.options.items():
            *flags, last = option.split()
            if not flags:  # The option is one word, such as --balance.
                keyword, value = keyword_and_value(option)
                add(option, dest=keyword, action="store_const", const=value, help=help)
            elif last.islower():  # It takes one of some words, such as classify|regress.
                add(*flags, choices=last.split("|"), help=help)
            else:  # It takes a value, such as N.
                required = help.endswith("(required)")
                add(*flags, metavar=last, type=READERS.get(last, str), required=required, help=help)


# fmt: off
# These options choose the rows that a model is tested on.
SPLIT_GROUP = OptionGroup("rows to test on (default: 5 folds, or --last 0.2 if in time order)", {
    "--folds N": "cross-validate in N stratified folds (default: 5)",
    "--holdout FRACTION": "test a random sample of this size",
    "--last FRACTION": "test the last rows, or the latest in time",
    "--leave-one-out": "test each row against all the others",
    "--test DATA": "test the rows of a separate file",
    "--no-shuffle": "keep file order, and hold out the first rows (default: shuffle)",
    "--seed N": "the random seed for the shuffle (default: 0)",
})
# These options say what each column is for.
COLUMN_GROUP = OptionGroup("columns (by name, or by number from 1)", {
    "--target COL":
        "the column to predict (default: one named label, class or target, else the last)",
    "--features COLS":
        "learn from exactly these columns (default: all but the target, ids and free text)",
    "--ignore COLS": "leave these columns out (default: none)",
    "--categorical COLS":
        "treat these columns as categories, even if they hold numbers (default: only text)",
    "--group COL":
        "keep rows with the same value on one side of any split (default: an id that repeats)",
    "--no-group": "do not group the rows (default: an id column that repeats groups them)",
    "--match-case": "treat the labels a and A as two classes (default: refuse them)",
    "--task classify|regress": "predict a class or a number (default: inferred from the target)",
})
# These options set up k-NN, whatever its k is.
KNN_OPTIONS = {
    "--scale " + "|".join(SCALERS): "how k-NN scales the features (default: minmax)",
    "--weights NAME": "weigh votes: uniform, distance (by 1 / distance) or auto (default: uniform)",
    "--balance": "make each class count equally (default: each row counts equally)",
    "--metric NAME":
        "distance: euclidean, manhattan, chebyshev, cosine or hamming (default: euclidean)",
    "--ties NAME":
        "share: rows tied for the k-th place split it; first: the earliest wins (default: share)",
}
# These options choose the kind of model, and set up k-NN.
MODEL_GROUP = OptionGroup("model", {
    "--method knn|linear|logistic": "the kind of model (default: knn)",
    "-k N|auto": "the number of neighbours that vote; auto uses leave-one-out (default: 5)",
    **KNN_OPTIONS,
})
# These options fit a formula.
CURVE_GROUP = OptionGroup("curves", {
    "--formula TEXT": 'fit a curve, such as "a * exp(-x / t) + c" (default: use --method)',
    "--start A=1,B=2": "starting values for the formula's parameters (default: found by a search)",
})
# These options set up the models that learn by gradient descent.
DESCENT_GROUP = OptionGroup("gradient descent", {
    "--degree N": "use powers of each numeric feature up to this one (default: 1)",
    "--l2 X": "the penalty on large weights (default: 0 for linear, 1 for logistic)",
    "--no-intercept": "fit no constant term (default: fit one)",
    "--learning-rate X":
        "run plain gradient descent at this rate (default: steps are chosen for you)",
    "--iterations N": "stop after this many steps (default: 10000)",
})
# These options say how a file is laid out and how its cells are written.
READING_GROUP = OptionGroup("reading a table", {
    "--names A,B,C": "name the columns (default: the header, or column1, column2 and so on)",
    "--missing A,B,C":
        "values that mean missing, besides empty cells (default: NA, ?, NULL and others)",
    "--skip-rows N": "skip this many lines first (default: 0)",
    "--delimiter CHAR":
        "the separator between cells: one character, tab or space (default: detected)",
    "--encoding NAME": "the text encoding, such as cp1252 or utf-16 (default: utf-8)",
    "--header": "treat the first row as column names (default: detected)",
    "--no-header": "treat the first row as data (default: detected)",
    "--decimal-point": "read 1.234 as a fraction and 1,234 as 1234 (default: detected)",
    "--decimal-comma": "read 1,234 as a fraction and 1.234 as 1234 (default: detected)",
    "--day-first": "read 03/04/2021 as 3 April (default: detected)",
    "--month-first": "read 03/04/2021 as 4 March (default: detected)",
    "--year-first": "read 24/12/08 as 8 December 2024 (default: the year is last)",
})
# These options change how long a job takes.
SPEED_GROUP = OptionGroup("speed (the results stay the same)", {
    "--engine NAME": "how k-NN finds neighbours: auto, scan, kdtree or bitslice (default: auto)",
    "--jobs N|auto": "the number of processes (default: auto, as many as save time)",
})
# The options of a command that can fit any kind of model to a table.
LEARNING_GROUPS = [
    COLUMN_GROUP, MODEL_GROUP, CURVE_GROUP, DESCENT_GROUP, READING_GROUP, SPEED_GROUP
]
# The help for --json, in the commands that print a report.
JSON_HELP = "print the results as JSON (default: a report)"

# The groups of options that each command takes.
OPTIONS = {
    "compare": [
        OptionGroup("output", {
            "-o --output MODEL.json": "also fit the best model, and save it here",
            "--json": JSON_HELP,
        }),
        SPLIT_GROUP, COLUMN_GROUP, MODEL_GROUP, DESCENT_GROUP, READING_GROUP, SPEED_GROUP,
    ],
    "evaluate": [
        OptionGroup("output", {
            "--json": JSON_HELP,
            "--plot FILE.svg":
                "also draw the confusion matrix, or predicted against actual values, in this file",
            "--mistakes": "also list the rows that were predicted wrongly",
        }),
        SPLIT_GROUP, *LEARNING_GROUPS,
    ],
    "tune": [
        OptionGroup("output", {
            "--json": JSON_HELP,
            "--plot FILE.svg": "also draw the score against k in this file",
        }),
        OptionGroup("model", {
            "--max-k N": "the largest k to try (default: 25)",
            "--method knn": "the kind of model; only k-NN has a k to tune (default: knn)",
            **KNN_OPTIONS,
        }),
        COLUMN_GROUP, READING_GROUP, SPEED_GROUP,
    ],
    "train": [
        OptionGroup("output", {
            "-o --output MODEL.json": "save the model here (default: not saved)",
            "--json": JSON_HELP,
            "--plot FILE.svg":
                "also draw the fit over the data, and the cost at each iteration, in this file",
            "--trace": "also print the cost at each iteration",
        }),
        *LEARNING_GROUPS,
    ],
    "predict": [
        OptionGroup("output", {
            "-o --output FILE": "write to this file (default: standard output)",
            "--probabilities": "also give each class's probability",
            "--explain": "also show the neighbours or the terms behind each prediction",
            "--json": "write one JSON object for each row (default: CSV)",
        }),
        READING_GROUP, SPEED_GROUP,
    ],
    "ask": LEARNING_GROUPS,
    "plot": [
        OptionGroup("picture", {
            "--x COL":
                "the feature on the x axis (default: the one that best separates the classes)",
            "--y COL": "the feature on the y axis (default: the next best)",
            "--regions": "also shade what a model fitted to those two features predicts",
            "-o --output FILE.svg": "write SVG here (default: draw in the terminal)",
        }),
        *LEARNING_GROUPS,
    ],
    "sample": [
        OptionGroup("data", {
            "--rows N": "the number of rows (default: 1000 for dating, 100 for line)",
            "--seed N": "the random seed (default: 0)",
            "--bias X": "the constant added to the line (default: 25)",
            "--variance X": "the line's noise is uniform between 0 and this (default: 10)",
        }),
    ],
    "export": [OptionGroup("output", {"-o --output FILE.py": "the file to write (required)"})],
    "bundle": [OptionGroup("output", {"-o --output FILE.pyz": "the file to write (required)"})],
}
# fmt: on
