"""One suite for all engines: each must give the list that a full sort gives."""

import math
from operator import mul
from random import Random

import pytest

from pyknn import DataError, KNNClassifier, UsageError
from pyknn.core.knn import nearest
from pyknn.search import bitslice, boxes, candidates, kdtree, lower_bound, planes
from pyknn.search.grid import GridFilter
from pyknn.search.index import Index
from pyknn.search.metrics import METRICS, embed, measure, one_hot
from pyknn.search.points import Points, as_points
from pyknn.search.ranges import range_index

ENGINES = ["scan", "kdtree", "bitslice", "auto"]
CELLS = {
    "uniform": lambda r, column: r.random(),
    "grid ties": lambda r, column: r.randrange(4),
    "bits": lambda r, column: r.randrange(2),
    "pixels": lambda r, column: r.choice([0, 0, 255, r.randrange(256)]),
    "scaled grid": lambda r, column: r.randrange(5) / (3 + column % 4) - 0.3,
    "duplicates": lambda r, column: r.choice([0.5, 0.5, 0.5, -2.0]),
    "constant columns": lambda r, column: 7.5 if column % 2 else r.gauss(0, 1),
    "all equal": lambda r, column: 3.25,
    "outliers": lambda r, column: r.random() * (1e9 if r.random() < 0.0005 else 1),
    "heavy tails": lambda r, column: r.paretovariate(0.7),
    "huge offset": lambda r, column: 1e15 + r.randrange(40) / 4,
    "tiny range": lambda r, column: 1 + r.randrange(50) * 2e-16,
    "tiny": lambda r, column: r.random() * 1e-300,
    "vast": lambda r, column: r.gauss(0, 1e200),
    "unlike columns": lambda r, column: r.random() * 10.0 ** (column % 7 * 2 - 6),
}


@pytest.fixture
def measured(monkeypatch):
    """Collect the rows that engines measure."""
    rows, add = [], candidates.CandidateSet.add
    monkeypatch.setattr(
        candidates.CandidateSet, "add", lambda self, new: rows.extend(new) or add(self, new)
    )
    return rows


def sample(shape, width, rows=260):
    random = Random(f"{shape} {width}")
    points = [[CELLS[shape](random, column) for column in range(width)] for _ in range(rows + 4)]
    far = [[x * 50 + 1000 for x in points[0]], [-1e12, *points[1][1:]], [1e250] * width]
    return points[4:], [*points[:5], [0] * width, [x + 0.3 for x in points[2]], *far]


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("width", [1, 3, 9, 26])
@pytest.mark.parametrize("shape", CELLS)
def test_every_engine_gives_the_full_sort(shape, width, metric, monkeypatch):
    # These settings make a small table use deep trees, lower bounds and coarse bins.
    monkeypatch.setattr(kdtree, "LEAF_SIZE", 3)
    monkeypatch.setattr(candidates, "worth_measuring", lambda metric, k: k + 1)
    monkeypatch.setattr(boxes, "CROWDED_MARGIN", 2)
    monkeypatch.setattr(boxes, "range_index", lambda column, bins: range_index(column, 24))
    points, queries = sample(shape, width)
    labels = [0] * len(points)
    knns = [KNNClassifier(metric=metric, engine=name).fit(points, labels) for name in ENGINES]
    for query, k in zip(queries, [1, 5, 30, len(points), 2, 7, 4, 3, 5, 1]):
        everything = knns[0].neighbors(query, len(points))
        assert everything == sorted(everything)
        ties = [n for n in everything if n.distance <= everything[k - 1].distance * (1 + 1e-9)]
        for knn in knns:
            assert knn.neighbors(query, k) == everything[:k]
            assert knn.neighbors(query, k, with_ties=True) == ties


@pytest.mark.parametrize(
    ("metric", "formula"),
    [
        ("euclidean", lambda a, b: sum((x - y) ** 2 for x, y in zip(a, b)) ** 0.5),
        ("manhattan", lambda a, b: sum(abs(x - y) for x, y in zip(a, b))),
        ("chebyshev", lambda a, b: max(abs(x - y) for x, y in zip(a, b))),
        ("hamming", lambda a, b: sum(x != y for x, y in zip(a, b)) / len(a)),
        (
            "cosine",
            lambda a, b: 1 - sum(map(math.prod, zip(a, b))) / math.hypot(*a) / math.hypot(*b),
        ),
    ],
)
def test_distances_follow_their_formulas(metric, formula):
    points, [query, *_] = sample("scaled grid", 6, rows=50)
    for given in (metric, formula):
        found = KNNClassifier(50, given).fit(points, [0] * 50).neighbors(query)
        assert len({row for _, row in found}) == 50
        for distance, row in found:
            assert distance == pytest.approx(formula(points[row], query))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "hamming"])
@pytest.mark.parametrize(("numeric", "text"), [(0, 6), (2, 1), (5, 8), (24, 3)])
@pytest.mark.parametrize("size", [0.01, 1, 50])
@pytest.mark.parametrize("apart", [[1], [0.02, 0.7, 3]])
def test_categories_are_a_set_way_apart_on_every_engine(metric, numeric, text, size, apart):
    random = Random(1)
    flags = [0] * numeric + random.choices(apart, k=text)
    random.shuffle(flags)
    levels = [random.choice([2, 5, 400]) for _ in flags]
    rows = [
        tuple(
            random.randrange(n) if flag else random.random() * size
            for flag, n in zip(flags, levels)
        )
        for _ in range(512)
    ]
    points = Points(rows[12:], mismatch=flags)
    indexes = [Index(points, metric, engine) for engine in ENGINES[:3]]
    for query in rows[:12]:
        expected, *others = [index.search(query, 4) for index in indexes]
        assert others == [expected, expected]
        distance, (row, *_) = expected[0]
        differences = [
            flag * (x != y) if flag else abs(x - y)
            for x, y, flag in zip(query, points.rows[row], flags)
        ]
        by_hand = {
            "euclidean": math.hypot(*differences),
            "manhattan": sum(differences),
            "chebyshev": max(differences),
            "hamming": sum(map(bool, differences)) / len(differences),
        }
        assert distance == pytest.approx(by_hand[metric])


@pytest.mark.parametrize(
    ("engine", "shape", "width", "metric", "grid"),
    [
        ("kdtree", "uniform", 2, "euclidean", None),
        ("bitslice", "uniform", 4, "euclidean", False),
        ("bitslice", "heavy tails", 6, "manhattan", False),
        ("bitslice", "uniform", 12, "chebyshev", False),
        ("bitslice", "grid ties", 20, "hamming", False),
        ("bitslice", "bits", 64, "euclidean", True),
        ("bitslice", "bits", 64, "manhattan", True),
        ("bitslice", "uniform", 30, "manhattan", True),
        ("bitslice", "uniform", 24, "cosine", True),
    ],
)
def test_the_fast_path_runs_and_measures_few_rows(engine, shape, width, metric, grid, measured):
    points, queries = sample(shape, width, rows=3000)
    index = Index(as_points(points), metric, engine)
    for query in as_points(queries[:4]):
        assert 5 <= len(index.candidates(query, 5)[1]) < 400
    assert len(measured) < 4 * 400
    assert grid is None or isinstance(index.engine.filter, GridFilter) == grid


@pytest.mark.parametrize("values", [250, 300, 1000, 100_000])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_a_column_of_many_categories_leaves_few_rows_to_measure(values, metric, measured):
    random = Random(values)
    rows = [(random.random(), random.random(), random.randrange(values)) for _ in range(4020)]
    points = Points(rows[20:], mismatch=[0, 0, 1])
    index, scan = Index(points, metric, "bitslice"), Index(points, metric, "scan")
    for query in rows[:20]:
        assert index.search(query, 5) == scan.search(query, 5)
    assert 20 * 5 <= len(measured) < 20 * 200


@pytest.mark.parametrize("outlier", [0, 1e9])
def test_a_sparse_table_takes_the_grid_unless_an_outlier_stretches_it(outlier, measured):
    random = Random(0)
    rows = [
        tuple(random.lognormvariate(0, 1) * (random.random() < 0.2) for _ in range(55))
        for _ in range(2010)
    ]
    points = Points([*rows[10:], (outlier,) * 55])
    index, scan = Index(points, engine="bitslice"), Index(points, engine="scan")
    assert isinstance(index.engine.filter, GridFilter) == (not outlier)
    for query in rows[:10]:
        assert index.search(query, 5) == scan.search(query, 5)
    assert outlier or len(measured) < 10 * 200


@pytest.mark.parametrize("metric", [*METRICS, math.dist])
@pytest.mark.parametrize("mismatch", [[0, 0, 0], [0, 0.5, 0]])
def test_candidates_hold_the_nearest_points_and_their_rows(metric, mismatch):
    random = Random(0)
    rows = [tuple(float(random.randrange(7)) for _ in range(3)) for _ in range(400)]
    points, query = Points(rows, mismatch=mismatch), (2.5, 3.0, 0.25)
    expected = Index(points, metric, "scan").search(query, 4)
    for engine in ["auto"] if callable(metric) else ["auto", "kdtree", "bitslice"]:
        index = Index(points, metric, engine)
        embedded, near, groups = index.candidates(query, 4)
        distances = [index.distance(point, embedded) for point in near]
        assert nearest(distances, groups, 4) == expected
        assert len(groups) == len(index.duplicates if callable(metric) else expected)


def test_the_scan_proposes_every_distinct_point_and_measures_none():
    index = Index(Points([(1.0,), (2.0,), (1.0,)]), lambda a, b: 1 / 0, "scan")
    assert index.candidates((5.0,), 1) == ((5.0,), [(1.0,), (2.0,)], [[0, 2], [1]])
    assert Index(Points([(1.0,)])).distance is math.dist


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("mismatch", [[0, 0, 0], [0, 0.5, 0]])
def test_embed_and_measure_give_the_distances_of_the_index(metric, mismatch):
    rows = [(0.0, 0.0, 0.0), (1.5, 2.0, -3.0), (0.25, 1.0, 4.0)]
    points = Points(rows, mismatch=mismatch)
    for query in [*rows, (2.0, 3.0, 1.0)]:
        embedded = embed(metric, query, mismatch, points.levels, True)
        for distance, [row] in Index(points, metric).search(query, 3):
            point = embed(metric, rows[row], mismatch, points.levels, False)
            assert measure(metric, mismatch, point, embedded) == distance


def test_merging_duplicates_keeps_the_categories():
    index = Index(Points([(3.5, 2), (1.5, 0), (3.5, 2)], mismatch=[0, 1]))
    points = index.metric.points
    assert (list(points), points.row(1)) == ([(3.5, 2), (1.5, 0)], (1.5, 0))
    assert (points.mismatch, points.levels) == ([0, 1], [0, 3])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("room", [0, 100_000_000])
@pytest.mark.parametrize("cell", [float, round])
def test_the_lower_bound_comes_first_where_boxes_are_crowded(metric, room, cell, monkeypatch):
    monkeypatch.setattr(lower_bound, "MAX_CACHED_BITS", room)
    monkeypatch.setattr(bitslice, "MIN_GRID_COLUMNS", 100)
    random = Random(0)
    mixes = [[random.gauss(0, 2) for _ in range(5)] for _ in range(24)]
    causes = [[random.gauss(0, 1) for _ in range(5)] for _ in range(2120)]
    rows = [[cell(sum(map(mul, mix, cause))) for mix in mixes] for cause in causes]
    points, queries = as_points(rows[120:]), as_points([*rows[:119], [50] * 24])
    index, scan = Index(points, metric, "bitslice"), Index(points, metric, "scan")
    for query in queries:
        assert index.search(query, 5) == scan.search(query, 5)
    assert index.engine.filter.boxes < len(queries) / 2
    assert bool(index.engine.filter.lower_bound) == bool(room)
    with pytest.raises(DataError, match="too large"):
        index.search((math.inf,) * 24, 5)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("spread", [0.1, 30])
def test_cosine_takes_categories_as_if_one_hot_encoded(engine, spread):
    random, heights, levels = Random(0), [0, 1, 0, 0.3], [0, 300, 0, 3]
    rows = [
        (random.gauss(0, spread), row % 300, random.random(), random.randrange(3))
        for row in range(900)
    ]
    index = Index(Points(rows, mismatch=heights), "cosine", engine)
    encoded = Index(Points([one_hot(row, heights, levels) for row in rows]), "cosine", "scan")
    assert index.metric.points.width == 8
    for x, code, y, other in [*rows[:25], (0, 300, 0, 3), (1e9, 5, 0, 1), (1, 300, 1, 0)]:
        query = x * 1.1, code, y, other
        found, wanted = index.search(query, 7), encoded.search(one_hot(query, heights, levels), 7)
        assert {rows[0]: d for d, rows in found} == pytest.approx({r[0]: d for d, r in wanted})


def test_minus_zero_is_a_duplicate_of_zero():
    assert Index(Points([(0.0, 1.5), (2.0, 2.0), (-0.0, 1.5)])).duplicates == [[0, 2], [1]]


def test_auto_builds_an_index_only_when_queries_will_repay_it():
    points, queries = sample("uniform", 9, rows=1000)
    index = Index(as_points(points))
    index.expect(2, k=5)
    assert index.engine is None
    for _ in queries:
        index.expect(1, k=5)
    assert type(index.engine) is bitslice.Bitslice


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("mismatch", [[0, 0], [0, 1]])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
def test_a_query_that_overflowed_is_an_error(engine, mismatch, metric):
    index = Index(Points([(n / 7, n % 3) for n in range(300)], mismatch=mismatch), metric, engine)
    with pytest.raises(DataError, match="too large"):
        index.search((math.inf, 1), 3)


@pytest.mark.parametrize("engine", ENGINES)
def test_distances_past_the_floats_are_an_error(engine):
    points = [[-1e308 + n * 1e300, n] for n in range(400)]
    with pytest.raises(DataError, match="too large"):
        KNNClassifier(engine=engine).fit(points, [0] * 400).predict([[1e308, 0]])


def test_an_overflow_in_the_choice_of_filter_is_harmless():
    random = Random(0)
    rows = [(1e308, *[random.random() / 1000 for _ in range(15)]) for _ in range(300)]
    index, scan = Index(Points(rows), engine="bitslice"), Index(Points(rows), engine="scan")
    assert index.search(rows[0], 3) == scan.search(rows[0], 3)


def test_only_the_scan_takes_a_function():
    with pytest.raises(UsageError, match="only the scan"):
        KNNClassifier(1, math.dist, engine="kdtree").fit([[0]], "a")


def test_plane_arithmetic_matches_arithmetic():
    random, rows = Random(0), 700
    all_rows = (1 << rows) - 1
    for _ in range(20):
        numbers = [bytes(random.randrange(32) for _ in range(rows)) for _ in range(4)]
        factors = [random.randint(-300, 300) for _ in numbers]
        terms = [(f, list(zip(planes.slice_bits(n, 5)))) for f, n in zip(factors, numbers)]
        score = planes.sum_products(terms, 40_000, all_rows)
        totals = [40_000 + sum(f * n[row] for f, n in zip(factors, numbers)) for row in range(rows)]
        limit = sorted(totals)[random.randrange(rows)]
        within = [row for row in reversed(range(rows)) if totals[row] <= limit]
        assert planes.rows_of(score.at_most(all_rows, limit)) == within
        # Python 3.9 counts rows roughly, so there the k-th smallest may come out too large.
        kth = score.kth_smallest(all_rows, len(within))
        assert kth == limit if hasattr(int, "bit_count") else kth >= limit
