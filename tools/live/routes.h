// What the live page can ask for, once the server has let the request in. docs/viewing.md lists the routes.
#pragma once

#include "tools/live/shared_state.h"

typedef struct txf_reply {
    unsigned code;
    const char *type;
    txf_buffer body;        // the caller frees it
    long picture, requests; // of a picture: its number, and that of the requests which it shows
} txf_reply;

txf_reply txf_reply_of_text(unsigned code, const char *text);

// `body` is NULL for GET, and else that of a POST. It may wait for the solver or the painter.
txf_reply txf_route(txf_shared_state *board, const char *route, const char *body, size_t size, long after);
