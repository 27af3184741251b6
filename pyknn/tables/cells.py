# SPDX-License-Identifier: MIT
"""What the text in one cell means."""

from __future__ import annotations

import re
from collections.abc import Iterable
from math import nan
from unicodedata import normalize

MISSING = {"", "na", "n/a", "#n/a", "<na>", "?", "nan", "null"}
TARGET_NAMES = ("label", "class", "target")

# A number as people dress it up: $1,200.50, 1.234,5, 12 kg, 45%, (300).
_QUANTITY = (
    r"[-+−(]?(?:[A-Z]{0,2}[$£¥₠-₿] ?|[A-Z]{3} |Rs\.? ?)?[-+−]?"
    r"(?:\d{1,3}(?:[,.'’_\s]\d{2,3})*[,.'’_\s]\d{3}(?:[.,]\d+)?|\d*[.,]?\d+)"
    r"(?P<unit>\s?(?!(?:st|nd|rd|th)\b)[^\W\d_]{1,12}(?:[ /][^\W\d_]{1,12}){0,2}[23.]?"
    r"|\s?[%‰°$£¥₠-₿\"'][CF]?)?\)?"
)
_COMMA_IS_POINT = str.maketrans(",.", ".,")


def clean(cell: str) -> str:
    """Drop padding, settle on one spelling of accents, and make every missing cell empty.

    >>> clean(" cafe\\u0301 ") == "caf\\u00e9", clean("N/A")
    (True, '')
    """
    text = normalize("NFC", cell.strip())
    return "" if text.lower() in MISSING else text


def fold(name: str) -> str:
    """Reduce a name to what is compared, so that case and spacing do not matter."""
    return " ".join(normalize("NFKC", name).casefold().split())


def case_clash(texts: Iterable[str]) -> tuple[str, str] | None:
    """Find two spellings of what may be one word.

    >>> case_clash(["no", "yes", "Yes"])
    ('Yes', 'yes')
    """
    seen: dict[str, str] = {}
    for text in sorted(texts):
        if (other := seen.setdefault(fold(text), text)) != text:
            return other, text
    return None


def with_points(text: str) -> str:
    """Swap commas and points, so that "1,5" reads as a number and "1.500" does not."""
    return text.translate(_COMMA_IS_POINT)


def number(cell: str) -> float | None:
    """Return a cell's number, NaN if it is missing, or None if it is text.

    >>> number(" 1e3 "), number("?"), number("1_000"), number("red")
    (1000.0, nan, None, None)
    """
    if cell.strip().lower() in MISSING:
        return nan
    try:
        return None if "_" in cell else float(cell.replace("−", "-"))
    except ValueError:
        return None


def quantity(cell: str) -> re.Match[str] | None:
    """Match a number, whether or not it has a unit, a currency or separators."""
    return re.fullmatch(_QUANTITY, cell.strip()) if len(cell) < 60 else None


def is_numeric(cell: str) -> bool:
    """Say whether a cell holds a number, plain or dressed up."""
    value = number(cell)
    if value is None:
        return any(map(str.isdigit, cell[:6])) and bool(quantity(cell))
    return value == value
