#include "cuda/array.h"

static long long round_up(long long count, int multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

txf_cuda_array txf_cuda_arrange(const txf_layout *layout) {
    // Memory moves in sectors of 32 bytes, and a partly written one must first be read. So rows start on a
    // sector or, where a plane holds one channel, on a cache line of 128 bytes. More padding would separate
    // one row's last ghost cell from the next row's first. A single channel is laid out as interleaved ones
    // are, so that a tile needs only one index for both.
    int line = 128 / (int)txf_format_size(layout->format);
    int alignment = layout->interleaved || layout->channels == 1 ? 2
                    : txf_box_size(layout->box, 0) >= 4 * line   ? line
                                                                 : line / 4;
    txf_box extent = txf_layout_extent(layout);
    int ghost = layout->box.lo[0] - extent.lo[0];
    long long lead = round_up(ghost, alignment) - ghost;
    txf_cuda_array array = {.row = round_up(txf_box_size(extent, 0), alignment)};
    array.slice = array.row * txf_box_size(extent, 1);
    array.elements = round_up(lead + array.slice * txf_box_size(extent, 2), 128);
    array.origin = lead - (extent.lo[0] + extent.lo[1] * array.row + extent.lo[2] * array.slice);
    return array;
}

// Interleaved channels are loaded 16 bytes to an instruction.
txf_packing txf_cuda_pack(const txf_device *device, const txf_layout *layout) {
    int width = !layout->interleaved ? 1 : layout->format == TXF_FLOAT16 ? 8 : 4;
    return txf_packing_make(layout->channels, layout->format, width, true,
                            (double)txf_cuda_arrange(layout).elements);
}
