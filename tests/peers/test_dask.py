"""A real Dask cluster, on loopback."""

import pytest
from distributed import Client, LocalCluster

from pyknn import KNNClassifier, LogisticRegression, Model, Table, cross_validate, tune_k
from pyknn.tables import samples

TABLE = Table.from_rows(samples.dating(3000), samples.DATING_COLUMNS)


@pytest.fixture(scope="module")
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **settings) as cluster, Client(cluster) as client:
        yield client


@pytest.mark.parametrize("estimator", [KNNClassifier(), LogisticRegression()], ids=repr)
def test_the_same_answers(client, estimator):
    model, executor = Model(estimator).fit(TABLE), client.get_executor(pure=False)
    assert model.predict_proba(TABLE, executor) == model.predict_proba(TABLE)
    far = cross_validate(model, TABLE, executor=executor)
    assert far.predicted == cross_validate(model, TABLE).predicted


def test_the_same_tuning(client):
    model = Model(KNNClassifier())
    assert tune_k(model, TABLE, executor=client.get_executor()) == tune_k(model, TABLE)


def test_the_model_travels_once_for_each_worker(client):
    model, executor, sent = Model(KNNClassifier(jobs=2)).fit(TABLE), client.get_executor(), []

    class Counting:
        def map(self, task, batches):
            sent.extend(map(len, batches))
            return executor.map(task, batches)

    assert len(model.predict(TABLE, Counting())) == 3000
    assert sent == [1500, 1500]
