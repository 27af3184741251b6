# SPDX-License-Identifier: MIT
"""Type inference: find the kind that reads every cell of a column, and read them with it.

Numbers are tried first, then true/false, then dates. A column that none of them fits is
categorical, unless so few cells fail that they are likely to be typing mistakes.
"""

from __future__ import annotations

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, filterfalse
from math import isfinite, nan

from ..support.errors import option
from ..support.sequences import extent
from .ambiguity import (
    NINES,
    Reading,
    check_sentinels,
    check_year_order,
    choose_kind,
    has_thousands_point,
    only_look_like_dates,
    read_all,
)
from .columns import Column, Conventions, is_missing_number
from .kinds import SWAP_MARKS, TRUTH, Kind, candidate_kinds, is_symbol, kind_of_cell, unit_of
from .problems import CellError
from .storage import PackedCells

# If at least this share of a column's cells are numbers or dates, the rest are mistakes.
MISTAKE_THRESHOLD = 0.95
# Up to this many different cells like 3G or 4wd are categories, and not numbers with a unit.
MOST_CODES = 5
# A column with more units than this is text that happens to start with numbers, like addresses.
MOST_UNITS = 3
# About this many cells are enough to find a column's unit, or its share of numbers.
SAMPLED_CELLS = 2000
# This matches a unit that may multiply its number, as the K of 1.2K does.
_MULTIPLIER = r"(?i)\w|[bm]n|mil|\w+illion|thousand|lakh|cr(ore)?"


def read_plain_numbers(
    packed: PackedCells, conventions: Conventions, like: Kind | None
) -> tuple[Kind, bytes | array[float]] | None:
    """Read a column of plain numbers in one pass, or return None if any cell needs more care.

    This is a fast path for the commonest column. It gives the values that `convert_column` would
    give, because that also tries numbers first, and reads plain ones with `float`.

    >>> [read_plain_numbers(packed, Conventions(), None) for packed in ("1.5\\0-2", "1.5\\0NA")]
    [(Kind(name='number', form='.', unit=''), array('d', [1.5, -2.0])), None]
    """
    has_missing_number = any(map(kind_of_cell, conventions.missing or ()))
    if has_missing_number or (like and like.name != "number"):
        return None
    known_mark = conventions.decimal or (like and like.form[-1])
    kind = Kind("number", known_mark or conventions.default_decimal)
    if isinstance(packed, bytes):
        return kind, packed
    if kind.form == ",":
        packed = packed.translate(SWAP_MARKS)
    elif not known_mark and "." in packed and has_thousands_point(packed):
        return None
    cells = packed.split("\0")
    try:
        values = list(map(float, cells))
    except ValueError:
        return None
    if "_" in packed or not isfinite(sum(values)):  # `float` also takes 1_000, inf and nan.
        return None
    # If a column has a sentinel such as -9999, then its lowest or highest number is one.
    if re.search(NINES, packed):
        for extreme in extent(values):
            if re.search(NINES, cells[values.index(extreme)]):
                return None
    return kind, array("d", values)


def convert_column(text: Column, conventions: Conventions, like: Kind | None) -> Column:
    """Convert a column of tidied text to the kind that fits it, or to one `like` a training column.

    >>> from .kinds import CATEGORY
    >>> convert_column(Column("x", 0, CATEGORY, ["1,5", "-", "2"]), Conventions(), None).values
    [1.5, nan, 2.0]
    """
    # Each different cell is read only once, however often it occurs.
    filled = present = list(filter(None, dict.fromkeys(text.values)))
    if conventions.missing is None:
        present = list(filterfalse(is_missing_number, filled))
    if like:
        groups: Iterable[list[Kind]] = _kinds_like(like, present, conventions)
    elif filled and (not present or _are_codes(present)):
        return text
    else:
        groups = candidate_kinds(present, _commonest_unit(present), conventions.date_order)
    for group in groups:
        readings = {}
        for kind in group:
            # "unknown" is a missing number, but beside yes and no it is a third category.
            cells = filled if kind == TRUTH else present
            with suppress(ValueError):
                readings[kind] = read_all(kind, cells)
        if readings:
            kind = choose_kind(readings, conventions)
            reading = readings[kind]
            if kind.name == "number" and conventions.detects_missing:
                check_sentinels(reading, text.values)
            if kind.name == "date" and not like:
                if only_look_like_dates(reading):
                    return text
                if kind.form == "dmy" and not conventions.date_order:
                    check_year_order(reading)
            values = [reading.get(cell, nan) for cell in text.values]
            return text._replace(kind=kind, values=values)
    if like:
        unreadable = _unreadable(like, present) or filled
        raise CellError(
            unreadable[0],
            f"is not {_describe(like)}, as this column was in training or was declared",
        )
    return text._replace(strays=_find_strays(text, present, groups))


def _unreadable(kind: Kind, cells: list[str]) -> list[str]:
    return list(filterfalse(kind.can_read, cells))


def _are_codes(cells: list[str]) -> bool:
    """Say whether some different cells are a few codes, such as 3G and 4G."""
    return len(cells) <= MOST_CODES and any(
        cell[0].isdigit() and cell[1:].isalpha() for cell in cells
    )


def _commonest_unit(cells: list[str]) -> str:
    """Return the unit of a column, or "".

    A unit of letters must be on most cells. Otherwise the mistyped 12OO would have the unit OO.
    A possible multiplier is no unit if any number but 0 lacks it, or 1.2K would be less than 950.
    """
    sample = cells[:SAMPLED_CELLS]
    for unit, count in _count_units(sample).most_common(1):
        if re.fullmatch(_MULTIPLIER, unit) and any(map(kind_of_cell, set(cells) - {"0"})):
            break
        if is_symbol(unit) or count > len(sample) / 2:
            return unit
    return ""


def _count_units(cells: Iterable[str]) -> Counter[str]:
    return Counter(filter(None, map(unit_of, cells)))


def _kinds_like(like: Kind, cells: list[str], conventions: Conventions) -> Iterator[list[Kind]]:
    """Yield the groups of kinds to try on a column that was read as `like` in training.

    That kind comes first, unless the user has asked for another form. Other forms follow, but one
    odd cell must not change what the rest mean, so they must agree with `like` wherever it reads.
    """
    is_date = like.name == "date"
    given_form = conventions.date_order if is_date else conventions.given_decimal
    as_trained: Reading = {}
    if like.form.endswith(given_form):
        yield [like]
        as_trained = read_all(like, filter(like.can_read, cells))
    names = ["date"] if is_date else [like.name, "truth"]
    for group in candidate_kinds(cells, like.unit, conventions.date_order):
        yield [
            kind
            for kind in group
            if kind.name in names
            and (kind.form.endswith(given_form) or not kind.form)
            and read_all(kind, filter(kind.can_read, as_trained)) == as_trained
        ]


def _find_strays(text: Column, present: list[str], groups: Iterable[list[Kind]]) -> list[str]:
    """Return the different cells that stop a column from being numbers or dates, if most are those.

    If the first looks like a mistake, the column is refused instead of becoming categorical.
    """
    cells = text.values
    sample = Counter(filter(set(present).__contains__, cells[:: 1 + len(cells) // SAMPLED_CELLS]))
    has_few_units = len(_count_units(sample)) <= MOST_UNITS
    numeric_counts = [
        count
        for cell, count in sample.items()
        if kind_of_cell(cell) or (has_few_units and unit_of(cell) and not _are_codes([cell]))
    ]
    total = sum(sample.values())
    numeric = sum(numeric_counts)
    # The column is plain text if numbers are a minority both of its cells and of its values.
    if numeric <= total / 2 and len(numeric_counts) <= max(MOST_CODES, len(sample) / 2):
        return []
    kinds = [kind for kind in chain(*groups) if kind != TRUTH]
    closest = min(kinds, key=lambda kind: len(_unreadable(kind, present[:SAMPLED_CELLS])))
    strays = _unreadable(closest, present)
    stray = strays[0]
    is_alone = len(strays) == 1 and cells.count(stray) == 1 and total > 3
    # A lone cell with a digit is mistyped, and a lone first cell is from a row of units.
    is_suspect = is_alone and (any(map(str.isdigit, stray)) or stray == cells[0])
    # A cell that repeats the column's name is a second header, from files that were joined.
    if numeric >= MISTAKE_THRESHOLD * total or is_suspect or stray == text.name:
        raise CellError(
            stray,
            f"is not {_describe(closest)}, unlike the rest. Correct it, or say "
            f"{option('categorical')} for this column, or {option('missing')} for this cell",
        )
    return strays


def _describe(kind: Kind) -> str:
    if kind.unit:
        return f"a number in {kind.unit}"
    return "true or false" if kind == TRUTH else f"a {kind.name}"
