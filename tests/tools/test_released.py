"""What earlier releases stored opens whole, and goes on. tests/fixtures/README.md says how it was made."""

import shutil
from pathlib import Path

import h5py
import pytest

FORMAT_1 = Path(__file__).parents[1] / "fixtures/format1"

RUNS = {
    "fp32": ["street.yaml", "--backend=cpu"],
    "fp16": ["street.yaml", "--backend=fragment", "--device=software", "--storage=moments"],
    "fitted": ["fitted.yaml", "--backend=cpu"],
}


@pytest.fixture
def released(texelflow):
    shutil.copytree(FORMAT_1, texelflow.folder, dirs_exist_ok=True)
    return texelflow


@pytest.mark.parametrize("run", RUNS)
def test_a_checkpoint_opens_whole(released, run):
    summary, (means,) = released.summary(run), released.table(run)
    series = released.read(f"{run}/probe_series.csv")
    released("run", *RUNS[run], "--out", run, "--resume", "--steps", 0)
    for key in ("state_hash", "steps", "time_s", "cells", "precision", "tracer"):
        assert released.summary(run)[key] == pytest.approx(summary[key], rel=1e-6)
    assert {key: released.table(run)[0][key] for key in means} == means
    assert released.read(f"{run}/probe_series.csv") == series


@pytest.mark.parametrize(("run", "kilograms"), [("fp32", 0.033), ("fp16", 0.033), ("fitted", 0.005)])
@pytest.mark.parametrize("own_case", [False, True])
def test_a_checkpoint_goes_on_to_the_end(released, run, kilograms, own_case):
    case, *options = RUNS[run]
    (before,) = released.table(run)
    released(
        "run", f"{run}/case.yaml" if own_case else case, *options, "--out", run, "--resume", "--steps", 200
    )
    released("run", case, *options, "--out", run, "--resume")
    summary, (after,) = released.summary(run), released.table(run)
    assert (summary["status"], summary["steps"]) == ("done", 240)
    assert summary["tracer"]["released_kg"] == pytest.approx(kilograms)
    assert summary["tracer"]["in_domain_kg"] + summary["tracer"]["left_kg"] == pytest.approx(
        kilograms, rel=1e-4
    )
    assert float(after["speed_m_s"]) == pytest.approx(float(before["speed_m_s"]), rel=0.3)
    assert after.get("arrival_time_s") == before.get("arrival_time_s")


def test_a_prepared_case_opens_whole_and_runs(released):
    released("run", "prepared/case.yaml", "--backend=cpu", "--out=hill")
    summary = released.summary("hill")
    assert summary["geometry"]["solid_volume_m3"] == 1136
    assert summary["tracer"]["released_kg"] == pytest.approx(12 * 10e-6, rel=1e-6)
    with h5py.File(FORMAT_1 / "prepared/voxels.h5") as stored, h5py.File(
        released.folder / "hill/final.vtkhdf"
    ) as ran:
        assert (ran["VTKHDF/PointData/solid"][...] == stored["solid"][...]).all()
