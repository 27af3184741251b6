# SPDX-License-Identifier: MIT
"""Pictures of data and results. Each is SVG text that a notebook shows inline, with a `save`.

>>> from .. import read_table
>>> scatter_plot(read_table("data/iris.csv"), regions=True)[:4]
'<svg'
"""

from .charts import evaluation_plot, fit_plot, scatter_plot, tuning_plot
from .svg import SVG
from .terminal import scatter_text

__all__ = ["SVG", "evaluation_plot", "fit_plot", "scatter_plot", "scatter_text", "tuning_plot"]
