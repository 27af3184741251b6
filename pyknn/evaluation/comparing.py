# SPDX-License-Identifier: MIT
"""Model selection: score several kinds of model on one split, and rank them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from math import sqrt
from operator import sub
from typing import Any, Literal, NamedTuple

from ..core.knn import with_tolerance
from ..core.scaling import z_score
from ..estimators.base import JSON, Task
from ..estimators.catalog import KNN_KINDS, new_predictor
from ..estimators.voting import Ties, Weights
from ..model.dataset import Data, Dataset
from ..model.encoder import Encoder
from ..model.features import ColumnName, ColumnNames
from ..model.model import Model, Scale
from ..model.preparation import ColumnChoice, Group, prepare
from ..model.related_rows import TEST_SHARE
from ..search.index import EngineName
from ..search.metrics import MetricName
from ..support.errors import DataError, FitError, UsageError, option
from ..support.processes import Jobs
from .results import Evaluation
from .splits import FOLDS, Split
from .validation import evaluate, with_jobs

# With more rows than this, one hold-out ranks the models as reliably as folds would.
MOST_ROWS_FOR_FOLDS = 3000
# The name of the baseline model, which predicts the commonest class or the mean.
BASELINE = "always guessing"
# A linear model is skipped if `_check_work` estimates more work than this: several seconds' worth.
MOST_WORK = 8e6


class Candidate(NamedTuple):
    """An unfitted model and its test results. If it could not be tested, `problem` says why."""

    name: str
    settings: JSON  # These are named as the keywords of `compare` are.
    model: Model
    # This is None only if there is a problem. `Any` spares other callers a check for that.
    evaluation: Evaluation | Any = None
    problem: str = ""


def compare(
    table: Data,
    target: ColumnName | None = None,
    *,
    features: ColumnNames = None,
    ignore: ColumnNames = None,
    categorical: ColumnNames = None,
    group: Group = None,
    task: Task | None = None,
    folds: int | None = None,
    holdout: float | None = None,
    last: float | None = None,
    leave_one_out: bool = False,
    test: Data | None = None,
    shuffle: bool = True,
    seed: int = 0,
    jobs: Jobs = 1,
    method: Literal["knn", "linear", "logistic"] | None = None,
    scale: Scale | None = None,
    k: int | Literal["auto"] | None = None,
    metric: MetricName | None = None,
    weights: Weights | None = None,
    ties: Ties | None = None,
    engine: EngineName | None = None,
    balance: bool | None = None,
    degree: int | None = None,
    l2: float | None = None,
    intercept: bool | None = None,
    learning_rate: float | None = None,
    iterations: int | None = None,
) -> list[Candidate]:
    """Return the candidates, best first. Where scores cannot be told apart, the simpler wins.

    The keywords up to `jobs` are those of `cross_validate`, and `task`. `method` tries only that
    kind of model. The rest are settings, which are kept in every model that has them.

    >>> rows = [[x, x * x + x % 2 / 2] for x in range(30)]
    >>> compare(rows)[0].settings
    {'method': 'linear', 'degree': 2}
    """
    settings: JSON = dict(
        scale=scale,
        k=k,
        metric=metric,
        weights=weights,
        ties=ties,
        engine=engine,
        balance=balance,
        degree=degree,
        l2=l2,
        intercept=intercept,
        learning_rate=learning_rate,
        iterations=iterations,
    )
    fixed = {name: value for name, value in settings.items() if value is not None}
    data = prepare(table, ColumnChoice(target, features, ignore, categorical, task, group))
    is_default = not (folds or holdout or last or leave_one_out or data.is_time_series)
    chosen: JSON = {}  # This records a split that is chosen here, so that it can be repeated.
    if is_default and test is None and len(data) > MOST_ROWS_FOR_FOLDS:
        holdout = chosen["holdout"] = TEST_SHARE
    split = Split(folds, holdout, last, leave_one_out, test, shuffle, seed)
    fit_count = 1 if chosen else folds or FOLDS

    tested, failed = [], []
    for name, own in _settings_to_try(data.task, method, fixed).items():
        estimator = new_predictor(own.get("method", KNN_KINDS[data.task]), **own)
        model = Model(estimator, own.get("scale", "minmax"))
        try:
            if method is None:
                _check_work(model, data, fit_count)
            is_tuned = "auto" in (own.get("k"), own.get("weights"))
            # With a learned scale, every left-out row gets a fit of its own, which chooses its k.
            if leave_one_out and is_tuned and model.scale != "learned":
                raise DataError("leave-one-out cannot score a k that leave-one-out chose")
            evaluation = evaluate(with_jobs(model, jobs), data, split, jobs)
            if not evaluation.converged:
                raise FitError("it did not converge")
            tested.append(Candidate(name, own | chosen, model, evaluation))
        except (DataError, FitError) as error:  # A bad setting is not caught, and stops everything.
            if name == BASELINE:  # If even the baseline fails, the fault is in the split.
                raise
            failed.append(Candidate(name, own, model, None, str(error)))
    return _rank(tested, bool(balance)) + failed


def _settings_to_try(task: Task, method: str | None, fixed: JSON) -> dict[str, JSON]:
    """Return each candidate's settings under its name, the simplest first.

    The user's `fixed` settings replace a candidate's own, in every model that has them.
    """
    linear = "logistic" if task == "classify" else "linear"
    plans: dict[str, JSON] = {
        "k-NN": {},
        linear: {"method": linear},
        f"{linear}, degree 2": {"method": linear, "degree": 2},
        "tuned k-NN": {"scale": "learned", "k": "auto", "weights": "auto"},
    }
    if method not in (None, "knn", linear):
        raise UsageError(f"{method} cannot be used to {task}")
    # The blank scale makes all the rows tie, so they all vote, whatever the query is.
    candidates = {BASELINE: {"scale": "blank", "k": 1} | _only(fixed, ["balance"])}
    for name, settings in plans.items():
        if "method" in settings:
            settings |= _only(fixed, new_predictor(linear).get_params())
        else:
            settings |= _only(fixed, [*new_predictor(KNN_KINDS[task]).get_params(), "scale"])
        if method in (None, settings.get("method", "knn")) and settings not in candidates.values():
            candidates[name] = settings
    return candidates


def _only(settings: JSON, names: Iterable[str]) -> JSON:
    """Return those of the settings that are named."""
    return {name: settings[name] for name in names if name in settings}


def _check_work(model: Model, data: Dataset, fits: int) -> None:
    """Refuse linear or logistic fits whose work, rows times equations times terms, is too much."""
    degree = getattr(model.estimator, "degree", 0)
    if not degree:
        return
    terms = len(Encoder(data.features).one_hot_names()) * degree
    classes = len(set(data.targets)) if data.task == "classify" else 1
    equations = classes if classes > 2 else 1
    # Each row has a fixed cost of about 20 terms, and the Hessian adds 1% for every term.
    work_per_row = (terms + 20) * (1 + terms / 100)
    if fits * len(data) * equations * work_per_row > MOST_WORK:
        raise DataError(
            f"too costly; say {option('method', model.estimator.kind)} to try it anyway"
        )


def _rank(candidates: list[Candidate], balance: bool) -> list[Candidate]:
    """Rank by the one-standard-error rule, comparing the losses of two models row by row.

    Take the simplest model that is within one standard error of the best, and repeat on the rest.
    """
    remaining = [(each, _losses(each.evaluation, balance)) for each in candidates]
    ranked: list[Candidate] = []
    while remaining:
        best = min([losses for _, losses in remaining], key=sum)
        for position, (candidate, losses) in enumerate(remaining):
            # `z_score` returns the mean and the standard deviation that define a z-score.
            excess, deviation = z_score(list(map(sub, losses, best)))
            standard_error = deviation / sqrt(max(1, len(best) - 1))
            if excess <= with_tolerance(standard_error):
                ranked.append(candidate)
                del remaining[position]
                break
    return ranked


def _losses(result: Evaluation, balance: bool) -> list[float]:
    """Return each row's loss: its squared error, or 1 if its label was wrong."""
    pairs = zip(result.actual, result.predicted)
    if result.task == "regress":
        # Errors are capped, so that their squares cannot overflow.
        return [min(1e150, abs(actual - predicted)) ** 2 for actual, predicted in pairs]
    if balance:
        sizes = Counter(result.actual)
        return [(actual != predicted) / sizes[actual] for actual, predicted in pairs]
    return [actual != predicted for actual, predicted in pairs]
