# SPDX-License-Identifier: MIT
"""The commands `plot`, `sample`, `export` and `bundle`."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from itertools import chain

from ..estimators.neighbors import KNN
from ..model.model import Model
from ..tables import samples
from . import console
from .flags import given, refuse
from .inputs import model_and_data


def plot(arguments: Namespace) -> None:
    """Draw two features, with the rows marked by class."""
    from shutil import get_terminal_size

    from ..plots import fit_plot, scatter_plot, scatter_text

    model, data = model_and_data(arguments)
    axes = given(arguments, "x", "y")
    regions = model if arguments.regions or arguments.formula else False
    if arguments.output and arguments.formula and not arguments.regions:
        fit_plot(model.fit(data), data).save(arguments.output)
    elif arguments.output:
        scatter_plot(data, **axes, regions=regions).save(arguments.output)
    else:
        plain = os.getenv("NO_COLOR") or os.getenv("TERM", "dumb") == "dumb"
        colour = sys.stdout.isatty() and not plain
        print(scatter_text(data, **axes, regions=regions, size=get_terminal_size(), colour=colour))


def sample(arguments: Namespace) -> None:
    """Write synthetic data as CSV."""
    settings = given(arguments, "rows", "seed", "bias", "variance")
    rows: Iterator[Sequence[object]]
    if arguments.kind == "dating":
        refuse(arguments, ("bias", "variance"), "is for sample line")
        rows = chain([samples.DATING_COLUMNS], samples.dating(**settings))
    else:
        rows = chain([samples.LINE_COLUMNS], samples.line(**settings))
    sys.stdout.writelines(",".join(map(str, row)) + "\n" for row in rows)


def export(arguments: Namespace) -> None:
    """Write a model as one plain Python file."""
    from ..model.export import export as write_export

    model = Model.load(arguments.model)
    write_export(model, arguments.output)
    notes = [f"wrote {arguments.output}"]
    if isinstance(model.estimator, KNN):
        rows = len(model.training_)
        notes.append(f"it holds all {rows:,} training rows, so share it only as you would the data")
    console.note(arguments, notes)


def bundle(arguments: Namespace) -> None:
    """Write pyknn, or a model, as one runnable file."""
    from ..model.bundle import bundle as write_bundle

    write_bundle(arguments.output, Model.load(arguments.model) if arguments.model else None)
    console.note(arguments, [f"wrote {arguments.output}; try: python3 {arguments.output} --help"])
