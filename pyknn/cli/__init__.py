# SPDX-License-Identifier: MIT
"""The command line: the only code that prints. Each command is a few calls of the library."""

from __future__ import annotations

import errno
import gc
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from importlib import import_module

from ..model.model import Model
from ..support.errors import ConvergenceWarning, Error, UsageError, option_writer
from ..support.progress import listener
from . import console
from .arguments import COMMANDS, parse
from .flags import as_flag
from .inputs import protect_inputs


def main(argv: Sequence[str] | None = None, model: Model | None = None) -> int:
    """Run one command and return its exit status. With a `model`, the command is `predict`."""
    console.configure()
    try:
        with ExitStack() as cleanup:
            _run(argv, model, cleanup)
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    except Error as error:
        return _fail(f"error: {error}", 2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        return _fail("error: there is not enough memory for this job", 1)
    except OSError as error:
        if not error.filename:
            console.discard(sys.stdout)
        # A closed pipe, as after `| head`, is not an error. Windows reports it as EINVAL.
        if error.errno != errno.EPIPE and (error.errno != errno.EINVAL or error.filename):
            problem = error.strerror or "it is closed"
            return _fail(f"error: {error.filename or 'output'}: {problem}", 1)
    return 0


def _run(argv: Sequence[str] | None, model: Model | None, cleanup: ExitStack) -> None:
    """Set the process up for one command, in ways that `cleanup` undoes."""
    # A job makes millions of small tuples and no reference cycles, so collecting only wastes time.
    if gc.isenabled():
        gc.disable()
        cleanup.callback(gc.enable)
    # Turn SIGTERM into an exception, so that half-written files are removed.
    with suppress(ValueError):
        usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        cleanup.callback(signal.signal, signal.SIGTERM, usual)
    cleanup.enter_context(warnings.catch_warnings())
    warnings.simplefilter("ignore", ConvergenceWarning)  # The reports give their own warning.
    cleanup.callback(sys.stdout.flush)
    cleanup.callback(console.status, "")
    cleanup.callback(option_writer.reset, option_writer.set(as_flag))
    arguments = parse(argv, model)
    protect_inputs(arguments)
    cleanup.callback(listener.reset, listener.set(len if arguments.quiet else console.status))
    module = import_module(f".{COMMANDS[arguments.command].module}", __package__)
    getattr(module, arguments.command)(arguments)


def _fail(message: str, status: int) -> int:
    console.tell(f"pyknn: {message}")
    return status
