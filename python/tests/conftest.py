"""A table with the untidy parts of real ones, and the command to hold answers against."""

import io
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

Command = Callable[..., tuple[pd.DataFrame, str]]


@pytest.fixture
def visits() -> pd.DataFrame:
    """Its last two columns are a class and a number to predict."""
    random, n = np.random.default_rng(1), 240
    age, dose, colour = random.normal(50, 9, n), random.lognormal(size=n), random.choice(["red", "green", "blue"], n)
    risk = (age - 50) / 9 + 2 * (colour == "red") + random.normal(0, 0.5, n)

    def with_gaps(values: object, dtype: str) -> "pd.Series[float]":
        return pd.Series(values, dtype=dtype).mask(random.random(n) < 0.1)

    return pd.DataFrame({
        "id": np.arange(n) + 1,
        "age": with_gaps(age, "float"),
        "dose": with_gaps(dose.round(2).astype(str), "object").fillna("?"),
        "colour": with_gaps(colour, "category"),
        "ward": with_gaps(random.choice(["north", "south"], n), "string"),
        "children": with_gaps(random.integers(4, size=n), "Int64"),
        "smokes": random.random(n) < 0.3,
        "seen": pd.Timestamp("2020-01-01", tz="UTC") + pd.to_timedelta(random.integers(9000, size=n), unit="h"),
        "grade": np.array(["low", "Middle", "high"])[np.digitize(risk, [0, 1.5])],
        "risk": risk,
    })


@pytest.fixture
def command(tmp_path: Path) -> Command:
    """Runs bin/whichnorm, with each DataFrame saved as CSV. It returns the rows and the notes."""

    def run(*arguments: str | pd.DataFrame) -> tuple[pd.DataFrame, str]:
        words = [str(Path(__file__).parents[2] / "bin" / "whichnorm")]
        for i, argument in enumerate(arguments):
            if isinstance(argument, pd.DataFrame):
                argument.to_csv(tmp_path / f"{i}.csv", index=False)
            words.append(argument if isinstance(argument, str) else f"{i}.csv")
        done = subprocess.run([*words, "--format", "csv"], cwd=tmp_path, text=True, capture_output=True, check=False)
        assert done.returncode == 0, done.stderr
        return pd.read_csv(io.StringIO(done.stdout), float_precision="round_trip"), done.stderr

    return run
