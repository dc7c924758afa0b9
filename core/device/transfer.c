#include <stdlib.h>
#include <string.h>

#include "core/device/backend.h"

static const txf_backend *backend_of(const txf_transfer *transfer) {
    return transfer->field->device->adapter.backend;
}

bool txf_device_transfers_halves(const txf_device *device) {
    const txf_backend *backend = device->adapter.backend;
    return backend->transfers_halves && backend->transfers_halves(device);
}

size_t txf_transfer_bytes(const txf_layout *layout) {
    return txf_box_cells(layout->box) * txf_format_size(layout->format);
}

// On the host a field is its own copy, so it moves into the caller's memory.
static void use_in_place(txf_transfer *transfer) {
    if (transfer->values) {
        backend_of(transfer)->field_destroy(transfer->field);
        transfer->field->state = transfer->values;
    }
    transfer->values = transfer->field->state;
}

txf_transfer *txf_transfer_create(txf_field *field, void *values, txf_error *error) {
    const txf_layout *layout = &field->layout;
    bool suits = layout->format == TXF_FLOAT32 ||
                 (layout->format == TXF_FLOAT16 && txf_device_transfers_halves(field->device));
    if (!suits || layout->channels != 1 || layout->ghost || txf_box_size(layout->box, 0) % 2) {
        txf_error_set(error, TXF_FAILED,
                      "a transfer needs one channel of floats, no ghosts and an even width");
        return NULL;
    }
    txf_transfer *transfer = txf_allocate(1, sizeof *transfer, error);
    if (!transfer) return NULL;
    *transfer = (txf_transfer){field, values, .owns_values = !values};
    const txf_backend *backend = backend_of(transfer);
    if (!backend->transfer_create) use_in_place(transfer);
    bool ok = !backend->transfer_create || backend->transfer_create(transfer, error);
    transfer->whole = (txf_segment){0, txf_transfer_bytes(layout), transfer->values};
    if (ok) return transfer;
    txf_transfer_destroy(transfer);
    return NULL;
}

void txf_transfer_destroy(txf_transfer *transfer) {
    if (transfer && transfer->state) backend_of(transfer)->transfer_destroy(transfer);
    if (transfer && transfer->field->state == transfer->values && !transfer->owns_values)
        transfer->field->state = NULL;
    free(transfer);
}

void *txf_transfer_values(const txf_transfer *transfer) { return transfer->values; }

static void begin(txf_transfer *transfer, const txf_segment *segments, int count, const char *action,
                  const char *direction) {
    const txf_field *field = transfer->field;
    size_t bytes = 0;
    for (int i = 0; i < count; i++) bytes += segments[i].bytes;
    txf_trace(field->device, "%-10s%zu values %s %s, without waiting\n", action,
              bytes / txf_format_size(field->layout.format), direction, field->name);
    transfer->segments = segments;
    transfer->segment_count = count;
}

bool txf_transfer_read_segments(txf_transfer *transfer, const txf_segment *segments, int count,
                                txf_error *error) {
    begin(transfer, segments, count, "readback", "from");
    if (transfer->state) return backend_of(transfer)->transfer_read(transfer, error);
    for (const txf_segment *segment = segments; segment < segments + count; segment++) {
        const char *from = (const char *)transfer->values + segment->offset;
        if (segment->to != from) memcpy(segment->to, from, segment->bytes);
    }
    return true;
}

bool txf_transfer_read(txf_transfer *transfer, txf_error *error) {
    return txf_transfer_read_segments(transfer, &transfer->whole, 1, error);
}

bool txf_transfer_arrived(txf_transfer *transfer, bool wait, txf_error *error) {
    return !transfer->state || backend_of(transfer)->transfer_arrived(transfer, wait, error);
}

bool txf_transfer_write_segments(txf_transfer *transfer, const txf_segment *segments, int count,
                                 txf_error *error) {
    begin(transfer, segments, count, "upload", "to");
    return !transfer->state || backend_of(transfer)->transfer_write(transfer, error);
}

bool txf_transfer_write(txf_transfer *transfer, txf_error *error) {
    return txf_transfer_write_segments(transfer, &transfer->whole, 1, error);
}

// ---- Device memory that has an address

void *txf_transfer_address(const txf_transfer *transfer) { return transfer->address; }

bool txf_transfer_export(const txf_transfer *transfer, txf_ipc_handle *handle) {
    return transfer->address && backend_of(transfer)->transfer_export(transfer, handle);
}

void *txf_transfer_import(txf_transfer *transfer, const txf_ipc_handle *handle) {
    return transfer->address ? backend_of(transfer)->transfer_import(transfer, handle) : NULL;
}

bool txf_transfer_pin(txf_transfer *transfer, void *memory, size_t bytes) {
    return transfer->address && backend_of(transfer)->transfer_pin(transfer, memory, bytes);
}
