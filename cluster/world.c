// Initialising and finalising MPI, and finding which ranks share a machine.
#include <omp.h>
#include <sched.h>
#include <stdlib.h>

#include "cluster/group.h"
#include "cluster/launcher.h"

// Ranks with overlapping CPU affinity divide those cores among them, unless OMP_NUM_THREADS is set.
static void share_cores(MPI_Comm machine) {
    cpu_set_t mine;
    int sharers[CPU_SETSIZE];
    CPU_ZERO(&mine);
    sched_getaffinity(0, sizeof mine, &mine);
    for (size_t core = 0; core < CPU_SETSIZE; core++) sharers[core] = CPU_ISSET(core, &mine) != 0;
    MPI_Allreduce(MPI_IN_PLACE, sharers, CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
    double cores = 1e-6; // against rounding down
    for (size_t core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &mine)) cores += 1.0 / sharers[core];
    if (!getenv("OMP_NUM_THREADS")) omp_set_num_threads(txf_max((int)cores, 1));
}

static const txf_communicator *start(txf_abort_handler *on_abort, txf_error *error) {
    txf_group *world = txf_allocate(1, sizeof *world, error);
    if (!world) return NULL;
    int started, provided;
    MPI_Initialized(&started);
    if (!started) MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    txf_communicator *table = &world->table;
    *table = (txf_communicator){.agree = txf_group_agree,
                                .reduce = txf_group_reduce,
                                .broadcast = txf_group_broadcast,
                                .gather = txf_group_gather,
                                .all_to_all = txf_group_all_to_all,
                                .form_team = txf_team_form};
    MPI_Comm_dup(MPI_COMM_WORLD, &world->comm);
    world->on_abort = on_abort;
    MPI_Comm_rank(world->comm, &table->rank);
    MPI_Comm_size(world->comm, &table->size);

    MPI_Comm machine;
    MPI_Comm_split_type(world->comm, MPI_COMM_TYPE_SHARED, table->rank, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &table->local_rank);
    MPI_Allreduce(&table->rank, &table->machine, 1, MPI_INT, MPI_MIN, machine);
    share_cores(machine);
    MPI_Comm_free(&machine);
    return table;
}

// Initialising MPI takes time and a helper process, which a serial run should not need. Under another MPI's
// launcher it succeeds, with a world of one.
const txf_communicator *txf_world_join(txf_abort_handler *on_abort, txf_error *error) {
    txf_launcher launcher = txf_launcher_find();
    if (launcher.tasks == 1) return &txf_single_rank;
    const txf_communicator *world = launcher.has_interface ? start(on_abort, error) : NULL;
    if (error->status || (world && (world->size > 1 || !launcher.tasks))) return world;
    txf_world_detach(world);
    txf_launcher_refuse(&launcher, error);
    return NULL;
}

const txf_communicator *txf_world_with_mpi(const txf_communicator *world, txf_error *error) {
    return world == &txf_single_rank ? start(NULL, error) : world; // a single rank never times out
}

void txf_world_leave(const txf_communicator *world) {
    if (!world || world == &txf_single_rank) return;
    MPI_Barrier(MPI_COMM_WORLD); // mpirun ends all ranks as soon as one exits with a failure
    MPI_Finalize();
    free(txf_group_of(world));
}

// After a failure MPI_Finalize might wait for ever, so it is left to mpirun to end the other ranks.
static void finalise_at_exit(int status, void *unused) {
    int ended;
    MPI_Finalized(&ended);
    if (status == 0 && !ended) MPI_Finalize();
}

const txf_communicator *txf_world_attach(txf_abort_handler *on_abort, txf_error *error) {
    int started;
    MPI_Initialized(&started);
    const txf_communicator *world = txf_world_join(on_abort, error);
    if (world && world != &txf_single_rank && !started) on_exit(finalise_at_exit, NULL);
    return world;
}

void txf_world_detach(const txf_communicator *world) {
    if (!world || world == &txf_single_rank) return;
    MPI_Comm_free(&txf_group_of(world)->comm);
    free(txf_group_of(world));
}
