# SPDX-License-Identifier: MIT
"""Models as JSON: data only, with a version and a checksum. docs/model-file.md has the format."""

from __future__ import annotations

import json
import re
import sys
import zlib
from array import array
from binascii import a2b_base64, b2a_base64
from itertools import accumulate
from math import isfinite
from typing import Any

from .errors import DataError, UsageError
from .estimator import sorted_classes
from .files import Path, replacing
from .knn import KNNClassifier, KNNRegressor
from .linear import LinearModel, LinearRegression, LogisticRegression
from .model import Model, Predictor, wants_one_hot
from .neighborhood import Neighborhood
from .regression.terms import Term, choose_terms
from .scaling import SCALERS
from .tables.dataset import Schema
from .tables.encoder import Encoder
from .tables.schema import Feature
from .vectors import Points, Vector, extent

FORMAT, VERSION = "pyknn model", 1
DEEPEST = 20  # levels of JSON nesting
KINDS: dict[str, type[Predictor]] = {
    "knn classifier": KNNClassifier,
    "knn regressor": KNNRegressor,
    "linear": LinearRegression,
    "logistic": LogisticRegression,
}
_DESCENT = ("weights", "dropped", "converged", "iterations", "history")

Document = dict[str, Any]


def save(model: Model, path: Path) -> None:
    """Write a model's file, or leave the old one untouched."""
    text = dumps(model)
    with replacing(path) as file:
        file.write(text)


def load(path: Path) -> Model:
    """Read a model's file."""
    with open(path, "rb") as file:
        start = file.read(4096)  # do not read the whole of something else to find that out
        return loads(start + file.read() if b"{" in start[:16] else start, str(path))


def dumps(model: Model) -> bytes:
    """Return a model's file, with a line for each part."""
    model.estimator.check_fitted()
    document = _describe(model)
    document["checksum"] = _checksum(document)
    lines = [f'"{key}": {json.dumps(value, allow_nan=False)}' for key, value in document.items()]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def loads(text: bytes, name: str = "the file") -> Model:
    """Rebuild a model from the contents of its file."""
    # Only brackets outside strings nest: drop the escapes, then every second piece.
    outside = b"".join(re.sub(rb"\\.", b"", text).split(b'"')[::2])
    steps = ((byte in b"[{") * 2 - 1 for byte in re.sub(rb"[^][{}]+", b"", outside))
    if any(depth > DEEPEST for depth in accumulate(steps)):
        raise DataError(f"{name} is not a model: it is nested past the limit of {DEEPEST} levels")
    try:
        document = json.loads(text)
    except ValueError as error:
        raise DataError(f"{name} is not a model file, or has been cut short ({error})") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise DataError(f"{name} is not a pyknn model file")
    if (version := document.get("version")) != VERSION:
        newer = isinstance(version, int) and version > VERSION
        advice = "it is from a newer pyknn, so upgrade" if newer else "it has been damaged"
        raise DataError(f"{name} has format version {version!r:.20}, not {VERSION}: {advice}")
    if document.pop("checksum", None) != _checksum(document):
        raise DataError(f"{name} has been edited or damaged: its checksum does not match")
    try:
        return _rebuild(document)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        raise DataError(f"{name} is damaged ({type(error).__name__}: {error})") from None


def _checksum(document: Document) -> str:
    """Sum the content, not the layout: re-indenting the file or changing line ends is no edit."""
    return f"{zlib.crc32(json.dumps(document, sort_keys=True).encode()):08x}"


def _describe(model: Model) -> Document:
    estimator, schema = model.estimator, model.schema_
    settings = estimator.get_params()
    settings.pop("jobs", None)  # that belongs to the machine, not the model
    if callable(settings.get("metric")):
        raise UsageError("a model whose metric is a function cannot be saved: files hold no code")
    if isinstance(estimator, Neighborhood):
        settings["k"] = estimator.k_
        fitted = {
            "scaler": model.scaler_ and [model.scaler_.centres_, model.scaler_.spreads_],
            "origins": list(model.origins_),
            "answers": estimator.answers_,
            "points": list(map(_pack, model.points_.columns)),
        }
    else:
        fitted = {name: getattr(estimator, f"{name}_") for name in ("terms", *_DESCENT)}
        fitted["classes"] = getattr(estimator, "classes_", None)
    return {
        "format": FORMAT,
        "version": VERSION,
        "kind": next(kind for kind, maker in KINDS.items() if isinstance(estimator, maker)),
        "settings": settings,
        "scale": model.scale,
        "table": {"source": model.source_, "width": schema.width, "named": schema.named},
        "shape": schema.shape,
        "target": schema.target,
        "spellings": sorted(schema.spellings.items()),
        "features": schema.features,
        "summaries": list(map(model.encoder_.summary, range(len(schema.features)))),
        **fitted,
    }


def _rebuild(document: Document) -> Model:
    model = Model(KINDS[document["kind"]](**document["settings"]), document["scale"])
    estimator, table, shape = model.estimator, document["table"], document["shape"]
    target, *features = [
        Feature(str(name), int(place), bool(text))
        for name, place, text in [document["target"], *document["features"]]
    ]
    layout = int(table["width"]), table["named"], shape and (int(shape[0]), int(shape[1]))
    model.schema_ = Schema(features, target, model.task, *layout, dict(document["spellings"]))
    model.source_, model.scaler_ = str(table["source"]), None
    model.encoder_ = encoder = Encoder(features, (), wants_one_hot(estimator))
    for place, (feature, summary) in enumerate(zip(features, document["summaries"])):
        encoder.summaries[place] = (
            list(map(str, summary)) if feature.categorical else _finite(summary)
        )
    # Encoding one made-up row shows that the parts fit together, and which columns are flags.
    sample = encoder.encode([[""] if f.categorical else [float("nan")] for f in features])
    if isinstance(estimator, Neighborhood):
        _restore_points(model, estimator, document, sample)
    else:
        _restore_weights(estimator, document, sample)
    return model


def _restore_points(model: Model, knn: Neighborhood, document: Document, sample: Points) -> None:
    columns, model.origins_ = list(map(_unpack, document["points"])), list(document["origins"])
    if {*map(len, columns)} != {len(model.origins_)} or len(columns) != sample.width:
        raise ValueError("the points do not match the features")
    model.encoder_.decode([extent(column)[1] for column in columns])  # every code has a name
    model.points_ = Points(columns=columns, categorical=sample.categorical)
    if maker := SCALERS[model.scale]:
        model.scaler_ = maker().fit(sample)
        model.scaler_.centres_, model.scaler_.spreads_ = map(_finite, document["scaler"])
    knn.remember(model.scaled(model.points_), document["answers"])
    knn.check_queries(sample)


def _restore_weights(fit: LinearModel, document: Document, sample: Points) -> None:
    fit.check_training(sample)
    for name in _DESCENT:
        setattr(fit, f"{name}_", document[name])
    fit.history_ = [(step, cost) for step, cost in fit.history_]
    fit.terms_ = [
        Term(int(column), int(power), *rest) for column, power, *rest in document["terms"]
    ]
    runs, expected = 1, choose_terms(sample, fit.degree, centred=True, scaled=True)
    if isinstance(fit, LogisticRegression):
        fit.classes_ = sorted_classes(document["classes"])
        runs = len(fit.classes_) if len(fit.classes_) > 2 else len(fit.classes_) - 1
    sizes = [len(_finite(run)) - 1 for run in fit.weights_]
    if [t[:2] for t in fit.terms_] != [t[:2] for t in expected] or sizes != [len(expected)] * runs:
        raise ValueError("the weights do not match the features")
    fit.equations()


def _finite(values: Any) -> Any:
    if not all(map(isfinite, values)):
        raise ValueError("a number is not finite")
    return values


def _pack(column: Vector) -> list[str]:
    """Base64 needs no parsing of each number, and gives back the very same bits."""
    if isinstance(column, bytes):
        return ["uint8", b2a_base64(column, newline=False).decode()]
    numbers = array("d", column)
    if sys.byteorder == "big":
        numbers.byteswap()
    return ["float64", b2a_base64(numbers.tobytes(), newline=False).decode()]


def _unpack(packed: list[str]) -> Vector:
    kind, text = packed
    if kind == "uint8":
        return a2b_base64(text)
    numbers = array({"float64": "d"}[kind], a2b_base64(text))
    if sys.byteorder == "big":
        numbers.byteswap()
    column: Vector = _finite(numbers)
    return column
