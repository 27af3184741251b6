"""Whole kinds of misreading, each beside the right readings that it must leave alone.

All the tables here are synthetic.
"""

import json
import shlex
from datetime import date, timedelta
from random import Random

import pytest

from pyknn import DataError, KNNClassifier, LinearRegression, Model, read_bitmaps, read_table

from ..helpers import FIXTURES, prepare, table

CASES = FIXTURES / "cases"
FRACTIONS = [f"{n * 0.37:.2f}" for n in range(30)]


def feature_table(cells, name="x", **options):
    return table(f"{name}\tlabel\n" + "".join(f"{cell}\ta\n" for cell in cells), **options)


def values(cells, **options):
    return [row[0] for row in feature_table(cells, **options)]


def target_table(cells, name="y"):
    return table(f"x\t{name}\n" + "".join(f"0\t{cell}\n" for cell in cells))


def evaluate(cli, name, *words):
    return json.loads(cli("evaluate", CASES / name, *words, "--json").out)


def days(year, month, day):
    return (date(year, month, day) - date(1970, 1, 1)).days


def arff(attributes, rows):
    declarations = "".join(f"@attribute {attribute}\n" for attribute in attributes)
    return table(f"@relation r\n{declarations}@data\n{rows}\n")


@pytest.mark.parametrize("name", ["odd-unit.csv", "declared-numeric.arff"])
def test_many_rare_numbers_regress(cli, name):
    assert evaluate(cli, name)["task"] == "regress"


def test_many_rare_numbers_that_cannot_be_read_are_refused(cli):
    error = cli("evaluate", CASES / "lost-currency.csv", status=1).err
    assert "line 2, column 2 (premium): '? 3,695'" in error
    assert evaluate(cli, "lost-currency.csv", "--task", "classify")["task"] == "classify"


@pytest.mark.parametrize("form", ["~{}", "{}★", "approx {} kg", "{}±2"])
def test_rare_labels_that_hold_numbers_are_not_classes(form):
    labels = list(map(form.format, range(21)))
    with pytest.raises(DataError, match=r"line 2.*task='classify'"):
        prepare(target_table(labels * 3, "class"))
    assert prepare(target_table(labels * 4)).task == "classify"
    assert prepare(target_table(labels[:20])).task == "classify"


def test_rare_words_and_the_labels_of_images_are_classes(write):
    assert prepare(target_table([n * "a" for n in range(1, 30)])).task == "classify"
    assert prepare(target_table([f"person_{n}" for n in range(30)])).task == "classify"
    paths = [write("01\n10\n", f"in/{n}_1.txt") for n in range(30)]
    assert prepare(read_bitmaps(*paths)).task == "classify"


@pytest.mark.parametrize(
    ("name", "cell", "accuracy"),
    [("backslash-n.tsv", "line 5, column 1", 0.725), ("sentinel.csv", "line 2, column 1", 0.94)],
)
def test_the_advice_on_missing_values_can_be_pasted(cli, name, cell, accuracy):
    error = cli("evaluate", CASES / name, status=1).err
    assert cell in error
    advice = error[error.index("--missing") :].partition(" or ")[0]
    result = evaluate(cli, name, *shlex.split(advice))
    assert result["accuracy"] == pytest.approx(accuracy, abs=0.005)


@pytest.mark.parametrize("odd", [["inf"], ["inf", "-inf"], ["#DIV/0!", "n.d.", "<LOD"]])
def test_numbers_with_a_few_odd_spellings_are_not_dropped_as_text(odd):
    cells = FRACTIONS + odd * 3
    with pytest.raises(DataError, match="line 32") as caught:
        prepare(feature_table(cells))
    assert f"missing={odd}" in str(caught.value)
    assert prepare(feature_table(cells, missing=odd)).features[0].kind.name == "number"


def test_numbers_among_many_spellings_are_text():
    tickets = [*FRACTIONS, "PC 17599", "A/5 21171", "STON 31", "LINE"]
    data = prepare([[ticket, 1.5, "a"] for ticket in tickets])
    assert data.names == ["column2"]


def test_a_quoted_hash_is_no_comment():
    assert len(read_table(CASES / "quoted-hash.csv")) == 8
    text = 'tag,x\n"# a",1\n# a comment, 5\n "# b",2\n"two\n# lines",3\n#1,4\n'
    assert table(text).cells(1) == ["1", "2", "3", "4"]
    with pytest.raises(DataError, match="line 8: it has 1 cell"):
        table(text + '"#5"\n')


def test_a_header_that_lost_a_cell_is_refused(cli):
    error = cli("evaluate", CASES / "header-one-short.csv", "--target", "mean", status=1).err
    assert "line 1" in error
    assert "--names" in error
    named = read_table(CASES / "header-one-short.csv", names=[*"abcde"])
    assert (len(named), named[0][2]) == (30, 370.94)


@pytest.mark.parametrize("form", ["200{}", "{}.5", "1{} May 2020", "0{}:30"])
def test_dates_and_measurements_are_row_names_only_in_quotes(form):
    rows = [(form.format(n), f",{n}.5,7\n") for n in range(1, 9)]
    with pytest.raises(DataError, match="names="):
        table("a,b\n" + "".join(name + rest for name, rest in rows))
    quoted = table('"a","b"\n' + "".join(f'"{name}"{rest}' for name, rest in rows))
    assert quoted.names == ["column1", "a", "b"]


def test_row_numbers_need_no_quotes():
    assert table("a b\n1 0.5 7\n2 1.5 7\n5 2.5 7\n").names == ["column1", "a", "b"]


@pytest.mark.parametrize("sentinel", ["999", "-9999", "-999.0", "9999.99", "-99.99", "-999 kg"])
def test_a_sentinel_is_refused(sentinel):
    unit = " kg" if "kg" in sentinel else ""
    cells = [cell + unit for cell in FRACTIONS] + ["NA", sentinel, sentinel]
    with pytest.raises(DataError, match=f"line 33.*'{sentinel}'.*missing="):
        values(cells)
    with pytest.raises(DataError, match="line 33"):
        prepare(target_table(cells))
    assert values(cells, missing=["NA", sentinel])[-1] is None
    assert abs(values(cells, missing=["NA"])[-1]) > 99


@pytest.mark.parametrize(
    "cells",
    [
        [*range(30), 999],
        [*range(9), 999, 999],
        [*range(200), 999, 999],
        [*range(10), 99, 99],
        [*range(10), 1999, 1999],
        [*range(10), 9990, 9990],
    ],
)
def test_other_nines_are_numbers(cells):
    assert values(cells) == cells


def test_queries_and_python_values_have_no_sentinels():
    cells = [*range(30), 999, 999]
    model = Model(LinearRegression()).fit([{"x": x, "y": 2 * x} for x in cells])
    assert model.predict(feature_table(cells))[-1] == pytest.approx(1998)


@pytest.mark.parametrize("suffix", ["K", "k", " M", "bn", " million"])
def test_a_multiplier_on_only_some_cells_is_refused(suffix):
    cells = [f"{n}.5{suffix}" for n in range(8)]
    with pytest.raises(DataError, match=r"line 2.*categorical="):
        values([*cells, "950"])
    assert values([*cells, "0"]) == [*(n + 0.5 for n in range(8)), 0]


def test_the_cases_of_multipliers_and_time_slots(cli):
    assert "'1.2K'" in cli("evaluate", CASES / "scale-suffix.csv", status=1).err
    assert read_table(CASES / "time-slots.csv")[0][0] == "09:00-10:00"


@pytest.mark.parametrize("form", ["{}:00-{}:00", "{}:00:00-{}", "{}:30 -{}:30", "{}:00 - {}:00"])
def test_time_slots_are_categories(form):
    cells = [form.format(hour, hour + 1) for hour in range(10, 14)]
    assert values(cells) == cells


@pytest.mark.parametrize("cells", [["953", "3.485"], ["-871", "12.017"], ["120", "-1.249"]])
def test_a_point_beside_three_digits_is_in_doubt(cells):
    with pytest.raises(DataError, match=r"line 3.*thousands mark"):
        values(cells)
    assert values(cells, decimal=",") == [float(cell.replace(".", "")) for cell in cells]
    assert list(arff(["x real"], "\n".join(cells))) == [[float(cell)] for cell in cells]


@pytest.mark.parametrize("cells", [[95, 3.485], [953, 3.485, 2.5], [953, 0.485], [1953, 3.485]])
def test_other_points_are_decimal(cells):
    assert values(cells) == cells


def test_the_cases_of_thousands_and_years(cli):
    assert "--decimal-comma" in cli("evaluate", CASES / "thousands-dot.tsv", status=1).err
    assert "--year-first" in cli("evaluate", CASES / "year-first.csv", status=1).err
    assert evaluate(cli, "year-first.csv", "--year-first", "--method", "linear", "--last", 0.4)[
        "rmse"
    ] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize(("step", "count"), [(1, 5), (7, 30), (30, 40), (1, 400)])
@pytest.mark.parametrize("mark", "/-.")
def test_the_year_comes_first_only_when_the_user_says_so(mark, step, count, shuffled):
    dates = [date(2021, 3, 14) + timedelta(step * n) for n in range(count)]
    if shuffled:
        Random(0).shuffle(dates)
    expected = [days(day.year, day.month, day.day) for day in dates]
    assert values([f"{day:%d{mark}%m{mark}%y}" for day in dates]) == expected
    year_first = [f"{day:%y{mark}%m{mark}%d}" for day in dates]
    with pytest.raises(DataError, match=r"line 2.*date_order='ymd'"):
        values(year_first)
    assert values(year_first, date_order="ymd") == expected


@pytest.mark.parametrize(
    "name", ["Serial No", "Serial No.", "Sl. No", "Sr.No.", "S/N", "seq", "RecordNumber", "Case #"]
)
def test_a_serial_number_is_left_out(name):
    rows = [{name: n, "x": n % 7, "y": "a"} for n in range(1, 30)]
    assert prepare(rows).names == ["x"]
    assert prepare(rows[:9] + rows[10:]).names == [name, "x"]


@pytest.mark.parametrize("name", ["day", "s", "t", "x1"])
def test_other_columns_may_count(name):
    assert name in prepare([{name: n, "x": n % 7, "y": "a"} for n in range(1, 30)]).names


def test_the_case_of_a_serial_number():
    assert prepare(read_table(CASES / "serial-no.csv")).names == ["score"]


def test_arff_is_split_as_weka_splits_it():
    read = read_table(CASES / "arff-tokens.arff")
    assert read.names == ["day", "it's", "region"]
    assert list(read) == [
        [days(2021, 3, 14), "1", "NA"],
        [days(2021, 3, 15), "2", "far east"],
        [days(2021, 4, 1), "1", "far east"],
        [days(2021, 4, 2), "2", "NA"],
    ]
    assert Model(KNNClassifier(1)).fit(read).predict(read) == ["NA", "far east", "far east", "NA"]
    rows = r"""'5\%',"a \"b\"" % it's
        #1,'c\\d\te'
        '{',?"""
    expected = [["5%", 'a "b"'], ["#1", "c\\d\te"], ["{", None]]
    assert list(arff(["a string", "b string"], rows)) == expected
    assert list(arff(["a string", "b real"], "007,1,\n008,,2")) == [["007", 1], ["008", 2]]


@pytest.mark.parametrize(
    ("form", "cell"),
    [
        ("dd/MM/yyyy", "03/04/2021"),
        ("MM/dd/yy", "04/03/21"),
        ("yy.MM.dd", "21.04.03"),
        ("yy-MMM-dd", "21-Apr-03"),
        ("yyyy-dd-MM", "2021-03-04"),
        ("yyyyMMdd", "20210403"),
        ("yyMMdd", "210403"),
        ("ddMMyyyy", "03042021"),
        ("yyyy-MM-dd'T'HH:mm:ss", "2021-04-03T00:00:00"),
    ],
)
def test_arff_dates_have_their_declared_order(form, cell):
    assert list(arff([f'day DATE "{form}"'], cell)) == [[days(2021, 4, 3)]]


@pytest.mark.parametrize(
    ("row", "message"),
    [("1,a,{2}", "instance weights"), ("1,'a", "stray quote"), ("many,a", "'many' is not a num")],
)
def test_arff_that_is_refused(row, message):
    with pytest.raises(DataError, match=f"line 6.*{message}"):
        list(arff(["x numeric", "y {a}"], f"1,a\n{row}"))


def test_arff_strings_may_be_free_text():
    rows = "\n".join(f"name{n},{n},a" for n in range(9))
    assert prepare(arff(["name string", "x real", "y {a}"], rows)).names == ["x"]


def test_a_code_is_one_category_with_or_without_a_fraction():
    model = Model(LinearRegression()).fit(read_table(CASES / "site-codes.csv"), categorical="site")
    assert model.predict(read_table(CASES / "site-codes.query.csv")) == pytest.approx([10.5, 90.5])
    assert model.predict([[1.0], [float("nan")], [3.0]]) == pytest.approx([10.5, 50.5, 90.5])
    codes = ["1", "1.0", "-2.00", "01", "3.1", "3.10"]
    data = prepare(feature_table(codes), categorical="x")
    assert data.columns == [["1", "1", "-2", "01", "3.1", "3.10"]]


@pytest.mark.parametrize("columns", [["x", "y"], [[1, 2], [3, 4]]], ids=["lazy", "arrow"])
def test_a_frame_that_cannot_give_its_columns_is_refused(columns):
    frame = type("Frame", (), {"columns": columns})()
    with pytest.raises(DataError, match=r"collect\(\).*to_pylist\(\)"):
        Model(KNNClassifier(1)).fit(frame)
