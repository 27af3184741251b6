"""An exported file gives the answers of `predict`, here and on MicroPython."""

import json
import os
import shutil
import sys
from datetime import datetime, timezone
from random import Random
from runpy import run_path

import pytest

import pyknn
from pyknn import KNNClassifier, KNNRegressor, Model, UsageError, read_table
from pyknn.model.export import export
from pyknn.model.portable import read_date

from ..helpers import DATA, PENGUINS, run, table

AWKWARD = ['"""', "a'b\\", "\nraise SystemExit", "猫", "{x}", "predict", "\x1b[2J"]
DRIVER = """
import json, predictor
def answer(row):
    try:
        return predictor.predict(row)
    except ValueError as error:
        return "error: " + str(error)
with open("rows.json", "rb") as file:
    rows = json.loads(file.read().decode())
answers = [answer(row) for row in rows]
print(json.dumps([[ord(c) for c in a] if isinstance(a, str) else a for a in answers]))
"""


@pytest.fixture(params=["cpython", "micropython"])
def exported(request, tmp_path):
    """Export a model, and return its answers for some rows from a Python with no pyknn."""
    python = [sys.executable, "-E", "-S"]
    if request.param == "micropython":
        found = os.environ.get("MICROPYTHON") or shutil.which("micropython")
        python = [found or pytest.skip("set MICROPYTHON to the program"), "-X", "heapsize=300K"]

    def answers(model, rows):
        export(model, tmp_path / "predictor.py")
        (tmp_path / "rows.json").write_bytes(json.dumps(rows, ensure_ascii=False).encode())
        (tmp_path / "driver.py").write_text(DRIVER)
        done = run(*python[1:], "driver.py", python=python[0], cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
        return ["".join(map(chr, a)) if isinstance(a, list) else a for a in json.loads(done.stdout)]

    return answers


def people(count, seed):
    """Synthetic rows with every kind of column, gaps, and many ties."""
    random = Random(seed)
    rows = []
    for _ in range(count):
        x = random.randrange(5)
        row = {"x": random.choice([x, x, x, None]), "member": random.random() < 0.5}
        row["town"] = random.choice(["Ash", "Birch", None] + ["ASH", "Oak"] * seed)
        row["day"] = f"2024-{random.choice(['02-29', '03-01', '03-02 12:00'])}"
        rows.append(row | {"y": x + random.random(), "kind": "ab"[x + random.random() > 3.2]})
    return rows


@pytest.mark.parametrize(
    ("estimator", "scale"),
    [
        (KNNClassifier(), "minmax"),
        (KNNClassifier(7, weights="distance", balance=True), "learned"),
        (KNNClassifier(4, "manhattan", ties="first"), "none"),
        (KNNClassifier(1), "blank"),
        (KNNRegressor(3, "cosine", "distance"), "zscore"),
        (KNNRegressor("auto", "chebyshev", "auto"), "robust"),
        (KNNRegressor(3, "hamming"), "minmax"),
        (pyknn.LinearRegression(degree=2), "minmax"),
        (pyknn.LogisticRegression(), "minmax"),
        (pyknn.CurveRegression("a * log1p(hypot(x, member)) + b * x ^ 2 + c"), "minmax"),
    ],
    ids=str,
)
def test_the_same_answers(exported, estimator, scale):
    target, other = ("kind", "y") if estimator.task == "classify" else ("y", "kind")
    model, queries = (
        Model(estimator, scale).fit(people(120, 0), target, ignore=other),
        people(40, 1),
    )
    expected = model.predict(queries)
    assert exported(model, queries) == (
        pytest.approx(expected, 1e-9) if target == "y" else expected
    )


def test_labels_and_names_stay_text(exported):
    rows = [{'"""\'': n, "c\\": text, "y": text} for n, text in enumerate(AWKWARD)]
    model = Model(KNNClassifier(1)).fit(rows, features=[1, 2])
    assert exported(model, rows) == model.predict(rows)


def test_a_wrong_row_names_the_column(exported):
    model = Model(KNNClassifier()).fit(people(30, 0), ignore="y")
    good = [1, True, "Ash", "2024-03-01"]
    assert exported(model, [good]) == model.predict([good])
    wrong = [["many", *good[1:]], [1, "maybe", *good[2:]], [*good[:3], "2023-02-29"], {"x": 1}, [1]]
    for message, name in zip(exported(model, wrong), ["x", "member", "day", "member", "town"]):
        assert message.startswith("error: ")
        assert name in message


def test_a_thousand_rows_fit_a_small_heap(exported):
    random = Random(0)
    rows = [[*(random.random() for _ in range(12)), random.choice("abc")] for _ in range(1000)]
    model, queries = Model(KNNClassifier()).fit(rows), [row[:-1] for row in rows[:5]]
    assert exported(model, queries) == model.predict(queries)


@pytest.mark.parametrize(
    "text",
    ["1969-12-31", "2000-02-29T23:59:30", "1900-03-01 06:00+05:30", "2100-12-31T01:00-08:00"],
)
def test_iso_dates_without_datetime(text):
    moment = datetime.fromisoformat(text)
    moment = moment.replace(tzinfo=moment.tzinfo or timezone.utc)
    assert read_date(text, []) == pytest.approx(moment.timestamp() / 86400, abs=1e-9)


def test_text_is_read_as_the_model_reads_it_or_refused(exported):
    days = [f"2024-01-{day:02}T00:00+0200;1.{day:03},5;{day}.5\n" for day in range(1, 20)]
    rows = "".join(days).replace(".5\n", ",5\n")
    model = Model(KNNRegressor(2, weights="distance")).fit(table("when;price;y\n" + rows))
    times = ["2024-01-05T00:00:00.000+0200", "2024-01-05T07:00-0530", "2024-01-05T0930Z"]
    queries = [{"when": time, "price": 1004.0} for time in times]
    assert exported(model, queries) == pytest.approx(model.predict(queries))
    [refusal] = exported(model, [{"when": times[0], "price": "1.004"}])
    assert refusal.startswith("error: price had decimal commas")


def test_a_code_may_be_given_as_a_float(exported):
    model = Model(KNNClassifier(1)).fit([[1, "a"], [2, "b"], [None, "c"]], categorical=1)
    queries = [[2.0], ["2.00"], [1], [None]]
    assert exported(model, queries) == model.predict(queries) == ["b", "b", "a", "c"]


def test_accents_in_either_form(tmp_path):
    model = Model(KNNClassifier(1)).fit([["Bonn", "a"], ["K\u00f6ln", "b"]])
    export(model, tmp_path / "predictor.py")
    assert run_path(tmp_path / "predictor.py")["predict"](["Ko\u0308ln"]) == "b"


def test_sizes_and_the_command_from_a_bundle(cli, tmp_path):
    cli("bundle", "-o", tmp_path / "pyknn.pyz")
    for data, method, most in (DATA / "cooling.csv", "linear", 5000), (PENGUINS, "knn", 40_000):
        cli("train", data, "--method", method, "-o", tmp_path / "m.json")
        done = run("-I", "-OO", "pyknn.pyz", "export", "m.json", "-o", "p.py", cwd=tmp_path)
        assert ("344 training rows" in done.stderr) == (method == "knn")
        assert (tmp_path / "p.py").stat().st_size < most
        assert ("def share_places" in (tmp_path / "p.py").read_text("utf-8")) == (method == "knn")


def test_a_function_cannot_be_exported(tmp_path):
    model = Model(KNNClassifier(1, lambda a, b: 0)).fit(read_table(PENGUINS))
    with pytest.raises(UsageError, match="function"):
        export(model, tmp_path / "p.py")
