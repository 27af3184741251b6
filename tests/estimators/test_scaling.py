import statistics
from random import Random

import pytest

from pyknn import DataError, MinMaxScaler, RobustScaler, StandardScaler

SCALERS = [MinMaxScaler, StandardScaler, RobustScaler]


def test_a_constant_column_adds_nothing():
    assert MinMaxScaler().fit([(7, 1), (7, 3)]).transform([(1007, 2)]) == [[0, 0.5]]
    for kind in SCALERS:
        assert kind().fit([[0.1]] * 3).transform([[5]]) == [[0]]


def test_z_scores_use_the_population_deviation():
    values = [1e9 + Random(seed).random() for seed in range(50)]
    scaler = StandardScaler().fit([[value] for value in values])
    assert scaler.centres_ == pytest.approx([statistics.mean(values)], rel=1e-15)
    assert scaler.spreads_ == pytest.approx([statistics.pstdev(values)], rel=1e-12)


def test_robust_scaling_uses_inclusive_quartiles_or_else_the_range():
    scaler = RobustScaler().fit([[1, 0], [2, 0], [4, 0], [8, 0], [16, 0], [32, 50]])
    assert (scaler.centres_, scaler.spreads_) == ([6, 0], [14 - 2.5, 50])


@pytest.mark.parametrize("kind", SCALERS)
@pytest.mark.parametrize("size", [1e-200, 1, 1e200])
def test_the_inverse_undoes_it(kind, size):
    random = Random(0)
    points = [[random.gauss(0, size), random.randrange(9), 4.5] for _ in range(30)]
    scaler = kind()
    for restored, point in zip(
        scaler.inverse_transform(scaler.fit_transform(iter(points))), points
    ):
        assert restored[1:] == pytest.approx(point[1:])
        assert restored[0] / size == pytest.approx(point[0] / size)


def test_a_range_past_the_floats_is_refused():
    with pytest.raises(DataError, match="too wide"):
        MinMaxScaler().fit([[-1e308], [1e308]])
