#include "cluster/launcher.h"

#include <stdlib.h>

static int number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? (int)strtol(text, NULL, 10) : 0;
}

txf_launcher txf_launcher_find(void) {
    // The innermost launcher first. A batch script also has SLURM_NTASKS, but is itself only task 0.
    const char *variables[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS",
                               number_in("SLURM_PROCID") > 0 ? "SLURM_NTASKS" : ""};
    bool has_pmix = getenv("PMIX_RANK") != NULL;
    for (int i = 0; i < TXF_COUNT(variables); i++)
        if (number_in(variables[i]) > 0)
            return (txf_launcher){number_in(variables[i]), variables[i], has_pmix || i < 2};
    return (txf_launcher){has_pmix ? 0 : 1, .has_interface = has_pmix};
}

bool txf_launcher_refuse(const txf_launcher *launcher, txf_error *error) {
    return txf_fail(
        error, TXF_BAD_INPUT,
        "%s says that %d tasks were started, but their launcher is not one that this build's MPI knows, so "
        "each would do all "
        "the work. Start them with Open MPI's mpirun (on Debian, mpirun.openmpi), or with 'srun --mpi=pmix'. "
        "For separate runs, put 'env -u PMI_SIZE -u SLURM_STEP_NUM_TASKS -u SLURM_NTASKS' before each",
        launcher->variable, launcher->tasks);
}
