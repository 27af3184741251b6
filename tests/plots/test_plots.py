import re
from random import Random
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
        assert 0 <= axis.share(value) <= 1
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
