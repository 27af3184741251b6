"""The core's splits keep test rows out of training, and agree with the toolkit's."""

import math
from functools import partial
from random import Random

import pytest

import pyknn
from pyknn.core import knn, regression
from pyknn.core.validation import (
    accuracy,
    assign_folds,
    confusion_matrix,
    cross_validate,
    hold_out,
    r_squared,
    rmse,
)


def test_a_copy_makes_the_books_five_dating_errors_in_a_hundred(public, run_copy):
    lines = (public / "book/datingTestSet.txt").read_text().splitlines()
    code = """
points = scaling.normalize([list(map(float, row[:3])) for row in given], scaling.min_max)
labels = [row[3] for row in given]
predicted = validation.hold_out(lambda *data: knn.classify(*data, 3), points, labels, range(100))
result = validation.accuracy(labels[:100], predicted)
"""
    assert run_copy(code, [line.split() for line in lines]) == 0.95


def test_a_hold_out_learns_from_all_the_other_rows_and_no_test_row():
    def spy(query, points, targets):
        return query, points, "".join(targets)

    seen = hold_out(spy, [[0], [1], [2], [3]], "abcd", [3, 1])
    assert seen == [([3], [[0], [2]], "ac"), ([1], [[0], [2]], "ac")]


@pytest.mark.parametrize(("folds", "seed"), [(5, 0), (2, 1), (7, 42), (53, 0)])
def test_cross_validation_has_the_toolkits_folds(folds, seed):
    random = Random(0)
    points = [[random.random(), random.random()] for _ in range(53)]
    targets = [random.gauss(a - b, 0.1) for a, b in points]
    linear = regression.as_predictor(regression.fit_linear, regression.predict_linear)
    for predict, estimator in [
        (partial(knn.regress, k=3), pyknn.KNNRegressor(3)),
        (linear, pyknn.LinearRegression()),
    ]:
        expected = pyknn.cross_validate(estimator, points, targets, folds=folds, seed=seed)
        predicted = cross_validate(predict, points, targets, folds, seed)
        assert predicted == pytest.approx(expected.predicted)


def test_each_group_goes_whole_to_the_first_of_the_smallest_folds():
    groups = [[9, 0, 4], [1], (7, 2), [3], range(5, 7), [8]]
    assert assign_folds(groups, 3) == [[0, 4, 9], [1, 3, 5, 6], [2, 7, 8]]


def test_the_confusion_matrix_is_sorted_and_has_a_row_for_a_label_that_is_only_predicted():
    matrix = confusion_matrix("ccca", "cbca")
    assert repr(matrix) == "{'a': {'a': 1}, 'b': {}, 'c': {'b': 1, 'c': 2}}"
    assert accuracy("ccca", "cbca") == 0.75


def test_r_squared_of_the_mean_of_a_worse_model_and_of_targets_with_no_variance():
    assert r_squared([1, 2, 3], [2, 2, 2]) == 0
    assert r_squared([1, 2, 3], [3, 2, 1]) == pytest.approx(-3)
    assert r_squared([0.1] * 3, [0.1] * 3) == 1
    assert r_squared([0.1] * 3, [0.1, 0.1, 0.2]) == 0
    assert math.isnan(r_squared([1], [1]))


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_regression_scores_neither_overflow_nor_underflow(unit):
    actual, predicted = [0, 4 * unit], [unit, 3 * unit]
    assert rmse(actual, predicted) / unit == pytest.approx(1)
    assert r_squared(actual, predicted) == pytest.approx(0.75)
