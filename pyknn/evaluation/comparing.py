# SPDX-License-Identifier: MIT
"""Score several kinds of model on one split, and rank them."""

from __future__ import annotations

from collections import Counter
from functools import partial
from itertools import chain
from math import sqrt
from typing import Any, Callable, NamedTuple

from ..core.scaling import z_score
from ..estimators.base import State
from ..estimators.catalog import PREDICTORS, find
from ..model.dataset import Data, Dataset, prepare
from ..model.encoder import Encoder
from ..model.model import Model
from ..model.schema import ColumnName
from ..support.errors import DataError, Error, FitError, UsageError
from ..support.processes import count_processes, parallel_map
from ..support.progress import listener
from .results import Evaluation
from .splits import in_order_of_date
from .validation import FOLDS, cross_validate

LARGE = 3000  # rows, past which one hold-out is as telling as folds
HOLDOUT = 0.2
GUESSING = "always guessing"
MOST_WORK = 8e6  # for descent, in rows times equations times terms: several seconds
COLUMNS = ("task", "features", "ignore", "categorical")
SPLITS = ("folds", "holdout", "last", "leave_one_out", "test")


class Candidate(NamedTuple):
    """A model that is not yet fitted, and its `evaluation`; or else the `problem` with it."""

    name: str
    settings: State  # named as the flags are
    model: Model
    evaluation: Any = None
    problem: str = ""


def compare(table: Data, target: ColumnName | None = None, **options: Any) -> list[Candidate]:
    """Return the candidates, best first. Where scores cannot be told apart, the simpler wins.

    `options` are those of `cross_validate`, `task`, `method`, and any settings to keep.

    >>> rows = [[x, x * x + x % 2 / 2] for x in range(30)]
    >>> compare(rows)[0].settings
    {'method': 'linear', 'degree': 2}
    """
    data = prepare(table, target=target, **{n: options.pop(n) for n in COLUMNS if n in options})
    split = {n: options.pop(n) for n in (*SPLITS, "shuffle", "seed", "jobs") if n in options}
    chosen: State = {}
    is_told = any(map(split.get, SPLITS))
    if len(data.answers) > LARGE and not is_told and not in_order_of_date(data):
        chosen = {"holdout": HOLDOUT}
    candidates = _candidates(data, options)
    attempt = partial(_attempt, data, split, chosen, may_skip="method" not in options)
    # With one hold-out there are no folds to share, so k-NN and descent run side by side.
    jobs = min(2, count_processes(split.get("jobs", 1))) if chosen else 1
    families: dict[bool, list[Candidate]] = {True: [], False: []}
    for candidate in candidates:
        families[candidate.model.estimator._uses_distances].append(candidate)
    outcomes = parallel_map(partial(parallel_map, attempt), list(families.values()), jobs)
    by_name = {outcome.name: outcome for outcome in chain(*outcomes)}
    candidates = [by_name[candidate.name] for candidate in candidates]
    tested = [candidate for candidate in candidates if candidate.evaluation]
    failed = [candidate for candidate in candidates if candidate.problem]
    return _rank(tested, bool(options.get("balance"))) + failed


def _attempt(
    data: Dataset, split: State, chosen: State, candidate: Candidate, may_skip: bool
) -> Candidate:
    """Give a candidate its evaluation, or its problem."""
    token = listener.set(partial(_report, listener.get(), candidate.name))
    try:
        if may_skip:
            _check_cost(candidate.model, data, 1 if chosen else split.get("folds", FOLDS))
        evaluation = cross_validate(candidate.model, data, **split, **chosen)
        if not evaluation.converged:
            raise FitError("it did not converge")
    except Error as error:
        if candidate.name == GUESSING:  # then the fault is in the split
            raise
        return candidate._replace(problem=str(error))
    finally:
        listener.reset(token)
    return candidate._replace(settings=candidate.settings | chosen, evaluation=evaluation)


def _report(listen: Callable[[str], object], name: str, line: str) -> None:
    listen(f"{name}: {line}")


def _candidates(data: Dataset, kept: State) -> list[Candidate]:
    """List the models to try, the simplest first."""
    classify = data.schema.task == "classify"
    knn = "knn classifier" if classify else "knn regressor"
    descent = "logistic" if classify else "linear"
    method = kept.get("method")
    tries: list[tuple[str, str, State]] = [
        (GUESSING, knn, {"scale": "blank", "k": 1}),
        ("k-NN", knn, {}),
        (descent, descent, {"method": descent}),
        (f"{descent}, degree 2", descent, {"method": descent, "degree": 2}),
        ("tuned k-NN", knn, {"scale": "learned", "k": "auto", "weights": "auto"}),
    ]
    candidates: list[Candidate] = []
    unused = set(kept) - {"method"}
    for name, kind, settings in tries:
        maker = find(PREDICTORS[kind])
        names = [*maker._setting_names(), "scale" if kind == knn else ""]
        unused -= set(names)
        if candidates and method not in (None, settings.get("method", "knn")):
            continue
        settings |= {n: kept[n] for n in (names if candidates else ["balance"]) if n in kept}
        estimator = maker(**{n: settings[n] for n in maker._setting_names() if n in settings})
        if all(settings != other.settings for other in candidates):
            model = Model(estimator, settings.get("scale", "minmax"))
            candidates.append(Candidate(name, settings, model))
    if unused or len(candidates) == 1:
        raise UsageError(f"{', '.join(unused) or method} cannot be used to {data.schema.task}")
    return candidates


def _check_cost(model: Model, data: Dataset, fits: int) -> None:
    if not model.estimator._uses_distances:
        terms = len(Encoder(data.schema.features, data.columns).names()) * model.estimator.degree
        classes = len(set(data.answers)) if model.task == "classify" else 1
        per_row = (terms + 20) * (1 + terms / 100)  # a fixed cost, the sums, and the bowls
        if fits * len(data.answers) * (classes if classes > 2 else 1) * per_row > MOST_WORK:
            raise DataError(f"too costly; say --method {model.estimator._name} to try it anyway")


def _rank(candidates: list[Candidate], balance: bool) -> list[Candidate]:
    """Again and again, take the simplest that is within a standard error of the best left."""
    losses = {candidate.name: _losses(candidate.evaluation, balance) for candidate in candidates}
    ranked: list[Candidate] = []
    while losses:
        best = min(losses.values(), key=sum)
        for candidate in [candidate for candidate in candidates if candidate.name in losses]:
            excess, deviation = z_score([a - b for a, b in zip(losses[candidate.name], best)])
            if excess <= deviation / sqrt(len(best)):
                ranked.append(candidate)
                del losses[candidate.name]
                break
    return ranked


def _losses(result: Evaluation, balance: bool) -> list[float]:
    """Return what each row cost: its squared error, or 1 if its label was wrong."""
    pairs = zip(result.actual, result.predicted)
    if result.task == "regress":
        return [min(1e150, abs(actual - predicted)) ** 2 for actual, predicted in pairs]
    if balance:
        sizes = Counter(result.actual)
        return [(actual != predicted) / sizes[actual] for actual, predicted in pairs]
    return [actual != predicted for actual, predicted in pairs]
