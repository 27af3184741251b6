# SPDX-License-Identifier: MIT
"""Cross-validation, and tuning k. The whole model, scaler included, is refitted for each fold."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from ..estimators.base import Predictor
from ..estimators.groups import Groups
from ..estimators.neighbors import KNN
from ..estimators.tuning import MAX_K, Tuning, leave_one_out, tune
from ..model.dataset import Data, Dataset
from ..model.features import ColumnName, ColumnNames
from ..model.model import Model
from ..model.preparation import ColumnChoice, Group, prepare, prepare_like
from ..model.related_rows import relations_in
from ..support.checks import Rows, as_labels, check_count, check_pairs
from ..support.errors import DataError, UsageError
from ..support.processes import Executor, Jobs, parallel_map
from ..support.sequences import extent, other_rows, take
from ..support.text import count_of
from ..tables.columns import Column, Values
from ..tables.kinds import NUMBER
from ..tables.table import Table
from .results import Evaluation
from .splits import Split, choose_test_rows, draw_rows


class FoldResult(NamedTuple):
    """The predictions of one fit, its k if it is k-NN, and whether it converged."""

    predicted: Values
    k: int
    converged: bool


def cross_validate(
    model: Model | Predictor,
    data: Data | Rows,
    target: ColumnName | Iterable[object] | None = None,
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
    group: Group | Iterable[object] = None,
    jobs: Jobs = 1,
    executor: Executor | None = None,
) -> Evaluation:
    """Test a model on rows that it was not fitted to. The model that you pass is not changed.

    Give a `Model`, a table and its target column; or an estimator, points and their targets.
    The default is 5 stratified folds, or the last fifth of rows that are in time order.

    folds          Test every row once, in this many folds, shuffled by `seed`.
    holdout        Test this fraction of the rows: a random sample, or without `shuffle`, the first.
    last           Test this fraction of the rows: the latest by date, or else the last.
    leave_one_out  Test each row against all the others.
    test           Test the rows of this separate table.
    group          Keep rows together if they agree in this column; for points, give each row's
                   id. By default a repeating id does that, unless `group` is False.

    >>> from .. import KNNClassifier
    >>> cross_validate(KNNClassifier(k=1), [[0], [1], [8], [9]], "aabb", folds=2).accuracy
    1.0
    """
    model, rows = _model_and_rows(model, data, target, features, ignore, categorical, group, jobs)
    split = Split(folds, holdout, last, leave_one_out, test, shuffle, seed)
    return evaluate(model, rows, split, jobs, executor)


def evaluate(
    model: Model, data: Dataset, split: Split, jobs: Jobs, executor: Executor | None = None
) -> Evaluation:
    """Do `cross_validate` on a data set that has been prepared."""
    choices = [split.holdout, split.last, split.test, split.leave_one_out or None]
    if sum(choice is not None for choice in choices) > 1:
        raise UsageError("choose only one of holdout, last, leave_one_out and test")
    testing, training_targets = data, data.targets
    if split.test is not None:
        testing = prepare_like(split.test, data)
        _check_labels(data, testing)
        results = [_fit_and_predict(model, data, testing, executor)]
        predicted, how = results[0].predicted, f"from {testing.source}"
    else:
        folds, how = choose_test_rows(data, split)
        run = _leave_one_out if split.leave_one_out else _run_folds
        by_row, results = run(model, data, folds, jobs, executor)
        tested = sorted(by_row)
        predicted = take(by_row, tested)
        if len(tested) < len(data):
            testing = data.take(tested)
            training_targets = take(data.targets, other_rows(tested, len(data)))
    ks = [result.k for result in results if result.k]
    converged = all(result.converged for result in results)
    is_by_time = data.is_time_series and not (split.folds or split.holdout or split.leave_one_out)
    group = None if is_by_time else data.group
    return Evaluation(data, testing, list(predicted), training_targets, how, group, ks, converged)


def _check_labels(training: Dataset, testing: Dataset) -> None:
    """Refuse a test whose labels are mostly new: the two files probably spell them differently."""
    known = set(training.targets)
    new = [label for label in testing.targets if label not in known]
    if training.task == "classify" and 2 * len(new) > len(testing):
        from difflib import get_close_matches  # Only this error needs the slow import.

        [similar] = get_close_matches(str(new[0]), map(str, known), n=1, cutoff=0)
        raise DataError(
            f"{count_of(len(new), 'row')} of {testing.source} have labels that training never "
            f"saw: it has {new[0]!r}, where {training.source} has {similar!r}"
        )


def _leave_one_out(
    model: Model, data: Dataset, groups: Groups, jobs: Jobs, executor: Executor | None
) -> tuple[dict[int, object], list[FoldResult]]:
    """Do `_run_folds` with each group as a fold. k-NN can do nearly all from a single fit."""
    knn = model.estimator
    if not isinstance(knn, KNN) or model.scale == "learned":
        return _run_folds(model, data, groups, jobs, executor)
    if "auto" in (knn.k, knn.weights):
        raise UsageError("that would score auto on the rows that chose it: use folds")
    model.fit(data)
    trials = [(knn.weights_, knn.k_)]
    by_trial = leave_one_out(knn.fit_, groups, trials, range(len(data)), knn.jobs, executor)
    predicted = list(chain(*by_trial))
    refitted, _ = _run_folds(model, data, _groups_that_affect_scaling(model, groups), 1, executor)
    return dict(enumerate(predicted)) | refitted, [FoldResult(predicted, knn.k_, True)]


def _groups_that_affect_scaling(model: Model, groups: Groups) -> Groups:
    """Find the groups that alone hold a category, or the lowest or highest value of a column.

    Leaving one of them out changes the encoding or the scaling, so it needs a fit of its own.
    """
    affecting: set[int] = set()
    group_of = {row: index for index, group in enumerate(groups) for row in group}
    for feature, column in zip(model.training_.features, model.points_.columns):
        holders = defaultdict(set)
        for row, value in enumerate(column):
            holders[value].add(group_of[row])
        extremes = extent(column) if model.scale != "none" else ()
        for value in holders if feature.categorical else extremes:
            if len(holders[value]) == 1:
                affecting |= holders[value]
    return take(groups, sorted(affecting))


def _run_folds(
    model: Model, data: Dataset, folds: Groups, jobs: Jobs, executor: Executor | None
) -> tuple[dict[int, object], list[FoldResult]]:
    """Test each fold on a fit to the other rows. Return the predictions by row, and the results.

    Plain k-NN spends its time on queries, so processes share those. Otherwise they share the folds.
    """
    if (isinstance(model.estimator, KNN) and model.scale != "learned") or len(folds) == 1:
        results = [_run_fold(model, data, executor, fold) for fold in folds]
    else:
        results = parallel_map(partial(_run_fold, model, data, None), folds, jobs, executor)
    predicted = chain(*[result.predicted for result in results])
    return dict(zip(chain(*folds), predicted)), results


def _run_fold(
    model: Model, data: Dataset, executor: Executor | None, fold: Sequence[int]
) -> FoldResult:
    training = data.take(other_rows(fold, len(data)))
    return _fit_and_predict(model, training, data.take(fold), executor)


def _fit_and_predict(
    model: Model, training: Dataset, testing: Dataset, executor: Executor | None
) -> FoldResult:
    model = model.clone().fit(training)
    k = getattr(model.estimator, "k_", 0)
    converged = getattr(model.estimator, "converged_", True)
    return FoldResult(model.predict(testing, executor), k, converged)


def tune_k(
    model: Model | Predictor,
    data: Data | Rows,
    target: ColumnName | Iterable[object] | None = None,
    *,
    max_k: int = MAX_K,
    features: ColumnNames = None,
    ignore: ColumnNames = None,
    categorical: ColumnNames = None,
    group: Group | Iterable[object] = None,
    jobs: Jobs = 1,
    executor: Executor | None = None,
) -> Tuning:
    """Score every k up to `max_k` by leave-one-out cross-validation.

    The first three arguments are those of `cross_validate`.

    >>> from .. import KNNClassifier
    >>> tune_k(KNNClassifier(), [[0], [1], [8], [9]], "aabb").scores
    {1: 1.0, 2: 1.0, 3: 0.0}
    """
    model, rows = _model_and_rows(model, data, target, features, ignore, categorical, group, jobs)
    knn = model.estimator
    if not isinstance(knn, KNN):
        raise UsageError("only k-NN has a k to tune")
    relations = relations_in(rows)
    scored: Sequence[int] = range(len(rows))
    if model.scale == "learned":
        # A learned scale sees targets, so it must not learn from the rows that are scored.
        scored = relations.latest or draw_rows(rows, 0.5, seed=0) or scored
        model.fit_preprocessing(rows.take(other_rows(scored, len(rows)) or scored))
    else:
        model.fit_preprocessing(rows)
    fit = knn.clone(k="auto").learn(model.encode(rows), knn.check_targets(rows.targets), None)
    ks = range(1, check_count("max_k", max_k) + 1)
    return tune(fit, ks, relations, scored, knn.jobs, executor)


def _model_and_rows(
    model: Model | Predictor,
    data: Any,
    target: Any,
    features: ColumnNames,
    ignore: ColumnNames,
    categorical: ColumnNames,
    group: Any,
    jobs: Jobs,
) -> tuple[Model, Dataset]:
    """Return an unfitted model and a data set, from a table or from points and their targets."""
    names_a_column = isinstance(model, Model) and isinstance(target, (str, int))
    if not isinstance(model, Model):
        model = Model(model, scale="none")
    model = with_jobs(model, jobs)
    if target is None or names_a_column or isinstance(data, (Table, Dataset)):
        choice = ColumnChoice(target, features, ignore, categorical, model.task, group)
        return model, prepare(data, choice, model.estimator)
    targets = model.estimator.check_targets(target)
    points = model.estimator.check_training(data, targets)
    columns = [
        Column(f"column{position + 1}", position, NUMBER, values)
        for position, values in enumerate([*points.columns, targets])
    ]
    origins = [f"row {row}" for row in range(len(points))]
    rows = Dataset(columns[:-1], columns[-1], model.task, "the points", origins, len(columns))
    if group is not None and group is not False:
        rows.group, rows.ids = "group", as_labels(group)
        check_pairs(points, rows.ids, "group ids")
    return model, rows


def with_jobs(model: Model, jobs: Jobs) -> Model:
    """Return an unfitted copy of a model. If `jobs` was given, k-NN uses so many processes."""
    estimator = model.estimator.clone()
    return Model(estimator if jobs == 1 else estimator.adopt(jobs=jobs), model.scale)
