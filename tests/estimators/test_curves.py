import json
import math
import pickle
import re
from random import Random

import pytest

from pyknn import CurveRegression, DataError, FitError, Model, UsageError, read_table
from pyknn.optimize.formulas import Curve
from pyknn.search.points import Points
from pyknn.support.errors import ConvergenceWarning, RowError

from ..helpers import DATA

COOLING, DECAY = DATA / "cooling.csv", "a * exp(-minutes / t) + c"


def nist_sets(public):
    """Yield each set's name, formula, rows, targets, parameters and certified sum of squares."""
    folder = public / "nist/nonlinear"
    for line in (folder / "formulas.tsv").read_text().splitlines()[1:]:
        name, formula = line.split("\t")
        text = (folder / f"{name}.dat").read_text()
        found = re.findall(r"(?m)^ +(b\d+) =(.*)$", text)
        parameters = {b: list(map(float, figures.split())) for b, figures in found}
        rows = [list(map(float, row.split())) for row in text.splitlines()[60:] if row.strip()]
        targets = [math.log(row[0]) if name == "Nelson" else row[0] for row in rows]
        rss = float(re.search(r"Residual Sum of Squares: +(\S+)", text)[1])
        yield name, formula, [row[1:] for row in rows], targets, parameters, rss


@pytest.mark.parametrize("start", [0, 1])
def test_nist_from_the_published_starts(public, start):
    for name, formula, points, targets, certified, _ in nist_sets(public):
        first = {b: figures[start] for b, figures in certified.items()}
        curve = CurveRegression(formula, first).fit(points, targets)
        assert curve.converged_, name
        for b, (_, _, value, deviation) in certified.items():
            assert curve.parameters_[b] == pytest.approx(value, rel=1e-6, abs=0), name
            if name != "Lanczos1":  # its residuals are only rounding
                assert curve.standard_errors_[b] == pytest.approx(deviation, rel=1e-4, abs=0), name


@pytest.mark.filterwarnings("ignore:the fit has not converged")
def test_nist_with_no_start(public):
    reached = [
        CurveRegression(formula).fit(points, targets).rss_ <= rss * (1 + 1e-6) + 1e-20
        for _, formula, points, targets, _, rss in nist_sets(public)
    ]
    assert sum(reached) >= 23


@pytest.mark.parametrize(("across", "up"), [(1e-5, 1e6), (1, 1), (3e6, 1e-4)])
@pytest.mark.parametrize(
    ("formula", "truth", "first"),
    [
        ("a * exp(-x / t) + c", lambda x, y: {"a": y, "t": 0.3 * x, "c": 2 * y}, 0),
        ("a * x / (b + x)", lambda x, y: {"a": y, "b": 0.1 * x}, 0),
        ("a * exp(b * x)", lambda x, y: {"a": y * math.exp(-120), "b": 2 / x}, 60),
        ("c + a / (1 + (x / e) ^ h)", lambda x, y: {"c": y, "a": y, "e": 0.2 * x, "h": 2.5}, 0),
        (
            "a * exp(-((x - m) / s) ^ 2) + c",
            lambda x, y: {"a": y, "m": 5.4 * x, "s": 0.1 * x, "c": y},
            5,
        ),
        ("a * exp(-x / t) * cos(w * x + p)", lambda x, y: {"a": y, "t": x, "w": 40 / x, "p": 1}, 0),
        ("a * x ^ b", lambda x, y: {"a": y * x**1.5, "b": -1.5}, 0.1),
    ],
)
def test_everyday_curves_need_no_start_in_any_units(formula, truth, first, across, up):
    parameters, random = truth(across, up), Random(0)
    function = Curve(formula, {"x": 0}, list(parameters)).function

    def curve(x):
        return function(x, *parameters.values())

    xs = [(first + step / 80) * across for step in range(81)]
    size = max(map(curve, xs)) - min(map(curve, xs))
    ys = [curve(x) + random.gauss(0, size / 500) for x in xs]
    fit = CurveRegression(formula).fit([[x] for x in xs], ys)
    assert fit.converged_
    between = [x + across / 200 for x in xs[:-1]]
    assert fit.predict(zip(between)) == pytest.approx(list(map(curve, between)), abs=size / 100)


def test_a_line_has_the_textbook_standard_errors():
    fit = CurveRegression("a + b * x").fit([[0], [1], [2], [3]], [1, 3, 2, 5])
    assert fit.parameters_ == pytest.approx({"a": 1.1, "b": 1.1})
    assert fit.standard_errors_ == pytest.approx({"a": (1.35 * 0.7) ** 0.5, "b": 0.27**0.5})
    assert fit.rss_ == pytest.approx(2.7)


@pytest.mark.parametrize(
    "formula", [lambda x, a, b: a * math.erf(x / b), "a * erf(x / b)"], ids=["function", "text"]
)
def test_curves_with_no_complex_form(formula):
    xs = [n / 4 for n in range(12)]
    fit = CurveRegression(formula, {"b": 1}).fit(zip(xs), [3 * math.erf(x / 2) for x in xs])
    assert fit.parameters_ == pytest.approx({"a": 3, "b": 2})


def test_parameters_that_the_data_cannot_determine(cli):
    words = "train", COOLING, "--formula", "a * b * exp(-minutes / t) + c"
    errors = json.loads(cli(*words, "--json").out)["standard_errors"]
    assert [name for name, error in errors.items() if error is None] == ["a", "b"]
    assert cli(*words).out.count("cannot determine") == 2


@pytest.mark.parametrize(
    "options", [("--start", "a=1,t=500,c=0", "--iterations", 2), ("--start", "a=1,t=1e-5,c=0")]
)
def test_a_fit_that_has_not_converged_says_so(cli, options):
    done = cli("train", COOLING, "--formula", DECAY, *options, "--json", "--quiet")
    assert json.loads(done.out)["converged"] is False
    assert "not converged" in done.err


@pytest.mark.filterwarnings("ignore:the fit has not converged")
@pytest.mark.parametrize("others", [{}, {"a": 60, "t": 20, "c": 20}])
@pytest.mark.parametrize("value", [1e-320, 1e308])
@pytest.mark.parametrize("name", "atc")
def test_an_extreme_start_gives_a_fit_or_a_one_line_error(name, value, others):
    try:
        model = Model(CurveRegression(DECAY, {**others, name: value})).fit(read_table(COOLING))
    except FitError as error:
        assert "\n" not in str(error)
    else:
        assert math.isfinite(model.estimator.rss_)


def test_a_curve_through_every_command(cli, tmp_path):
    saved, plot = tmp_path / "m.json", tmp_path / "fit.svg"
    trained = cli("train", COOLING, "--formula", DECAY, "--trace", "--plot", plot, "-o", saved)
    assert "iteration 0" in trained.out
    assert "polyline" in plot.read_text("utf-8")
    model = Model(CurveRegression(DECAY)).fit(read_table(COOLING))
    assert model.estimator.parameters_ == pytest.approx({"a": 67, "t": 18, "c": 21}, rel=0.01)
    [expected] = model.predict([{"minutes": 5}])
    assert cli("predict", saved, stdin="5\n").out.endswith(f"5,{expected}\n")
    assert pickle.loads(pickle.dumps(model)).predict([[5]]) == [expected]
    assert f"celsius: {expected:.6g}" in cli("ask", saved, stdin="5\n").out
    assert json.loads(cli("evaluate", COOLING, "--formula", DECAY, "--json").out)["r2"] > 0.99
    assert "**" in cli("plot", COOLING, "--formula", DECAY).out
    assert "line 3" in cli("predict", saved, stdin="minutes\n1\n-1e9\n", status=1).err


def test_names_of_columns():
    rows = [{"T": 2 * x + z, "wait time": x, "lambda": z} for x in range(4) for z in range(2)]
    model = Model(CurveRegression("t * `Wait Time` + k * lambda")).fit(rows)
    assert model.training_.target.name == "T"
    assert model.estimator.parameters_ == pytest.approx({"t": 2, "k": 1})


@pytest.mark.parametrize(
    "formula",
    [
        "__import__('os').system('true')",
        "x.real * a",
        "a * x[0]",
        "(lambda: a)() * x",
        "a if x else 1",
        "a * x + 'text'",
        "a * x + 1j",
        "a * x + 1e999",
        "exp(a, x)",
        "exp(x=a)",
        "open(a * x)",
        "v0(a) * x",
        "y = a * x",
        "a * x # comment",
        "a * x % 2",
        "",
        "2 * x",
        "-" * 150 + "a * x",
        "(" * 900 + "a * x" + ")" * 900,
        "a * x" + " + 1" * 600,
    ],
    ids=lambda formula: formula[:20],
)
def test_a_formula_is_only_arithmetic(formula):
    with pytest.raises(UsageError) as caught:
        CurveRegression(formula).fit([[1], [2]], [1, 2])
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("formula", "start", "error", "message"),
    [
        ("a * b", None, DataError, "none of the columns"),
        ("a * x", {"z": 1}, UsageError, "start"),
        ("log(a * x)", {"a": -1}, FitError, "at the start"),
        ("sqrt(-x) * a", None, FitError, "every guess"),
        ("a * x + 9 ^ 9 ^ 9 ^ 9", None, FitError, "every guess"),
    ],
)
def test_fits_that_cannot_be_made(formula, start, error, message):
    with pytest.raises(error, match=message):
        CurveRegression(formula, start).fit([[1], [2]], [1, 2])


def cooling_fit():
    """Return a fitted curve whose formula skips a column, and the points that it was fitted to."""
    points = Points([(7.0, x / 2) for x in range(30)], names=["unused", "minutes"])
    targets = [67 * math.exp(-x / 18) - 21 + math.sin(9 * x) for _, x in points]
    return CurveRegression(DECAY).fit(points, targets), points


def test_the_exported_source_gives_the_same_floats():
    curve, points = cooling_fit()
    exported = eval(curve.fit_.source(), {**vars(math), "__builtins__": {}})
    assert list(map(exported, points)) == curve.predict(points)


def test_the_source_tells_more_than_ten_variables_apart():
    formula = " + ".join(f"b{n} * x{n}" for n in range(1, 8))
    random = Random(0)
    points = [[random.random() for _ in range(7)] for _ in range(20)]
    curve = CurveRegression(formula).fit(points, [random.random() for _ in points])
    assert list(map(eval(curve.fit_.source()), points)) == curve.predict(points)


def test_a_fit_survives_json_and_pickle():
    curve, points = cooling_fit()
    state = json.loads(json.dumps(curve.fit_.to_json()))
    keys = ["parameters", "standard_errors", "rss", "converged", "iterations", "cost", "history"]
    assert list(state) == keys
    restored = curve.from_json(state, points)
    assert restored.to_json() == curve.fit_.to_json()
    assert list(map(restored.predict, points)) == curve.predict(points)
    assert pickle.loads(pickle.dumps(curve)).predict(points) == curve.predict(points)


def test_an_infinite_standard_error_is_saved_as_null():
    points = Points([(1.0,), (2.0,), (3.0,)])
    curve = CurveRegression("a * b * x").fit(points, [2, 4, 7])
    state = curve.fit_.to_json()
    assert state["standard_errors"] == {"a": None, "b": None}
    curve.fit_ = curve.from_json(state, points)
    assert curve.standard_errors_ == {"a": math.inf, "b": math.inf}


def test_the_warning_points_at_the_call_of_fit():
    curve = CurveRegression("a * exp(-x / t)", {"a": 1, "t": 500}, iterations=1)
    with pytest.warns(ConvergenceWarning, match="has not converged") as caught:
        curve.fit([[0], [1], [2]], [8, 4, 2])
    assert caught[0].filename == __file__
    assert not curve.converged_


@pytest.mark.parametrize(
    "formula",
    ["a * x ^ 0.5", lambda x, a: a * x**0.5, lambda x, a: a * math.fabs(x**0.5)],
    ids=["text", "complex result", "complex argument"],
)
def test_a_query_with_no_real_value_names_its_row(formula):
    curve = CurveRegression(formula).fit([[1], [4]], [3, 6])
    with pytest.raises(RowError, match="row 1"):
        curve.predict([[9], [-9]])


def test_a_function_cannot_be_saved(tmp_path):
    model = Model(CurveRegression(lambda x, a: a * x)).fit([[1, 2.5], [2, 5]])
    with pytest.raises(UsageError, match="function"):
        model.save(tmp_path / "m.json")


@pytest.mark.parametrize(
    ("formula", "truth"),
    [("a * sin(2 * pi * x / w + p) + c", 24), ("a * cos(w * x + p) + b * x + c", math.tau / 24)],
)
def test_a_month_of_daily_waves_needs_no_start(formula, truth):
    random, hours = Random(0), range(720)
    ys = [15 + 5 * math.sin(math.tau * hour / 24 + 1) + random.gauss(0, 0.5) for hour in hours]
    curve = CurveRegression(formula).fit([[hour] for hour in hours], ys)
    assert abs(curve.parameters_["w"]) == pytest.approx(truth, rel=1e-3)


def test_a_row_with_no_measurement_is_skipped():
    rows = [{"S": s, "v": 50 * s / (4 + s)} for s in (1, 2, 5, 10, 20, 50)]
    model = Model(CurveRegression("V * S / (K + S)")).fit([*rows, {"S": None, "v": 47}])
    assert model.estimator.parameters_ == pytest.approx({"V": 50, "K": 4})
    assert model.notes_ == ["skipped 1 row with a missing cell"]
