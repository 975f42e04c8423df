"""Estimators that choose their own distance, scaling and k."""

import json
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, assert_all_finite, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ._comparison import Comparison
from ._frame import Columns, Frame, Table, listed
from ._library import Array, Call
from ._model import Model

_ALL_ROWS = 2**31 - 1  # whichnorm.AllRows in Go.


class _Auto(BaseEstimator):
    """The parameters are the flags of `whichnorm compare`, with scoring for --score."""

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **{name: [str, "array-like", None] for name in ("distance", "scaling", "votes", "learn")},
        **{name: [str, None] for name in ("scoring", "grid", "baseline", "duplicates", "case")},
        "p": [Real, "array-like", None],
        "k": [Integral, "array-like", None],
        "rows": [Integral, str, None],
        "seed": [Integral],
        "n_jobs": [Integral, None],
    }

    def __init__(
        self, *, scoring: str | None = None, p: float | Sequence[float] | None = None,
        distance: str | Sequence[str] | None = None, scaling: str | Sequence[str] | None = None,
        k: int | Sequence[int] | None = None, votes: str | Sequence[str] | None = None,
        learn: str | Sequence[str] | None = None, grid: str | None = None, baseline: str | None = None,
        rows: int | str | None = None, duplicates: str | None = None, time: str | int | None = None,
        drop: Columns = None, keep: Columns = None, categorical: Columns = None, case: str | None = None,
        seed: int = 1, n_jobs: int | None = None,
    ) -> None:
        self.scoring, self.p, self.distance, self.scaling, self.k = scoring, p, distance, scaling, k
        self.votes, self.learn, self.grid, self.baseline, self.rows = votes, learn, grid, baseline, rows
        self.duplicates, self.time, self.drop, self.keep, self.categorical = duplicates, time, drop, keep, categorical
        self.case, self.seed, self.n_jobs = case, seed, n_jobs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def fit(self, X: Table, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Runs `compare` and fits its best setting. Rows of one group never vote for each other in it."""
        frame, labels = Frame(X, least_rows=2), _column("y", y)
        if labels.isna().any():
            raise ValueError("y contains NaN; leave those rows out, as whichnorm.compare does")
        if is_classifier := isinstance(self, ClassifierMixin):
            assert_all_finite(labels.to_numpy(), input_name="y")
            check_classification_targets(labels.to_numpy())
        return self._keep(frame, labels, self._compare(frame, labels, groups, classes=is_classifier))

    def _compare(self, frame: Frame, y: "pd.Series[Any]", groups: ArrayLike | None, classes: bool | None) -> Call:
        """Where classes is None, Go tells classes from a measurement."""
        self._validate_params()
        for name, holds, allowed in (
            ("grid", self.grid in (None, "norms"), "'norms'"),
            ("rows", self.rows == "all" or not isinstance(self.rows, str), "a number or 'all'"),
            ("k", all(isinstance(k, Integral) for k in listed(self.k)), "whole numbers"),
            ("seed", self.seed > 0, "a positive number"),
        ):
            if not holds:
                raise ValueError(f"{name} takes {allowed}, not {getattr(self, name)!r}")
        choices = frame.choices(self.drop, self.keep, self.categorical, self.case)
        choices["Time"] = None if self.time is None else frame.named(self.time)[0]
        label = frame.add("y", y.astype("category") if classes else y)
        choices["Target" if classes is False else "Label"] = label
        if classes:
            choices["Categorical"].append(label)
        if groups is not None:
            choices["Group"] = frame.add("groups", _column("groups", groups).astype("category"))
        options = {
            "Metrics": [f"l{p}" for p in listed(self.p)] + listed(self.distance), "Scalings": listed(self.scaling),
            "Ks": listed(self.k), "Votes": listed(self.votes), "Learners": listed(self.learn), "Grid": self.grid is not None,
            "Score": self.scoring, "Baseline": self.baseline, "Rows": _ALL_ROWS if self.rows == "all" else self.rows,
            "Duplicates": self.duplicates, "Seed": self.seed,
        }
        return frame.send("compare", {"Choices": choices, "Options": options, "MayBeTarget": classes is None}, n_jobs=self.n_jobs)

    def _keep(self, frame: Frame, y: "pd.Series[Any]", compared: Call) -> Self:
        validate_data(self, frame.table, skip_check_array=True)
        self._names = frame.names[: self.n_features_in_]
        self._model, self._reply = Model(compared), json.loads(compared.reply())
        if class_rows := self._reply["ClassRows"]:
            self.classes_ = np.unique(y.dropna().to_numpy())
            self._places = np.searchsorted(self.classes_, y.iloc[class_rows].to_numpy())  # Of Go's classes among ours.
        return self

    def _predict(self, X: Table, shares: bool = False) -> Array:
        check_is_fitted(self)
        frame = Frame(X)
        validate_data(self, frame.table, skip_check_array=True, reset=False)
        frame.names = self._names
        return self._model.predict(frame, self.n_jobs, len(self._places) if shares else 0)

    @property
    def comparison_(self) -> Comparison:
        """What `fit` found."""
        check_is_fitted(self)
        return Comparison(self._reply, self)  # Kept here, it would make a cycle that delays freeing the model.


class AutoKNeighborsClassifier(ClassifierMixin, _Auto):
    """Classifies by the neighbours that `whichnorm.compare` finds best, with its parameters."""

    def predict(self, X: Table) -> Array:
        """Returns each row's class. Of classes with equal votes it takes the commonest."""
        found = self._predict(X).astype(np.intp)
        return np.asarray(self.classes_[self._places[found]])

    def predict_proba(self, X: Table) -> Array:
        """Returns each class's share of each row's votes, in the order of classes_."""
        shares = self._predict(X, shares=True)
        probabilities = np.zeros((len(shares), len(self.classes_)))
        probabilities[:, self._places] = shares
        return probabilities


class AutoKNeighborsRegressor(RegressorMixin, _Auto):
    """Averages the neighbours that `whichnorm.compare` finds best, with its parameters."""

    def predict(self, X: Table) -> Array:
        return self._predict(X)


def compare(X: Table, y: ArrayLike, groups: ArrayLike | None = None, **parameters: Any) -> Comparison:
    """Finds the distance, scaling and k that best predict y, and tests whether the gain is real.

    X may have categories and missing cells, and rows without a y are left out. Rows of one group
    never vote for each other. y is a number to predict if it has fractions, or too many values
    for classes; a scoring such as "r2" or "accuracy" settles that.

    The parameters are the flags of `whichnorm compare`: scoring (for --score), p, distance, scaling,
    k, votes, learn, grid, baseline, rows, duplicates, time, drop, keep, categorical, case, seed and n_jobs.
    """
    frame, labels, asked = Frame(X, least_rows=2), _column("y", y), _Auto(**parameters)
    classes: bool | None
    if asked.scoring is not None:
        classes = asked.scoring not in ("r2", "mae")
    elif labels.dtype.kind not in "iuf":
        classes = True
    else:
        classes = False if (labels % 1).any() else None
    compared = asked._compare(frame, labels, groups, classes)
    kind = AutoKNeighborsClassifier if json.loads(compared.reply())["ClassRows"] else AutoKNeighborsRegressor
    return kind(**parameters)._keep(frame, labels, compared).comparison_


def _column(name: str, values: ArrayLike | None) -> "pd.Series[Any]":
    if values is None:
        raise ValueError(f"a comparison requires {name} to be passed, but the target {name} is None")
    if isinstance(values, pd.Series | pd.Categorical):
        return pd.Series(values).infer_objects()
    return pd.Series(column_or_1d(values, warn=True)).infer_objects()
