"""Times the fastest of faiss, oneDAL, scikit-learn, SciPy and pykdtree at finding nearest rows.

Building an index is timed; start-up and loading are not. A slow peer answers a
random sample of the queries, and its time is scaled to all of them.
"""
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import faiss
import numpy as np
import pykdtree.kdtree
import sklearnex.neighbors
from scipy.spatial import KDTree
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits

from timing import THREADS

Search = Callable[[np.ndarray], object]

threadpool_limits(THREADS)
faiss.omp_set_num_threads(THREADS)
warnings.simplefilter("ignore")  # scikit-learn warns that p < 1 is no metric.


def exponent(distance):
    """Returns p of a name such as l0.5. Cosine ranks as l2 does on rows of length 1."""
    return 2.0 if distance == "cosine" else float(distance[1:])


def unit_rows(rows):
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-300)


def single(rows: np.ndarray) -> np.ndarray:
    return rows.astype(np.float32, copy=False)


def with_faiss(rows, p, k):
    named = {1: faiss.METRIC_L1, 2: faiss.METRIC_L2, np.inf: faiss.METRIC_Linf}
    index = faiss.IndexFlat(rows.shape[1], named.get(p, faiss.METRIC_Lp))
    index.metric_arg = p
    index.add(single(rows))
    return lambda queries: index.search(single(queries), k)


def with_sklearn(rows, p, k):
    return NearestNeighbors(n_neighbors=k, p=p, algorithm="brute", n_jobs=THREADS).fit(rows).kneighbors


def with_onedal(rows: np.ndarray, p: float, k: int) -> Search:
    index = sklearnex.neighbors.NearestNeighbors(n_neighbors=k, p=p, algorithm="brute", n_jobs=THREADS).fit(single(rows))
    return lambda queries: index.kneighbors(single(queries))


def with_tree(rows, p, k):
    tree = KDTree(rows)
    return lambda queries: tree.query(queries, k, p=p, workers=THREADS)


def with_pykdtree(rows: np.ndarray, _: float, k: int) -> Search:
    tree = pykdtree.kdtree.KDTree(single(rows))
    return lambda queries: tree.query(single(queries), k)


@dataclass
class Peer:
    name: str
    search: Search
    building: float
    multiplies: bool  # It finds distances by a matrix product, which reaches its rate only on many queries.
    per_query: float = np.inf
    queries: int = 0

    def answer(self, rows, count):
        """Times count queries, and keeps the best rate so far."""
        self.queries = min(count, len(rows))
        sample = rows[np.sort(np.random.default_rng(0).permutation(len(rows))[: self.queries])]
        start = time.perf_counter()
        self.search(sample)
        self.per_query = min(self.per_query, (time.perf_counter() - start) / self.queries)

    def total(self, rows):
        return self.building + self.per_query * len(rows)


def build(rows: np.ndarray, distance: str, k: int, tree_columns: int = 200) -> list[Peer]:
    """Returns the peers that serve a distance, each with its index of the rows."""
    p, columns = exponent(distance), rows.shape[1]
    builders = {"faiss": with_faiss, "scikit-learn": with_sklearn}
    if p in (1, 2):
        builders["oneDAL"] = with_onedal
    if p >= 1 and columns <= tree_columns:
        builders["SciPy tree"] = with_tree
    if p == 2 and columns <= 30:
        builders["pykdtree"] = with_pykdtree
    peers = []
    for name, builder in builders.items():
        start = time.perf_counter()
        search = builder(rows, p, k)
        peers.append(Peer(name, search, time.perf_counter() - start, p == 2 and "tree" not in name))
    return peers


def race(peers: list[Peer], queries: np.ndarray, shape: tuple[int, ...], budget: float = 0.5) -> tuple[str, float]:
    """Returns the best peer's name and seconds on known rows of a shape. A sample takes about budget seconds."""
    for peer in peers:
        peer.per_query = np.inf
        if peer.multiplies:
            peer.answer(queries, min(4096, 1 + int(6e10 / shape[0] / (shape[1] + 100))))

    # Larger samples run at better rates, so they grow, and peers drop out only when far behind.
    for seconds, margin in ((0, 30), (budget / 16, 4), (budget / 4, 1.5), (budget, 1.2), (budget, 1)):
        for peer in peers:
            peer.answer(queries, max(2 * THREADS, int(seconds / peer.per_query)))
        best = min(peer.total(queries) for peer in peers)
        peers = [peer for peer in peers if peer.total(queries) <= margin * best or peer.queries < 32 and margin > 1.2]
    return peers[0].name, peers[0].total(queries)


def fastest(rows: np.ndarray, distance: str, k: int) -> tuple[str, float]:
    """Is race for the k nearest other rows of every row."""
    start = time.perf_counter()
    if distance == "cosine":
        rows = unit_rows(rows)
    preparing = time.perf_counter() - start
    name, seconds = race(build(rows, distance, k + 1), rows, rows.shape)  # A row finds itself too.
    return name, preparing + seconds
