import re
from random import Random
from string import ascii_uppercase
from xml.etree import ElementTree

import pytest

from pyknn import LinearRegression, Model, Table, read_table
from pyknn.plots import fit_plot, scatter_plot, scatter_text
from pyknn.plots.axes import Axis
from pyknn.tables import samples

from ..helpers import DATING, IRIS, PENGUINS

AWKWARD = ["<=50K", "<script>alert(1)</script>", "a & b", "猫", "x" * 200, "\x1b[0m", '"]]>']


def texts(svg):
    root = ElementTree.fromstring(svg)
    tags = {element.tag.partition("}")[2] for element in root.iter()}
    assert tags <= {"svg", "rect", "text", "path", "polyline", "circle"}
    assert not re.search(r"\b(nan|inf|href)\b", svg)
    return [element.text for element in root.iter() if element.tag.endswith("text")]


def test_it_picks_the_columns_that_separate_the_classes():
    svg = scatter_plot(read_table(DATING))
    assert {"miles", "games", "didntLike", "20,000"} <= set(texts(svg))
    assert svg._repr_svg_() == svg
    assert "ice_cream" in texts(scatter_plot(read_table(DATING), y="ICE_CREAM"))


def test_labels_stay_text_and_a_constant_column_draws():
    table = Table.from_rows(
        [[n, 5, label] for n, label in enumerate(AWKWARD * 2)], ["<x>", "y", "z"]
    )
    assert {*AWKWARD[:4], "<x>"} <= set(texts(scatter_plot(table, regions=True)))
    assert "\x1b" not in scatter_text(table, regions=True)


def test_many_rows_and_classes_stay_small_and_distinct():
    random = Random(0)
    rows = [[random.random(), random.random(), f"class {n % 26}"] for n in range(30_000)]
    svg = scatter_plot(Table.from_rows(rows), x=1, y=2)
    assert len(svg) < 250_000
    assert len(set(re.findall(r'd="M\d+ \d+(m[^M"]*)" stroke="(#\w+)"', svg))) == 26


def test_regions_show_what_the_model_answers():
    table = Table.from_rows([[n, n % 3, "low" if n < 10 else "high"] for n in range(20)], "xyz")
    middle = scatter_text(table, x="x", y="y", regions=True).splitlines()[5]
    assert re.fullmatch(r".*[|+]-{30,}\.{30,}", middle)  # low is shaded -, and high .


@pytest.mark.parametrize(
    "values",
    [[0, 1], [-3e-9, 2e-9], [1e15, 1e15 + 8], [5, 5], [0, 0], [2007, 2009], [1e200, 3e200]],
)
def test_ticks_are_round_different_and_inside(values):
    axis = Axis("x", values)
    assert 2 <= len({label for _, label in axis.ticks}) == len(axis.ticks) <= 9
    for value, label in axis.ticks:
        assert 0 <= axis.fraction_along(value) <= 1
        assert float(label.replace(",", "")) == pytest.approx(value, rel=1e-12)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["tune", IRIS, "--plot"], "leave-one-out accuracy"),
        (["evaluate", IRIS, "--plot"], "predicted"),
        (["evaluate", IRIS, "--target", 1, "--plot"], "actual sepal_length"),
        (["train", IRIS, "--plot"], "setosa"),
        (["train", IRIS, "--method", "logistic", "--plot"], "iteration"),
        (["train", IRIS, "--method", "linear", "--target", 1, "--plot"], "iteration"),
        (["plot", PENGUINS, "--x", "island", "--regions", "-o"], "Biscoe"),
        (["plot", PENGUINS, "--target", "body_mass_g", "--regions", "-o"], "body_mass_g"),
        (["plot", IRIS, "--features", 1, "--regions", "-o"], "species"),
    ],
)
def test_commands_draw(cli, tmp_path, words, expected):
    cli(*words, tmp_path / "plot.svg")
    assert expected in texts((tmp_path / "plot.svg").read_text("utf-8"))


def test_the_curve_and_the_cost_are_drawn():
    table = Table.from_rows(samples.line(), samples.LINE_COLUMNS)
    model = Model(LinearRegression(learning_rate=0.0005)).fit(table)
    curve, cost = (
        [float(point.split(",")[1]) for point in points.split()]
        for points in re.findall(r'points="([^"]*)"', fit_plot(model, table))
    )
    assert curve == sorted(curve, reverse=True)  # y runs down the page
    assert cost == sorted(cost)


def test_the_terminal_plot_needs_no_colour(cli):
    drawn = cli("plot", DATING).out
    assert drawn.isascii()
    assert "\x1b" not in drawn
    assert "D didntLike   L largeDoses   S smallDoses" in drawn


AGES = "age,income,kind\n18,30,a\n40,52,b\n55,61,a\n78,44,b\n"
ZEROS = "zero,size,kind\n0,1,a\n0,2,a\n0,8,b\n0,9,b\n"
DATES = "day,sales\n" + "".join(f"2024-{n:02}-15,{n * n}.5\n" for n in range(1, 13))
TRUTHS = "member,size,kind\ntrue,1,a\nfalse,2,a\ntrue,8,b\nfalse,9,b\n"
DATE = r"202\d-\d\d-\d\d"


@pytest.fixture
def drawn(cli, tmp_path):
    """Run a command that ends in its option for an SVG file, and return the picture's texts."""

    def run(*words):
        cli(*words, tmp_path / "plot.svg")
        return texts((tmp_path / "plot.svg").read_text("utf-8"))

    return run


@pytest.fixture(params=["terminal", "svg"])
def plot(request, cli, drawn, monkeypatch):
    """Run `plot` one way or the other, and return the words in the picture."""
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LINES", "24")

    def run(*words):
        if request.param == "svg":
            return " ".join(drawn("plot", *words, "-o")).split()
        lines = cli("plot", *words).out.splitlines()
        assert len(lines) < 24
        assert max(map(len, lines[:-1])) <= 80  # the legend may wrap
        return " ".join(lines).split()

    return run


def dates_in(words):
    return [word for word in words if re.fullmatch(DATE, word)]


def test_four_rows_draw(plot, write):
    assert {"age", "income", "a", "b", "20", "70"} <= set(plot(write(AGES)))


def test_each_row_is_drawn_where_it_lies(write):
    table = read_table(write(AGES))
    grid = re.findall(r"\|(.*)", scatter_text(table, x="age", y="income"))
    highest_first = [(line.strip(), len(line)) for line in grid if line]
    assert [letter for letter, _ in highest_first] == list("ABBA")
    at_55, at_40, at_78, at_18 = (column for _, column in highest_first)
    assert at_18 < at_40 < at_55 < at_78


@pytest.mark.parametrize("axis", ["--x", "--y"])
def test_a_column_of_zeros_draws(plot, write, axis):
    assert {"zero", "-1", "0", "1"} <= set(plot(write(ZEROS), axis, "zero", "--regions", "-k", 1))


@pytest.mark.parametrize("axis", ["--x", "--y"])
def test_true_and_false_are_named(plot, write, axis):
    words = plot(write(TRUTHS), axis, "member", "--regions", "-k", 1)
    assert {"true", "false"} <= set(words)
    assert "0.5" not in words


def test_a_date_on_an_axis_is_a_date(plot, write):
    assert len(dates_in(plot(write(DATES), "--regions"))) >= 3


def test_a_date_under_a_fitted_curve_is_a_date(drawn, write):
    words = drawn("train", write(DATES), "--method", "linear", "--plot")
    assert "The fitted curve" in words
    assert len(dates_in(words)) >= 3


def test_a_date_as_the_target_is_a_date(plot, write):
    words = plot(write(DATES), "--target", "day", "--regions")
    assert len(dates_in(words)) >= 10 + 3  # the ends of five bands, and the y axis


@pytest.mark.parametrize("command", [["evaluate"], ["train"], ["train", "--method", "linear"]])
def test_a_predicted_date_is_a_date(drawn, write, command):
    assert len(dates_in(drawn(*command, write(DATES), "--target", "day", "--plot"))) >= 2


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ([IRIS, "--features", "petal_length"], {"petal_length", "species", "setosa"}),
        ([PENGUINS, "--features", "island"], {"Biscoe", "Torgersen", "Gentoo"}),
        ([PENGUINS, "--x", "island", "--y", "sex"], {"Dream", "female", "(missing)"}),
        ([IRIS, "--x", "petal_width", "--y", "petal_width"], {"petal_width"}),
        ([PENGUINS, "--x", "island", "--y", "island"], {"Dream"}),
    ],
)
def test_regions_draw_on_any_columns(plot, words, expected):
    assert expected <= set(plot(*words, "--regions"))


@pytest.mark.parametrize("columns", [{}, {"x": "n", "y": "n"}])
def test_regions_of_one_feature_are_upright_bands(columns):
    table = Table.from_rows([[n, "low" if n < 10 else "high"] for n in range(20)], "nz")
    for line in re.findall(r"\|(.*)", scatter_text(table, regions=True, **columns)):
        assert re.fullmatch(r"[-L]{30,}[.H]{30,}", line)


@pytest.mark.parametrize("prefix", ["", "a rather long name for a class, "])
def test_a_confusion_matrix_names_26_classes_both_ways(drawn, write, prefix):
    rows = [f'{n // 5 * 10 + n % 5},"{prefix}{ascii_uppercase[n // 5]}"' for n in range(26 * 5)]
    table = write("\n".join(["size,label", *rows]))
    words = drawn("evaluate", table, "--leave-one-out", "-k", 1, "--plot")
    assert words.count("5") == 26
    names = [word[-1] for word in words if word[-1] in ascii_uppercase]
    assert sorted(names) == sorted(ascii_uppercase * 2)


def test_classes_past_26_are_drawn_as_one(plot, write):
    rows = [f"{n},{n % 7},class{n % 40}" for n in range(120)]
    words = plot(write("\n".join(["a,b,label", *rows])), "--regions")
    assert "(others)" in words
    assert sum(word.startswith("class") for word in words) == 26


def test_huge_numbers_matter_only_on_an_axis(plot, cli, write):
    table = write("a,b,huge,kind\n1,2,1e308,p\n2,1,1.5e308,q\n3,5,1.7e308,p\n")
    assert "kind" in " ".join(plot(table, "--x", "a", "--y", "b"))
    assert "too large to draw" in cli("plot", table, "--x", "huge", status=1).err


def test_a_class_that_is_only_predicted_has_a_place_in_the_matrix(drawn, write):
    test = write("age,income,kind\n18,30,b\n78,44,b\n", "test.csv")
    words = drawn("evaluate", write(AGES), "--test", test, "-k", 1, "--plot")
    assert [words.count(word) for word in ("a", "b", "1")] == [2, 2, 2]
