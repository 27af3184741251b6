import csv
import io
import json
import tracemalloc

import pytest

from pyknn.cli import predicting

from ..helpers import DIGITS, PENGUINS, run


@pytest.fixture
def model(cli, write, tmp_path):
    data = write("size,colour,kind\n1,red,=small\n9,blue,-1\n", "train.csv")
    cli("train", data, "-k", 1, "-o", tmp_path / "model.json")
    return tmp_path / "model.json"


def test_other_columns_pass_through(cli, model):
    predicted = cli(
        "predict", model, "--probabilities", stdin='note,COLOUR,size\n"a, ""b""",blue,08.50\n'
    )
    assert predicted.out.splitlines() == [
        "note,COLOUR,size,prediction,p(-1),p(=small)",
        '"a, ""b""",blue,08.50,-1,1.0,0.0',
    ]


def test_the_engine_can_be_chosen_when_predicting(cli, model):
    assert cli("predict", model, "--engine", "kdtree", stdin="8,blue\n").out.endswith("8,blue,-1\n")


def test_one_column_is_not_cut_up_and_a_last_cell_may_be_empty(cli, model):
    assert cli("predict", model, stdin="9,\n").out.endswith("9,,-1\n")
    cli("train", "-", "-k", 1, "-o", model, stdin="colour,y\nlight red,a\ndark blue,b\n")
    assert cli("predict", model, stdin="colour\ndark blue\n").out.endswith("\ndark blue,b\n")


def test_formulas_stay_text_in_csv_alone(cli, model):
    notes = ["=1+1", "+a", "-2+3", "@x", "\t=a", "-", "+", "-1.5", "+2e-3", "a=b"]
    text = "@note,size,colour\n" + "".join(f'"{note}",1,red\n' for note in notes)
    header, *rows = csv.reader(io.StringIO(cli("predict", model, stdin=text).out))
    assert [row[0] for row in rows] == [f"'{note}" for note in notes[:5]] + notes[5:]
    assert (header[0], rows[0][-1]) == ("'@note", "'=small")
    first = json.loads(
        cli("predict", model, "--json", "--probabilities", stdin=text).out.splitlines()[0]
    )
    assert (first["prediction"], first["probabilities"]) == ("=small", {"-1": 0, "=small": 1})


def test_gaps_and_new_categories_are_noted(cli, model):
    predicted = cli("predict", model, stdin="?,blue\n2,green\n")
    assert predicted.out.splitlines()[1:] == ["?,blue,-1", "2,green,'=small"]
    assert "filled in size (1)" in predicted.err
    assert "new categories in colour (1)" in predicted.err


def test_inputs_are_never_overwritten(cli, model, write):
    data = write("size,colour\n1,red\n")
    for output in (data, model, f"{data.parent}/./{data.name}"):
        assert "not be overwritten" in cli("predict", model, data, "-o", output, status=2).err
    with data.open() as stdin:
        assert run("-m", "pyknn", "predict", model, "-o", data, stdin=stdin).returncode == 2
    cli("train", data, "-k", 1, "-o", data, status=2)
    assert data.read_text() == "size,colour\n1,red\n"


def test_a_late_error_leaves_the_old_output_whole(cli, model, write, monkeypatch):
    monkeypatch.setattr(predicting, "PART_SIZE", 10)
    monkeypatch.setattr("pyknn.tables.sources.BLOCK_SIZE", 100)
    output, data = write("old", "out.csv"), write("1,red\n" * 300 + "oops,red\n")
    assert "line 301" in cli("predict", model, data, "-o", output, status=1).err
    assert output.read_text() == "old"


def test_memory_does_not_grow_with_the_input(cli, model, write, tmp_path, monkeypatch):
    monkeypatch.setattr(predicting, "PART_SIZE", 4000)
    monkeypatch.setattr("pyknn.tables.sources.BLOCK_SIZE", 2000)
    peaks = []
    for rows in (3_000, 30_000):
        data = write("".join(f"{n % 50 / 5},red\n" for n in range(rows)))
        tracemalloc.start()
        cli("predict", model, data, "-o", tmp_path / "out.csv")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert (tmp_path / "out.csv").read_text().count("\n") == rows + 1
    assert peaks[1] < 1.5 * peaks[0]


def test_bitmaps_are_predicted_and_drawn(cli, write, tmp_path):
    cli("train", DIGITS / "train", "-k", 3, "-o", tmp_path / "m.json")
    stroke = ("0" * 13 + "1" * 7 + "0" * 12 + "\n") * 32
    mine = write(stroke, "mine.txt")
    assert cli("predict", tmp_path / "m.json", mine, mine).out.splitlines()[1:] == [f"{mine},1"] * 2
    assert cli("predict", tmp_path / "m.json", DIGITS / "test").out.count("\n") == 201
    drawn = cli("predict", tmp_path / "m.json", "--explain", stdin=stroke).out
    assert drawn.count(f"|{' ' * 13}#######{' ' * 12}|") >= 16
    assert "train, 1_" in drawn


@pytest.mark.parametrize(("method", "key"), [("knn", "neighbors"), ("logistic", "terms")])
def test_explanations(cli, tmp_path, method, key):
    cli("train", PENGUINS, "--method", method, "-o", tmp_path / "m.json")
    row = "Torgersen,39.1,18.7,181,3750,male,2007\n"
    text = cli("predict", tmp_path / "m.json", "--explain", stdin=row).out
    assert text.startswith("line 1: Adelie")
    assert ("penguins.csv, line 2" if method == "knn" else "score of Adelie") in text
    assert json.loads(cli("predict", tmp_path / "m.json", "--explain", "--json", stdin=row).out)[
        key
    ]


def test_ask_repeats_after_a_typo_and_ends_cleanly(cli, model):
    asked = cli("ask", model, stdin="eight\ninf\n8\nbleu\nBlue\n")
    assert asked.out.count("size (1 to 9): ") == 3
    assert asked.out.count("colour (blue, red): ") == 2
    assert "kind: -1" in asked.out
    assert "kind:" not in cli("ask", model, stdin="8\n").out
