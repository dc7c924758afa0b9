#include "cuda/transfer.h"

#include <stdlib.h>
#include <string.h>

#include "cuda/field.h"

// Memory that the driver has allocated, pinned or imported for a transfer, and the call that undoes that.
typedef struct mapping {
    void *memory;
    int (*release)(void *memory);
    struct mapping *next;
} mapping;

// Kernels run on the default stream, NULL. An event makes one stream wait for the other.
typedef struct copy_stream {
    void *stream, *event;
    mapping *mappings;
} copy_stream;

static bool keep(copy_stream *self, void *memory, int (*release)(void *memory)) {
    mapping *entry = malloc(sizeof *entry);
    if (!entry) release(memory);
    if (!entry) return false;
    *entry = (mapping){memory, release, self->mappings};
    self->mappings = entry;
    return true;
}

bool txf_cuda_transfer_create(txf_transfer *transfer, txf_error *error) {
    const txf_cu *cu = txf_cuda_enter(transfer->field->device);
    copy_stream *self = transfer->state = txf_allocate(1, sizeof *self, error);
    if (!self) return false;
    size_t bytes = txf_transfer_bytes(&transfer->field->layout);
    memcpy((void *)&transfer->address, transfer->field->state, sizeof transfer->address);
    // The field was filled on the default stream, which the other would overtake.
    int result = cu->CtxSynchronize();
    if (!result) result = cu->StreamCreate(&self->stream, TXF_CU_STREAM_NON_BLOCKING);
    if (!result) result = cu->EventCreate(&self->event, TXF_CU_EVENT_DISABLE_TIMING);
    if (!result && transfer->owns_values) {
        result = cu->MemAllocHost_v2(&transfer->values, bytes);
        if (!result && !keep(self, transfer->values, cu->MemFreeHost)) result = TXF_CU_OUT_OF_MEMORY;
    } else if (!result) {
        txf_cuda_transfer_pin(transfer, transfer->values, bytes); // without that, copies are only slower
    }
    return txf_cu_check(cu, result, "set up a transfer", error);
}

void txf_cuda_transfer_destroy(txf_transfer *transfer) {
    const txf_cu *cu = txf_cuda_enter(transfer->field->device);
    copy_stream *self = transfer->state;
    cu->CtxSynchronize();
    for (mapping *entry = self->mappings, *next; entry; entry = next) {
        next = entry->next;
        entry->release(entry->memory);
        free(entry);
    }
    if (self->event) cu->EventDestroy_v2(self->event);
    if (self->stream) cu->StreamDestroy_v2(self->stream);
    free(self);
}

// What is queued on `later` from now on waits for what has been queued on `earlier`.
static int chain(const txf_cu *cu, const copy_stream *self, void *earlier, void *later) {
    int result = cu->EventRecord(self->event, earlier);
    return result ? result : cu->StreamWaitEvent(later, self->event, 0);
}

bool txf_cuda_transfer_read(txf_transfer *transfer, txf_error *error) {
    const txf_cu *cu = txf_cuda_enter(transfer->field->device);
    const copy_stream *self = transfer->state;
    int result = chain(cu, self, NULL, self->stream);
    for (int i = 0; !result && i < transfer->segment_count; i++) {
        const txf_segment *segment = &transfer->segments[i];
        result = cu->MemcpyAsync((uintptr_t)segment->to, (uintptr_t)transfer->address + segment->offset,
                                 segment->bytes, self->stream);
    }
    return txf_cu_check(cu, result, "read a field back", error);
}

bool txf_cuda_transfer_arrived(txf_transfer *transfer, bool wait, txf_error *error) {
    const txf_cu *cu = txf_cuda_enter(transfer->field->device);
    const copy_stream *self = transfer->state;
    int result = wait ? cu->StreamSynchronize(self->stream) : cu->StreamQuery(self->stream);
    if (result == TXF_CU_NOT_READY) return false;
    txf_cu_check(cu, result, "read a field back", error);
    return true;
}

bool txf_cuda_transfer_write(txf_transfer *transfer, txf_error *error) {
    if (!transfer->segment_count) return true;
    const txf_cu *cu = txf_cuda_enter(transfer->field->device);
    const copy_stream *self = transfer->state;
    int result = 0;
    for (int i = 0; !result && i < transfer->segment_count; i++) {
        const txf_segment *segment = &transfer->segments[i];
        result = cu->MemcpyAsync((uintptr_t)transfer->address + segment->offset,
                                 (uintptr_t)transfer->values + segment->offset, segment->bytes, self->stream);
    }
    return txf_cu_check(cu, result ? result : chain(cu, self, self->stream, NULL), "upload a field", error);
}

// ---- Other processes' memory

bool txf_cuda_transfer_export(const txf_transfer *transfer, txf_ipc_handle *handle) {
    return txf_cuda_enter(transfer->field->device)->IpcGetMemHandle(handle, transfer->address) == 0;
}

// This fails between two GPUs that have no peer access.
void *txf_cuda_transfer_import(txf_transfer *transfer, const txf_ipc_handle *handle) {
    const txf_cu *cu = txf_cuda_enter(transfer->field->device);
    void *memory = NULL;
    bool opened = cu->IpcOpenMemHandle_v2(&memory, *handle, TXF_CU_IPC_LAZY_ENABLE_PEER_ACCESS) == 0;
    return opened && keep(transfer->state, memory, cu->IpcCloseMemHandle) ? memory : NULL;
}

bool txf_cuda_transfer_pin(txf_transfer *transfer, void *memory, size_t bytes) {
    const txf_cu *cu = txf_cuda_enter(transfer->field->device);
    return cu->MemHostRegister_v2(memory, bytes, 0) == 0 &&
           keep(transfer->state, memory, cu->MemHostUnregister);
}
