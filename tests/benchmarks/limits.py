"""How time and memory grow towards the stated limits: each case at full size against a tenth of it.

Usage: limits.py TEXELFLOW. A ratio near 10 or under is linear.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FIELD = {
    "domain": {"cell": 4, "cells": [24, 12, 8]},
    "wind": {"speed": 5},
    "time": {"spin_up": "none", "duration": 80},
    "output": {"fields": "none", "maps": "none", "report": "none"},
}


def probes(folder, share):
    rows = (f"{i % 400 / 5 - 40},{i // 400 / 6 - 20},3" for i in range(round(100_000 * share)))
    (folder / "points.csv").write_text("x,y,z\n" + "\n".join(rows))
    return "run", {**FIELD, "probes": "points.csv"}


def steered_sources(folder, share):
    orders = [
        {"at": i / 1000, "source": f"s{i}", "position": [0, 0, 3], "rate": 1}
        for i in range(round(10_000 * share))
    ]
    return "run", {**FIELD, "steering": orders, "time": {"spin_up": "none", "duration": 20}}


def probes_on_facades(folder, share):
    side = int(math.sqrt(100_000 * share))
    corners = [(20 * (i - side // 2), 20 * (j - side // 2)) for i in range(side) for j in range(side)]
    (folder / "points.csv").write_text("x,y,z\n" + "".join(f"{x - 0.5},{y + 5},2\n" for x, y in corners))
    boxes = [{"box": {"min": [x, y, 0], "max": [x + 10, y + 10, 10]}} for x, y in corners]
    domain = {"cell": 10, "cells": [2 * side + 8, 2 * side + 8, 4], "centre": [0, 0]}
    return "check", {**FIELD, "domain": domain, "geometry": boxes, "probes": "points.csv"}


def measure(program, make, share):
    """Seconds and peak megabytes, under a cap of 2 GB."""
    with tempfile.TemporaryDirectory() as name:
        command, case = make(Path(name), share)
        (Path(name) / "big.yaml").write_text(json.dumps(case))
        began = time.monotonic()
        arguments = ["prlimit", f"--as={2 << 30}", program, command, "big.yaml", "--backend=cpu"]
        child = subprocess.Popen(arguments, cwd=name, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"{make.__name__} failed with status {os.waitstatus_to_exitcode(status)}")
        return time.monotonic() - began, usage.ru_maxrss / 1e3


for make in (probes, steered_sources, probes_on_facades):
    small, large = (measure(Path(sys.argv[1]).resolve(), make, share) for share in (0.1, 1))
    print(
        f"{make.__name__}: {large[0]:.1f} s and {large[1]:.0f} MB, or {large[0] / small[0]:.1f} and {large[1] / small[1]:.1f} times those of a tenth"
    )
