import json
from random import Random

import pytest

from pyknn import (
    KNNClassifier,
    KNNRegressor,
    LearnedScaler,
    LogisticRegression,
    Model,
    UsageError,
    compare,
    cross_validate,
    read_table,
    tune_k,
)
from pyknn.evaluation import comparing
from pyknn.optimize.neighbor_loss import NeighborLoss

from ..helpers import DATING, IRIS, PENGUINS
from ..optimize.test_losses import assert_gradient_matches_finite_differences


def noise(rows=160, width=12, seed=0):
    random = Random(seed)
    return [[*(random.random() for _ in range(width)), "ab"[row % 2]] for row in range(rows)]


def rare(rows=300):
    random = Random(0)
    return [[random.gauss(2 * (n < 15), 1), "rare" if n < 15 else "usual"] for n in range(rows)]


@pytest.mark.parametrize("classify", [True, False])
def test_the_gradient_matches_finite_differences(classify):
    random = Random(0)
    gaps = [tuple(random.random() for _ in range(60)) for _ in range(4)]
    picks = [[float(random.randrange(2)) for _ in range(6)] for _ in range(10)]
    theta = [random.gauss(0, 1) for _ in range(4)]
    assert_gradient_matches_finite_differences(NeighborLoss(gaps, picks, classify), theta)


def test_columns_of_noise_are_turned_down():
    random = Random(0)
    lines = [line.split(",") for line in IRIS.read_text().splitlines()[1:]]
    rows = [[*(random.random() for _ in range(10)), *map(float, x[:4]), x[4]] for x in lines]
    plain, learned = (
        cross_validate(Model(KNNClassifier(), s), rows) for s in ("zscore", "learned")
    )
    assert plain.accuracy < 0.88 < 0.93 < learned.accuracy


def test_categories_and_quantities_get_weights(cli, write):
    random = Random(0)
    rows = [(random.choice("pqr"), random.choice("uv"), random.random()) for _ in range(200)]
    path = write("a,b,x,y\n" + "".join(f"{a},{b},{x},{ord(a) + x / 99}\n" for a, b, x in rows))
    importance = json.loads(cli("train", path, "--scale", "learned", "--json").out)["importance"]
    assert sum(importance.values()) == pytest.approx(1)
    assert importance["a"] > 5 * importance["b"]
    assert "importance" in cli("train", path, "--scale", "learned").out


def test_the_order_of_rows_never_matters(monkeypatch):
    monkeypatch.setattr("pyknn.estimators.learned.POOL", 50)
    rows, spreads = noise(80, 3), []
    for seed in range(2):
        Random(seed).shuffle(rows)
        spreads.append(LearnedScaler().fit([r[:-1] for r in rows], [r[-1] for r in rows]).spreads_)
    assert spreads[0] == spreads[1]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_every_engine_is_exact_under_a_learned_scale(metric, tmp_path):
    penguins, answers = read_table(PENGUINS), []
    model = Model(KNNRegressor(4, metric, "distance"), "learned").fit(penguins, "body_mass_g")
    for engine in ("scan", "kdtree", "bitslice"):
        model.estimator.set_params(engine=engine)
        model.save(tmp_path / "m.json")
        answers.append(Model.load(tmp_path / "m.json").predict(penguins))
    assert answers == [model.predict(penguins)] * 3


def test_pure_noise_scores_at_chance(monkeypatch):
    monkeypatch.setattr(
        "pyknn.optimize.neighbor_loss.SPREAD_PENALTY", 0.01
    )  # so that it would overfit
    rows, model = noise(), Model(KNNClassifier(), "learned")
    assert model.clone(k="auto").fit(rows).estimator.tuning_.scores[1] > 0.6  # what a leak shows
    assert cross_validate(model, rows).accuracy < 0.6
    scores = tune_k(model, rows).scores
    assert sum(scores.values()) / len(scores) < 0.6
    assert all(candidate.evaluation.accuracy < 0.6 for candidate in compare(rows))


@pytest.mark.parametrize("balance", [False, True])
def test_auto_weights_are_the_better_of_the_two(balance):
    rows = rare()
    tunings = {
        weights: tune_k(Model(KNNClassifier(weights=weights, balance=balance)), rows)
        for weights in ("uniform", "distance", "auto")
    }
    both = tunings.pop("auto")
    assert both == max(tunings.values(), key=lambda tuning: max(tuning.scores.values()))
    assert both.measure == ("balanced_accuracy" if balance else "accuracy")
    for k in (2, 9, 25):
        model = Model(KNNClassifier(k, weights=both.weights, balance=balance), "none")
        result = cross_validate(
            model, rows, folds=len(rows) if k == 9 else None, leave_one_out=k != 9
        )
        assert getattr(result, both.measure) == pytest.approx(both.scores[k], abs=0.04 * (k == 9))
    knn = Model(KNNClassifier("auto", weights="auto", balance=balance)).fit(rows).estimator
    assert (knn.k_, knn.weights_) == (both.best_k, both.weights)


def test_balance_makes_each_class_count_equally():
    points, labels = [[0]] * 8 + [[1]] * 2, "aaaaaaab" + "ab"
    expected = pytest.approx([7 / 8 / (7 / 8 + 1 / 2), 1 / 8 / (1 / 8 + 1 / 2)])
    for estimator in KNNClassifier(1, balance=True), LogisticRegression(l2=0, balance=True):
        assert [p for p, _ in estimator.fit(points, labels).predict_proba([[0], [1]])] == expected
    with pytest.raises(UsageError, match="only classes"):
        KNNRegressor(1, balance=True).fit(points, range(10))


def test_uneven_classes_show_balanced_accuracy(cli, write):
    path = write("".join(f"{x},{label}\n" for x, label in rare()))
    assert "Balanced" in cli("evaluate", path).out
    assert "Balanced" not in cli("evaluate", IRIS).out
    plain, balanced = (
        json.loads(cli("evaluate", path, "--method", "logistic", "--json", *more).out)
        for more in ([], ["--balance"])
    )
    assert balanced["balanced_accuracy"] > plain["balanced_accuracy"] + 0.1


@pytest.mark.parametrize(
    "options",
    [
        ["--target", "sex", "--ignore", "year,island", "--balance", "--seed", 3, "--folds", 2],
        ["--target", "body_mass_g", "-k", 7, "--missing", "NA", "--holdout", 0.3, "--no-shuffle"],
    ],
)
def test_each_rows_flags_reproduce_it(cli, options):
    results = json.loads(cli("compare", PENGUINS, *options, "--json").out)["results"]
    assert len(results) == 5
    for result in results:
        again = json.loads(cli("evaluate", PENGUINS, *result["flags"], "--json").out)
        scores = set(result) - {"name", "flags"}
        assert {name: again[name] for name in scores} == {name: result[name] for name in scores}


def test_the_simpler_model_wins_and_is_saved(cli, write, tmp_path):
    random = Random(0)
    path = write("".join(f"{x},{3 * x + random.gauss(0, 5)}\n" for x in range(60)))
    report = cli("compare", path, "-o", tmp_path / "m.json").out
    assert report.split("flags\n")[1].startswith("linear  ")
    assert Model.load(tmp_path / "m.json").predict([[100]]) == pytest.approx([300], rel=0.03)
    assert compare(noise(width=2))[0].name == "always guessing"


def test_large_tables_and_candidates_that_cannot_be_tried(cli, monkeypatch):
    monkeypatch.setattr(comparing, "MOST_ROWS_FOR_FOLDS", 100)
    monkeypatch.setattr(comparing, "MOST_WORK", 12_000)
    report = cli("compare", IRIS, "--jobs", 1).out  # a spawned process would not see the patches
    assert "30 rows, held out" in report
    assert "logistic, degree 2 was left out: too costly" in report
    assert [c.name for c in compare(read_table(IRIS), method="knn", k=500) if c.problem]


@pytest.mark.parametrize(
    ("flags", "status"), [("--metric manhatan", 2), ("--ties last", 2), ("-k 0", 2), ("-k 500", 1)]
)
def test_bad_settings_never_leave_the_baseline_to_win(cli, tmp_path, flags, status):
    words = "compare", IRIS, "--method", "knn", "-o", tmp_path / "m.json"
    cli(*words, *flags.split(), status=status)
    assert not (tmp_path / "m.json").exists()


def test_one_extra_error_is_within_a_standard_error():
    first, *others = compare(read_table(IRIS), seed=1)
    assert first.name == "k-NN"
    assert min(candidate.evaluation.errors for candidate in others) == first.evaluation.errors - 1


def test_rare_classes_are_pointed_out(cli, write):
    path = write("".join(f"{x},{label}\n" for x, label in rare()))
    assert "say --balance" in cli("compare", path, "--method", "logistic").out
    assert "say --balance" not in cli("compare", path, "--method", "logistic", "--balance").out


def test_a_split_that_cannot_score_auto_leaves_out_only_that_model():
    candidates = compare(noise(20, 2), leave_one_out=True, scale="zscore", method="knn")
    assert [candidate.name for candidate in candidates if candidate.problem] == ["tuned k-NN"]


def test_importance_is_the_loss_from_shuffling_a_column(cli):
    importance = json.loads(cli("train", DATING, "--scale", "learned", "--json").out)["importance"]
    assert importance["ice_cream"] < 0.05 < 0.3 < min(importance["miles"], importance["games"])


def test_smoking_matters_most_to_insurance_charges(cli, public):
    trained = cli("train", public / "tables/insurance.csv", "--scale", "learned", "--json")
    importance = json.loads(trained.out)["importance"]
    assert max(importance, key=importance.get) == "smoker"


@pytest.mark.parametrize("rows", [1, 2, 3, 9])
def test_importance_sums_to_1_however_few_the_rows(rows):
    scaler = LearnedScaler().fit([[row, 7] for row in range(rows)], [0.5 * n for n in range(rows)])
    assert sum(scaler.importance_) == pytest.approx(1)
    assert len(scaler.fit([[0, 1, 2]], ["a"]).importance_) == 3


def test_the_number_of_processes_changes_nothing(monkeypatch):
    monkeypatch.setattr(comparing, "MOST_ROWS_FOR_FOLDS", 100)
    settings = {"k": 3, "scale": "zscore", "degree": 2, "l2": 0}  # logistic then has no optimum
    one, two = (compare(read_table(IRIS), jobs=jobs, **settings) for jobs in (1, 2))
    for candidates in one, two:
        assert [candidate.name for candidate in candidates if candidate.problem]
    for alone, beside in zip(one, two):
        assert (alone.settings, alone.problem) == (beside.settings, beside.problem)
        assert alone.problem or alone.evaluation.predicted == beside.evaluation.predicted
