# SPDX-License-Identifier: MIT
"""Write a file atomically: afterwards it is either completely new or untouched."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, Union

Path = Union[str, "os.PathLike[str]"]


@contextmanager
def replacing(path: Path, executable: bool = False) -> Iterator[BinaryIO]:
    """Write to a temporary file beside `path`, and rename it to `path` only if all goes well."""
    # Devices, pipes and standard streams cannot be replaced by renaming, so append to them.
    is_stream = os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    if is_stream or (os.path.exists(path) and not os.path.isfile(path)):
        with open(path, "ab") as device:
            yield device
        return
    real = os.path.realpath(path)
    partial = os.path.join(os.path.dirname(real), f".{os.urandom(6).hex()}.partial")
    try:
        mode = 0o777 if executable else 0o666
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if os.path.exists(real):
                os.chmod(partial, os.stat(real).st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(partial, real)
    except OSError as error:
        if error.filename in (partial, None):
            error.filename = os.fspath(path)
        raise
    finally:
        with suppress(OSError):
            os.remove(partial)
