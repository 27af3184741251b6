import json
import math
import os

import pytest

import pyknn
from pyknn import DataError, KNNClassifier, Model, UsageError, explain, read_bitmaps, read_table

from ..helpers import DIGITS, FIXTURES, PENGUINS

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


@pytest.mark.parametrize("name", json.loads((FIXTURES / "v2/predictions.json").read_text()))
def test_version_2_files_still_open(name):
    queries, expected = json.loads((FIXTURES / "v2/predictions.json").read_text())[name]
    assert Model.load(FIXTURES / f"v2/{name}.json").predict(queries) == pytest.approx(expected)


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
        (lambda text: text.replace('"version": 2', '"version": 3'), "newer pyknn"),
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
