"""Spoil valid files at random. The only outcomes allowed are a result and pyknn's own error."""

import copy
import io
import json
import os
import zipfile
from collections import Counter
from random import Random

import pytest

from pyknn.cli import main
from pyknn.model.file import checksum

from .helpers import FIXTURES, PENGUINS

ROUNDS = int(os.environ.get("PYKNN_MUTATIONS", 150))
PIECES = [*b', ; " NA inf 1e308 -1e308 1e-320 0 x - .'.split(), "²٣".encode(), b"9" * 500]
PIECES += [b"\t", b" ", b"\n", b"\r", b"\0", b"\xff", b"\xef\xbb\xbf"]
VALUES = [None, -1, 0, 2, 10**30, 1e308, 0.5, "", "x", [], [[]], {}, True, float("nan")]


def mutate(data, random):
    data = bytearray(data)
    for _ in range(random.choice([1, 1, 2, 8])):
        start = random.randrange(len(data) + 1)
        stop = start + random.choice([0, 0, 1, 1, 3, 40, 5000])
        data[start:stop] = random.choice([*PIECES, b"", data[:30]])
    return bytes(data)


def outcome(capsys, *words):
    """`main` turns the library's errors into a status, and lets any other escape."""
    status = main([*map(str, words), "--quiet"])
    out = capsys.readouterr().out
    assert "--json" not in words or not (": NaN" in out or "Infinity" in out)
    return status


def test_tables(write, capsys, tmp_path):
    random, statuses = Random(0), Counter()
    lines = PENGUINS.read_bytes().splitlines(keepends=True)
    plot = f"{tmp_path}/plot.svg"
    commands = [
        ["evaluate", "--json", "-k", "2", "--mistakes"],
        ["evaluate", "--leave-one-out", "--scale", "zscore", "--target", "2", "--plot", plot],
        ["tune", "--metric", "cosine", "--scale", "robust"],
        ["train", "--method", "linear", "--target", "5", "--degree", "2", "--json"],
        ["train", "--method", "logistic", "-o", f"{tmp_path}/m.json", "--iterations", "50"],
        ["plot", "--x", "2", "--y", "3"],
        ["predict", FIXTURES / "v1/knn-classifier.json", "--explain"],
        ["predict", FIXTURES / "v1/logistic.json", "--probabilities", "--json"],
    ]
    for _ in range(3 * ROUNDS):
        text = b"".join(lines[random.randrange(2) :: random.choice([14, 14, 100, 400])])
        statuses[outcome(capsys, *random.choice(commands), write(mutate(text, random)))] += 1
    assert min(statuses[0], statuses[1]) > ROUNDS / 3


def test_bitmaps(write, capsys):
    random, statuses, packed = Random(0), Counter(), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("a_1.txt", "a_2.txt", "b_1.txt"):
            archive.writestr(zipfile.ZipInfo(name), "0110\n1001\n0110\n", zipfile.ZIP_DEFLATED)
            folder = write("0110\n1001\n0110\n", f"in/{name}").parent
    for _ in range(ROUNDS):
        write(mutate(b"0110\n1001\n0110\n", random), "in/b_1.txt")
        for source in (folder, write(mutate(packed.getvalue(), random), "in.zip")):
            statuses[outcome(capsys, "train", source, "-k", "1")] += 1
    assert set(statuses) == {0, 1}


def test_dates_prices_and_arff(write, capsys, tmp_path):
    random, statuses = Random(0), Counter()
    days = [
        f'{d}/03/2021 {d % 24}:30,2021-03-{d:02},"${d},200",yes,{d % 2}\n' for d in range(9, 29)
    ]
    texts = ["when,day,price,open,y\n" + "".join(days), (FIXTURES / "cases/weka.arff").read_text()]
    commands = [
        ["evaluate", "--json", "-k", "2", "--mistakes", "--balance"],
        ["train", "--scale", "learned", "-k", "1", "--json", "-o", f"{tmp_path}/m.json"],
        ["train", "--method", "linear", "--target", "2", "--plot", f"{tmp_path}/plot.svg"],
        ["plot", "--x", "1"],
    ]
    for _ in range(2 * ROUNDS):
        path = write(mutate(random.choice(texts).encode(), random))
        statuses[outcome(capsys, *random.choice(commands), path)] += 1
    assert min(statuses[0], statuses[1]) > ROUNDS / 10


def test_formulas(write, capsys):
    random, statuses = Random(0), Counter()
    path = write("x,y\n0,9\n1,5\n2,3\n4,1.5\n")
    parts = ["x", "a", "b", "2", "0", "1e308", "(x - a)", "exp(a * x)", "log(b)", "gamma(x)", "-x"]
    for _ in range(ROUNDS // 3):
        formula = random.choice(parts) + "".join(
            random.choice("+-*/^") + random.choice(parts) for _ in range(2)
        )
        if random.random() < 0.3:
            formula = mutate(formula.encode(), random).decode(errors="replace")
        words = "train", path, f"--formula={formula}", "--iterations", 30, "--json"
        statuses[outcome(capsys, *words)] += 1
    assert set(statuses) == {0, 1, 2}


@pytest.mark.parametrize(
    "name",
    [
        *[
            f"v1/{kind}"
            for kind in ("knn-classifier", "knn-regressor", "linear", "logistic", "cosine")
        ],
        *[
            f"v{version}/{kind}"
            for version in (2, 3)
            for kind in ("knn-classifier", "knn-regressor", "linear", "logistic", "curve")
        ],
    ],
)
def test_model_files(name, write, capsys, tmp_path):
    """Changed values get a fresh checksum, so that they reach the checks behind it."""
    random, statuses = Random(0), Counter()
    text = (FIXTURES / f"{name}.json").read_bytes()
    data = write(b"".join(PENGUINS.read_bytes().splitlines(keepends=True)[:6]))
    for _ in range(ROUNDS):
        statuses[outcome(capsys, "predict", write(mutate(text, random), "m.json"), data)] += 1
        document = parent = json.loads(text)
        del document["checksum"]
        while True:
            key = random.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
            if (
                not isinstance(parent[key], (dict, list))
                or not parent[key]
                or random.random() < 0.3
            ):
                break
            parent = parent[key]
        parent[key] = copy.deepcopy(random.choice(VALUES))
        document["checksum"] = checksum(document)
        option = random.choice(["--explain", "--json", "--probabilities"])
        edited = write(json.dumps(document), "m.json")
        statuses[outcome(capsys, "predict", edited, data, option)] += 1
        statuses[outcome(capsys, "export", edited, "-o", tmp_path / "predictor.py")] += 1
    assert min(statuses[0], statuses[1]) > 0
