"""`texelflow kernel`: the examples against known answers, and what a newcomer gets wrong."""

import json
import os
import shutil

import h5py
import numpy as np
import pytest
import yaml
from conftest import EXAMPLES
from PIL import Image

BACKENDS = ["cpu", "fragment", pytest.param("compute", marks=pytest.mark.plain), "cuda"]
COPY = "FN void kernel(Cell cell, Parameters p) {\n    store(cell, 0, load(cell, A, 0, 0, 0, 0));\n}\n"


@pytest.fixture(params=BACKENDS)
def backend(request, texelflow):
    return texelflow.backend(request.param)


def field(texelflow, name, run="out", file="final.vtkhdf"):
    with h5py.File(texelflow.folder / run / file) as opened:
        return opened["VTKHDF/PointData"][name][...]


def run(texelflow, program, backend, *options, **how):
    return texelflow("kernel", program, "--backend", backend, "--out=out", "--overwrite", *options, **how)


def run_on_one_rank_and_two(texelflow, example, backend, *settings):
    options = [f"--set={setting}" for setting in settings]
    run(texelflow, EXAMPLES / example, backend, *options)
    alone = texelflow.summary("out")["state_hash"]
    if os.environ.get("MPI") == "yes":
        run(texelflow, EXAMPLES / example, backend, *options, ranks=2)
        assert (texelflow.summary("out")["ranks"], texelflow.summary("out")["state_hash"]) == (2, alone)


def write_program(texelflow, kernel, fields=None, **keys):
    (texelflow.folder / "mine.h").write_bytes(kernel if isinstance(kernel, bytes) else kernel.encode())
    kernels = [{"file": "mine.h", "writes": "a"}]
    program = {"lattice": [6, 5, 4], "fields": fields or {"a": None}, "kernels": kernels, **keys}
    texelflow.write("mine.yaml", yaml.safe_dump(program, sort_keys=False))


def test_a_hot_spot_spreads_as_a_gaussian(texelflow, backend):
    run_on_one_rank_and_two(texelflow, "heat.yaml", backend, "lattice=[44, 40, 42]", "steps=40")
    z, y, x = np.indices((42, 40, 44))
    variance = 9 + 2 * 0.125 * 40
    exact = (9 / variance) ** 1.5 * np.exp(-((x - 22) ** 2 + (y - 20) ** 2 + (z - 21) ** 2) / (2 * variance))
    assert np.abs(field(texelflow, "heat") - exact).max() < 0.005 * exact.max()
    totals = texelflow.summary("out")["fields"]["heat"][0]
    assert totals["sum"] == pytest.approx((2 * np.pi * 9) ** 1.5, rel=1e-5)
    assert totals["greatest"] == pytest.approx(field(texelflow, "heat").max(), rel=1e-9)


def test_gray_scott_agrees_with_the_same_scheme_in_doubles(texelflow, backend):
    run_on_one_rank_and_two(
        texelflow,
        "gray_scott.yaml",
        backend,
        "lattice=[48, 40]",
        "steps=200",
        "fields.mix.initial=[1, 'abs(x - 20) < 6 && abs(y - 30) < 4 ? 0.5 : 0']",
    )
    y, x = np.indices((40, 48))
    u, v = np.ones((40, 48)), 0.5 * ((abs(x - 20) < 6) & (abs(y - 30) < 4))

    def laplacian(a):
        return sum(np.roll(a, way, axis) for way in (-1, 1) for axis in (0, 1)) - 4 * a

    for _ in range(200):
        made = u * v * v
        u, v = u + 0.16 * laplacian(u) - made + 0.055 * (1 - u), v + 0.08 * laplacian(v) + made - 0.117 * v
    assert v.max() > 0.2
    assert np.abs(field(texelflow, "mix")[0] - np.stack([u, v], axis=-1)).max() < 1e-4


def test_a_drum_rings_at_the_frequency_of_its_mode(texelflow, backend):
    mode = "fields.height.initial=sin(2 * pi * (x + 1) / (nx + 1)) * sin(pi * (y + 1) / (ny + 1))"
    run_on_one_rank_and_two(texelflow, "wave.yaml", backend, "lattice=[63, 31]", "steps=100", mode)
    y, x = np.indices((31, 63))
    shape, frequency = np.sin(np.pi * (x + 1) / 32) * np.sin(np.pi * (y + 1) / 32), 0.5 * np.pi * 2**0.5 / 32
    index = json.loads(texelflow.read("out/fields.vtkhdf.series"))["files"]
    assert [entry["time"] for entry in index] == list(range(0, 101, 20))
    for entry in index:
        exact = shape * np.cos(frequency * entry["time"])
        assert np.abs(field(texelflow, "height", file=entry["name"])[0] - exact).max() < 2e-3


@pytest.mark.parametrize("grid", [None, "2x1x2", "1x2x2"])
def test_every_ghost_is_as_its_faces_say(texelflow, backend, grid):
    corners = [(3 * i, 3 * j, 3 * k) for i in (-1, 1) for j in (-1, 1) for k in (-1, 1)] + [
        (1, 0, -2),
        (0, 3, 0),
    ]
    stores = "".join(
        f"store(cell, {i}, load(cell, B, 1, {x}, {y}, {z}));" for i, (x, y, z) in enumerate(corners)
    )
    faces = {"x_min": -5, "x_max": "nearest", "z": "nearest", "z_max": 7}
    b = {"initial": [0, "x + 10 * y + 100 * z"], "ghost": 3, "faces": faces}
    kernel = f"FN void kernel(Cell cell, Parameters p) {{ {stores} }}"
    write_program(texelflow, kernel, {"a": {"channels": 10}, "b": b}, lattice=[7, 6, 9])
    run(
        texelflow,
        "mine.yaml",
        backend,
        *([f"--decomposition={grid}"] if grid else []),
        ranks=4 if grid else 0,
    )
    z, y, x = np.indices((9, 6, 7))
    for i, (dx, dy, dz) in enumerate(corners):
        inside = np.minimum(x + dx, 6) + 10 * ((y + dy) % 6) + 100 * np.maximum(z + dz, 0)
        expected = np.where(x + dx < 0, -5, np.where(z + dz > 8, 7, inside))
        assert (field(texelflow, "a")[..., i] == expected).all()


def test_expressions_and_functions_mean_the_same_everywhere(texelflow, backend):
    initial = [
        "1/2 + pow(x - 3, 3)",
        "k * sqrt(y) + log(1 + z)",
        "clamp(floor(x / 2), 1, 2) + cos(pi * y)",
        1e-3,
    ]
    write_program(texelflow, COPY, {"a": None, "b": {"initial": initial}}, parameters={"k": 2})
    run(texelflow, "mine.yaml", backend)
    z, y, x = np.indices((4, 5, 6))
    expected = [
        0.5 + (x - 3) ** 3,
        2 * y**0.5 + np.log(1 + z),
        np.clip(x // 2, 1, 2) + (-1) ** y,
        0 * x + 1e-3,
    ]
    assert field(texelflow, "b") == pytest.approx(np.stack(expected, axis=-1), rel=1e-5, abs=1e-5)


def test_an_error_points_to_the_users_line(texelflow):
    write_program(
        texelflow, "// One.\n/* Two,\nthree. */\n" + COPY.replace("store(cell, 0,", "store(cell, 0, typo *")
    )
    assert "mine.h:5: 'typo'" in run(texelflow, "mine.yaml", "cpu", status=2).stderr
    texelflow.write(
        "mine.yaml", "lattice: [4]\nfields:\n  a:\n    initial: 2 * q\nkernels: [{file: mine.h, writes: a}]"
    )
    texelflow.write("mine.h", COPY)
    assert "mine.yaml:4" in run(texelflow, "mine.yaml", "cpu", status=2).stderr
    assert not (texelflow.folder / "out").exists()


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("lattice=[4, 0]", "lattice"),
        ("fields.a={ghots: 1}", "did you mean 'ghost'"),
        ("fields.a={faces: {x_min: 0}}", "one face along x is periodic"),
        ("fields.a={faces: wall}", "a number"),
        ("fields.a={channels: 2, initial: [1]}", "list of 2"),
        ("fields.a={initial: pow(x, 2)}", "in quotes"),
        ("fields.a={initial: x^2}", "pow(a, b)"),
        ("fields.a={initial: x**2}", "pow(a, b)"),
        ("fields.a={initial: X}", "knows no 'X'"),
        ("fields.a={initial: x > 1 and y > 1}", "write &&"),
        ("fields.a={initial: [pow(x, 2), 1]}", "in quotes"),
        ("fields.a={initial: !x }", "in quotes"),
        ("parameters.kk=2", "did you mean 'k'"),
        ("fields.B={}", "small letters"),
        ("parameters={k: 1e99}", "out of range"),
        ("kernels.0.writes=b", "no field 'b'"),
        ("kernels.0.file=lost.h", "lost.h"),
        ("output={fields: [b]}", "unknown value 'b'"),
    ],
)
def test_a_bad_program_is_explained(texelflow, setting, words):
    write_program(texelflow, COPY, parameters={"k": 1})
    assert words in run(texelflow, "mine.yaml", "cpu", "--set", setting, status=2).stderr


@pytest.mark.parametrize("name", ["step", "x"])
def test_a_parameter_hides_nothing(texelflow, name):
    write_program(texelflow, COPY, parameters={name: 1})
    assert "another name" in run(texelflow, "mine.yaml", "cpu", status=2).stderr


def test_functions_of_ints_give_ints(texelflow, backend):
    value = "min(cell.x, 3) / 2 + 10 * (clamp(cell.y, 1, 3) / 2) + 100 * (abs(max(cell.z, 1) - 4) / 2)"
    write_program(texelflow, COPY.replace("load(cell, A, 0, 0, 0, 0)", f"FLOAT({value})"))
    run(texelflow, "mine.yaml", backend)
    z, y, x = np.indices((4, 5, 6))
    assert (field(texelflow, "a") == np.minimum(x, 3) // 2 + 10 * (y > 1) + 100 * (z < 3)).all()


def test_overwriting_removes_only_the_earlier_runs_pictures(texelflow):
    write_program(texelflow, COPY, {"a": None, "b": None}, output={"fields": "all"})
    run(texelflow, "mine.yaml", "cpu")
    texelflow.write("out/field_notes.png", "mine")
    run(texelflow, "mine.yaml", "cpu", "--set=output.fields=[a]", "--steps=3")
    assert sorted(path.name for path in texelflow.folder.glob("out/*.png")) == [
        "field_a.png",
        "field_notes.png",
    ]
    assert texelflow.summary("out")["steps"] == 3


def test_files_are_taken_as_editors_save_them_and_results_are_kept(texelflow):
    text = "\ufeff// \u0394t, from C:\\\n#define CELLS 2.0\n" + COPY.replace("0));", "0) + CELLS);")
    write_program(texelflow, text.replace("\n", "\r\n").rstrip())
    for backend in ("cpu", texelflow.backend("fragment")):
        run(texelflow, "mine.yaml", backend)
        assert (field(texelflow, "a") == 2).all()
    assert "--overwrite" in texelflow("kernel", "mine.yaml", "--out=out", status=2).stderr
    write_program(texelflow, COPY.encode("utf-16"))
    assert "UTF-8" in run(texelflow, "mine.yaml", "cpu", status=2).stderr
    assert (field(texelflow, "a") == 2).all()
    write_program(texelflow, COPY)
    assert (
        "C compiler" in run(texelflow, "mine.yaml", "cpu", status=3, env={**os.environ, "CC": "no-cc"}).stderr
    )
    assert "GB" in run(texelflow, "mine.yaml", "cpu", "--set=lattice=[20000, 20000, 20000]", status=3).stderr
    assert "texelflow kernel" in texelflow("run", "mine.yaml", status=2).stderr
    assert "texelflow run" in texelflow("kernel", "town.yaml", status=2).stderr


def test_the_source_is_shown_for_each_back_end_without_a_gpu(texelflow):
    texelflow.backend("compute")
    shutil.copytree(EXAMPLES, texelflow.folder, dirs_exist_ok=True)
    first, *parts = texelflow("kernel", "heat.yaml", "--show-source").stdout.split("// ======== heat.h, for ")
    assert first == f"// ======== heat.h, as written\n{(EXAMPLES / 'heat.h').read_text()}\n"
    marks = {"cuda": "__global__", "compute": "imageStore", "fragment": "gl_Position", "cpu": "run_row"}
    assert [part.split()[0] for part in parts] == list(marks)
    for part, mark in zip(parts, marks.values(), strict=True):
        assert mark in part and "around_ - 6.0f * here_" in part
    assert "step_tile" in texelflow("run", "town.yaml", "--show-source", "--backend=cuda").stdout
    assert not (texelflow.folder / "heat").exists() and not (texelflow.folder / "town").exists()


def test_a_trace_lists_one_step_and_draws_the_textures(texelflow):
    backend = texelflow.backend("fragment")
    trace = run(texelflow, EXAMPLES / "wave.yaml", backend, "--trace", "--steps=3", ranks=2).stdout
    assert trace.count("wave_kick.h computes") == 1 and texelflow.summary("out")["status"] == "stopped"
    assert all(word in trace for word in ("pass ", "sample ", "target ", "triangles", "readback", "upload"))
    assert len(Image.open(texelflow.folder / "out/texture_height_0.png").getcolors(1 << 16)) > 100
    trace = texelflow("run", "town.yaml", "--backend", backend, "--trace", "--steps=3").stdout
    assert trace.count("step_populations") == 1 and "RGBA32F: flow from channel 16" in trace
    assert len(list((texelflow.folder / "town").glob("texture_flow_*.png"))) == 5


def test_a_program_is_timed_and_compared(texelflow):
    heat = EXAMPLES / "heat.yaml"
    result = json.loads(texelflow("bench", heat, "--backend=cpu", "--size=24", "--json", ranks=2).stdout)
    assert (result["cells"], result["ranks"], result["program"]["bytes_per_update"]) == ([24] * 3, 2, 8)
    assert result["share_of_copy"] == pytest.approx(
        result["program"]["gb_s"] / result["copy"]["gb_s"], rel=1e-4
    )
    unstable = texelflow("bench", heat, "--backend=cpu", "--size=16", "--set=parameters.rate=9", status=4)
    assert "not finite" in unstable.stderr
    texelflow("compare", heat, "--size=16", "--backend", texelflow.backend("fragment"))
    rows = texelflow.table("compare", "compare.csv")
    assert [row["backend"] for row in rows] == ["fragment", "cpu"]
    assert all(float(row["mlups"]) > 0 and float(row["difference"]) < 1e-5 for row in rows)
    assert all(float(row["mlups_low"]) <= float(row["mlups"]) <= float(row["mlups_high"]) for row in rows)
    assert all(
        row["trip_steps"] == "50" and float(row["trip_s"]) > float(row["trip_upload_s"]) > 0 for row in rows
    )
    assert (
        all(row["version"] and row["date"] and row["processor"] for row in rows) and "-O3" in rows[1]["flags"]
    )
    timings = [
        float(row["step_s"])
        for row in texelflow.table("compare", "compare_timings.csv")
        if row["backend"] == "cpu"
    ]
    assert len(timings) == 9 and 16**3 / 1e6 / np.median(timings) == pytest.approx(float(rows[1]["mlups"]))
    kernels = texelflow.table("compare", "compare_kernels.csv")
    assert [(row["kernel"], row["launches"]) for row in kernels] == [("heat.h", "1")] * 2


def test_a_program_is_timed_only_for_the_steps_that_it_is_meant_for(texelflow):
    """Thirty transforms in a row would overflow."""
    assert (
        json.loads(texelflow("bench", EXAMPLES / "fft.yaml", "--backend=cpu", "--json").stdout)["steps"] == 1
    )


def test_compare_fails_on_one_wrong_cell(texelflow):
    """The back ends' sines differ in their last bits, which this kernel magnifies in one corner."""
    corner = "cell.x + cell.y + cell.z == 0"
    chaos = f"float v = 0.3; for (int i = 0; i < 99 && {corner}; i++) v = sin(9.0 * v); store(cell, 0, v);"
    write_program(texelflow, f"FN void kernel(Cell cell, Parameters p) {{ {chaos} }}")
    options = ["compare", "mine.yaml", "--overwrite", "--backend", texelflow.backend("fragment")]
    assert "at the cell (0, 0, 0)" in texelflow(*options, status=1).stderr
    wrong, right = texelflow.table("compare", "compare.csv")
    assert "wrong" in wrong["note"] and not wrong["mlups"] and right["mlups"]
    texelflow(*options, "--tolerance=9")
    write_program(texelflow, COPY)
    texelflow(*options)
    assert texelflow.table("compare", "compare.csv")[0]["kernel_hash"] != right["kernel_hash"]
