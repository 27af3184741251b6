import json
import math
import os
from runpy import run_path

import pytest

import pyknn
from pyknn import DataError, KNNClassifier, Model, UsageError, explain, read_bitmaps, read_table
from pyknn.model.export import export
from pyknn.model.file import checksum

from ..helpers import DIGITS, FIXTURES, PENGUINS, table

MODELS = [
    (pyknn.KNNClassifier("auto"), "species", "minmax"),
    (pyknn.KNNClassifier(3, "cosine", "distance", "first"), "year", "zscore"),
    (pyknn.KNNRegressor(4, "manhattan"), "body_mass_g", "none"),
    (pyknn.LinearRegression(degree=2), "body_mass_g", "minmax"),
    (pyknn.LogisticRegression(), "species", "minmax"),
]


@pytest.fixture
def saved(tmp_path):
    Model(KNNClassifier()).fit(read_table(PENGUINS)).save(tmp_path / "model.json")
    return tmp_path / "model.json"


@pytest.mark.parametrize(("estimator", "target", "scale"), MODELS, ids=str)
def test_a_loaded_model_is_the_same_model(estimator, target, scale, tmp_path):
    penguins = read_table(PENGUINS)
    model = Model(estimator, scale).fit(penguins, target)
    model.save(tmp_path / "a.json")
    loaded = Model.load(tmp_path / "a.json")
    assert repr(explain(loaded, penguins)) == repr(explain(model, penguins))
    loaded.save(tmp_path / "b.json")
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()
    assert str(PENGUINS.parent) not in (tmp_path / "a.json").read_text()


@pytest.mark.parametrize(
    "name", ["knn-classifier", "knn-regressor", "linear", "logistic", "bitmaps"]
)
def test_version_1_files_still_open(name):
    expected = json.loads((FIXTURES / "v1/predictions.json").read_text())[name]
    data = read_bitmaps(DIGITS / "test") if name == "bitmaps" else read_table(PENGUINS)
    predicted = Model.load(FIXTURES / f"v1/{name}.json").predict(data)
    assert predicted[::10] == pytest.approx(expected)


def saved_predictions(name):
    """List the models in a file of predictions, each with some queries and what it predicted."""
    path = FIXTURES / name
    return [
        pytest.param(path.with_name(f"{model}.json"), *case, id=f"{path.parent.name}/{model}")
        for model, case in json.loads(path.read_text("utf-8")).items()
    ]


@pytest.mark.parametrize(
    ("path", "queries", "expected"),
    [*saved_predictions("v2/predictions.json"), *saved_predictions("v3/predictions.json")],
)
def test_later_files_still_open(path, queries, expected, tmp_path):
    Model.load(path).save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text())["version"] == 3
    for model in map(Model.load, [path, tmp_path / "again.json"]):
        assert model.predict(queries) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("path", "queries", "expected"),
    [*saved_predictions("v1/spellings.json"), *saved_predictions("v2/spellings.json")],
)
def test_old_models_read_categories_as_they_did(path, queries, expected, tmp_path):
    expected = pytest.approx(expected, rel=1e-12)
    Model.load(path).save(tmp_path / "again.json")
    for model in map(Model.load, [path, tmp_path / "again.json"]):
        assert model.predict(queries) == expected
        export(model, tmp_path / "predictor.py")
        assert list(map(run_path(tmp_path / "predictor.py")["predict"], queries)) == expected


def test_a_model_keeps_its_missing_values_when_the_queries_declare_others():
    model = Model.load(FIXTURES / "v2/codes-linear.json")
    queries = table("@relation r\n@attribute code {NA,x}\n@attribute x real\n@data\nNA,1\n")
    assert model.predict(queries) == model.predict([[None, 1]]) != model.predict([["x", 1]])


def test_keys_that_are_not_needed_are_ignored(saved):
    expected = Model.load(saved).predict(read_table(PENGUINS))
    document = json.loads(saved.read_text())
    del document["checksum"]
    document["later"] = document["table"]["later"] = {"feature": [1]}
    saved.write_text(json.dumps(document | {"checksum": checksum(document)}))
    assert Model.load(saved).predict(read_table(PENGUINS)) == expected


@pytest.mark.parametrize("name", ["cosine", "no-intercept"])
def test_version_1_categories_are_migrated(name, tmp_path):
    expected = json.loads((FIXTURES / f"v1/{name}.predictions.json").read_text())
    Model.load(FIXTURES / f"v1/{name}.json").save(tmp_path / "m.json")
    predicted = Model.load(tmp_path / "m.json").predict(read_table(PENGUINS))
    assert predicted[::10] == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: "", "not a model"),
        (lambda text: "{}", "not a pyknn model"),
        (lambda text: text.replace('"k": 5', '"k": 3'), "edited"),
        (lambda text: text.replace('"version": 3', '"version": 4'), "newer pyknn"),
        (lambda text: '{"a":' + "[" * 100_000, "nested past"),
    ],
)
def test_spoilt_files_are_refused(saved, edit, message):
    saved.write_text(edit(saved.read_text()))
    with pytest.raises(DataError, match=message):
        Model.load(saved)


def test_layout_is_not_an_edit(saved):
    text = json.dumps(json.loads(saved.read_text()), indent=2, sort_keys=True)
    saved.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert Model.load(saved).classes_ == ["Adelie", "Chinstrap", "Gentoo"]


def test_brackets_in_labels_are_not_nesting(tmp_path):
    label = '\\"' + "[" * 50
    Model(KNNClassifier(1)).fit([[1, label]]).save(tmp_path / "m")
    assert Model.load(tmp_path / "m").predict([[1]]) == [label]


def test_a_failed_save_leaves_the_old_file_whole(saved, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    with pytest.raises(UsageError, match="function"):
        Model(KNNClassifier(1, math.dist)).fit([[1, "a"]]).save(saved)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"model\.json"):
        Model(KNNClassifier(1)).fit([[1, "a"]]).save(saved)
    assert saved.read_bytes() == before
    assert os.listdir(saved.parent) == ["model.json"]


def test_a_function_as_the_weights_cannot_be_saved(tmp_path):
    model = Model(KNNClassifier(1, weights=lambda distance: 1)).fit([[1, "a"]])
    with pytest.raises(UsageError, match="function"):
        model.save(tmp_path / "m.json")
