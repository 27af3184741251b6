import pickle
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from scipy import sparse
from sklearn import linear_model, neighbors, preprocessing
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    StratifiedGroupKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import pyknn
from pyknn.evaluation.splits import Split, choose_test_rows
from pyknn.search.metrics import METRICS

from ..helpers import PENGUINS, prepare

RANDOM = np.random.default_rng(0)
POINTS, QUERIES = RANDOM.normal(size=(400, 6)), RANDOM.normal(size=(60, 6))
LABELS = (POINTS[:, 0] + RANDOM.normal(size=400) > 0).astype(int)
TARGETS = POINTS @ np.arange(6) + RANDOM.normal(size=400)
TWINS = [
    (pyknn.KNNClassifier(), neighbors.KNeighborsClassifier(), LABELS, "roc_auc"),
    (
        pyknn.KNNClassifier(),
        neighbors.KNeighborsClassifier(),
        np.array(["n", "y"])[LABELS],
        "f1_macro",
    ),
    (pyknn.KNNRegressor(), neighbors.KNeighborsRegressor(), TARGETS, None),
    (pyknn.LinearRegression(), linear_model.LinearRegression(), TARGETS, "r2"),
    (pyknn.LogisticRegression(), linear_model.LogisticRegression(tol=1e-12), LABELS, "roc_auc"),
    (pyknn.LogisticRegression(), linear_model.LogisticRegression(tol=1e-12), LABELS, None),
]


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", METRICS)
def test_neighbours_and_probabilities_match(metric, weights):
    points, queries, labels = POINTS, QUERIES, LABELS
    if metric == "hamming":  # row n differs from every query in n + 1 columns, so nothing ties
        points, queries, labels = np.tri(40), np.zeros((2, 40)), LABELS[:40]
    ours = pyknn.KNNClassifier(7, metric, weights).fit(points, labels)
    theirs = neighbors.KNeighborsClassifier(7, metric=metric, weights=weights).fit(points, labels)
    np.testing.assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries))
    found, (distances, rows) = (
        np.array(list(map(ours.neighbors, queries))),
        theirs.kneighbors(queries),
    )
    np.testing.assert_allclose(found[:, :, 0], distances)
    np.testing.assert_array_equal(found[:, :, 1], rows)


@pytest.mark.parametrize("name", ["MinMaxScaler", "StandardScaler", "RobustScaler"])
def test_scalers_match(name):
    ours, theirs = (clone(getattr(module, name)()).fit(POINTS) for module in (pyknn, preprocessing))
    np.testing.assert_allclose(ours.transform(QUERIES), theirs.transform(QUERIES))
    np.testing.assert_allclose(ours.inverse_transform(QUERIES), theirs.inverse_transform(QUERIES))


@pytest.mark.parametrize("frames", [False, True])
@pytest.mark.parametrize(("ours", "theirs", "answers", "scoring"), TWINS)
def test_pipelines_score_the_same(ours, theirs, answers, scoring, frames):
    data = (
        (pd.DataFrame(POINTS, columns=list("abcdef")), pd.Series(answers))
        if frames
        else (POINTS, answers)
    )
    pipelines = (
        make_pipeline(pyknn.StandardScaler(), ours),
        make_pipeline(preprocessing.StandardScaler(), theirs),
    )
    scores = [cross_val_score(p, *data, scoring=scoring, error_score="raise") for p in pipelines]
    np.testing.assert_allclose(*scores, atol=1e-6)
    assert np.isfinite(cross_val_score(ours, *data, scoring=scoring, error_score="raise")).all()


def test_grid_search():
    ks, options = [1, 5, 15], {"scoring": "roc_auc", "error_score": "raise"}
    ours = GridSearchCV(pyknn.KNNClassifier(), {"k": np.array(ks)}, n_jobs=2, **options)
    theirs = GridSearchCV(neighbors.KNeighborsClassifier(), {"n_neighbors": ks}, **options)
    np.testing.assert_allclose(
        *[s.fit(POINTS, LABELS).cv_results_["mean_test_score"] for s in (ours, theirs)]
    )
    assert (pickle.loads(pickle.dumps(ours)).predict(QUERIES) == theirs.predict(QUERIES)).all()
    assert cross_val_predict(
        pyknn.KNNClassifier(), POINTS, LABELS, method="predict_proba"
    ).shape == (400, 2)


def agree_on_logistic(points, labels):
    tight = linear_model.LogisticRegression(solver="newton-cg", tol=1e-13, max_iter=1000)
    theirs = make_pipeline(preprocessing.StandardScaler(), tight).fit(points, labels)
    ours = pyknn.LogisticRegression().fit(points, labels)
    np.testing.assert_allclose(ours.predict_proba(points), theirs.predict_proba(points), atol=1e-5)
    np.testing.assert_allclose(
        np.array(ours.equations())[:, 1:] * theirs[0].scale_, tight.coef_, atol=1e-5
    )


@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer])
def test_logistic_agrees(load):
    agree_on_logistic(*load(return_X_y=True))


def test_logistic_agrees_on_horse_colic(public):
    table = np.loadtxt(public / "book/horseColicTraining.txt")
    agree_on_logistic(table[:, :-1], table[:, -1])


def test_frames_are_matched_by_column_name():
    frame = pd.DataFrame(POINTS, columns=list("abcdef"))
    knn = pyknn.KNNClassifier().fit(frame, LABELS)
    assert (knn.predict(frame[list("fedcba")]) == knn.predict(POINTS)).all()
    with pytest.raises(pyknn.DataError, match="no column 'a'"):
        knn.predict(frame.rename(columns={"a": "z"}))


@pytest.mark.parametrize("nullable", [False, True])
def test_a_model_takes_a_frame_with_text_and_gaps(nullable):
    frame, table = pd.read_csv(PENGUINS), pyknn.read_table(PENGUINS)
    frame = frame.convert_dtypes() if nullable else frame
    model = pyknn.Model(pyknn.KNNClassifier())
    assert model.fit(frame, "sex").predict_proba(frame) == model.fit(table, "sex").predict_proba(
        table
    )


def test_folds_are_stratified_for_a_classifier():
    assert cross_val_score(pyknn.KNNClassifier(), *load_iris(return_X_y=True), cv=3).min() > 0.95


def test_the_learned_scaler_and_curves_in_a_pipeline():
    pipeline = make_pipeline(pyknn.LearnedScaler(), pyknn.KNNClassifier(15))
    assert cross_val_score(pipeline, POINTS, LABELS, cv=2).min() > 0.65
    curve = pyknn.CurveRegression("a * x6 + b * x5 + c * x4")
    assert cross_val_score(curve, POINTS, TARGETS, cv=2).min() > 0.8


@pytest.mark.parametrize("library", [pd, pl])
def test_frames_are_read_column_by_column(library):
    flags, noise = (LABELS == 1).tolist(), POINTS[:, 1].tolist()
    frame = library.DataFrame({"flag": flags, "noise": noise, "y": LABELS.tolist()})
    result = pyknn.cross_validate(pyknn.Model(pyknn.KNNClassifier()), frame, "y")
    assert result.accuracy == 1
    assert {type(label) for label in result.predicted} == {int}
    assert pyknn.KNNClassifier(1).fit(frame[["flag", "noise"]], frame["y"]).score(
        frame[["noise", "flag"]], frame["y"]
    ) == pytest.approx(1)


def test_dates_in_frames():
    days = pd.date_range("2021-03-01", periods=30)
    frame = pd.DataFrame({"day": days, "sales": 2.5 * np.arange(30)})
    for given in frame, pl.DataFrame({"day": list(days.date), "sales": 2.5 * np.arange(30)}):
        model = pyknn.Model(pyknn.LinearRegression()).fit(given)
        assert model.predict([["2021-03-31"]]) == pytest.approx([75])


def test_a_frame_may_declare_categories():
    sites, ys = [1, 2, 3] * 10, [10.5, 50.5, 10.5] * 10
    by_pandas = pd.DataFrame({"site": pd.Categorical(sites), "y": ys})
    by_polars = pl.DataFrame(
        {"site": pl.Series(list(map(str, sites)), dtype=pl.Categorical), "y": ys}
    )
    for frame in by_pandas, by_polars:
        model = pyknn.Model(pyknn.LinearRegression()).fit(frame, "y", features=frame.columns[:1])
        assert model.predict(frame) == pytest.approx(ys)
    labels = pyknn.Model(pyknn.KNNClassifier(1)).fit(by_pandas, "site").predict(by_pandas)
    assert labels[1] == 2
    with pytest.raises(pyknn.UsageError, match="not its values"):
        model.fit(by_pandas, by_pandas.y)


def test_durations_count_days():
    frame = pd.DataFrame({"wait": pd.to_timedelta(range(30), unit="h"), "y": np.arange(30) * 1.5})
    model = pyknn.Model(pyknn.LinearRegression()).fit(frame, "y")
    assert model.estimator.coefficients_ == pytest.approx([36])


def test_a_frame_indexed_by_date_is_tested_on_its_latest_rows():
    days = pd.date_range("2020", periods=30, tz="Asia/Tokyo")
    frame = pd.DataFrame({"x": np.arange(30) % 7, "y": np.arange(30) + 0.5}, index=days)
    result = pyknn.cross_validate(pyknn.Model(pyknn.KNNRegressor()), frame, "y")
    assert list(result.actual) == list(frame.y[-6:])


def test_whole_numbers_that_name_columns():
    frame = pd.DataFrame(POINTS[:, :3])
    assert pyknn.Model(pyknn.KNNRegressor()).fit(frame, target=2).training_.target.position == 2


def test_numpy_numbers_as_settings(tmp_path):
    rows = np.column_stack([POINTS, TARGETS])
    model = pyknn.Model(pyknn.LinearRegression(degree=np.int64(2))).fit(rows)
    model.save(tmp_path / "m.json")
    assert pyknn.Model.load(tmp_path / "m.json").predict(QUERIES) == model.predict(QUERIES)
    results = [pyknn.cross_validate(model, rows, seed=seed).rmse for seed in (1, np.int64(1))]
    assert results[0] == results[1]


def test_sparse_points_and_a_column_of_answers():
    with pytest.raises(pyknn.DataError, match="sparse"):
        pyknn.KNNClassifier().fit(sparse.csr_matrix(POINTS), LABELS)
    for kind in pyknn.KNNClassifier, pyknn.LinearRegression:
        flat, column = (kind().fit(POINTS, y).predict(QUERIES) for y in (LABELS, LABELS[:, None]))
        assert (flat == column).all()


OWN_WORDS = "it wants scikit-learn's own wording, exception or warning"
KNOWN_FAILURES = {
    "check_complex_data": OWN_WORDS,
    "check_dtype_object": OWN_WORDS,
    "check_estimators_empty_data_messages": OWN_WORDS,
    "check_estimators_nan_inf": OWN_WORDS,
    "check_estimators_unfitted": OWN_WORDS,
    "check_fit2d_1sample": OWN_WORDS,
    "check_fit2d_predict1d": OWN_WORDS,
    "check_n_features_in_after_fitting": OWN_WORDS,
    "check_requires_y_none": OWN_WORDS,
    "check_supervised_y_2d": OWN_WORDS,
    "check_fit_score_takes_y": "the answers are called labels or targets, not y",
    "check_classifiers_regression_target": "anything that sorts may be a label",
    "check_supervised_y_no_nan": "anything that sorts may be a label, infinity too",
    "check_classifiers_train": "a tied vote goes to the nearest voter, not to the first class",
    "check_regressors_train": "the default formula uses only the first column",
    "check_transformer_data_not_an_array": "lists are answered with lists",
    "check_estimator_sparse_array": "it takes our StandardScaler for its own",
    "check_estimator_sparse_matrix": "it takes our StandardScaler for its own",
}


@pytest.mark.skipif(sklearn.__version__.startswith("1.5"), reason="it cannot list its failures")
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "name", [name for name in pyknn.__all__ if re.search("KNN|Regression|Scaler", name)]
)
def test_check_estimator_fails_only_where_we_differ_on_purpose(name):
    results = check_estimator(getattr(pyknn, name)(), on_fail=None)
    failed = {result["check_name"] for result in results if result["status"] == "failed"}
    assert len(results) > 40
    assert failed <= set(KNOWN_FAILURES)


@pytest.mark.parametrize("points", [POINTS, POINTS.tolist()], ids=["array", "list"])
def test_roc_auc_with_labels_in_a_list(points):
    scores = [
        cross_val_score(knn, points, LABELS.tolist(), scoring="roc_auc", error_score="raise")
        for knn in (pyknn.KNNClassifier(1), neighbors.KNeighborsClassifier(1))
    ]
    np.testing.assert_allclose(*scores)


def grouped_folds(targets, ids, task):
    rows = [[row, group, target] for row, (group, target) in enumerate(zip(ids, targets))]
    return choose_test_rows(prepare(rows, task, features=[1], group=2), Split())[0]


@pytest.mark.parametrize("seed", range(5))
def test_grouped_folds_are_as_even_as_scikit_learns(seed):
    random = np.random.default_rng(seed)
    ids = np.repeat(np.arange(60), random.integers(1, 12, 60))
    theirs = [test for _, test in GroupKFold(5).split(ids, groups=ids)]
    ours = grouped_folds(random.random(len(ids)).tolist(), ids.tolist(), "regress")
    assert sorted(map(len, ours)) == sorted(map(len, theirs))
    assert sum(len(set(ids[fold])) for fold in ours) == 60

    labels = random.random(len(ids)) < random.choice([0.02, 0.6], 60, p=[0.7, 0.3])[ids]
    theirs = [test for _, test in StratifiedGroupKFold(5).split(ids, labels, ids)]
    ours = grouped_folds(labels.tolist(), ids.tolist(), "classify")
    spreads = [np.ptp([labels[fold].sum() for fold in folds]) for folds in (ours, theirs)]
    assert spreads[0] <= spreads[1] + 1


def test_leaving_groups_out_predicts_as_scikit_learn_does():
    ids = np.arange(400) // 8
    ours = pyknn.cross_validate(
        pyknn.KNNRegressor(), POINTS, TARGETS, group=ids, leave_one_out=True
    )
    theirs = cross_val_predict(
        neighbors.KNeighborsRegressor(), POINTS, TARGETS, groups=ids, cv=GroupKFold(50)
    )
    np.testing.assert_allclose(ours.predicted, theirs)
