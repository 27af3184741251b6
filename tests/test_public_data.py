"""Figures that were published, or computed independently, for public data sets."""

import json
import zipfile
from random import Random

import pytest

from pyknn import KNNClassifier, Model, cross_validate, read_table

UCI_TABLE = [98.00, 97.38, 97.83, 97.61, 97.89, 97.77, 97.66, 97.66, 97.72, 97.55, 97.89]
SHARED_ERRORS = [36, 36, 38, 32, 39, 33, 40, 37, 39, 38, 37]


def evaluate(cli, *words):
    return json.loads(cli("evaluate", *words, "--json").out)


@pytest.mark.parametrize("name", ["datingTestSet.txt", "datingTestSet2.txt"])
def test_dating(cli, public, name):
    words = public / "book" / name, "-k", 3, "--holdout", 0.1, "--no-shuffle"
    assert [evaluate(cli, *words)[key] for key in ("errors", "tested")] == [5, 100]
    assert evaluate(cli, *words, "--scale", "none")["errors"] == 24


def test_asking_about_a_date(cli, public):
    names = "miles,games,ice_cream,liking"
    path = public / "book/datingTestSet.txt"
    asked = cli("ask", path, "-k", 3, "--names", names, stdin="10000\n10\n0.5\n")
    assert "liking: smallDoses" in asked.out


def test_the_books_digits_in_any_order(cli, public, write):
    path = public / "book/digits.zip"
    test = "--test", path / "testDigits", "-k", 3
    result = evaluate(cli, path / "trainingDigits", *test)
    assert (result["errors"], result["tested"]) == (10, 946)
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.startswith("trainingDigits/")][1:]
        Random(0).shuffle(names)
        for place, name in enumerate(names):
            file = write(archive.read(name), f"mixed/{place}/{name.split('/')[1]}")
    assert evaluate(cli, file.parent.parent, *test)["errors"] == 10


def test_optdigits(public):
    train, test = (read_table(public / f"tables/optdigits.{end}") for end in ("tra", "tes"))

    def results(ties):
        models = [Model(KNNClassifier(k, ties=ties), "none") for k in range(1, 12)]
        return [cross_validate(model, train, test=test) for model in models]

    assert [round(100 * result.accuracy, 2) for result in results("first")] == UCI_TABLE
    assert [result.errors for result in results("share")] == SHARED_ERRORS


@pytest.mark.parametrize(
    ("options", "errors"), [("--scale none", 181), ("--scale none --ties first", 221), ("", 179)]
)
def test_letter(cli, public, write, options, errors):
    lines = (public / "tables/letter-recognition.data").read_text().splitlines(keepends=True)
    train, test = write("".join(lines[:16000]), "train"), write("".join(lines[16000:]), "test")
    assert evaluate(cli, train, "--test", test, "--target", 1, *options.split())["errors"] == errors


def test_horse_colic_spells_its_classes_two_ways(cli, public):
    train, test = (public / f"book/horseColic{name}.txt" for name in ("Training", "Test"))
    result = evaluate(cli, train, "--test", test, "--method", "logistic")
    assert (result["errors"], result["tested"], len(result["confusion"])) == (19, 67, 2)


def test_the_row_counter_in_glass_leaks_the_label(cli, public):
    path = public / "tables/glass.data"
    honest = cli("evaluate", path, "--json")
    assert "row counter" in honest.err
    assert 0.6 < json.loads(honest.out)["accuracy"] < 0.72
    assert evaluate(cli, path, "--features", "1,2,3,4,5,6,7,8,9,10")["accuracy"] > 0.83


def test_repeated_wines_do_not_choose_k(cli, public):
    tuned = cli("tune", public / "tables/winequality-red.csv", "--json")
    result = json.loads(tuned.out)
    assert result["tested"] == 1599
    assert result["best_k"] > 1


@pytest.mark.parametrize(
    ("name", "options", "rows", "methods"),
    [
        ("book/ex0.txt", "", 200, "knn linear"),
        ("book/abalone.txt", "", 4177, "knn linear"),
        ("tables/magic04.data", "", 19020, "knn logistic"),
        ("tables/Skin_NonSkin.txt", "", 245057, "knn"),
        ("tables/breast-cancer-wisconsin.data", "", 699, "knn logistic"),
        ("tables/seeds_dataset.txt", "", 210, "knn logistic"),
        ("tables/winequality-red.csv", "", 1599, "knn linear logistic"),
        ("tables/penguins.csv", "--target species", 344, "knn logistic"),
        ("tables/titanic_train.csv", "--target Survived", 891, "knn logistic"),
        ("tables/california_housing.csv", "--target median_house_value", 20640, "knn linear"),
        ("nist/Longley.dat", "--target 1 --skip-rows 60", 16, "linear"),
        ("nist/Norris.dat", "--target 1 --skip-rows 60", 36, "knn linear"),
    ],
)
def test_real_tables_beat_guessing(cli, public, name, options, rows, methods):
    for method in methods.split():
        result = evaluate(
            cli, public / name, *options.split(), "--method", method, "--holdout", 0.25
        )
        assert result["tested"] == round(rows / 4)
        if result["task"] == "classify":
            assert result["accuracy"] > result["baseline_accuracy"]
        else:
            assert result["rmse"] < result["baseline_rmse"]
