#include "cluster/staging.h"

// Memory is contiguous along the earlier axes, so take the first that is not much shorter than the longest.
static int axis_along_rows(txf_box box) {
    int longest = txf_max(txf_box_size(box, 0), txf_max(txf_box_size(box, 1), txf_box_size(box, 2))),
        axis = 0;
    while (4 * txf_box_size(box, axis) < longest) axis++;
    return axis;
}

int txf_staging_width(const txf_message_list *list) {
    int width = 1;
    for (const txf_message *m = list->messages; m < list->messages + list->count; m++)
        width = txf_max(width, txf_box_size(m->cells, axis_along_rows(m->cells)));
    return 2 * txf_divide_up(width, 2);
}

static void set_entry(int *table, int place, int value) { table[place / 4] += value << 5 * (place % 4); }

static txf_packet packet_of(const txf_message *m, int direction, int channels, int first_row) {
    uint32_t carried = m->channels & ((1U << channels) - 1);
    int slots = __builtin_popcount(carried), table[TXF_MAX_CHANNELS / 4] = {0};
    for (int channel = 0, slot = 0; channel < channels; channel++) {
        bool travels = carried >> channel & 1;
        if (direction == TXF_RECEIVED) set_entry(table, channel, travels ? slot : slots);
        if (direction == TXF_SENT && travels) set_entry(table, slot, channel);
        slot += travels;
    }
    int along = axis_along_rows(m->cells), rows = txf_box_size(m->cells, (along + 1) % 3),
        layers = txf_box_size(m->cells, (along + 2) % 3);
    txf_packet packet = {m->rank, m->cells, first_row, slots * layers * rows,
                         .width = txf_box_size(m->cells, along)};
    packet.message = (Message){.along = (float)along,
                               .x = (float)m->cells.lo[0],
                               .y = (float)m->cells.lo[1],
                               .z = (float)m->cells.lo[2],
                               .rows = (float)rows,
                               .layers = (float)layers,
                               .first_row = (float)first_row,
                               .slots = (float)slots,
                               .t0 = (float)table[0],
                               .t1 = (float)table[1],
                               .t2 = (float)table[2],
                               .t3 = (float)table[3],
                               .t4 = (float)table[4]};
    return packet;
}

txf_staging txf_staging_plan(const txf_message_list *list, int direction, int ranks, int width,
                             txf_format format, txf_pool *pool, txf_error *error) {
    txf_staging staging = {.packets =
                               txf_pool_allocate(pool, (size_t)list->count, sizeof(txf_packet), error)};
    int rows = 0, channels = txf_field_layout(*list->slot)->channels;
    for (int rank = 0; staging.packets && rank < ranks; rank++)
        for (const txf_message *m = list->messages; m < list->messages + list->count; m++) {
            if (m->rank != rank) continue;
            staging.packets[staging.count] = packet_of(m, direction, channels, rows);
            rows += staging.packets[staging.count++].rows;
        }
    staging.layout =
        (txf_layout){.box = txf_box_of_size(width, STAGE_ROWS, txf_max(txf_divide_up(rows, STAGE_ROWS), 1)),
                     .channels = 1,
                     .format = format};
    return staging;
}

// The end of a slice, some whole slices, and the start of another.
txf_region txf_packet_region(const txf_packet *packet) {
    txf_region region = {0};
    for (int row = packet->first_row, end = row + packet->rows; row < end;) {
        int y = row % STAGE_ROWS, z = row / STAGE_ROWS, rows = txf_min(STAGE_ROWS - y, end - row);
        int slices = rows == STAGE_ROWS ? (end - row) / STAGE_ROWS : 1;
        region.boxes[region.count++] = (txf_box){{0, y, z}, {packet->width, y + rows, z + slices}};
        row += rows * slices;
    }
    return region;
}
