"""Checkpoints: a run that is stopped in any way goes on as if it had not been."""

import json
import random
import shutil
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest

RUN = ["run", "crossroads.yaml", "--backend", "cpu"]
ENDLESS = ["--set", "time.duration=100 h", "--set", "output.probes.every=1"]


def test_a_resumed_run_equals_an_unbroken_one_on_any_ranks(texelflow):
    texelflow(*RUN, "--out", "unbroken")
    # Before the plume, between two of its steps while the wind rises, and among the means.
    texelflow(*RUN, "--steps", 0)
    texelflow(*RUN, "--resume", "--steps", 31, "--decomposition", "3x1x1", ranks=3)
    texelflow(*RUN, "--resume", "--steps", 122, "--decomposition", "1x2x2", ranks=4)
    assert "Resumed   at step 122" in texelflow(*RUN, "--resume").stdout
    texelflow.assert_same_results("crossroads", "unbroken")
    texelflow("run", "crossroads/case.yaml", "--out", "crossroads", "--backend", "cpu", "--resume")
    texelflow.assert_same_results("crossroads", "unbroken")


@pytest.mark.plain
def test_a_run_goes_on_with_another_back_end_and_storage(texelflow):
    texelflow(*RUN, "--out", "unbroken")
    texelflow(*RUN, "--steps", 50)
    texelflow(*RUN, "--resume", "--steps", 110, "--backend", "compute", "--storage", "moments")
    texelflow(*RUN, "--resume")
    found, expected = texelflow.fields("crossroads"), texelflow.fields("unbroken")
    for key in [(file, name) for file in ("final", "mean") for name in ("velocity", "concentration")]:
        a, b = (np.frombuffer(fields[key], np.float32).astype(float) for fields in (found, expected))
        assert np.linalg.norm(a - b) < 1e-5 * np.linalg.norm(b)


def test_a_longer_duration_keeps_the_means_or_starts_them_anew(texelflow):
    texelflow(*RUN, "--set", "time={spin_up: 0.3, duration: 2}")
    shutil.copytree(texelflow.folder / "crossroads", texelflow.folder / "anew")
    texelflow(*RUN, "--resume", "--set", "time={duration: 2.5}")
    texelflow("run", "crossroads/case.yaml", "--out", "again", "--backend", "cpu")
    assert b"average_from: 1.575 s" in texelflow.read("again/case.yaml")
    texelflow.assert_same_results("crossroads", "again")

    longer = ["--set", "time={spin_up: 0.3, duration: 4, average_from: 2}"]
    texelflow(*RUN, *longer, "--resume", "--out", "anew")
    texelflow(*RUN, *longer, "--out", "unbroken")
    texelflow.assert_same_results("anew", "unbroken")


def test_other_physics_is_refused_by_its_key(texelflow):
    texelflow(*RUN, "--steps", 60)
    before = {path.name: path.read_bytes() for path in (texelflow.folder / "crossroads").iterdir()}
    for key, value in [
        ("wind.speed", "3.5"),
        ("domain.cells", "[31, 21, 14]"),
        ("fluid.viscosity", "2e-5"),
        ("sources.stack.rate", "3 g/s"),
        ("faces.z_max", "wall"),
        ("geometry", "[{box: {min: [-6, -3, 0], max: [2, 1, 9]}}]"),
        ("probes", "[{position: [3, 3, 3]}]"),
        ("time.average_from", "0.5"),
        ("time.duration", "1"),
        ("time.spin_up", "none"),
    ]:
        assert f": {key}: " in texelflow(*RUN, "--resume", "--set", f"{key}={value}", status=2).stderr
    assert before == {path.name: path.read_bytes() for path in (texelflow.folder / "crossroads").iterdir()}
    texelflow(*RUN, "--resume", "--steps", 61, "--set", "wind.speed=10.8 km/h", "--set", "output.fields=[k]")


def test_a_damaged_checkpoint_exits_2(texelflow):
    texelflow(*RUN, "--steps", 70)
    path = texelflow.folder / "crossroads/checkpoint.h5"
    whole = path.read_bytes()
    with h5py.File(path) as file:
        places = [data.id.get_offset() + data.id.get_storage_size() // 2 for data in file.values()]
        assert len(places) == 12 and json.loads(file["header"][...].tobytes())["steps"] == 70
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in [20, 100, *places]]
    for damaged in [b"", whole[:5000], whole[:-1], *flipped]:
        path.write_bytes(damaged)
        assert "damaged or cut short" in texelflow(*RUN, "--resume", status=2).stderr
        assert path.read_bytes() == damaged
    path.write_bytes(flipped[-1])
    texelflow(*RUN, "--resume", ranks=2, status=2)

    path.write_bytes(whole)
    with h5py.File(path, "r+") as file:
        file.attrs["format"] = [3]
    assert "use a newer one" in texelflow(*RUN, "--resume", status=2).stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1])
def test_a_signal_leaves_results_and_a_checkpoint(texelflow, number):
    with texelflow.start(*RUN, *ENDLESS, stderr=subprocess.PIPE) as run:
        texelflow.wait_for("crossroads/case.yaml", run)
        run.send_signal(number)
        assert number.name.encode() in run.communicate()[1]
    summary = texelflow.summary("crossroads")
    assert run.returncode == 5 and summary["status"] == "interrupted" and texelflow.fields("crossroads")
    assert f"at step {summary['steps']}" in texelflow(*RUN, *ENDLESS, "--resume", "--steps", 0).stdout


def test_wall_time_stops_a_run_but_lets_it_advance(texelflow):
    assert "--resume" in texelflow(*RUN, *ENDLESS, "--wall-time", "0.3 s", status=5).stderr
    first = texelflow.summary("crossroads")["steps"]
    texelflow(*RUN, *ENDLESS, "--resume", "--wall-time", "0:00:00", status=5)
    assert 0 < first < texelflow.summary("crossroads")["steps"]


@pytest.mark.plain
def test_kill_9_never_costs_the_last_checkpoint(texelflow):
    often = [*RUN, *ENDLESS, "--set", "output.checkpoint.every=0.05"]  # so most of the time goes to writing
    texelflow(*often, "--steps", 1)
    moments = random.Random(9)
    for _ in range(20):
        with texelflow.start(*often, "--resume", stdout=subprocess.PIPE) as run:
            while b"Resumed" not in run.stdout.readline():
                assert run.poll() is None
            time.sleep(moments.uniform(0, 0.15))
            run.kill()
    texelflow(*often, "--resume", "--steps", 0)
    steps = texelflow.summary("crossroads")["steps"]
    texelflow(*RUN, *ENDLESS, "--out", "unbroken", "--steps", steps)
    assert steps > 1
    texelflow.assert_same_results("crossroads", "unbroken")


@pytest.fixture
def small_disk(texelflow):
    disk = texelflow.folder / "disk"
    disk.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", "size=4m", "none", disk]
    mounted = subprocess.run(command, capture_output=True, text=True, check=False)
    if mounted.returncode:
        pytest.skip(f"cannot mount a small disk: {mounted.stderr.strip()}")
    yield disk
    subprocess.run(["umount", disk], check=True)


@pytest.mark.parametrize("ranks", [0, 2])
def test_a_full_disk_never_costs_the_last_checkpoint(texelflow, small_disk, ranks):
    there = [*RUN, "--out", "disk/run"]
    texelflow(*there, "--steps", 60)
    (small_disk / "ballast").write_bytes(bytes(shutil.disk_usage(small_disk).free - 100_000))
    assert "No space left" in texelflow(*there, "--resume", ranks=ranks, status=1).stderr
    assert texelflow.summary("disk/run")["status"] == "failed"
    (small_disk / "ballast").unlink()
    assert "at step 60" in texelflow(*there, "--resume").stdout
    texelflow(*RUN)
    texelflow.assert_same_results("disk/run", "crossroads")


def test_a_run_that_diverges_keeps_its_last_sound_checkpoint(texelflow):
    unstable = [*RUN, *ENDLESS, "--set", "fluid={collision: bgk, turbulence: none}"]
    texelflow(*unstable, "--set", "output.checkpoint.every=0.5", status=4)
    with h5py.File(texelflow.folder / "crossroads/checkpoint.h5") as file:
        assert np.isfinite(file["state"][...]).all()
    texelflow(*unstable, "--resume", "--steps", 0)


@pytest.mark.plain
def test_a_run_in_halves_goes_on_in_halves(texelflow):
    shaders = ["run", "crossroads.yaml", "--backend", "fragment", "--device", "software"]
    texelflow(*shaders, "--precision", "fp16", "--out", "unbroken")
    texelflow(*shaders, "--precision", "fp16", "--steps", 31)
    assert "has no fp16" in texelflow(*RUN, "--resume", status=2).stderr
    texelflow(*shaders, "--resume", ranks=2)
    assert texelflow.summary("crossroads")["precision"] == "fp16"
    texelflow.assert_same_results("crossroads", "unbroken")
