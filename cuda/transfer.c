#include "cuda/transfer.h"

#include <stdlib.h>
#include <string.h>

#include "cuda/field.h"

// Kernels run on the default stream, NULL. An event makes one stream wait for the other.
typedef struct copy_stream {
    void *stream, *event;
} copy_stream;

static size_t bytes_of(const txf_transfer *transfer) {
    return txf_box_cells(transfer->field->layout.box) * sizeof(float);
}

bool txf_cuda_transfer_create(txf_transfer *transfer, txf_error *error) {
    const txf_cu *cu = txf_cuda_enter(transfer->field->device);
    copy_stream *self = transfer->state = txf_allocate(1, sizeof *self, error);
    if (!self) return false;
    // The field was filled on the default stream, which the other would overtake.
    int result = cu->CtxSynchronize();
    if (!result) result = cu->StreamCreate(&self->stream, TXF_CU_STREAM_NON_BLOCKING);
    if (!result) result = cu->EventCreate(&self->event, TXF_CU_EVENT_DISABLE_TIMING);
    if (transfer->in_place)
        memcpy(&transfer->values, transfer->field->state, sizeof transfer->values); // addresses are unified
    else if (!result)
        result = cu->MemAllocHost_v2((void **)&transfer->values, bytes_of(transfer));
    return txf_cu_check(cu, result, "set up a transfer", error);
}

void txf_cuda_transfer_destroy(txf_transfer *transfer) {
    const txf_cu *cu = txf_cuda_enter(transfer->field->device);
    copy_stream *self = transfer->state;
    cu->CtxSynchronize();
    if (transfer->values && !transfer->in_place) cu->MemFreeHost(transfer->values);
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
    if (!result && !transfer->in_place)
        result = cu->MemcpyDtoHAsync_v2(transfer->values, txf_cuda_memory(transfer->field),
                                        bytes_of(transfer), self->stream);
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
    if (transfer->in_place) return true;
    const txf_cu *cu = txf_cuda_enter(transfer->field->device);
    const copy_stream *self = transfer->state;
    int result = cu->MemcpyHtoDAsync_v2(txf_cuda_memory(transfer->field), transfer->values,
                                        bytes_of(transfer), self->stream);
    return txf_cu_check(cu, result ? result : chain(cu, self, self->stream, NULL), "upload a field", error);
}
