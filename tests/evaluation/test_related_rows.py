"""Rows that share an id, or that are in time order, must not flatter a score. All are synthetic."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from pyknn import (
    DataError,
    KNNClassifier,
    KNNRegressor,
    LearnedScaler,
    Model,
    compare,
    cross_validate,
    read_table,
    tune_k,
)
from pyknn.evaluation.splits import Split, choose_test_rows
from pyknn.support import workers

from ..helpers import FIXTURES, PENGUINS, prepare

CASES = FIXTURES / "cases"


def result(cli, *words):
    return json.loads(cli(*words, "--json").out)


def people(name="patient", count=40, visits=4, seed=0):
    """Each person has their own features and their own random label."""
    random, rows = Random(seed), []
    for person in range(count):
        x, z, label = random.random(), random.random(), random.choice("ab")
        for _ in range(visits):
            rows.append({name: f"p{person}", "x": x + random.gauss(0, 1e-3), "z": z, "y": label})
    return rows


@pytest.mark.parametrize(("name", "group"), [("id", "customer_id"), ("subject", "subject")])
@pytest.mark.parametrize(
    "options",
    ["", "--holdout 0.4", "--leave-one-out", "-k auto", "--scale learned", "--method logistic"],
)
def test_random_labels_of_repeated_people_score_at_chance(cli, name, group, options):
    scores = result(cli, "evaluate", CASES / f"repeated-{name}.csv", *options.split())
    assert (scores["group"], scores["features"]) == (group, ["a", "b", "c"])
    assert scores["accuracy"] < 0.65


def test_tune_compare_and_auto_keep_groups_together(cli):
    path = CASES / "repeated-id.csv"
    assert max(result(cli, "tune", path)["scores"].values()) < 0.65
    assert max(result(cli, "tune", path, "--scale", "learned")["scores"].values()) < 0.7
    assert max(result(cli, "tune", path, "--no-group")["scores"].values()) > 0.9
    assert all(each.evaluation.accuracy < 0.65 for each in compare(read_table(path)))
    auto = Model(KNNClassifier("auto")).fit(read_table(path)).estimator
    assert max(auto.tuning_.scores.values()) < 0.65


def test_the_report_says_what_was_done_and_no_group_undoes_it(cli):
    done = cli("evaluate", CASES / "repeated-subject.csv")
    assert "grouped by subject" in done.out
    assert "subject" in done.err
    scores = result(cli, "evaluate", CASES / "repeated-subject.csv", "--no-group")
    assert (scores["group"], scores["accuracy"]) == (None, 0.91)


@pytest.mark.parametrize(
    ("name", "groups"),
    [
        *[(name, True) for name in ("ID", "user_id", "SubjectID", "Speaker", "patient no")],
        *[(name, False) for name in ("town", "users", "acid", "customer age")],
    ],
)
def test_which_names_group_the_rows(name, groups):
    data = prepare(people(name))
    assert (data.group, name in data.names) == ((name, False) if groups else (None, True))


def test_when_an_id_does_not_group_the_rows():
    assert prepare(people(count=4)).group is None
    assert prepare(people(visits=1)).group is None
    assert prepare(people(), features=["patient", "x"]).group is None
    assert prepare([row | {"y": row["patient"]} for row in people()]).group is None
    assert prepare(people(), ignore=["patient"]).group == "patient"


def test_any_column_can_be_the_group():
    rows = people("site")
    assert cross_validate(Model(KNNClassifier(1)), rows).accuracy > 0.9
    assert cross_validate(Model(KNNClassifier(1)), rows, group="site").accuracy < 0.7
    with pytest.raises(DataError, match="both the target and the group"):
        prepare(rows, group="y")
    with pytest.raises(DataError, match="only 3 groups by site"):
        cross_validate(Model(KNNClassifier(1)), people("site", 3), group="site")


def test_a_group_that_cannot_be_used_is_named():
    model = Model(KNNClassifier(1))
    with pytest.raises(DataError, match="site cannot group the rows, as it has only one value"):
        cross_validate(model, people("site", 1), group="site", holdout=0.2)
    with pytest.raises(DataError, match="no column 0"):  # 0 equals False, but does not mean it.
        cross_validate(model, people(), group=0)
    with pytest.raises(DataError, match="4 points, but 2 group ids"):
        cross_validate(KNNClassifier(1), [[0], [1], [8], [9]], "aabb", group=[1, 2])


def test_each_small_group_does_not_start_workers_of_its_own(monkeypatch):
    started = []
    monkeypatch.setattr(workers, "map_in_processes", lambda *details: started.append(details) or [])
    model = Model(KNNClassifier())
    with ThreadPoolExecutor(2) as executor:
        assert tune_k(model, people(), jobs=2, executor=executor) == tune_k(model, people())
    assert not started


@pytest.mark.parametrize("seed", range(10))
def test_no_id_and_no_duplicate_is_on_both_sides(seed):
    random = Random(seed)
    rows = people(count=60, visits=1 + seed % 3, seed=seed)
    rows += [row | {"patient": f"new{n}"} for n, row in enumerate(random.sample(rows, 8))]
    rows += [{"patient": None, "x": random.random(), "z": 0, "y": "a"} for _ in range(30)]
    random.shuffle(rows)
    data = prepare(rows, group="patient")
    for split in Split(seed=seed), Split(holdout=0.3, seed=seed):
        for fold in choose_test_rows(data, split)[0]:
            inside = [rows[row] for row in fold]
            outside = [row for n, row in enumerate(rows) if n not in fold]
            for key in "patient", "x":
                assert {row[key] for row in inside} & {row[key] for row in outside} <= {None}
            assert len(inside) == pytest.approx(len(rows) * (split.holdout or 0.2), abs=6)


def test_duplicates_that_link_most_ids_do_not_make_one_group():
    rows = [[n // 2, (n + 1) // 2 / 7, n // 2 % 2] for n in range(200)]
    folds, _ = choose_test_rows(prepare(rows, group=1), Split())
    assert list(map(len, folds)) == [40] * 5


def test_a_holdout_smaller_than_any_group_takes_a_whole_one():
    [held], _ = choose_test_rows(prepare(people(count=6, visits=9)), Split(holdout=0.05))
    assert len(held) == 9


def test_each_fold_gets_its_share_of_a_rare_class():
    rows = [row | {"y": "ab"[n % 40 == 2]} for n, row in enumerate(people(count=100))]
    for fold in choose_test_rows(prepare(rows), Split())[0]:
        assert Counter(rows[row]["y"] for row in fold) == {"a": 78, "b": 2}


@pytest.mark.parametrize("ties", ["share", "first"])
@pytest.mark.parametrize(("groups", "values"), [(30, 4), (30, 1000), (3, 1000), (3, 4)])
def test_leaving_a_group_out_equals_refitting_without_it(ties, groups, values):
    random = Random(0)
    points = [[random.randrange(values), random.randrange(values)] for _ in range(90)]
    ids = [random.randrange(groups) for _ in points]
    for kind, targets in (
        (KNNClassifier, random.choices("abc", k=90)),
        (KNNRegressor, [random.random() for _ in points]),
    ):
        knn = kind(4, weights="distance", ties=ties)
        quick = cross_validate(knn, points, targets, group=ids, leave_one_out=True).predicted
        for row, point in enumerate(points):
            rest = [other for other in range(90) if ids[other] != ids[row]]
            knn.fit([points[other] for other in rest], [targets[other] for other in rest])
            assert [quick[row]] == pytest.approx(knn.predict([point]))


def test_a_learned_scale_does_not_learn_to_recognise_people():
    """The first column is constant within a person. The second predicts the label, with noise."""
    random, points, labels, ids = Random(0), [], [], []
    for person in range(60):
        fingerprint, label = random.random(), person % 2
        for _ in range(8):
            points.append([fingerprint, label + random.gauss(0, 0.7)])
            labels.append(label)
            ids.append(person)
    leaky, grouped = (LearnedScaler().fit(points, labels, groups) for groups in ((), ids))
    # A larger spread is a smaller weight.
    assert grouped.spreads_[0] > 3 * leaky.spreads_[0]
    assert grouped.importance_[0] < 0.2 < leaky.importance_[0]


@pytest.mark.parametrize("name", ["year", "unix", "millis"])
def test_time_held_as_numbers_orders_the_split(cli, name):
    path = CASES / f"order-{name}.csv"
    scores = result(cli, "evaluate", path)
    assert (scores["tested"], round(scores["rmse"], 2)) == (24, 3.05)
    assert round(result(cli, "evaluate", path, "--folds", 5)["rmse"], 2) == 0.78
    assert "R2        -3.6124; baseline: -10.4373" in cli("evaluate", path).out


@pytest.mark.parametrize(
    ("name", "values", "ordered"),
    [
        ("Time (s)", range(30), True),
        ("EPOCH", range(30, 0, -1), True),
        ("reading", range(10**12, 10**12 + 30), True),
        ("reading", range(30), False),
        ("minutes", range(30), False),
        ("year", [2000 + n // 4 for n in range(30)], False),
        ("year", [1990 + n * 17 % 30 for n in range(30)], False),
    ],
)
def test_which_numbers_are_times(name, values, ordered):
    rows = [{name: value, "y": n + 0.5} for n, value in enumerate(values)]
    tested = cross_validate(Model(KNNRegressor(1)), rows)
    assert tested.tested == (6 if ordered else 30)
    if ordered:
        assert sorted(tested.testing.columns[0]) == sorted(values)[-6:]


def test_penguins_and_formulas_keep_their_folds(cli):
    assert result(cli, "evaluate", PENGUINS)["tested"] == 344
    formula = "--formula", "a + b * Year"
    assert result(cli, "evaluate", CASES / "order-year.csv", *formula)["tested"] == 120


def test_tune_scores_the_latest_fifth_against_the_earlier_rows():
    table = read_table(CASES / "order-year.csv")
    tuning = tune_k(Model(KNNRegressor()), table)
    assert tuning.tested == 24
    for k in 1, 5, 25:
        assert tuning.scores[k] == pytest.approx(cross_validate(Model(KNNRegressor(k)), table).rmse)
    assert Model(KNNRegressor("auto")).fit(table).estimator.tuning_ == tuning


def test_when_rows_have_both_ids_and_times():
    random = Random(0)
    rows = [{"user": n % 8, "year": 1950 + n, "y": random.random()} for n in range(80)]
    model = Model(KNNRegressor(1))

    def split(rows, **options):
        tested = cross_validate(model, rows, **options)
        return tested.tested, tested.group

    assert split(rows) == (16, None)
    assert split(rows, folds=4) == split(rows, group="user") == (80, "user")
    assert split([row | {"y": row["user"] / 3} for row in rows]) == (80, "user")
    assert cross_validate(model, rows, group="user", last=0.1).actual == tuple(
        row["y"] for row in rows[-8:]
    )
