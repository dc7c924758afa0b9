"""The command is tested as a user runs it: in a folder, with files."""

import csv
import json
import os
import subprocess
from pathlib import Path

import pytest
import yaml

PROGRAM = str(Path(os.environ.get("TEXELFLOW", "build/texelflow")).resolve())

TOWN = """\
domain: {centre: [30, -10], cells: [40, 24, 12], cell: 2 m}
geometry:
  - box: {min: [16, -24, 0], max: [26, -14, 10]}
wind: {speed: 4 m/s, from: 240 deg}
sources:
  - {name: vent, position: [30, -10, 3], rate: 2 g/s}
probes:
  - {name: wake, position: [38, -6, 3]}
time: {duration: 12 s, average_from: 6 s}
"""


class Shell:
    """Runs texelflow in a folder that holds town.yaml."""

    program = PROGRAM

    def __init__(self, folder):
        self.folder = folder
        self.write("town.yaml", TOWN)

    def write(self, name, content):
        text = content if isinstance(content, str) else yaml.safe_dump(content)
        (self.folder / name).write_text(text)

    def __call__(self, *arguments, status=0, before=(), **options):
        command = [*before, PROGRAM, *map(str, arguments)]
        result = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=300, check=False, **options
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def start(self, *arguments, **options):
        return subprocess.Popen([PROGRAM, *map(str, arguments)], cwd=self.folder, **options)

    def summary(self, run):
        return json.loads((self.folder / run / "summary.json").read_text())

    def table(self, run, name="probes.csv"):
        with (self.folder / run / name).open(newline="") as file:
            return list(csv.DictReader(file))


@pytest.fixture
def texelflow(tmp_path):
    return Shell(tmp_path)
