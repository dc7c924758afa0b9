#include "cuda/array.h"

static long long round_up(long long count, int multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

txf_cuda_array txf_cuda_arrange(const txf_layout *layout) {
    // Memory moves in sectors of 32 bytes, and one that is partly written must first be read. So rows start
    // on a sector, and have no more padding than that takes: it would part one row's last ghost from the next
    // one's first. A single channel is arranged as interleaved ones are, so that a tile needs only one index
    // for both.
    int alignment = layout->interleaved || layout->channels == 1 ? 2 : 8;
    txf_box extent = txf_layout_extent(layout);
    long long lead = round_up(layout->ghost, alignment) - layout->ghost;
    txf_cuda_array array = {.row = round_up(txf_box_size(extent, 0), alignment)};
    array.slice = array.row * txf_box_size(extent, 1);
    array.elements = round_up(lead + array.slice * txf_box_size(extent, 2), 32);
    array.origin = lead - (extent.lo[0] + extent.lo[1] * array.row + extent.lo[2] * array.slice);
    return array;
}

// Interleaved channels are loaded four to an instruction.
txf_packing txf_cuda_pack(const txf_device *device, const txf_layout *layout) {
    return txf_packing_make(layout->channels, layout->format, layout->interleaved ? 4 : 1, true,
                            (double)txf_cuda_arrange(layout).elements);
}
