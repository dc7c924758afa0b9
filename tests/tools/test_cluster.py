"""The command under mpirun."""

import os
import signal
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest

RUN = ["run", "crossroads.yaml"]
ON_CPU = [*RUN, "--backend", "cpu"]


def messages(result):
    return [line for line in result.stderr.splitlines() if line.startswith("texelflow")]


def signal_last_rank(texelflow, run, number):
    texelflow.wait_for("crossroads/case.yaml", run)
    with open(f"/proc/{run.pid}/task/{run.pid}/children") as children:
        os.kill(int(children.read().split()[-1]), number)


def each_with(texelflow, *commands):
    """mpirun's options for a rank with each command line. The program of the last is left to the caller."""
    words = [word for command in commands for word in ("-n", "1", texelflow.program, *command, ":")]
    return [*words, "-n", "1"]


@pytest.mark.parametrize(
    ("ranks", "grid"),
    [
        (8, "2x2x2"),
        *(
            pytest.param(ranks, grid, marks=pytest.mark.plain)
            for ranks, grid in [(2, None), (3, None), (4, "4x1x1"), (30, None)]
        ),
    ],
)
def test_any_rank_count_writes_the_files_of_one(texelflow, ranks, grid):
    case = [*ON_CPU, *(["--set", "output.maps={heights: [6.9]}"] if ranks == 8 else [])]
    texelflow(*case, "--out", "one")
    log = texelflow(*case, "--out", "many", *(["--decomposition", grid] if grid else []), ranks=ranks).stdout
    texelflow.assert_same_results("many", "one")
    assert sorted(os.listdir(texelflow.folder / "many")) == sorted(os.listdir(texelflow.folder / "one"))
    for picture in (texelflow.folder / "one").glob("*.png"):
        assert texelflow.read(f"many/{picture.name}") == picture.read_bytes()
    summary = texelflow.summary("many")
    assert summary["ranks"] == len(summary["devices"]) == np.prod(summary["decomposition"]) == ranks
    assert sum(np.prod(device["cells"]) for device in summary["devices"]) == 31 * 21 * 13
    assert log.count("Lattice") == 1 and "\r" not in log


def test_ranks_beyond_what_a_lattice_can_hold_sit_out(texelflow):
    texelflow.write(
        "tiny.yaml",
        "domain: {cells: [4, 4, 3], cell: 1}\nwind: {speed: 1}\ntime: {duration: 2}\noutput: {maps: none}",
    )
    texelflow("run", "tiny.yaml", "--backend", "cpu", "--out", "one")
    assert "only 4 of the ranks" in texelflow("run", "tiny.yaml", "--backend", "cpu", ranks=5).stderr
    texelflow.assert_same_results("tiny", "one")


@pytest.mark.plain
def test_three_back_ends_share_a_domain(texelflow):
    texelflow(*ON_CPU, "--out", "one")
    others = each_with(texelflow, [*RUN, "--backend", "fragment"], [*RUN, "--backend", "compute"])
    texelflow(*ON_CPU, ranks=others)
    summary = texelflow.summary("crossroads")
    assert [device["backend"] for device in summary["devices"]] == ["fragment", "compute", "cpu"]
    with h5py.File(texelflow.folder / "one/final.vtkhdf") as one, h5py.File(
        texelflow.folder / "crossroads/final.vtkhdf"
    ) as mixed:
        for name in ("velocity", "concentration"):
            expected, found = (file["VTKHDF/PointData"][name][...].astype(float) for file in (one, mixed))
            assert np.linalg.norm(found - expected) < 1e-5 * np.linalg.norm(expected)


@pytest.mark.parametrize(
    ("first", "second", "status", "words"),
    [
        (["--set", "wind.sped=1"], ["--set", "wind.sped=1"], 2, "did you mean 'speed'?"),
        (["--stpes", "1"], ["--stpes", "1"], 2, "--stpes"),
        ([], ["--device", "41"], 3, "rank 1 on "),
        ([], ["--steps", "5"], 2, "different runs"),
        (["--storage", "moments"], ["--storage", "populations"], 2, "all ranks must store the same"),
        (["--decomposition", "1x1x3"], [], 2, "3 blocks, and the ranks are 2"),
        ([], ["--out", "elsewhere"], 2, "cannot reach elsewhere"),
        (*[["--set", "domain.cells=[20000, 20000, 4000]"]] * 2, 3, "would fit"),
        (
            *[["--set", "fluid={collision: bgk, turbulence: none}", "--set", "time.duration=1 h"]] * 2,
            4,
            "cell (",
        ),
    ],
)
def test_an_error_ends_all_ranks_with_one_message(texelflow, first, second, status, words):
    result = texelflow(*ON_CPU, *second, ranks=each_with(texelflow, [*ON_CPU, *first]), status=status)
    assert len(messages(result)) == 1 and words in messages(result)[0]
    if status == 4:
        assert texelflow.summary("crossroads")["status"] == "diverged"


def test_a_file_that_one_rank_cannot_write_fails_the_run(texelflow):
    limited = ["sh", "-c", 'trap "" XFSZ; ulimit -f 1000; exec "$0" "$@"']
    tcp = ["--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "lo"]  # shared memory is a file too
    result = texelflow(*ON_CPU, ranks=[*tcp, *each_with(texelflow, ON_CPU)], before=limited, status=1)
    assert len(messages(result)) == 1 and "checkpoint.h5" in messages(result)[0]
    assert not (texelflow.folder / "crossroads/checkpoint.h5").exists()


@pytest.mark.plain
def test_ranks_that_fail_in_an_exchange_end_the_others(texelflow):
    program = Path(texelflow.program).parent / "tests/cluster/test_ranks"
    result = subprocess.run(
        [*texelflow.launcher(4), program, "strand"], capture_output=True, text=True, check=False
    )
    assert result.returncode == 3 and result.stderr.count("the device is lost") == 1


@pytest.mark.plain
def test_a_rank_that_is_killed_ends_the_others(texelflow):
    with texelflow.start(
        *ON_CPU, "--set", "time.duration=100 h", ranks=3, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as run:
        signal_last_rank(texelflow, run, signal.SIGKILL)
        said = run.communicate()[0]
    assert run.returncode == 128 + signal.SIGKILL and b"exited on signal 9" in said


@pytest.mark.plain
def test_a_signal_to_one_rank_stops_all_at_one_step(texelflow):
    with texelflow.start(*ON_CPU, "--set", "time.duration=100 h", ranks=3, stderr=subprocess.DEVNULL) as run:
        signal_last_rank(texelflow, run, signal.SIGUSR1)
    assert run.returncode == 5
    texelflow(
        *ON_CPU,
        "--out",
        "one",
        "--set",
        "time.duration=100 h",
        "--steps",
        texelflow.summary("crossroads")["steps"],
    )
    texelflow.assert_same_results("crossroads", "one")


@pytest.fixture
def two_machines():
    """Two network namespaces, joined by a cable."""
    names = [f"texelflow-{os.getpid()}-{i}" for i in (1, 2)]
    script = f"""set -e
        ip netns add {names[0]}; ip netns add {names[1]}
        ip -n {names[0]} link add cable type veth peer name cable netns {names[1]}
    """
    for i, name in enumerate(names, 1):
        script += f"ip -n {name} address add 10.77.0.{i}/24 dev cable\n"
        script += f"ip -n {name} link set cable up; ip -n {name} link set lo up\n"
    made = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=False)
    try:
        if made.returncode:
            pytest.skip(f"cannot make network namespaces: {made.stderr.strip()}")
        yield names
    finally:
        subprocess.run(
            ["sh", "-c", "; ".join(f"ip netns delete {name}" for name in names)],
            capture_output=True,
            check=False,
        )


@pytest.mark.plain
def test_ranks_on_two_machines_talk_over_tcp(texelflow, two_machines, monkeypatch):
    here, there = two_machines
    # In place of ssh. The other machine has its own host name and temporary folder, as a real one would.
    texelflow.write(
        "login",
        f"""#!/bin/sh
        shift; export TMPDIR={texelflow.folder}/tmp; mkdir -p "$TMPDIR"
        exec ip netns exec {there} unshare --uts sh -c "hostname there; $*"
    """,
    )
    (texelflow.folder / "login").chmod(0o755)
    options = [
        "--mca",
        "plm_rsh_agent",
        str(texelflow.folder / "login"),
        "--mca",
        "btl",
        "self,tcp",
        "--bind-to",
        "none",
    ]
    launcher = texelflow.launcher([*options, "--host", "10.77.0.1:2,10.77.0.2:2", "-n", "4"])
    texelflow(*ON_CPU, "--decomposition", "2x1x2", before=["ip", "netns", "exec", here, *launcher])
    texelflow(*ON_CPU, "--out", "one")
    texelflow.assert_same_results("crossroads", "one")
    assert texelflow.summary("crossroads")["exchange"] == ["shared", "mpi"]
    assert [device["host"] == "there" for device in texelflow.summary("crossroads")["devices"]] == [
        False,
        False,
        True,
        True,
    ]


def test_scaling_splits_each_step_into_its_parts(texelflow):
    report = texelflow("bench", "--scaling", "--backend", "cpu", "--size", 16, ranks=2).stdout
    rows = [line.replace("in turn", "in-turn").split() for line in report.splitlines()]
    timed = [row for row in rows if len(row) == 12 and row[2] in ("overlapped", "in-turn")]
    assert [(row[0], row[3]) for row in timed] == [
        (n, path) for n in "1212" for path in ("shared", "mpi", "mpi")
    ]
    for row in timed:
        assert sum(map(float, row[5:10])) == pytest.approx(float(row[4]), abs=0.004)
    assert "Prediction, not a measurement" in report and report.count("Gigabit Ethernet") == 2


@pytest.mark.parametrize(
    "variables",
    [
        {"PMI_SIZE": "2", "PMI_RANK": "0"},
        {"SLURM_NTASKS": "2", "SLURM_STEP_NUM_TASKS": "2", "SLURM_PROCID": "0"},
        {"SLURM_NTASKS": "2", "SLURM_PROCID": "1"},
    ],
)
def test_tasks_of_an_unknown_launcher_are_refused(texelflow, variables):
    texelflow.launcher(2)
    result = texelflow("run", "town.yaml", status=2, env=texelflow.environment(2) | variables)
    assert "2 tasks" in result.stderr and "mpirun" in result.stderr
    assert not (texelflow.folder / "town").exists()


def test_a_batch_script_may_run_one_rank(texelflow):
    batch = {**os.environ, "SLURM_NTASKS": "8", "SLURM_PROCID": "0"}
    texelflow("run", "town.yaml", "--backend=cpu", "--steps=2", env=batch)
    assert texelflow.summary("town")["ranks"] == 1
