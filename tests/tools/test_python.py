"""The Python package, as pip installs it from a wheel."""

import importlib
import io
import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conftest import EXAMPLES, PROGRAM
from PIL import Image

pytestmark = pytest.mark.plain

TREE = Path(__file__).parents[2]
BLUR = """FN void kernel(Cell cell, Parameters q) {
    store(cell, 0, q.rate * load(cell, INK, 0, 1, 0, 0));
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    build = os.path.relpath(Path(PROGRAM).parent, TREE)
    # -o takes the libraries as they are, whichever settings made them.
    make = folder / "bin/make"
    make.parent.mkdir()
    make.write_text(f'#!/bin/sh\nexec {shutil.which("make")} -o "$2" -o "$3" "$@"\n')
    make.chmod(0o755)
    environment = {
        **os.environ,
        "BUILD": build,
        "MAKEFLAGS": "",
        "PATH": f"{make.parent}:{os.environ['PATH']}",
    }
    pip = [sys.executable, "-m", "pip", "-q", "--no-cache-dir"]
    offline = ["--no-deps", "--no-index"]
    subprocess.run(
        [*pip, "wheel", *offline, "--no-build-isolation", "-w", folder, TREE], check=True, env=environment
    )
    (wheel,) = folder.glob("texelflow-*-py3-none-linux_*.whl")
    subprocess.run([*pip, "install", *offline, "--target", folder / "packages", wheel], check=True)
    return folder / "packages"


@pytest.fixture(scope="module")
def tf(site):
    sys.path.insert(0, str(site))
    return importlib.import_module("texelflow")


@pytest.mark.parametrize("name", ["cpu", "fragment", "compute", "cuda"])
def test_arrays_go_in_and_out_and_kernels_run(tf, texelflow, name):
    values = np.arange(48 * 64).reshape(64, 48).T  # ints, and not contiguous
    with tf.Lattice((64, 48), backend=texelflow.backend(name)) as lattice:
        lattice["ink"] = values
        blur = lattice.kernel(BLUR, writes="ink")
        blur(rate=0.25)
        blur()
        assert (lattice["ink"] == np.roll(values, -2, 1) / 16).all() and lattice.backend == name
        assert lattice.totals("ink") == (values.sum() / 16, 0, values.max() / 16)
        lattice["rgb"] = np.ones((48, 64, 3)) * [1, 0, 0.2]
        lattice.add_field("table", cells=(3, 1), faces={"x": "nearest"})
        lattice["table"] = 7
        assert list(lattice) == ["ink", "rgb", "table"] and lattice["table"].tolist() == [[7, 7, 7]]
        picture = lattice.picture("rgb", true_colour=True)
        assert Image.open(io.BytesIO(picture._repr_png_())).getcolors() == [(640 * 480, (255, 0, 51))]
    with pytest.raises(tf.Error, match="closed"):
        blur()


@pytest.mark.parametrize("name", ["cpu", "fragment"])
def test_a_mistake_raises_and_the_lattice_goes_on(tf, texelflow, name):
    lattice = tf.Lattice((6, 4), texelflow.backend(name), check_finite=True)
    lattice["ink"] = 1
    blur = lattice.kernel(BLUR, "ink")
    divide = lattice.kernel(BLUR.replace("q.rate", "8 / (cell.x - 2)"), "ink")
    mistakes = [
        (blur, "'rate', which has no value"),
        (lambda: blur(rat=1), "no parameter 'rat'; it reads rate"),
        (lambda: blur(rate="1"), "must be a number"),
        (lambda: blur(rate=np.inf), "kernel: after this kernel, channel 0 of the field 'ink' is not finite"),
        (divide, "kernel:2: an int is divided by zero, at the cell (2, 0, 0)"),
        (lambda: lattice.kernel(BLUR.replace("INK", "IKN"), "ink"), "kernel:2: there is no field IKN"),
        (lambda: lattice["inc"], "did you mean 'ink'"),
        (lambda: lattice.__setitem__("ink", np.zeros((6, 4))), "the shape (6, 4), and 'ink' needs (4, 6)"),
        (lambda: lattice.__setitem__("wave", np.zeros((4, 6), complex)), "real numbers"),
        (lambda: lattice.add_field("edge", faces="wall"), "'periodic' or 'nearest'"),
        (lambda: tf.Lattice((2**32 + 4,)), "whole number"),
        (lambda: ThreadPoolExecutor().submit(lambda: lattice["ink"]).result(), "another thread"),
    ]
    for mistake, words in mistakes:
        with pytest.raises(tf.Error, match=re.escape(words)):
            mistake()
    lattice["ink"] = 1
    blur(rate=3)
    assert list(lattice) == ["ink"] and (lattice["ink"] == 3).all()


def test_a_program_runs_on_the_callers_data(tf):
    program = tf.Program(EXAMPLES / "sort.yaml", "cpu", settings={"lattice": np.array([8])})
    program["keys"] = [5, 3, 8, 1, 9, 2, 7, 4]
    assert program.run()["keys"].tolist() == [1, 2, 3, 4, 5, 7, 8, 9] and program.parameter("run") == 8
    with pytest.raises(tf.Error, match="sort.yaml:.*whole number") as failure:
        tf.Program(EXAMPLES / "sort.yaml", "cpu", settings={"lattice": [7]}).step()
    assert failure.value.status == 4


@pytest.mark.filterwarnings("ignore")
def test_a_case_agrees_with_the_command_and_is_sampled_on_a_grid(tf, texelflow):
    texelflow("run", "town.yaml", "--backend=cpu", "--set=wind.speed=3 m/s")
    town = tf.Simulation(texelflow.folder / "town.yaml", "cpu", settings={"wind.speed": "3 m/s"})
    town.run(12)
    assert town.state_hash() == texelflow.summary("town")["state_hash"]
    grid = town.sample([[38, 21, 999]], [[-6], [-19]], 3)
    assert np.isnan(grid.speed).tolist() == [[False, False, True], [False, True, True]]
    assert grid.concentration[0, 0] == town.sample(38, -6, 3).concentration > 0
    with pytest.raises(tf.Error, match="outside the domain"):
        town.sample(999, 0, 3)


def python(site, script, folder):
    environment = {**os.environ, "PYTHONPATH": str(site)}
    return subprocess.check_output([sys.executable, "-c", script], cwd=folder, env=environment, text=True)


def test_kernels_need_neither_gdal_nor_mpi(site, tmp_path):
    shutil.copytree(site, tmp_path / "site", ignore=shutil.ignore_patterns("libtexelflow.so"))
    script = f"""import texelflow
print(texelflow.Program("{EXAMPLES}/scan.yaml", "cpu").run().picture("sum").png[1:4])
try: texelflow.Simulation("city.yaml")
except texelflow.Error as error: print(error)
print(open("/proc/self/maps").read())"""
    output = python(tmp_path / "site", script, tmp_path)
    assert "b'PNG'" in output and "needs the whole library" in output
    assert not re.search("lib(gdal|mpi|hdf5)", output)


def test_the_manual_and_the_notebook_run(site, texelflow):
    texelflow.backend("fragment")
    texelflow.write("city.yaml", texelflow.read("town.yaml").decode())
    texelflow("example", "sort", "--out=.")
    manual = re.findall(
        "^```python\n(.*?)^```", (TREE / "docs/python.md").read_text(), re.MULTILINE | re.DOTALL
    )
    assert python(site, "".join(manual), texelflow.folder).split()[0] == "400.0"
    cells = json.loads((TREE / "docs/notebook.ipynb").read_text())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    assert float(python(site, code, texelflow.folder).split()[-1]) < 1e-5
