"""Builds the Go library into the wheel, for the system that GOOS, GOARCH and CC name."""

import os
import subprocess
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

GO = os.environ.get("GO", "go")
SYSTEM, PROCESSOR = subprocess.check_output([GO, "env", "GOOS", "GOARCH"], text=True).split()
# ctypes loads the library, so one wheel serves every Python 3 on a platform.
PLATFORM = {
    ("linux", "amd64"): "linux_x86_64",
    ("linux", "arm64"): "linux_aarch64",
    ("windows", "amd64"): "win_amd64",
    ("windows", "arm64"): "win_arm64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
}[SYSTEM, PROCESSOR]


class BuildWithLibrary(build_py):
    def run(self) -> None:
        super().run()
        suffix = {"windows": ".dll", "darwin": ".dylib"}.get(SYSTEM, ".so")
        library = Path(self.build_lib, "whichnorm", "libwhichnorm" + suffix)
        command = [GO, "build", "-buildmode=c-shared", "-ldflags=-s -w", "-o", str(library), "./cmd/libwhichnorm"]
        subprocess.run(command, check=True, env=os.environ | {"CGO_ENABLED": "1"})
        library.with_suffix(".h").unlink()


# In a lasting folder, the library of one platform would end up in the wheel of the next.
with tempfile.TemporaryDirectory() as scratch:
    setup(
        cmdclass={"build_py": BuildWithLibrary},
        options={"build": {"build_base": scratch}, "egg_info": {"egg_base": scratch}, "bdist_wheel": {"plat_name": PLATFORM}},
    )
