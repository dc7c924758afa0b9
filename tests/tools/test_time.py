"""The spin-up, when the means begin, their standard errors, and finite releases."""

import json
import math

import h5py
import numpy as np
import pytest
import yaml

pytestmark = pytest.mark.plain

FIELD = {
    "domain": {"cell": 4, "cells": [32, 12, 10]},
    "wind": {"speed": 5},
    "probes": [{"name": "school", "position": [20, 0, 2]}],
    "output": {"report": "none", "checkpoint": "none"},
}
SPILL = {"name": "spill", "position": [-40, 0, 2], "mass": "3 kg"}
VENT = {"name": "vent", "position": [-40, 0, 2], "rate": "1 g/s"}


def run(texelflow, *options, **case):
    texelflow.write("field.yaml", {**FIELD, **case})
    texelflow("run", "field.yaml", "--backend=cpu", "--overwrite", *options)
    return {key: float(value or "nan") for key, value in texelflow.table("field")[0].items() if key != "name"}


def test_a_spill_has_a_dosage_a_peak_and_an_arrival(texelflow):
    school = run(texelflow, sources=[{**SPILL, "start": "1 min"}], time={"duration": "4 min"}, output={})
    series = texelflow.table("field", "probe_series.csv")
    time, c = (np.array([float(row[key]) for row in series]) for key in ("time_s", "c_kg_m3"))
    assert c.max() > 5e-4 and c.max() <= school["c_peak_kg_m3"] < 1.3 * c.max()
    assert school["dosage_kg_s_m3"] == pytest.approx(c @ np.diff(time, prepend=0), rel=1e-3)
    assert school["c_kg_m3"] == pytest.approx(school["dosage_kg_s_m3"] / 240, rel=0.05)
    assert 60 < school["arrival_time_s"] < time[c.argmax()]
    for name in ("dosage", "concentration_peak", "arrival_time"):
        assert (texelflow.folder / f"field/maps/{name}_1.5m.tif").exists()
        assert f'alt="{name}_1.5m.png"'.encode() in texelflow.read("field/report.html")
    assert f"{school['dosage_kg_s_m3']:.3g}".encode() in texelflow.read("field/report.html")


def test_a_release_at_time_zero_meets_a_developed_wind(texelflow):
    def travel_time(start, **time):
        """The mean of several winds, since one gust decides each."""
        case = {"sources": [{**SPILL, "start": start}], "time": {"duration": start + 20, **time}}
        runs = (run(texelflow, f"--set=wind.gusts.seed={seed}", **case) for seed in range(1, 4))
        return np.mean([school["arrival_time_s"] for school in runs]) - start

    travel, still = [travel_time(0), travel_time(60)], travel_time(0, spin_up="none")
    assert travel[0] == pytest.approx(travel[1], rel=0.25) and still > 1.25 * travel[0]
    assert "of the release is still in the domain" in " ".join(texelflow.summary("field")["warnings"])


def test_nothing_is_released_or_averaged_in_the_spin_up(texelflow):
    school = run(
        texelflow, "--steps", 100, sources=[VENT], time={"spin_up": 20, "duration": 20, "average_from": 0}
    )
    summary = texelflow.summary("field")
    assert summary["steps"] == 100 and summary["time_s"] == pytest.approx(
        100 * summary["dt_s"] - summary["spin_up_s"]
    )
    assert summary["spin_up_s"] == pytest.approx(20, abs=4 * summary["dt_s"])
    assert summary["tracer"]["released_kg"] == 0 and math.isnan(school["speed_m_s"])


def test_the_means_wait_for_the_last_plume(texelflow):
    def mean(**time):
        run(texelflow, sources=[{**VENT, "start": "6 min"}], time={"duration": "8 min", **time})
        with h5py.File(texelflow.folder / "field/mean.vtkhdf") as file:
            return file["VTKHDF/PointData/concentration"][...].mean(dtype=float)

    usual = mean()
    assert 360 + 104 / 5 < texelflow.summary("field")["average_from_s"] < 450
    assert usual == pytest.approx(mean(average_from=400), rel=0.1)


def test_a_run_that_stops_before_its_means_writes_no_mean(texelflow):
    box = [{"box": {"min": [0, 8, 0], "max": [8, 16, 8]}}]
    time = {"spin_up": 5, "duration": 100, "average_from": 50}
    school = run(texelflow, "--steps", 400, sources=[SPILL], time=time, geometry=box)
    assert all(
        math.isnan(school[key])
        for key in ("u_m_s", "speed_m_s", "k_m2_s2", "p_pa", "c_kg_m3", "c_error_kg_m3")
    )
    assert school["dosage_kg_s_m3"] > 0
    summary = texelflow.summary("field")
    assert summary["force_n"] is None
    assert {name for file, name in texelflow.fields("field") if file == "mean"} == {
        "dosage",
        "concentration_peak",
        "arrival_time",
        "solid",
    }
    assert {name for name in summary["files"] if "speed" in name} == {"final_speed_1.5m.png"}
    texelflow("render", "field", "--quantity=dosage", "--pixels=64x64")
    assert "has no 'speed'" in texelflow("render", "field", "--mean", "--quantity=speed", status=2).stderr


def test_an_automatic_duration_lets_a_release_leave(texelflow):
    run(texelflow, sources=[{**VENT, "start": 100, "end": 300}], time={"duration": "auto"})
    summary = texelflow.summary("field")
    assert summary["tracer"]["left_kg"] == pytest.approx(0.2, rel=0.01)
    assert [warning for warning in summary["warnings"] if "cannot resolve" not in warning] == []
    assert yaml.safe_load(texelflow.read("field/case.yaml"))["time"]["duration"] == f"{summary['time_s']:g} s"


def test_standard_errors_match_the_scatter_between_seeds(texelflow):
    fields = {
        "fields": ["speed", "speed_error", "concentration", "concentration_error"],
        "maps": "none",
        "report": "none",
    }
    runs = []
    for seed in range(1, 17):
        wind = {"speed": 5, "gusts": {"seed": seed}}
        school = run(texelflow, wind=wind, sources=[VENT], time={"duration": 500}, output=fields)
        runs.append(
            {
                name: np.frombuffer(data, np.float32)
                for (file, name), data in texelflow.fields("field").items()
                if file == "mean" and name != "solid"
            }
        )
        assert 0 < school["speed_error_m_s"] < 0.1 * school["speed_m_s"] and school["c_error_kg_m3"] > 0
    for name in ("speed", "concentration"):
        scatter = np.var([each[name].astype(float) for each in runs], axis=0, ddof=1)
        claimed = np.mean([each[f"{name}_error"].astype(float) ** 2 for each in runs], axis=0)
        assert np.sqrt(claimed).sum() == pytest.approx(np.sqrt(scatter).sum(), rel=0.25)


def test_a_short_average_says_how_uncertain_it_is(texelflow):
    run(texelflow, sources=[VENT], probes=[{"position": [20, 14, 2]}], time={"duration": 100})
    summary = texelflow.summary("field")
    assert summary["standard_error"]["concentration"] > 0.15
    assert any("concentrations have standard errors of about" in line for line in summary["warnings"])


def test_only_a_wind_with_gusts_spins_up_by_default(texelflow):
    def spin_up(*settings):
        texelflow.write("field.yaml", {**FIELD, "time": {"duration": 10}})
        plan = texelflow(
            "check", "field.yaml", "--backend=cpu", "--json", *(f"--set={each}" for each in settings)
        )
        return json.loads(plan.stdout)["spin_up_s"]

    assert spin_up() > 128 / 5 and spin_up("wind.gusts=none") == 0
    assert spin_up("wind.gusts=none", "time.spin_up=auto") == spin_up()
    assert (
        "auto needs a 'wind'"
        in texelflow("check", "field.yaml", "--set=wind=null", "--set=time.duration=auto", status=2).stderr
    )
