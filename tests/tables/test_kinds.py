"""Numbers, true/false and dates as people write them. All the tables here are synthetic."""

import json
from datetime import datetime, timedelta, timezone

import pytest

from pyknn import DataError, KNNClassifier, LinearRegression, Model, explain, read_table
from pyknn.tables.dates import days_since_1970, read_iso_date

from ..helpers import table

EPOCH = datetime(1970, 1, 1)
MOMENTS = [datetime(1999, 12, 31) + n * timedelta(47, 18_433) for n in range(30)]


def column(cells, **options):
    rows = "".join(f"{cell}\ta\n" for cell in cells)
    return table(f"x\tlabel\n{rows}", **options).column(0)


def days(moment):
    return (moment - EPOCH) / timedelta(1)


def close(values):
    return pytest.approx(values, rel=0, abs=1e-7, nan_ok=True)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$1,200", "$950", "-$5", "$-6"], [1200, 950, -5, -6]),
        (["$1,234,567.50", "$ 2.25"], [1234567.5, 2.25]),
        (["1.234,50 €", "7,25 €"], [1234.5, 7.25]),
        (["USD 12.50", "USD 3"], [12.5, 3]),
        (["₹12,34,567", "₹500"], [1234567, 500]),
        (["45%", "0.5%", "-3 %"], [45, 0.5, -3]),
        (["12 kg", "7.5 kg", "8"], [12, 7.5, 8]),
        (["1 year", "2 years"], [1, 2]),
        (["21.5°C", "−3°C"], [21.5, -3]),
        (["950", "1,200"], [950, 1200]),
        (["3 750", "4\xa0200", "12\u202f000,5"], [3750, 4200, 12000.5]),
        (["1'250.5", "1’000"], [1250.5, 1000]),
        (["(300)", "25", "(1,200.50)"], [-300, 25, -1200.5]),
        (["($300)", "$(4.50)", "$25"], [-300, -4.5, 25]),
        (["1,5E-03", "2,25", "NA"], [0.0015, 2.25, float("nan")]),
        (["1.5", "-", ".", "None", "unknown"], [1.5, *[float("nan")] * 4]),
        ([" $ 101.00 ", " $ -   ", "$-", " $ (2.50)", "-"], [101, 0, 0, -2.5, float("nan")]),
        (["7,25 €", " -   € "], [7.25, 0]),
        (["1.020", "950.000", "3.125"], [1.02, 950, 3.125]),
        (["1.250", "2", "3.125"], [1.25, 2, 3.125]),
    ],
)
def test_numbers(cells, values):
    read = column(cells)
    assert (read.kind.name, list(read.values)) == ("number", close(values))


@pytest.mark.parametrize(
    "cells",
    [
        ["3G", "4G", "5G"],
        ["2bbl", "4bbl", "mpfi"],
        ["yes", "no", "unknown"],
        ["+", "-"],
        ["1-5", "6-10", "11-20"],
        ["Marble 2020", "Decoy 2021"],
        ["T1200", "T1300"],
        ["12 Main St", "7 Elm Rd", "30 High St", "4 Mill Lane"],
    ],
)
def test_categories(cells):
    read = column(cells)
    assert (read.kind, read.values) == (("category", "", ""), cells)


@pytest.mark.parametrize("odd", ["€7", "$1,20,0", "($7", "$1.2.3", "$1e999"])
def test_an_odd_cell_among_prices_is_refused(odd):
    with pytest.raises(DataError, match=r"line 32.*is not a number in"):
        column([*[f"${n}.50" for n in range(30)], odd])


@pytest.mark.parametrize(
    "pair", ["True False", "TRUE FALSE", "true false", "T F", "Yes no", "Y N", "on off", "True 0"]
)
def test_true_and_false(pair):
    read = column(pair.split())
    assert (read.kind.name, read.values) == ("truth", [1, 0])
    training = table("x,y\n1,{}\n2,{}\n".format(*pair.split()))
    assert Model(KNNClassifier(1)).fit(training).predict(training) == pair.split()


@pytest.mark.parametrize(
    "form",
    [
        *["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y-%m", "%Y-%b-%d", "%m/%Y"],
        *["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S.%f", "%Y%m%dT%H%M%S"],
        *["%d %B %Y", "%d-%b-%y", "%d%b%Y", "%B %d, %Y", "%b %d %Y", "%B %Y", "%b. %d, %Y"],
        *["%d/%m/%Y", "%d.%m.%y", "%m/%d/%Y", "%m-%d-%y", "%m/%d/%Y %I:%M:%S %p"],
        "%d %b %Y %H:%M:%S GMT",
    ],
)
def test_dates_agree_with_datetime(form):
    cells = [moment.strftime(form) for moment in MOMENTS]
    read = column(cells)
    assert read.kind.name == "date"
    assert read.values == close([days(datetime.strptime(cell, form)) for cell in cells])


def test_short_years_in_order_are_not_taken_to_come_first():
    year_ends = [datetime(year, 12, 31) for year in range(2001, 2021)]
    assert column(f"{day:%d/%m/%y}" for day in year_ends).values == list(map(days, year_ends))


def test_months_as_excel_writes_them_are_not_days_of_no_year():
    months = [datetime(year, month, 1) for year in range(1998, 2003) for month in range(1, 13)]
    assert column(f"{month:%b-%y}" for month in months).values == list(map(days, months))
    for step in 3, 12:
        ends = [datetime(2013 + n // 12, 1 + n % 12, 1) for n in range(2, 144, step)]
        assert column(f"{month:%b-%y}" for month in ends).values == list(map(days, ends))
    for step in 1, 7:
        daily = [f"{EPOCH + timedelta(day):%b-%d}" for day in range(0, 365, step)]
        assert column(daily).values == daily


def test_a_month_of_days_is_not_taken_for_years():
    with pytest.raises(DataError, match="may start with its year"):
        column(f"24-05-{day:02}" for day in range(1, 32))


def test_a_doubt_about_one_column_leaves_the_others_alone():
    assert table('dose,pay\n250,900\n1.250,"1,030"\n').column(1).values == [900, 1030]


@pytest.mark.parametrize("gap", ["", "NA;4\n"])
def test_whole_numbers_between_semicolons_do_not_settle_a_later_point(gap):
    model = Model(KNNClassifier(1)).fit(table(f"x;y\n1;1\n500;2\n990;3\n{gap}"))
    assert model.predict(table("x;z\n1.5;a\n")) == model.predict(table("x;z\n1,5;a\n")) == [1]
    with pytest.raises(DataError, match="thousands mark"):
        model.predict(table("x;z\n950;a\n1.020;a\n"))


def test_days_may_be_ordinals():
    cells = ["1st January 1970", "Jan 2nd, 1970", "3rd Feb 1970", "August 4th 1970"]
    assert column(cells).values == [0, 1, 33, 215]


@pytest.mark.parametrize("minutes", [0, 330, -210, -30])
def test_zones_are_brought_to_utc(minutes):
    zone = timezone(timedelta(minutes=minutes))
    local = [moment.replace(tzinfo=timezone.utc).astimezone(zone) for moment in MOMENTS]
    cells = [moment.isoformat().replace("+00:00", "Z") for moment in local]
    assert column(cells).values == close(list(map(days, MOMENTS)))


def test_a_time_alone_is_a_fraction_of_a_day():
    read = column(["6:00", "18:00:00", "12:00 AM", "12:00 pm"])
    assert read.values == [0.25, 0.75, 0, 0.5]
    assert read.kind.show(0.75) == "18:00:00"


def test_the_calendar_agrees_with_datetime():
    for day in range(-719_162, 2_932_897, 997):
        moment = EPOCH + timedelta(day)
        assert days_since_1970(moment.year, moment.month, moment.day) == day


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2024-05", "2024-05-01"),
        ("2024-5-2", "2024-05-02"),
        ("2000-02-29Z", "2000-02-29"),
        ("2024-05-02 9:30", "2024-05-02T09:30"),
        ("2024-05-02T09", "2024-05-02T09:00"),
        ("2024-05-02T0930Z", "2024-05-02T09:30"),
        ("2024-05-02T093015.5+02", "2024-05-02T07:30:15.500"),
        ("2024-05-02T23:30:00.000-0530", "2024-05-03T05:00"),
        ("1900-03-01 06:00 +05:30", "1900-03-01T00:30"),
        ("2024-05-02T24:00", "2024-05-03"),
        ("14:30", "1970-01-01T14:30"),
        ("14:30:05-01:00", "1970-01-01T15:30:05"),
    ],
)
def test_iso_dates(text, moment):
    assert read_iso_date(text) == close(days(datetime.fromisoformat(moment)))


@pytest.mark.parametrize(
    "text",
    [
        *["", "5", "2024", "soon", "02/05/2024", "24-05-02", "2024-5-2-1", "2024-05-021"],
        *["0000-01-01", "2024-00-01", "2024-13-01", "2024-05-00", "2024-04-31", "1900-02-29"],
        *["25:99", "25:00", "10:60", "10:00:61", "1:2:3:4", "10:nan", "2024-05-02T10:00+99:00"],
    ],
)
def test_text_that_is_no_iso_date_is_refused(text):
    with pytest.raises(ValueError):
        read_iso_date(text)


def test_a_day_that_does_not_exist_is_refused():
    with pytest.raises(DataError, match="'2021-02-30' is not a date"):
        column([*[f"2021-01-{day:02}" for day in range(1, 9)], "2021-02-30"])


@pytest.mark.parametrize(
    ("training", "query", "value"),
    [
        (["25/03/1970", "26/04/1970"], "02/01/1970", 1),
        (["03/25/1970", "04/26/1970"], "02/01/1970", 31),
        (["25/03/1970", "26/04/1970"], "1970-02-01", 31),
        (["1970-01-01 06:00", "1970-01-09 06:00"], "1970-01-03 12:00", 2.5),
        (["Jan 1, 1970", "Mar 9, 1970"], "Jan 3, 1970", 2),
        (["1,5", "2,25"], '"1,250"', 1.25),
        (["1.000,5", "2,25"], "1.250", 1250),
        (["$1,000.50", "$2"], '"$1,250"', 1250),
        (["$1,000.50", "$2"], "1250", 1250),
        (["yes", "no"], "TRUE", 1),
    ],
)
@pytest.mark.parametrize("header", ["", "x\n"])
def test_a_saved_model_reads_a_lone_query_as_it_read_training(
    cli, tmp_path, training, query, value, header
):
    rows = "".join(f"{cell}\t{y}\n" for cell, y in zip(training, column(training).values))
    cli("train", "-", "--method", "linear", "-o", tmp_path / "m.json", stdin=f"x\ty\n{rows}")
    result = json.loads(cli("predict", tmp_path / "m.json", "--json", stdin=header + query).out)
    assert result["prediction"] == pytest.approx(value)
    assert list(result["input"].values()) == [query.strip('"')]


@pytest.mark.parametrize(
    ("training", "query", "message"),
    [
        ("1.5 2.5", "1,250", "decimal='.' or decimal=','"),
        ("2021-01-01 2021-02-01", "03/04/2021", "date_order='dmy' or date_order='mdy'"),
        ("$1 $2", "€1", r"not a number in \$, as this column was in training"),
        ("yes no", "unknown", "not true or false"),
        ("2021-01-01 2021-02-01", "5", "not a date"),
    ],
)
def test_a_query_that_training_does_not_settle_is_refused(training, query, message):
    model = Model(KNNClassifier(1)).fit([[cell, "a"] for cell in training.split()])
    with pytest.raises(DataError, match=message):
        model.predict([[query]])


DATES = "day,y\n01/02/1970,1\n01/03/1970,2\n"
MARKS = "x;y\n950;1\n1.200;2\n"
WAVES = "400,410,y\n" + "1.5,2,a\n2.5,1,b\n" * 2
TYPO = "x,y\n1,a\n2,b\n3,a\n4,b\n5.5.5,a\n"
MONTHLY = [(year, month) for year in (23, 24) for month in range(9, 13)]
YEAR_FIRST = "day,y\n" + "".join(f"{year}-{month:02}-01,{month}\n" for year, month in MONTHLY)
ADVICE = [  # a file, the flags to follow its message with, and then its first column
    ("x\ty\n950\t1\n1.020\t2\n", "--decimal-comma", [950, 1020]),
    (YEAR_FIRST, "--day-first", [days(datetime(2001, month, day)) for day, month in MONTHLY]),
    (
        "x,y\n" + "".join(f"{x},{x}.5\n" for x in range(7)) + "7,<1\n8,<1\n",
        "--task classify",
        [*range(9)],
    ),
    (DATES, "--day-first", [31, 59]),
    (DATES, "--month-first", [1, 2]),
    (MARKS, "--decimal-point", [950, 1.2]),
    (MARKS, "--decimal-comma", [950, 1200]),
    ("x\ty\n1,250\ta\n2,500\tb\n", "--decimal-point", [1250, 2500]),
    ("x\ty\n1,250\ta\n2,500\tb\n", "--decimal-comma", [1.25, 2.5]),
    (WAVES, "--header", [1.5, 2.5, 1.5, 2.5]),
    (WAVES, "--no-header", [400, 1.5, 2.5, 1.5, 2.5]),
    ("size,7,y\n1,2,a\n3,4,b\n", "--header", [1, 3]),
    ("Results\n1,a\n2,b\n", "--skip-rows 1", [1, 2]),
    (TYPO, "--categorical x", ["1", "2", "3", "4", "5.5.5"]),
    (TYPO, "--missing 5.5.5", [1, 2, 3, 4, 2.5]),
    ('x,note,y\n1,"p,a\n2,q",b\n3,r,a\n', "--delimiter ,", [1, 3]),
    ("1 1:5\n2 2:7\n", "--delimiter space", [1, 2]),
    ("x,x,y\n1,2,a\n3,4,b\n", "--names p,q,y", [1, 3]),
    ("x,y\n1,a\n2,A\n", "--match-case", [1, 2]),
]


@pytest.mark.parametrize(("text", "flags", "values"), ADVICE, ids=[row[1] for row in ADVICE])
def test_following_the_advice_gives_the_right_result(cli, write, tmp_path, text, flags, values):
    words = "train", write(text), "-k", len(values), "-o", tmp_path / "model.json", "--json"
    assert flags.split()[0] in cli(*words, status=1).err
    features = json.loads(cli(*words, *flags.split()).out)["features"]
    # With k equal to the number of rows, any query has every training row as a neighbour.
    [why] = explain(Model.load(tmp_path / "model.json"), [[None] * len(features)])
    in_file_order = sorted(why.neighbors, key=lambda row: int(row.source.split()[-1]))
    assert [row.values[0] for row in in_file_order] == values


@pytest.mark.parametrize("options", [{"ignore": ["day"]}, {"features": ["x"]}])
def test_dates_in_doubt_do_not_matter_in_a_column_that_is_not_used(options):
    rows = "".join(f"0{1 + n % 9}/0{1 + n % 7}/2021,{n},{2 * n}\n" for n in range(30))
    model = Model(LinearRegression()).fit(table(f"day,x,y\n{rows}"), **options)
    assert model.predict(table("day,x\n03/04/2021,50\n")) == pytest.approx([100])


EXPORTS = {  # a file, and its features
    "house prices": (
        'id,date,price\n"7129300520","19700102T000000",2.2e+005\n"64","19700103T120000",5.5\n',
        {"date": [1, 2.5]},
    ),
    "Excel, in German": (
        "\ufeffsep=;\r\nTag;Preis;y\r\n13.01.1970;1.200,50 €;a\r\n02.01.1970;3,00 €;b\r\n;;\r\n",
        {"Tag": [12, 1], "Preis": [1200.5, 3]},
    ),
    "Excel's accounting format": (
        'cost,y\n" $1,200.00 ",a\n" $(35.50)",b\n',
        {"cost": [1200, -35.5]},
    ),
    "pandas, with dates as its index": (
        ",x,y\n1970-01-02 00:00:00+00:00,True,a\n1970-01-03 00:00:00+00:00,False,b\n",
        {"column1": [1, 2], "x": [1, 0]},
    ),
    "R's write.csv2": ('"";"x";"y"\n"1";1,5;"a"\n"2";2;"b"\n', {"x": [1.5, 2]}),
    "R's write.table, with tabs": ('"x"\t"y"\n"p"\t1e-04\t"a"\n"q"\t2\t"b"\n', {"x": [1e-4, 2]}),
    "numpy": ("# x,y\n1.500000e+00,0.000000e+00\n-2.5000e-01,1.0000e+00\n", {"x": [1.5, -0.25]}),
    "Weka": (
        "@relation r\n@attribute day date 'yyyy-MM-dd HH:mm'\n@attribute grade {1,2}\n"
        "@attribute y {a,b}\n@data\n'1970-01-02 12:00',1,a\n'1970-01-03 00:00',?,b\n",
        {"day": [1.5, 2], "grade": ["1", None]},
    ),
    "spaces between thousands": (
        "x\tw\ty\n3 750\t4 200\ta\n1 050\t2 000\tb\n",
        {"x": [3750, 1050], "w": [4200, 2000]},
    ),
    "decimal commas between spaces": ("1,5 300\n2,5 400\n", {"column1": [1.5, 2.5]}),
    "units, and no header": ("17 kg,yes,a\n15 kg,no,b\n", {"column1": [17, 15], "column2": [1, 0]}),
    "addresses between tabs": (
        "street\ty\n" + "1 Mill Lane 2\ta\n7 Elm Road 4\tb\n" * 20,
        {"street": ["1 Mill Lane 2", "7 Elm Road 4"] * 20},
    ),
    "auto-mpg": (
        '18.0   8   3504.  \t"ford one"\n15.0   4   693.   \t"fiat two"\n',
        {"column1": [18, 15], "column2": [8, 4], "column3": [3504, 693]},
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_exports(cli, write, name):
    text, expected = EXPORTS[name]
    read = read_table(path := write(text))
    columns = dict(zip(read.names, map(list, zip(*read))))
    features = json.loads(cli("train", path, "-k", 1, "--json").out)["features"]
    assert {feature: columns[feature] for feature in features} == expected


@pytest.mark.parametrize(
    ("training", "query", "odd", "expected", "flag", "overruled"),
    [
        ("25/03/2024,85.0\n01/01/2024,1\n", "03/04/2024", "03/25/2024", 94, "--month-first", 64),
        ('"$1,200.50",1200.5\n$70,70\n', '"$1,500"', '"$1,50"', 1500, "--decimal-comma", 1.5),
    ],
)
def test_one_odd_query_does_not_change_how_the_others_are_read(
    cli, tmp_path, training, query, odd, expected, flag, overruled
):
    def first_answer(*words, stdin):
        lines = cli("predict", tmp_path / "m.json", *words, stdin=f"x\n{stdin}\n").out.splitlines()
        return float(lines[1].rpartition(",")[2])

    cli("train", "-", "--method", "linear", "-o", tmp_path / "m.json", stdin="x,y\n" + training)
    assert first_answer(stdin=query) == pytest.approx(expected)
    refused = cli("predict", tmp_path / "m.json", stdin=f"x\n{query}\n{odd}\n", status=1)
    assert "line 3" in refused.err
    assert first_answer(flag, stdin=f"{query}\n{odd}") == pytest.approx(overruled)
