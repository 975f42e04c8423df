"""The benchmarks' inputs: real sets from the catalog, and seeded ones."""
import subprocess

import numpy as np

REAL = ("htru2", "magic", "musk2", "madelon")


def real(name, mirror):
    """Returns a set's z-scored features and its labels."""
    command = ["go", "run", "./bench/export", "-mirror", mirror, name]
    cells = np.frombuffer(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    table = cells[1:].reshape(int(cells[0]), -1)
    return np.ascontiguousarray(table[:, :-1]), table[:, -1]


def seeded(kind, rows, columns, seed):
    rng, shape = np.random.default_rng(seed), (rows, columns)
    makers = {
        "gaussian": lambda: rng.normal(size=shape),
        "clustered": lambda: 5 * rng.normal(size=(50, columns))[rng.integers(50, size=rows)] + rng.normal(size=shape),
        "heavy-tailed": lambda: rng.standard_t(2, size=shape),
        "small-integer": lambda: rng.integers(10, size=shape),
        "binary": lambda: rng.random(shape) < 0.5,
        "sparse": lambda: rng.integers(1, 1000, size=shape) * (rng.random(shape) < 0.13),
        "duplicate-heavy": lambda: rng.normal(size=(rows // 10, columns))[rng.integers(rows // 10, size=rows)],
    }
    return makers[kind]().astype(np.float64)
