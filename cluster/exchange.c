// An exchange of cells, after Fan et al.: the outgoing ones are packed into one texture and read back in one
// operation, sent while the device computes the interior, then uploaded in one operation and unpacked.
#include "cluster/paths.h"
#include "core/base/host.h"

struct txf_exchange {
    txf_links *links;
    txf_pass *passes[2]; // to pack and to unpack
    txf_exchange_times *meter, unused_meter;
    double lap_start;
};

static void retire(void *links) { txf_links_retire(links); }

txf_exchange *txf_exchange_create(const txf_communicator *team, txf_registry *registry,
                                  const txf_message_list lists[2], txf_error *error) {
    txf_group *group = txf_group_of(team);
    txf_exchange *self = txf_pool_allocate(&registry->pool, 1, sizeof *self, error);
    txf_links *links = self ? txf_links_create(group, registry->device, lists, error) : NULL;
    if (!links || !txf_registry_own(registry, links, retire, error) || !txf_paths_choose(links, error))
        return NULL;
    self->links = links;
    self->meter = group->options.meter ? group->options.meter : &self->unused_meter;
    const txf_pass_options passes[] = {
        {{"pack", .random_access = true, .parameter_bytes = sizeof(Message)},
         {lists[TXF_SENT].slot},
         &links->outbox.field},
        {{"unpack", .parameter_bytes = sizeof(Message)}, {&links->arrived}, lists[TXF_RECEIVED].slot}};
    for (int i = TXF_SENT; i <= TXF_RECEIVED; i++)
        if (lists[i].count) self->passes[i] = txf_pass_create(registry, passes[i], error);
    return error->status ? NULL : self;
}

// Adds the time since the last lap to `total`, unless that is NULL.
static void lap(txf_exchange *self, double *total) {
    double now = txf_host_seconds();
    if (total) *total += now - self->lap_start;
    self->lap_start = now;
}

static bool sync_unless_overlapping(const txf_exchange *self, txf_error *error) {
    return self->links->team->table.overlaps || txf_device_finish(self->links->registry.device, error);
}

static bool run_packets(const txf_exchange *self, int direction, txf_error *error) {
    const txf_staging *staging = &self->links->staging[direction];
    for (const txf_packet *p = staging->packets; p < staging->packets + staging->count; p++)
        if (!txf_pass_run_region(self->passes[direction],
                                 direction == TXF_SENT ? txf_packet_region(p) : txf_region_of(p->cells),
                                 &p->message, 0, error))
            return false;
    return sync_unless_overlapping(self, error);
}

static bool progress(txf_exchange *self, bool wait, txf_error *error) {
    lap(self, NULL);
    bool has_sent = txf_links_send(self->links, wait, error);
    lap(self, &self->meter->readback);
    if (has_sent) txf_links_receive(self->links, wait);
    lap(self, &self->meter->network);
    return error->status == TXF_OK;
}

// ---- The phases

bool txf_exchange_post(txf_exchange *exchange, txf_error *error) {
    if (!exchange->links->count) return true;
    if (!sync_unless_overlapping(exchange, error)) return false;
    lap(exchange, NULL);
    if (!run_packets(exchange, TXF_SENT, error)) return false;
    lap(exchange, &exchange->meter->gather);
    bool ok = txf_links_start(exchange->links, error);
    lap(exchange, &exchange->meter->readback);
    return ok;
}

bool txf_exchange_poll(txf_exchange *exchange, txf_error *error) {
    return !exchange->links->count || progress(exchange, false, error);
}

bool txf_exchange_wait(txf_exchange *exchange, txf_error *error) {
    if (!exchange->links->count) return true;
    bool ok = progress(exchange, true, error) && txf_links_upload(exchange->links, error) &&
              run_packets(exchange, TXF_RECEIVED, error);
    lap(exchange, &exchange->meter->upload);
    return ok;
}
