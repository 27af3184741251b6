"""Paths, and slow but plainly right answers to test against."""

import io
import math
import os
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path

from pyknn import read_table
from pyknn.model import preparation

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "data"
FIXTURES = ROOT / "tests" / "fixtures"
PENGUINS, IRIS, DATING = DATA / "penguins.csv", DATA / "iris.csv", DATA / "dating.csv"
DIGITS = DATA / "digits.zip"


def table(text, **options):
    return read_table(io.StringIO(text), **options)


def prepare(data, task=None, **columns):
    """Return the data set that a model would learn from."""
    return preparation.prepare(data, preparation.ColumnChoice(task=task, **columns))


def run(*words, cwd=ROOT, env=(), python=sys.executable, **options):
    """Run another Python, and return the finished process."""
    return subprocess.run(
        [python, *map(str, words)],
        cwd=cwd,
        env={**os.environ, **dict(env)},
        capture_output=True,
        timeout=300,
        **{"encoding": "utf-8", **options},
    )


def shares_by_sorting(points, labels, query, k, weights="uniform", ties="share"):
    """Follow the voting rules word for word, in fractions. Also return the winner."""
    ranked = sorted((math.dist(point, query), row) for row, point in enumerate(points))
    voters = [(distance, row, Fraction(1)) for distance, row in ranked[:k]]
    if ties == "share":
        edge = ranked[k - 1][0]
        tied = [(edge, row) for d, row in ranked if math.isclose(d, edge, rel_tol=1e-9)]
        voters = [voter for voter in voters if not math.isclose(voter[0], edge, rel_tol=1e-9)]
        voters += [(d, row, Fraction(k - len(voters), len(tied))) for d, row in tied]
    if weights == "distance":
        zeros = [(d, row, Fraction(1)) for d, row, _ in voters if d == 0]
        voters = zeros or [(d, row, vote / Fraction(d)) for d, row, vote in voters]
    votes, nearest = Counter(), {}
    for distance, row, vote in voters:
        votes[labels[row]] += vote
        nearest.setdefault(labels[row], round(distance, 9) if ties == "share" else 0)
    shares = {label: vote / sum(votes.values()) for label, vote in votes.items()}
    return shares, min(shares, key=lambda x: (-round(shares[x], 11), nearest[x], x))
