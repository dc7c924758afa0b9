"""Prints the table of the examples in docs/performance.md: milliseconds a step, on each back end.

Usage: examples.py TEXELFLOW BACKEND...
"""

import json
import math
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
SETTINGS = {
    "filter": ["lattice=[4096, 4096]", "fields.photo.initial=random(cell, 1)", "steps=100"],
    "life": ["lattice=[4096, 4096]", "fields.alive.initial=random(cell, 1) < 0.3"],
    "fft": ["lattice=[1048576]"],
    "sort": ["lattice=[1048576]"],
    "scan": ["lattice=[1048576]"],
    "matmul": ["lattice=[2048, 2048]"],
    "nbody": ["lattice=[32768]"],
    "multigrid": ["lattice=[4095, 4095]"],
    "cg": ["lattice=[256, 256]"],
    "level_set": ["lattice=[4096, 4096]"],
    "fluids": ["lattice=[2048, 2048]"],
    "beam": ["lattice=[2048, 2048]"],
}


def milliseconds(command, name, backend):
    options = [f"--backend={backend}", "--json", *(f"--set={setting}" for setting in SETTINGS[name])]
    report = json.loads(subprocess.check_output([command, "bench", EXAMPLES / f"{name}.yaml", *options]))
    return math.prod(report["cells"]) / report["program"]["mlups"] / 1e3


if __name__ == "__main__":
    command, *backends = sys.argv[1:]
    for name, settings in SETTINGS.items():
        times = [f"{milliseconds(command, name, backend):.3g}" for backend in backends]
        print("|", " | ".join([name, settings[0].removeprefix("lattice="), *times]), "|", flush=True)
