# SPDX-License-Identifier: MIT
"""Leave-one-out for a scaled model, without fitting everything again for each row.

Leaving a row out changes a min-max scaler only if that row alone holds a column's lowest or
highest value. So one index serves all other rows, and only those few get a scaler of their
own. They are also the rows that move the other scalers most.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from .neighborhood import Neighborhood
from .parallel import Executor
from .scaling import Scaler
from .search.scan import SLACK
from .vectors import Points, extent, take


def left_out(
    knn: Neighborhood,
    scaler: Scaler | None,
    unscaled: Points,
    rows: Sequence[int],
    ks: Sequence[int],
    executor: Executor | None = None,
) -> list[list[Any]]:
    """Predict some training rows from all the others, for several rising values of k."""
    predictions = knn.left_out(rows, ks, executor)
    extremes = defaultdict(list)
    for place, column in enumerate(unscaled.columns if scaler else ()):
        for value in set(extent(column)):
            if column.count(value) == 1 and not unscaled.categorical[place]:
                extremes[column.index(value)].append(place)
    for position, row in enumerate(rows):
        if scaler and row in extremes:
            fair = deepcopy(scaler)
            shrink = 0.0 if knn.metric == "cosine" or callable(knn.metric) else 1.0
            for place in extremes[row]:
                column = unscaled.columns[place]
                centre, spread = fair.measure([*column[:row], *column[row + 1 :]])
                fair.centres_[place], fair.spreads_[place] = centre, spread
                shrink = min(shrink, spread and scaler.spreads_[place] / spread)
            predictions[position] = _rescaled_sweep(knn, fair, shrink, unscaled, row, ks)
    return predictions


def _rescaled_sweep(
    knn: Neighborhood, scaler: Scaler, shrink: float, unscaled: Points, row: int, ks: Sequence[int]
) -> list[Any]:
    """Predict one row under another scaler, which shrinks no distance below `shrink` times.

    Rescale only its nearest rows, and take more until the rest are surely too far.
    """

    def rescaled(rows: Sequence[int]) -> Points:
        columns = [take(column, rows) for column in unscaled.columns]
        return scaler.scale(Points(columns=columns, categorical=unscaled.categorical))

    [query], count = rescaled([row]), ks[-1] if shrink else len(unscaled)
    local = knn.clone().set_params(k=ks[-1], engine="scan")
    while True:
        count = min(4 * count, len(unscaled))
        near = knn.neighbors(knn.points_.rows[row], count)
        others = sorted(neighbor.row for neighbor in near if neighbor.row != row)
        local.remember(rescaled(others), take(knn.answers_, others))
        reach = local.neighbors(query)[-1].distance * SLACK
        if count == len(unscaled) or reach < shrink * near[-1].distance:
            return local.sweep(query, ks)
