// The live page's HTTP server. It listens only on the loopback address, and authorises each request.
#pragma once

#include "tools/live/shared_state.h"

typedef struct txf_server txf_server;

// Port 0 takes any that is free. It prints the page's address, which holds a random token.
txf_server *txf_server_start(txf_shared_state *shared, int port, txf_error *error);

// Call once the shared state is closing. Accepts NULL.
void txf_server_stop(txf_server *server);
