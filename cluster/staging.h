// Where the messages of an exchange lie in a staging field: the outbox that they are packed into, or the
// inbox that they are unpacked from.
//
// All ranks' staging fields have one width, and the messages between two ranks are consecutive. So they are
// the same run of bytes at both ends.
#pragma once

#include "core/kernels/common/host.h"
#include "core/parallel/communicator.h"

// One message in a staging field.
typedef struct txf_packet {
    int rank;
    txf_box cells;
    int first_row, rows, width; // its place there; rows count through the slices
    Message message;            // for the kernel that packs or unpacks it
} txf_packet;

typedef struct txf_staging {
    txf_layout layout;
    txf_packet *packets; // in the order of their ranks
    int count;
} txf_staging;

// The least width that holds these messages. It is even.
int txf_staging_width(const txf_message_list *list);

// `direction` is TXF_SENT or TXF_RECEIVED.
txf_staging txf_staging_plan(const txf_message_list *list, int direction, int ranks, int width,
                             txf_format format, txf_pool *pool, txf_error *error);

// The cells of the staging field that a packet fills.
txf_region txf_packet_region(const txf_packet *packet);

static inline size_t txf_staging_row_bytes(const txf_staging *staging) {
    return (size_t)staging->layout.box.hi[0] * txf_format_size(staging->layout.format);
}
