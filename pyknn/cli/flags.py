# SPDX-License-Identifier: MIT
"""The link between the library's keywords and the command line's flags.

A flag is its keyword with dashes, so `max_k=9` is `--max-k 9`. A value of True needs only the
flag, and False puts `no-` before it. A flag that was not typed has the value None.
"""

from __future__ import annotations

import re
from argparse import Namespace
from collections.abc import Iterable

from ..estimators.base import JSON
from ..support.errors import UsageError

# The flags that stand for one particular value of a keyword.
VALUE_FLAGS = {
    ("decimal", "."): "--decimal-point",
    ("decimal", ","): "--decimal-comma",
    ("date_order", "dmy"): "--day-first",
    ("date_order", "mdy"): "--month-first",
    ("date_order", "ymd"): "--year-first",
}
# The keywords that say how a file is laid out and how its cells are written.
READING = ("header", "names", "skip_rows", "delimiter", "encoding", "missing", "decimal",
           "date_order", "match_case")  # fmt: skip
# The keywords that say what each column is for.
COLUMNS = ("target", "features", "ignore", "categorical", "group")
# The keywords that say which rows to test on.
SPLIT = ("folds", "holdout", "last", "leave_one_out", "shuffle", "seed")
# The keywords that are settings of some estimator.
SETTINGS = ("k", "metric", "weights", "ties", "engine", "balance", "degree", "l2", "intercept",
            "learning_rate", "iterations", "formula", "start")  # fmt: skip


def flag_words(name: str, value: object) -> list[str]:
    """Return the words to type for a keyword and its value.

    >>> flag_words("k", 3), flag_words("shuffle", False), flag_words("ignore", ["a", "b"])
    (['-k', '3'], ['--no-shuffle'], ['--ignore', 'a,b'])
    """
    if value is False:
        name = f"no_{name}"
    flag = "-k" if name == "k" else "--" + name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return [flag]
    text = ",".join(value) if isinstance(value, list) else str(value)
    if (name, text) in VALUE_FLAGS:
        return [VALUE_FLAGS[name, text]]
    # On its own, a value that starts with a dash would be taken for another flag.
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]


def keyword_and_value(flag: str) -> tuple[str, object]:
    """Undo `flag_words`, for a flag that is typed with nothing after it.

    >>> keyword_and_value("--no-shuffle"), keyword_and_value("--day-first")
    (('shuffle', False), ('date_order', 'dmy'))
    """
    for pair, value_flag in VALUE_FLAGS.items():
        if flag == value_flag:
            return pair
    name = flag[2:].replace("-", "_")
    return name.removeprefix("no_"), not name.startswith("no_")


def as_flag(name: str, value: object) -> str:
    """Write a keyword and its value for a message. This is what `errors.option` calls."""
    words = flag_words(name, value)
    # A word is quoted if it is empty, or if a shell would change it, as it would \N or <1.
    return " ".join(word if re.fullmatch(r"[\w.,=:/+-]+", word) else f'"{word}"' for word in words)


def given(arguments: Namespace, *names: str) -> JSON:
    """Return those of some options that were typed, as keywords for the library."""
    return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}


def refuse(arguments: Namespace, names: Iterable[str], reason: str) -> None:
    """Refuse any of some options that was typed, because it would have no effect."""
    for name, value in given(arguments, *names).items():
        raise UsageError(f"{flag_words(name, value)[0]} {reason}")
