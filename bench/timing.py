"""Times the built program, and prints results as Markdown tables."""
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

PROGRAM = Path("bin/whichnorm").resolve()
THREADS = 2
MIRROR = os.environ.get("MIRROR", "")


@dataclass
class Timing:
    seconds: float
    megabytes: float


def run(folder, *arguments, kernels="", threads=THREADS):
    """Times one whole process in a folder, which holds its store."""
    # time(1) reports the program's own peak memory; a child of this process would inherit ours.
    command = ["time", "-f", "%M", PROGRAM, *map(str, arguments), "--jobs", str(threads)]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, text=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                          env=os.environ | {"WHICHNORM_KERNELS": kernels}, check=False)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise SystemExit(done.stderr)
    return Timing(seconds, int(done.stderr.split()[-1]) / 1024)


def line(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def heading(title, *names):
    print(f"\n{title}\n")
    line(*names)
    line(*["---"] * len(names))
