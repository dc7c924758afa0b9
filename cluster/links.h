// The links of an exchange: they move runs of bytes from this rank's outbox to other ranks' inboxes.
//
// Within a machine, the readback itself writes into the other rank's inbox, and an empty MPI message says
// that it has. A rank has two inboxes, for the even and the odd rounds, so a sender never asks whether one is
// free. It starts round n + 2 only when it has the receiver's message of round n + 1. That was sent after a
// readback, which was queued behind the unpacking of round n. So every link carries a message each way in
// every round, even if it has no cells for one of them.
#pragma once

#include "cluster/group.h"
#include "cluster/shared_memory.h"
#include "cluster/staging.h"

// To one other rank.
typedef struct txf_link {
    int rank;
    txf_exchange_path path;
    bool is_active;          // it takes part in the rounds; only a test leaves some out
    txf_segment segments[2]; // what it sends and what it receives, in their staging fields
    MPI_Datatype types[2];   // the same without the padding
    char *remote[2]; // within a machine, where the sent segment goes in each of the other rank's inboxes
    void *mapped[2]; // those inboxes on the host, or NULL
    size_t mapped_bytes;
} txf_link;

// A staging field, and its copy on the host.
typedef struct txf_mailbox {
    txf_field *field;
    txf_transfer *transfer;
    void *shared; // an inbox's values, if other processes can map them
    txf_shared_name name;
} txf_mailbox;

struct txf_links {
    txf_group *team;
    int tag;
    txf_registry registry;
    txf_staging staging[2];
    txf_mailbox outbox, inboxes[2];
    bool is_exported;   // other processes may open the inboxes on the device
    txf_field *arrived; // the inbox that the last round filled
    txf_link *links;
    int count;

    // The current round:
    int parity;
    bool has_started, has_sent;
    txf_segment *segments;
    MPI_Request *requests;
    int request_count;

    txf_links *next_retired;
};

// Collective. The links have no paths yet: see paths.h.
txf_links *txf_links_create(txf_group *team, txf_device *device, const txf_message_list lists[2],
                            txf_error *error);

// Others may still have this rank's inboxes open, and CUDA forbids freeing those. So the team keeps them
// until its ranks have next agreed, and then calls txf_links_free_retired. After a failure they cannot agree.
void txf_links_retire(txf_links *self);
void txf_links_free_retired(txf_group *team, bool have_agreed);

// A round, in order. The outbox has been packed, and `arrived` is unpacked afterwards. The two in the middle
// return whether they are done, and may be called again.
bool txf_links_start(txf_links *self, txf_error *error);
bool txf_links_send(txf_links *self, bool wait, txf_error *error);
bool txf_links_receive(txf_links *self, bool wait);
bool txf_links_upload(txf_links *self, txf_error *error);
