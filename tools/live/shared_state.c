#include "tools/live/shared_state.h"

#include <stdlib.h>
#include <time.h>

#include "core/base/host.h"

txf_shared_state *txf_shared_state_create(const txf_case *c, txf_error *error) {
    txf_shared_state *shared = txf_allocate(1, sizeof *shared, error);
    if (!shared) return NULL;
    *shared = (txf_shared_state){.c = c,
                                 .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .changed = PTHREAD_COND_INITIALIZER,
                                 .last_viewed = -INFINITY};
    if (!c) return shared;
    txf_camera camera = txf_camera_default(&c->frame);
    shared->settings = (txf_view_settings){960,
                                           600,
                                           camera.azimuth,
                                           camera.elevation,
                                           .zoom = 1,
                                           .mode = c->source_count ? TXF_PLUME : TXF_SLICE_OF_SPEED,
                                           .axis = 2,
                                           .position = 0.03,
                                           .fit = true};
    return shared;
}

void txf_shared_state_destroy(txf_shared_state *shared) {
    if (!shared) return;
    free(shared->status.bytes);
    free(shared->plots.bytes);
    free(shared->picture.bytes);
    free(shared->volume.points);
    txf_city_free(&shared->city);
    free(shared);
}

void txf_shared_state_lock(txf_shared_state *shared) { pthread_mutex_lock(&shared->lock); }

void txf_shared_state_unlock(txf_shared_state *shared) {
    pthread_cond_broadcast(&shared->changed);
    pthread_mutex_unlock(&shared->lock);
}

bool txf_shared_state_wait(txf_shared_state *shared, double deadline) {
    if (shared->closing || txf_host_seconds() > deadline) return false;
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec++;
    pthread_cond_timedwait(&shared->changed, &shared->lock, &until);
    return !shared->closing;
}

void txf_shared_state_post(txf_buffer *buffer, void *bytes, size_t size) {
    free(buffer->bytes);
    *buffer = (txf_buffer){bytes, size};
}
