// Where the live page's three kinds of thread leave things for each other: the solver's, the painter's, and
// those of the server. Each holds the lock only to copy or swap, so none can keep another waiting.
#pragma once

#include <pthread.h>

#include "core/case/model.h"
#include "core/view/view.h"

enum { TXF_MAX_REQUEST = 4096 }; // bytes

typedef enum txf_action {
    TXF_NO_ACTION,
    TXF_PAUSE,
    TXF_GO_ON,
    TXF_STEP,
    TXF_SAVE,
    TXF_STOP,
    TXF_STEER
} txf_action;

typedef struct txf_request {
    txf_action action;
    int64_t steps;
    char order[TXF_MAX_REQUEST]; // an entry of `steering`
} txf_request;

typedef enum txf_view_mode { TXF_PLUME, TXF_SLICE_OF_TRACER, TXF_SLICE_OF_SPEED } txf_view_mode;

// How the page wants to see it.
typedef struct txf_view_settings {
    int width, height;
    double azimuth, elevation, zoom;
    txf_view_mode sight;
    int axis;
    double share; // of the way along it, where the slice is
    int streamlines;
    bool frames, aims; // once: at the plume, or at the target
    double target[3];
} txf_view_settings;

// Bytes that the board owns.
typedef struct txf_buffer {
    void *bytes;
    size_t size;
} txf_buffer;

typedef struct txf_shared_state {
    const txf_case *c; // only its frame and its geometry are read
    pthread_mutex_t lock;
    pthread_cond_t changed;

    // From the server:
    double looked; // when a page last asked for a picture, on the host's clock
    enum {
        TXF_FREE,
        TXF_ASKED,
        TXF_ANSWERED
    } turn; // one request at a time, whose thread waits for the answer
    txf_request request;
    txf_error answer;
    txf_view_settings wishes;
    bool wishes_are_new;

    // From the solver:
    txf_buffer status, plots;
    txf_volume volume;
    txf_view notes; // its subtitle, wind and marks
    long requests;  // that the volume is after
    bool volume_is_new;

    // From the painter:
    txf_city city; // whole once there is a picture
    txf_buffer picture;
    long pictures, pictured_requests;
    txf_lens lens;
    double drawing_seconds;
    txf_error trouble;
    bool painting;

    bool closing; // for all
} txf_shared_state;

txf_shared_state *txf_shared_state_create(const txf_case *c, txf_error *error);
void txf_shared_state_destroy(txf_shared_state *board);

void txf_shared_state_lock(txf_shared_state *board);

// Also wakes all that wait.
void txf_shared_state_unlock(txf_shared_state *board);

// With the lock held. False once the host's clock has passed the deadline, or the board is closing.
bool txf_shared_state_wait(txf_shared_state *board, double deadline);

// With the lock held. It takes the bytes over, and frees the earlier ones.
void txf_shared_state_post(txf_buffer *notice, void *bytes, size_t size);
