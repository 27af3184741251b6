import math
from datetime import date

import pytest

from pyknn import (
    DataError,
    KNNClassifier,
    KNNRegressor,
    LinearRegression,
    LogisticRegression,
    Model,
    UsageError,
    explain,
    read_table,
)

from ..helpers import PENGUINS, prepare, table


def nearest(text, **options):
    return Model(KNNClassifier(1)).fit(table(text), **options)


def features(model):
    return [feature.name for feature in model.training_.features]


def test_columns_are_matched_by_name_or_else_by_position():
    model = nearest("h,kind,w\n0,a,9\n9,b,0\n", target="kind")
    for text in ("w,h\n9,0\n", " W ,other,H\n9,x,0\n", "0,9\n", "0,b,9\n"):
        assert model.predict(table(text)) == ["a"]
    assert model.predict([{"w": 9, "h": 0}]) == model.predict([[0, 9]]) == ["a"]
    with pytest.raises(DataError, match="no column 'h'"):
        model.predict(table("w,x\n9,0\n"))
    with pytest.raises(DataError, match="needs 2: h, w"):
        model.predict([[1, 2, 3, 4]])
    with pytest.raises(DataError, match=r"line 2, column 2 \(w\): 'nine'"):
        model.predict(table("h,w\n0,nine\n"))


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "?", "NaN"])
def test_missing_cells(gap):
    model = nearest(f"x,c,y\n0,p,a\n4,p,b\n100,p,c\n{gap},{gap},d\n7,p,{gap}\n")
    assert model.predict(table(f"x,c\n{gap},p\n100,p\n")) == ["b", "c"]
    assert model.predict(table(f"x,c\n5,{gap}\n")) == ["d"]
    assert model.notes_[0].startswith("skipped 1 row with no y")
    assert ("missing=['']" in model.notes_[0]) == bool(gap)
    assert model.notes_[1:] == ["filled missing cells in x (1), c (1)"]


@pytest.mark.parametrize(
    ("metric", "far"), [("euclidean", 2**0.5), ("manhattan", 2), ("chebyshev", 1), ("hamming", 1)]
)
@pytest.mark.parametrize("colour", ["blue", "never seen"])
def test_a_mismatch_counts_as_one_scaled_column(metric, far, colour):
    model = Model(KNNClassifier(3, metric)).fit(table("x,c,y\n0,red,a\n50,blue,b\n20,green,c\n"))
    [why] = explain(model, [[50, colour]])
    assert {w.answer: w.distance for w in why.neighbors}["a"] == pytest.approx(far)


@pytest.mark.parametrize(
    ("name", "values", "kept"),
    [
        *[
            (name, range(30), False)
            for name in ("id", "PassengerId", "USERID", "row_id", "Index", "")
        ],
        *[(name, range(30), True) for name in ("x", "year", "heat index", "paid")],
        ("acid", [n % 7 for n in range(30)], True),
        ("", range(5, 15, 2), False),
        ("No", range(1, 9), False),
        ("#", range(1, 30), False),
        ("No", [3, 1, 4, 1, 5], True),
        ("", [f"2021-03-{day:02}" for day in range(1, 30)], True),
        ("name", [f"n{chr(97 + n)}" for n in range(26)], False),
        ("town", ["york", "bath", "hull"] * 10, True),
        ("doors", ["2", "3", "4", "5more"] * 10, True),
        ("deck", ["1st", "2nd", "4th", "5th"] * 10, True),
    ],
)
def test_ids_and_free_text_are_left_out(name, values, kept):
    text = f"{name},v,y\n" + "".join(f"{value},1.5,a\n" for value in values)
    model = nearest(text)
    assert (len(features(model)) == 2) == kept
    assert any("left out" in note for note in model.notes_) != kept
    assert len(features(nearest(text, features=[1, 2]))) == 2
    assert len(features(nearest(text, ignore=["v"]))) == 1


def test_categories_in_another_case():
    assert nearest("c,y\nred,a\nblue,b\n").predict([["BLUE"]]) == ["b"]
    assert "'Red' and 'red'" in nearest("c,target\nred,a\nRed,b\n").notes_[0]


def test_labels_come_back_as_given():
    model = nearest("x,y\n0,1.000000\n1,1\n5,007\n9,12345678901234567891\n")
    assert model.classes_ == [1, 7, 12345678901234567891]
    assert list(map(model.training_.spell, model.predict([[0], [5]]))) == ["1", "007"]


@pytest.mark.parametrize("labels", [[True, False], ["1", "007"], [1.0, 2.0]])
def test_python_labels_keep_their_type(labels):
    model = Model(KNNClassifier(1)).fit(list(enumerate(labels)))
    assert repr(model.predict([[0], [1]])) == repr(labels)


def test_a_column_of_mostly_numbers_is_named_when_it_counts_as_text():
    model = nearest("x,y\n" + "1,a\n2,b\n" * 4 + "many,a\n")
    assert model.notes_ == ["x counts as text, because of 'many' on line 10"]


def test_a_label_that_may_be_a_typo_is_named():
    model = nearest("x,y\n" + "1,yes\n2,no\n" * 20 + "1,yes.\n")
    assert model.notes_ == ["only one row is labelled 'yes.'"]


def test_the_default_target_and_task():
    assert nearest("Class,x\na,1\n").training_.target.name == "Class"


@pytest.mark.parametrize(
    ("name", "values", "task"),
    [
        ("y", range(5), "classify"),
        ("y", range(6), "regress"),
        ("class", range(20), "classify"),
        ("class", [0.5, 1], "regress"),
        ("y", [*range(10, 30)] * 3, "classify"),
        ("y", [*range(26)] * 6, "classify"),
        ("y", [*range(18, 65)] * 9, "regress"),
        ("y", [n for n in range(1, 30) for _ in range(1 + 900 // 2 ** abs(n - 10))], "regress"),
        ("y", ["2021-03-01", "2021-03-05"], "regress"),
    ],
    ids=range(9),
)
def test_the_task(name, values, task):
    text = f"x,{name}\n" + "".join(f"0,{value}\n" for value in values)
    assert prepare(table(text)).task == task


def test_linear_models_give_each_category_a_weight():
    rows = [[x, c, 2 * x * x + {"p": 0, "q": 10}[c]] for x in range(6) for c in "pq"]
    model = Model(LinearRegression(degree=2)).fit(rows)
    assert model.predict([[7, "q"], [7, "p"]]) == pytest.approx([108, 98])
    assert model.predict([[7, "new"]]) == pytest.approx([103])


@pytest.mark.parametrize(
    "estimator",
    [
        LinearRegression(),
        LinearRegression(3),
        KNNRegressor(4, weights="distance"),
        KNNRegressor(4, "cosine"),
    ],
    ids=repr,
)
def test_explanations_add_up_to_the_prediction(estimator):
    penguins = read_table(PENGUINS)
    model = Model(estimator).fit(penguins, "body_mass_g")
    for why in explain(model, penguins)[:20]:
        parts = [term.amount for term in why.terms] + [w.share * w.answer for w in why.neighbors]
        assert sum(parts) == pytest.approx(why.prediction)


def test_explanations_of_classes():
    penguins = read_table(PENGUINS)
    first = explain(Model(KNNClassifier()).fit(penguins), penguins)[0].neighbors[0]
    assert first[:3] == (
        "penguins.csv, line 2",
        ["Torgersen", 39.1, 18.7, 181, 3750, "male", 2007],
        "Adelie",
    )
    model = Model(LogisticRegression()).fit(penguins, "sex")
    log_odds = sum(term.amount for term in explain(model, penguins)[0].terms)
    assert 1 / (1 + math.exp(-log_odds)) == pytest.approx(model.predict_proba(penguins)[0][1])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: nearest("x,y\n1,a\n", target="z"), DataError, "no column 'z'; it has x, y"),
        (lambda: nearest("x,y\n1,a\n", features=["y"]), DataError, "both"),
        (lambda: nearest("x,y\n1,a\n", ignore="x"), DataError, "no column to learn"),
        (lambda: nearest("x,x,y\n1,2,a\n"), DataError, "2 columns named"),
        (lambda: nearest("x,y\n1,NA\n"), DataError, "every row has no y"),
        (lambda: Model(KNNRegressor(1)).fit(table("x,y\n1,a\n")), DataError, "line 2.*numbers"),
        (lambda: Model(KNNClassifier()).predict([[1]]), UsageError, "call fit"),
        (lambda: Model(KNNClassifier()).fit("data.csv"), UsageError, "read_table"),
        (lambda: Model(KNNClassifier()).clone(kk=3), UsageError, "no setting 'kk'"),
        (lambda: Model(KNNClassifier), UsageError, "estimators"),
        (lambda: Model(KNNRegressor(1)).fit([[1, 2]]).predict_proba([[1]]), UsageError, "number"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([date(2020, 1, 1), date(2020, 1, 2), math.nan], ["2020-01-01", "2020-01-02"]),
        ([1, (2, 3), 1], ["1", "(2, 3)"]),
        ([True, False, math.nan], [True, False]),
    ],
)
def test_only_labels_that_are_all_plain_values_stay_values(labels, expected):
    model = Model(KNNClassifier(1)).fit(list(enumerate(labels)))
    assert model.predict([[0], [1]]) == expected
