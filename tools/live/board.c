#include "tools/live/board.h"

#include <stdlib.h>
#include <time.h>

#include "core/base/host.h"

txf_board *txf_board_create(const txf_case *c, txf_error *error) {
    txf_board *board = txf_allocate(1, sizeof *board, error);
    if (!board) return NULL;
    txf_camera camera = txf_camera_usual(&c->frame);
    *board = (txf_board){.c = c,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .changed = PTHREAD_COND_INITIALIZER,
                         .looked = -INFINITY,
                         .wishes = {960, 600, camera.azimuth, camera.elevation, .zoom = 1,
                                    .sight = c->source_count ? TXF_PLUME : TXF_SLICE_OF_SPEED, .axis = 2,
                                    .share = 0.03, .frames = true}};
    return board;
}

void txf_board_destroy(txf_board *board) {
    if (!board) return;
    free(board->status.bytes);
    free(board->plots.bytes);
    free(board->picture.bytes);
    free(board->volume.points);
    txf_city_free(&board->city);
    free(board);
}

void txf_board_lock(txf_board *board) { pthread_mutex_lock(&board->lock); }

void txf_board_unlock(txf_board *board) {
    pthread_cond_broadcast(&board->changed);
    pthread_mutex_unlock(&board->lock);
}

bool txf_board_wait(txf_board *board, double deadline) {
    if (board->closing || txf_host_seconds() > deadline) return false;
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec++;
    pthread_cond_timedwait(&board->changed, &board->lock, &until);
    return !board->closing;
}

void txf_board_post(txf_notice *notice, void *bytes, size_t size) {
    free(notice->bytes);
    *notice = (txf_notice){bytes, size};
}
