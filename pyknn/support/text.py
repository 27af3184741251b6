# SPDX-License-Identifier: MIT
"""Compare names as people would, and format text for messages and reports."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from unicodedata import category, combining, east_asian_width, normalize


def fold(name: str) -> str:
    """Fold case, spacing and Unicode forms, so that names which differ only in those are equal."""
    return " ".join(normalize("NFKC", name).casefold().split())


def case_clash(texts: Iterable[str]) -> tuple[str, str] | None:
    """Find two texts that differ only in case, spacing or Unicode form.

    >>> case_clash(["no", "yes", "Yes"])
    ('Yes', 'yes')
    """
    seen: dict[str, str] = {}
    for text in sorted(texts):
        other = seen.setdefault(fold(text), text)
        if other != text:
            return other, text
    return None


def count_of(count: int, noun: str) -> str:
    """Put a number before a noun, in the plural if need be.

    >>> count_of(1, "row"), count_of(1200, "class")
    ('1 row', '1,200 classes')
    """
    if count != 1:
        noun += "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}"


def some_of(names: Sequence[str], most: int = 6) -> str:
    """List the first few names.

    >>> some_of(["a", "b", "c"], most=2)
    'a, b and 1 more'
    """
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(name[:200] for name in names[:most]) + more


def printable(text: str) -> str:
    """Escape control characters, so that text cannot act on a terminal or break XML.

    >>> print(printable("a\\x1b[2Jb"))
    a\\x1b[2Jb
    """
    if text.isprintable():
        return text
    return "".join(ascii(letter)[1:-1] if _is_control(letter) else letter for letter in text)


def _is_control(letter: str) -> bool:
    reorders = "\u202a" <= letter <= "\u202e" or "\u2066" <= letter <= "\u2069"
    return reorders or letter in "\ufffe\uffff" or category(letter) in ("Cc", "Cs", "Zl", "Zp")


def width(text: str) -> int:
    """Count the terminal columns that text fills: two for a wide character, none for an accent."""
    if text.isascii():
        return len(text)
    letters = [letter for letter in text if not combining(letter)]
    return len(letters) + sum(east_asian_width(letter) in "WF" for letter in letters)


def shorten(text: str, most: int) -> str:
    """Cut text to a width. The middle is removed, since long labels often differ at the end.

    >>> shorten("a very long label, part 2", 12)
    'a ver..art 2'
    """
    text = printable(text)
    if width(text) <= most:
        return text
    half = (most - 2) // 2
    while width(short := f"{text[:half]}..{text[len(text) - half :]}") > most:
        half -= 1
    return short


def brief(value: object) -> str:
    """Write a value for reading: six digits of a fraction, or all of a whole number."""
    if not isinstance(value, float):
        return str(value) or "(missing)"
    if value != value:
        return "(missing)"
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"


def align(rows: Sequence[Sequence[str]], left: int = 1) -> list[str]:
    """Line rows up in columns. The first `left` columns are aligned left, and the rest right.

    >>> align([["ab", "1"], ["c", "22"]])
    ['ab   1', 'c   22']
    """
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(width, column)) for column in zip(*rows)]
    lines = []
    for row in rows:
        pads = [" " * (most - width(cell)) for cell, most in zip(row, widths)]
        cells = [c + p if n < left else p + c for n, (c, p) in enumerate(zip(row, pads))]
        lines.append("  ".join(cells).rstrip())
    return lines
