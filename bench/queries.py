"""Times searches at p = 1 and 2 beside the fastest peer, and prints Markdown tables.

The input is float32 and k is 11. The Go package is set against the peer in memory, and a
whole `neighbors` process against the peer with its np.load. Both sides build their index.
Fashion-MNIST comes from Debian's dataset-fashion-mnist, and is left out without it.
"""
import gzip
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import peers
import tables
import timing
from timing import heading, line

K = 11
FASHION = Path("/usr/share/datasets/fashion-mnist")


@dataclass
class Table:
    name: str
    rows: np.ndarray
    queries: np.ndarray | None = None
    counts: tuple[int, ...] = ()


def images(name: str) -> np.ndarray:
    return np.frombuffer(gzip.decompress((FASHION / f"{name}-images-idx3-ubyte.gz").read_bytes())[16:], np.uint8).reshape(-1, 784)


def inputs() -> Iterator[Table]:
    for name in ("madelon", "musk2"):
        yield Table(name, tables.real(name, timing.MIRROR)[0])
    yield Table("15,000 x 97", tables.seeded("gaussian", 15_000, 97, 1))
    if FASHION.exists():
        yield Table("Fashion-MNIST", images("train"), images("t10k"), (1, 100, 1000, 10_000))
    for count, columns in ((500_000, 128), (1_000_000, 3)):
        rows, queries = tables.seeded("gaussian", count, columns, 1), tables.seeded("gaussian", 5000, columns, 2)
        yield Table(f"{count:,} x {columns}", rows, queries, (1, 100, 1000, 5000))


def best_of(runs: int, measure: Callable[[], float]) -> float:
    """Repeats a measurement only while that is quick."""
    seconds = [measure()]
    while len(seconds) < runs and sum(seconds) < 1:
        seconds.append(measure())
    return min(seconds)


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def package(folder: Path, *flags: str) -> float:
    command = ["./query", "-k", str(K), "-threads", str(timing.THREADS), *flags, "rows.npy"]
    return float(subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout)


def process(folder: Path, *flags: str) -> float:
    def once() -> float:
        with tempfile.TemporaryDirectory() as cold:
            return timing.run(cold, "neighbors", folder / "rows.npy", "--k", K, "--out", "found.npy", *flags).seconds

    return best_of(5, once)


def report(table: Table, folder: Path) -> None:
    def show(job: str, peer: str, theirs: float, ours: float, whole: float | None) -> None:
        as_process = ("", "") if whole is None else (f"{1000 * whole:.0f}", f"{(theirs + loading) / whole:.1f}x")
        line(table.name, distance, job, peer, f"{1000 * theirs:.5g}", f"{1000 * ours:.5g}", f"{theirs / ours:.1f}x", *as_process)

    rows, new = table.rows.astype(np.float32), folder / "queries.npy"
    np.save(folder / "rows.npy", rows)
    loading = best_of(3, lambda: seconds_of(lambda: np.load(folder / "rows.npy")))
    for distance in ("l2", "l1"):
        flags = ("--distance", distance)
        if table.queries is None:
            show("all rows", *peers.fastest(rows, distance, K), package(folder, *flags), process(folder, *flags))
            continue
        built, flags = peers.build(rows, distance, K, tree_columns=30), (*flags, "--query", str(new))
        for count in table.counts:
            queries = table.queries[:count].astype(np.float32)
            np.save(new, queries)
            show(f"{count:,}", *peers.race(built, queries, rows.shape), package(folder, *flags), process(folder, *flags))
            if count == 1:
                quickest = min(built, key=lambda peer: peer.per_query)
                theirs = best_of(100, lambda peer=quickest, one=queries: seconds_of(lambda: peer.search(one)))
                show("1, index built", quickest.name, theirs, package(folder, "-built", *flags), None)


def main() -> None:
    heading("Queries, in milliseconds", "rows", "distance", "queries", "peer", "its time", "Go package", "ratio", "whole process", "ratio")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["go", "build", "-o", folder, "./bench/query"], check=True)
        for table in inputs():
            report(table, Path(folder))


if __name__ == "__main__":
    main()
