# SPDX-License-Identifier: MIT
"""Long jobs say how far they are. Nobody hears it unless a listener has been set."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Callable

listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def report(message: str) -> None:
    """Pass a line such as "searching: 40%" to the listener."""
    if listen := listener.get():
        listen(message)
