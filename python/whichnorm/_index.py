"""An index in Go, as a Python object that pickles."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from sklearn.utils import assert_all_finite

from ._library import Array, Call, Matrix, Rows


@contextmanager
def _naming_bad_cells(rows: Rows | None) -> Iterator[None]:
    """Go checks the cells as it reads them. Where one is bad, scikit-learn words the error."""
    try:
        yield
    except ValueError:
        if rows is not None:
            assert_all_finite(rows, input_name="X")
        raise


class Index:
    """Borrows its rows. A copy, or one that was unpickled, is built again when first searched."""

    def __init__(self, rows: Rows, distance: str) -> None:
        self.rows, self._distance = rows, distance
        self._built: Call | None = None

    def __reduce__(self) -> tuple[type["Index"], tuple[Rows, str]]:
        return Index, (self.rows, self._distance)

    def build(self, n_jobs: int | None) -> Call:
        if self._built is None:
            with _naming_bad_cells(self.rows):
                self._built = Call("index", Matrix(self.rows), self._distance.encode(), n_jobs=n_jobs)
        return self._built

    def nearest(self, queries: Rows | None, k: int, n_jobs: int | None) -> tuple[Array, Array]:
        """Returns distances and indices. Without queries, each row looks for the other rows."""
        count = (self.rows if queries is None else queries).shape[0]
        distances, indices = np.empty((count, k)), np.empty((count, k), np.intp)
        lent = None if queries is None else Matrix(queries)
        with _naming_bad_cells(queries):
            Call("search", self.build(n_jobs), lent, count, k, distances.ctypes, indices.ctypes, n_jobs=n_jobs)
        return distances, indices
