"""Measure pyknn beside its peers, and print Markdown tables. Run it with `make bench`.

Words on the command line pick jobs by name, or parts: whole, queries, descent, curves, choosing,
errors, cold, growth and engines.
"""

import compileall
import json
import os
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

import pyknn
from pyknn.search.points import Points, as_points
from pyknn.tables import samples

from ..helpers import prepare
from . import tables
from .jobs import all_jobs

HERE = Path(__file__).parent
OTHERS = HERE / "peer_others.py"
PUBLIC = os.environ.get("PYKNN_DATA") and Path(os.environ["PYKNN_DATA"])
REPEATS = 5
# A small process starts each job: a child's peak memory begins at that of its parent.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(title, *cells):
    print(f"\n{title}\n")
    row(*cells)
    print("|---" + "|---:" * (len(cells) - 1) + "|")


def times(ratio):
    return f"{ratio:.1f}×" if ratio < 20 else f"{ratio:.0f}×"


def process(*words):
    """Return the median seconds and peak MiB of a Python process, and what it printed."""
    runs = []
    while len(runs) < REPEATS and sum(seconds for seconds, _ in runs) < 12:
        command = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, words)]
        *printed, figures = subprocess.check_output(command, text=True).splitlines()
        runs.append(tuple(map(float, figures.split())))
    return (*map(median, zip(*runs)), printed[-1])


def seconds(call, repeats=3):
    def once():
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    return median(once() for _ in range(repeats))


def whole(jobs):
    columns = "pyknn s", "scikit-learn s", "vs scikit-learn", "vs scipy", "vs numpy", "MiB", "Score"
    heading("Whole jobs. MiB and score are pyknn / scikit-learn.", "Job", *columns)
    for job in jobs:
        words = ["evaluate", job.train, "--test", job.test, "--method", job.task]
        if job.task == "knn":
            words += ["-k", job.k, "--scale", job.scale]
        elif job.task == "tune":
            words = ["tune", job.train, "--scale", job.scale]
        words += ["--task", "regress" if job.task == "linear" else "classify"]
        ours, memory, printed = process("-m", "pyknn", *words, "--json")
        result = json.loads(printed)
        score = result.get("accuracy") or result.get("r2") or max(result["scores"].values())
        peers = [
            process(HERE / "peer.py", library, job.task, job.train, job.test, job.k, job.scale)
            for library in (["sklearn", "scipy", "numpy"] if job.task == "knn" else ["sklearn"])
        ]
        assert all(abs(score - float(peer[2])) < 0.025 for peer in peers), (score, peers)
        ratios = [*[times(peer[0] / ours) for peer in peers], "", ""][:3]
        theirs, their_memory, their_score = peers[0]
        pairs = f"{memory:.0f} / {their_memory:.0f}", f"{score:.4f} / {float(their_score):.4f}"
        row(job.name, f"{ours:.3f}", f"{theirs:.2f}", *ratios, *pairs)


def load(job):
    read = pyknn.read_bitmaps if ".zip" in job.train else pyknn.read_table
    train, test = (prepare(read(path), "classify") for path in (job.train, job.test))
    points, queries = (list(map(list, Points(columns=data.columns))) for data in (train, test))
    if job.scale == "minmax":
        scaler = pyknn.MinMaxScaler().fit(points)
        points, queries = scaler.transform(points), scaler.transform(queries)
    return points, train.targets, queries


def one_at_a_time(model, queries):
    return median(seconds(lambda q=query: model.predict([q]), 1) for query in queries)


def queries(jobs):
    columns = "One query µs", "vs scikit-learn", "Batch µs, 1 core", "vs our scan"
    heading("Warm searches.", "Job", *columns, "Batch, all cores, vs scikit-learn")
    for job in (job for job in jobs if job.task == "knn"):
        row(job.name, *warm(job.k, *load(job)))


def warm(k, points, labels, batch):
    ours, scan = (pyknn.KNNClassifier(k, engine=e).fit(points, labels) for e in ("auto", "scan"))
    theirs, array = (
        KNeighborsClassifier(k).fit(np.array(points, float), labels),
        np.array(batch, float),
    )
    ours.predict(batch)
    for query, distances in zip(batch[:20], theirs.kneighbors(array[:20])[0]):
        assert ours.neighbors(query) == scan.neighbors(query)
        assert np.allclose(
            [found.distance for found in ours.neighbors(query)], distances, atol=1e-6
        )
    single, their_single = one_at_a_time(ours, batch[:300]), one_at_a_time(theirs, array[:300])
    time.sleep(0.5)  # let the peer's threads go to sleep
    one_core = seconds(lambda: ours.predict(batch)) / len(batch)
    scanned = seconds(lambda: scan.predict(batch[:20])) / 20
    ours.jobs, theirs.n_jobs = "auto", -1
    all_cores = seconds(lambda: ours.predict(batch))
    ratio = seconds(lambda: theirs.predict(array)) / all_cores
    one = f"{single * 1e6:.0f}", times(their_single / single)
    return *one, f"{one_core * 1e6:.0f}", times(scanned / one_core), f"{ratio:.2f}×"


def descent(_):
    xs, ys = zip(*samples.line())
    design, targets, ends = np.column_stack([np.ones(100), xs]), np.array(ys), []

    def in_numpy():
        theta, transposed = np.ones(2), design.T
        for _ in range(100_000):
            theta = theta - 0.0005 * (transposed @ (design @ theta - targets)) / 100
        ends.append(theta)

    fit = pyknn.LinearRegression(learning_rate=0.0005, iterations=100_000)
    ours, theirs = seconds(lambda: fit.fit([[x] for x in xs], ys), 5), seconds(in_numpy, 5)
    assert np.allclose(fit.equations()[0], ends[0], rtol=1e-9, atol=0)
    heading("The textbook descent.", "Steps", "pyknn s", "numpy s", "vs numpy")
    row("100,000 on 100 points", f"{ours:.3f}", f"{theirs:.3f}", times(theirs / ours))


def curves(jobs):
    """Time each of NIST's sets of one column, from its first start, as a whole job."""
    ratios, path = [], Path(jobs[-1].train).with_name("curve.csv")
    for line in (
        (PUBLIC / "nist/nonlinear/formulas.tsv").read_text().splitlines()[1:] if PUBLIC else []
    ):
        name, formula = line.split("\t")
        text = (PUBLIC / f"nist/nonlinear/{name}.dat").read_text()
        rows = [",".join(row.split()) for row in text.splitlines()[60:] if row.strip()]
        path.write_text("\n".join(["y,x", *rows]))
        start = ",".join(map("=".join, re.findall(r"(?m)^ +(b\d+) = +(\S+)", text)))
        if name != "Nelson":
            words = "train", path, "--formula", formula, "--start", start
            ratios.append(
                process(OTHERS, "curve", path, formula, start)[0]
                / process("-m", "pyknn", *words)[0]
            )
    if ratios:
        heading("Curves, against a `curve_fit` script.", "Sets", "Least", "Median", "Most")
        row(len(ratios), *map(times, [min(ratios), median(ratios), max(ratios)]))


def choosing(jobs):
    heading("`compare`, against `GridSearchCV`.", "Table", "pyknn s", "scikit-learn s", "Ratio")
    for job in (
        job for job in jobs if job.name in ("sample dating", "optdigits", "magic", "letter")
    ):
        ours = process("-m", "pyknn", "compare", job.train, "--task", "classify")[0]
        theirs = process(OTHERS, "compare", job.train)[0]
        row(job.name, f"{ours:.1f}", f"{theirs:.1f}", times(theirs / ours))


def errors(_):
    if PUBLIC:
        heading("Errors on held-out rows.", "Table", "Default", "`compare`", "Random forest")
        for cells in tables.rows(PUBLIC / "tables"):
            row(*cells)


def cold(jobs):
    folder, people = Path(jobs[-1].train).parent, list(samples.dating())
    pyknn.Model(pyknn.KNNClassifier()).fit(people).save(folder / "m.json")
    theirs = KNeighborsClassifier().fit([p[:3] for p in people], [p[3] for p in people])
    (folder / "m.pickle").write_bytes(pickle.dumps(theirs))
    for command, name in ("export", "exported.py"), ("bundle", "m.pyz"):
        subprocess.run(
            [
                sys.executable,
                "-m",
                "pyknn",
                command,
                folder / "m.json",
                "-o",
                folder / name,
                "--quiet",
            ]
        )
    core = Path(shutil.copy(Path(pyknn.__file__).parent / "core/knn.py", folder))
    query, saved = "[40_000, 8, 1]", folder / "m.json"
    loaded = f"pyknn.Model.load({str(saved)!r})"
    ways = {
        "One core file": (core, "import knn; print(knn.classify([0], [[1], [9]], 'ab', 1))"),
        "An export": (folder / "exported.py", f"import exported; print(exported.predict({query}))"),
        "A bundle": (
            folder / "m.pyz",
            f"from predictor import model; print(model.predict([{query}]))",
        ),
        "`Model.load`": (saved, f"import pyknn; print({loaded}.predict([{query}]))"),
    }
    unpickled = process(OTHERS, "unpickle", folder / "m.pickle")[0]
    heading(
        f"Cold start. Unpickling takes {unpickled:.2f} s.", "Way", "KB", "ms", "vs scikit-learn"
    )
    for name, (path, code) in ways.items():
        place = path if path.suffix == ".pyz" else folder
        taken = process("-c", f"import sys; sys.path.insert(0, {str(place)!r}); {code}")[0]
        row(
            name,
            f"{path.stat().st_size / 1000:.0f}",
            f"{taken * 1000:.0f}",
            times(unpickled / taken),
        )


def growth(jobs):
    heading(
        "Ten times the rows: read, fit and save.",
        "Method",
        "20,000 rows",
        "200,000",
        "Time",
        "Memory",
    )
    path, table = (
        Path(jobs[-1].train).with_name("growth.csv"),
        np.random.default_rng(0).random((200_000, 9)),
    )
    table[:, -1] = table[:, -1] < table[:, 0]
    for method in ("knn", "linear", "logistic"):
        runs = []
        for rows in (20_000, 200_000):
            np.savetxt(path, table[:rows], "%.6g", ",")
            runs.append(
                process("-m", "pyknn", "train", path, "--method", method, "-o", f"{path}.json")
            )
        small, large = runs
        ratios = times(large[0] / small[0]), times(large[1] / small[1])
        row(method, f"{small[0]:.2f} s", f"{large[0]:.2f} s", *ratios)


def engines(_):
    title = "Milliseconds to fit and answer 1,000 uniform queries. The scan's is scaled up from 20."
    heading(title, "Rows x columns", "scan", "kdtree", "bitslice", "auto", "auto / best")
    shapes = [(rows, width) for rows in (100, 1000, 30_000) for width in (1, 2, 3, 6, 30)]
    shapes = [(*shape, "euclidean", 5) for shape in [*shapes, (300_000, 2), (300_000, 4)]]
    shapes += [(10_000, w, m, 5) for m in ("manhattan", "chebyshev", "cosine") for w in (2, 12)]
    shapes += [(rows, width, "euclidean", 100) for rows in (500, 10_000) for width in (2, 12)]
    for rows, width, metric, k in shapes:
        taken = [
            timed_engine(e, rows, width, metric, k) for e in ("scan", "kdtree", "bitslice", "auto")
        ]
        name = f"{rows:,}x{width}" + f", {metric}" * (metric != "euclidean") + f", k={k}" * (k != 5)
        row(name, *[f"{t * 1000:,.0f}" for t in taken], f"{taken[-1] / min(taken[:-1]):.2f}")


def timed_engine(engine, rows, width, metric, k):
    random, slow = Random(0), engine == "scan" or (engine == "kdtree" and width > 6)
    points, batch = (
        as_points([[random.random() for _ in range(width)] for _ in range(count)]).rows
        for count in (rows, 20 if slow else 1000)
    )
    knn = pyknn.KNNClassifier(k, metric, engine=engine)
    fit = seconds(lambda: knn.fit(Points(points), [0] * rows))
    total = seconds(lambda: knn.fit(Points(points), [0] * rows).predict(batch))
    return fit + (total - fit) * 1000 / len(batch)


def main(words):
    compileall.compile_dir(Path(pyknn.__file__).parent, quiet=1)  # as pip does, for the peers too
    parts = [whole, queries, descent, curves, choosing, errors, cold, growth, engines]
    names = [word for word in words if word not in [part.__name__ for part in parts]]
    with tempfile.TemporaryDirectory() as folder:
        jobs = [job for job in all_jobs(Path(folder)) if any(n in job.name for n in names or [""])]
        for part in [part for part in parts if part.__name__ in words] or parts:
            part(jobs)


main(sys.argv[1:])
