# SPDX-License-Identifier: MIT
"""Results go to standard output; notes and progress go to standard error."""

from __future__ import annotations

import io
import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from time import perf_counter
from typing import BinaryIO

from ..text import printable

PATIENCE = 0.5  # seconds before progress first shows

_next_status = 0.0
_status_width = 0


def prepare() -> None:
    """Have characters that the console lacks written as escapes, not raised as errors."""
    global _next_status
    _next_status = perf_counter() + PATIENCE
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def show(*lines: str) -> None:
    """Print results. Nothing in them can act on the terminal."""
    clear()
    print("\n".join(map(printable, lines)))


def write(text: str, file: BinaryIO | None = None) -> None:
    """Write data. Files and pipes get it whole, in UTF-8; a terminal gets it made printable."""
    if file is None and (sys.stdout.isatty() or not hasattr(sys.stdout, "buffer")):
        show(*text.removesuffix("\n").split("\n"))
    else:
        (file or sys.stdout.buffer).write(text.encode(errors="backslashreplace"))


def show_json(value: object) -> None:
    """Print one line of JSON."""
    import json

    clear()
    print(json.dumps(value))


def tell(line: str) -> None:
    """Print a line on standard error."""
    clear()
    print(printable(line), file=sys.stderr)


def note(arguments: Namespace, notes: Iterable[str]) -> None:
    """Say in one line what was done unasked."""
    if (line := "; ".join(notes)) and not arguments.quiet:
        tell(f"note: {line}")


def status(message: str) -> None:
    """Show progress on a terminal, on a line that is written over and then cleared."""
    global _next_status, _status_width
    if perf_counter() >= _next_status and sys.stderr.isatty():
        print(f"\r{message.ljust(_status_width)}", end="", file=sys.stderr, flush=True)
        _next_status, _status_width = perf_counter() + 0.1, max(_status_width, len(message))


def clear() -> None:
    """Remove the progress line."""
    global _status_width
    if _status_width:
        print(f"\r{' ' * _status_width}\r", end="", file=sys.stderr, flush=True)
        _status_width = 0


def wants_colour() -> bool:
    """Colour is for terminals that have not asked to go without."""
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM", "dumb") == "dumb"
    return sys.stdout.isatty() and not plain
