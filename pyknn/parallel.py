# SPDX-License-Identifier: MIT
"""Do one piece of work for many items: here, in processes of our own, or on any executor.

Results always come back in the order of the items, so they never depend on who did the work.
The process modules take longer to import than a small job takes to run, so they are
imported only when needed.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any, Callable, Literal, TypeVar, Union

from . import progress
from .errors import check_count

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Result = TypeVar("Result")
Jobs = Union[int, Literal["auto"]]

TRIAL_SECONDS = 0.01  # work done here first, to learn how long the rest would take
FORK_SECONDS = 0.07  # the work that repays a forked process
SPAWN_SECONDS = 0.5  # and one that must start Python and be sent the model
BATCHES_EACH = 16  # for our own workers: small batches keep them all busy to the end

_work: Callable[[Any], Any]  # in one of our workers, the work that it was started for


def spread(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    jobs: Jobs = 1,
    executor: Executor | None = None,
    doing: str = "searching",
) -> list[Result]:
    """Return `[work(item) for item in items]`.

    `jobs` is the number of processes to use; "auto" uses every core that will pay its way.
    With an `executor`, `work` and the model inside it travel with each batch, so there is
    one batch for each of `jobs` workers, or for each core here if `jobs` is left alone.

    >>> spread(abs, [-1, 2, -3])
    [1, 2, 3]
    """
    workers = _cores() if jobs == "auto" else check_count("jobs", jobs)
    results: list[Result] = []

    def run(mapper: Callable[..., Iterable[list[Result]]], task: object, batches: int) -> None:
        size = 1 + (len(items) - len(results) - 1) // batches or 1
        starts = range(len(results), len(items), size)
        for batch in mapper(task, [items[start : start + size] for start in starts]):
            results.extend(batch)
            progress.report(f"{doing}: {len(results):,} of {len(items):,}")

    if executor is not None:
        run(executor.map, partial(_each, work), workers if workers > 1 else max(2, _cores()))
        return results
    if jobs == "auto" and workers > 1:
        start = perf_counter()
        while len(results) < len(items) and perf_counter() - start < TRIAL_SECONDS:
            results.append(work(items[len(results)]))
        seconds_left = (perf_counter() - start) * (len(items) / (len(results) or 1) - 1)
        workers = min(workers, _workers_repaid(seconds_left))
    workers = min(workers, len(items) - len(results))
    if workers > 1:
        # If processes cannot start, or one dies, the rest is done below. So is an item that
        # raised an error, which then raises it again.
        with suppress(Exception), _pool(work, workers) as pool:
            run(pool.map, _each_in_worker, workers * BATCHES_EACH)
    run(map, partial(_each, work), 100)
    return results


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _workers_repaid(seconds: float) -> int:
    if seconds >= 2 * FORK_SECONDS:
        with suppress(ImportError):
            from multiprocessing import get_all_start_methods, get_start_method

            method = get_start_method(allow_none=True) or get_all_start_methods()[0]
            return int(seconds / (FORK_SECONDS if method == "fork" else SPAWN_SECONDS))
    return 1


def _each(work: Callable[[Item], Result], batch: Sequence[Item]) -> list[Result]:
    return list(map(work, batch))


def _each_in_worker(batch: Sequence[Any]) -> list[Any]:
    return _each(_work, batch)


@contextmanager
def _pool(work: Callable[[Any], Any], workers: int) -> Iterator[Executor]:
    """Start workers that get `work` once, and that are gone afterwards whatever happens."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children

    others = set(active_children())
    with ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(work,)) as pool:
        try:
            yield pool
        except BaseException:
            for child in set(active_children()) - others:
                child.terminate()
            raise


def _start_worker(work: Callable[[Any], Any]) -> None:
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    global _work
    _work = work
    progress.listener.set(None)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which stops us
    Thread(target=leave_with_parent, daemon=True).start()
