# SPDX-License-Identifier: MIT
"""Long jobs report their progress to a listener, which the command line sets."""

from contextvars import ContextVar
from typing import Callable

# Report with `listener.get()("searching: 40%")`. The default, `len`, ignores the message.
listener: ContextVar[Callable[[str], object]] = ContextVar("listener", default=len)

# This is true while a process does its share of some parallel work. It then starts no workers of
# its own, and reports no progress for the parts of that share.
is_worker = ContextVar("is_worker", default=False)
