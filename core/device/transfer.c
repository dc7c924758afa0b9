#include <stdlib.h>

#include "core/device/backend.h"

static const txf_backend *backend_of(const txf_transfer *transfer) {
    return transfer->field->device->adapter.backend;
}

txf_transfer *txf_transfer_create(txf_field *field, bool in_place, txf_error *error) {
    const txf_layout *layout = &field->layout;
    if (layout->channels != 1 || layout->format != TXF_FLOAT32 || layout->ghost ||
        txf_box_size(layout->box, 0) % 2) {
        txf_error_set(error, TXF_FAILED,
                      "a transfer needs one channel of floats, no ghosts and an even width");
        return NULL;
    }
    txf_transfer *transfer = txf_allocate(1, sizeof *transfer, error);
    if (!transfer) return NULL;
    *transfer = (txf_transfer){.field = field, .in_place = in_place};
    const txf_backend *backend = backend_of(transfer);
    if (!backend->transfer_create) transfer->values = field->state;
    if (!backend->transfer_create || backend->transfer_create(transfer, error)) return transfer;
    txf_transfer_destroy(transfer);
    return NULL;
}

void txf_transfer_destroy(txf_transfer *transfer) {
    if (transfer && transfer->state) backend_of(transfer)->transfer_destroy(transfer);
    free(transfer);
}

float *txf_transfer_values(const txf_transfer *transfer) { return transfer->values; }

static void trace(const txf_transfer *transfer, const char *action, const char *direction) {
    const txf_field *field = transfer->field;
    txf_trace(field->device, "%-10s%zu values %s %s, without waiting\n", action,
              txf_box_cells(field->layout.box), direction, field->name);
}

bool txf_transfer_read(txf_transfer *transfer, txf_error *error) {
    trace(transfer, "readback", "from");
    return !transfer->state || backend_of(transfer)->transfer_read(transfer, error);
}

bool txf_transfer_arrived(txf_transfer *transfer, bool wait, txf_error *error) {
    return !transfer->state || backend_of(transfer)->transfer_arrived(transfer, wait, error);
}

bool txf_transfer_write(txf_transfer *transfer, txf_error *error) {
    trace(transfer, "upload", "to");
    return !transfer->state || backend_of(transfer)->transfer_write(transfer, error);
}
