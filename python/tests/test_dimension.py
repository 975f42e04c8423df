import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_equal

import whichnorm
from conftest import Command


def test_a_frame_gets_the_commands_values(visits: pd.DataFrame, command: Command) -> None:
    want, _ = command("dim", visits, "--drop", "grade")
    with pytest.warns(UserWarning, match=r"left out: id \(.*seen \(date or time\)"):
        got = whichnorm.dimension(visits, drop="grade")
    assert_equal(got, dict(zip(want["estimator"], want["value"])))


@pytest.mark.filterwarnings("error")
def test_a_plane_in_an_array() -> None:
    random = np.random.default_rng(1)
    rows = random.random((2000, 2)) @ random.normal(size=(2, 9))
    found = whichnorm.dimension(np.column_stack([random.random(2000), rows]), drop=0)
    assert (found["attributes"], round(found["twonn"]), round(found["mle"])) == (9, 2, 2)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (pd.DataFrame({"a": [1, np.inf, 2.5]}), r'row 2, column 1 \(a\).* is infinite.*drop="a"'),
        (pd.DataFrame({"a": [[1], [2]]}), "column a"),
        (pd.DataFrame({"a": [1j, 2]}), "complex"),
        (pd.DataFrame({"a": []}), "0 rows"),
        (np.ones(3), "2D"),
    ],
)
def test_bad_tables(table: pd.DataFrame, cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        whichnorm.dimension(table)
