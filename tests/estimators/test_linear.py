import json
import math
import re
from fractions import Fraction
from random import Random

import pytest

from pyknn import (
    DataError,
    FitError,
    LinearRegression,
    LogisticRegression,
    Model,
    UsageError,
    gradient_descent,
    read_table,
)
from pyknn.estimators.linear import linear_scores
from pyknn.estimators.logistic import likeliest
from pyknn.search.points import Points
from pyknn.support.errors import ConvergenceWarning
from pyknn.tables import samples

from ..helpers import DATA, FIXTURES

DIGITS = {"Norris": 12, "Longley": 11, "Wampler1": 9, "Filip": 13, "NoInt1": 14, "NoInt2": 14}
DIGITS |= {"Pontius": 11, "Wampler2": 11, "Wampler3": 9, "Wampler4": 7, "Wampler5": 5}


def line(rows=100):
    xs, ys = zip(*samples.line(rows))
    return [[x] for x in xs], ys


def noisy(rows, width, seed=0):
    random = Random(seed)
    points = [[random.gauss(n, 10**n / 10) for n in range(width)] for _ in range(rows)]
    return points, [sum(point[:2]) + random.gauss(0, 1) for point in points]


def solve_exactly(points, targets, l2):
    """The penalised normal equations, by elimination in fractions."""
    columns = [[Fraction(1)] * len(points), *[list(map(Fraction, c)) for c in zip(*points)]]
    sides = [*columns, list(map(Fraction, targets))]
    rows = [[sum(map(math.prod, zip(a, b))) for b in sides] for a in columns]
    for n, column in enumerate(columns):
        mean = sum(column) / len(column)
        rows[n][n] += l2 * sum((x - mean) ** 2 for x in column) / len(column)
    for n in range(len(rows)):
        pivot = [x / rows[n][n] for x in rows[n]]
        rows = [[x - row[n] * p for x, p in zip(row, pivot)] for row in rows]
        rows[n] = pivot
    return [float(row[-1]) for row in rows]


@pytest.mark.parametrize("name", DIGITS)
def test_nist_certified_coefficients(name, request):
    path = FIXTURES / "nist" / f"{name}.dat"
    path = path if path.exists() else request.getfixturevalue("public") / "nist" / path.name
    lines = path.read_text().splitlines()
    certified = [float(x.split()[1]) for x in lines[30:60] if re.match(r"\s+B\d+\s", x)]
    rows = [list(map(float, line.split())) for line in lines[60:] if line.strip()]
    intercept = not name.startswith("NoInt")
    degree = (len(certified) - intercept) // (len(rows[0]) - 1)
    fit = LinearRegression(degree, intercept=intercept)
    fit.fit([row[1:] for row in rows], [row[0] for row in rows])
    found = [fit.intercept_] * intercept + fit.coefficients_
    assert found == pytest.approx(certified, rel=10.0 ** -DIGITS[name], abs=0)
    assert fit.converged_


@pytest.mark.parametrize("degree", [1, 2])
def test_the_textbook_run_equals_a_row_by_row_loop(degree):
    points, ys = line(100 if degree == 1 else 9)
    rows = [[x**power for power in range(degree + 1)] for [x] in points]
    theta, costs, traced = [1.0] * (degree + 1), [], []
    for _ in range(1500):
        errors = [sum(map(math.prod, zip(row, theta))) - y for row, y in zip(rows, ys)]
        costs.append(sum(error**2 for error in errors) / (2 * len(ys)))
        gradient = [sum(map(math.prod, zip(column, errors))) / len(ys) for column in zip(*rows)]
        theta = [value - 0.0005 * partial for value, partial in zip(theta, gradient)]
    fit = LinearRegression(degree, learning_rate=0.0005, iterations=1500)
    fit.fit(points, ys, trace=lambda _, cost: traced.append(cost))
    assert [fit.intercept_, *fit.coefficients_] == pytest.approx(theta, rel=1e-10)
    assert traced == pytest.approx(costs, rel=1e-10)
    assert not fit.converged_


def test_a_long_textbook_run_arrives_and_keeps_a_short_history():
    fit = LinearRegression(learning_rate=0.0005, iterations=100_000).fit(*line())
    assert [fit.intercept_, *fit.coefficients_] == pytest.approx(solve_exactly(*line(), 0), 1e-5)
    assert fit.converged_
    assert len(fit.history_) < 500
    assert (fit.history_[0][0], fit.history_[-1][0]) == (0, 100_000)


@pytest.mark.parametrize(
    ("data", "rate"), [(line(111), 0.0005), (([[1000], [2000], [3000]], [2001, 4001, 6001]), 0.01)]
)
def test_divergence_is_refused_with_a_rate_that_works(data, rate):
    with pytest.raises(FitError, match="diverges") as caught:
        LinearRegression(learning_rate=rate).fit(*data)
    fit = LinearRegression(learning_rate=float(str(caught.value).split()[-1])).fit(*data)
    assert fit.history_[-1][1] < fit.history_[0][1]


def test_a_logistic_rate_that_raises_the_cost_is_refused():
    with pytest.raises(FitError, match="such as"):
        LogisticRegression(learning_rate=50).fit([[n] for n in range(8)], "aababbab")


def test_the_last_stable_size_is_not_refused():
    assert LinearRegression(learning_rate=0.0005, iterations=100_000).fit(*line(110)).converged_


@pytest.mark.parametrize("l2", [0, 1, 50])
def test_default_fit_equals_the_exact_solution(l2):
    points, targets = noisy(40, 5)
    fit = LinearRegression(l2=l2).fit(points, targets)
    assert fit.equations()[0] == pytest.approx(solve_exactly(points, targets, l2), rel=1e-10)


def test_the_textbook_run_minimises_the_same_penalised_cost():
    points, targets = noisy(40, 2)
    fit = LinearRegression(l2=9, learning_rate=0.3, iterations=20_000).fit(points, targets)
    assert fit.equations()[0] == pytest.approx(solve_exactly(points, targets, 9))
    labels = [target > 1 for target in targets]
    fit = LogisticRegression(learning_rate=1.0, iterations=9000).fit(points, labels)
    assert fit.coefficients_ == pytest.approx(
        LogisticRegression().fit(points, labels).coefficients_, 1e-4
    )


@pytest.mark.parametrize("start", [2000, 1.7e9, 1.7e15])
def test_curves_far_from_zero(start):
    def curve(x):
        return 5 + x - 0.3 * x**2 + 0.01 * x**3

    fit = LinearRegression(3).fit([[start + x] for x in range(30)], list(map(curve, range(30))))
    assert fit.predict([[start + 12.5], [start + 33]]) == pytest.approx(
        [curve(12.5), curve(33)], 1e-11
    )


def test_linearly_dependent_columns_are_dropped():
    points, targets = noisy(30, 2)
    wide = [[0.1, a, a, b, 0.3 * a - 7 * b + 1e6] for a, b in points]
    fit = LinearRegression().fit(wide, targets)
    intercept, a, b = solve_exactly(points, targets, 0)
    assert fit.dropped_ == [0, 2, 4]
    assert fit.equations()[0] == pytest.approx([intercept, 0, a, 0, b, 0])
    shared = LinearRegression(l2=1).fit(wide, targets)
    assert shared.dropped_ == [0]
    assert shared.coefficients_[1] == pytest.approx(shared.coefficients_[2])


def test_more_columns_than_rows():
    points, targets = noisy(5, 12)
    fit = LinearRegression().fit(points, targets)
    assert fit.dropped_ == list(range(4, 12))
    assert fit.predict(points) == pytest.approx(targets)


def test_degenerate_fits():
    assert LinearRegression().fit([[3]], [7]).predict([[9]]) == [7]
    assert LinearRegression().fit([[1], [2]], [0, 0]).converged_
    assert LinearRegression(intercept=False).fit([[0], [0]], [1, 2]).predict([[9]]) == [0]
    assert LinearRegression(intercept=False).fit([[2], [2]], [1, 3]).coefficients_ == pytest.approx(
        [1]
    )


def test_logistic_recovers_the_odds_of_a_table_of_counts():
    points, labels = [[0]] * 6 + [[1]] * 8, "aaabbc" + "abbccccc"
    probabilities = LogisticRegression(l2=0).fit(points, labels).predict_proba([[0], [1]])
    assert probabilities[0] + probabilities[1] == pytest.approx(
        [3 / 6, 2 / 6, 1 / 6, 1 / 8, 2 / 8, 5 / 8]
    )
    fit = LogisticRegression(l2=0).fit([[0]] * 4 + [[10]] * 3, "aaab" + "abb")
    assert (fit.intercept_, *fit.coefficients_) == pytest.approx((-math.log(3), math.log(6) / 10))


def test_the_sigmoid_never_overflows():
    fit = LogisticRegression().fit([[0], [1], [2], [3]], ["no", "no", "yes", "yes"])
    assert fit.predict_proba([[-1e6], [1e6]]) == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("xs", "labels"), [([0, 1, 2, 3], "aabb"), ([0, 1, 1, 2], "aabb"), (range(8), "aabcbcbc")]
)
def test_separable_classes_have_no_optimum_without_a_penalty(xs, labels):
    with pytest.raises(FitError, match="no finite optimum"):
        LogisticRegression(l2=0).fit([[x] for x in xs], labels)


@pytest.mark.parametrize("seed", range(25))
def test_logistic_converges_on_awkward_data(seed):
    random = Random(seed)
    points = [[random.paretovariate(0.5), random.random(), random.randrange(2)] for _ in range(50)]
    labels = [int(point[1] * (2 + seed % 3) + random.gauss(0, seed % 2 / 4)) for point in points]
    fit = LogisticRegression(1 + seed % 3, l2=random.choice([0.01, 1, 100])).fit(points, labels)
    assert fit.converged_
    assert fit.history_[-1][1] <= min(cost for _, cost in fit.history_) + 1e-12


def test_very_wide_logistic_fits_reach_the_same_optimum(monkeypatch):
    points, targets = noisy(12, 20)
    labels = [target > 1 for target in targets]
    usual = LogisticRegression().fit(points, labels).coefficients_
    monkeypatch.setattr("pyknn.optimize.linear_loss.MOST_FACTORISED_TERMS", 5)
    assert LogisticRegression().fit(points, labels).coefficients_ == pytest.approx(usual, rel=1e-5)


def test_a_fit_cut_short_says_so():
    points, targets = noisy(40, 2)
    with pytest.warns(ConvergenceWarning, match="not converged") as caught:
        fit = LogisticRegression(iterations=2).fit(points, [target > 1 for target in targets])
    assert not fit.converged_
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize("start", [(1, 0.4), (1, 1), (10, 0), (0.01, 0.1)])
def test_a_self_chosen_rate_does_not_freeze(start):
    def gradient(theta):
        a, b = theta
        residuals = [(x, a * math.exp(b * x) - 2 * math.exp(0.5 * x)) for x in range(11)]
        by_a = [residual * math.exp(b * x) for x, residual in residuals]
        return [sum(by_a), sum(a * x * partial for x, partial in enumerate(by_a))]

    assert gradient_descent(gradient, start, tolerance=1e-7).theta == pytest.approx([2, 0.5])


def test_a_self_chosen_rate_follows_rosenbrocks_valley():
    def gradient(theta):
        x, y = theta
        return [2 * (x - 1) - 400 * x * (y - x * x), 200 * (y - x * x)]

    descent = gradient_descent(gradient, [-1.2, 1], iterations=200)
    assert (descent.theta, descent.converged) == (pytest.approx([1, 1]), True)


@pytest.mark.parametrize("far", [1e4, 1e8, 1e11])
def test_one_far_row_does_not_pass_for_convergence(far):
    random = Random(0)
    points = [[random.gauss(0, 1)] for _ in range(200)]
    labels = [1.5 * x + random.gauss(0, 1.7) > 0 for [x] in points]
    without = LogisticRegression(l2=0).fit(points, labels)
    fit = LogisticRegression(l2=0).fit([*points, [far]], [*labels, True])
    assert fit.converged_
    assert fit.coefficients_ == pytest.approx(without.coefficients_, rel=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_nearly_separable_classes_converge_or_have_no_optimum(seed):
    random = Random(seed)
    points = [[random.random() for _ in range(4)] for _ in range(120)]
    labels = [int((2 + seed % 2) * (point[0] + random.gauss(0, 0.015)) % 3) for point in points]
    try:
        assert LogisticRegression(l2=0, iterations=500).fit(points, labels).converged_
    except FitError as error:
        assert "no finite optimum" in str(error)


def test_the_loop_on_its_own():
    def gradient(theta):
        return [theta[0] - 1, 100 * (theta[1] + 2)]

    descent = gradient_descent(gradient, [0, 0])
    assert descent.converged
    assert descent.theta == pytest.approx([1, -2])
    with pytest.raises(FitError, match="diverged"):
        gradient_descent(gradient, [0, 0], learning_rate=1)


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"degree": 0}, UsageError),
        ({"degree": 10**9}, UsageError),
        ({"l2": -1}, UsageError),
        ({"l2": math.nan}, UsageError),
        ({"learning_rate": 0}, UsageError),
        ({"iterations": 0}, UsageError),
        ({"degree": 50}, DataError),
        ({"degree": 30, "learning_rate": 1e-9}, DataError),
    ],
)
def test_bad_settings(settings, error):
    with pytest.raises(error):
        LinearRegression(**settings).fit([[1e9] * 50, [2] * 50], [1, 2])


def test_a_prediction_that_overflows_is_an_error():
    with pytest.raises(DataError, match="overflows"):
        LinearRegression(2).fit([[0], [1], [2]], [0, 1, 4]).predict([[1e200]])


def test_sampling_rows_for_the_hessian_changes_no_answer(monkeypatch):
    random = Random(0)
    rows = [[random.random(), 7, int(random.expovariate(0.15)) % 33] for _ in range(3000)]
    labels = ["ab"[x + (code > 9) + random.gauss(0, 1) > 1] for x, _, code in rows]
    points = Points(columns=list(zip(*rows)), mismatch=[0, 0, 1])
    sampled = LogisticRegression().fit(points, labels)
    monkeypatch.setattr("pyknn.optimize.log_loss.SAMPLE_ROWS_PER_TERM", math.inf)
    monkeypatch.setattr("pyknn.optimize.design.MOST_DENSE_CATEGORIES", 33)
    exact = LogisticRegression().fit(points, labels)
    assert sampled.dropped_ == exact.dropped_ == [1]
    assert sampled.equations()[0] == pytest.approx(exact.equations()[0], abs=1e-4)


@pytest.mark.parametrize("l2", [1e-320, 1e99])
@pytest.mark.parametrize(("method", "target"), [("linear", "body_mass_g"), ("logistic", "species")])
@pytest.mark.filterwarnings("ignore:the fit has not converged")
def test_an_extreme_penalty_gives_a_fit_or_a_one_line_error(method, target, l2):
    kind = LinearRegression if method == "linear" else LogisticRegression
    model = Model(kind(l2=l2, iterations=200))
    try:
        model.fit(read_table(DATA / "penguins.csv"), target=target)
    except FitError as error:
        assert "\n" not in str(error)
    else:
        assert math.isfinite(model.estimator.history_[-1][1])


@pytest.mark.parametrize("values", [[1e308, 1e308], [math.inf, -math.inf]])
def test_failed_arithmetic_during_a_fit_is_a_fit_error(values, monkeypatch):
    monkeypatch.setattr("pyknn.optimize.linear_loss.squared_error", lambda _: math.fsum(values))
    with pytest.raises(FitError, match="too large or too small"):
        LinearRegression().fit(*line())


def test_a_separable_sparse_category_has_no_optimum_without_a_penalty():
    codes = [row // 4 for row in range(160)]
    labels = [code == 5 or row % 2 == 0 for row, code in enumerate(codes)]
    with pytest.raises(FitError, match="no finite optimum"):
        LogisticRegression(l2=0).fit(Points(columns=[codes], mismatch=[1]), labels)


def test_separation_is_found_when_every_uncertain_row_is_all_zeros():
    with pytest.raises(FitError, match="no finite optimum"):
        LogisticRegression(l2=0, intercept=False).fit([[0], [0], [1], [1]], "abaa")


def test_the_textbook_run_leaves_out_the_intercept_when_asked():
    fit = LinearRegression(intercept=False, learning_rate=0.1).fit([[1], [2]], [3, 6])
    assert fit.equations() == [[0, pytest.approx(3)]]


def test_a_fit_may_have_only_sparse_terms():
    codes = [row % 40 for row in range(200)]
    points = Points(columns=[codes], mismatch=[1])
    labels = [code < 20 for code in codes]
    assert LogisticRegression(intercept=False).fit(points, labels).predict(points) == labels


def fit_mixed(kind, **settings):
    """Fit a number and a category, and return the estimator and its training points."""
    random = Random(0)
    columns = [[random.gauss(50, 3) for _ in range(60)], [row % 3 for row in range(60)]]
    points = Points(columns=columns, mismatch=[0, 1])
    return kind(**settings).fit(points, random.choices([0, 1, 2], k=60)), points


def saved(estimator):
    return json.loads(json.dumps(estimator.fit_.to_json()))


@pytest.mark.parametrize("kind", [LinearRegression, LogisticRegression])
def test_a_saved_fit_predicts_and_summarises_the_same(kind):
    estimator, points = fit_mixed(kind, degree=2, l2=0)
    reader = estimator.clone()
    fit = reader.from_json(saved(estimator), points)
    assert list(map(fit.predict, points.rows)) == estimator.predict(points)
    assert fit.summary("xabc") == estimator.fit_.summary("xabc")
    assert fit.summary("xabc")["dropped"] == ["c"]
    assert fit.descent.history == estimator.history_
    assert getattr(reader, "classes_", None) == getattr(estimator, "classes_", None)


@pytest.mark.parametrize(
    "damage",
    [
        {"weights": [[0.0] * 4] * 3},
        {"weights": [[math.nan] * 5] * 3},
        {"bases": [[0, 1, []], [0, 1, [0.5, 0.5]]]},
        {"bases": [[math.inf, 1, []], [0, 1, [0.5, 0.25, 0.25]]]},
        {"classes": [0, 1]},
    ],
)
def test_a_damaged_fit_is_refused(damage):
    estimator, points = fit_mixed(LogisticRegression)
    with pytest.raises(ValueError, match="the weights do not match"):
        estimator.from_json(saved(estimator) | damage, points)


def test_the_saved_lists_are_enough_to_predict():
    estimator, points = fit_mixed(LogisticRegression, degree=2)
    state = saved(estimator)
    scores = [linear_scores(row, state["bases"], 2, state["weights"]) for row in points.rows]
    assert [state["classes"][likeliest(row)] for row in scores] == estimator.predict(points)


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("category", [1, 3])
def test_contributions_add_up_to_the_prediction(degree, category):
    fit = fit_mixed(LinearRegression, degree=degree)[0].fit_
    contributions = fit.contributions([52, category], "xabc")
    assert sum(part.amount for part in contributions) == pytest.approx(fit.predict([52, category]))
    is_in_original_units = contributions[1][:2] == ("x", 52)
    assert is_in_original_units == (degree == 1)
