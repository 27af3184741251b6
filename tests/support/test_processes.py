import concurrent.futures
import os
import signal
import subprocess
import sys

import pytest

from pyknn import KNNClassifier, LogisticRegression, Model, cross_validate, read_table, tune_k
from pyknn.support import workers
from pyknn.support.processes import parallel_map

from ..helpers import DATING, ROOT, run

HERE = os.getpid()
SECOND_THREAD = "threading.Thread(target=threading.Event().wait, daemon=True).start()"
UNGUARDED = """
import multiprocessing, sys, threading
from pyknn import KNNClassifier
print("ran")
{setup}
points = [[n] for n in range(300)]
print(KNNClassifier(1, jobs=2).fit(points, range(300)).predict(points) == list(range(300)))
multiprocessing.set_start_method("spawn")
sys.exit()
"""


def process(_):
    return os.getpid()


def die_in_a_worker(pair):
    parent, item = pair
    if os.getpid() != parent and item >= 30:
        os._exit(1)
    return item


def fail_in_a_worker(parent):
    if os.getpid() != parent:
        raise KeyError("only here")


@pytest.fixture(params=["as usual", "spawned"])
def either_way(request, monkeypatch):
    if request.param == "spawned":
        monkeypatch.setattr(workers, "_fork", workers._spawn)


def test_the_library_starts_no_process_unless_asked(either_way):
    assert set(parallel_map(process, range(100))) == {HERE}
    assert set(parallel_map(process, range(100), jobs="auto")) == {HERE}
    assert len(set(parallel_map(process, range(100), jobs=3))) == 3


@pytest.mark.parametrize("words", [["tune"], ["evaluate", "--method", "logistic"]])
def test_any_number_of_workers_gives_the_same_bytes(words, cli, either_way):
    alone, together = (cli(*words, DATING, "--json", "--jobs", n) for n in (1, 3))
    assert (together.out, together.err) == (alone.out, "")
    assert '"tested": 1000' in alone.out


@pytest.mark.parametrize("setup", ["", SECOND_THREAD, f"{SECOND_THREAD}; sys.frozen = True"])
def test_a_script_with_no_main_guard_runs_once(setup, write):
    done = run(write(UNGUARDED.format(setup=setup), "script.py"), env={"PYTHONPATH": str(ROOT)})
    assert (done.stdout, done.stderr) == ("ran\nTrue\n", "")


def test_the_number_of_cores_can_be_set(monkeypatch):
    monkeypatch.setattr("pyknn.support.processes.FORK_SECONDS", 1e-12)
    monkeypatch.setattr("pyknn.support.processes.SPAWN_SECONDS", 1e-12)
    monkeypatch.setattr("pyknn.support.processes.TRIAL_SECONDS", 1e-5)
    for cores in (1, 3):
        monkeypatch.setenv("PYTHON_CPU_COUNT", str(cores))
        assert len(set(parallel_map(process, range(10_000), jobs="auto"))) == cores


def test_a_short_job_is_not_worth_a_fresh_python(monkeypatch):
    monkeypatch.setenv("PYTHON_CPU_COUNT", "3")
    monkeypatch.setattr("pyknn.support.processes.can_fork", lambda: False)
    monkeypatch.setattr("pyknn.support.processes.FORK_SECONDS", 1e-12)
    monkeypatch.setattr("pyknn.support.processes.SPAWN_SECONDS", 1e12)
    monkeypatch.setattr("pyknn.support.processes.TRIAL_SECONDS", 0)
    assert set(parallel_map(process, range(100), jobs="auto")) == {HERE}


def test_it_runs_serially_where_processes_are_unavailable(monkeypatch):
    def refuse(*args):
        raise OSError("no processes here")

    monkeypatch.setattr(workers, "_fork", refuse)
    monkeypatch.setattr(workers, "_spawn", refuse)
    assert parallel_map(process, range(5), jobs=2) == [HERE] * 5


def test_a_workers_death_loses_nothing(either_way):
    assert parallel_map(die_in_a_worker, [(HERE, n) for n in range(60)], jobs=2) == list(range(60))


def test_an_error_in_a_worker_is_raised_here(either_way):
    with pytest.raises(KeyError, match="only here"):
        parallel_map(fail_in_a_worker, [HERE] * 4, jobs=2)


@pytest.mark.skipif(sys.platform != "linux", reason="needs process groups")
@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_no_child_outlives_an_interrupted_parent(how):
    script = (
        "import os, time, signal, pyknn.support.processes as p\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler); p.BATCHES = 10_000\n"
        "def work(n): n < 2 and os.write(1, b'started\\n'); time.sleep(0.3)\n"
        "try: p.parallel_map(work, range(9000), jobs=2)\n"
        "except KeyboardInterrupt: raise SystemExit(130)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    parent = subprocess.Popen(
        [sys.executable, "-c", script], cwd=ROOT, start_new_session=True, **pipes
    )
    assert parent.stdout.readline() == parent.stdout.readline() == b"started\n"
    os.killpg(parent.pid, signal.SIGINT) if how == "ctrl-c" else parent.kill()
    assert parent.communicate(timeout=60) == (b"", b"")  # the pipes close only when all are gone
    assert parent.returncode == (130 if how == "ctrl-c" else -signal.SIGKILL)


@pytest.mark.parametrize("estimator", [KNNClassifier(), LogisticRegression()], ids=repr)
def test_any_executor_gives_the_same_answers(estimator):
    table, model = read_table(DATING), Model(estimator)
    with concurrent.futures.ThreadPoolExecutor(3) as executor:
        assert model.fit(table).predict(table, executor) == model.predict(table)
        shared = cross_validate(model, table, executor=executor)
        assert shared.predicted == cross_validate(model, table).predicted
        if isinstance(estimator, KNNClassifier):
            assert tune_k(model, table, executor=executor) == tune_k(model, table)


class Unsendable(Exception):
    def __init__(self, first, second):
        super().__init__(f"{first} and {second}")


def fussy_metric(a, b):
    if b[0] == 1:  # with 25 batches for each of two processes, a worker gets this query
        raise Unsendable(a, b)
    return abs(a[0] - b[0])


def test_an_error_that_cannot_be_sent_back_is_raised_all_the_same(either_way):
    knn = KNNClassifier(1, fussy_metric, jobs=2).fit([[0]], "a")
    with pytest.raises(Unsendable):
        knn.predict([[query] for query in range(50)])


def processes_within(_):
    return parallel_map(process, range(6), jobs=3)


def test_workers_start_no_workers(either_way):
    inner = parallel_map(processes_within, range(6), jobs=3)
    assert len({pid for pids in inner for pid in pids}) == 3
    assert len(set(processes_within(None))) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs SIGCHLD and /proc")
def test_a_parent_that_ignores_sigchld():
    code = (
        "import signal, pyknn.support.processes as p\n"
        "signal.signal(signal.SIGCHLD, signal.SIG_IGN)\n"
        "print(p.parallel_map(abs, range(-3, 0), jobs=3))"
    )
    assert run("-c", code).stdout == "[3, 2, 1]\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_thread_that_python_does_not_list_prevents_forking():
    code = (
        "import _thread, os, time, pyknn.support.processes as p; os.fork = None\n"
        "_thread.start_new_thread(time.sleep, (60,))\n"
        "print(p.can_fork(), p.parallel_map(abs, range(-3, 0), jobs=2))"
    )
    assert run("-c", code).stdout == "False [3, 2, 1]\n"
