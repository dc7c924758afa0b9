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

// The populations that depend on a channel: those that a NaN in it spoils.
static Populations spoiled_by(txf_storage storage, int channel) {
    float channels[POPULATION_CHANNELS] = {0};
    channels[channel] = NAN;
    if (storage == TXF_MOMENTS) return expand(txf_state_decode(storage, channels), false);
    Populations populations;
    memcpy(&populations, channels, sizeof populations);
    return populations;
}

// Whether a link can lead into the subdomain at an offset.
static bool crosses(const int link[3], const int offset[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (offset[axis] && offset[axis] != link[axis]) return false;
    return true;
}

txf_crossing txf_state_crossing(txf_storage storage) {
    int links[POPULATION_CHANNELS][3];
#define NOTE(i, opposite, cx, cy, cz) memcpy(links[i], (int[]){cx, cy, cz}, sizeof links[i])
    EACH_DIRECTION(NOTE);
    txf_crossing crossing = {0};
    for (int channel = 0; channel < txf_state_channels(storage); channel++) {
        Populations spoiled = spoiled_by(storage, channel);
        TXF_EACH_CELL(offset, TXF_NEIGHBOURHOOD) {
            for (int i = 0; i < POPULATION_CHANNELS; i++)
                if (isnan(spoiled.f[i]) && crosses(links[i], offset))
                    crossing.channels[txf_box_index(TXF_NEIGHBOURHOOD, offset)] |= 1U << channel;
        }
    }
    return crossing;
}

int txf_state_face_channels(txf_storage storage) {
    txf_crossing crossing = txf_state_crossing(storage);
    return __builtin_popcount(crossing.channels[txf_box_index(TXF_NEIGHBOURHOOD, (int[]){1, 0, 0})]);
}
