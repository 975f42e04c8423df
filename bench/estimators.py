"""Times the Python package's fit plus kneighbors beside the fastest peer, in one process.

Every library gets the same float32 arrays and threads.
"""
import sys
import time
import timeit
from pathlib import Path

import numpy as np

import peers
import tables
from timing import THREADS, heading, line

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
import whichnorm

K = 11
SHAPES = [(200_000, 3), (50_000, 16), (50_000, 128), (10_000, 784)]
QUERIES = [1, 100, 1000, 5000]


def ours(rows: np.ndarray, queries: np.ndarray, distance: str) -> float:
    def job() -> None:
        whichnorm.NearestNeighbors(n_neighbors=K, metric=distance, n_jobs=THREADS).fit(rows).kneighbors(queries)

    time.sleep(0.3)  # The peers' threads spin for a while after their last search.
    return min(timeit.repeat(job, number=1, repeat=3))


def main() -> None:
    heading(f"fit plus kneighbors with k = {K}, in milliseconds", "rows", "distance", "queries", "peer", "its time", "ours", "ratio")
    for shape in SHAPES:
        rows = peers.single(tables.seeded("gaussian", *shape, 1))
        queries = peers.single(tables.seeded("gaussian", QUERIES[-1], shape[1], 2))
        for distance in ("l2", "l1"):
            # The peers too get the best of three builds.
            builds = [peers.build(rows, distance, K, tree_columns=30) for _ in range(3)]
            built = [min(tries, key=lambda peer: peer.building) for tries in zip(*builds)]
            for count in QUERIES:
                seconds = ours(rows, queries[:count], distance)
                peer, theirs = peers.race(built, queries[:count], shape, budget=0.2)
                line(f"{shape[0]:,} x {shape[1]}", distance, f"{count:,}", peer,
                     f"{1000 * theirs:.4g}", f"{1000 * seconds:.4g}", f"{theirs / seconds:.1f}x")


if __name__ == "__main__":
    main()
