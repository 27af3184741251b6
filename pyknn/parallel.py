# SPDX-License-Identifier: MIT
"""Do one piece of work for many items: here, in processes of our own, or on any executor.

Results always come back in the order of the items, so they never depend on who did the work.
The process modules take longer to import than a small job takes to run, so they are
imported only when needed.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from time import perf_counter
from typing import Any, Callable, Literal, Protocol, TypeVar, Union

from . import progress
from .errors import check_count
from .vectors import Item

Result = TypeVar("Result")
Jobs = Union[int, Literal["auto"]]

TRIAL_SECONDS = 0.005  # work done here first, to learn how long the rest would take
FORK_SECONDS = 0.025  # the work that repays a forked process
SPAWN_SECONDS = 0.4  # and one that must start Python and be sent the model


class Executor(Protocol):
    """Any `concurrent.futures.Executor`. All that we use of it is `map`."""

    def map(self, task: Callable[[Any], Any], batches: Iterable[Any], /) -> Iterable[Any]: ...


def spread(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    jobs: Jobs = 1,
    executor: Executor | None = None,
    doing: str = "searching",
) -> list[Result]:
    """Return `[work(item) for item in items]`.

    `jobs` is the number of processes, this one included; "auto" uses each core that will
    pay its way. With an `executor`, `work` and the model inside it travel with each batch,
    so there are only `jobs` batches; or if `jobs` is left alone, one for each core here.

    >>> spread(abs, [-1, 2, -3])
    [1, 2, 3]
    """
    workers = _cores() if jobs == "auto" else check_count("jobs", jobs)
    results: list[Result] = []

    def run(mapper: Callable[..., Iterable[list[Result]]], batches: int) -> None:
        size = 1 + (len(items) - len(results) - 1) // batches or 1
        starts = range(len(results), len(items), size)
        for batch in mapper(partial(_each, work), [items[at : at + size] for at in starts]):
            results.extend(batch)
            progress.report(f"{doing}: {len(results):,} of {len(items):,}")

    if executor is not None:
        run(executor.map, workers if workers > 1 else max(2, _cores()))
        return results
    if jobs == "auto" and workers > 1 and len(items) > 1:
        start = perf_counter()
        while len(results) < len(items) and perf_counter() - start < TRIAL_SECONDS:
            results.append(work(items[len(results)]))
        seconds_left = (perf_counter() - start) * (len(items) / (len(results) or 1) - 1)
        workers = min(workers, _workers_repaid(seconds_left))
    workers = min(workers, len(items) - len(results))
    if workers > 1:
        # If processes cannot start, or one dies, the rest is done below. So is an item that
        # raised an error, which then raises it again.
        with suppress(Exception), ExitStack() as cleanup:
            run(partial(_map_in_processes, workers, cleanup), workers * 25)
    run(map, 100)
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


def _map_in_processes(
    workers: int, cleanup: ExitStack, task: Callable[[Item], Result], batches: Sequence[Item]
) -> Iterator[Result]:
    """Act as `Executor.map`, dealing the batches round this process and some children.

    A `ProcessPoolExecutor` is slower to start, and cannot stop a busy child.
    """
    from multiprocessing import Pipe, Process

    pipes = []
    for worker in range(1, workers):
        pipe, childs_end = Pipe(duplex=False)
        pipes.append(cleanup.enter_context(pipe))
        with childs_end:
            child = Process(target=_serve, args=(task, batches[worker::workers], childs_end))
            child.start()
            cleanup.callback(child.join)
            cleanup.callback(child.kill)
    for turn, batch in enumerate(batches):
        yield pipes[turn % workers - 1].recv() if turn % workers else task(batch)


def _serve(task: Callable[[Any], Any], batches: Sequence[Any], pipe: Any) -> None:
    """Work as a child. Errors and Ctrl-C end it silently: the parent meets them too."""
    from multiprocessing import parent_process
    from threading import Thread

    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    try:
        Thread(target=leave_with_parent, daemon=True).start()
        progress.listener.set(None)
        for batch in batches:
            pipe.send(task(batch))
    finally:
        os._exit(0)
