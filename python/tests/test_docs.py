import re
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/guides/python.md"])
def test_the_first_example_runs(page: str, capsys: pytest.CaptureFixture[str]) -> None:
    text = (Path(__file__).parents[2] / page).read_text(encoding="utf-8")
    exec(re.findall(r"```python\n(.*?)```", text, re.DOTALL)[0], {})  # noqa: S102
    assert "Verdict: use" in capsys.readouterr().out
