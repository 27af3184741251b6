"""Errors on held-out rows of the public tables: the default, `compare`'s pick, and a forest."""

from math import prod

from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from pyknn import Model, compare, cross_validate, read_table
from pyknn.estimators.catalog import KNN_KINDS, new_predictor
from pyknn.evaluation.splits import Split, choose_test_rows
from pyknn.model.encoder import Encoder
from pyknn.search.metrics import one_hot
from pyknn.support.sequences import other_rows

from ..helpers import prepare

MOST_ROWS = 6000
TARGETS = {
    "breast-cancer-wisconsin.data": None,
    "california_housing.csv": "median_house_value",
    "concrete.csv": None,
    "diabetes.arff": None,
    "german.csv": None,
    "glass.data": None,
    "insurance.csv": None,
    "labor.arff": None,
    "letter-recognition.data": 1,
    "magic04.data": None,
    "oil-spill.csv": None,
    "optdigits.tra": None,
    "penguins.csv": "species",
    "planets.csv": "method",
    "seeds_dataset.txt": None,
    "titanic_train.csv": "Survived",
    "usedcars.csv": "price",
    "winequality-red.csv": None,
}


def load(folder, name):
    data = prepare(read_table(folder / name), target=TARGETS[name])
    return data.take(range(0, len(data.targets), 1 + len(data.targets) // MOST_ROWS))


def forest(training, testing):
    encoder = Encoder(training.features)
    points, queries = (encoder.encode(data.features) for data in (training, testing))
    levels = points.levels
    x, q = ([one_hot(row, points.mismatch, levels) for row in rows] for rows in (points, queries))
    kind = RandomForestClassifier if training.task == "classify" else RandomForestRegressor
    return kind(random_state=0, n_jobs=-1).fit(x, training.targets).predict(q).tolist()


def errors(data):
    """Return three error rates, or 1 - R². `compare` never sees the rows that it is judged on.

    Every row is held out once in 4 folds; of a table past 2,000 rows, only the first fold is.
    """
    classify = data.task == "classify"
    default = Model(new_predictor(KNN_KINDS[data.task]))
    actual, predicted = [], [[], [], []]
    for held in choose_test_rows(data, Split(folds=4, seed=1))[0][
        : 1 if len(data.targets) > 2000 else 4
    ]:
        training, testing = data.take(other_rows(held, len(data.targets))), data.take(held)
        actual += testing.targets
        for model, own in zip([default, compare(training, jobs="auto")[0].model], predicted):
            own += cross_validate(model, training, test=testing).predicted
        predicted[2] += forest(training, testing)
    if classify:
        return [sum(a != b for a, b in zip(actual, own)) / len(actual) for own in predicted]
    mean = sum(actual) / len(actual)
    total = sum((a - mean) ** 2 for a in actual)
    return [sum((a - b) ** 2 for a, b in zip(actual, own)) / total for own in predicted]


def rows(folder):
    ratios = []
    for name in TARGETS:
        default, picked, trees = errors(load(folder, name))
        ratios.append((picked / default, trees / default))
        figures = [f"{error:.3f}" for error in (default, picked, trees)]
        yield name.split(".")[0], *figures
    means = [prod(column) ** (1 / len(ratios)) for column in zip(*ratios)]
    yield "Geometric mean, against the default", 1, *[f"{mean:.2f}" for mean in means]
