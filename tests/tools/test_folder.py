"""No result and no input is lost, whatever happens to a run."""

import signal
import subprocess

import pytest
from PIL import Image

RUN = ["run", "town.yaml", "--backend=cpu"]
ENDLESS = ["--set=time.duration=100 h", "--set=output.probes.every=10"]
RESULTS = ["probes.csv", "mean.vtkhdf", "final.vtkhdf", "speed_1.5m.png", "maps/speed_1.5m.tif"]


def files_up_to(size):
    """For `before`: a wrapper, so that under mpirun only the ranks get the limit."""
    return ["prlimit", f"--fsize={size}"]


def contents(texelflow, folder, names):
    return {name: texelflow.read(f"{folder}/{name}") for name in names}


def on_disk(texelflow, name):
    folder = texelflow.folder / name
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def test_it_lists_its_files_and_removes_no_others(texelflow):
    texelflow(*RUN, "--set=output.maps.heights=[1.5, 5]", "--set=output.series.every=4")
    assert {*texelflow.summary("town")["files"], "summary.json"} == on_disk(texelflow, "town")
    own = ["speed_10m.png", "speed_2024 survey from.png", "maps/k_3m.tif", "series/step_7.vtkhdf", "view.png"]
    for name in own:
        texelflow.write(f"town/{name}", "mine")
    texelflow(*RUN, "--overwrite")
    summary = texelflow.summary("town")
    assert {*summary["files"], "summary.json", *own} == on_disk(texelflow, "town") and summary[
        "earlier_files"
    ] == []
    assert not any("5m" in name.replace("1.5m", "") for name in summary["files"])
    assert (
        "speed_10m.png is not from a run"
        in texelflow(*RUN, "--overwrite", "--set=output.maps.heights=[10]", status=2).stderr
    )
    assert set(contents(texelflow, "town", own).values()) == {b"mine"}


@pytest.mark.parametrize("name", ["case.yaml", "probes.csv"])
def test_a_file_that_the_user_has_changed_is_kept(texelflow, name):
    texelflow(*RUN, "--steps=1")
    texelflow.write(f"town/{name}", "# mine")
    assert f"{name} has been changed" in texelflow(*RUN, "--overwrite", status=2).stderr
    assert texelflow.read(f"town/{name}") == b"# mine"


def test_a_runs_inputs_are_never_written(texelflow):
    texelflow(*RUN, "--steps=1")
    before = contents(texelflow, "town", ["case.yaml", "probes.csv"])
    assert (
        "probes.csv is an input"
        in texelflow(*RUN, "--overwrite", "--set=probes=town/probes.csv", status=2).stderr
    )
    assert before == contents(texelflow, "town", before)
    texelflow(
        "run",
        "town/case.yaml",
        "--backend=cpu",
        "--out=town",
        "--resume",
        "--steps=2",
        "--set=time.duration=13",
    )
    assert texelflow.read("town/case.yaml") == before["case.yaml"]
    assert b"duration: 13" in texelflow.read("town/case.new.yaml")


def test_prepare_and_check_never_write_an_input(texelflow):
    profile = "z_m,U_m_s,k,station\n2,3,0.5,mast\n10,5,0.6,mast\n"
    texelflow.write("profile.csv", profile)
    refused = texelflow(
        "prepare", "town.yaml", "--set=wind={profile: profile.csv}", "--out=.", "--overwrite", status=2
    )
    assert "profile.csv is an input" in refused.stderr
    assert on_disk(texelflow, ".") == {"town.yaml", "crossroads.yaml", "profile.csv"}
    assert texelflow.read("profile.csv") == profile.encode()

    Image.new("L", (4, 4), 6).save(texelflow.folder / "roofs.png")
    (texelflow.folder / "link.png").symlink_to("roofs.png")
    roofs = texelflow.read("roofs.png")
    for name in ("roofs.png", "link.png"):
        check = [
            "check",
            "town.yaml",
            "--backend=cpu",
            "--set=geometry=[{heights: roofs.png, pixel: 2}]",
            "--picture",
            name,
        ]
        assert "is an input" in texelflow(*check, status=2).stderr
    assert texelflow.read("roofs.png") == roofs


def test_a_second_run_is_refused_and_a_killed_one_leaves_the_old_results(texelflow):
    texelflow(*RUN)
    before, summary = contents(texelflow, "town", [*RESULTS, "checkpoint.h5"]), texelflow.summary("town")
    with texelflow.start(*RUN, *ENDLESS, "--overwrite") as run:
        texelflow.wait_for("town/earlier_summary.json", run)
        for option in ("--overwrite", "--resume"):
            assert "in use by another run" in texelflow(*RUN, option, status=2).stderr
        run.kill()
    assert contents(texelflow, "town", before) == before
    assert set(before) < set(texelflow.summary("town")["earlier_files"])
    assert summary["state_hash"].encode() in texelflow.read("town/earlier_summary.json")
    assert "from an earlier run" in texelflow("render", "town", status=2).stderr
    texelflow(*RUN, "--overwrite", "--steps=1")
    assert {*texelflow.summary("town")["files"], "summary.json"} == on_disk(texelflow, "town")


@pytest.mark.parametrize("ranks", [0, 2])
def test_a_checkpoint_that_cannot_be_written_does_not_cost_the_results(texelflow, ranks):
    texelflow(*RUN, "--out=whole")
    # Open MPI's shared memory is a file too.
    launcher = ["-n", "2", "--mca", "btl", "self,tcp"] if ranks else 0
    log = texelflow(
        *RUN, "--set=output.checkpoint.every=5", before=files_up_to(800_000), ranks=launcher, status=1
    ).stderr
    assert "goes on without a checkpoint" in log and "no new checkpoint" in log and "File too large" in log
    texelflow.assert_same_results("town", "whole")


def test_an_extension_that_fails_keeps_what_it_cannot_replace(texelflow):
    texelflow(*RUN)
    before = contents(texelflow, "town", ["mean.vtkhdf", "final.vtkhdf", "checkpoint.h5"])
    texelflow(*RUN, "--resume", "--set=time.duration=14", before=files_up_to(200_000), status=1)
    assert contents(texelflow, "town", before) == before and set(RESULTS) < on_disk(texelflow, "town")
    assert "mean.vtkhdf" in texelflow.summary("town")["earlier_files"]
    texelflow(*RUN, "--resume", "--set=time.duration=14")
    assert texelflow.summary("town")["earlier_files"] == []


@pytest.mark.plain
def test_a_write_that_fails_on_one_rank_hangs_none(texelflow):
    limited = [
        "sh",
        "-c",
        'if [ "$OMPI_COMM_WORLD_RANK" = 1 ]; then exec prlimit --fsize=1000 "$@"; else exec "$@"; fi',
        "-",
    ]
    log = texelflow(*RUN, before=limited, ranks=["-n", "3", "--mca", "btl", "self,tcp"], status=1).stderr
    assert "mean.vtkhdf: File too large" in log
    assert texelflow.summary("town")["status"] == "failed" and texelflow.table("town")[0]["speed_m_s"]


def test_a_resumed_run_keeps_the_statistics_that_it_began_with(texelflow):
    texelflow(*RUN, "--set=output.fields=[dosage, speed_rms]", "--out=whole")
    texelflow(*RUN, "--set=output.fields=[dosage, speed_rms]", "--steps=100")
    texelflow(*RUN, "--resume", "--steps=120")
    texelflow(*RUN, "--resume", "--set=output.fields=[k]")
    assert texelflow.table("town") == texelflow.table("whole")


def test_a_closed_pipe_stops_nothing(texelflow):
    with texelflow.start(*RUN, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as run:
        run.stdout.close()
    assert run.returncode == 0 and texelflow.summary("town")["status"] == "done"


def test_nohup_still_shields_a_run(texelflow):
    with texelflow.start(
        *RUN,
        *ENDLESS,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN),
    ) as run:
        texelflow.wait_for("town/case.yaml", run)
        run.send_signal(signal.SIGHUP)
        texelflow(*RUN, "--overwrite", status=2)
        run.terminate()
        assert b"stopped by SIGTERM" in run.communicate()[1]
