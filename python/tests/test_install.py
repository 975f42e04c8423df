"""The package as a user gets it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
SCRIPT = """
import pathlib, whichnorm
print(pathlib.Path(whichnorm.__file__).parents[1].name, whichnorm.NearestNeighbors().fit([[0], [5], [7]]).kneighbors(None, 1)[1].T)
"""


def test_the_wheel_and_a_git_url_work_without_the_checkout(tmp_path: Path) -> None:
    clone = tmp_path / "clone"
    subprocess.run(["git", "clone", "-q", CHECKOUT, clone], check=True)
    subprocess.run(["make", "-s", "-C", clone, "wheel", f"PYTHON={sys.executable}"], check=True)
    (wheel,) = (clone / "dist").iterdir()
    assert "-py3-none-" in wheel.name
    assert not wheel.name.endswith("-any.whl")
    sources = {"from-wheel": str(wheel), "from-git": f"git+{clone.as_uri()}"}
    for name, source in sources.items():
        offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
        subprocess.run([sys.executable, "-m", "pip", "install", "-q", *offline, "--target", tmp_path / name, source], check=True)
    shutil.rmtree(clone)
    for name in sources:
        bare = os.environ | {"PATH": "", "PYTHONPATH": str(tmp_path / name)}
        assert subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=bare, text=True) == f"{name} [[1 2 1]]\n"
