# SPDX-License-Identifier: MIT
"""Keep a column's cells, exactly as they were written, in little memory.

A list of strings takes about 60 bytes a cell. A packed column is one object instead: `bytes` if
every cell is a whole number from 0 to 255, and otherwise one string with NUL between the cells.
No cell can contain NUL, because files that contain it are refused.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Union

from ..support.sequences import take

# The cells of one column, or of some of its rows, as `pack_cells` returns them.
PackedCells = Union[bytes, str]

# The byte for each cell that can be packed as one. "007" is absent, so it keeps its zeros.
_BYTE_OF_CELL = {str(value): value for value in range(256)}
# The cell that each byte stands for.
_CELL_OF_BYTE = list(_BYTE_OF_CELL)


def pack_cells(cells: Sequence[str]) -> PackedCells:
    """Pack one or more cells.

    >>> pack_cells(["1", "255"]), pack_cells(["1.5", "red"])
    (b'\\x01\\xff', '1.5\\x00red')
    """
    try:
        return bytes(take(_BYTE_OF_CELL, cells))
    except KeyError:
        return "\0".join(cells)


def unpack_cells(packed: PackedCells) -> list[str]:
    """Return the cells that were packed."""
    return packed.split("\0") if isinstance(packed, str) else list(take(_CELL_OF_BYTE, packed))


def join_packed(parts: Sequence[PackedCells]) -> PackedCells:
    """Join the consecutive parts of one column.

    >>> join_packed([b"\\x01", b"\\x02"]), join_packed([b"\\x01", "300"])
    (b'\\x01\\x02', '1\\x00300')
    """
    as_bytes = [part for part in parts if isinstance(part, bytes)]
    if len(as_bytes) == len(parts):
        return b"".join(as_bytes)
    texts = [part if isinstance(part, str) else "\0".join(unpack_cells(part)) for part in parts]
    return "\0".join(texts)
