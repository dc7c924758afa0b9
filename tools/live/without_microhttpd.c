// The server of a build without libmicrohttpd.
#include "tools/live/server.h"

txf_server *txf_server_start(txf_shared_state *shared, int port, txf_error *error) {
    txf_error_set(error, TXF_BAD_INPUT, "--serve: this build has no libmicrohttpd");
    return NULL;
}

void txf_server_stop(txf_server *server) {}
