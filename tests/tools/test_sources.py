"""Boxes, lines and puffs, and the statistics of what they release."""

import h5py
import numpy as np
import pytest

STILL = {
    "domain": {"cells": [44, 44, 10], "cell": 1, "centre": [0, 0]},
    "wind": {"speed": 1e-3, "from": 235, "profile": "uniform"},
    "tracer": {"diffusivity": 0},
    "time": {"duration": 1e5},
    "output": {"maps": "none", "checkpoint": "none"},
}
STATISTICS = [
    *("speed", "speed_rms", "speed_ratio", "k"),
    *("concentration", "concentration_rms", "concentration_peak", "dosage", "arrival_time"),
]
ALL = f"output.fields=[{', '.join(STATISTICS)}]"


def cloud(texelflow, source, **more):
    """The mass in each cell just after the release, and the cells' positions."""
    texelflow.write("still.yaml", {**STILL, "sources": [source], **more})
    texelflow("run", "still.yaml", "--backend", "cpu", "--steps", 1, "--overwrite")
    with h5py.File(texelflow.folder / "still/final.vtkhdf") as file:
        image = file["VTKHDF"]
        mass = image["PointData/concentration"][...].astype(float)
        cells = np.indices(mass.shape).reshape(3, -1)[::-1]
        places = image.attrs["Direction"].reshape(3, 3) @ cells + image.attrs["Origin"][:, None]
    return mass.ravel(), places


def test_a_box_fills_its_own_sides_in_any_wind(texelflow):
    mass, places = cloud(texelflow, {"box": {"min": [-10, 2, 1], "max": [8, 8, 5]}, "mass": "3 kg"})
    assert mass.sum() == pytest.approx(3, rel=1e-6)
    assert places @ mass / 3 == pytest.approx([-1, 5, 3], abs=0.02)
    assert mass.max() == pytest.approx(3 / (18 * 6 * 4), rel=0.01)
    assert np.all(np.abs(places[:, mass > 0].T - [-1, 5, 3]) < [9.5, 3.5, 2.5])


def test_a_line_releases_evenly_along_its_pieces(texelflow):
    line = [[-12, -3, 0], [3, -3, 0], [3, -2.7, 0], [3, 2, 0]]
    mass, places = cloud(texelflow, {"line": line, "rate_per_length": "2 g/s/m"})
    summary = texelflow.summary("still")
    assert mass.sum() == pytest.approx(0.002 * 20 * summary["dt_s"], rel=1e-6)
    assert summary["tracer"]["released_kg"] == pytest.approx(mass.sum(), rel=1e-6)
    assert places @ mass / mass.sum() == pytest.approx([-2.625, -2.375, 0.5], abs=0.1)


def test_the_open_part_of_a_source_releases_all_of_it(texelflow):
    wall = [{"box": {"min": [0, -9, 0], "max": [12, 9, 9]}}]
    mass, places = cloud(texelflow, {"line": [[-10, 0, 3], [10, 0, 3]], "mass": 1}, geometry=wall)
    assert mass.sum() == pytest.approx(1, rel=1e-6) and places[0, mass > 0].max() < 0
    assert any("of 'source_1' is inside solids" in line for line in texelflow.summary("still")["warnings"])


def test_a_rate_per_length_stays_per_length_in_the_open(texelflow):
    road = {"line": [[-100, 0.5, 1.5], [100, 0.5, 1.5]], "rate_per_length": "1 g/s/m"}
    wall = [{"box": {"min": [0, -9, 0], "max": [12, 9, 9]}}]
    mass, places = cloud(texelflow, road, geometry=wall, wind={**STILL["wind"], "from": 270})
    summary = texelflow.summary("still")
    assert mass[mass > 1e-9] == pytest.approx(np.full(44 - 12, 0.001 * summary["dt_s"]), rel=1e-3)
    assert sum("that part releases nothing" in line for line in summary["warnings"]) == 2


def test_a_road_along_a_facade_keeps_its_rate(texelflow):
    wall = [{"box": {"min": [-15, 0, 0], "max": [15, 9, 9]}}]
    mass, _ = cloud(texelflow, {"line": [[-12, -0.3, 1], [12, -0.3, 1]], "rate_per_length": 1}, geometry=wall)
    assert mass.sum() == pytest.approx(24 * texelflow.summary("still")["dt_s"], rel=1e-5)


@pytest.mark.parametrize(
    ("shape", "share"),
    [
        ({"line": [[0, 0, 2], [88, 0, 2]]}, 1 / 4),
        ({"box": {"min": [12, -32, 0], "max": [32, -12, 20]}}, 1 / 8),
        ({"box": {"min": [-2200, -22, 0], "max": [2200, 22, 0]}}, 1 / 100),
    ],
)
def test_what_is_outside_the_domain_is_not_released_inside(texelflow, shape, share):
    mass, _ = cloud(texelflow, {**shape, "mass": 1}, wind={**STILL["wind"], "from": 270})
    assert mass.sum() == pytest.approx(share, rel=1e-3)


@pytest.mark.parametrize(
    "shape", [{"line": [[0, -18, 1], [0, 18, 1]]}, {"box": {"min": [-4, -18, 0], "max": [4, 18, 1]}}]
)
def test_lines_and_boxes_follow_the_terrain(texelflow, shape):
    rows = "\n".join(" ".join([f"{abs(row - 29.5) / 5}"] * 60) for row in range(60))
    texelflow.write("valley.asc", f"ncols 60\nnrows 60\nxllcorner -30\nyllcorner -30\ncellsize 1\n{rows}\n")
    mass, places = cloud(texelflow, {**shape, "mass": 1}, geometry=[{"terrain": "valley.asc"}])
    above_ground = (places[2] - np.abs(places[1]) / 5)[mass > 1e-9]
    assert mass.sum() == pytest.approx(1, rel=1e-5) and above_ground.max() < 2.1
    assert mass[np.abs(places[1]) < 9].sum() == pytest.approx(0.5, abs=0.03)


def test_a_mass_with_an_end_is_spread_over_the_time(texelflow):
    puff = "sources=[{position: [30, -10, 3], mass: 8 g, start: 2, end: 18}]"
    texelflow("run", "town.yaml", "--backend", "cpu", "--set", puff)
    assert texelflow.summary("town")["tracer"]["released_kg"] == pytest.approx(0.005)


def test_statistics_are_written_as_they_are_asked_for(texelflow):
    probes = "probes=[{name: wake, position: [38, -6, 3]}, {name: upwind, position: [0, -25, 20]}]"
    texelflow("run", "town.yaml", "--backend", "cpu", "--set", ALL, "--set", probes)
    wake, upwind = texelflow.table("town")
    samples = texelflow.table("town", "probe_series.csv")
    series = [row for row in samples if row["name"] == "wake"]
    time, speed, c = (
        np.array([float(row[key]) for row in series]) for key in ("time_s", "speed_m_s", "c_kg_m3")
    )
    assert float(wake["speed_ratio"]) == pytest.approx(float(wake["speed_m_s"]) / 4)
    # The series has only the resolved gusts, which far from the ground are nearly all.
    aloft = np.array([float(row["speed_m_s"]) for row in samples if row["name"] == "upwind"])
    assert float(upwind["speed_rms_m_s"]) == pytest.approx(aloft[time >= 6].std(), rel=0.4)
    assert float(wake["speed_rms_m_s"]) > 1.4 * speed[time >= 6].std()
    assert float(wake["dosage_kg_s_m3"]) == pytest.approx(c @ np.diff(time, prepend=0), rel=1e-4)
    assert c.max() * (1 - 1e-6) <= float(wake["c_peak_kg_m3"]) < 1.5 * c.max()
    assert float(wake["arrival_time_s"]) == pytest.approx(time[np.argmax(c > 1e-9)], abs=1)
    assert upwind["arrival_time_s"] == "" and float(upwind["dosage_kg_s_m3"]) < 1e-9
    assert {name for file, name in texelflow.fields("town") if file == "mean"} == {
        *STATISTICS,
        "velocity",
        "pressure",
        "solid",
    }


def test_they_survive_preparing_resuming_and_ranks(texelflow):
    sources = (
        "sources=[{line: [[-12, -8, 1], [4, 3, 7], [12, -9, 2]], rate_per_length: 1 g/s/m},"
        " {box: {min: [-3, -7, 0], max: [9, 3, 9]}, mass: 5 g, start: 0.7}]"
    )
    case = ["--set", ALL, "--set", sources, "--set", "tracer.peak_window=0.4"]
    texelflow("run", "crossroads.yaml", *case, "--backend", "cpu", "--out", "unbroken")
    texelflow("prepare", "crossroads.yaml", *case, "--out", "prepared")
    run = ["run", "prepared/case.yaml", "--backend", "cpu", "--out", "broken"]
    texelflow(*run, "--steps", 53, "--decomposition", "2x2x1", ranks=4)
    texelflow(*run, "--resume")
    texelflow.assert_same_results("broken", "unbroken")
    assert texelflow.summary("broken")["force_n"] == pytest.approx(
        texelflow.summary("unbroken")["force_n"], rel=1e-4
    )


def test_a_statistic_cannot_start_halfway(texelflow):
    run = ["run", "town.yaml", "--backend", "cpu"]
    texelflow(*run, "--steps", 40)
    assert (
        "did not keep dosage"
        in texelflow(*run, "--resume", "--set", "output.fields=[dosage]", status=2).stderr
    )
