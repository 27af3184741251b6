# SPDX-License-Identifier: MIT
"""Worker processes, which each run a task on some batches and send the results through a pipe.

`multiprocessing` is not used. It would run the user's script again in each child on Windows and
macOS, and would fix the start method for the whole program.
"""

from __future__ import annotations

import os
import pickle
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import IO, Callable

from .progress import is_worker, listener
from .sequences import Item, Result

# A fresh Python runs this script, to receive its work and start serving.
_BOOT = """
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
serve, task, batches = pickle.load(sys.stdin.buffer)
pipe, sys.stdout = sys.stdout.buffer, sys.stderr
serve(task, batches, pipe)
"""


def map_in_processes(
    workers: int,
    fork: bool,
    cleanup: ExitStack,
    task: Callable[[Item], Result],
    batches: Sequence[Item],
) -> Iterator[Result]:
    """Act as `Executor.map`, giving batches in turn to this process and to each child.

    Children are forked if `fork` is true, and are otherwise fresh Pythons.
    A child's error is raised here. If it cannot start, or is killed, its work is done here.
    """
    start = _fork if fork else _spawn
    cleanup.callback(is_worker.reset, is_worker.set(True))  # This process does a share too.
    pipes = {}
    for worker in range(1, min(workers, len(batches))):
        with suppress(OSError, pickle.PicklingError, AttributeError, TypeError):
            pipes[worker] = start(task, batches[worker::workers], cleanup)
    for turn, batch in enumerate(batches):
        try:
            result = pickle.load(pipes[turn % workers])
        except Exception:
            # It is this process's turn, or the child has gone, or its error cannot be unpickled.
            result = task(batch)
        if isinstance(result, Exception):
            raise result
        yield result


def _serve(task: Callable[[Item], object], batches: Sequence[Item], pipe: IO[bytes]) -> None:
    """Do a worker's batches. If the parent has gone, the next write fails and ends the worker."""
    listener.set(len)
    is_worker.set(True)
    for batch in batches:
        try:
            result = task(batch)
        except Exception as error:
            result = error
        pipe.write(pickle.dumps(result))
        pipe.flush()


def _fork(task: Callable[[Item], object], batches: Sequence[Item], cleanup: ExitStack) -> IO[bytes]:
    """Start a copy of this process, which already holds the work."""
    reading, writing = os.pipe()
    pipe = cleanup.enter_context(open(reading, "rb"))  # noqa: SIM115
    with open(writing, "wb") as childs_end:
        child = os.fork()
        if not child:
            try:
                pipe.close()
                _serve(task, batches, childs_end)
            finally:
                os._exit(0)
    cleanup.callback(_stop, child)
    return pipe


def _stop(child: int) -> None:
    with suppress(OSError):  # If this program ignores SIGCHLD, the child may already be gone.
        os.kill(child, 9)
        os.waitpid(child, 0)


def _spawn(
    task: Callable[[Item], object], batches: Sequence[Item], cleanup: ExitStack
) -> IO[bytes]:
    """Start a fresh Python, and send it the work."""
    from subprocess import DEVNULL, PIPE, Popen

    if hasattr(sys, "frozen"):  # In a frozen program, the executable is not Python.
        raise OSError("there is no Python to start")
    work = pickle.dumps(sys.path) + pickle.dumps((_serve, task, batches))
    command = [sys.executable, "-I", "-c", _BOOT]
    child = cleanup.enter_context(Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL))
    cleanup.callback(child.kill)
    if not (child.stdin and child.stdout):
        raise OSError("the worker has no pipes")
    with child.stdin:
        child.stdin.write(work)
    return child.stdout
