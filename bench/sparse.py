"""Times the search of sparse rows beside scikit-learn's brute force, and prints a Markdown table.

The times are CPU seconds on one thread, with k = 11. whichnorm's are of a whole process, and
scikit-learn's of its search alone, scaled up from the first rows. The texts are the
docstrings of SciPy and scikit-learn.
"""
import ast
import os
import sysconfig
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits

import timing
from timing import heading, line

K = 11
PEER_QUERIES = {"l2": 3000, "cosine": 3000, "l1": 150}
PEER_NAMES = {"l2": "euclidean", "cosine": "cosine", "l1": "manhattan"}  # Under the name l2 it takes a far slower way.


def zipf(rows: int, columns: int = 150_000, draws: int = 130) -> sparse.csr_matrix:
    """Gives each row about 100 cells, in columns whose chances fall as 1/rank."""
    random = np.random.default_rng(1)
    chances = 1 / np.arange(1, columns + 1)
    places = random.permutation(columns)[random.choice(columns, rows * draws, p=chances / chances.sum())]
    return sparse.csr_matrix((random.random(len(places)), (np.arange(len(places)) // draws, places)), shape=(rows, columns))


def docstrings(count: int = 8000) -> sparse.csr_matrix:
    texts: dict[str, None] = {}
    kinds = (ast.Module, ast.ClassDef, ast.FunctionDef)
    for file in sorted(Path(sysconfig.get_path("purelib")).glob("s[ck]*/**/*.py")):
        nodes = ast.walk(ast.parse(file.read_bytes())) if "tests" not in file.parts else ()
        texts |= dict.fromkeys(text for node in nodes if isinstance(node, kinds) and len(text := ast.get_docstring(node) or "") > 100)
    return TfidfVectorizer().fit_transform(list(texts)[:count])


def ours(file: Path, distance: str) -> tuple[float, float]:
    """Returns the CPU seconds and the megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        before = os.times()
        used = timing.run(folder, "neighbors", file, "--distance", distance, "--k", K, "--out", "nearest.npy", threads=1)
        after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system, used.megabytes


def peer(rows: sparse.csr_matrix, distance: str) -> float:
    queries = rows[: PEER_QUERIES[distance]]
    with threadpool_limits(1):
        start = time.process_time()
        NearestNeighbors(n_neighbors=K + 1, metric=PEER_NAMES[distance], algorithm="brute").fit(rows).kneighbors(queries)
        return (time.process_time() - start) * rows.shape[0] / queries.shape[0]


def main() -> None:
    heading("Sparse rows", "table", "distance", "seconds", "MB", "against")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rows.npz")
        for name, rows in (("Zipf", zipf(12_000)), ("TF-IDF", docstrings())):
            sparse.save_npz(file, rows)
            seconds = {}
            for distance in ("l2", "cosine", "l1", "l0.5"):
                seconds[distance], megabytes = ours(file, distance)
                if distance in PEER_QUERIES:
                    against = f"{peer(rows, distance) / seconds[distance]:.1f}x scikit-learn"
                else:
                    against = f"{seconds[distance] / seconds['l1']:.1f} times as long as l1"
                line(f"{name}, {rows.shape[0]:,} x {rows.shape[1]:,}", distance, f"{seconds[distance]:.2f}", f"{megabytes:.0f}", against)


if __name__ == "__main__":
    main()
