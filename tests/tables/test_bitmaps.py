import zipfile

import pytest

from pyknn import DataError, KNNClassifier, Model, read_bitmaps
from pyknn.tables import bitmaps

STRAYS = [".DS_Store", "._3_0.txt", "Thumbs.db", "__MACOSX/3_1.txt"]


def test_stray_files_are_passed_over_in_folders_and_zips(write, tmp_path):
    files = {"3_0.txt": "01\n10\n", **dict.fromkeys(STRAYS, "\0junk")}
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, text in files.items():
            write(text, f"in/{name}")
            archive.writestr(f"in/{name}", text)
        archive.writestr("inner/4_0.txt", "11\n11\n")
    for source in ("in", "all.zip/in", "all.zip/in/", "in/3_0.txt", "all.zip/in/3_0.txt"):
        table = read_bitmaps(f"{tmp_path}/{source}")
        assert [table.cells(place) for place in range(5)] == [["0"], ["1"], ["1"], ["0"], ["3"]]
    assert len(read_bitmaps(tmp_path / "all.zip")) == 2


@pytest.mark.parametrize(
    "text", ["011\r\n100\r\n\r\n", "\ufeff011 \n100", "0 1 1\n1 0 0\n", "011\r100"]
)
def test_forms_of_one_bitmap(write, text):
    table = read_bitmaps(write(text, "a_1.txt"))
    assert (table.shape, [table.column(n).values[0] for n in range(6)]) == (
        (2, 3),
        [0, 1, 1, 1, 0, 0],
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("01\n1x\n", "b_1.txt, line 2"),
        ("01\n\n1\n10\n", "b_1.txt, line 3"),
        ("", "b_1.txt, line 1: the file is empty"),
        ("0110\n", r"b_1.txt has the height and width \(1, 4\), but a_1.txt has \(2, 2\)"),
        ("01" * 60_000, "limit"),
    ],
    ids=range(5),
)
def test_a_malformed_bitmap_is_named(write, text, message):
    write("01\n10\n", "in/a_1.txt")
    with pytest.raises(DataError, match=message):
        read_bitmaps(write(text, "in/b_1.txt").parent)


def test_a_readme_is_skipped_with_a_note(write):
    write("01\n10\n", "in/a_1.txt")
    assert "README.txt" in read_bitmaps(write("Hello", "in/README.txt").parent).notes[0]


def test_a_model_refuses_another_shape(write):
    model = Model(KNNClassifier(1)).fit(read_bitmaps(write("01\n10\n", "a_1.txt")))
    with pytest.raises(DataError, match="1 by 4 bitmaps, but the model learnt from 2 by 2"):
        model.predict(read_bitmaps(write("0110\n", "new.txt")))


def test_bad_archives(write, tmp_path, monkeypatch):
    with pytest.raises(DataError, match="not a zip"):
        read_bitmaps(write("nothing", "bad.zip"))
    with zipfile.ZipFile(tmp_path / "big.zip", "w") as archive:
        archive.writestr("a_1.txt", "01\n" * 100)
    with pytest.raises(DataError, match="no text bitmaps"):
        read_bitmaps(tmp_path / "big.zip" / "elsewhere")
    monkeypatch.setattr(bitmaps, "MOST_UNPACKED", 100)
    with pytest.raises(DataError, match="unpacks past"):
        read_bitmaps(tmp_path / "big.zip")


def test_a_wildcard_that_the_shell_left_alone(cli, write, tmp_path):
    for name in ("3_1.txt", "3_0.txt", "4_0.txt"):
        write("01\n10\n", f"in/{name}")
    pattern = str(tmp_path / "in" / "3_*.txt")
    assert bitmaps.holds_bitmaps(pattern)
    assert [name[-7:] for name in read_bitmaps(pattern).origins] == ["3_0.txt", "3_1.txt"]
    cli("train", tmp_path / "in", "-k", 1, "-o", tmp_path / "model.json")
    assert cli("predict", tmp_path / "model.json", pattern).out.count("\n") == 3
    with pytest.raises(DataError, match="no text bitmaps"):
        read_bitmaps(tmp_path / "in" / "5_*.txt")
