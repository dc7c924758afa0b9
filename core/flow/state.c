#include "core/flow/state.h"

#include <assert.h>
#include <string.h>

static_assert(sizeof(Moments) == MOMENT_CHANNELS * sizeof(float), "the members are the channels, in order");

txf_layout txf_state_layout(const txf_site *site) {
    bool moments = site->storage == TXF_MOMENTS;
    return (txf_layout){.box = site->block,
                        .ghost = 1,
                        .channels = moments ? MOMENT_CHANNELS : POPULATION_CHANNELS,
                        .interleaved = moments};
}

Moments txf_state_decode(txf_storage storage, const float *channels) {
    if (storage == TXF_MOMENTS) {
        Moments moments;
        memcpy(&moments, channels, sizeof moments);
        return moments;
    }
    Populations populations;
    memcpy(&populations, channels, sizeof populations);
    return moments_of(populations);
}

void txf_state_encode(txf_storage storage, Moments moments, bool solid, float *channels) {
    if (storage == TXF_MOMENTS) {
        memcpy(channels, &moments, sizeof moments);
        return;
    }
    Populations populations = expand(moments, solid);
    memcpy(channels, &populations, sizeof populations);
}
