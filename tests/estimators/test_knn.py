import math
from decimal import Decimal
from random import Random

import pytest

from pyknn import DataError, KNNClassifier, KNNRegressor, MinMaxScaler, UsageError, classify
from pyknn.estimators.tuning import leave_one_out, sample_rows

from ..helpers import shares_by_sorting

ENGINES = ["scan", "kdtree", "bitslice"]
RULES = [(weights, ties) for weights in ("uniform", "distance") for ties in ("share", "first")]


def crowded(seed, rows=40):
    """Points on so small a grid that nearly everything ties."""
    random = Random(seed)
    points = [[random.randrange(4), random.randrange(4)] for _ in range(rows)]
    return points, [random.choice("abc") for _ in points], random


def test_the_books_first_example():
    assert classify([0, 0], [[1, 1.1], [1, 1], [0, 0], [0, 0.1]], "AABB", k=3) == "B"


@pytest.mark.parametrize(("weights", "ties"), RULES)
@pytest.mark.parametrize("seed", range(8))
def test_votes_follow_the_rules(seed, weights, ties):
    points, labels, random = crowded(seed)
    targets = [float(ord(label)) for label in labels]
    for k in (1, 2, 3, 6, 11, 40):
        knn = KNNClassifier(k, weights=weights, ties=ties).fit(points, labels)
        regressor = KNNRegressor(k, weights=weights, ties=ties).fit(points, targets)
        for query in [[random.randrange(8) / 2, random.randrange(8) / 2] for _ in range(8)]:
            shares, winner = shares_by_sorting(points, labels, query, k, weights, ties)
            assert knn.predict([query]) == [winner]
            assert knn.predict_proba([query])[0] == pytest.approx([shares.get(x, 0) for x in "abc"])
            mean = float(sum(ord(label) * share for label, share in shares.items()))
            assert regressor.predict([query]) == pytest.approx([mean])
            if (weights, ties) == ("uniform", "share"):
                assert classify(query, points, labels, k) == winner


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_the_order_of_rows_never_matters(weights):
    points, labels, random = crowded(1, rows=90)
    queries = [[x / 2, y / 2] for x in range(7) for y in range(7)]
    rows, results = list(zip(points, labels)), []
    for _ in range(4):
        random.shuffle(rows)
        knn = KNNClassifier(9, weights=weights).fit(*zip(*rows))
        results.append((knn.predict(queries), knn.predict_proba(queries)))
    assert results == results[:1] * 4


@pytest.mark.parametrize(("weights", "ties"), RULES)
@pytest.mark.parametrize("seed", range(4))
def test_one_search_gives_what_refitting_without_each_row_gives(seed, weights, ties):
    points, labels, random = crowded(seed, rows=30)
    ks, alone = range(1, 13), [[row] for row in range(30)]
    for kind, answers in (KNNClassifier, labels), (KNNRegressor, [random.random() for _ in labels]):
        knn = kind(1, weights=weights, ties=ties).fit(points, answers)
        swept = leave_one_out(knn.fit_, alone, [(weights, k) for k in ks], range(30), 1, None)
        for row, point in enumerate(points):
            rest = points[:row] + points[row + 1 :], answers[:row] + answers[row + 1 :]
            fits = [kind(k, weights=weights, ties=ties).fit(*rest) for k in ks]
            assert swept[row] == pytest.approx([fit.predict([point])[0] for fit in fits])


def test_a_tied_vote_goes_to_the_nearest_voter():
    assert KNNClassifier(2).fit([[1], [5]], "za").predict([[2]]) == ["z"]
    assert KNNClassifier(2, ties="first").fit([[1], [5]], "za").predict([[2]]) == ["a"]


def test_equal_distances_share_the_place():
    for points, labels in ([[-2], [2]], "pq"), ([[2], [-2]], "qp"):
        knn = KNNClassifier(1).fit(points, labels)
        assert (knn.predict([[0]]), knn.predict_proba([[0]])) == (["p"], [[0.5, 0.5]])


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_rounding_in_the_scaler_does_not_hide_a_tie(weights):
    points = [[0], [2], [4], [10]]
    scaler = MinMaxScaler().fit(points)
    knn = KNNClassifier(1, weights=weights).fit(scaler.transform(points), "rpqr")
    assert knn.predict_proba(scaler.transform([[3]])) == [[0.5, 0.5, 0.0]]


@pytest.mark.parametrize("engine", ENGINES)
def test_known_faults(engine):
    knn = KNNClassifier(3, engine=engine).fit([[0]] * 2000, "a" * 1200 + "b" * 800)
    assert (knn.predict([[0]]), knn.predict_proba([[0]])) == (["a"], [[0.6, 0.4]])
    knn = KNNClassifier(1, engine=engine).fit([[1700000000], [1700000010]], ["early", "late"])
    assert knn.neighbors([1700000001]) == [(1.0, 0)]
    knn = KNNRegressor(3, weights="distance", engine=engine).fit([[4], [4], [6]], [10, 20, 90])
    assert knn.predict([[4]]) == [15]
    knn = KNNClassifier(3, engine=engine).fit([(1.5, 2.5)] * 100_000, [0] * 100_000)
    assert knn.neighbors([1.5, 2.5]) == [(0, 0), (0, 1), (0, 2)]
    knn = KNNClassifier(1, "cosine", engine=engine).fit([[0, 0], [2, 1]], "ab")
    assert knn.neighbors([4, 2], k=2) == [(0, 1), (1, 0)]
    assert knn.neighbors([0, 0], k=2) == [(1, 0), (1, 1)]


def test_parallel_points_tie_under_cosine():
    knn = KNNClassifier(1, "cosine").fit([[1, 7], [3, 21]], "ab")
    assert knn.predict_proba([[5, 35]]) == [[0.5, 0.5]]


@pytest.mark.parametrize("ties", ["share", "first"])
def test_copies_are_left_out_together(ties):
    random = Random(0)
    points = [[random.random()] for _ in range(100)]
    labels = [random.choice("ab") for _ in points]
    once, twice = (KNNClassifier("auto", ties=ties).fit(points * n, labels * n) for n in (1, 2))
    assert twice.tuning_.tested == 200
    assert twice.tuning_.scores[1] == once.tuning_.scores[1] < 0.65
    assert twice.tuning_.scores[twice.k_] == max(twice.tuning_.scores.values())


def test_any_numbers_and_any_labels_will_do():
    points = (iter(row) for row in [[True, Decimal("0.5")], range(2), b"\x09\x09"])
    knn = KNNClassifier(1).fit(points, [(1, 2), (0, 5), (3, 3)])
    assert knn.predict([[9, 8], (0.0, 1.0)]) == [(3, 3), (0, 5)]
    assert knn.predict([]) == []
    assert knn.score([[9, 8], [0, 1]], [(3, 3), (3, 3)]) == 0.5


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: KNNClassifier(5).fit([[0], [1], [2]], "abc"), DataError, "k is 5.* 3 training"),
        (lambda: KNNClassifier(0).fit([[0], [1], [2]], "abc"), UsageError, "3 training.*not 0"),
        (lambda: KNNClassifier(1.5).fit([[0], [1]], "ab"), UsageError, "whole number"),
        (lambda: classify([0], [[0]], "a", k=2), DataError, "k is 2"),
        (lambda: classify([0, 1], [[0]], "a", k=1), DataError, "has 2 numbers"),
        (lambda: KNNClassifier(1).fit([[0], [math.nan]], "ab"), DataError, "row 1.*nan"),
        (lambda: KNNClassifier(1).fit([[0], ["1"]], "ab"), DataError, "row 1.*'1'"),
        (lambda: KNNClassifier(1).fit([[0], [1, 2]], "ab"), DataError, "row 1.*2 numbers"),
        (lambda: KNNClassifier(1).fit([0, 1], "ab"), DataError, "row 0.*sequence"),
        (lambda: KNNClassifier(1).fit([], []), DataError, "no points"),
        (lambda: KNNClassifier(1).fit([[0]], "ab"), DataError, "1 points, but 2"),
        (lambda: KNNClassifier(1).fit([[0], [1]], ["a", 1]), DataError, "all text or all"),
        (lambda: KNNClassifier(1).fit([[0], [1]], [1, math.nan]), DataError, "row 1"),
        (lambda: KNNRegressor(1).fit([[0], [1]], [[5], [6]]), DataError, "row 0"),
        (lambda: KNNClassifier(1, "near").fit([[0]], "a"), UsageError, "euclidean"),
        (lambda: KNNClassifier().predict([[0]]), UsageError, "call fit"),
        (lambda: KNNClassifier().set_params(n=1), UsageError, "no setting"),
        (lambda: KNNClassifier(1).fit([[0]], "a").score([[0]], "ab"), DataError, "cannot score"),
        (lambda: KNNClassifier(1).fit([[-1e308]], "a").predict([[1e308]]), DataError, "too large"),
        (
            lambda: KNNClassifier(1, lambda a, b: math.nan).fit([[0]], "a").predict([[0]]),
            DataError,
            "nan",
        ),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_auto_scores_a_sample_of_a_long_table_in_any_order(monkeypatch):
    monkeypatch.setattr("pyknn.estimators.tuning.MOST_SCORED", 40)
    random = Random(0)
    rows = [([random.random(), random.random()], random.choice("ab")) for _ in range(200)]
    knns = [KNNClassifier("auto").fit(*zip(*order)) for order in (rows, rows[::-1])]
    assert knns[0].tuning_ == knns[1].tuning_
    assert knns[0].tuning_.tested == 40
    right = 0
    for row in sample_rows(knns[0].fit_):
        points, labels = zip(*rows[:row], *rows[row + 1 :])
        right += classify(rows[row][0], points, labels, k=3) == rows[row][1]
    assert knns[0].tuning_.scores[3] == right / 40


@pytest.mark.parametrize(("weights", "ties"), RULES)
@pytest.mark.parametrize("balance", [False, True])
def test_duplicates_vote_in_blocks_as_they_would_one_by_one(weights, ties, balance):
    points, labels, random = crowded(3, rows=900)
    queries = [[random.randrange(8) / 2, random.randrange(8) / 2] for _ in range(30)]
    targets = [random.random() for _ in points]
    for k in (1, 7, 150):
        scan, blocks = (
            KNNClassifier(k, "euclidean", weights, ties, engine, balance=balance).fit(
                points, labels
            )
            for engine in ("scan", "auto")
        )
        assert blocks.predict(queries) == scan.predict(queries)
        assert blocks.fit_.blocks or ties == "first"
        assert not scan.fit_.blocks
        scan, blocks = (
            KNNRegressor(k, "euclidean", weights, ties, engine).fit(points, targets)
            for engine in ("scan", "auto")
        )
        assert blocks.predict(queries) == pytest.approx(scan.predict(queries))


def test_weights_may_be_a_function_of_the_distance():
    def kernel(distance):
        return 1 / (1 + distance)

    points = [[0], [3], [4]]
    knn = KNNClassifier(3, weights=kernel).fit(points, "abb")
    assert knn.predict([[0]]) == ["a"]
    assert knn.predict_proba([[0]])[0] == pytest.approx([1 / 1.45, 0.45 / 1.45])
    regressor = KNNRegressor(2, weights=kernel).fit(points, [10, 20, 90])
    assert regressor.predict([[0]]) == pytest.approx([(10 + 20 / 4) / 1.25])
    assert KNNClassifier("auto", weights=kernel).fit(points, "abb").weights_ is kernel


@pytest.mark.parametrize("weight", [0, -1, math.nan, math.inf])
def test_weights_that_cannot_decide_a_vote_are_refused(weight):
    with pytest.raises(DataError, match="weights"):
        KNNRegressor(1, weights=lambda _: weight).fit([[0]], [1]).predict([[1]])
