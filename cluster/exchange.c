#include "cluster/exchange.h"

#include "cluster/group.h"
#include "cluster/routes.h"
#include "core/base/host.h"

#include <mpi-ext.h> // after mpi.h

typedef struct stage {
    txf_field *field;
    txf_transfer *transfer;
    txf_pass *pass;
} stage;

struct txf_exchange {
    const txf_group *team;
    txf_registry registry; // of the stages
    txf_routes plan;
    MPI_Datatype shapes[6];
    stage out, in;

    bool read_back; // and the receives are posted
    int sent;       // routes
    MPI_Request receives[6], sends[6];

    txf_exchange_times *meter, unread;
    double lap_began;
};

// ---- Making one

// Rims are forwarded by the host, so MPI can take a device's own addresses only where there are none.
static bool can_stay_on_device(const txf_routes *plan) {
#ifdef MPIX_CUDA_AWARE_SUPPORT
    return MPIX_Query_cuda_support() && plan->routes[0].axis == plan->routes[plan->count - 1].axis;
#else
    return false;
#endif
}

static void create_stage(txf_exchange *self, stage *part, txf_field **slot, txf_error *error) {
    bool outgoing = part == &self->out;
    if (txf_registry_add(&self->registry, &part->field,
                         (txf_declaration){outgoing ? "outbox" : "inbox", .layout = self->plan.stage}, error))
        part->transfer = txf_transfer_create(part->field, can_stay_on_device(&self->plan), error);
    part->pass = txf_pass_create(&self->registry,
                                 (txf_pass_options){{outgoing ? "pack" : "unpack", .random_access = outgoing,
                                                     .parameter_bytes = sizeof(Message)},
                                                    {outgoing ? slot : &part->field},
                                                    outgoing ? &part->field : slot},
                                 error);
}

static void destroy(void *object) {
    txf_exchange *exchange = object;
    if (exchange->read_back)
        return; // a failure has left messages under way, and MPI may yet touch their memory
    for (int i = 0; i < exchange->plan.count; i++) MPI_Type_free(&exchange->shapes[i]);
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
    self->plan = txf_routes_plan(domain, team->cut, txf_field_layout(*slot), crossing);
    self->meter = self->team->options.meter ? self->team->options.meter : &self->unread;
    for (int i = 0; i < self->plan.count; i++) {
        // Rows have an even length, like the field's, so that the widest messages are single runs of memory.
        const txf_route *route = &self->plan.routes[i];
        MPI_Type_vector(route->rows, 2 * txf_divide_up(route->staged.hi[0], 2), self->plan.stage.box.hi[0],
                        MPI_FLOAT, &self->shapes[i]);
        MPI_Type_commit(&self->shapes[i]);
    }
    create_stage(self, &self->out, slot, error);
    create_stage(self, &self->in, slot, error);
    return txf_registry_own(registry, self, destroy, error);
}

// ---- The host's part

// Books the time since the last lap, if `account` is given.
static void lap(txf_exchange *self, double *account) {
    double now = txf_host_seconds();
    if (account) *account += now - self->lap_began;
    self->lap_began = now;
}

static bool finish_if_in_turn(const txf_exchange *self, txf_error *error) {
    return self->team->table.overlaps || txf_device_finish(self->registry.device, error);
}

static int neighbour_on(const txf_exchange *self, const txf_route *route) {
    return txf_partition_neighbour(&self->team->options.partition, self->team->table.rank, route->axis,
                                   route->side);
}

// A message's tag is the way that it travels, since both neighbours along an axis may be one rank.
static void post_receives(txf_exchange *self) {
    for (int i = 0; i < self->plan.count; i++) {
        const txf_route *route = &self->plan.routes[i];
        MPI_Irecv(txf_transfer_values(self->in.transfer) + txf_routes_offset(&self->plan, route), 1,
                  self->shapes[i], neighbour_on(self, route), 2 * route->axis + 1 - route->side,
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

// Sends each message as soon as those of the earlier axes have come in.
static void advance(txf_exchange *self, bool wait) {
    float *outgoing = txf_transfer_values(self->out.transfer);
    for (; self->sent < self->plan.count; self->sent++) {
        const txf_route *route = &self->plan.routes[self->sent];
        bool next_hop = self->sent > 0 && route[-1].axis < route->axis;
        if (next_hop && !complete(self->sent, self->receives, wait)) return;
        txf_routes_forward(&self->plan, route, txf_transfer_values(self->in.transfer), outgoing);
        MPI_Isend(outgoing + txf_routes_offset(&self->plan, route), 1, self->shapes[self->sent],
                  neighbour_on(self, route), 2 * route->axis + route->side, self->team->comm,
                  &self->sends[self->sent]);
    }
    complete(self->plan.count, self->receives, wait);
    complete(self->plan.count, self->sends, wait);
}

static bool travel(txf_exchange *self, bool wait, txf_error *error) {
    lap(self, NULL);
    // Until the readback is complete, the device may still be using the last exchange's incoming values.
    if (!self->read_back && txf_transfer_arrived(self->out.transfer, wait, error) && !error->status) {
        post_receives(self);
        self->read_back = true;
    }
    lap(self, &self->meter->readback);
    if (self->read_back) advance(self, wait);
    lap(self, &self->meter->network);
    return error->status == TXF_OK;
}

// ---- An exchange

bool txf_exchange_post(txf_exchange *exchange, txf_error *error) {
    if (!finish_if_in_turn(exchange, error)) return false;
    lap(exchange, NULL);
    for (int i = 0; i < exchange->plan.count; i++) {
        const txf_route *route = &exchange->plan.routes[i];
        if (!txf_pass_run(exchange->out.pass, route->staged, &route->out.message, error)) return false;
    }
    if (!finish_if_in_turn(exchange, error)) return false;
    lap(exchange, &exchange->meter->gather);
    bool ok = txf_transfer_read(exchange->out.transfer, error);
    lap(exchange, &exchange->meter->readback);
    return ok;
}

bool txf_exchange_poll(txf_exchange *exchange, txf_error *error) { return travel(exchange, false, error); }

bool txf_exchange_wait(txf_exchange *exchange, txf_error *error) {
    if (!travel(exchange, true, error)) return false;
    exchange->read_back = false;
    exchange->sent = 0;
    bool ok = txf_transfer_write(exchange->in.transfer, error);
    for (int i = 0; ok && i < exchange->plan.count; i++) {
        const txf_parcel *parcel = &exchange->plan.routes[i].in;
        ok = txf_pass_run(exchange->in.pass, parcel->cells, &parcel->message, error);
    }
    ok = ok && finish_if_in_turn(exchange, error);
    lap(exchange, &exchange->meter->upload);
    return ok;
}
