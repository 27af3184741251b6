# SPDX-License-Identifier: MIT
"""The command line: the only code that prints. Each command is a few calls of the library."""

from __future__ import annotations

import gc
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from .. import progress
from ..errors import Error, UsageError
from ..model import Model
from . import console
from .arguments import COMMANDS, parse
from .inputs import protect_inputs


def main(argv: Sequence[str] | None = None, model: Model | None = None) -> int:
    """Run one command and return its exit status. With a `model`, the command is `predict`."""
    collecting = gc.isenabled()
    gc.disable()  # we make millions of small tuples and no cycles: sweeping them is waste
    try:
        console.prepare()
        arguments = parse(argv, model)
        protect_inputs(arguments)
        progress.listener.set(None if arguments.quiet else console.status)
        module = import_module(f".{COMMANDS[arguments.command].module}", __package__)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "the fit has not converged")  # reports say so
            getattr(module, arguments.command)(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has all it wants, as with `| head`
        with suppress(OSError, ValueError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    except Error as error:
        return _fail(f"error: {error}", 2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        return _fail(f"error: {error.filename or 'output'}: {error.strerror or error}", 1)
    except MemoryError:
        return _fail("error: there is not enough memory for this job", 1)
    finally:
        console.clear()
        progress.listener.set(None)
        if collecting:
            gc.enable()
    return 0


def _fail(message: str, status: int) -> int:
    console.tell(f"pyknn: {message}")
    return status
