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


def test_a_mass_with_an_end_is_spread_over_the_time(texelflow):
    puff = "sources=[{position: [30, -10, 3], mass: 8 g, start: 2, end: 18}]"
    texelflow("run", "town.yaml", "--backend", "cpu", "--set", puff)
    assert texelflow.summary("town")["tracer"]["released_kg"] == pytest.approx(0.005)


def test_statistics_are_written_as_they_are_asked_for(texelflow):
    probes = "probes=[{name: wake, position: [38, -6, 3]}, {name: upwind, position: [0, -25, 20]}]"
    texelflow("run", "town.yaml", "--backend", "cpu", "--set", ALL, "--set", probes)
    wake, upwind = texelflow.table("town")
    series = [row for row in texelflow.table("town", "probe_series.csv") if row["name"] == "wake"]
    time, speed, c = (
        np.array([float(row[key]) for row in series]) for key in ("time_s", "speed_m_s", "c_kg_m3")
    )
    assert float(wake["speed_ratio"]) == pytest.approx(float(wake["speed_m_s"]) / 4)
    assert float(wake["speed_rms_m_s"]) == pytest.approx(speed[time >= 6].std(), rel=0.4)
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
    run = ["run", "crossroads.yaml", "--backend", "cpu"]
    texelflow(*run, "--steps", 40)
    assert (
        "did not keep dosage"
        in texelflow(*run, "--resume", "--set", "output.fields=[dosage]", status=2).stderr
    )
