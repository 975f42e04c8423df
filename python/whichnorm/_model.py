"""A fitted model in Go, as a Python object that pickles."""

import numpy as np

from ._frame import Frame
from ._library import Array, Call


class Model:
    """Holds the call that fitted it or, after unpickling, its bytes until it first predicts."""

    def __init__(self, source: Call | bytes) -> None:
        self._source = source

    def __reduce__(self) -> tuple[type["Model"], tuple[bytes]]:
        source = self._source
        return Model, (source if isinstance(source, bytes) else Call("save", source, n_jobs=None).reply(),)

    def predict(self, frame: Frame, n_jobs: int | None, classes: int = 0) -> Array:
        """Returns each row's number or class. Given how many classes there are, it returns their shares of the votes."""
        if isinstance(source := self._source, bytes):
            source = self._source = Call("load", source, len(source), n_jobs=n_jobs)
        values = np.empty((frame.rows, classes) if classes else frame.rows)
        frame.send("predict", {}, source, classes > 0, values.ctypes, n_jobs=n_jobs)
        return values
