#include "cluster/links.h"

#include <stdatomic.h>
#include <stdlib.h>

// ---- Creation

// Halves travel as halves if all the devices can transfer them.
static bool plan_staging(txf_links *self, const txf_message_list lists[2], txf_error *error) {
    const txf_communicator *team = &self->team->table;
    bool halves = txf_field_layout(*lists[TXF_SENT].slot)->format == TXF_FLOAT16 &&
                  txf_device_transfers_halves(self->registry.device);
    double needs[] = {txf_staging_width(&lists[TXF_SENT]), !halves};
    if (!team->reduce(team, TXF_MAXIMUM, needs, TXF_COUNT(needs), error)) return false;
    for (int i = TXF_SENT; i <= TXF_RECEIVED; i++)
        self->staging[i] =
            txf_staging_plan(&lists[i], i, team->size, (int)needs[0],
                             needs[1] > 0 ? TXF_FLOAT32 : TXF_FLOAT16, &self->registry.pool, error);
    return error->status == TXF_OK;
}

static txf_segment segment_of(const txf_staging *staging, int rank) {
    size_t row = txf_staging_row_bytes(staging);
    txf_segment segment = {0};
    for (const txf_packet *p = staging->packets; p < staging->packets + staging->count; p++) {
        if (p->rank < rank) segment.offset += row * (size_t)p->rows;
        if (p->rank == rank) segment.bytes += row * (size_t)p->rows;
    }
    return segment;
}

// The rows of a rank's packets, from the start of the staging field. A packet's width is rounded up to an
// even number, as the field's is, so that the widest packets are contiguous.
static MPI_Datatype type_of(const txf_staging *staging, int rank) {
    int size = (int)txf_format_size(staging->layout.format), row = (int)txf_staging_row_bytes(staging);
    MPI_Datatype all;
    MPI_Type_contiguous(0, MPI_BYTE, &all);
    for (const txf_packet *p = staging->packets; p < staging->packets + staging->count; p++) {
        if (p->rank != rank) continue;
        MPI_Datatype parts[] = {all, MPI_DATATYPE_NULL};
        MPI_Type_vector(p->rows, size * 2 * txf_divide_up(p->width, 2), row, MPI_BYTE, &parts[1]);
        MPI_Aint starts[] = {0, (MPI_Aint)row * p->first_row};
        MPI_Type_create_struct(2, (int[]){1, 1}, starts, parts, &all);
        MPI_Type_free(&parts[0]);
        MPI_Type_free(&parts[1]);
    }
    MPI_Type_commit(&all);
    return all;
}

static void list_links(txf_links *self, txf_error *error) {
    const txf_staging *out = &self->staging[TXF_SENT], *in = &self->staging[TXF_RECEIVED];
    txf_pool *pool = &self->registry.pool;
    size_t most = (size_t)out->count + (size_t)in->count;
    self->links = txf_pool_allocate(pool, most, sizeof *self->links, error);
    self->segments = txf_pool_allocate(pool, most, sizeof *self->segments, error);
    self->requests = txf_pool_allocate(pool, 2 * most, sizeof(MPI_Request), error);
    for (int rank = 0; !error->status && rank < self->team->table.size; rank++) {
        txf_link link = {rank, .segments = {segment_of(out, rank), segment_of(in, rank)}};
        if (!link.segments[TXF_SENT].bytes && !link.segments[TXF_RECEIVED].bytes) continue;
        for (int i = TXF_SENT; i <= TXF_RECEIVED; i++) link.types[i] = type_of(&self->staging[i], rank);
        self->links[self->count++] = link;
    }
}

static void create_mailbox(txf_links *self, txf_mailbox *box, int direction, txf_error *error) {
    txf_declaration field = {direction == TXF_SENT ? "outbox" : "inbox",
                             .layout = self->staging[direction].layout};
    if (!txf_registry_add(&self->registry, &box->field, field, error)) return;
    if (direction == TXF_RECEIVED && self->team->options.path != TXF_HOST_MPI)
        box->shared = txf_shared_create(txf_transfer_bytes(&field.layout), &box->name);
    box->transfer = txf_transfer_create(box->field, box->shared, error);
}

txf_links *txf_links_create(txf_group *team, txf_device *device, const txf_message_list lists[2],
                            txf_error *error) {
    txf_links *self = txf_allocate(1, sizeof *self, error);
    if (!self) return NULL;
    *self = (txf_links){team, .tag = TXF_FIRST_LINK_TAG + team->exchanges++ % TXF_LINK_TAGS,
                        .registry.device = device};
    if (!plan_staging(self, lists, error)) return self;
    txf_links_free_retired(team, true);
    list_links(self, error);
    if (self->count) create_mailbox(self, &self->outbox, TXF_SENT, error);
    for (int i = 0; self->count && i < 2; i++) create_mailbox(self, &self->inboxes[i], TXF_RECEIVED, error);
    self->arrived = self->inboxes[0].field;
    return self;
}

// ---- Destruction

void txf_links_retire(txf_links *self) {
    if (self->has_started) return; // a failure left messages in flight, so MPI may still use the buffers
    txf_transfer_destroy(self->outbox.transfer); // it holds what was imported and pinned
    for (txf_link *link = self->links; link < self->links + self->count; link++)
        for (int i = 0; i < 2; i++) {
            txf_shared_unmap(link->mapped[i], link->mapped_bytes);
            MPI_Type_free(&link->types[i]);
        }
    self->next_retired = self->team->retired;
    self->team->retired = self;
}

void txf_links_free_retired(txf_group *team, bool have_agreed) {
    while (team->retired) {
        txf_links *self = team->retired;
        team->retired = self->next_retired;
        if (!have_agreed && self->is_exported) continue; // its memory goes with the device
        for (txf_mailbox *box = self->inboxes; box < self->inboxes + 2; box++) {
            txf_transfer_destroy(box->transfer);
            txf_shared_withdraw(&box->name);
            txf_shared_unmap(box->shared, box->name.bytes);
        }
        txf_registry_clear(&self->registry);
        free(self);
    }
}

// ---- A round

// What MPI carries along a link, from or to a mailbox.
typedef struct buffer {
    void *start;
    int count;
    MPI_Datatype type;
} buffer;

static buffer buffer_of(const txf_link *link, int direction, const txf_mailbox *box) {
    const txf_segment *segment = &link->segments[direction];
    if (link->path == TXF_HOST_MPI)
        return (buffer){txf_transfer_values(box->transfer), 1, link->types[direction]};
    if (link->path != TXF_CUDA_AWARE_MPI) return (buffer){NULL, 0, MPI_BYTE};
    // With the padding: MPI would gather the rows on the device with a copy for each.
    return (buffer){(char *)txf_transfer_address(box->transfer) + segment->offset, (int)segment->bytes,
                    MPI_BYTE};
}

bool txf_links_start(txf_links *self, txf_error *error) {
    int segments = 0;
    self->has_started = true;
    for (const txf_link *link = self->links; link < self->links + self->count; link++) {
        if (!link->is_active) continue;
        buffer in = buffer_of(link, TXF_RECEIVED, &self->inboxes[self->parity]);
        MPI_Irecv(in.start, in.count, in.type, link->rank, self->tag, self->team->comm,
                  &self->requests[self->request_count++]);
        txf_segment segment = link->segments[TXF_SENT];
        segment.to = link->path == TXF_HOST_MPI
                         ? (char *)txf_transfer_values(self->outbox.transfer) + segment.offset
                         : link->remote[self->parity];
        if (segment.bytes && link->path != TXF_CUDA_AWARE_MPI) self->segments[segments++] = segment;
    }
    return txf_transfer_read_segments(self->outbox.transfer, self->segments, segments, error);
}

bool txf_links_send(txf_links *self, bool wait, txf_error *error) {
    if (self->has_sent) return true;
    if (!txf_transfer_arrived(self->outbox.transfer, wait, error) || error->status) return false;
    atomic_thread_fence(memory_order_release); // of what was written to shared memory
    for (const txf_link *link = self->links; link < self->links + self->count; link++) {
        if (!link->is_active) continue;
        buffer out = buffer_of(link, TXF_SENT, &self->outbox);
        MPI_Isend(out.start, out.count, out.type, link->rank, self->tag, self->team->comm,
                  &self->requests[self->request_count++]);
    }
    return self->has_sent = true;
}

bool txf_links_receive(txf_links *self, bool wait) {
    int done = 1;
    if (wait)
        MPI_Waitall(self->request_count, self->requests, MPI_STATUSES_IGNORE);
    else
        MPI_Testall(self->request_count, self->requests, &done, MPI_STATUSES_IGNORE);
    atomic_thread_fence(memory_order_acquire);
    return done;
}

bool txf_links_upload(txf_links *self, txf_error *error) {
    const txf_mailbox *inbox = &self->inboxes[self->parity];
    int segments = 0;
    for (const txf_link *link = self->links; link < self->links + self->count; link++) {
        bool is_on_host = link->path == TXF_SHARED_MEMORY || link->path == TXF_HOST_MPI;
        if (link->is_active && is_on_host && link->segments[TXF_RECEIVED].bytes)
            self->segments[segments++] = link->segments[TXF_RECEIVED];
    }
    self->arrived = inbox->field;
    self->parity ^= 1;
    self->has_started = self->has_sent = false;
    self->request_count = 0;
    return txf_transfer_write_segments(inbox->transfer, self->segments, segments, error);
}
