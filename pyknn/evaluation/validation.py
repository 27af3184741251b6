# SPDX-License-Identifier: MIT
"""Cross-validation, and the sweep over k. Everything is fitted afresh for each fold."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Any

from ..errors import UsageError
from ..leave_one_out import left_out
from ..model import Data, Model, Predictor, as_table
from ..neighborhood import MAX_K, Neighborhood, Tuning
from ..parallel import Executor, Jobs, spread
from ..tables.dataset import Dataset, Schema, prepare, prepare_like
from ..tables.schema import ColumnName, Feature
from ..tables.table import Table
from ..vectors import as_list, as_targets
from .results import Evaluation
from .splits import hold_out, others, stratified_folds

Columns = Iterable[ColumnName]
Outcome = tuple[list[Any], list[int], bool]  # predictions, the k if any, and whether it converged


def cross_validate(
    model: Model | Predictor,
    data: Data,
    target: Any = None,
    *,
    folds: int = 5,
    holdout: float | None = None,
    leave_one_out: bool = False,
    test: Data | None = None,
    shuffle: bool = True,
    seed: int = 0,
    features: Columns | None = None,
    ignore: Columns | None = None,
    jobs: Jobs = 1,
    executor: Executor | None = None,
) -> Evaluation:
    """Test a model on rows that it was not fitted to. The model that you pass is not changed.

    Give a `Model`, a table and its target column; or an estimator, points and their answers.
    It uses stratified `folds`, unless you ask for a `holdout` fraction, `leave_one_out`,
    or a separate `test` table.

    >>> from ..knn import KNNClassifier
    >>> cross_validate(KNNClassifier(k=1), [[0], [1], [8], [9]], "aabb", folds=2).accuracy
    1.0
    """
    if (holdout is not None) + leave_one_out + (test is not None) > 1:
        raise UsageError("choose only one of holdout, leave_one_out and test")
    model, rows = _prepare(model, data, target, features, ignore, jobs)
    count, draw = len(rows.answers), seed if shuffle else None
    strata = rows.answers if model.task == "classify" else bytes(count)
    if test is not None:
        testing = prepare_like(as_table(test), rows.schema, rows.answers)
        return Evaluation(rows, testing, *_fit_and_predict(model, rows, testing, executor))
    if holdout is not None:
        held = hold_out(strata, holdout, draw)
        training, testing = rows.take(others(held, count)), rows.take(held)
        return Evaluation(rows, testing, *_fit_and_predict(model, training, testing, executor))
    if leave_one_out and isinstance(knn := model.estimator, Neighborhood):
        if knn.k == "auto":
            raise UsageError("that would score k=auto on the rows that chose it: use folds")
        model.learn(rows)
        by_row = left_out(knn, model.scaler_, model.points_, range(count), [knn.k_], executor)
        return Evaluation(rows, rows, list(chain(*by_row)), [knn.k_])
    tests = stratified_folds(strata, count if leave_one_out else folds, draw)
    return _in_folds(model, rows, tests, jobs, executor)


def _in_folds(
    model: Model, rows: Dataset, tests: list[list[int]], jobs: Jobs, executor: Executor | None
) -> Evaluation:
    """k-NN spends its time on queries, so it shares those out. Descent shares out whole folds."""
    if isinstance(model.estimator, Neighborhood):
        outcomes = [_fold(model, rows, executor, held) for held in tests]
    else:
        outcomes = spread(partial(_fold, model, rows, None), tests, jobs, executor, "folds")
    predictions, ks, converged = zip(*outcomes)
    by_place = dict(zip(chain(*tests), chain(*predictions)))
    predicted = list(map(by_place.__getitem__, range(len(by_place))))
    return Evaluation(rows, rows, predicted, list(chain(*ks)), all(converged))


def tune_k(
    model: Model | Predictor,
    data: Data,
    target: Any = None,
    *,
    max_k: int = MAX_K,
    features: Columns | None = None,
    ignore: Columns | None = None,
    jobs: Jobs = 1,
    executor: Executor | None = None,
) -> Tuning:
    """Score every k up to `max_k` by leave-one-out, from one search for each row.

    The first three arguments are those of `cross_validate`.

    >>> from ..knn import KNNClassifier
    >>> tune_k(KNNClassifier(), [[0], [1], [8], [9]], "aabb").scores
    {1: 1.0, 2: 1.0, 3: 0.0}
    """
    model, rows = _prepare(model, data, target, features, ignore, jobs)
    if not isinstance(knn := model.estimator, Neighborhood):
        raise UsageError("only k-NN has a k to tune")
    knn.k = 1
    model.learn(rows)
    return knn.tune(max_k, executor, partial(left_out, knn, model.scaler_, model.points_))


def _prepare(
    model: Model | Predictor,
    data: Any,
    target: Any,
    features: Columns | None,
    ignore: Columns | None,
    jobs: Jobs,
) -> tuple[Model, Dataset]:
    """Return a fresh model and a data set, from either kind of argument."""
    wrapped = isinstance(model, Model)
    model = (model if isinstance(model, Model) else Model(model, scale="none")).clone()
    if isinstance(model.estimator, Neighborhood) and jobs != 1:
        model.estimator.jobs = jobs
    if isinstance(data, Dataset):
        return model, data
    if isinstance(data, Table) or target is None or (wrapped and isinstance(target, (str, int))):
        return model, prepare(as_table(data), model.task, target, features, ignore)
    answers = as_list(target, "the answers") if model.task == "classify" else as_targets(target)
    points = model.estimator.check_training(data, answers)
    columns = [Feature(f"column{place + 1}", place, False) for place in range(points.width + 1)]
    schema = Schema(columns[:-1], columns[-1], model.task, len(columns), False, None, {})
    origins = [f"row {row}" for row in range(len(points))]
    return model, Dataset(schema, points.columns, answers, origins, "the points")


def _fold(model: Model, rows: Dataset, executor: Executor | None, held: Sequence[int]) -> Outcome:
    training = rows.take(others(held, len(rows.answers)))
    return _fit_and_predict(model, training, rows.take(held), executor)


def _fit_and_predict(
    model: Model, training: Dataset, testing: Dataset, executor: Executor | None
) -> Outcome:
    model = model.clone().learn(training)
    estimator = model.estimator
    predicted = estimator.predict(model.encode(testing.columns), executor)
    if isinstance(estimator, Neighborhood):
        return predicted, [estimator.k_], True
    return predicted, [], estimator.converged_
