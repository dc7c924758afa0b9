#include "tools/live/shared_state.h"

#include <stdlib.h>
#include <time.h>

#include "core/base/host.h"

txf_shared_state *txf_shared_state_create(const txf_case *c, txf_error *error) {
    txf_shared_state *board = txf_allocate(1, sizeof *board, error);
    if (!board) return NULL;
    txf_camera camera = txf_camera_usual(&c->frame);
    *board = (txf_shared_state){.c = c,
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .changed = PTHREAD_COND_INITIALIZER,
                                .looked = -INFINITY,
                                .wishes = {960, 600, camera.azimuth, camera.elevation, .zoom = 1,
                                           .sight = c->source_count ? TXF_PLUME : TXF_SLICE_OF_SPEED,
                                           .axis = 2, .share = 0.03, .frames = true}};
    return board;
}

void txf_shared_state_destroy(txf_shared_state *board) {
    if (!board) return;
    free(board->status.bytes);
    free(board->plots.bytes);
    free(board->picture.bytes);
    free(board->volume.points);
    txf_city_free(&board->city);
    free(board);
}

void txf_shared_state_lock(txf_shared_state *board) { pthread_mutex_lock(&board->lock); }

void txf_shared_state_unlock(txf_shared_state *board) {
    pthread_cond_broadcast(&board->changed);
    pthread_mutex_unlock(&board->lock);
}

bool txf_shared_state_wait(txf_shared_state *board, double deadline) {
    if (board->closing || txf_host_seconds() > deadline) return false;
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec++;
    pthread_cond_timedwait(&board->changed, &board->lock, &until);
    return !board->closing;
}

void txf_shared_state_post(txf_buffer *notice, void *bytes, size_t size) {
    free(notice->bytes);
    *notice = (txf_buffer){bytes, size};
}
