"""Hands a table to Go as it is. Go decides what its columns are for, and encodes them."""

import json
import operator
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils import check_array

from ._library import Array, Call, Matrix

Table: TypeAlias = pd.DataFrame | ArrayLike
Columns: TypeAlias = str | int | Iterable[Hashable] | None

_NUMBERS = {"boolean", "decimal", "floating", "integer", "mixed-integer-float"}  # As pandas names what cells hold.


def listed(value: Any) -> list[Any]:
    """Lets a user give one value in place of a list."""
    if value is None:
        return []
    return [value] if isinstance(value, str) or not np.iterable(value) else list(value)


class Frame:
    """The columns of X, and any that are added. Those of an array are named x0, x1, and so on."""

    def __init__(self, X: Table, least_rows: int = 1) -> None:
        self._bare = not isinstance(X, pd.DataFrame)
        self.table: Table = X  # One whose shape can be read.
        self._sparse: sparse.csr_array | None = None  # A row for each column.
        if not isinstance(X, pd.DataFrame):
            self.table = array = check_array(
                X, accept_sparse="csc", ensure_all_finite="allow-nan", ensure_min_samples=least_rows, input_name="X"
            )
            if sparse.issparse(array):
                self._sparse = sparse.csr_array(array.T, dtype=float)
            X = pd.DataFrame(array, copy=False) if self._sparse is None else pd.DataFrame(index=range(array.shape[0]))
        elif X.empty:
            raise ValueError(f"X has {X.shape[0]} rows and {X.shape[1]} columns, so there is nothing to measure")
        self.rows, self._labels = len(X), list(X.columns if self._sparse is None else range(self._sparse.shape[0]))
        self.names = [f"x{label}" if self._bare else str(label) for label in self._labels]
        self._series: list[pd.Series[Any]] = [series for _, series in X.items()]

    def add(self, name: str, series: "pd.Series[Any]") -> str:
        """Appends a column, and returns a name that it alone has."""
        if len(series) != self.rows:
            raise ValueError(f"X has {self.rows} rows and {name} has {len(series)}")
        while name in map(str.strip, self.names):
            name += "_"
        self.names.append(name)
        self._series.append(series)
        return name

    def named(self, columns: Columns) -> list[str]:
        return [self.names[self._labels.index(c)] if c in self._labels else str(c) for c in listed(columns)]

    def choices(self, drop: Columns, keep: Columns, categorical: Columns, case: str | None) -> dict[str, Any]:
        """Returns the fields of intake.Options that every function takes."""
        return {"Drop": self.named(drop), "Keep": self.named(keep), "Categorical": self.named(categorical), "Case": case}

    def send(self, function: str, request: Mapping[str, object], *arguments: object, n_jobs: int | None) -> Call:
        """Calls a function of the library. The keys of request are those of its type in Go."""
        cells, first = np.empty((len(self._series), self.rows)), len(self.names) - len(self._series)
        columns: list[dict[str, object]] = [{"Name": name} for name in self.names[:first]]
        for j, (name, series) in enumerate(zip(self.names[first:], self._series)):
            cells[j], levels = _cells(name, series)
            columns.append({"Name": name, "Levels": levels, "Categories": isinstance(series.dtype, pd.CategoricalDtype)})
        text = json.dumps({"Columns": columns, "Bare": self._bare, "Sparse": first, **request}, default=operator.index)
        lent = cells if self._sparse is None else sparse.vstack([self._sparse, sparse.csr_array(cells)], format="csr")
        call = Call(function, Matrix(lent), text.encode(), *arguments, n_jobs=n_jobs)
        del call.arguments  # Go has copied what it keeps.
        return call


def _cells(name: str, series: "pd.Series[Any]") -> tuple[Array, list[str] | None]:
    """Returns a column's numbers, or its texts as indices into the different ones."""
    kind = pd.api.types.infer_dtype(series)
    if kind == "complex":
        raise ValueError(f"the column {name} holds complex numbers; give their real and imaginary parts a column each")
    if kind in _NUMBERS:
        return series.to_numpy(float, na_value=np.nan), None
    if kind.startswith("timedelta"):
        return pd.to_timedelta(series).dt.total_seconds().to_numpy(float, na_value=np.nan), None
    try:
        codes, levels = pd.factorize(series)
    except TypeError as error:
        raise ValueError(f"the column {name} holds neither numbers nor categories: {error}") from None
    return np.where(codes < 0, np.nan, codes), [str(level) for level in levels]
