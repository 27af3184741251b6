# SPDX-License-Identifier: MIT
"""Long jobs report their progress to a listener, which the command line sets."""

from contextvars import ContextVar
from typing import Callable

# Report with `listener.get()("searching: 40%")`. The default, `len`, ignores the message.
listener: ContextVar[Callable[[str], object]] = ContextVar("listener", default=len)
