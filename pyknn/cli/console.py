# SPDX-License-Identifier: MIT
"""Results go to standard output; notes and progress go to standard error."""

from __future__ import annotations

import io
import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import suppress
from time import perf_counter
from typing import IO

from ..support.text import printable

PATIENCE = 0.5  # seconds before progress first shows

_next_status = 0.0
_status_width = 0


def prepare() -> None:
    """Make the standard streams safe to use, whatever they are connected to."""
    global _next_status
    _next_status = perf_counter() + PATIENCE
    # A closed stream is None. Input and output must then fail when used; notes just go nowhere.
    for name, mode in ("stdin", "w"), ("stdout", "r"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8" if os.name == "nt" else None)
        sys.stdout.reconfigure(errors="backslashreplace")


def discard(stream: IO[str]) -> None:
    """Send the rest of a broken stream nowhere, or Python would fail to flush it on exit."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def show(*lines: str) -> None:
    """Print results. Nothing in them can act on the terminal."""
    status("")
    print("\n".join(map(printable, lines)))


def write(text: str, file: IO[bytes] | None = None) -> None:
    """Write data. Files and pipes get it whole, in UTF-8; a terminal gets it made printable."""
    if file is None and (sys.stdout.isatty() or not hasattr(sys.stdout, "buffer")):
        show(*text.removesuffix("\n").split("\n"))
    else:
        (file or sys.stdout.buffer).write(text.encode(errors="backslashreplace"))


def as_json(value: object) -> str:
    """Return one line of JSON, which has null for any number that is not finite."""
    import json  # slow to import, and most jobs have no need of it

    try:
        return json.dumps(value, allow_nan=False)
    except ValueError:
        return json.dumps(json.loads(json.dumps(value), parse_constant=lambda _: None))


def tell(line: str) -> None:
    """Print a line on standard error, if that can be done."""
    status("")
    try:
        print(printable(line), file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr)


def note(arguments: Namespace, notes: Iterable[str]) -> None:
    """Say in one line what was done unasked."""
    if (line := "; ".join(notes)) and not arguments.quiet:
        tell(f"note: {line}")


def status(message: str) -> None:
    """Show progress on a terminal, on a line that is written over. "" clears it."""
    global _next_status, _status_width
    if (perf_counter() >= _next_status and sys.stderr.isatty()) if message else _status_width:
        print(f"\r{message.ljust(_status_width)}", end="\r", file=sys.stderr, flush=True)
        _next_status, _status_width = perf_counter() + 0.1, len(message)
