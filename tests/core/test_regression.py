"""The core's regression finds the toolkit's weights, or says that it cannot."""

import math
import re
from random import Random

import pytest

from pyknn import LinearRegression, LogisticRegression
from pyknn.core import descent, regression, validation
from pyknn.core.regression import add_powers, fit_linear, fit_logistic, sigmoid


def toolkit_weights(estimator, points, targets):
    estimator.fit(points, targets)
    # The tolerance is tighter than four digits, and purely relative, for the sake of tiny weights.
    return pytest.approx([estimator.intercept_, *estimator.coefficients_], rel=1e-5, abs=0)


def correlated_table(seed):
    """Return points whose columns are correlated and in very different units, and their logits."""
    random = Random(seed)
    points, logits = [], []
    for _ in range(150):
        shared = random.gauss(0, 1)
        a, b, c = [shared + random.gauss(0, 0.2) for _ in range(3)]
        points.append([1e6 + 1e4 * a, 1e-6 * b, 50 - c])
        logits.append(1 + a - 2 * b + 2 * c + random.gauss(0, 1.5))
    return points, logits


def read_numbers(path):
    """Return the points and targets from those lines of a file that start with a number."""
    text = path.read_text().replace("tested_negative", "0").replace("tested_positive", "1")
    lines = [line.strip() for line in text.splitlines() if re.match(r"-?\d", line)]
    rows = [list(map(float, re.split(r"[,;\s]+", line))) for line in lines]
    return [row[:-1] for row in rows], [row[-1] for row in rows]


@pytest.mark.parametrize("seed", range(3))
def test_both_fits_match_the_toolkit_on_correlated_columns_in_any_units(seed):
    points, targets = correlated_table(seed)
    labels = [int(target > 0) for target in targets]
    assert fit_linear(points, targets) == toolkit_weights(LinearRegression(), points, targets)
    assert fit_logistic(points, labels) == toolkit_weights(LogisticRegression(l2=0), points, labels)


@pytest.mark.parametrize(
    ("name", "degree"),
    [
        ("tables/concrete.csv", 1),
        ("tables/concrete.csv", 2),
        ("tables/winequality-red.csv", 1),
        ("book/abalone.txt", 1),
    ],
)
def test_a_copy_matches_linear_regression_on_public_tables(public, run_copy, name, degree):
    points, targets = read_numbers(public / name)
    points = [add_powers(point, degree) for point in points]
    weights = run_copy("result = regression.fit_linear(*given)", [points, targets])
    assert weights == toolkit_weights(LinearRegression(), points, targets)


@pytest.mark.parametrize("name", ["tables/diabetes.arff", "book/horseColicTraining.txt"])
def test_a_copy_matches_logistic_regression_on_public_tables(public, run_copy, name):
    points, labels = read_numbers(public / name)
    weights = run_copy("result = regression.fit_logistic(*given)", [points, labels])
    assert weights == toolkit_weights(LogisticRegression(l2=0), points, labels)


@pytest.mark.parametrize(("degree", "start"), [(2, 0), (3, 0), (3, 50), (2, 1950)])
def test_polynomials_match_the_toolkit(degree, start):
    random = Random(0)
    points = [[start + x] for x in range(60)]
    targets = [random.gauss(5 + x - x**2 / 20 + x**3 / 1000, 1) for x in range(60)]
    weights = fit_linear([add_powers(point, degree) for point in points], targets)
    assert weights == toolkit_weights(LinearRegression(degree=degree), points, targets)


@pytest.mark.parametrize("unit", [1e-200, 1e-9, 1e12, 1e200])
def test_tiny_and_huge_targets_only_scale_the_weights(unit):
    points, targets = correlated_table(0)
    weights = fit_linear(points, [target * unit for target in targets])
    assert [weight / unit for weight in weights] == pytest.approx(fit_linear(points, targets))


def test_a_constant_column_gets_no_weight():
    points = [[0.1, x] for x in range(6)]
    assert fit_linear(points, [1, 3, 5, 7, 9, 11]) == pytest.approx([1, 0, 2])
    labels = [0, 0, 1, 0, 1, 1]
    intercept, weight = fit_logistic([[x] for x in range(6)], labels)
    assert fit_logistic(points, labels) == pytest.approx([intercept, 0, weight])


def test_a_constant_target_or_a_single_row_gives_only_an_intercept():
    assert fit_linear([[1], [2], [4]], [7, 7, 7]) == [7, 0]
    assert fit_linear([[1, 2]], [7]) == [7, 0, 0]


def test_identical_columns_share_their_weight():
    assert fit_linear([[x, x] for x in range(4)], [1, 3, 5, 7]) == pytest.approx([1, 1, 1])


def test_with_no_useful_feature_the_probability_is_the_fraction_of_ones():
    weights = fit_logistic([[5]] * 4, [True, True, True, False])
    assert regression.predict_logistic([5], weights) == pytest.approx(0.75)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([0, 0, 0, 1], "linearly separable"),
        ([1, 1, 1, 1], "linearly separable"),
        ([0, 0, 1, 1], "did not converge"),  # The two classes meet only at x = 2.
        ([1, 2, 1, 2], "0 or 1"),
        ([-1, 1, -1, 1], "0 or 1"),
    ],
)
def test_logistic_regression_refuses_labels_that_have_no_best_weights(labels, message):
    with pytest.raises(ValueError, match=message):
        fit_logistic([[1], [2], [2], [3]], labels)


def test_a_rare_feature_that_occurs_in_only_one_class_does_not_pass_for_convergence():
    random = Random(0)
    points = [[random.random(), 0] for _ in range(20)] + [[0.5, 1]]
    with pytest.raises(ValueError, match="did not converge"):
        fit_logistic(points, [0, 1] * 10 + [1])


def test_running_out_of_steps_is_an_error(monkeypatch):
    monkeypatch.setattr(regression, "LINEAR_STEP_LIMIT", 20)
    with pytest.raises(ValueError, match="did not converge"):
        fit_linear(*correlated_table(0))


def test_extreme_logits_neither_overflow_nor_lose_small_probabilities():
    assert (sigmoid(-1e308), sigmoid(1e308)) == (0, 1)
    assert sigmoid(-100) == pytest.approx(math.exp(-100), rel=1e-12, abs=0)
    assert regression.log_loss([[1], [-1]], [0, 1], [1e6]) == 1e6
    assert regression.log_loss([[1], [-1]], [1, 0], [1e6]) == 0


def squared_error(rows, targets, theta):
    return descent.squared_error(descent.residuals(rows, targets, theta))


def squared_error_gradient(rows, targets, theta):
    return descent.squared_error_gradient(rows, descent.residuals(rows, targets, theta))


@pytest.mark.parametrize(
    ("cost", "gradient"),
    [(squared_error, squared_error_gradient), (regression.log_loss, regression.log_loss_gradient)],
)
def test_a_gradient_agrees_with_finite_differences_of_its_cost(cost, gradient):
    random = Random(0)
    theta, *rows = [[random.gauss(0, 1) for _ in range(4)] for _ in range(21)]
    labels = random.choices([0, 1], k=20)
    for index, derivative in enumerate(gradient(rows, labels, theta)):
        above, below = list(theta), list(theta)
        above[index] += 1e-6
        below[index] -= 1e-6
        rise = cost(rows, labels, above) - cost(rows, labels, below)
        assert derivative == pytest.approx(rise / 2e-6, abs=1e-7)


def test_momentum_crosses_a_flat_direction_that_a_fixed_rate_cannot():
    def gradient(theta):
        return [theta[0] - 1, (theta[1] - 1) / 10_000]

    *_, slow = descent.descend(gradient, [0, 0], descent.fixed_rate(1), 2000)
    *_, fast = descent.descend(gradient, [0, 0], descent.momentum(1), 2000)
    assert slow[1] < 0.2
    assert fast == pytest.approx([1, 1], abs=1e-4)


def test_cross_validation_fits_once_for_each_fold():
    sizes = []

    def fit(points, targets):
        sizes.append(len(points))
        return fit_linear(points, targets)

    targets = [1 + 2 * x for x in range(20)]
    predict = regression.as_predictor(fit, regression.predict_linear)
    predicted = validation.cross_validate(predict, [[x] for x in range(20)], targets)
    assert predicted == pytest.approx(targets)
    assert sizes == [16] * 5


def test_a_predictor_fits_again_when_its_training_lists_are_edited():
    predict = regression.as_predictor(fit_linear, regression.predict_linear)
    points, targets = [[0], [1]], [0, 1]
    assert predict([4], points, targets) == pytest.approx(4)
    points[1][0] = 2
    assert predict([4], points, targets) == pytest.approx(2)
