// The state shared by the live page's threads: the solver's, the render thread and those of the server. Each
// holds the lock only to copy or swap, so none blocks another for long.
#pragma once

#include <pthread.h>

#include "core/case/model.h"
#include "core/view/view.h"

enum { TXF_MAX_REQUEST = 4096 }; // bytes

typedef enum { TXF_NO_ACTION, TXF_PAUSE, TXF_CONTINUE, TXF_STEP, TXF_SAVE, TXF_STOP, TXF_STEER } txf_action;

typedef struct txf_request {
    txf_action action;
    int64_t steps;
    char event[TXF_MAX_REQUEST]; // a steering event, as an entry of `steering`
} txf_request;

typedef enum txf_view_mode { TXF_PLUME, TXF_SLICE_OF_TRACER, TXF_SLICE_OF_SPEED } txf_view_mode;

// The page's camera and display settings.
typedef struct txf_view_settings {
    int width, height;
    double azimuth, elevation, zoom;
    txf_view_mode mode;
    int axis;
    double position; // the slice's position along the axis, from 0 to 1
    int streamlines;
    bool fit, aim; // for one frame: fit the camera to the plume; aim it at the target
    double target[3];
} txf_view_settings;

// Bytes that the shared state owns.
typedef struct txf_buffer {
    void *bytes;
    size_t size;
} txf_buffer;

typedef struct txf_shared_state {
    const txf_case *c;                      // only its frame and its geometry are read; NULL for a program
    const char *fields[TXF_MAX_FIELDS + 1]; // of a program
    pthread_mutex_t lock;
    pthread_cond_t changed;

    // From the server:
    double last_viewed; // when a page last asked for a picture, on the host's clock
    enum { TXF_FREE, TXF_ASKED, TXF_ANSWERED } turn; // one request at a time; its thread awaits the answer
    txf_request request;
    txf_error answer;
    txf_view_settings settings;
    bool settings_are_new;
    int field; // of a program, that the page wants

    // From the solver:
    txf_buffer status, plots;
    txf_volume volume;
    txf_view annotations; // its subtitle, wind and marks
    long requests;        // how many had been applied when the volume was taken
    bool volume_is_new;

    // From the render thread, or from a program's run:
    txf_city city; // complete once there is a picture
    txf_buffer picture;
    long pictures, pictured_requests;
    int pictured_field;
    txf_lens lens;
    double drawing_seconds;
    txf_error render_error;
    bool rendering;

    bool closing; // for all
} txf_shared_state;

txf_shared_state *txf_shared_state_create(const txf_case *c, txf_error *error);
void txf_shared_state_destroy(txf_shared_state *shared);

void txf_shared_state_lock(txf_shared_state *shared);

// Also wakes all that wait.
void txf_shared_state_unlock(txf_shared_state *shared);

// With the lock held. False once the host's clock has passed the deadline, or `closing` is set.
bool txf_shared_state_wait(txf_shared_state *shared, double deadline);

// With the lock held. It takes the bytes over, and frees the earlier ones.
void txf_shared_state_post(txf_buffer *buffer, void *bytes, size_t size);
