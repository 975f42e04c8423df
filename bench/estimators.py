"""Times fit plus kneighbors in one process, beside faiss, oneDAL, scikit-learn and two k-d trees.

Every library gets the same float32 arrays and threads, and counts with its best of a few runs.
"""
import sys
import time
from collections.abc import Callable
from pathlib import Path

import faiss
import numpy as np
import pykdtree.kdtree
import scipy.spatial
import sklearn.neighbors
import sklearnex.neighbors
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from timing import THREADS, heading, line

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
import whichnorm

Rows = NDArray[np.float32]
# A library fits rows under a norm, and returns what finds the neighbours of queries.
Library = Callable[[Rows, int], Callable[[Rows], object]]

K = 10
SHAPES = [(100_000, 3), (50_000, 16), (20_000, 128), (10_000, 784)]
QUERIES = [1, 100, 1000, 10_000]
BUDGET = 0.15  # Seconds for the runs of one library on one job.


def estimator(kind: type, algorithm: str) -> Library:
    return lambda rows, p: kind(n_neighbors=K, p=p, algorithm=algorithm, n_jobs=THREADS).fit(rows).kneighbors


def with_faiss(rows: Rows, p: int) -> Callable[[Rows], object]:
    index = faiss.IndexFlat(rows.shape[1], faiss.METRIC_L1 if p == 1 else faiss.METRIC_L2)
    index.add(rows)
    return lambda queries: index.search(queries, K)


def with_scipy(rows: Rows, p: int) -> Callable[[Rows], object]:
    tree = scipy.spatial.KDTree(rows, balanced_tree=False)
    return lambda queries: tree.query(queries, K, p=p, workers=THREADS)


def with_pykdtree(rows: Rows, _: int) -> Callable[[Rows], object]:
    tree = pykdtree.kdtree.KDTree(rows)
    return lambda queries: tree.query(queries, K)


def peers(columns: int, p: int) -> dict[str, Library]:
    found = {
        "faiss": with_faiss,
        "oneDAL": estimator(sklearnex.neighbors.NearestNeighbors, "brute"),
        "scikit-learn": estimator(sklearn.neighbors.NearestNeighbors, "brute"),
    }
    if columns < 128:  # The most that pykdtree takes, and far more than a tree pays for.
        found |= {"SciPy tree": with_scipy, "scikit-learn tree": estimator(sklearn.neighbors.NearestNeighbors, "kd_tree")}
        if p == 2:
            found |= {"pykdtree": with_pykdtree, "oneDAL tree": estimator(sklearnex.neighbors.NearestNeighbors, "kd_tree")}
    return found


def once(library: Library, rows: Rows, queries: Rows, p: int) -> tuple[float, float]:
    """Returns the seconds to fit, and to search."""
    start = time.perf_counter()
    search = library(rows, p)
    fitted = time.perf_counter()
    search(queries)
    return fitted - start, time.perf_counter() - fitted


def series(library: Library, rows: Rows, queries: Rows, p: int, longest: float) -> list[tuple[float, bool]]:
    """Returns the seconds for each of QUERIES, and whether they are scaled up from fewer queries.

    That is done where a search would take over longest seconds, at the rate of the last that ran.
    """
    found, fitting, per_query = [], 0.0, 0.0
    for count in QUERIES:
        if count > 100 and per_query * count > longest:
            found.append((fitting + per_query * count, True))
            continue
        time.sleep(0.02)  # The last library's threads stop spinning.
        runs = [once(library, rows, queries[:count], p)]
        while sum(map(sum, runs)) < BUDGET and len(runs) < 5:
            runs.append(once(library, rows, queries[:count], p))
        fitting, searching = min(runs, key=sum)
        per_query = searching / count
        found.append((fitting + searching, False))
    return found


def main() -> None:
    threadpool_limits(THREADS)
    random = np.random.default_rng(0)
    heading(f"fit plus kneighbors, k = {K}; * is scaled up from fewer queries",
            "rows", "columns", "p", "queries", "whichnorm, ms", "best peer", "its ms", "ratio")
    for count, columns in SHAPES:
        # Twenty overlapping clusters.
        centres = random.normal(size=(20, columns))
        rows, queries = (
            (centres[random.integers(20, size=n)] + random.normal(size=(n, columns))).astype(np.float32)
            for n in (count, QUERIES[-1])
        )
        for p in (1, 2):
            ours = series(estimator(whichnorm.NearestNeighbors, "auto"), rows, queries, p, np.inf)
            # Only a peer that is far behind is scaled up.
            theirs = {name: series(peer, rows, queries, p, max(1, 4 * ours[-1][0])) for name, peer in peers(columns, p).items()}
            for i, (seconds, _) in enumerate(ours):
                (best, scaled), name = min((found[i], name) for name, found in theirs.items())
                line(f"{count:,}", str(columns), str(p), f"{QUERIES[i]:,}", f"{1000 * seconds:.1f}",
                     name, f"{1000 * best:.1f}" + "*" * scaled, f"{best / seconds:.2f}")


if __name__ == "__main__":
    main()
