# SPDX-License-Identifier: MIT
"""Cross-validation, and the sweep over k. Everything is fitted afresh for each fold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import Any

from ..estimators import tuning
from ..estimators.base import Predictor, State
from ..estimators.duplicates import Groups
from ..model.dataset import Data, Dataset, Schema, prepare_like
from ..model.model import Model, naming_rows
from ..model.schema import ColumnNames, Feature
from ..support.checks import check_choice, check_count
from ..support.errors import DataError, UsageError
from ..support.processes import Executor, Jobs, parallel_map
from ..support.sequences import extent, take
from ..support.text import count_of
from ..tables.kinds import NUMBER
from ..tables.table import Table
from .results import Evaluation
from .splits import count_held, deal, deck, groups_in, hold_out, in_order_of_date, latest, others

FOLDS = 5
LATEST = 0.2  # the share to test on, when the rows are in order of date


def cross_validate(
    model: Model | Predictor,
    data: Data,
    target: Any = None,
    *,
    folds: int | None = None,
    holdout: float | None = None,
    last: float | None = None,
    leave_one_out: bool = False,
    test: Data | None = None,
    shuffle: bool = True,
    seed: int = 0,
    features: ColumnNames = None,
    ignore: ColumnNames = None,
    categorical: ColumnNames = None,
    jobs: Jobs = 1,
    executor: Executor | None = None,
) -> Evaluation:
    """Test a model on rows that it was not fitted to. The model that you pass is not changed.

    Give a `Model`, a table and its target column; or an estimator, points and their answers.
    It uses 5 stratified `folds`, or the `last` fifth of rows that are in order of date, unless
    you ask for a `holdout` fraction, `leave_one_out`, or a separate `test` table.

    >>> from .. import KNNClassifier
    >>> cross_validate(KNNClassifier(k=1), [[0], [1], [8], [9]], "aabb", folds=2).accuracy
    1.0
    """
    if [holdout, last, test, leave_one_out or None].count(None) < 3:
        raise UsageError("choose only one of holdout, last, leave_one_out and test")
    model, rows = _prepare(
        model, data, target, jobs, features=features, ignore=ignore, categorical=categorical
    )
    if test is not None:
        testing = prepare_like(test, rows.schema, rows.answers)
        _check_labels(rows, testing)
        predicted, fit = _fit_and_predict(model, rows, testing, executor)
        return Evaluation(rows, testing, predicted, f"from {testing.source}", [fit])
    if leave_one_out:
        return _leave_one_out(model, rows, jobs, executor)
    tests, how = choose_tests(rows, folds, holdout, last, seed if shuffle else None)
    by_row, fits = _run(model, rows, tests, jobs, executor)
    tested = sorted(by_row)
    testing = rows.take(tested) if len(tests) == 1 else rows
    learnt = take(rows.answers, others(tested, len(rows.answers)))
    return Evaluation(rows, testing, list(take(by_row, tested)), how, fits, learnt)


def choose_tests(
    rows: Dataset, folds: int | None, holdout: float | None, last: float | None, seed: int | None
) -> tuple[Groups, str]:
    """Return the rows to test in each turn, and some words to say which they are."""
    order = "in file order" if seed is None else f"seed {seed}"
    if holdout is not None:
        first = range(count_held(holdout, len(rows.answers)))
        held = first if seed is None else hold_out(deck(rows, seed), holdout)
        return [held or first], f"held out, {order}"
    if last is not None:
        return [latest(rows, last)], f"the last {last:.0%}"
    if folds is None and in_order_of_date(rows):
        how = f"the last {LATEST:.0%}, as the rows are in order of date (--folds overrules this)"
        return [latest(rows, LATEST)], how
    tests = deal(deck(rows, seed), FOLDS if folds is None else folds)
    return tests, f"in {len(tests)} folds, {order}"


def _check_labels(training: Dataset, testing: Dataset) -> None:
    """Refuse a test whose labels are mostly spelt in another way."""
    new = Evaluation(training, testing, testing.answers).unseen
    if 2 * len(new) > len(testing.answers):
        known = set(map(str, training.answers))
        alike = max(sorted(known), key=lambda label: len(set(label) & set(str(new[0]))))
        raise DataError(
            f"{count_of(len(new), 'row')} of {testing.source} have labels that training never "
            f"saw: it has {new[0]!r}, where {training.source} has {alike!r}"
        )


def _leave_one_out(
    model: Model, rows: Dataset, jobs: Jobs, executor: Executor | None
) -> Evaluation:
    """One fit of k-NN serves every row, but for those that alone shape a column."""
    groups = refits = groups_in(rows)
    by_row: dict[int, Any] = {}
    knn = model.estimator
    if knn._uses_distances and model.scale != "learned":
        if "auto" in (knn.k, knn.weights):
            raise UsageError("that would score auto on the rows that chose it: use folds")
        model.fit(rows)
        ks, everyone = range(knn.k_, knn.k_ + 1), range(len(rows.answers))
        by_k = tuning.left_out(knn, groups, ks, [knn.weights], executor, everyone)
        by_row = dict(enumerate(chain(*by_k)))
        refits = _lone_groups(model, groups)
    refitted, fits = _run(model, rows, refits, jobs, executor)
    predicted = take(by_row | refitted, range(len(rows.answers)))
    fits = [_facts(model)] if by_row else fits
    return Evaluation(rows, rows, list(predicted), "each left out in turn", fits)


def _lone_groups(model: Model, groups: Groups) -> Groups:
    """Find the groups that alone hold a category, or the lowest or highest value of a column."""
    lone = set()
    firsts = [group[0] for group in groups]
    for column, is_category in zip(model._points.columns, model._points.mismatch):
        values = take(column, firsts)
        counts = Counter(values)
        shaping = counts if is_category else extent(values) if model.scale != "none" else ()
        lone |= {values.index(value) for value in shaping if counts[value] == 1}
    return take(groups, sorted(lone))


def _run(
    model: Model, rows: Dataset, tests: Groups, jobs: Jobs, executor: Executor | None
) -> tuple[Any, list[State]]:
    """Return the prediction for each row tested, and the facts of each fit.

    Plain k-NN spends its time on queries, so it shares those out. Descent shares out whole folds.
    """
    if (model.estimator._uses_distances and model.scale != "learned") or len(tests) == 1:
        outcomes = [_fold(model, rows, executor, held) for held in tests]
    else:
        outcomes = parallel_map(partial(_fold, model, rows, None), tests, jobs, executor)
    by_row = {}
    for held, (predicted, _) in zip(tests, outcomes):
        by_row.update(dict(zip(held, predicted)))
    return by_row, [fit for _, fit in outcomes]


def _fold(
    model: Model, rows: Dataset, executor: Executor | None, held: Sequence[int]
) -> tuple[list[Any], State]:
    training = rows.take(others(held, len(rows.answers)))
    return _fit_and_predict(model, training, rows.take(held), executor)


def _fit_and_predict(
    model: Model, training: Dataset, testing: Dataset, executor: Executor | None
) -> tuple[list[Any], State]:
    model = model.clone().fit(training)
    with naming_rows(testing):
        return model.estimator.predict(model._encode(testing.columns), executor), _facts(model)


def _facts(model: Model) -> State:
    fitted = vars(model.estimator)
    return {name: fitted[f"{name}_"] for name in ("k", "converged") if f"{name}_" in fitted}


def tune_k(
    model: Model | Predictor,
    data: Data,
    target: Any = None,
    *,
    max_k: int = tuning.MAX_K,
    features: ColumnNames = None,
    ignore: ColumnNames = None,
    categorical: ColumnNames = None,
    jobs: Jobs = 1,
    executor: Executor | None = None,
) -> tuning.Tuning:
    """Score every k up to `max_k` by leave-one-out, from one search for each row.

    The first three arguments are those of `cross_validate`.

    >>> from .. import KNNClassifier
    >>> tune_k(KNNClassifier(), [[0], [1], [8], [9]], "aabb").scores
    {1: 1.0, 2: 1.0, 3: 0.0}
    """
    model, rows = _prepare(
        model, data, target, jobs, features=features, ignore=ignore, categorical=categorical
    )
    if not model.estimator._uses_distances:
        raise UsageError("only k-NN has a k to tune")
    check_choice("weights", model.estimator.weights, tuning.WEIGHTS)
    # A learned scale has seen answers. It learns from half of the rows, and the rest are scored.
    scored = hold_out(deck(rows, 0), 0.5) if model.scale == "learned" else []
    training = rows.take(others(scored, len(rows.answers))) if scored else rows
    fitted = model.clone(k=1, weights="uniform").fit(training)
    knn = fitted.estimator
    if scored:
        knn.fit(fitted._encode(rows.columns), rows.answers)
    knn.set_params(weights=model.estimator.weights)
    return tuning.tune(knn, 1, check_count("max_k", max_k), executor, scored)


def _prepare(
    model: Model | Predictor, data: Any, target: Any, jobs: Jobs, **columns: ColumnNames
) -> tuple[Model, Dataset]:
    """Return a fresh model and a data set, from either kind of argument."""
    named = target is None or isinstance(target, (str, int))
    is_table = isinstance(data, (Table, Dataset)) or (isinstance(model, Model) and named)
    model = model if isinstance(model, Model) else Model(model, scale="none")
    model = model.clone() if jobs == 1 else model.clone(jobs=jobs)
    if is_table or target is None:
        return model, model._prepare(data, model.task, target, **columns)
    answers = model.estimator._check_answers(target)
    points = model.estimator._check_training(data, answers)
    features = [Feature(f"column{place + 1}", place, NUMBER) for place in range(points.width + 1)]
    schema = Schema(features[:-1], features[-1], model.task, len(features))
    origins = [f"row {row}" for row in range(len(points))]
    return model, Dataset(schema, points.columns, answers, origins, "the points")
