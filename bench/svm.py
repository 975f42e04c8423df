"""Times whichnorm's SVMs beside scikit-learn's SVC, on the same seeded data.

    python bench/svm.py [MOST_ROWS]

Both use C = 1, tolerance 0.001, a 200 MB cache and gamma = 1/columns. Seconds
cover fitting and predicting as many new rows, without reading files.
"""

import pathlib
import subprocess
import sys
import tempfile
import time

import numpy as np
from sklearn.datasets import make_classification
from sklearn.preprocessing import scale
from sklearn.svm import SVC

ROOT = pathlib.Path(__file__).resolve().parent.parent
# Training rows, columns and classes.
SHAPES = [(150, 2, 2), (300, 18, 2), (100, 2000, 2), (600, 2000, 2),
          (1000, 30, 5), (3000, 10, 2), (3000, 300, 10), (10000, 20, 3), (30000, 10, 2)]


def make(rows, columns, classes):
    x, y = make_classification(2 * rows, columns, n_informative=min(columns, 8), n_redundant=0,
                               n_classes=classes, flip_y=0.03, random_state=1)
    x = scale(x)
    return x[:rows], y[:rows], x[rows:]


def run_peer(train, labels, test, gamma, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        model = SVC(kernel="rbf", gamma=gamma) if gamma else SVC(kernel="linear")
        predicted = model.fit(train, labels).predict(test)
        times.append(time.perf_counter() - start)
    return min(times), predicted


def run_ours(folder, train, labels, test, gamma, repeats):
    paths = [folder / f"{name}.npy" for name in ("train", "classes", "test")]
    for path, array in zip(paths, (train, labels.reshape(-1, 1).astype(float), test)):
        np.save(path, array)
    command = [folder / "svm", f"-gamma={gamma}", f"-repeats={repeats}", *paths]
    fitting, predicting, *predicted = subprocess.check_output(command, text=True).split()
    return float(fitting) + float(predicting), np.array(predicted, dtype=int)


def main():
    most_rows = int(sys.argv[1]) if len(sys.argv) > 1 else sys.maxsize
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        subprocess.run(["go", "build", "-o", folder / "svm", "./bench/svm"], cwd=ROOT, check=True)
        print(" rows columns classes kernel  sklearn_s     ours_s  ratio agreement")
        for rows, columns, classes in (shape for shape in SHAPES if shape[0] <= most_rows):
            data = make(rows, columns, classes)
            repeats = 5 if rows <= 1000 else 1
            for kernel, gamma in (("linear", 0), ("rbf", 1 / columns)):
                peer, expected = run_peer(*data, gamma, repeats)
                ours, predicted = run_ours(folder, *data, gamma, repeats)
                print(f"{rows:5} {columns:7} {classes:7} {kernel:6} {peer:10.4f} {ours:10.4f}"
                      f" {peer / ours:6.1f} {np.mean(expected == predicted):9.2%}", flush=True)


if __name__ == "__main__":
    main()
