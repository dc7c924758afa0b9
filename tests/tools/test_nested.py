"""Nested grids, from the case file to the outputs. test_nested.c has what crosses an interface."""

import json
import math

import h5py
import numpy as np
import pytest
import yaml
from osgeo import gdal
from PIL import Image
from test_gis import ORIGIN, slope, value_at
from test_meshes import box, entry

BOXES = [{"centre": [-2, 0], "size": [20, 12, 10]}, {"centre": [0, 0], "size": [40, 32, 20]}]
TOWN = {
    "domain": {"cells": [80, 72, 40], "cell": 1, "centre": [0, 0], "nest": BOXES},
    "geometry": [
        {"box": {"min": [-8, -4, 0], "max": [-3, 2, 7]}},
        {"cylinder": {"base": [7, 5], "radius": 3.2, "height": 23}},
    ],
    "wind": {"speed": 3, "roughness": 0.2},
    "sources": [
        {"name": "vent", "position": [-11.3, -1.1, 1.7], "rate": "2 g/s", "start": 0.3},
        {"name": "road", "line": [[-14, -30, 1], [-10, 25, 1]], "rate": "1 g/s", "end": 2},
    ],
    "probes": [{"position": p} for p in ([1.5, -2.5, 1.5], [13, -9, 1.5], [30, 2, 1.5])],
    "steering": [{"at": 1.5, "source": "vent", "position": [-30, 0, 2]}, {"at": 2, "wind": {"from": 260}}],
    "time": {"spin_up": 0.5, "duration": 8, "average_from": 1},
    "output": {"report": "none", "maps": "none"},
}
RUN = ["run", "nested.yaml", "--backend=cpu"]


@pytest.fixture
def town(texelflow):
    texelflow.write("nested.yaml", TOWN)
    return texelflow


def check(texelflow, *settings, status=0):
    sets = (f"--set={setting}" for setting in settings)
    return texelflow("check", "nested.yaml", "--backend=cpu", "--json", *sets, status=status)


def test_the_summary_counts_every_level(town):
    town(*RUN, "--steps=21")
    summary = town.summary("nested")
    assert [(level["cell_m"], level["cells"]) for level in summary["levels"]] == [
        (1, [20, 12, 10]),
        (2, [20, 16, 10]),
        (4, [20, 18, 10]),
    ]
    assert summary["steps"] == 21
    assert summary["cell_updates"] == 21 * 2400 + 10 * (3200 - 300) + 5 * (3600 - 400)


def test_boxes_follow_the_wind_and_are_rounded_outward(town):
    boxes = "[{centre: [0.5, 3], size: [19, 11, 9]}]"
    found = json.loads(check(town, "wind.from=180", f"domain.nest={boxes}", "steering=[]").stdout)
    assert found["levels"][0] == {"cell_m": 1, "cells": [22, 12, 10], "centre_m": [0, 3]}


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        (f"domain.nest={BOXES[::-1]}", "The innermost box comes first"),
        ("domain.nest.0.size=[32,12,10]", "upwind side is 2 m inside the next box, and must be 8 m inside"),
        (
            "domain.nest.1.size=[40,32,60]",
            "top is 20 m outside the domain, and must be 16 m inside. Take 36 m",
        ),
        ("domain.nest.1.size=[80,32,20]", "upwind side is 0 m inside the domain"),
        ("domain.nest.0.size=[20,12,2]", "make it at least 8 m"),
        ("domain.nest.0.centre=[0,0,5]", "stands on the floor"),
        ("domain.cells=[80,70,40]", "a multiple of 4; write 72 for 70"),
        ("faces={z: periodic}", "as high as the domain"),
        ("domain.nest=3", "expected auto, none or a list"),
        (f"domain.nest={BOXES * 4}", "at most 6 boxes"),
    ],
)
def test_a_bad_box_gets_a_remedy(town, setting, words):
    assert words in check(town, setting, status=2).stderr


def test_any_ranks_and_any_stops_give_the_same_bits(town):
    town(*RUN, "--out=unbroken")
    town(*RUN, "--steps=37", "--decomposition=2x1x1", ranks=2)
    town(*RUN, "--resume", "--steps=74", "--decomposition=1x2x2", ranks=4)
    assert "domain.nest" in town(*RUN, "--resume", "--set=domain.nest.0.size=[20,12,12]", status=2).stderr
    town(*RUN, "--resume")
    town.assert_same_results("nested", "unbroken")
    tracer = town.summary("nested")["tracer"]
    end = town.summary("nested")["time_s"]
    assert 8 <= end < 8.5
    assert tracer["released_kg"] == pytest.approx(2e-3 * (end - 0.3) + 1e-3 * 2, rel=1e-3)
    assert tracer["in_domain_kg"] + tracer["left_kg"] == pytest.approx(tracer["released_kg"], rel=1e-5)


@pytest.mark.parametrize("order", [1, -1])
def test_a_puff_that_moves_between_levels_is_released_once(town, order):
    first, second = [[-30, 0, 6], [2, 0, 4]][::order]
    town(
        *RUN,
        f"--set=sources=[{{name: s, position: {first}, mass: 1, start: 0.6}}]",
        f"--set=steering=[{{at: 0.8, source: s, position: {second}}}]",
        "--set=time.duration=1.46",
    )
    assert town.summary("nested")["tracer"]["released_kg"] == pytest.approx(1)


def test_a_fitted_domain_holds_the_listed_boxes(town):
    domain = "domain={cell: 2, nest: [{centre: [0, 0], size: [600, 80, 200]}]}"
    assert json.loads(check(town, domain).stdout)["levels"][0]["cells"][2] == 100


def test_a_closed_box_has_the_same_bits_on_any_ranks(town):
    lid = {"z_max": {"wall": {"velocity": [1, 0.3, 0]}}}
    case = {key: TOWN[key] for key in ("domain", "geometry", "output")}
    town.write("nested.yaml", case | {"faces": lid, "fluid": {"viscosity": 0.04}, "time": {"duration": 30}})
    town(*RUN, "--out=alone")
    town(*RUN, "--decomposition=1x3x1", ranks=3)
    assert town.summary("nested")["state_hash"] == town.summary("alone")["state_hash"]


def test_a_line_releases_alike_on_every_level(town):
    road = "sources=[{line: [[-1, -32, 1], [-1, 32, 1]], mass: 64 g}]"
    town(
        *RUN,
        f"--set={road}",
        "--set=geometry=[]",
        "--set=steering=[]",
        "--set=time={spin_up: none, duration: 1}",
        "--steps=4",
    )
    for name, cell, metres in (("final", 1, 12), ("final_level_1", 2, 32), ("final_level_2", 4, 64)):
        with h5py.File(town.folder / f"nested/{name}.vtkhdf") as file:
            assert file["VTKHDF/PointData/concentration"][...].sum() * cell**3 == pytest.approx(
                metres / 1000, rel=0.03
            )


def test_a_prepared_case_with_terrain_has_all_levels(town):
    sets = [f"--set=geometry={slope(town)}", f"--set=origin={ORIGIN}", "--set=steering=[]"]
    sets += [
        "--set=domain.cells=[80,72,48]",
        "--set=domain.nest.0.size=[20,12,16]",
        "--set=domain.nest.1.size=[40,32,28]",
    ]
    town(*RUN, *sets)
    town("prepare", "nested.yaml", "--out=packed", *sets)
    town("run", "packed/case.yaml", "--backend=cpu", "--out=again")
    town.assert_same_results("again", "nested")
    with h5py.File(town.folder / "packed/voxels.h5") as file:
        fine, coarse = file["ground"][0, 4:-4, 4:-4], file["ground_1"][0, 9:15, 8:18]
    assert np.abs(fine - 2 * coarse.repeat(2, 0).repeat(2, 1)).max() == 1
    refused = town("check", "packed/case.yaml", "--set=domain.nest=none", status=2)
    assert "prepared for another lattice" in refused.stderr


def test_a_mesh_that_a_box_cuts_stays_solid(town):
    mesh = entry(town, box((-2, -3, 0), (17, 3, 17)))
    town.plan(mesh, domain=TOWN["domain"])
    solid = town.solid()
    assert (solid.sum(1)[:, 14:] == 6).all() and not solid[..., :14].any()


def test_the_outputs_take_the_finest_data(town):
    town(*RUN, "--set=output={series: {every: 4}}", "--set=wind.gusts=none")  # a gust would pass for a seam
    speeds = gdal.Open(str(town.folder / "nested/maps/speed_1.5m.tif"))
    assert speeds.GetGeoTransform()[1] == 1
    for probe, tolerance in zip(town.table("nested"), (1e-6, 0.05, 0.05)):
        at = float(probe["x_m"]), float(probe["y_m"])
        assert value_at(speeds, at) == pytest.approx(float(probe["speed_m_s"]), rel=tolerance)
    assert (
        math.isnan(value_at(speeds, (-3.5, 1.5))) and value_at(speeds, (-2.5, 1.5)) > 0
    )  # a wall between coarse faces
    across = [value_at(speeds, (-17.5, y + 0.5)) for y in range(-30, 30)]
    assert np.abs(np.diff(across)).max() < 0.1 * np.mean(across)

    with h5py.File(town.folder / "nested/mean_levels.vtkhdf") as file:
        blocks = [file["VTKHDF/Assembly"][f"level_{i}"] for i in range(3)]
        assert [block.attrs["Spacing"][0] for block in blocks] == [1, 2, 4]
        assert blocks[1]["PointData/vtkGhostType"][...].astype(bool).sum() == 8 * 4 * 4
        fine, coarse = (block["PointData/velocity"][..., 0] for block in blocks[:2])
    assert coarse[4, 5:11, 4:7].mean() == pytest.approx(fine[8:, :, :6].mean(), rel=0.05)
    for index in ("fields", "fields_levels"):
        assert len(json.loads(town.read(f"nested/{index}.vtkhdf.series"))["files"]) == 2
    assert "speed_1.5m_detail.png" in town.summary("nested")["files"]

    town("render", "nested", "--pixels=300x200")
    town("render", "nested", "--frames=series", "--pixels=300x200")
    town("check", "nested.yaml", "--backend=cpu", "--picture=layout.png")
    for name in ("nested/view.png", "nested/render.png", "nested/render_0001.png"):
        picture = np.asarray(Image.open(town.folder / name)).astype(int)
        assert (picture[..., 0] > picture[..., 2] + 50).mean() > 0.002, name  # the plume


@pytest.mark.parametrize("bearing", [pytest.param(b, marks=pytest.mark.plain) for b in (270, 225)] + [13])
@pytest.mark.parametrize("focus", [{}, {"focus": {"centre": [30, 0], "radius": 40}}], ids=["all", "focus"])
def test_a_fitted_domain_nests_and_meets_the_guidelines(texelflow, bearing, focus):
    case = {
        "domain": {"cell": 2, **focus},
        "geometry": [{"blocks": {"count": [4, 3]}}],
        "wind": {"speed": 5, "from": bearing},
        "sources": [{"position": [0, 0, 2], "rate": 1}],
        "time": {"duration": "auto"},
    }
    texelflow.write("nested.yaml", case)
    found = json.loads(check(texelflow).stdout)
    assert found["warnings"] == [] and len(found["levels"]) > 2 and found["levels"][0]["cell_m"] == 2
    assert found["cell_updates"] < 0.05 * found["steps"] * math.prod(found["cells"])
    assert found["geometry"]["solid_volume_m3"] == pytest.approx(
        found["voxelization"]["true_volume_m3"], rel=0.05
    )
    texelflow("prepare", "nested.yaml", "--out=packed")
    assert (
        len(yaml.safe_load(texelflow.read("packed/case.yaml"))["domain"]["nest"]) == len(found["levels"]) - 1
    )
    again = json.loads(texelflow("check", "packed/case.yaml", "--backend=cpu", "--json").stdout)
    assert again["levels"] == found["levels"] and again["view_level"] == found["view_level"]


@pytest.mark.plain
def test_each_level_adds_gusts(texelflow):
    """The last level, with cells of 8 m, can bring no eddies under 32 m wide."""
    boxes = [{"centre": [0, 0], "size": size} for size in ([32, 64, 32], [96, 128, 64])]
    case = {
        "domain": {"size": [192, 192, 128], "cell": 2, "centre": [0, 0], "nest": boxes},
        "wind": {"speed": 5, "roughness": 0.1},
        "time": {"spin_up": "none", "duration": 30},
        "output": {"report": "none", "maps": "none", "checkpoint": "none"},
    }
    texelflow.write("field.yaml", case)
    found = []
    for name, sets in (("uniform", ["--set=domain.nest=none", "--set=domain.size.0=24"]), ("nested", [])):
        texelflow("run", "field.yaml", "--backend=cpu", f"--out={name}", *sets)
        with h5py.File(texelflow.folder / name / "final.vtkhdf") as file:
            u = file["VTKHDF/PointData/velocity"][4:16, ..., 0]
        u = u[..., 4:8] if sets else u[..., :4]  # as far from where the smallest eddies enter
        found.append(np.diff(u, 2, axis=1).std())
    assert found[1] == pytest.approx(found[0], rel=0.4)


@pytest.mark.plain
def test_a_wake_is_that_of_the_uniform_fine_lattice(texelflow):
    case = {
        "domain": {"cells": [88, 48, 32], "cell": 1, "centre": [20, 0]},
        "geometry": [{"box": {"min": [-4, -4, 0], "max": [4, 4, 12]}}],
        "wind": {"speed": 1, "profile": "uniform", "gusts": "none"},
        "fluid": {"viscosity": 0.1, "turbulence": "none"},
        "probes": [{"position": [x, y, z]} for x in (7, 12, 18, 26, 40) for y in (0, 5) for z in (4, 10, 14)],
        "time": {"duration": 250, "average_from": 200},
        "output": {"report": "none", "maps": "none", "fields": "none", "checkpoint": "none"},
    }
    texelflow.write("wake.yaml", case)
    results = {}
    for name, nest in (("uniform", "none"), ("nested", [{"centre": [2, 0], "size": [32, 24, 20]}])):
        texelflow("run", "wake.yaml", "--backend=cpu", f"--out={name}", f"--set=domain.nest={nest}")
        results[name] = np.array([[float(row[f"{u}_m_s"]) for u in "uvw"] for row in texelflow.table(name)])
    assert results["uniform"][:, 0].min() < -0.05
    assert np.abs(results["nested"] - results["uniform"]).max() < 0.02
    drags = [texelflow.summary(name)["force_n"][0] for name in results]
    assert drags[1] == pytest.approx(drags[0], rel=0.02)


@pytest.mark.plain
def test_the_log_law_holds_across_interfaces(texelflow):
    # Above the lowest coarse cell, which has an error of its own on any lattice.
    heights, masts, across = [12, 20, 36, 60], [-192, -96, 0, 96, 224], range(-36, 40, 12)
    case = {
        "domain": {"size": [640, 192, 128], "cell": 4, "nest": [{"centre": [0, 0], "size": [256, 96, 48]}]},
        "wind": {"speed": 5, "roughness": 0.1},
        "probes": [{"position": [x, y, z]} for x in masts for z in heights for y in across],
        "time": {"duration": 300},
        "output": {"report": "none", "maps": "none", "fields": "none", "checkpoint": "none"},
    }
    texelflow.write("field.yaml", case)
    texelflow("run", "field.yaml", "--backend=cpu")
    speeds = np.reshape([float(row["u_m_s"]) for row in texelflow.table("field")], (5, 4, -1)).mean(2)
    ratios = speeds / (5 * np.log1p(np.array(heights) / 0.1) / math.log1p(100))
    assert np.abs(ratios - 1).max() < 0.05


@pytest.mark.plain
def test_a_coarse_spin_up_gives_the_same_wind_for_less_work(town):
    steady = {**TOWN, "sources": [], "steering": [], "wind": {"speed": 3, "profile": "uniform"}}
    steady["geometry"] = [TOWN["geometry"][0], {"tree": [6, 5], "height": 12}]
    steady["fluid"] = {"viscosity": 0.5}
    steady["probes"] = [{"position": p} for p in ([-10, 0, 4], [0, 4, 6], [13, -9, 3])]
    steady["time"] = {"spin_up": 24, "duration": 5, "average_from": 0}
    town.write("nested.yaml", steady)
    coarse = [*RUN, "--set=time.coarse_spin_up=auto"]
    town(*RUN, "--out=whole")
    town(*coarse, "--out=brief")
    speeds = lambda run: [float(row["speed_m_s"]) for row in town.table(run)]  # noqa: E731
    assert speeds("brief") == pytest.approx(speeds("whole"), rel=0.03)
    # For each of the finer levels: its cells in the steps that it skips, less those that stand in.
    saved = (2400 * 576 - 300 * (288 - 192)) + (2900 * 192 - 400 * 96)
    assert town.summary("brief")["cell_updates"] == town.summary("whole")["cell_updates"] - saved
    town(*coarse, "--steps=101")
    town(*coarse, "--resume", ranks=2)
    town.assert_same_results("nested", "brief")
