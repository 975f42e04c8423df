"""scikit-learn's neighbour estimators, with the search replaced.

Each inherits its parameters, its votes and its graphs, so those cannot differ.
"""

import warnings
from numbers import Integral
from typing import Any, ClassVar, Self, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn import neighbors
from sklearn.base import BaseEstimator, is_classifier, is_regressor
from sklearn.exceptions import DataConversionWarning
from sklearn.utils import check_array, check_consistent_length
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ._index import Index
from ._library import Array, Rows

_NORMS = {1.0: "manhattan", 2.0: "euclidean", np.inf: "chebyshev"}
_SYNONYMS = {"cityblock": "manhattan", "infinity": "chebyshev", "sqeuclidean": "euclidean"}
_FLOATS = (np.float64, np.float32)


class _Search(BaseEstimator):
    """Replaces the two methods through which scikit-learn's estimators reach their index."""

    # scikit-learn searches by itself only where this is the name of one of its algorithms.
    _fit_method: str
    classes_: Any
    _parameter_constraints: ClassVar[dict[str, list[Any]]]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._parameter_constraints = {**cls._parameter_constraints, "metric": [str]}  # Go knows the names.

    @property
    def _fit_X(self) -> Rows:
        return self._index.rows

    def _fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        distance = self._choose_distance()
        rows = self._rows(X, reset=True)
        if is_classifier(self) or is_regressor(self):
            self._keep_targets(rows, y)
        index = Index(rows, distance)
        index.build(self.n_jobs)
        self._index, self._fit_method, self.n_samples_fit_ = index, "whichnorm", rows.shape[0]
        return self

    def _choose_distance(self) -> str:
        """Sets scikit-learn's account of the metric, and returns its name in Go."""
        options = dict(self.metric_params or {})
        p = options.pop("p", self.p)
        for name, value in options.items():
            if value is not None:
                raise ValueError(f"whichnorm lacks metric_params[{name!r}]; scale the columns first, or use scikit-learn")
        self.effective_metric_params_: dict[str, float | None] = {}
        if self.metric not in ("minkowski", "p"):
            self.effective_metric_ = self.metric
            return str(_SYNONYMS.get(self.metric, self.metric))
        if p is None:
            raise ValueError("metric='minkowski' needs a number for p")
        self.effective_metric_ = _NORMS.get(p, "minkowski")
        if p not in _NORMS:
            self.effective_metric_params_ = {"p": p, "w": None}
        return f"l{float(p)}"

    def _rows(self, X: Any, reset: bool) -> Rows:
        """Returns X in a type that Go takes, which for most arrays is X itself."""
        ready = type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype in (*_FLOATS, np.uint8)
        if ready and not hasattr(self, "feature_names_in_"):  # validate_data would take longer than a small search.
            if reset:
                self.n_features_in_ = X.shape[1]
            if X.shape[1] == self.n_features_in_:
                return cast(Array, X)
        return validate_data(
            self, X, reset=reset, skip_check_array=ready, dtype=_FLOATS, order="C", accept_sparse="csr", ensure_all_finite=False
        )

    def _keep_targets(self, rows: Rows, y: ArrayLike | None) -> None:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        targets = check_array(y, ensure_2d=False, dtype=None, input_name="y", estimator=self)
        check_consistent_length(rows, targets)
        if is_regressor(self):
            self._y = targets
            return
        if targets.shape[1:] == (1,):
            warnings.warn("A column-vector y was passed when a 1d array was expected.", DataConversionWarning, stacklevel=5)
            targets = targets.ravel()
        check_classification_targets(targets)
        self.outputs_2d_ = targets.ndim == 2
        classes, codes = zip(*(np.unique(output, return_inverse=True) for output in np.atleast_2d(targets.T)))
        self.classes_, self._y = (list(classes), np.column_stack(codes)) if self.outputs_2d_ else (classes[0], codes[0])

    def _nearest(self, queries: Rows | None, k: int) -> tuple[Array, Array]:
        distances, indices = self._index.nearest(queries, k, self.n_jobs)
        return distances**2 if self.effective_metric_ == "sqeuclidean" else distances, indices

    def kneighbors(
        self, X: ArrayLike | None = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        """Returns the distances to each row's nearest fitted rows, and their indices.

        Without X, each fitted row looks for the others. Equally near rows come in their order.
        """
        check_is_fitted(self, "_index")
        k = self.n_neighbors if n_neighbors is None else n_neighbors
        if not isinstance(k, Integral):
            raise TypeError(f"n_neighbors does not take {type(k)} value, enter integer value")
        if int(k) < 1:
            raise ValueError(f"Expected n_neighbors > 0. Got {k}")
        queries = None if X is None else self._rows(X, reset=False)
        if int(k) + (X is None) > self.n_samples_fit_:
            raise ValueError(
                f"Expected n_neighbors {'<' if X is None else '<='} n_samples_fit, "
                f"but n_neighbors = {k}, n_samples_fit = {self.n_samples_fit_}"
            )
        distances, indices = self._nearest(queries, int(k))
        return (distances, indices) if return_distance else indices


class NearestNeighbors(_Search, neighbors.NearestNeighbors):
    """Finds exact neighbours, with the parameters of sklearn.neighbors.NearestNeighbors."""

    def radius_neighbors(
        self, X: ArrayLike | None = None, radius: ArrayLike | None = None,
        return_distance: bool = True, sort_results: bool = False,
    ) -> Any:
        """Returns, for each row, the distances to the fitted rows within a radius, and their indices.

        The nearest always come first.
        """
        check_is_fitted(self, "_index")
        queries = self._fit_X if X is None else self._rows(X, reset=False)
        count = queries.shape[0]
        radii = np.broadcast_to(self.radius if radius is None else radius, count)
        distances, indices = np.empty(count, object), np.empty(count, object)
        # A query asks for more neighbours until the last one lies outside.
        waiting, k = np.arange(count), 8
        while len(waiting):
            k = min(4 * k, self.n_samples_fit_)
            found, rows = self._nearest(queries[waiting], k)
            counts = (found <= radii[waiting, None]).sum(axis=1)
            complete = (counts < k) | (k == self.n_samples_fit_)
            for query, far, near, inside in zip(waiting[complete].tolist(), found[complete], rows[complete], counts[complete].tolist()):
                kept = slice(inside) if X is not None else np.flatnonzero(near[:inside] != query)
                distances[query], indices[query] = far[kept].copy(), near[kept].copy()
            waiting = waiting[~complete]
        return (distances, indices) if return_distance else indices


class KNeighborsClassifier(_Search, neighbors.KNeighborsClassifier):
    """Lets exact neighbours vote, with the parameters of sklearn.neighbors.KNeighborsClassifier."""


class KNeighborsRegressor(_Search, neighbors.KNeighborsRegressor):
    """Averages exact neighbours, with the parameters of sklearn.neighbors.KNeighborsRegressor."""


class KNeighborsTransformer(_Search, neighbors.KNeighborsTransformer):
    """Builds the graph of exact neighbours, with the parameters of sklearn.neighbors.KNeighborsTransformer."""
