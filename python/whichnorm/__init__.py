"""Exact nearest neighbours under any norm, and the distance that suits a table."""

from ._dimension import dimension
from ._neighbors import KNeighborsClassifier, KNeighborsRegressor, KNeighborsTransformer, NearestNeighbors

__all__ = [
    "KNeighborsClassifier",
    "KNeighborsRegressor",
    "KNeighborsTransformer",
    "NearestNeighbors",
    "dimension",
]
