"""How time and memory grow towards the stated limits: each case at full size against a tenth of it.

Usage: limits.py TEXELFLOW [CASE...]. A ratio near 10 or under is linear.
"""

import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tools"))
from test_buildings import google, microsoft, osm_text
from test_city_models import citygml, cityjson, dxf, faces_3d, prism, rectangle
from test_gis import feature, ring

FIELD = {
    "domain": {"cell": 4, "cells": [24, 12, 8]},
    "wind": {"speed": 5},
    "time": {"spin_up": "none", "duration": 80},
    "output": {"fields": "none", "maps": "none", "report": "none"},
}


LAUNCHER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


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
        # A child inherits its parent's peak, so a small process starts it.
        peak = subprocess.run(
            [sys.executable, "-c", LAUNCHER, *arguments], cwd=name, capture_output=True, check=True
        )
        return time.monotonic() - began, int(peak.stdout) / 1e3


def grid(share):
    side = round(math.sqrt(37_500 * share))
    return [(30 * i, 30 * j) for i in range(side) for j in range(side)]


def solids(share):
    return [prism(rectangle(x, y, x + 20, y + 20), 0, 20) for x, y in grid(share)]


def town(folder, name, text):
    (folder / name).write_text(text)
    geometry = [{"buildings": name, "default_height": 10 if name == "a.csv" else "auto"}]
    return "check", {**FIELD, "domain": {"cell": 20}, "geometry": geometry}


def footprints(folder, share):
    """Ten times the prisms of Times Square, half of them with no height."""
    ways = [feature(ring(x, y, x + 20, y + 20), height=i % 2 * 20) for i, (x, y) in enumerate(grid(share))]
    return town(folder, "a.geojson", json.dumps({"type": "FeatureCollection", "features": ways}))


def osm_parts(folder, share):
    tags = [{"building": "yes", "height": 30}, {"building:part": "yes", "height": 20}]
    ways = [((x, y, x + 20, y + 20), t) for x, y in grid(share) for t in tags]
    return town(folder, "a.osm", osm_text(ways))


def google_csv(folder, share):
    return town(folder, "a.csv", google([ring(x, y, x + 20, y + 20) for x, y in grid(share)]))


def microsoft_lines(folder, share):
    return town(folder, "a.csv", microsoft([ring(x, y, x + 20, y + 20) for x, y in grid(share)]))


def city_json(folder, share):
    return town(folder, "a.json", json.dumps(cityjson([[solid] for solid in solids(share)])))


def city_gml(folder, share):
    return town(folder, "a.gml", citygml([[solid] for solid in solids(share)]))


def dxf_faces(folder, share):
    return town(folder, "a.dxf", dxf(6, faces_3d([face for solid in solids(share) for face in solid], 1)))


CASES = [probes, steered_sources, probes_on_facades]
CASES += [footprints, osm_parts, google_csv, microsoft_lines, city_json, city_gml, dxf_faces]
for make in [case for case in CASES if case.__name__ in sys.argv[2:] or not sys.argv[2:]]:
    small, large = (measure(Path(sys.argv[1]).resolve(), make, share) for share in (0.1, 1))
    print(
        f"{make.__name__}: {large[0]:.1f} s and {large[1]:.0f} MB, "
        f"or {large[0] / small[0]:.1f} and {large[1] / small[1]:.1f} times those of a tenth"
    )
