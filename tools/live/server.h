// The live page's HTTP server. It listens on the loopback address alone, and decides which requests to let
// in.
#pragma once

#include "tools/live/shared_state.h"

typedef struct txf_server txf_server;

// Port 0 takes any that is free. It prints the page's address, which holds a random token.
txf_server *txf_server_start(txf_shared_state *board, int port, txf_error *error);

// The board is closing. Accepts NULL.
void txf_server_stop(txf_server *server);
