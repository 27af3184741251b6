"""Files that are easy to misread, each with its right result. Those in CASES are synthetic."""

import json

import pytest

from pyknn import DataError, KNNRegressor, cross_validate, read_table

from ..helpers import FIXTURES, prepare, table

CASES = FIXTURES / "cases"


def evaluate(cli, *words):
    return json.loads(cli("evaluate", *words, "--json").out)


def kinds(data):
    return {feature.name: feature.kind.name for feature in data.features}


@pytest.fixture
def predict(cli, tmp_path):
    def predict(training, queries, *options):
        cli("train", CASES / training, *options, "-o", tmp_path / "model.json")
        lines = cli("predict", tmp_path / "model.json", CASES / queries, "--json").out
        return [json.loads(line)["prediction"] for line in lines.splitlines()]

    return predict


def test_spaces_and_then_a_tab(cli):
    path = CASES / "spaces-then-tab.txt"
    table = read_table(path)
    assert (len(table), len(table.names)) == (12, 5)
    assert [table.cells(place)[0] for place in (0, 3, 4)] == ["10.0", "1", "model a wagon"]
    assert evaluate(cli, path, "--target", 1)["task"] == "regress"


def test_a_trend_in_dates_goes_on(predict):
    answers = predict("date-trend.csv", "date-trend.query.csv", "--method", "linear")
    assert answers == pytest.approx([160, 220])


def test_real_dates_are_quantities(cli, public):
    assert evaluate(cli, public / "tables/dowjones.csv", "--folds", 5)["r2"] > 0.99


def test_currency_and_per_cent():
    data = prepare(read_table(CASES / "currency-percent.csv"))
    assert kinds(data) == {"price": "number", "share": "number"}
    assert [column[:3] for column in data.columns] == [[1000, 1050, 1100], [0, 1, 2]]


def test_a_dot_among_numbers_is_missing():
    data = prepare(read_table(CASES / "dot-missing.csv"))
    assert kinds(data)["rate"] == "number"
    assert data.notes == ["filled missing cells in rate (4)"]


def test_true_and_false_may_be_asked_as_1_and_0(predict):
    assert predict("bool.csv", "bool.query-01.csv") == ["yes", "no"]


def test_a_code_that_starts_with_a_digit_is_a_category():
    data = prepare(read_table(CASES / "fuel-code-header.csv"))
    assert len(data.targets) == 21
    assert set(data.columns[0]) == {"mpfi", "2bbl"}


def test_a_quoted_cell_may_hold_commas_and_lines(cli):
    assert read_table(CASES / "address.csv").cells(1)[3] == "12 Main St,\nSpringfield, IL"
    assert evaluate(cli, CASES / "address.csv")["tested"] == 8


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ("a,1,5 b,2,6 c,4,7 Total,7,18 Average,2.3,6", 5),
        ("a,1,5 b,2,6 c,4,7 Sum,7,18 Average,2.3,6", 5),
        ("Total,7,18 a,1,5 b,2,6 c,4,7", 2),
        ("a,1,5 b,2,6 Subtotal,3,11 c,4,7 d,1,1 Subtotal,5,8", 4),
    ],
)
def test_totals_among_the_rows_are_refused(rows, line):
    totalled = table("\n".join(["name,x,y", *rows.split()]))
    with pytest.raises(DataError, match=f"line {line}, column 1.*totals"):
        prepare(totalled)
    with pytest.raises(DataError, match="totals"):
        cross_validate(KNNRegressor(1), table("name,x,y\na,1,5\nb,2,6\n"), test=totalled)


@pytest.mark.parametrize("last", ["All,15,150,1500", "Total,3,30,1500"])
def test_a_last_row_of_margins_or_of_means_and_a_sum(last):
    rows = "".join(f"a,{n},{10 * n},{100 * n}\n" for n in range(1, 6))
    assert len(prepare(table(f"name,x,z,y\n{rows}{last}\n")).targets) == 5


def test_a_category_may_be_named_total():
    assert len(prepare(table("eclipse,x,y\npartial,1,5\ntotal,2,6\ntotal,4,7\n")).targets) == 3


@pytest.mark.parametrize(
    ("header", "counters", "kept"),
    [
        (",0,1,2", 1, ["0", "1"]),
        (",Unnamed: 0,a,b,y", 2, ["a", "b"]),
        ("Unnamed: 0.1,Unnamed: 0,a,b,y", 2, ["a", "b"]),
        ("...1,a,b,y", 1, ["a", "b"]),
        (",X.1,X,a,b,y", 3, ["a", "b"]),
        ("level_0,index,a,b,y", 2, ["a", "b"]),
        ("X,Y,b,kind", 1, ["X", "Y", "b"]),
    ],
)
def test_row_names_that_were_saved_again_are_left_out(header, counters, kept):
    rows = [f"{n}," * counters + f"{n % 7}.5,{n % 3},{n // 15}" for n in range(1, 30)]
    data = prepare(table("\n".join([header, *rows])))
    assert ([feature.name for feature in data.features], len(data.targets)) == (kept, 29)


def test_a_target_of_numbers_and_some_text():
    quantities = [[x, f"{2.5 * x}" if x % 10 else "#DIV/0!"] for x in range(1, 51)]
    with pytest.raises(DataError, match=r"row 9.*'#DIV/0!' is not a number, and regression needs"):
        prepare(quantities)
    with pytest.raises(DataError, match="regression needs numbers"):
        prepare([[x, f"{x}.5" if x > 40 else "<0.5"] for x in range(70)])
    for labels in [*"123", "4+"], [*map(str, range(30)), *"ABCDEF"]:
        assert prepare(list(enumerate(labels * 5))).task == "classify"


def test_a_rating_of_average_is_no_row_of_totals(cli):
    assert evaluate(cli, CASES / "average-rating.csv")["tested"] == 8


@pytest.mark.parametrize(
    ("above", "last", "skipped"),
    [(4, "10,Total", True), (4, "10,a", False), (4, "11,Total", False), (20, "210,a", True)],
)
def test_a_last_row_of_sums_is_totals_if_it_says_so_or_the_table_is_long(
    write, above, last, skipped
):
    rows = "".join(f"{n + 1},a\n" for n in range(above))
    data = prepare(read_table(write(f"size,kind\n{rows}{last}\n")))
    assert len(data.targets) == above + (not skipped)
    assert (f"skipped the totals on line {above + 2}" in data.notes) == skipped


@pytest.mark.parametrize(
    "name", ["comment-lines.csv", "r-write-table.txt", "weka.arff", "numpy-savetxt.txt"]
)
def test_what_other_programs_write(cli, name):
    assert kinds(prepare(read_table(CASES / name), target="kind")) == {"u": "number", "v": "number"}
    assert evaluate(cli, CASES / name, "--target", "kind")["tested"] == 24


@pytest.mark.parametrize(("name", "rows"), [("diabetes.arff", 768), ("labor.arff", 57)])
def test_real_arff(cli, public, name, rows):
    assert evaluate(cli, public / "tables" / name)["tested"] == rows


def test_libsvm_is_refused_by_name(cli):
    assert "libsvm" in cli("evaluate", CASES / "libsvm.txt", status=1).err


def test_na_can_be_a_class(cli):
    assert '--missing ""' in cli("evaluate", CASES / "na-class.csv").err
    assert len(evaluate(cli, CASES / "na-class.csv", "--missing", "")["confusion"]) == 3


def test_numbers_can_be_categories(predict):
    options = "--method", "linear", "--categorical", "zip"
    assert predict("zip-feature.csv", "zip-feature.query.csv", *options) == pytest.approx([260])


@pytest.mark.parametrize("header", ["x,x,y", "x,y,y"])
def test_two_columns_of_one_name_are_refused_in_training(cli, write, header):
    path = write(f"{header}\n1,2,a\n3,4,b\n")
    assert "--names" in cli("train", path, "-k", 1, status=1).err


def test_two_columns_of_one_name_pass_through_predict(cli, write, tmp_path):
    cli("train", write("x,y\n1,a\n3,b\n"), "-k", 1, "-o", tmp_path / "model.json")
    line = cli("predict", tmp_path / "model.json", "--json", stdin="x,note,note\n1,p,q\n").out
    assert list(json.loads(line)["input"].values()) == ["1", "p", "q"]


@pytest.mark.parametrize(
    ("name", "task"), [("class-codes-26.csv", "classify"), ("count-target.csv", "regress")]
)
def test_whole_numbers_are_classes_or_counts(cli, name, task):
    assert evaluate(cli, CASES / name)["task"] == task


def test_an_index_with_gaps_does_not_leak_the_label(cli):
    done = cli("evaluate", CASES / "pandas-index-filtered.csv", "--json")
    assert "row names" in done.err
    assert json.loads(done.out)["accuracy"] < 0.7
