"""Times PCA and metric MDS beside scikit-learn, on seeded tables in memory.

Usage: python bench/reduce.py [WORD], where WORD keeps the cases whose names hold it.

Each side gets its best of several runs. PCA is fit and transform; scikit-learn
picks its own solver, which for large tables is randomized and approximate. MDS is
the classical start and a fixed number of SMACOF steps; ours also includes m* and
the rank measures. Where scikit-learn stops early, its time is scaled up to the
full number of steps. "differs" is the relative difference in the last component's
variance, or in the map's mean square error.
"""

import pathlib
import subprocess
import sys
import tempfile
import time

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.manifold import MDS

ROOT = pathlib.Path(__file__).resolve().parent.parent

# method, spectrum, rows, columns, dims, steps, repeats
CASES = [
    ("pca", "falling", 178, 13, 2, 0, 200),
    ("pca", "falling", 60, 500, 10, 0, 50),
    ("pca", "falling", 5_000, 50, 10, 0, 50),
    ("pca", "falling", 200_000, 100, 10, 0, 5),
    ("pca", "falling", 20_000, 1_000, 10, 0, 3),
    ("pca", "falling", 200, 20_000, 10, 0, 5),
    ("pca", "falling", 2_000, 10_000, 10, 0, 3),
    ("pca", "flat", 2_000, 10_000, 10, 0, 3),
    ("mds", "falling", 178, 13, 2, 300, 5),
    ("mds", "falling", 1_000, 20, 2, 300, 2),
    ("mds", "falling", 500, 5_000, 3, 300, 2),
    ("mds", "falling", 3_000, 50, 2, 300, 1),
]


def table(spectrum, rows, columns):
    """Returns unit noise around 1, plus 30 factors of falling size unless flat."""
    random = np.random.default_rng(1)
    x = 1 + random.standard_normal((rows, columns))
    if spectrum == "falling":
        x += (random.standard_normal((rows, 30)) * 3 / np.arange(1, 31)) @ random.standard_normal((30, columns))
    return x


def peer(x, method, dims, steps):
    """Returns scikit-learn's seconds and its figure."""
    if method == "pca":
        model = PCA(dims, random_state=1)
    else:
        model = MDS(dims, init="classical_mds", n_init=1, max_iter=steps, eps=0)
    start = time.perf_counter()
    points = model.fit_transform(x)
    seconds = time.perf_counter() - start
    if method == "pca":
        return seconds, model.explained_variance_[-1]
    if model.n_iter_ < steps:  # It stops once rounding raises the stress.
        seconds *= steps / model.n_iter_
    return seconds, np.mean((pdist(x) - pdist(points)) ** 2)


def main():
    with tempfile.TemporaryDirectory() as folder:
        program, file = f"{folder}/reduce", f"{folder}/x.npy"
        subprocess.run(["go", "build", "-o", program, "./bench/reduce"], cwd=ROOT, check=True)
        print(f"{'case':30} {'whichnorm':>10} {'sklearn':>10} {'ratio':>7} {'differs':>8}")
        for method, spectrum, rows, columns, dims, steps, repeats in CASES:
            name = f"{method} {rows}x{columns} {spectrum}"
            if sys.argv[1:] and sys.argv[1] not in name:
                continue
            x = table(spectrum, rows, columns)
            np.save(file, x)
            time.sleep(0.5)  # The peer's threads spin for a while after their last product.
            printed = subprocess.check_output([program, file, method, *map(str, (dims, steps, repeats))])
            ours, figure = map(float, printed.split())
            theirs, their_figure = min(peer(x, method, dims, steps) for _ in range(repeats))
            print(f"{name:30} {ours:10.5f} {theirs:10.5f} {theirs / ours:7.1f} {abs(their_figure / figure - 1):8.0e}", flush=True)


if __name__ == "__main__":
    main()
