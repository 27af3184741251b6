# SPDX-License-Identifier: MIT
"""Call a function on many items: in this process, in worker processes, or on any executor.

Results come back in the order of the items, so they never depend on where the work was done.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from math import ceil
from time import perf_counter
from typing import Callable, Literal, Protocol, Union

from .checks import check_count
from .progress import is_worker, listener
from .sequences import Item, Result

Jobs = Union[int, Literal["auto"]]

# With jobs="auto", this process works alone for this long, to estimate how long the rest will take.
TRIAL_SECONDS = 0.003
# A forked worker is started only if it will have this many seconds of work.
FORK_SECONDS = 0.01
# Where forking is not safe, a worker is a fresh Python. That is slower to start, especially on
# Windows and macOS, so it is started only if it will have this many seconds of work.
SPAWN_SECONDS = 0.1 if sys.platform == "linux" else 0.4
# Each process gets its items in this many batches, so that progress can be shown between them.
BATCHES = 25


class Executor(Protocol):
    """Any `concurrent.futures.Executor`. All that we use of it is `map`."""

    def map(
        self, task: Callable[[Item], Result], batches: Iterable[Item], /
    ) -> Iterable[Result]: ...


def parallel_map(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    jobs: Jobs = 1,
    executor: Executor | None = None,
) -> list[Result]:
    """Return `[work(item) for item in items]`.

    `jobs` is the number of processes, this one included; "auto" uses as many cores as will
    save time. An `executor` is sent `work`, and the model inside it, with every batch. So it gets
    only `jobs` batches, or one for each local core if `jobs` is 1.

    >>> parallel_map(abs, [-1, 2, -3])
    [1, 2, 3]
    """
    if len(items) <= 1 or is_worker.get():
        return list(map(work, items))
    workers = count_processes(jobs)
    results: list[Result] = []
    if jobs == "auto" and executor is None:
        start = perf_counter()
        for item in items:
            results.append(work(item))
            if (seconds := perf_counter() - start) > TRIAL_SECONDS:
                break
        seconds_left = seconds * (len(items) / len(results) - 1)
        least_work = FORK_SECONDS if can_fork() else SPAWN_SECONDS
        workers = min(workers, int(seconds_left / least_work)) or 1
    with ExitStack() as cleanup:
        mapper: Callable[..., Iterable[list[Result]]] = map
        count = workers * BATCHES
        if executor is not None:
            mapper = executor.map
            count = workers if workers > 1 else max(2, count_processes("auto"))
        elif workers > 1:
            from .workers import map_in_processes  # Most jobs never need this slow import.

            mapper = partial(map_in_processes, workers, can_fork(), cleanup)
        size = ceil(len(items) / count)
        batches = [items[first : first + size] for first in range(len(results), len(items), size)]
        for done in mapper(partial(_each, work), batches):
            results += done
            listener.get()(f"working: {len(results):,} of {len(items):,}")
    return results


def can_fork() -> bool:
    """Say whether this is Linux, with only one thread. A fork can deadlock on another's locks.

    Libraries such as polars start native threads, which only the operating system can count.
    """
    with suppress(OSError):
        return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
    return False


def count_processes(jobs: Jobs) -> int:
    """Say how many processes may be used: for "auto", one for each core."""
    if jobs != "auto":
        return check_count("jobs", jobs)
    chosen = os.environ.get("PYTHON_CPU_COUNT", "")
    if chosen.isdecimal():
        return int(chosen) or 1
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _each(work: Callable[[Item], Result], batch: Sequence[Item]) -> list[Result]:
    return list(map(work, batch))
