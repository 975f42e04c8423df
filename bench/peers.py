"""Times the fastest of faiss, scikit-learn and SciPy at finding each row's k nearest other rows.

Building an index is timed; start-up and loading are not. A slow peer answers a
random sample of the rows, and its time is scaled to all of them.
"""
import time
import warnings
from dataclasses import dataclass

import faiss
import numpy as np
from scipy.spatial import KDTree
from sklearn.neighbors import NearestNeighbors

from timing import THREADS

faiss.omp_set_num_threads(THREADS)
warnings.simplefilter("ignore")  # scikit-learn warns that p < 1 is no metric.


def exponent(distance):
    """Returns p of a name such as l0.5. Cosine ranks as l2 does on rows of length 1."""
    return 2.0 if distance == "cosine" else float(distance[1:])


def unit_rows(rows):
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-300)


def with_faiss(rows, p, k):
    named = {1: faiss.METRIC_L1, 2: faiss.METRIC_L2, np.inf: faiss.METRIC_Linf}
    index = faiss.IndexFlat(rows.shape[1], named.get(p, faiss.METRIC_Lp))
    index.metric_arg = p
    index.add(rows.astype(np.float32))
    return lambda queries: index.search(queries.astype(np.float32), k)


def with_sklearn(rows, p, k):
    return NearestNeighbors(n_neighbors=k, p=p, algorithm="brute", n_jobs=THREADS).fit(rows).kneighbors


def with_tree(rows, p, k):
    tree = KDTree(rows)
    return lambda queries: tree.query(queries, k, p=p, workers=THREADS)


@dataclass
class Peer:
    name: str
    search: object
    building: float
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


def fastest(rows, distance, k, budget=0.5):
    """Returns the best peer's name and seconds. No measurement takes much over budget seconds."""
    p, preparing = exponent(distance), time.perf_counter()
    if distance == "cosine":
        rows = unit_rows(rows)
    preparing = time.perf_counter() - preparing
    builders = {"faiss": with_faiss, "scikit-learn": with_sklearn}
    if p >= 1 and rows.shape[1] <= 200:
        builders["k-d tree"] = with_tree
    peers = []
    for name, build in builders.items():
        start = time.perf_counter()
        search = build(rows, p, k + 1)  # A row finds itself too.
        peers.append(Peer(name, search, preparing + time.perf_counter() - start))

    if p == 2:  # A matrix product reaches its rate only on thousands of queries.
        for peer in peers:
            if peer.name != "k-d tree" and len(rows) <= 100_000:
                peer.answer(rows, 4096)

    # Larger samples run at better rates, so they grow, and peers drop out only when far behind.
    for seconds, margin in ((0, 30), (budget / 16, 4), (budget / 4, 1.5), (budget, 1.2), (budget, 1)):
        for peer in peers:
            peer.answer(rows, max(2 * THREADS, int(seconds / peer.per_query)))
        best = min(peer.total(rows) for peer in peers)
        peers = [peer for peer in peers if peer.total(rows) <= margin * best or peer.queries < 32 and margin > 1.2]
    return peers[0].name, peers[0].total(rows)
