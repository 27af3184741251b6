import json
from collections import Counter
from random import Random

import pytest

from pyknn import (
    DataError,
    KNNClassifier,
    KNNRegressor,
    LinearRegression,
    Model,
    UsageError,
    cross_validate,
    read_table,
    tune_k,
)
from pyknn.core import validation
from pyknn.estimators import scores
from pyknn.evaluation.splits import Split, choose_test_rows

from ..helpers import FIXTURES, IRIS, prepare, table

CASES = FIXTURES / "cases"


def stratified_folds(labels, folds, seed):
    data = prepare(list(enumerate(labels)))
    return choose_test_rows(data, Split(folds, shuffle=seed is not None, seed=seed))[0]


def hold_out(labels, fraction, seed):
    data = prepare(list(enumerate(labels)))
    return choose_test_rows(data, Split(holdout=fraction, seed=seed))[0][0]


def test_scores_against_sums_done_on_paper():
    actual, predicted = "aaabbc", "aabbbb"
    assert validation.accuracy(actual, predicted) == 4 / 6
    assert validation.confusion_matrix(actual, predicted) == {
        "a": {"a": 2, "b": 1},
        "b": {"b": 2},
        "c": {"b": 1},
    }
    assert scores.recall(actual, predicted) == {"a": 2 / 3, "b": 1, "c": 0}
    assert scores.precision(actual, predicted) == {"a": 1, "b": 0.5}
    pair = [1, 2, 3, 6], [2, 2, 3, 3]
    assert (
        validation.rmse(*pair),
        scores.mae(*pair),
        validation.r_squared(*pair),
    ) == pytest.approx((2.5**0.5, 1, 4 / 14))
    assert (validation.r_squared([1, 1], [1, 1]), validation.r_squared([1, 1], [1, 2])) == (1, 0)


@pytest.mark.parametrize("seed", [None, 0, 1])
def test_a_sorted_file_loses_no_class(seed):
    labels = "aaaaaabbbbbbcccccc"
    folds = stratified_folds(labels, 3, seed)
    assert sorted(row for fold in folds for row in fold) == list(range(18))
    assert [sorted(labels[row] for row in fold) for fold in folds] == [list("aabbcc")] * 3


def test_a_holdout_is_stratified_and_seeded():
    labels = "a" * 80 + "b" * 19 + "c"
    assert Counter(labels[row] for row in hold_out(labels, 0.2, 0)) == {"a": 16, "b": 4}
    assert hold_out(labels, 0.2, 0) == hold_out(labels, 0.2, 0) != hold_out(labels, 0.2, 1)


def test_each_fold_is_scaled_and_filled_from_its_own_training_rows():
    random = Random(0)
    rows = [
        [random.paretovariate(1), random.choice([None, random.random()]), random.choice("ab")]
        for _ in range(60)
    ]
    model = Model(KNNClassifier(3), "zscore")
    result = cross_validate(model, rows, folds=4)
    for held in stratified_folds([row[2] for row in rows], 4, 0):
        fitted = model.clone().fit([row for n, row in enumerate(rows) if n not in held])
        assert fitted.predict([rows[n] for n in held]) == [result.predicted[n] for n in held]


@pytest.mark.parametrize("metric", ["euclidean", "chebyshev", "cosine", "hamming"])
@pytest.mark.parametrize("seed", range(3))
def test_leave_one_out_keeps_the_row_out_of_the_scaler_too(metric, seed):
    random = Random(seed)
    rows = [
        [random.paretovariate(1), random.random(), n == 7, random.choice("pq"), random.random()]
        for n in range(50)
    ]
    rows = [[float(x) if isinstance(x, bool) else x for x in row] for row in rows]
    model = Model(KNNRegressor(3, metric, "distance"))
    quick, slow = (
        cross_validate(model, rows, leave_one_out=True),
        cross_validate(model, rows, folds=50),
    )
    assert quick.predicted == pytest.approx(slow.predicted)


def test_k_auto_is_what_tune_names():
    iris = read_table(IRIS)
    tuning = tune_k(Model(KNNClassifier()), iris, "species")
    assert list(tuning.scores) == list(range(1, 26))
    assert Model(KNNClassifier("auto")).fit(iris).estimator.k_ == tuning.best_k


def test_bare_estimators_take_points_and_answers():
    points, targets = [[x] for x in range(10)], [3 * x + 1 for x in range(10)]
    result = cross_validate(LinearRegression(), points, targets, leave_one_out=True)
    assert (result.r2, result.converged) == (pytest.approx(1), True)
    assert result.baseline().r2 == 0


@pytest.mark.parametrize(
    ("k", "options", "error", "message"),
    [
        (4, {"folds": 2}, DataError, "k is 4.* 3 training rows"),
        (6, {"leave_one_out": True}, DataError, "k is 6.* 5 training rows"),
        (1, {"folds": 7}, DataError, "7 folds"),
        (1, {"folds": 1}, UsageError, "2 or more"),
        (1, {"holdout": 1.5}, UsageError, "between 0 and 1"),
        (1, {"holdout": 0.01}, DataError, "leaves none"),
        (1, {"holdout": 0.5, "leave_one_out": True}, UsageError, "only one"),
    ],
)
def test_impossible_splits(k, options, error, message):
    with pytest.raises(error, match=message):
        cross_validate(KNNClassifier(k), [[n] for n in range(6)], "ababab", **options)


def scored(cli, name, *words):
    return json.loads(cli("evaluate", CASES / name, *words, "--json").out)


@pytest.mark.parametrize("split", [[], ["--holdout", 0.5], ["--leave-one-out"]])
def test_copies_with_random_labels_score_near_chance(cli, split):
    assert scored(cli, "duplicates.csv", *split)["accuracy"] < 0.7
    tuning = json.loads(cli("tune", CASES / "duplicates.csv", "--json").out)
    assert max(tuning["scores"].values()) < 0.7


def test_rows_that_must_repeat_stand_alone():
    rows = [[a, b, f"{a}{b}"] for a in range(4) for b in range(4)] * 5
    assert cross_validate(Model(KNNClassifier(1)), rows).accuracy == 1
    assert tune_k(Model(KNNClassifier()), rows).scores[1] == 1


def test_the_last_rows(cli):
    assert (
        scored(cli, "time-ordered.csv", "--last", 0.2)["r2"]
        < 0
        < scored(cli, "time-ordered.csv")["r2"]
    )


@pytest.mark.parametrize("order", ["rising", "falling", "shuffled"])
def test_the_future_is_not_used_to_predict_the_past(order):
    rows = [[f"2021-03-{day:02}", day + 0.5] for day in range(1, 31)]
    {"rising": len, "falling": list.reverse, "shuffled": Random(0).shuffle}[order](rows)
    model = Model(KNNRegressor(1))
    assert sorted(cross_validate(model, rows, last=0.1).actual) == [28.5, 29.5, 30.5]
    usual = cross_validate(model, rows)
    assert (usual.tested, "folds= overrules" in usual.how) == (
        (30, False) if order == "shuffled" else (6, True)
    )
    assert cross_validate(model, rows, folds=5).tested == 30


def test_rows_nearly_in_order_of_date():
    model = Model(KNNRegressor(1))
    rows = [[f"2021-03-{day:02}", day + 0.5] for day in range(1, 31)]
    late_entry = [*rows[:3], *rows[4:20], rows[3], *rows[20:]]
    two_shops = [[shop, *row] for shop in "ab" for row in rows]
    for nearly in late_entry, two_shops:
        assert min(cross_validate(model, nearly).actual) == 25.5
    short_series = [[shop, *row] for shop in "abcdefghij" for row in rows[:5]]
    assert set(cross_validate(model, short_series).actual) == {5.5}
    hours = [[f"{hour % 24:02}:00", hour + 0.5] for hour in range(72)]
    assert cross_validate(model, hours).tested == 72


def test_guessing_knows_only_the_training_rows():
    points = [[x] for x in range(20)]
    numbers = cross_validate(KNNRegressor(1), points, range(20), last=0.25)
    assert numbers.baseline().predicted == [7] * 5
    labels = cross_validate(KNNClassifier(1), points, "a" * 8 + "b" * 11 + "c", last=0.25)
    assert (labels.baseline().predicted, labels.unseen) == (["a"] * 5, ["c"])


def test_test_labels_that_training_never_saw(cli, write):
    words = "evaluate", CASES / "label-dot.csv", "--test"
    message = cli(*words, CASES / "label-dot.test.csv", status=1).err
    assert "'low.'" in message
    assert "'low'" in message
    assert "Unseen    1 row" in cli(*words, write("x,pay\n1,low\n2,low\n3,none at all\n")).out


def test_a_row_that_alone_holds_a_category_is_refitted(cli):
    words = "--features", "x,z,c", "-k", 3, "--metric", "cosine", "--weights", "distance"
    for split in ["--leave-one-out"], ["--folds", 10]:
        assert scored(cli, "lone-category.csv", *words, *split)["errors"] == 5


@pytest.mark.parametrize("town", ["Ash", "Zed"])
@pytest.mark.parametrize("settings", [{}, {"intercept": False}, {"degree": 2}])
def test_a_new_category_takes_the_average_effect(town, settings):
    rows = table((CASES / "unseen-level.csv").read_text().replace("Ash", town))
    model = Model(LinearRegression(**settings)).fit(rows)
    assert model.predict([["Oak", 20]]) == pytest.approx([420])
