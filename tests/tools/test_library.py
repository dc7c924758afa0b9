"""The library and the command compute the same, bit for bit."""

import os
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.plain

PROGRAM = r"""
#include <inttypes.h>
#include <stdio.h>
#include "texelflow.h"

int main(int argc, char **argv) {
    txf_error error = {0};
    txf_context *context = txf_context_open(argv[1], NULL, &error);
    txf_context_set_storage(context, argv[2], argv[3], &error);
    txf_simulation *simulation =
        txf_simulation_load(context, "crossroads.yaml", (const char **)argv + 4, &error);
    while (!error.status && txf_simulation_time(simulation) < 4.1 - 1e-9)
        txf_simulation_step(simulation, 1, &error);
    txf_sample sample;
    uint64_t hash;
    txf_simulation_sample(simulation, 0, 0, 2, &sample, &error);
    if (txf_simulation_hash(simulation, &hash, &error))
        printf("%016" PRIx64 " %g\n", hash, sample.velocity[0]);
    else
        puts(error.message);
    txf_simulation_destroy(simulation);
    txf_context_close(context);
}
"""
OPEN = ["geometry=[]", "sources=[]", "probes=[]"]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    build = Path(os.environ.get("TEXELFLOW", "build/texelflow")).parent.resolve()
    path = tmp_path_factory.mktemp("library") / "program"
    flags = [
        f"-I{Path(__file__).parents[2]}/core/include",
        f"-L{build}",
        f"-Wl,-rpath,{build}",
        "-ltexelflow",
    ]
    subprocess.run(["cc", "-xc", "-", "-o", path, *flags], input=PROGRAM, text=True, check=True)
    return path


def lines_of(texelflow, *command):
    return subprocess.check_output(command, cwd=texelflow.folder, text=True, timeout=300).splitlines()


@pytest.mark.parametrize(
    ("backend", "storage", "precision", "ranks", "settings"),
    [
        ("cpu", "populations", "fp32", 0, []),
        ("cpu", "moments", "fp32", 3, []),
        ("fragment", "moments", "fp16", 2, []),
        ("compute", "populations", "fp16", 0, []),
        ("cpu", "populations", "fp32", 3, [*OPEN, "domain.cells=[3, 3, 4]"]),  # too small for so many ranks
    ],
)
def test_a_case_has_the_hash_of_the_command(texelflow, program, backend, storage, precision, ranks, settings):
    settings = ["sources.edge.position=[12, 9, 3]", "geometry.0.box.max=[-2, 1, 8]", *settings]
    options = [f"--backend={texelflow.backend(backend)}", f"--storage={storage}", f"--precision={precision}"]
    texelflow("run", "crossroads.yaml", *options, *(f"--set={setting}" for setting in settings))
    lines = lines_of(texelflow, *texelflow.launcher(ranks), program, backend, storage, precision, *settings)
    assert lines == [lines[0]] * max(ranks, 1)
    assert lines[0].split()[0] == texelflow.summary("crossroads")["state_hash"]


def test_ranks_that_read_different_cases_are_told(texelflow, program):
    same = [program, "cpu", "moments", "fp32"]
    lines = lines_of(texelflow, *texelflow.launcher(1), *same, ":", "-n", "1", *same, "wind.speed=4")
    assert len(lines) == 2 and all("given different runs" in line for line in lines)
