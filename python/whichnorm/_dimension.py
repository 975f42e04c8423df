"""Intrinsic dimension."""

import json
import math
import warnings

from ._frame import Columns, Frame, Table


def dimension(
    X: Table, *, drop: Columns = None, keep: Columns = None, categorical: Columns = None,
    case: str | None = None, n_jobs: int | None = None,
) -> dict[str, float]:
    """Estimates in ten ways how many independent directions the rows of X vary in.

    It gives the values of `whichnorm dim`, whose flags the keywords are, and NaN where an
    estimator is undefined. A warning names any column that was taken for a label or an ID.
    """
    frame = Frame(X)
    choices = frame.choices(drop, keep, categorical, case)
    reply = json.loads(frame.send("dimension", {"Choices": choices}, n_jobs=n_jobs).reply())
    if reply["Reading"]:
        warnings.warn("\n".join(reply["Reading"]), stacklevel=2)
    return {name: math.nan if value is None else float(value) for name, value in zip(reply["Estimators"], reply["Values"])}
