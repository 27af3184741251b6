import gzip
import io
import math

import pytest

from pyknn import DataError, KNNClassifier, Model, UsageError, read_table
from pyknn.tables import body, sources
from pyknn.tables.reader import ReadOptions, read_in_parts
from pyknn.tables.totals import without_totals

from ..helpers import table

ROWS = [[f"{n * 7 % 31}.5", str(n * 300), ["café", "tea"][n % 2]] for n in range(30)]
HEADER = ["width", "height", "kind"]


def joined(delimiter=",", end="\n", cell="{}", rows=(HEADER, *ROWS)):
    return "".join(delimiter.join(map(cell.format, row)) + end for row in rows)


def contents(source, **options):
    """Return the two features and the labels that a classifier learns from a file."""
    read = read_table(source, **options)
    labelled = [row for row in without_totals(read) if row[-1] is not None]
    *_, widths, heights, labels = map(list, zip(*labelled))
    model = Model(KNNClassifier(1)).fit(read)
    assert set(model.classes_) == set(labels)
    # A query of two numbers fits only if any row names at the left were not taken as a feature.
    assert model.predict([[widths[0], heights[0]]]) == labels[:1]
    return [widths, heights], labels


def test_a_title_that_fits_a_table_of_text():
    rows = [["colour", "size", "kind"], *[["red", "big", "a"], ["blue", "small", "b"]] * 8]
    assert table("My survey data\n" + joined("\t", rows=rows)).names == rows[0]
    with pytest.raises(DataError, match="the next row both look like headers"):
        table("My survey data\n" + joined(" ", rows=rows))


def test_spaces_inside_a_cell_do_not_cut_a_table_of_numbers():
    lines = [f"0{n + 20} 7946 {n * 37 + 1000},{n + 18},{n % 2}\n" for n in range(30)]
    assert table("".join(lines)).cells(1) == [str(n + 18) for n in range(30)]
    assert table("1,23,456 7\n12,34,567 8\n").cells(0) == ["1,23,456", "12,34,567"]


@pytest.mark.parametrize("odd", ["", '3,4.5,"two\nlines"\n', "# a comment\n", "3,,tea\n"])
def test_processes_read_what_one_reads(tmp_path, monkeypatch, odd):
    monkeypatch.setattr(sources, "BLOCK_SIZE", 300)
    monkeypatch.setattr(body, "SHARED_BLOCKS", 7)
    many = joined(rows=ROWS * 8)
    path = tmp_path / "long.csv"
    path.write_bytes((joined() + many + odd + many).encode())
    one, two = read_table(path), read_table(path, jobs=2)
    assert list(one.origins) == list(two.origins)
    assert list(one) == list(two)
    path.write_bytes((joined() + many + odd + many + "1,2\n").encode())
    with pytest.raises(DataError, match=f"line {one.origins[-1] + 1}: it has 2 cells"):
        read_table(path, jobs=2)


CLEAN = [[float(row[n]) for row in ROWS] for n in (0, 1)], [row[2] for row in ROWS]
SAME = {
    "tabs": joined("\t"),
    "a title with a word for each column": "Drinks in 2024\n" + joined("\t"),
    "semicolons": joined(";"),
    "bars": joined("|"),
    "spaces": joined("   ", cell=" {}"),
    "crlf": joined(end="\r\n"),
    "cr": joined(end="\r"),
    "no last line end": joined().rstrip(),
    "byte-order mark": "\ufeff" + joined(),
    "byte-order mark, no header": "\ufeff" + joined(rows=ROWS),
    "quotes": joined(cell='"{}"'),
    "padding": joined(cell=" {} "),
    "padded quotes": joined(cell=' "{}" '),
    "blank rows": "\n" + joined(end="\n \n"),
    "bare separators": joined(end="\n,,\n"),
    "trailing separator": joined(end=",\n"),
    "trailing separator, not in header": "width,height,kind\n" + joined(end=",\n", rows=ROWS),
    "leading separator": joined(rows=[["", *row] for row in (HEADER, *ROWS)]),
    "no header": joined(rows=ROWS),
    "totals with no label": joined() + "450,130500,\n",
    "header of quantities": joined(rows=[["400nm", "500nm", "kind"], *ROWS]),
    "decomposed accents": joined().replace("é", "e\u0301", 3),
    "decimal commas": joined(";").replace(".", ","),
    "decimal commas between tabs": joined("\t").replace(".", ","),
    "decimal commas between spaces": joined(" ").replace(".", ","),
    "sep line": "sep=;\n" + joined(";"),
    "titles": "My survey of drinks\nExported on 2 May, by hand\n\n" + joined(),
    "padded titles": "My survey,,\nExported,2024-05-02,\n,,\n" + joined(),
    "comment": "# made by hand\n" + joined("\t"),
    "thousands": joined().replace(",1200,", ',"1,200",'),
    "thousands and decimal commas": joined(";").replace(".", ",").replace(";1200;", ";1.200;"),
    "units": joined().replace(".5,", ".5 cm,"),
    "units stuck on": joined().replace(".5,", ".5cm,"),
    "units of two words": joined().replace(".5,", ".5 sq ft,"),
    "per cent": joined().replace(".5,", ".5%,"),
    "currency": joined().replace(".5,", ".5,$"),
    "named totals": joined() + f"{sum(CLEAN[0][0])},130500,Total\n",
    "unnamed totals": joined() + f"{sum(CLEAN[0][0])},130500,tea\n",
    "totals named among numbers": joined() + "Total,130500,tea\n",
    "row names": "width,height,kind\n" + joined(rows=[[f"r{n}", *r] for n, r in enumerate(ROWS)]),
    "header in a comment": "# from a run\n# " + joined(" "),
    "comments among the rows": joined(" ").replace("tea\n", "tea\n# run 2\n", 1) + "#end\n",
    "arff": "% drinks\n@RELATION d\n@attribute 'a b' real\n@attribute h integer\n"
    "@attribute kind{'café', tea}\n@DATA\n% rows\n"
    + joined(", ", rows=ROWS).replace("tea", "'tea'"),
    "doubled tabs": joined("\t").replace("\t600\t", "\t\t600\t"),
}


@pytest.mark.parametrize("form", SAME)
def test_same_result_as_the_clean_file(form, write, monkeypatch):
    assert contents(write(SAME[form])) == CLEAN
    monkeypatch.setattr("pyknn.tables.sources.BLOCK_SIZE", 7)
    monkeypatch.setattr("pyknn.tables.reader.HEAD_ROWS", 24)
    assert contents(write(SAME[form])) == CLEAN


def test_gzip_and_other_encodings(write):
    assert contents(write(gzip.compress(joined().encode()), "t.csv.gz")) == CLEAN
    for encoding in ("cp1252", "utf-16", "utf-16-le"):
        path = write(joined().encode(encoding))
        assert contents(path, encoding=encoding) == CLEAN
        with pytest.raises(DataError, match="encoding="):
            read_table(path)


REFUSED = {
    "line 2, column 1.*'cm'": joined(rows=[HEADER, ["cm", "mm", ""], *ROWS[:5]]),
    "line 4, column 1.*'14.5 mm' is not a number in cm": joined()
    .replace(".5,", ".5 cm,")
    .replace("14.5 cm", "14.5 mm"),
    "line 3: a stray quote has swallowed": joined().replace(",300,", ',",').replace(",900,", ',",'),
    "line 3, column 2.*'1.200' may": "a;b;c\n1;950;x\n2;1.200;y\n",
    "line 3, column 1.*'a'": "a,b\n1,p\na,b\n2,q\n",
    "line 1, column 1: '0' is unlike.*header=True": "0,1,a\n" + "9,9,b\n10,10,b\n" * 2,
    "line 1, column 1: '400' is unlike.*header=True": "400,410,kind\n" + "1.5,2,a\n2.5,1,b\n" * 3,
    "line 1: it has 1 cell.*skip_rows=1": "x\n1 000\n2 000\n",
    "line 32: it has 2 cells.*3 columns": joined() + "1,2\n",
    "line 32: it has 1 cell": joined("\t") + "1 2 tea\n",
    "line 1: it has 1 cell.*names=": "width height kind\n" + joined("\t", rows=ROWS),
    "line 32: it has 4 cells": joined() + "1,2,tea,4\n",
    "line 1: it has 2 cells": "1,2\n" + joined(rows=ROWS),
    "line 6, column 2.*'-inf' is not a number": joined().replace(",1200,", ",-inf,"),
    "line 6, column 2.*'1e999'": joined().replace(",1200,", ",1e999,"),
    "line 6, column 2.*'1_200'": joined().replace(",1200,", ",1_200,"),
    "line 6, column 2.*'12OO'": joined().replace(",1200,", ",12OO,"),
    "line 3, column 2.*'3OO'": joined(rows=[HEADER, *ROWS[:6]]).replace(",300,", ",3OO,"),
    "line 1, column 1: 'O.5'": joined(rows=ROWS).replace("0.5", "O.5", 1),
    "line 1, column 1: '1O.5'": "1O.5,a\n2,b\n3,a\n",
    "line 1: it has 2 cells, but": "width,height\n" + joined(rows=ROWS * 2),
    "libsvm": "+1 1:0.5 3:2\n-1 2:1.5\n",
    "line 5: this is sparse ARFF": "@relation r\n@attribute a real\n@attribute b real\n"
    "@data\n{1 2}\n",
    "line 3, column 3.*'Tea' and 'tea'": joined().replace("tea", "Tea", 1),
    "line 3: a stray quote": joined().replace("tea", '"tea', 1),
    "Excel": b"PK\x03\x04 and so on",
    "no rows": "width,height\n",
    "no rows of data": "\n\n",
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_message_names_the_cause(message, write):
    with pytest.raises(DataError, match=f"table.csv.*{message}"):
        contents(write(REFUSED[message]))


def test_headers_that_count():
    assert table("0,1,2\n0.5,1.5,1\n2.5,3.5,0\n").names == ["0", "1", "2"]
    assert table("2019,2020,kind\n" + "1,2,a\n3,1,b\n" * 3).header
    assert not table("".join(f"{x},{2 * x + 1}\n" for x in range(40))).header


def test_a_semicolon_inside_cells_is_not_the_delimiter():
    assert table("1,2,p;q,a\n3,4,p;q,b\n").cells(2) == ["p;q"] * 2


def test_tabs_and_spaces_mixed(write):
    assert contents(write("1  2 a\r\n3\t4\tb\r\n\r\n")) == ([[1, 3], [2, 4]], ["a", "b"])


@pytest.mark.parametrize("cell", ["NA", "nA", "Null", "nAt", "#n/a"])
def test_the_usual_missing_values_have_any_case_but_listed_ones_are_exact(cell):
    text = f"x,y\n1,{cell}\n2,b\n"
    assert table(text)[0] == [1, None]
    assert table(text, missing=[cell.swapcase()])[0] == [1, cell]


def test_an_empty_cell_between_tabs_is_missing():
    numbers = table("1\t\tclass 1\n2\t5\tclass 2\n3\t6\tclass 1\n").column(1).values
    assert math.isnan(numbers[0])
    assert list(numbers[1:]) == [5, 6]


def test_lines_are_counted_past_blank_ones_and_line_breaks_in_cells():
    read = table('skip\nx,note\n\n1,"two\nlines"\n2,b\n', skip_rows=1)
    assert (list(read.origins), read.cells(1)) == ([4, 6], ["two\nlines", "b"])


def test_options_overrule_guesses():
    assert table("1,2\n3,4\n", header=True).names == ["1", "2"]
    assert len(table("a,b\nc,d\n", header=False)) == 2
    assert table("x,y\n1,2\n", names=["a", "b"]).cells(0) == ["1"]
    assert table("1:2,5\n", delimiter=":").cells(1) == ["2,5"]
    for options in {"delimiter": "ab"}, {"skip_rows": -1}:
        with pytest.raises(UsageError):
            table("1,2\n", **options)
    with pytest.raises(DataError, match="1 names for its 2"):
        table("1,2\n", names=["a"])


def test_a_text_column_that_starts_like_numbers_keeps_its_spelling(monkeypatch):
    monkeypatch.setattr("pyknn.tables.sources.BLOCK_SIZE", 3)
    monkeypatch.setattr("pyknn.tables.reader.HEAD_ROWS", 3)
    cells = ["7", "7", "7", "007", "1.50", *["red"] * 30]
    assert table("".join(f"{cell},1\n" for cell in ["code", *cells]), header=True).cells(0) == cells


def test_limits(write, monkeypatch):
    with pytest.raises(DataError, match="line 2: longer than the limit"):
        read_table(write("a,b\n" + "1" * 5_000_000))
    with pytest.raises(DataError, match="100,000 columns"):
        read_table(write("1," * 200_000))
    with pytest.raises(DataError, match="10,001 categories"):
        Model(KNNClassifier()).fit([[f"c{n}", "a"] for n in range(10_001)])
    with pytest.raises(DataError, match="whole gzip"):
        read_table(write(gzip.compress(joined().encode())[:-20], "t.gz"))
    monkeypatch.setattr(sources, "MOST_UNPACKED", 1000)
    with pytest.raises(DataError, match="unpacks past"):
        read_table(write(gzip.compress(b"1,2\n" * 1000), "t.gz"))


def test_the_options_record_has_the_keywords_of_read_table():
    assert ReadOptions()._asdict() == read_table.__kwdefaults__


@pytest.mark.parametrize("cell", ["{}", '"{}"'])
def test_parts_add_up_to_the_whole_file(monkeypatch, cell):
    monkeypatch.setattr("pyknn.tables.sources.BLOCK_SIZE", 300)
    monkeypatch.setattr("pyknn.tables.reader.BLOCK_SIZE", 300)
    text = "My survey of some drinks\n" + joined(cell=cell, rows=[HEADER, *ROWS * 20])
    whole, parts = table(text), list(read_in_parts(io.StringIO(text), ReadOptions(), 500, ()))
    assert len(parts) > 2
    assert [row for part in parts for row in part] == list(whole)
    assert [line for part in parts for line in part.origins] == list(range(3, 603))
    assert [note for part in parts for note in part.notes] == whole.notes != []


@pytest.mark.parametrize("row", ["1,2,a,3,4,5,b\n", "1,2,a,3\n4,b\n", "1,\n"])
def test_ragged_rows_cannot_make_up_for_each_other(row):
    with pytest.raises(DataError, match="line 32: it has"):
        table(joined() + row + joined(rows=ROWS))


def test_a_column_of_small_numbers_may_grow_in_a_later_block(monkeypatch):
    monkeypatch.setattr("pyknn.tables.sources.BLOCK_SIZE", 50)
    read = table("".join(f"{n},a\n" for n in range(400)))
    assert list(read.column(0).values) == list(range(400))


@pytest.mark.parametrize("message", [message for message in REFUSED if "Tea" not in message])
def test_the_reader_names_no_flag(message, write):
    with pytest.raises(DataError) as caught:
        list(read_table(write(REFUSED[message])))
    assert " --" not in str(caught.value)
