"""Times the default compare beside fitting a random forest of 200 trees, and prints a Markdown table.

whichnorm is a whole process on a cold store. On a large table the forest grows fewer trees,
and its time is scaled up.
"""
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier

import timing
from timing import THREADS, heading, line

COLUMNS, TREES = 30, 200


def forest(rows: np.ndarray, labels: np.ndarray) -> float:
    grown = int(np.clip(400_000 // len(rows), THREADS, TREES))
    start = time.perf_counter()
    RandomForestClassifier(grown, n_jobs=THREADS, random_state=0).fit(rows, labels)
    return (time.perf_counter() - start) * TREES / grown


def main() -> None:
    heading(f"compare on {COLUMNS} columns", "rows", "forest", "whichnorm", "ratio", "memory")
    for count in (1000, 20_000, 200_000, 1_000_000):
        rows, labels = make_classification(count, COLUMNS, n_informative=10, n_classes=3, random_state=1)
        with tempfile.TemporaryDirectory() as folder:
            np.savez(Path(folder, "table.npz"), X=rows, y=labels)
            ours = timing.run(folder, "compare", "table.npz")
        theirs = forest(rows, labels)
        line(f"{count:,}", f"{theirs:.3g} s", f"{ours.seconds:.3g} s", f"{theirs / ours.seconds:.1f}x", f"{ours.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
