"""The Go runtime shares its process with signals, forks, threads and Python's memory."""

import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn import neighbors
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import whichnorm

X = np.random.default_rng(1).normal(size=(600, 12))
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /proc")


def run(script: str, folder: Path) -> str:
    """Returns what a script prints in a new interpreter, which must leave no file."""
    start = """
        import os, signal, threading, time, numpy as np, whichnorm
        random = np.random.default_rng(1)
        def megabytes():
            return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGESIZE") >> 20
    """
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(start) + textwrap.dedent(script)], cwd=folder, text=True, check=False,
        capture_output=True, timeout=300, env=os.environ | {"PYTHONPATH": str(Path(whichnorm.__file__).parents[1])},
    )
    assert (done.returncode, done.stderr, os.listdir(folder)) == (0, "", [])
    return done.stdout


def test_grid_search_in_two_processes() -> None:
    def scores(classifier: object) -> object:
        grid = {"kneighborsclassifier__p": [1, 3], "kneighborsclassifier__n_neighbors": [1, 7]}
        search = GridSearchCV(make_pipeline(StandardScaler(), classifier), grid, n_jobs=2, error_score="raise")
        return search.fit(X, X[:, 0] > 0).cv_results_["mean_test_score"]

    whichnorm.NearestNeighbors().fit(X)  # The runtime runs before the workers start.
    assert_array_equal(scores(whichnorm.KNeighborsClassifier()), scores(neighbors.KNeighborsClassifier()))


def test_eight_threads_on_one_index() -> None:
    model, parts = whichnorm.NearestNeighbors().fit(X), np.split(X + 0.1, 200)
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda part: model.kneighbors(part)[1], parts))
    assert_array_equal(np.vstack(found), neighbors.NearestNeighbors().fit(X).kneighbors(X + 0.1)[1])


@linux
def test_memory_is_freed_with_its_object(tmp_path: Path) -> None:
    growth, left = map(int, run("""
        def fit(times):
            for _ in range(times):
                whichnorm.NearestNeighbors().fit(random.random((100, 10))).kneighbors(np.ones((1, 10)))
            return megabytes()
        before = fit(1000)
        print(fit(10_000) - before)
        model = whichnorm.NearestNeighbors().fit(random.random((40_000, 400)))
        model.kneighbors(random.random((200, 400)))
        del model
        print(megabytes() - before)
    """, tmp_path).split())
    assert growth < 10  # The rows alone would take 76 MB,
    assert left < 30  # and here 122 MB.


@linux
def test_ctrl_c_stops_a_search_that_left_the_gil_free(tmp_path: Path) -> None:
    assert run("""
        model = whichnorm.NearestNeighbors(p=0.7).fit(random.random((200_000, 60)))  # Minutes of work.
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            model.kneighbors()
        except KeyboardInterrupt:
            for thread in set(threading.enumerate()) - {threading.current_thread()}:
                thread.join(20)
            print("interrupted", threading.active_count(), model.kneighbors(model._fit_X[7:8], 1)[1])
    """, tmp_path) == "interrupted 1 [[7]]\n"


@linux
def test_a_fork_works_before_first_use_and_names_spawn_after(tmp_path: Path) -> None:
    before, after = run("""
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        models = []
        def in_child():
            if os.fork() == 0:
                try:
                    models.clear()
                    print(whichnorm.NearestNeighbors().fit(np.eye(9)).n_samples_fit_, flush=True)
                except RuntimeError as error:
                    print(error, flush=True)
                os._exit(0)
            os.wait()
        in_child()
        models.append(whichnorm.NearestNeighbors().fit(np.eye(9)))
        in_child()
    """, tmp_path).splitlines()
    assert before == "9"
    assert "spawn" in after


@linux
def test_n_jobs_limits_threads(tmp_path: Path) -> None:
    busy = float(run("""
        model = whichnorm.NearestNeighbors(p=0.7, n_jobs=1).fit(random.random((8000, 60)))
        cpu, wall = time.process_time(), time.perf_counter()
        model.kneighbors()
        print((time.process_time() - cpu) / (time.perf_counter() - wall))
    """, tmp_path))
    assert busy < 1.3
