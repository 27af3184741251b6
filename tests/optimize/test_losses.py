from random import Random

import pytest

from pyknn import LinearRegression, LogisticRegression
from pyknn.estimators import linear
from pyknn.optimize import design
from pyknn.search.points import Points


def mixed_points(random, rows=60, levels=6):
    codes = [row % levels for row in range(rows)]
    return Points(columns=[[random.gauss(0, 3) for _ in codes], codes], mismatch=[0, 1])


def assert_gradient_matches_finite_differences(loss, theta):
    for index, partial in enumerate(loss.gradient(theta)):
        up, down = ([x + h * (n == index) for n, x in enumerate(theta)] for h in (1e-6, -1e-6))
        assert partial == pytest.approx((loss.cost(up) - loss.cost(down)) / 2e-6, abs=1e-7)


@pytest.mark.parametrize("most_dense", [3, 30])
@pytest.mark.parametrize("l2", [0, 2.5])
@pytest.mark.parametrize("classes", [0, 2, 4])
def test_gradients_match_finite_differences(classes, l2, most_dense, monkeypatch):
    monkeypatch.setattr(design, "MOST_DENSE_CATEGORIES", most_dense)
    random, losses = Random(classes), []
    points = mixed_points(random)
    targets = [row // 6 % (classes or 9) for row in range(60)]
    minimize = linear.minimize
    monkeypatch.setattr(linear, "minimize", lambda *a: losses.append(a[0]) or minimize(*a))
    (LogisticRegression if classes else LinearRegression)(l2=l2).fit(points, targets)
    theta = [random.gauss(0, 1) for _ in range(8 * losses[0].equations)]
    assert_gradient_matches_finite_differences(losses[0], theta)


@pytest.mark.parametrize("l2", [0, 1])
@pytest.mark.parametrize("kind", [LinearRegression, LogisticRegression])
def test_sparse_one_hot_columns_give_the_same_fit(kind, l2, monkeypatch):
    random = Random(1)
    points, targets = mixed_points(random, 240), random.choices([0, 1, 2], k=240)
    dense = kind(l2=l2).fit(points, targets)
    monkeypatch.setattr(design, "MOST_DENSE_CATEGORIES", 0)
    sparse = kind(l2=l2).fit(points, targets)
    assert sparse.dropped_ == dense.dropped_
    assert sparse.equations()[0] == pytest.approx(dense.equations()[0], abs=1e-6)


@pytest.mark.parametrize("most_dense", [3, 30])
@pytest.mark.parametrize("degree", [1, 3])
def test_the_design_matrix_has_the_terms_that_predictions_use(degree, most_dense, monkeypatch):
    monkeypatch.setattr(design, "MOST_DENSE_CATEGORIES", most_dense)
    random = Random(2)
    points = mixed_points(random)
    bases = [design.Basis(0.5, 8, []), design.Basis(0, 1, [1 / 6] * 6)]
    matrix = design.DesignMatrix(points.columns, bases, degree, True, l2=1, allow_sparse=True)
    weights = [random.gauss(0, 1) for _ in matrix.columns]
    scores = [linear.linear_scores(row, bases, degree, [weights])[0] for row in points.rows]
    assert matrix.times(weights) == pytest.approx(scores, abs=1e-12)
