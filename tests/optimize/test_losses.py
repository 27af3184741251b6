from random import Random

import pytest

from pyknn import LinearRegression, LogisticRegression
from pyknn.estimators import linear
from pyknn.search.points import Points


def mixed_points(random, rows=60, levels=6):
    codes = [row % levels for row in range(rows)]
    return Points(columns=[[random.gauss(0, 3) for _ in codes], codes], mismatch=[0, 1])


def assert_gradient_matches_finite_differences(loss, theta):
    for place, rise in enumerate(loss.gradient(theta)):
        up, down = ([x + h * (n == place) for n, x in enumerate(theta)] for h in (1e-6, -1e-6))
        assert rise == pytest.approx((loss.cost(up) - loss.cost(down)) / 2e-6, abs=1e-7)


@pytest.mark.parametrize("few", [3, 30])
@pytest.mark.parametrize("l2", [0, 2.5])
@pytest.mark.parametrize("classes", [0, 2, 4])
def test_gradients_match_finite_differences(classes, l2, few, monkeypatch):
    monkeypatch.setattr(linear, "FEW_CATEGORIES", few)
    random, losses = Random(classes), []
    points = mixed_points(random)
    answers = [row // 6 % (classes or 9) for row in range(60)]
    minimize = linear.minimize
    monkeypatch.setattr(linear, "minimize", lambda *a: losses.append(a[0]) or minimize(*a))
    (LogisticRegression if classes else LinearRegression)(l2=l2).fit(points, answers)
    theta = [random.gauss(0, 1) for _ in range(8 * losses[0].equations)]
    assert_gradient_matches_finite_differences(losses[0], theta)


@pytest.mark.parametrize("l2", [0, 1])
@pytest.mark.parametrize("kind", [LinearRegression, LogisticRegression])
def test_listing_categories_by_row_gives_the_same_fit(kind, l2, monkeypatch):
    random = Random(1)
    points, answers = mixed_points(random, 240), random.choices([0, 1, 2], k=240)
    spelt_out = kind(l2=l2).fit(points, answers)
    monkeypatch.setattr(linear, "FEW_CATEGORIES", 0)
    listed = kind(l2=l2).fit(points, answers)
    assert listed.dropped_ == spelt_out.dropped_
    assert listed.equations()[0] == pytest.approx(spelt_out.equations()[0], abs=1e-6)
