"""The result of a comparison, as values, as text and as a page."""

from html import escape
from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator

# The command's name for each field of a setting in Go.
_NAMES = {
    "Metric": "distance", "Scaling": "scaling", "Learner": "learn", "Votes": "votes", "K": "k",
    "Score": "score", "Low": "ci_low", "High": "ci_high",
}
_MOST_SHOWN = 10


def _settings(found: list[dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(found, columns=list(_NAMES)).rename(columns=_NAMES)


class Comparison:
    """Which setting suits a table, and whether its gain is real.

    Attributes:
        verdict: What to use, and how sure that is.
        reasons: The sentences that explain the verdict.
        reading: What became of the rows and columns.
        settings: A row for each setting, best first, with its leave-one-out score and 95% interval.
        baseline: The same of the setting that the best is tested against.
        corrected_score: The best score, less the luck that helped it win.
        gain: By how much the best setting beats the baseline.
        p_value: That it beats both the baseline and guessing, allowing for the number of settings.
        significant: Whether that is at most 0.05.
        weights: Each column's share of the best learned distance, or None if none was learned.
        best_estimator: The best setting, as an Auto estimator that is fitted to all rows.
    """

    def __init__(self, reply: dict[str, Any], estimator: BaseEstimator) -> None:
        found = reply["Found"]
        self.verdict: str = reply["Sentences"][0]
        self.reasons: list[str] = reply["Sentences"][1:]
        self.reading: list[str] = reply["Reading"]
        self.settings = _settings(found["Settings"])
        self.baseline = _settings([found["Baseline"]]).iloc[0]
        self.corrected_score = float(found["Corrected"])
        self.gain = float(found["Gain"])
        self.p_value = float(found["P"])
        self.significant: bool = found["Significant"]
        self.weights = pd.Series(found["Weights"], reply["Columns"], float) if found["Weights"] else None
        self.best_estimator = estimator

    def _leaders(self) -> pd.DataFrame:
        return self.settings.head(_MOST_SHOWN)

    def __repr__(self) -> str:
        table = self._leaders().to_string(index=False, float_format="{:.4g}".format)
        return "\n".join([*self.reading, "", table, "", *self.reasons, "", self.verdict])

    def _repr_html_(self) -> str:
        def paragraphs(lines: list[str]) -> str:
            return "".join(f"<p>{escape(line)}</p>" for line in lines)

        # The classes keep a notebook from typesetting what lies between dollar signs in a user's names.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><strong>{escape(self.verdict)}</strong></p>{paragraphs(self.reasons)}'
            f"{self._leaders().to_html(index=False, float_format='{:.4g}'.format)}"
            f"<details open><summary>What was read</summary>{paragraphs(self.reading)}</details></div>"
        )
