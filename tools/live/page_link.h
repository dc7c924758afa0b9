// A run's end of its live page, for cases and programs alike. Rank 0 has the server, and all ranks do what
// the page asks at the same step.
#pragma once

#include <jansson.h>

#include "core/simulation/run.h"
#include "tools/live/server.h"

// Set the first two members, and zero the rest.
typedef struct txf_page_link {
    const txf_communicator *ranks;
    const txf_device *device;

    long requests, shown_requests;
    int64_t shown_step;

    // Only on rank 0:
    txf_shared_state *shared;
    txf_server *server;
    double shown, picture_seconds; // when the last picture was taken, and what that cost the run
    double timed, timed_updates, mlups;
} txf_page_link;

// It takes over the shared state, which only rank 0 has. `updates` are the cell updates so far.
bool txf_page_link_open(txf_page_link *link, txf_shared_state *shared, int port, double updates,
                        txf_error *error);

// Stops the server. The caller then destroys the shared state.
void txf_page_link_close(txf_page_link *link);

// What rank 0 broadcasts about the page.
typedef struct txf_page_state {
    bool has_request, picture_is_due;
    int field; // of a program, that the page shows
    txf_request request;
    txf_error answer;
} txf_page_state;

// Takes the page's next request, if it has one, and carries it out if it pauses, steps or stops the run.
bool txf_page_link_receive(txf_page_link *link, int64_t step, txf_run_control *control, txf_page_state *state,
                           txf_error *error);

// On rank 0, posts the status with further keys, which it takes over, and answers the request.
void txf_page_link_answer(txf_page_link *link, const char *path, int64_t step, double updates,
                          const txf_run_control *control, const txf_page_state *state, json_t *keys);

// Records a picture that was begun then, on the host's clock.
void txf_page_link_note_picture(txf_page_link *link, int64_t step, double began);
