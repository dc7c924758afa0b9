#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "core/base/spelling.h"
#include "tools/live/routes.h"
#include "tools/live/server.h"

// The daemon accepts more connections than are kept, since dropped ones take a moment to close.
enum { KEPT_CONNECTIONS = 32, MAX_CONNECTIONS = 256 };
enum { TOKEN = 32, IDLE_SECONDS = 10, CONNECTION_BYTES = 32 << 10 };

// In order of eviction. An authorised client has shown the token, and a waiting one is being answered.
typedef enum client_state { FREE, DROPPED, ANONYMOUS, AUTHORISED, WAITING } client_state;

typedef struct client {
    int socket;
    client_state state;
    unsigned long active; // the server's event count at its last activity
} client;

struct txf_server {
    txf_shared_state *shared;
    struct MHD_Daemon *daemon;
    char token[TOKEN + 1];
    _Atomic int busy;     // requests that have begun and are not yet answered
    pthread_mutex_t lock; // guards the members below
    client clients[MAX_CONNECTIONS];
    unsigned long events;
};

typedef struct upload {
    size_t size;
    char text[TXF_MAX_REQUEST];
} upload;

// ---- Connections. A new one is always accepted, so idle ones cannot lock the user out.

static void evict_idlest(txf_server *server) {
    client *idlest = NULL;
    int count = 0;
    for (client *c = server->clients; c < server->clients + MAX_CONNECTIONS; c++) {
        if (c->state < ANONYMOUS) continue;
        count++;
        if (!idlest || c->state < idlest->state || (c->state == idlest->state && c->active < idlest->active))
            idlest = c;
    }
    if (count < KEPT_CONNECTIONS) return;
    shutdown(idlest->socket, SHUT_RDWR); // the daemon closes it, after it has called note_connection
    idlest->state = DROPPED;
}

static void note_connection(void *context, struct MHD_Connection *conn, void **own,
                            enum MHD_ConnectionNotificationCode event) {
    txf_server *server = context;
    pthread_mutex_lock(&server->lock);
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        evict_idlest(server);
        for (client *c = server->clients; !*own && c < server->clients + MAX_CONNECTIONS; c++) {
            if (c->state != FREE) continue;
            *c = (client){MHD_get_connection_info(conn, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
                          ANONYMOUS, server->events++};
            *own = c;
        }
    } else if (*own) {
        ((client *)*own)->state = FREE;
    }
    pthread_mutex_unlock(&server->lock);
}

static void note_activity(txf_server *server, struct MHD_Connection *conn, client_state state) {
    client *own = MHD_get_connection_info(conn, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    pthread_mutex_lock(&server->lock);
    if (own && own->state != DROPPED) *own = (client){own->socket, state, server->events++};
    pthread_mutex_unlock(&server->lock);
}

// ---- Requests

static const char *header(struct MHD_Connection *conn, const char *name) {
    return MHD_lookup_connection_value(conn, MHD_HEADER_KIND, name);
}

// Against DNS rebinding: a site can point its name here, but cannot forge Host. A tunnel may change the port.
static bool is_local(const char *host) {
    char name[16];
    const char *colon = strrchr(host, ':');
    bool has_port = colon && !colon[1 + strspn(colon + 1, "0123456789")];
    snprintf(name, sizeof name, "%.*s", has_port ? (int)(colon - host) : (int)strlen(host), host);
    return txf_word_index(name, (const char *[]){"127.0.0.1", "localhost", "[::1]", NULL}) >= 0;
}

// Compares in constant time, so that timing does not leak the token.
static bool has_token(const txf_server *server, const char *url) {
    if (strlen(url) < TOKEN + 2 || url[0] != '/' || url[TOKEN + 1] != '/') return false;
    int difference = 0;
    for (int i = 0; i < TOKEN; i++) difference |= url[1 + i] ^ server->token[i];
    return !difference;
}

// The reply that refuses a request, or one with code 0 if it is allowed.
static txf_reply refusal(const txf_server *server, struct MHD_Connection *conn, const char *url,
                         const char *method) {
    const char *host = header(conn, "Host"), *origin = header(conn, "Origin"),
               *type = header(conn, "Content-Type"), *length = header(conn, "Content-Length");
    if (!host || !is_local(host))
        return txf_reply_of_text(MHD_HTTP_FORBIDDEN,
                                 "the host must be localhost; from afar, use an SSH tunnel");
    if (origin && (strncmp(origin, "http://", 7) != 0 || strcmp(origin + 7, host) != 0))
        return txf_reply_of_text(MHD_HTTP_FORBIDDEN, "requests from other pages are refused");
    if (!has_token(server, url))
        return txf_reply_of_text(MHD_HTTP_FORBIDDEN, "open the whole address that texelflow printed");
    if (header(conn, "Transfer-Encoding"))
        return txf_reply_of_text(MHD_HTTP_LENGTH_REQUIRED, "give the body's length");
    if (length && strtoull(length, NULL, 10) > TXF_MAX_REQUEST)
        return txf_reply_of_text(MHD_HTTP_CONTENT_TOO_LARGE, "the body is too long");
    if (strcmp(method, "GET") == 0) return (txf_reply){0};
    if (strcmp(method, "POST") != 0) return txf_reply_of_text(MHD_HTTP_METHOD_NOT_ALLOWED, "use GET or POST");
    return type && strncmp(type, "application/json", 16) == 0
               ? (txf_reply){0}
               : txf_reply_of_text(MHD_HTTP_UNSUPPORTED_MEDIA_TYPE, "send application/json");
}

static void add_number(struct MHD_Response *response, const char *name, long number) {
    char text[32];
    snprintf(text, sizeof text, "%ld", number);
    MHD_add_response_header(response, name, text);
}

static enum MHD_Result respond(struct MHD_Connection *conn, txf_reply reply) {
    struct MHD_Response *response =
        MHD_create_response_from_buffer(reply.body.size, reply.body.bytes, MHD_RESPMEM_MUST_FREE);
    if (!response) return MHD_NO;
    MHD_add_response_header(response, "Content-Type", reply.type);
    MHD_add_response_header(response, "Content-Security-Policy",
                            "default-src 'self'; img-src blob: data:; frame-ancestors 'none'");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "Referrer-Policy", "same-origin");
    MHD_add_response_header(response, "Cache-Control", "no-store");
    if (reply.picture) {
        add_number(response, "X-Picture", reply.picture);
        add_number(response, "X-Requests", reply.requests);
    }
    enum MHD_Result result = MHD_queue_response(conn, reply.code, response);
    MHD_destroy_response(response);
    return result;
}

// Called once for the headers, then for each piece of the body, and then once more.
static enum MHD_Result handle(void *context, struct MHD_Connection *conn, const char *url, const char *method,
                              const char *version, const char *piece, size_t *size, void **state) {
    txf_server *server = context;
    upload *body = *state;
    if (!body) {
        txf_reply refused = refusal(server, conn, url, method);
        if (refused.code) return respond(conn, refused);
        note_activity(server, conn, AUTHORISED);
        *state = calloc(1, sizeof *body);
        server->busy += *state != NULL;
        return *state ? MHD_YES : MHD_NO;
    }
    if (*size > sizeof body->text - body->size) return MHD_NO;
    if (*size) {
        memcpy(body->text + body->size, piece, *size);
        body->size += *size;
        *size = 0;
        return MHD_YES;
    }
    note_activity(server, conn, WAITING);
    const char *after = MHD_lookup_connection_value(conn, MHD_GET_ARGUMENT_KIND, "after");
    return respond(conn,
                   txf_route(server->shared, url + TOKEN + 2, strcmp(method, "POST") == 0 ? body->text : NULL,
                             body->size, after ? labs((int)strtol(after, NULL, 10)) : 0));
}

static void end_request(void *context, struct MHD_Connection *conn, void **state,
                        enum MHD_RequestTerminationCode why) {
    txf_server *server = context;
    if (*state) note_activity(server, conn, AUTHORISED);
    server->busy -= *state != NULL;
    free(*state);
}

txf_server *txf_server_start(txf_shared_state *shared, int port, txf_error *error) {
    txf_server *server = txf_allocate(1, sizeof *server, error);
    if (!server) return NULL;
    server->shared = shared;
    pthread_mutex_init(&server->lock, NULL);
    unsigned char secret[TOKEN / 2];
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    if (getentropy(secret, sizeof secret) == 0) {
        for (size_t i = 0; i < sizeof secret; i++) sprintf(server->token + 2 * i, "%02x", secret[i]);
        // clang-format off
        server->daemon = MHD_start_daemon(
            MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD, (uint16_t)port, NULL, NULL, handle, server,
            MHD_OPTION_SOCK_ADDR, &address,
            MHD_OPTION_NOTIFY_COMPLETED, end_request, server,
            MHD_OPTION_NOTIFY_CONNECTION, note_connection, server,
            MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS,
            MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
            MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES,
            MHD_OPTION_END);
        // clang-format on
    }
    if (server->daemon) {
        printf("Live      http://127.0.0.1:%d/%s/\n",
               MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port, server->token);
        return server;
    }
    txf_error_set(error, TXF_BAD_INPUT, "--serve: cannot listen on port %d: %s; give another with --port",
                  port, strerror(errno));
    free(server);
    return NULL;
}

// Waits briefly, so that the page that asked to stop gets its reply.
void txf_server_stop(txf_server *server) {
    if (!server) return;
    for (int waited = 0; server->busy && waited < 50; waited++) usleep(10000);
    MHD_stop_daemon(server->daemon);
    free(server);
}
