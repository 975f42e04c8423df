"""compare and the Auto estimators, with the command as the oracle."""

import gc
import pickle
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import whichnorm
from conftest import Command
from whichnorm import AutoKNeighborsClassifier, AutoKNeighborsRegressor

SETTING = ["distance", "scaling", "learn", "votes", "k"]


def features(visits: pd.DataFrame) -> pd.DataFrame:
    return visits.drop(columns=["grade", "risk"])


def assert_same_ranking(got: whichnorm.Comparison, want: pd.DataFrame, score: str, notes: str) -> None:
    assert got.settings[SETTING].to_numpy().tolist() == want[SETTING].to_numpy().tolist()
    assert_allclose(got.settings["score"], want[score], rtol=1e-12)
    assert got.verdict in notes


@parametrize_with_checks([AutoKNeighborsClassifier(), AutoKNeighborsRegressor()])
def test_scikit_learns_checks(estimator: Any, check: Callable[[Any], None]) -> None:
    check(estimator)


@pytest.mark.parametrize(("y", "flag", "score"), [("grade", "--label", "accuracy"), ("risk", "--target", "r2")])
def test_a_frame_gets_the_commands_answers(visits: pd.DataFrame, command: Command, y: str, flag: str, score: str) -> None:
    table = features(visits).assign(y=visits[y].mask(visits.index % 50 == 3))
    known, new = table[:200], features(visits)[200:].astype({"colour": object})
    new.loc[200, "colour"] = "never seen"
    result = whichnorm.compare(known.drop(columns="y"), known["y"])
    want, notes = command("compare", known, flag, "y")
    assert_same_ranking(result, want, score, notes)
    want, _ = command("compare", known, flag, "y", "--predict", new)
    for estimator in (result.best_estimator, pickle.loads(pickle.dumps(result)).best_estimator):
        assert estimator.predict(new).tolist() == want["predicted"].tolist()


@pytest.mark.parametrize(
    ("parameters", "flags"),
    [
        ({"p": [0.5, np.inf], "distance": "cosine", "k": np.array([1, 4]), "scaling": "rank"},
         "--p 0.5,inf --distance cosine --k 1,4 --scaling rank"),
        ({"scoring": "macro_f1", "learn": "weights", "rows": 100, "seed": 7, "baseline": "k=1"},
         "--score macro_f1 --learn weights --rows 100 --seed 7 --baseline k=1"),
        ({"grid": "norms", "time": "seen", "drop": ["age"], "categorical": "children"},
         "--grid norms --time seen --drop age --categorical children"),
    ],
)
def test_parameters_are_the_flags(visits: pd.DataFrame, command: Command, parameters: dict[str, Any], flags: str) -> None:
    want, notes = command("compare", visits.drop(columns="risk"), "--label", "grade", *flags.split())
    got = whichnorm.compare(features(visits), visits["grade"], **parameters)
    assert_same_ranking(got, want, parameters.get("scoring", "accuracy"), notes)


def test_arrays_with_groups_copies_and_many_classes(command: Command) -> None:
    random = np.random.default_rng(1)
    y = np.arange(200) % 13
    X, groups = y[:, None] + random.normal(size=(200, 4)), random.integers(40, size=200)
    X[:13] = X[13:26]
    want, notes = command("compare", pd.DataFrame(X).add_prefix("x").assign(y=y, g=groups), "--label", "y", "--group", "g")
    model = AutoKNeighborsClassifier().fit(X, y, groups)
    assert_same_ranking(model.comparison_, want, "accuracy", notes)
    assert model.score(X, y) > 0.5


def test_probabilities_follow_classes(visits: pd.DataFrame) -> None:
    X = features(visits)
    model = AutoKNeighborsClassifier().fit(X, visits["grade"])
    shares = pd.DataFrame(model.predict_proba(X), columns=model.classes_)
    assert list(shares) == ["Middle", "high", "low"]  # Go ignores letter case in its own order.
    assert_allclose(shares.sum(axis=1), 1)
    assert_array_equal(shares.idxmax(axis=1), model.predict(X))
    assert cross_val_score(model, X, visits["grade"], cv=2, error_score="raise").min() > 0.6


@pytest.mark.parametrize(
    ("y", "scoring", "kind"),
    [
        (np.arange(60) % 3, None, AutoKNeighborsClassifier),
        (np.arange(60.0) % 3, None, AutoKNeighborsClassifier),
        (np.arange(60) % 2 == 0, None, AutoKNeighborsClassifier),
        (np.arange(60) % 3, "mae", AutoKNeighborsRegressor),
        (np.arange(60) % 3 / 2, None, AutoKNeighborsRegressor),
        (np.arange(60) ** 2, None, AutoKNeighborsRegressor),
    ],
)
def test_classes_are_told_from_numbers(y: Any, scoring: str | None, kind: type) -> None:
    X = np.random.default_rng(1).normal(size=(60, 2))
    best = whichnorm.compare(X, y, scoring=scoring, p=2, k=1, scaling="none").best_estimator
    assert type(best) is kind
    assert_array_equal(best.predict(X), y)


def test_the_text_and_the_page(visits: pd.DataFrame) -> None:
    result = whichnorm.compare(features(visits).rename(columns={"colour": "<script>"}), visits["grade"])
    assert str(result).endswith(result.verdict)
    assert result.weights is not None
    assert set(result.weights.nlargest(2).index) == {"age", "<script>"}
    page = result._repr_html_()
    assert "<table" in page
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


def test_a_model_is_freed_without_the_cycle_collector() -> None:
    gc.disable()
    try:
        result = whichnorm.compare(np.arange(20.0)[:, None], np.arange(20) // 10)
        model = weakref.ref(result.best_estimator._model)
        del result
        assert model() is None
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"k": 500}, "k = 500"), ({"k": [2.5]}, "k takes"), ({"p": 0}, "p = 0"), ({"scaling": "robust"}, "robust"),
        ({"scoring": "r2"}, "holds no numbers|not a finite number"), ({"rows": "some"}, "rows"), ({"drop": "height"}, "height"),
        ({"groups": [1, 2]}, "groups has 2"), ({"groups": np.ones(240)}, "groups: every row"), ({"case": "upper"}, "upper"),
    ],
)
def test_bad_parameters(visits: pd.DataFrame, parameters: dict[str, Any], cause: str) -> None:
    with pytest.raises(ValueError, match=cause) as raised:
        whichnorm.compare(features(visits), visits["grade"], **parameters)
    assert "--" not in str(raised.value)


def test_sparse_rows_score_and_predict_as_dense_ones() -> None:
    y = np.array(["a", "b", "c"] * 100)
    X = sparse.hstack([sparse.random(300, 4000, 0.01, random_state=1), 0.3 * (y == "a")[:, None] * (np.arange(300) % 2)[:, None]], "csr")
    asked: dict[str, Any] = {"p": [0.5, 2], "scaling": ["none", "zscore"], "k": 3, "groups": np.arange(300) // 2}
    got, want = whichnorm.compare(X, y, **asked), whichnorm.compare(X.toarray(), y, **asked)
    pd.testing.assert_frame_equal(got.settings, want.settings)
    assert_array_equal(pickle.loads(pickle.dumps(got.best_estimator)).predict(X), want.best_estimator.predict(X.toarray()))


def test_sparse_rows_are_never_written_out() -> None:
    y = np.arange(6000) % 2
    words = sparse.csr_array((np.ones(6000), (np.arange(6000), np.arange(6000) % 100)), shape=(6000, 500_000))  # 24 GB if dense.
    assert whichnorm.compare(words, y, p=1, scaling="none", k=1, duplicates="keep").settings.score[0] == 1
