import concurrent.futures
import multiprocessing
import os
import signal
import subprocess
import sys
import time

import pytest

from pyknn import (
    KNNClassifier,
    LogisticRegression,
    Model,
    cross_validate,
    parallel,
    read_table,
    tune_k,
)

from .helpers import DATING, ROOT, run

HERE = os.getpid()


def process(_):
    return os.getpid()


def die_in_a_worker(item):
    if multiprocessing.parent_process() and item >= 30:
        os._exit(1)
    return item


def test_the_library_starts_no_process_unless_asked():
    assert set(parallel.spread(process, range(100))) == {HERE}
    assert set(parallel.spread(process, range(100), jobs="auto")) == {HERE}
    assert len(set(parallel.spread(process, range(100), jobs=3))) == 3


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_any_number_of_workers_gives_the_same_bytes(method):
    start = f"import multiprocessing as m, pyknn.cli as c; m.set_start_method({method!r}); c.main()"
    for words in (["tune"], ["evaluate", "--method", "logistic"]):
        alone, together = (run("-c", start, *words, DATING, "--json", "--jobs", n) for n in (1, 3))
        assert (together.stdout, together.stderr) == (alone.stdout, "")
        assert '"tested": 1000' in alone.stdout


def test_it_runs_serially_where_processes_are_unavailable(monkeypatch):
    def refuse(*args, **settings):
        raise OSError("no processes here")

    monkeypatch.setattr(multiprocessing.Process, "start", refuse)
    assert parallel.spread(process, range(5), jobs=2) == [HERE] * 5


def test_a_workers_death_loses_nothing_and_leaves_no_child():
    assert parallel.spread(die_in_a_worker, range(60), jobs=2) == list(range(60))
    assert multiprocessing.active_children() == []


def test_an_error_in_a_worker_is_raised_here():
    with pytest.raises(ValueError, match="'x'"):
        parallel.spread(int, ["1", "2", "x", "4"], jobs=2)


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="needs process groups")
@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_no_child_outlives_an_interrupted_parent(how):
    script = (
        "import os, time, pyknn.parallel as p, multiprocessing as m, signal\n"
        "m.set_start_method('fork'); signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "def work(_): os.write(1, b'started\\n'); time.sleep(600)\n"
        "try: p.spread(work, range(9), jobs=2)\n"
        "except KeyboardInterrupt: raise SystemExit(130)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    parent = subprocess.Popen(
        [sys.executable, "-c", script], cwd=ROOT, start_new_session=True, **pipes
    )
    assert parent.stdout.readline() == parent.stdout.readline() == b"started\n"
    time.sleep(0.1)
    os.killpg(parent.pid, signal.SIGINT) if how == "ctrl-c" else parent.kill()
    assert parent.communicate(timeout=60) == (b"", b"")  # the pipes close only when all are gone
    assert parent.returncode == (130 if how == "ctrl-c" else -signal.SIGKILL)


@pytest.mark.parametrize("estimator", [KNNClassifier(), LogisticRegression()], ids=repr)
def test_any_executor_gives_the_same_answers(estimator):
    table, model = read_table(DATING), Model(estimator)
    with concurrent.futures.ThreadPoolExecutor(3) as executor:
        assert model.fit(table).predict(table, executor) == model.predict(table)
        spread = cross_validate(model, table, executor=executor)
        assert spread.predicted == cross_validate(model, table).predicted
        if isinstance(estimator, KNNClassifier):
            assert tune_k(model, table, executor=executor) == tune_k(model, table)
