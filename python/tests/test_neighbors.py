"""The four plain estimators, with scikit-learn's own as the oracle."""

import pickle
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import neighbors
from sklearn.cluster import DBSCAN
from sklearn.manifold import TSNE, Isomap
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import whichnorm
from whichnorm._library import Matrix

pytestmark = pytest.mark.filterwarnings("ignore:Mind that for 0 < p < 1")

random = np.random.default_rng(1)
X, QUERIES = random.normal(size=(300, 7)), random.normal(size=(40, 7))
NAMES = ["NearestNeighbors", "KNeighborsClassifier", "KNeighborsRegressor", "KNeighborsTransformer"]


def both(name: str, **parameters: Any) -> tuple[Any, Any]:
    return getattr(whichnorm, name)(**parameters), getattr(neighbors, name)(**parameters)


def assert_same_neighbors(got: Any, want: Any, tolerance: float = 1e-9) -> None:
    assert_array_equal(got[1], want[1], strict=True)
    assert_allclose(got[0], want[0], rtol=tolerance)


@parametrize_with_checks([getattr(whichnorm, name)() for name in NAMES])
def test_scikit_learns_checks(estimator: Any, check: Callable[[Any], None]) -> None:
    check(estimator)


@pytest.mark.parametrize(
    "parameters",
    [{"p": p} for p in (0.3, 1, 2, 3.5, np.inf)]
    + [{"metric": name} for name in ("cosine", "cityblock", "l1", "l2", "sqeuclidean", "chebyshev", "infinity")]
    + [{"p": None, "metric_params": {"p": 3}}, {"algorithm": "kd_tree", "leaf_size": 5, "n_jobs": -1}, {"n_neighbors": 299}],
    ids=str,
)
def test_neighbors_are_scikit_learns(parameters: dict[str, Any]) -> None:
    ours, theirs = (model.fit(X) for model in both("NearestNeighbors", **parameters))
    assert (ours.effective_metric_, ours.effective_metric_params_) == (theirs.effective_metric_, theirs.effective_metric_params_)
    for queries in (QUERIES, None):
        assert_same_neighbors(ours.kneighbors(queries), theirs.kneighbors(queries))


@pytest.mark.parametrize(
    "form",
    [
        np.float32, np.asfortranarray, np.ndarray.tolist, pd.DataFrame, sparse.csr_matrix, sparse.coo_array,
        lambda x: x.astype(">f8"), lambda x: np.repeat(x, 2, axis=1)[:, ::2], lambda x: (x * 1e6).astype(int),
        lambda x: np.frombuffer(b"." + x.tobytes(), offset=1).reshape(x.shape),
    ],
)
def test_every_form_of_array(form: Callable[[Any], Any]) -> None:
    ours, theirs = (model.fit(form(X)).kneighbors(form(QUERIES)) for model in both("NearestNeighbors", p=1))
    assert_same_neighbors(ours, theirs, tolerance=1e-6)


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.uint8])
def test_contiguous_arrays_are_not_copied(dtype: type) -> None:
    rows = (20 * X + 128).astype(dtype)
    assert Matrix(whichnorm.NearestNeighbors().fit(rows)._fit_X).cells == rows.ctypes.data
    ours, theirs = (model.fit(rows).kneighbors(20 * QUERIES + 128) for model in both("NearestNeighbors"))
    assert_same_neighbors(ours, theirs, tolerance=1e-6)


@pytest.mark.parametrize("metric", ["cosine", "euclidean", "manhattan"])
def test_sparse_rows_are_never_written_out(metric: str) -> None:
    words = sparse.random(3000, 300, 0.1, "csr", random_state=1)
    rows = sparse.hstack([words, sparse.csr_matrix((3000, 2_000_000))], "csr")  # 48 GB if dense.
    ours, theirs = both("NearestNeighbors", metric=metric)
    assert_same_neighbors(ours.fit(rows[50:]).kneighbors(rows[:50]), theirs.fit(words[50:]).kneighbors(words[:50]))


@pytest.mark.parametrize("metric", ["correlation", "braycurtis", "jaccard"])
def test_scipys_distances(metric: str) -> None:
    rows = np.abs(X) > 0.5 if metric == "jaccard" else np.abs(X)
    ours, theirs = (model.fit(rows[40:]).kneighbors(rows[:40]) for model in both("NearestNeighbors", metric=metric))
    assert_allclose(ours[0], theirs[0])


def test_sparse_and_dense_rows_mix() -> None:
    want = neighbors.NearestNeighbors().fit(X).kneighbors(QUERIES)
    assert_same_neighbors(whichnorm.NearestNeighbors().fit(sparse.csr_array(X)).kneighbors(QUERIES), want)
    assert_same_neighbors(whichnorm.NearestNeighbors().fit(X).kneighbors(sparse.csr_array(QUERIES)), want)


@pytest.mark.parametrize("radius", [0, 2, 3.5, 100])
@pytest.mark.parametrize("queries", [QUERIES, None])
def test_radius_neighbors(radius: float, queries: Any) -> None:
    ours, theirs = (
        model.fit(X).radius_neighbors_graph(queries, mode="distance") for model in both("NearestNeighbors", radius=radius)
    )
    assert_allclose(ours.toarray(), theirs.toarray())


@pytest.mark.parametrize("weights", ["uniform", "distance", lambda d: np.exp(-d)])
@pytest.mark.parametrize("outputs", [0, slice(2)])
def test_votes_are_scikit_learns(weights: Any, outputs: Any) -> None:
    numbers = X[:, outputs]
    classes = np.array(["low", "middle", "high"])[np.digitize(numbers, [-0.5, 0.5])]
    ours, theirs = (model.fit(X, classes) for model in both("KNeighborsClassifier", weights=weights))
    assert_array_equal(ours.predict(QUERIES), theirs.predict(QUERIES))
    assert_allclose(ours.predict_proba(QUERIES), theirs.predict_proba(QUERIES))
    ours, theirs = (model.fit(X, numbers) for model in both("KNeighborsRegressor", weights=weights))
    assert_allclose(ours.predict(QUERIES), theirs.predict(QUERIES))


@pytest.mark.parametrize(
    "consumer",
    [
        DBSCAN(eps=1.6, metric="precomputed"),
        Isomap(n_neighbors=8, metric="precomputed", eigen_solver="dense"),
        TSNE(perplexity=5, metric="precomputed", init="random", random_state=0, max_iter=250),
    ],
    ids=lambda consumer: type(consumer).__name__,
)
def test_the_graph_feeds(consumer: Any) -> None:
    pipelines = [make_pipeline(graph, consumer) for graph in both("KNeighborsTransformer", n_neighbors=20)]
    ours, theirs = (p.fit_predict(X[:120]) if isinstance(consumer, DBSCAN) else p.fit_transform(X[:120]) for p in pipelines)
    assert_allclose(ours, theirs, atol=1e-6)


def test_a_pickle_holds_the_rows_once() -> None:
    model = whichnorm.NearestNeighbors(p=0.5).fit(X)
    saved = pickle.dumps(model)
    assert len(saved) < 1.1 * X.nbytes
    assert_same_neighbors(pickle.loads(saved).kneighbors(QUERIES), model.kneighbors(QUERIES), tolerance=0)


@pytest.mark.parametrize(
    ("parameters", "named"),
    [
        ({"metric": "precomputed"}, "precomputed"),
        ({"metric": "haversine"}, "haversine"),
        ({"metric": lambda a, b: 0}, "metric"),
        ({"metric_params": {"w": np.ones(7)}}, "'w'"),
        ({"p": 1e-9}, "p = "),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_what_is_lacking_is_named(parameters: dict[str, Any], named: str) -> None:
    with pytest.raises(ValueError, match=named):
        whichnorm.NearestNeighbors(**parameters).fit(X)


@pytest.mark.parametrize(
    ("queries", "k", "cause"),
    [(QUERIES[:, :3], 1, "3 features"), (QUERIES * np.nan, 1, "NaN"), (QUERIES[:0], 1, "0 sample"), (QUERIES, 301, "301"),
     (None, 300, "300"), (QUERIES, 0, "n_neighbors > 0"), (QUERIES[0], 1, "2D")],
)
def test_bad_queries(queries: Any, k: int, cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        whichnorm.NearestNeighbors().fit(X).kneighbors(queries, k)
