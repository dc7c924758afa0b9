"""The paths between ranks: which is taken, and what happens when one is broken."""

import os
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.plain  # the sanitizers refuse a preloaded library

ROOT = Path(__file__).parents[2]
RUN = ["run", "crossroads.yaml", "--backend=cpu"]


def build_library(texelflow, source, name):
    command = [
        "cc",
        "-shared",
        "-fPIC",
        "-D_GNU_SOURCE",
        f"-I{ROOT}",
        f"-I{ROOT}/core/include",
        source,
        "-o",
        name,
    ]
    subprocess.run(command, cwd=texelflow.folder, check=True)
    return str(texelflow.folder / name)


def preloading(texelflow, source):
    """mpirun's options for four ranks, each with that C source in place of its libraries' functions."""
    texelflow.write("preloaded.c", source)
    return ["-n", "4", "-x", "LD_PRELOAD=" + build_library(texelflow, "preloaded.c", "preloaded.so")]


def test_every_path_gives_the_results_of_one_rank(texelflow):
    texelflow(*RUN, "--out=one")
    assert texelflow.summary("one")["exchange"] == []
    for asked, taken in {"device": "shared", "mpi": "mpi", "cuda-mpi": "shared"}.items():
        result = texelflow(*RUN, f"--exchange={asked}", f"--out={asked}", "--decomposition=2x2x1", ranks=4)
        texelflow.assert_same_results(asked, "one")
        assert texelflow.summary(asked)["exchange"] == [taken] and "Exchange  through" in result.stdout
        assert ("built with CUDA" in result.stderr) == (asked == "cuda-mpi")


def test_ranks_that_cannot_share_memory_send_messages(texelflow):
    """Rank 1 maps a private copy of the others' inboxes, so nothing that it writes there arrives."""
    source = """#include <dlfcn.h>
    #include <fcntl.h>
    #include <stdlib.h>
    #include <sys/mman.h>
    #include <sys/stat.h>
    void *mmap(void *at, size_t bytes, int protection, int flags, int file, off_t offset) {
        struct stat status;
        if (*getenv("OMPI_COMM_WORLD_RANK") == '1' && fcntl(file, F_GET_SEALS) >= 0 &&
            !fstat(file, &status) && !status.st_nlink)
            flags = MAP_PRIVATE;
        return ((__typeof__(mmap) *)dlsym(RTLD_NEXT, "mmap"))(at, bytes, protection, flags, file, offset);
    }"""
    texelflow(*RUN, "--out=one")
    result = texelflow(*RUN, "--decomposition=2x2x1", ranks=preloading(texelflow, source))
    texelflow.assert_same_results("crossroads", "one")
    assert texelflow.summary("crossroads")["exchange"] == ["shared", "mpi"]
    assert result.stderr.count("damaged through the host's shared memory") == 1


def test_a_system_with_no_shared_memory_still_runs(texelflow):
    source = "int memfd_create(const char *name, unsigned flags) { return -1; }"
    texelflow(*RUN, ranks=preloading(texelflow, source))
    assert texelflow.summary("crossroads")["exchange"] == ["mpi"]


def test_a_run_with_no_sound_path_is_refused(texelflow):
    source = """#include <dlfcn.h>
    int MPI_Isend(void *from, int count, void *type, int rank, int tag, void *comm, void *request) {
        if (count == 1 && type != dlsym(RTLD_DEFAULT, "ompi_mpi_byte")) *(char *)from ^= 1;
        __typeof__(MPI_Isend) *real = dlsym(RTLD_NEXT, "MPI_Isend");
        return real(from, count, type, rank, tag, comm, request);
    }"""
    result = texelflow(*RUN, "--exchange=mpi", ranks=preloading(texelflow, source), status=1)
    assert result.stderr.count("arrived damaged on every path") == 1


def on_mock_cuda(texelflow, first, mode="", ranks=4):
    launcher = texelflow.launcher(ranks)
    build_library(texelflow, ROOT / "tests/cuda/mock_driver.c", "libcuda.so.1")
    folders = [str(texelflow.folder), *os.environ.get("LD_LIBRARY_PATH", "").split(":")]
    result = subprocess.run(
        [*launcher, Path(texelflow.program).parent / "tests/cluster/test_ranks", "cuda", first],
        env={**os.environ, "LD_LIBRARY_PATH": ":".join(filter(None, folders)), "MOCK_CUDA": mode},
        capture_output=True,
        text=True,
        check=False,
    )
    if "NVRTC" in result.stderr:
        assert "nvrtc" not in os.environ.get("TEXELFLOW_TEST_NEEDS", "")
        pytest.skip("NVRTC is not installed")
    return result


@pytest.mark.parametrize(
    ("first", "mode", "outcome"),
    [
        ("device", "", ["used device"]),
        ("device", "no-peers", ["used shared"]),
        ("device", "lossy", ["refused device", "used shared"]),
        ("mpi", "", ["used mpi"]),
    ],
)
def test_cuda_takes_the_first_path_that_delivers(texelflow, first, mode, outcome):
    result = on_mock_cuda(texelflow, first, mode)
    assert result.returncode == 0 and result.stdout.splitlines() == outcome, result.stderr


def test_after_a_failure_no_inbox_is_freed_while_others_have_it_open(texelflow, monkeypatch):
    monkeypatch.setenv("FAIL", "yes")
    result = on_mock_cuda(texelflow, "device")
    assert result.returncode == 1 and "Assertion" not in result.stderr


def test_an_mpi_that_only_claims_to_be_cuda_aware_is_harmless_unless_asked_for(texelflow):
    claims = preloading(texelflow, "int MPIX_Query_cuda_support(void) { return 1; }")
    assert on_mock_cuda(texelflow, "device", ranks=claims).stdout == "used device\n"
    asked = on_mock_cuda(texelflow, "cuda-mpi", ranks=claims)
    assert asked.returncode == 3 and "leave out --exchange cuda-mpi" in asked.stderr
