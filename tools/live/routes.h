// The live page's HTTP routes, for requests that the server has authorised. docs/viewing.md lists them.
#pragma once

#include "tools/live/shared_state.h"

typedef struct txf_reply {
    unsigned code;
    const char *type;
    txf_buffer body;        // the caller frees it
    long picture, requests; // of a picture: its number, and how many requests had been applied
} txf_reply;

txf_reply txf_reply_of_text(unsigned code, const char *text);

// `body` is NULL for GET, and else that of a POST. It may wait for the solver or the render thread.
txf_reply txf_route(txf_shared_state *shared, const char *route, const char *body, size_t size, long after);
