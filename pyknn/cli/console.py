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

# Progress is first shown after this many seconds, so that short jobs print none.
PROGRESS_DELAY = 0.5

# The time after which progress may next be shown.
_next_status = 0.0
# The width of the progress line that is on the screen now, or 0 if there is none.
_status_width = 0


def configure() -> None:
    """Make the standard streams safe to use, whatever they are connected to."""
    global _next_status
    _next_status = perf_counter() + PROGRESS_DELAY
    # A closed stream is None. Opening it the wrong way round makes input and output fail
    # when they are used, while notes are discarded.
    for name, mode in ("stdin", "w"), ("stdout", "r"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = "utf-8" if os.name == "nt" else None
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")


def discard(stream: IO[str]) -> None:
    """Send the rest of a broken stream nowhere, or Python would fail to flush it on exit."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def show(*lines: str) -> None:
    """Print results, with any control characters escaped."""
    status("")
    print("\n".join(map(printable, lines)))


def write(text: str, file: IO[bytes] | None = None) -> None:
    """Write data in UTF-8. Only on a terminal are its control characters escaped."""
    if file is None and (sys.stdout.isatty() or not hasattr(sys.stdout, "buffer")):
        show(*text.removesuffix("\n").split("\n"))
    else:
        (file or sys.stdout.buffer).write(text.encode(errors="backslashreplace"))


def as_json(value: object) -> str:
    """Return one line of JSON, which has null for any number that is not finite."""
    import json  # This is slow to import, and most jobs do not need it.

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
    """Print some notes on one line, unless --quiet was given."""
    if (line := "; ".join(notes)) and not arguments.quiet:
        tell(f"note: {line}")


def status(message: str) -> None:
    """Show progress on a terminal, on a line that is written over. "" clears it."""
    global _next_status, _status_width
    must_clear = _status_width and not message
    if must_clear or (message and perf_counter() >= _next_status and sys.stderr.isatty()):
        print(f"\r{message.ljust(_status_width)}", end="\r", file=sys.stderr, flush=True)
        _next_status = perf_counter() + 0.1
        _status_width = len(message)
