# SPDX-License-Identifier: MIT
"""Work out which kind a column is, and read all its cells as that kind."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from math import nan
from typing import Any, NamedTuple
from unicodedata import normalize

from .doubts import has_thousands, lack_years, start_with_years
from .kinds import CATEGORY, TRUTH, Kind, candidates, is_symbol, kind_of_cell, unit_of

MISSING = {"", "na", "n/a", "#n/a", "<na>", "?", "nan", "null", "nat"}
MISSING_AMONG_NUMBERS = {"none", "unknown"}  # and cells of punctuation alone
NEARLY_ALL = 0.95  # with this share of numbers or dates in a column, the rest are mistakes
FEW_CODES = 5  # no more different cells like 3G or 4wd are categories, not numbers with a unit
FEW_UNITS = 3  # more than this, and the cells are text that happens to start with a number
SAMPLE_SIZE = 2000  # cells that say how much of a column of text is really numbers


class Conventions(NamedTuple):
    """What is known of how a file writes its cells. Empty ones are to be worked out."""

    missing: Collection[str] | None = None
    decimal: str = ""  # "." or ","
    date_order: str = ""  # "dmy" or "mdy"
    usual_decimal: str = "."  # between semicolons, it is ","
    told_decimal: str = ""  # `decimal` again, if the user gave it
    match_case: bool = False  # whether labels that differ only in case are meant to


class Column(NamedTuple):
    """Numbers with NaN for missing ones, or categories with "" for missing ones."""

    kind: Kind
    values: Sequence[Any]
    stray: str = ""  # for text that is mostly numbers, the first cell that is not one


class BadCell(Exception):
    """Holds a cell and what is wrong with it, for the table to say where it is."""


def tidy(cell: str, missing: Collection[str] | None = None) -> str:
    """Drop padding, settle on one spelling of accents, and make every missing cell empty.

    >>> tidy(" cafe\\u0301 ") == "caf\\u00e9", tidy("N/A"), tidy("NA", missing=["?"])
    (True, '', 'NA')
    """
    text = normalize("NFC", cell.strip())
    is_missing = text.lower() in MISSING if missing is None else text in missing
    return "" if is_missing else text


def stands_for_no_number(cell: str) -> bool:
    """Say whether a cell would be missing among numbers, as "-" and "None" are, but not "$ -"."""
    if any(map(str.isalnum, cell)):
        return cell.lower() in MISSING_AMONG_NUMBERS
    return not unit_of(cell)


def read_column(
    cells: list[str], name: str, conventions: Conventions, like: Kind | None = None
) -> Column:
    """Read some tidied cells. If they must be `like` a training column, any doubt goes its way.

    >>> read_column(["1,5", "-", "2"], "x", Conventions())
    Column(kind=Kind(name='number', form=',', unit=''), values=[1.5, nan, 2.0], stray='')
    """
    if like == CATEGORY:
        return Column(CATEGORY, cells)
    filled = list(filter(None, dict.fromkeys(cells)))
    real = filled
    if conventions.missing is None:
        real = [cell for cell in filled if not stands_for_no_number(cell)]
    if filled and not like and (not real or _are_codes(real)):
        return Column(CATEGORY, cells)
    choices = _choices_like(like, real, conventions) if like else candidates(real, _unit(real))
    for rivals in choices:
        readings = {}
        for kind in rivals:
            wanted = filled if kind == TRUTH else real  # yes, no and unknown are categories
            with suppress(ValueError):
                readings[kind] = {cell: kind.read(cell) for cell in wanted}
        if readings:
            kind = _settle(readings, conventions)
            if kind.name == "date" and not like:
                if lack_years(readings[kind]):
                    return Column(CATEGORY, cells)
                if not conventions.date_order and start_with_years(readings[kind]):
                    advice = "If so, write years in full; if not, say --day-first"
                    raise BadCell(real[0], f"may start with its year. {advice}")
            return Column(kind, [readings[kind].get(cell, nan) for cell in cells])
    if like:
        problem = f"is not {_describe(like)}, as this column was in training"
        raise BadCell((_misfits(like, real) or filled)[0], problem)
    return _as_text(cells, name, real)


def _are_codes(cells: list[str]) -> bool:
    if len(cells) > FEW_CODES:
        return False
    return any(cell[0].isdigit() and cell[1:].isalpha() for cell in cells)


def _unit(cells: list[str]) -> str:
    """Return the commonest unit. One of letters must be on most cells, or 12OO would have one."""
    sample = cells[:SAMPLE_SIZE]
    for unit, count in Counter(filter(None, map(unit_of, sample))).most_common(1):
        if is_symbol(unit) or count > len(sample) / 2:
            return unit
    return ""


def _choices_like(like: Kind, cells: list[str], conventions: Conventions) -> Iterator[list[Kind]]:
    """Try the way that training was read, unless told otherwise; then others of its kind.

    But one odd cell must not change what the rest mean, so another way has to agree with it.
    """
    told = conventions.date_order if like.name == "date" else conventions.told_decimal
    as_trained = like.form.endswith(told)
    if as_trained:
        yield [like]
    misfits = set(_misfits(like, cells))
    settled = [cell for cell in cells if as_trained and cell not in misfits]
    names = ["date"] if like.name == "date" else [like.name, "truth"]
    for rivals in candidates(cells, like.unit):
        as_told = [kind for kind in rivals if kind.form.endswith(told) or not kind.form]
        readers = [kind for kind in as_told if kind.name in names and not _misfits(kind, settled)]
        yield [k for k in readers if all(k.read(cell) == like.read(cell) for cell in settled)]


def _settle(readings: dict[Kind, dict[str, float]], conventions: Conventions) -> Kind:
    """Choose between rival readings, as of 1,234 or 03/04/2021, if there is a way to."""
    for kind in readings:
        is_known = kind.form == conventions.date_order or kind.form[-1:] == conventions.decimal
        if is_known or len(readings) == 1:
            return kind
    first, second = readings
    doubts = [cell for cell, value in readings[first].items() if value != readings[second][cell]]
    if not doubts:
        return second if second.form == conventions.usual_decimal else first
    if first.name == "date":
        raise BadCell(doubts[0], "could be either date. Say --day-first or --month-first")
    among_wholes = len(doubts) < len(readings[first])
    if conventions.usual_decimal in doubts[0]:
        if not (among_wholes and (first.unit or has_thousands("\0".join(readings[first])))):
            return first if conventions.usual_decimal == "." else second
    elif conventions.usual_decimal == "." and (first.unit or among_wholes):
        return first  # $1,200; or 950 and 1,200
    raise BadCell(doubts[0], "may have a thousands mark. Say --decimal-point or --decimal-comma")


def _as_text(cells: list[str], name: str, real: list[str]) -> Column:
    """No kind reads all the cells. They are categories, unless the odd ones look like mistakes."""
    sample = Counter(filter(set(real).__contains__, cells[:: 1 + len(cells) // SAMPLE_SIZE]))
    has_units = len(set(filter(None, map(unit_of, sample)))) <= FEW_UNITS
    counts = []  # of the cells that look like numbers or dates
    for cell, count in sample.items():
        if kind_of_cell(cell) or (has_units and unit_of(cell) and not _are_codes([cell])):
            counts.append(count)
    total, alike = sum(sample.values()), sum(counts)
    if alike <= total / 2 and len(counts) <= max(FEW_CODES, len(sample) / 2):
        return Column(CATEGORY, cells)
    kinds = [kind for rivals in candidates(real, _unit(real)) for kind in rivals if kind != TRUTH]
    kind = min(kinds, key=lambda kind: len(_misfits(kind, real[:SAMPLE_SIZE])))
    stray, *others = _misfits(kind, real)
    alone = not others and cells.count(stray) == 1 and total > 3
    suspect = any(map(str.isdigit, stray)) or stray == cells[0]  # a typo; a row of units
    if alike >= NEARLY_ALL * total or (alone and suspect) or stray == name:
        advice = "Correct it, or say --categorical for this column, or --missing for this cell"
        raise BadCell(stray, f"is not {_describe(kind)}, unlike the rest. {advice}")
    return Column(CATEGORY, cells, stray)


def _misfits(kind: Kind, cells: list[str]) -> list[str]:
    misfits = []
    for cell in cells:
        try:
            kind.read(cell)
        except ValueError:
            misfits.append(cell)
    return misfits


def _describe(kind: Kind) -> str:
    if kind.unit:
        return f"a number in {kind.unit}"
    return "true or false" if kind == TRUTH else f"a {kind.name}"
