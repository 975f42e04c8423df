"""Times the spectrum and the stylometry grid beside NumPy, and the parts that have no peer."""
import re
import subprocess
import time

import numpy as np

from timing import THREADS, heading, line


def benchmark(package, name, length):
    """Returns the figures of a Go benchmark's first line, by their units."""
    command = ["go", "test", package, "-run", "^$", "-bench", f"^Benchmark{name}$", "-benchtime", length, "-cpu", str(THREADS)]
    first = re.search(r"^Benchmark.*", subprocess.check_output(command, text=True), re.MULTILINE)[0].split()
    return dict(zip(first[3::2], map(float, first[2::2])))


def spectrum(rng):
    table = rng.normal(size=(7000, 5000))
    start = time.perf_counter()
    np.linalg.eigvalsh(np.cov(table, rowvar=False))
    return time.perf_counter() - start


def stylometry_grid(rng):
    """Finds the nearest of 100 texts for 100 norms, 10 word counts and 100 draws, and scores nothing."""
    texts = rng.normal(size=(100, 1000))
    start = time.perf_counter()
    first, second = np.triu_indices(len(texts), 1)
    gaps = np.abs(texts[first] - texts[second])
    draws = {words: (rng.random((100, words)).argsort(axis=1) < words // 2).astype(float) for words in range(100, 1001, 100)}
    square = np.full((100, len(texts), len(texts)), np.inf)
    for tenths in range(1, 101):
        terms = gaps ** (tenths / 10)
        for words, chosen in draws.items():
            sums = chosen @ terms[:, :words].T
            square[:, first, second] = sums
            square[:, second, first] = sums
            square.argmin(axis=2)
    return time.perf_counter() - start


if __name__ == "__main__":
    heading("Analyses beside NumPy", "job", "NumPy", "whichnorm", "ratio")
    for job, peer, package, name in (
        ("spectrum of 7,000 x 5,000", spectrum, "./internal/numeric/eigen", "Spectrum"),
        ("stylometry grid of 100 texts", stylometry_grid, "./internal/analysis/stylometry/sweep", "PaperGrid"),
    ):
        ours, theirs = benchmark(package, name, "2x")["ns/op"] / 1e9, peer(np.random.default_rng(1))
        line(job, f"{theirs:.2f} s", f"{ours:.2f} s", f"{theirs / ours:.1f}x")
    heading("Reading", "job", "rate")
    line("CSV", f"{benchmark('./internal/ingest/table', 'CSV', '1s')['MB/s']:.0f} MB/s")
    line("tokenising, one core", f"{benchmark('./internal/analysis/stylometry/tokens', 'Split', '1s')['MB/s']:.0f} MB/s")
