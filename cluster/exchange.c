// Halo exchange over MPI, after Fan et al.: outgoing cells are packed into one texture and read back in one
// operation, sent while the device computes the interior, then uploaded in one operation and unpacked.
#include "cluster/group.h"
#include "cluster/routes.h"
#include "core/base/host.h"

#include <mpi-ext.h> // after mpi.h
#include <stdlib.h>

// A send or receive buffer on the device, with its transfer and its pack or unpack kernel.
typedef struct staging {
    txf_field *field;
    txf_transfer *transfer;
    txf_pass *pass;
} staging;

struct txf_exchange {
    const txf_group *team;
    txf_registry registry; // of the staging buffers
    txf_halo_routes plan;
    MPI_Datatype types[6];
    staging out, in;
    bool read_back; // and the receives are posted
    int sent;       // routes sent so far
    MPI_Request receives[6], sends[6];
    txf_exchange_times *meter, unused_meter;
    double lap_start;
};

// ---- Creation

// The host forwards edge cells, so CUDA-aware MPI can take device pointers only if just one axis is split.
static bool is_gpu_direct(const txf_halo_routes *plan) {
#ifdef MPIX_CUDA_AWARE_SUPPORT
    return MPIX_Query_cuda_support() && plan->routes[0].axis == plan->routes[plan->count - 1].axis;
#else
    return false;
#endif
}

static void create_staging(txf_exchange *self, staging *buffer, const char *name, txf_pass_options pass,
                           txf_error *error) {
    txf_declaration field = {name, .layout = self->plan.stage};
    if (txf_registry_add(&self->registry, &buffer->field, field, error))
        buffer->transfer = txf_transfer_create(buffer->field, is_gpu_direct(&self->plan), error);
    pass.kernel.parameter_bytes = sizeof(Message);
    buffer->pass = txf_pass_create(&self->registry, pass, error);
}

static void destroy(void *object) {
    txf_exchange *exchange = object;
    if (exchange->read_back) return; // a failure left messages in flight, so MPI may still use the buffers
    for (int i = 0; i < exchange->plan.count; i++) MPI_Type_free(&exchange->types[i]);
    txf_transfer_destroy(exchange->out.transfer);
    txf_transfer_destroy(exchange->in.transfer);
    txf_registry_clear(&exchange->registry);
    free(exchange);
}

txf_exchange *txf_exchange_create(const txf_communicator *team, txf_registry *registry,
                                  const txf_domain *domain, txf_field **slot, const txf_crossing *crossing,
                                  txf_error *error) {
    txf_exchange *self = txf_allocate(1, sizeof *self, error);
    if (!self) return NULL;
    self->team = txf_group_of(team);
    self->registry.device = registry->device;
    self->plan = txf_routes_plan(domain, team->is_split, txf_field_layout(*slot), crossing);
    self->meter = self->team->options.meter ? self->team->options.meter : &self->unused_meter;
    for (int i = 0; i < self->plan.count; i++) {
        // Rows have an even length, like the field's, so that the widest messages are contiguous.
        const txf_halo_route *route = &self->plan.routes[i];
        MPI_Type_vector(route->rows, 2 * txf_divide_up(route->staged.hi[0], 2), self->plan.stage.box.hi[0],
                        MPI_FLOAT, &self->types[i]);
        MPI_Type_commit(&self->types[i]);
    }
    txf_pass_options pack = {{"pack", .random_access = true}, {slot}, &self->out.field};
    txf_pass_options unpack = {{.name = "unpack"}, {&self->in.field}, slot};
    create_staging(self, &self->out, "outbox", pack, error);
    create_staging(self, &self->in, "inbox", unpack, error);
    return txf_registry_own(registry, self, destroy, error);
}

// ---- Messages

// Adds the time since the last lap to `total`, unless that is NULL.
static void lap(txf_exchange *self, double *total) {
    double now = txf_host_seconds();
    if (total) *total += now - self->lap_start;
    self->lap_start = now;
}

static bool sync_unless_overlapping(const txf_exchange *self, txf_error *error) {
    return self->team->table.overlaps || txf_device_finish(self->registry.device, error);
}

static int neighbour_on(const txf_group *team, const txf_halo_route *route) {
    return txf_partition_neighbour(&team->options.partition, team->table.rank, route->axis, route->side);
}

// A message's tag is its direction, since both neighbours along an axis may be the same rank.
static void post_receives(txf_exchange *self) {
    for (int i = 0; i < self->plan.count; i++) {
        const txf_halo_route *route = &self->plan.routes[i];
        MPI_Irecv(txf_transfer_values(self->in.transfer) + txf_routes_offset(&self->plan, route), 1,
                  self->types[i], neighbour_on(self->team, route), 2 * route->axis + 1 - route->side,
                  self->team->comm, &self->receives[i]);
    }
}

static bool complete(int count, MPI_Request *requests, bool wait) {
    int done = 1;
    if (wait)
        MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    else
        MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE);
    return done;
}

// Sends each message once those of the earlier axes, whose edge cells it forwards, have arrived.
static void send_and_receive(txf_exchange *self, bool wait) {
    float *outgoing = txf_transfer_values(self->out.transfer);
    for (; self->sent < self->plan.count; self->sent++) {
        const txf_halo_route *route = &self->plan.routes[self->sent];
        bool next_hop = self->sent > 0 && route[-1].axis < route->axis;
        if (next_hop && !complete(self->sent, self->receives, wait)) return;
        txf_routes_forward(&self->plan, route, txf_transfer_values(self->in.transfer), outgoing);
        MPI_Isend(outgoing + txf_routes_offset(&self->plan, route), 1, self->types[self->sent],
                  neighbour_on(self->team, route), 2 * route->axis + route->side, self->team->comm,
                  &self->sends[self->sent]);
    }
    complete(self->plan.count, self->receives, wait);
    complete(self->plan.count, self->sends, wait);
}

static bool progress(txf_exchange *self, bool wait, txf_error *error) {
    lap(self, NULL);
    // Until the readback is complete, the device may still be using the last exchange's incoming values.
    if (!self->read_back && txf_transfer_arrived(self->out.transfer, wait, error) && !error->status) {
        post_receives(self);
        self->read_back = true;
    }
    lap(self, &self->meter->readback);
    if (self->read_back) send_and_receive(self, wait);
    lap(self, &self->meter->network);
    return error->status == TXF_OK;
}

// ---- The phases of a halo exchange

bool txf_exchange_post(txf_exchange *exchange, txf_error *error) {
    if (!sync_unless_overlapping(exchange, error)) return false;
    lap(exchange, NULL);
    const txf_halo_route *routes = exchange->plan.routes;
    for (int i = 0; i < exchange->plan.count; i++)
        if (!txf_pass_run(exchange->out.pass, routes[i].staged, &routes[i].out.message, error)) return false;
    if (!sync_unless_overlapping(exchange, error)) return false;
    lap(exchange, &exchange->meter->gather);
    bool ok = txf_transfer_read(exchange->out.transfer, error);
    lap(exchange, &exchange->meter->readback);
    return ok;
}

bool txf_exchange_poll(txf_exchange *exchange, txf_error *error) { return progress(exchange, false, error); }

bool txf_exchange_wait(txf_exchange *exchange, txf_error *error) {
    if (!progress(exchange, true, error)) return false;
    exchange->read_back = false;
    exchange->sent = 0;
    bool ok = txf_transfer_write(exchange->in.transfer, error);
    const txf_halo_route *routes = exchange->plan.routes;
    for (int i = 0; ok && i < exchange->plan.count; i++)
        ok = txf_pass_run(exchange->in.pass, routes[i].in.cells, &routes[i].in.message, error);
    ok = ok && sync_unless_overlapping(exchange, error);
    lap(exchange, &exchange->meter->upload);
    return ok;
}
