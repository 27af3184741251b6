# SPDX-License-Identifier: MIT
"""Work out which kind a column is, and read all its cells as that kind."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from math import nan
from typing import Any, NamedTuple
from unicodedata import normalize

from .kinds import CATEGORY, TRUTH, Kind, kind_of_cell, ladders, unit_of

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
    """Say whether a cell would be missing among numbers, as "-" and "None" are."""
    return cell.lower() in MISSING_AMONG_NUMBERS or not any(map(str.isalnum, cell))


def read_column(
    cells: list[str], name: str, conventions: Conventions, like: Kind | None = None
) -> Column:
    """Read some tidied cells. If they must be `like` a training column, any doubt goes its way.

    >>> read_column(["1,5", "-", "2"], "x", Conventions())
    Column(kind=Kind(name='number', form=',', unit=''), values=[1.5, nan, 2.0], stray='')
    """
    if like == CATEGORY:
        return Column(CATEGORY, cells)
    filled = [cell for cell in dict.fromkeys(cells) if cell]
    real = filled
    if conventions.missing is None:
        real = [cell for cell in filled if not stands_for_no_number(cell)]
    if filled and not like and (not real or _are_codes(real)):
        return Column(CATEGORY, cells)
    units = Counter(filter(None, map(unit_of, real[:SAMPLE_SIZE])))
    unit = max(units, key=units.__getitem__, default="")
    if unit.isalpha() and 2 * units[unit] <= len(real[:SAMPLE_SIZE]):  # such as a typo, 12OO
        unit = ""
    unit = like.unit if like else unit
    choices = ladders(unit)
    if like:
        related = ("date",) if like.name == "date" else (like.name, "truth")
        choices = [rivals for rivals in choices if rivals[0][0].name in related]
        told = conventions.date_order if like.name == "date" else conventions.decimal
        if like.form.endswith(told):
            choices.insert(0, [[like]])
    for rivals in choices:
        wanted = filled if rivals == [[TRUTH]] else real
        readings = dict(filter(None, [_climb(ladder, wanted) for ladder in rivals]))
        if readings:
            kind = _settle(readings, conventions)
            return Column(kind, [readings[kind].get(cell, nan) for cell in cells])
    return _as_text(cells, name, real, like, unit if len(units) <= FEW_UNITS else None)


def _are_codes(cells: list[str]) -> bool:
    lettered = [cell for cell in cells[:FEW_CODES] if cell[0].isdigit() and cell[1:].isalpha()]
    return bool(lettered) and len(cells) <= FEW_CODES


def _climb(ladder: list[Kind], cells: Iterable[str]) -> tuple[Kind, dict[str, float]] | None:
    """Return the first kind that reads all the cells, and what it makes of them."""
    for kind in ladder:
        try:
            return kind, {cell: kind.read(cell) for cell in cells}
        except ValueError:
            continue
    return None


def _settle(readings: dict[Kind, dict[str, float]], conventions: Conventions) -> Kind:
    """Choose between rival readings, as of 1,234 or 03/04/2021, if there is a way to."""
    first, *others = readings
    last = others[0] if others else first
    told = conventions.date_order if first.name == "date" else conventions.decimal
    doubts = [cell for cell, value in readings[first].items() if value != readings[last][cell]]
    if told or not doubts:
        return last if told and last.form.endswith(told) else first
    if first.name == "date":
        raise BadCell(doubts[0], "could be either date. Say --day-first or --month-first")
    among_wholes = len(doubts) < len(readings[first])
    if conventions.usual_decimal in doubts[0]:
        if not (first.unit and among_wholes):
            return first if conventions.usual_decimal == "." else last
    elif conventions.usual_decimal == "." and (first.unit or among_wholes):
        return first  # $1,200; or 950 and 1,200
    raise BadCell(doubts[0], "may have a thousands mark. Say --decimal-point or --decimal-comma")


def _as_text(
    cells: list[str], name: str, real: list[str], like: Kind | None, unit: str | None
) -> Column:
    """No kind reads all the cells. They are categories, unless the odd ones look like mistakes.

    `unit` is the commonest one, or None if there are too many for them to be units.
    """
    sample = Counter(filter(set(real).__contains__, cells[:: 1 + len(cells) // SAMPLE_SIZE]))
    alike = 0
    for cell, count in sample.items():
        if kind_of_cell(cell) or (unit is not None and unit_of(cell) and not _are_codes([cell])):
            alike += count
    total = sum(sample.values())
    if not like and 2 * alike <= total:
        return Column(CATEGORY, cells)
    kinds = [ladder[-1] for rivals in ladders(unit or "") for ladder in rivals]
    misfits = {kind: [cell for cell in real if not _climb([kind], [cell])] for kind in kinds}
    kind = like or min(kinds, key=lambda kind: len(misfits[kind]))
    strays = misfits.get(kind) or [cell for cell in real if not _climb([kind], [cell])]
    problem = f"is not {_describe(kind)}"
    if like:
        raise BadCell(strays[0], f"{problem}, as this column was in training")
    alone = len(strays) == 1 == cells.count(strays[0]) and total > 3
    suspect = any(map(str.isdigit, strays[0])) or strays[0] == cells[0]  # a typo; a row of units
    if alike >= NEARLY_ALL * total or (alone and suspect) or strays == [name]:
        advice = "Correct it, or say --categorical for this column, or --missing for this cell"
        raise BadCell(strays[0], f"{problem}, unlike the rest. {advice}")
    return Column(CATEGORY, cells, strays[0])


def _describe(kind: Kind) -> str:
    if kind.unit:
        return f"a number in {kind.unit}"
    return {"number": "a number", "truth": "true or false", "date": "a date"}[kind.name]
