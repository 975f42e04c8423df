"""Calls into the Go library, whose side of this interface is cmd/libwhichnorm."""

import ctypes
import os
import sys
import threading
import weakref
from ctypes import POINTER, c_bool, c_char_p, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import NDArray
from scipy.sparse import csr_array

Array: TypeAlias = NDArray[Any]
Rows: TypeAlias = Array | csr_array


class Matrix(ctypes.Structure):
    """Lends Go an array of float64, float32 or uint8, or a CSR matrix of floats."""

    _fields_ = (
        ("rows", c_int64), ("columns", c_int64), ("count", c_int64), ("cell_size", c_int64),
        ("cells", c_void_p), ("indptr", c_void_p), ("indices", c_void_p),
    )

    def __init__(self, rows: Rows) -> None:
        if isinstance(rows, np.ndarray):
            arrays = [rows]
        else:
            arrays = [rows.data, rows.indptr.astype(np.int64), rows.indices.astype(np.int64)]
            if (len(rows.indptr), len(rows.indices)) != (rows.shape[0] + 1, len(rows.data)):
                raise ValueError("the sparse matrix is damaged: its indptr, indices and data do not fit together")
        self._lent = [np.require(array, requirements=["C", "A"]) for array in arrays]
        super().__init__(*rows.shape, arrays[0].size, arrays[0].itemsize, *(array.ctypes.data for array in self._lent))


_HANDLE = c_size_t
_SIGNATURES: dict[str, tuple[Any, ...]] = {  # The result, and then the arguments.
    "new_call": (_HANDLE, c_int64),
    "wait": (c_int64, _HANDLE),
    "reply": (c_int64, _HANDLE, c_void_p, c_int64),
    "cancel": (None, _HANDLE),
    "free": (None, _HANDLE),
    "index": (None, _HANDLE, POINTER(Matrix), c_char_p),
    "search": (None, _HANDLE, _HANDLE, POINTER(Matrix), c_int64, c_int64, c_void_p, c_void_p),
    "dimension": (None, _HANDLE, POINTER(Matrix), c_char_p),
    "compare": (None, _HANDLE, POINTER(Matrix), c_char_p),
    "predict": (None, _HANDLE, POINTER(Matrix), c_char_p, _HANDLE, c_bool, c_void_p),
    "save": (None, _HANDLE, _HANDLE),
    "load": (None, _HANDLE, c_char_p, c_int64),
}
_RUNNING = 1
_ERRORS = {2: ValueError, 3: MemoryError, 4: RuntimeError}

_library: ctypes.CDLL | None = None
_loaded_by: int | None = None  # A process ID.


def _load() -> ctypes.CDLL:
    """Starts the Go runtime on first use, so that a process may fork until then."""
    global _library, _loaded_by
    if _loaded_by not in (None, os.getpid()):
        raise RuntimeError(
            "whichnorm cannot run in a process that was forked after whichnorm was first used; "
            'start it with multiprocessing.get_context("spawn"), or use joblib'
        )
    if _library is None:
        _loaded_by = os.getpid()
        suffix = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
        library = ctypes.CDLL(str(Path(__file__).with_name("libwhichnorm" + suffix)))
        for name, (result, *arguments) in _SIGNATURES.items():
            function = getattr(library, "whichnorm_" + name)
            function.restype, function.argtypes = result, arguments
        _library = library
    return _library


def _free(handle: int) -> None:
    if _loaded_by == os.getpid():
        _load().whichnorm_free(handle)


def _threads(n_jobs: int | None) -> int:
    """Returns 0 for all. joblib's workers set OMP_NUM_THREADS to their share of the cores."""
    if n_jobs is not None:
        return int(effective_n_jobs(n_jobs))
    share = os.environ.get("OMP_NUM_THREADS", "")
    return int(share) if share.isdecimal() else 0


class Call:
    """Runs a function of the library to its end, without the GIL.

    The arguments, and whatever Go built from them, live as long as this object.
    """

    def __init__(self, function: str, *arguments: object, n_jobs: int | None) -> None:
        library = _load()
        self.arguments = arguments
        self._as_parameter_ = library.whichnorm_new_call(_threads(n_jobs))  # What ctypes passes for this object.
        weakref.finalize(self, _free, self._as_parameter_).atexit = False  # type: ignore[misc, unused-ignore]
        try:
            getattr(library, "whichnorm_" + function)(self, *arguments)
            state = self._wait()
        except BaseException:
            # Go may use the arguments until it notices, so a thread holds them that long.
            library.whichnorm_cancel(self)
            threading.Thread(target=self._wait, daemon=True).start()
            raise
        if state in _ERRORS:
            raise _ERRORS[state](self.reply().decode(errors="replace").removeprefix("whichnorm: "))

    def _wait(self) -> int:
        while (state := _load().whichnorm_wait(self)) == _RUNNING:
            pass
        return int(state)

    def reply(self) -> bytes:
        size = _load().whichnorm_reply(self, None, 0)
        buffer = ctypes.create_string_buffer(size)
        _load().whichnorm_reply(self, buffer, size)
        return buffer.raw
