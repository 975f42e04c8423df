"""Times every study and command as a whole process: on a cold store, and again from the cache."""
import os
import tempfile
from pathlib import Path

import numpy as np

from timing import MIRROR, heading, line, run

STUDIES = ("quick", "norms", "concentration", "exponent", "stylometry", "lorentzian", "reduction")


def twice(folder, title, *arguments):
    cold, cached = run(folder, *arguments), run(folder, *arguments)
    line(title, f"{cold.seconds:.2f} s", f"{cached.seconds:.2f} s", f"{cold.megabytes:.0f} MB")


def write_table(path, cells, classes):
    header = ",".join(f"x{j}" for j in range(cells.shape[1])) + ",kind"
    np.savetxt(path, np.column_stack([cells, classes]), fmt="%.6g", delimiter=",", header=header, comments="")


def labelled(rng, rows, columns):
    classes = rng.integers(3, size=rows)
    return rng.normal(size=(rows, columns)) + 0.3 * rng.normal(size=(3, columns))[classes], classes


def write_texts(folder, rng, texts, words):
    folder.mkdir()
    vocabulary = np.array(["".join(word) for word in rng.choice(list("etaoinshrdlu"), size=(5000, 5))])
    for text in range(texts):
        shares = np.random.default_rng(text // 3).lognormal(0, 0.3, len(vocabulary)) / np.arange(1, len(vocabulary) + 1)
        Path(folder, f"Author{text // 3}_{text}.txt").write_text(" ".join(rng.choice(vocabulary, words, p=shares / shares.sum())))


def studies(folder):
    heading("Studies", "job", "cold", "cached", "memory")
    flags = ["--mirror", MIRROR if "://" in MIRROR else Path(MIRROR).resolve()] if MIRROR else []
    flags += ["--skip", os.environ["SKIP"]] if os.environ.get("SKIP") else []
    for study in STUDIES:
        twice(folder, f"`run {study}`", "run", study, *flags)
    for command in ("status norms", "report norms-tasks", "report claims", "report --out out", "html --out page.html", "verify", "gc --dry-run"):
        twice(folder, f"`{command}`", *command.split(), *(flags if command == "status norms" else []))


def commands(folder):
    heading("Commands on seeded input", "job", "cold", "cached", "memory")
    rng = np.random.default_rng(1)
    for rows, columns in ((1_000, 30), (20_000, 50)):
        write_table(Path(folder, f"{rows}.csv"), *labelled(rng, rows, columns))
        for command in ("compare", "compare --reduce pca:10", "dim", "neighbors --out found.csv", "reduce --method pca --out reduced.csv"):
            twice(folder, f"`{command.split(' --out')[0]}`, {rows:,} x {columns}", *command.split(), f"{rows}.csv", "--label", "kind", "--db", command + ".db")
    write_table(Path(folder, "same.csv"), np.ones((100_000, 10)), rng.integers(2, size=100_000))
    twice(folder, "`compare`, 100,000 identical rows", "compare", "same.csv", "--label", "kind")
    for rows in (300, 3_000):
        write_table(Path(folder, f"{rows}.csv"), *labelled(rng, rows, 20))
        for command in ("classify", "reduce --method mds"):
            twice(folder, f"`{command}`, {rows:,} x 20", *command.split(), f"{rows}.csv", "--label", "kind")
    for sets, methods in ((30, 10), (300, 100)):
        np.savetxt(Path(folder, f"scores{sets}.csv"), rng.random((sets, methods)), delimiter=",", header=",".join(f"m{j}" for j in range(methods)), comments="")
        twice(folder, f"`rank`, {sets} sets x {methods} methods", "rank", f"scores{sets}.csv")
    for texts in (30, 300):
        write_texts(Path(folder, f"texts{texts}"), rng, texts, 50_000)
        twice(folder, f"`attribute`, {texts} texts of 50,000 words", "attribute", f"texts{texts}")


if __name__ == "__main__":
    for suite in (studies, commands):
        with tempfile.TemporaryDirectory() as scratch:
            suite(scratch)
