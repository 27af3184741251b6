# SPDX-License-Identifier: MIT
"""Long jobs say how far they are. Nobody hears it unless a listener has been set."""

from contextvars import ContextVar
from typing import Callable

# Call `listener.get()("searching: 40%")`. The default listener does nothing with the line.
listener: ContextVar[Callable[[str], object]] = ContextVar("listener", default=len)
