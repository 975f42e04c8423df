"""Exact nearest neighbours under any norm, and the distance that suits a table."""

from ._auto import AutoKNeighborsClassifier, AutoKNeighborsRegressor, compare
from ._comparison import Comparison
from ._dimension import dimension
from ._neighbors import KNeighborsClassifier, KNeighborsRegressor, KNeighborsTransformer, NearestNeighbors

__all__ = [
    "AutoKNeighborsClassifier",
    "AutoKNeighborsRegressor",
    "Comparison",
    "KNeighborsClassifier",
    "KNeighborsRegressor",
    "KNeighborsTransformer",
    "NearestNeighbors",
    "compare",
    "dimension",
]
