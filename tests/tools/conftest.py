"""The command is tested as a user runs it: in a folder, with files."""

import csv
import functools
import json
import math
import os
import signal
import subprocess
import time
from pathlib import Path

import h5py
import pytest
import yaml

PROGRAM = str(Path(os.environ.get("TEXELFLOW", "build/texelflow")).resolve())
EXAMPLES = Path(__file__).parents[2] / "docs/examples"

TOWN = """\
domain: {centre: [30, -10], cells: [40, 24, 12], cell: 2 m}
geometry:
  - box: {min: [16, -24, 0], max: [26, -14, 10]}
wind: {speed: 4 m/s, from: 240 deg}
sources:
  - {name: vent, position: [30, -10, 3], rate: 2 g/s}
probes:
  - {name: wake, position: [38, -6, 3]}
time: {spin_up: none, duration: 12 s, average_from: 6 s}
output: {report: none}
"""

# A short run whose buildings, sources and probes lie across the cuts of most grids.
CROSSROADS = """\
domain: {cells: [31, 21, 13], cell: 1, centre: [0, 0]}
geometry:
  - box: {min: [-6, -3, 0], max: [2, 1, 8]}
  - cylinder: {base: [8, 5], radius: 2.2, height: 30}
wind: {speed: 3, roughness: 0.2}
faces: {y: periodic}
sources:
  - {name: stack, position: [0.4, 2.5, 6.9], rate: 2 g/s, start: 0.3}
  - {name: edge, position: [12, 10.3, 3], rate: 1 g/s, end: 2.5}
probes: [{position: [3.2, 0.4, 7.1]}, {position: [14, -10, 3]}]
time: {spin_up: 0.4, duration: 4.1, average_from: 0.6}
output: {maps: none, report: none}
"""


@functools.cache
def has_backend(name):
    case = EXAMPLES / "cavity.yaml"
    return (
        subprocess.run(
            [PROGRAM, "check", case, "--json", "--backend", name], capture_output=True, check=False
        ).returncode
        != 3
    )


def restore_signals():
    """Under nohup, and in a shell's background, a child would inherit these as ignored."""
    for number in (signal.SIGHUP, signal.SIGINT):
        signal.signal(number, signal.SIG_DFL)


class Shell:
    """Runs texelflow in a folder that holds town.yaml and crossroads.yaml."""

    program = PROGRAM

    def __init__(self, folder):
        self.folder = folder
        self.write("town.yaml", TOWN)
        self.write("crossroads.yaml", CROSSROADS)

    def write(self, name, content):
        text = content if isinstance(content, str) else yaml.safe_dump(content)
        (self.folder / name).write_text(text)

    def __call__(self, *arguments, status=0, ranks=0, before=(), **options):
        command = [*self.launcher(ranks), *before, PROGRAM, *map(str, arguments)]
        options.setdefault("env", self.environment(ranks))
        result = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=300, check=False, **options
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def start(self, *arguments, ranks=0, **options):
        command = [*self.launcher(ranks), PROGRAM, *map(str, arguments)]
        options.setdefault("preexec_fn", restore_signals)
        return subprocess.Popen(command, cwd=self.folder, env=self.environment(ranks), **options)

    def wait_for(self, name, run):
        while not (self.folder / name).exists():
            assert run.poll() is None
            time.sleep(0.005)

    def launcher(self, ranks):
        """`ranks` is their number, or all of mpirun's options."""
        if not ranks:
            return []
        if os.environ.get("MPI") != "yes":
            assert "mpi" not in os.environ.get("TEXELFLOW_TEST_NEEDS", "")
            pytest.skip("this build has no MPI")
        options = ["-n", str(ranks)] if isinstance(ranks, int) else ranks
        return ["mpirun", "--stdin", "none", "--timeout", "120", *options]

    def backend(self, name):
        """Skips the test if this machine lacks that back end."""
        if not has_backend(name):
            assert name not in os.environ.get("TEXELFLOW_TEST_NEEDS", "").split()
            pytest.skip(f"there is no device for {name}")
        return name

    def environment(self, ranks):
        # Open MPI does not free all that it takes.
        return {**os.environ, "LSAN_OPTIONS": "detect_leaks=0"} if ranks else None

    def read(self, name):
        return (self.folder / name).read_bytes()

    def fields(self, run):
        """Every array of the field files, as bytes."""
        arrays = {}
        for path in (self.folder / run).glob("*[!s].vtkhdf"):  # *_levels.vtkhdf has only links
            with h5py.File(path) as file:
                arrays |= {
                    (path.stem, key): data[...].tobytes() for key, data in file["VTKHDF/PointData"].items()
                }
        return arrays

    def assert_same_results(self, run, reference):
        found, expected = self.summary(run), self.summary(reference)
        for key in ("state_hash", "steps", "geometry"):
            assert found[key] == expected[key]
        assert found["tracer"] == pytest.approx(expected["tracer"], rel=1e-6)
        assert self.fields(run) == self.fields(reference)
        for name in ("probes.csv", "probe_series.csv"):
            assert self.read(f"{run}/{name}") == self.read(f"{reference}/{name}")

    def plan(self, geometry, *settings, **case):
        """What `check` says of a list of solids, by default in 40 x 40 x 20 cells of 1 m."""
        domain = {"cells": [40, 40, 20], "cell": 1, "centre": [0, 0]}
        self.write("plan.yaml", {"domain": domain, "geometry": geometry, "time": {"duration": 1}, **case})
        arguments = (f"--set={setting}" for setting in settings)
        return json.loads(self("check", "plan.yaml", "--json", "--backend=cpu", *arguments).stdout)

    def volume(self, *arguments, **case):
        return self.plan(*arguments, **case)["geometry"]["solid_volume_m3"]

    def solid(self):
        """The cells of the last plan, indexed z, y, x."""
        self("prepare", "plan.yaml", "--out", "cells", "--overwrite")
        with h5py.File(self.folder / "cells/voxels.h5") as file:
            return file["solid"][...] > 0

    def summary(self, run):
        return json.loads((self.folder / run / "summary.json").read_text())

    def table(self, run, name="probes.csv"):
        with (self.folder / run / name).open(newline="") as file:
            return list(csv.DictReader(file))


@pytest.fixture
def texelflow(tmp_path):
    return Shell(tmp_path)


class Target:
    """Runs programs on one back end, into `out`. "OpenGL 2.1" is `fragment` as Mesa imitates that."""

    def __init__(self, shell, name):
        self.shell, self.name, self.is_old = shell, name, name == "OpenGL 2.1"
        self.options = [
            f"--backend={shell.backend('fragment' if self.is_old else name)}",
            "--out=out",
            "--overwrite",
        ]

    def run(self, program, *options, ranks=0, **how):
        if self.is_old:
            old = {
                "MESA_GL_VERSION_OVERRIDE": "2.1",
                "MESA_GLSL_VERSION_OVERRIDE": "120",
                "MESA_EXTENSION_MAX_YEAR": "2005",
            }
            how["env"] = {**(self.shell.environment(ranks) or os.environ), **old}
            options = ("--device=software", *options)
        result = self.shell("kernel", program, *self.options, *options, ranks=ranks, **how)
        assert not self.is_old or "OpenGL 2.1" in result.stdout
        return result


PLAIN = [pytest.param(name, marks=pytest.mark.plain) for name in ("OpenGL 2.1", "compute")]


@pytest.fixture(params=["cpu", "fragment", *PLAIN, "cuda"])
def target(request, texelflow):
    return Target(texelflow, request.param)


@pytest.fixture
def cpu(texelflow):
    return Target(texelflow, "cpu")


def pytest_configure(config):
    config.addinivalue_line("markers", "plain: left out of the run under sanitizers")


def pytest_collection_modifyitems(config, items):
    """Under the sanitizers, TEXELFLOW_SANITIZED_CASES is how many of a test's cases to run, evenly spread."""
    most = int(os.environ.get("TEXELFLOW_SANITIZED_CASES", 0))
    if not most or not os.environ.get("SANITIZED"):
        return
    cases = {}
    for item in items:
        if not item.get_closest_marker("plain"):
            cases.setdefault((item.path, item.originalname), []).append(item)
    kept = {item for group in cases.values() for item in group[:: math.ceil(len(group) / most)]}
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = [item for item in items if item in kept]
