#include "core/solver/state.h"

#include <assert.h>
#include <string.h>

static_assert(sizeof(Moments) == MOMENT_CHANNELS * sizeof(float), "the members are the channels, in order");

int txf_state_channels(txf_storage storage) {
    return storage == TXF_MOMENTS ? MOMENT_CHANNELS : POPULATION_CHANNELS;
}

txf_layout txf_state_layout(const txf_subdomain *sub) {
    txf_layout layout = txf_subdomain_layout(sub, 1, txf_state_channels(sub->storage));
    layout.format = sub->precision;
    layout.interleaved = sub->storage == TXF_MOMENTS;
    // Rounding errors accumulate only in the conserved moments. The stress relaxes within a few steps.
    layout.dithered = sub->storage == TXF_MOMENTS ? CONSERVED_CHANNELS : POPULATION_CHANNELS;
    return layout;
}

Moments txf_state_decode(txf_storage storage, const float *channels) {
    union {
        Moments moments;
        Populations populations;
    } cell;
    memcpy(&cell, channels, (size_t)txf_state_channels(storage) * sizeof *channels);
    return storage == TXF_MOMENTS ? cell.moments : moments_of(cell.populations);
}

void txf_state_encode(txf_storage storage, Moments moments, bool solid, float *channels) {
    if (storage == TXF_MOMENTS)
        memcpy(channels, &moments, sizeof moments);
    else
        memcpy(channels, expand(moments, solid).f, sizeof(Populations));
}

txf_crossing txf_state_crossing(void) {
    int links[POPULATION_CHANNELS][3], found[3][2] = {0};
#define NOTE(i, opposite, cx, cy, cz) memcpy(links[i], (int[]){cx, cy, cz}, sizeof links[i])
    EACH_DIRECTION(NOTE);
    txf_crossing crossing;
    for (int i = 0; i < POPULATION_CHANNELS; i++)
        for (int axis = 0; axis < 3; axis++) {
            int up = links[i][axis] > 0;
            if (links[i][axis]) crossing.channels[axis][up][found[axis][up]++] = i;
        }
    return crossing;
}
