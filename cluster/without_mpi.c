// Stubs for a build without MPI.
#include "cluster/cluster.h"
#include "cluster/launcher.h"

static const txf_communicator *refuse(txf_error *error) {
    txf_error_set(error, TXF_BAD_INPUT,
                  "this needs MPI, and texelflow was built without it; 'make deps all' builds it with MPI");
    return NULL;
}

// Independent processes under mpirun would all write the same files.
const txf_communicator *txf_world_join(txf_abort_handler *on_abort, txf_error *error) {
    return txf_launcher_find().tasks != 1 ? refuse(error) : &txf_single_rank;
}

const txf_communicator *txf_world_with_mpi(const txf_communicator *world, txf_error *error) {
    return refuse(error);
}

const txf_communicator *txf_world_attach(txf_abort_handler *on_abort, txf_error *error) {
    return txf_world_join(on_abort, error);
}

void txf_world_leave(const txf_communicator *world) {}
void txf_world_detach(const txf_communicator *world) {}
