"""Times whichnorm's searches beside their fastest peers, and prints Markdown tables.

whichnorm is timed as a whole process on a cold store, the best of up to five runs.
"""
import argparse
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np

import peers
import tables
import timing
from timing import heading, line

EIGHT = ("l0.01", "l0.1", "l0.5", "l1", "l2", "l4", "l10", "linf")
USUAL = ("l0.1", "l0.5", "l1", "l2", "l4", "linf", "cosine")
PRUNABLE = USUAL[1:]  # At small p no box can be skipped, so a million rows take minutes.

# Kind, rows, columns, k and distances.
SHAPES = (
    ("gaussian", 100, 20, 11, USUAL),
    ("gaussian", 1_000_000, 2, 11, PRUNABLE),
    ("clustered", 300_000, 3, 1, PRUNABLE),
    ("heavy-tailed", 100_000, 5, 100, PRUNABLE),
    ("gaussian", 100_000, 8, 11, USUAL),
    ("duplicate-heavy", 50_000, 12, 11, USUAL),
    ("small-integer", 30_000, 16, 11, USUAL),
    ("heavy-tailed", 30_000, 32, 1, USUAL),
    ("binary", 20_000, 64, 11, USUAL),
    ("clustered", 20_000, 128, 11, USUAL),
    ("gaussian", 10_000, 512, 100, USUAL),
    ("sparse", 7_000, 5_000, 11, USUAL),
)
TOO_SHORT = 0.05  # A job that the peer does sooner is judged at ten times the rows.


@dataclass
class Search(timing.Timing):
    searching: float  # The search stage's seconds, storing its lists included.


def whichnorm(command, rows, *flags, **how):
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "rows.npy"), rows)
        while len(runs) < 5 and sum(run.seconds for run in runs) < 1:
            with tempfile.TemporaryDirectory() as cold:
                run = timing.run(cold, command, Path(folder, "rows.npy"), *flags, **how)
                with closing(sqlite3.connect(Path(cold, "results.db"))) as db:
                    (searching,) = db.execute("SELECT total(seconds) FROM stage_runs WHERE stage = 'neighbors'").fetchone()
            runs.append(Search(run.seconds, run.megabytes, searching))
    return min(runs, key=lambda run: run.seconds)


def neighbors(rows, distance, k, **how):
    return whichnorm("neighbors", rows, "--distance", distance, "--k", str(k), "--out", "found.npy", **how)


def sweep(rows, labels, **how):
    """Times compare on the eight norms, which also scores them."""
    flags = ("--label", str(rows.shape[1] + 1), "--distance", ",".join(EIGHT), "--scaling", "zscore", "--k", "11", "--duplicates", "keep")
    return whichnorm("compare", np.column_stack([rows, labels]), *flags, **how)


def real_sets(args):
    sets = {name: tables.real(name, timing.MIRROR) for name in tables.REAL}
    theirs = {(name, d): peers.fastest(sets[name][0], d, 11)[1] for name in sets for d in (*EIGHT, "cosine")}
    heading("Eight norms, z-scored, k = 11", "set", "peers' sum", "search", "ratio", "whole `compare`", "ratio", "AVX2 / AVX-512", "portable ratio", "two cores / one")
    for name, (rows, labels) in sets.items():
        total, ours = sum(theirs[name, d] for d in EIGHT), sweep(rows, labels)
        avx2, portable, alone = (sweep(rows, labels, **how).searching for how in ({"kernels": "avx2"}, {"kernels": "portable"}, {"threads": 1}))
        line(name, f"{total:.1f} s", f"{ours.searching:.3f} s", f"{total / ours.searching:.0f}x", f"{ours.seconds:.3f} s", f"{total / ours.seconds:.0f}x",
             f"{ours.searching / avx2:.0%}", f"{total / portable:.1f}x", f"{alone / ours.searching:.2f}x")
    heading("One distance, k = 11; * marks a peer under 50 ms", "set", *EIGHT, "cosine")
    for name, (rows, _) in sets.items():
        line(name, *(f"{theirs[name, d] / neighbors(rows, d, 11).seconds:.1f}x" + "*" * (theirs[name, d] < TOO_SHORT) for d in (*EIGHT, "cosine")))


def seeded_shapes(args):
    heading("Seeded tables; * marks ten or a hundred times the rows", "data", "shape", "k", *USUAL)
    for kind, count, columns, k, distances in SHAPES:
        ratios = dict.fromkeys(USUAL, "")
        for distance in distances:
            for factor in (1, 10, 100):
                rows = tables.seeded(kind, factor * count, columns, args.seed)
                if (seconds := peers.fastest(rows, distance, k)[1]) >= TOO_SHORT:
                    break
            ratios[distance] = f"{seconds / neighbors(rows, distance, k).seconds:.1f}x" + "*" * (factor > 1)
        line(kind, f"{count:,} x {columns:,}", str(k), *ratios.values())


def large_jobs(args):
    def eight_norms(kind, count, columns):
        return sweep(tables.seeded(kind, count, columns, args.seed), np.arange(count) % 2)

    heading("Jobs with no peer", "job", "time", "memory")
    for job, measure in {
        "130,064 x 50, eight norms": lambda: eight_norms("gaussian", 130_064, 50),
        "7,000 x 5,000, 87% zeros, eight norms": lambda: eight_norms("sparse", 7_000, 5_000),
        "100,000 x 8, p = 0.5": lambda: neighbors(tables.seeded("gaussian", 100_000, 8, args.seed), "l0.5", 11),
        "1,000,000 x 8, p = 0.5": lambda: neighbors(tables.seeded("gaussian", 1_000_000, 8, args.seed), "l0.5", 11),
    }.items():
        run = measure()
        line(job, f"{run.seconds:.1f} s", f"{run.megabytes:.0f} MB")


if __name__ == "__main__":
    suites = {"real": real_sets, "seeded": seeded_shapes, "large": large_jobs}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suites", default=",".join(suites), help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print(f"faiss {peers.faiss.__version__},", ", ".join(f"{name} {version(name)}" for name in ("scikit-learn", "scipy", "numpy")))
    for suite in arguments.suites.split(","):
        suites[suite](arguments)
