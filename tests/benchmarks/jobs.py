"""The benchmark's jobs, each written out as a training file and a test file."""

import gzip
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyknn.tables import samples


class Job(NamedTuple):
    name: str
    train: str
    test: str
    k: int = 5
    scale: str = "none"
    task: str = "knn"


def split(folder, name, rows, tested, **settings):
    """Hold out the last rows. Labels become numbers, so that the peers can use `loadtxt`."""
    if settings.get("task") != "linear":
        codes = {label: str(code) for code, label in enumerate(sorted({row[-1] for row in rows}))}
        rows = [[*row[:-1], codes[row[-1]]] for row in rows]
    lines = [",".join(map(str, row)) + "\n" for row in rows]
    train, test = (folder / f"{name.replace(' ', '-')}.{end}.csv" for end in ("train", "test"))
    train.write_text("".join(lines[:-tested]))
    test.write_text("".join(lines[-tested:]))
    return Job(name, str(train), str(test), **settings)


def shuffled(rows):
    return [rows[row] for row in np.random.default_rng(0).permutation(len(rows))]


def public_jobs(folder, data):
    def read(name):
        return [line.replace(",", " ").split() for line in (data / name).read_text().splitlines()]

    def idx(name, header):
        return np.frombuffer(gzip.decompress((data / "mnist" / name).read_bytes())[header:], "u1")

    dating, magic = read("book/datingTestSet2.txt"), shuffled(read("tables/magic04.data"))
    yield split(folder, "dating", dating[::-1], 100, k=3, scale="minmax")
    digits = data / "book/digits.zip"
    yield Job("digits", f"{digits}/trainingDigits", f"{digits}/testDigits", k=3)
    letter = [[*row[1:], row[0]] for row in read("tables/letter-recognition.data")]
    yield split(folder, "letter", letter, 4000)
    yield split(
        folder, "optdigits", read("tables/optdigits.tra") + read("tables/optdigits.tes"), 1797
    )
    yield split(folder, "magic", magic, 4000, scale="minmax")
    yield split(folder, "skin", shuffled(read("tables/Skin_NonSkin.txt")), 24506)
    pixels = idx("t10k-images-idx3-ubyte.gz", 16).reshape(-1, 784)
    mnist = np.column_stack([pixels, idx("t10k-labels-idx1-ubyte.gz", 8)])
    yield split(folder, "MNIST", mnist.tolist(), 1000)
    yield split(folder, "tune letter", letter, 2, task="tune")
    yield split(folder, "logistic magic", magic, 4000, task="logistic")
    yield split(folder, "logistic letter", letter, 4000, task="logistic")
    lines = (data / "tables/california_housing.csv").read_text().splitlines()[1:]
    houses = [row for row in (line.split(",") for line in lines) if all(row)]
    coasts = sorted({row[-1] for row in houses})[1:]
    houses = [[*row[:8], *[int(row[-1] == coast) for coast in coasts], row[8]] for row in houses]
    yield split(folder, "linear California", shuffled(houses), 4000, task="linear")


def synthetic_jobs(folder):
    """Tables under the default scaling, with a fifth of the rows held out."""
    random = np.random.default_rng(0)

    def factors(rows, columns, causes):
        """Columns that follow a few hidden causes, as those of real tables tend to."""
        mixed = random.normal(size=(rows, causes)) @ random.normal(size=(causes, columns))
        return mixed + 0.2 * random.normal(size=(rows, columns))

    tables = {
        "uniform": random.random((60_000, 3)),
        "whole numbers": (factors(60_000, 10, 5) * 3).round(),
        "heavy tails": np.exp(factors(20_000, 12, 6) / 2),
        "correlated": factors(10_000, 30, 6),
        "correlated, wide": factors(20_000, 60, 8),
        "dense noise": random.normal(size=(20_000, 50)),
    }
    for name, points in tables.items():
        labels = points[:, 0] + points[:, 1] > np.median(points[:, 0] + points[:, 1])
        rows = [[*map("{:.6g}".format, row), y] for row, y in zip(points.tolist(), labels)]
        name = "{} {:,}x{}".format(name, *points.shape)
        yield split(folder, name, rows, len(rows) // 5, scale="minmax")
    yield split(folder, "sample dating", list(samples.dating()), 100, k=3, scale="minmax")


def all_jobs(folder):
    if data := os.environ.get("PYKNN_DATA"):
        yield from public_jobs(folder, Path(data).resolve())
    yield from synthetic_jobs(folder)
