#include "core/solver/inflow.h"

// The host computes the plane while the device is still working on earlier steps.
static bool write_plane(txf_inflow *inflow, int64_t number, txf_error *error) {
    const txf_setup *setup = inflow->setup;
    int y = (int)(number % 2);
    txf_box plane = txf_box_slab(txf_field_layout(inflow->wind)->box, 1, y, y + 1);
    float *next = inflow->plane;
    TXF_EACH_CELL(cell, plane) {
        double mean = setup->profile ? setup->profile[txf_min(txf_max(cell[2], 0), setup->cells[2] - 1)] : 0;
        for (int i = 0; i < WIND_CHANNELS; i++) *next++ = i == WIND_MEAN ? (float)mean : 0;
    }
    if (inflow->eddies) txf_eddies_add(inflow->eddies, number * GUST_STEPS, plane, inflow->plane);
    inflow->later = number;
    return txf_field_write(inflow->wind, plane, inflow->plane, error);
}

// Usually the later plane of one pair stays in place as the earlier of the next.
static bool write_pair(txf_inflow *inflow, int64_t earlier, txf_error *error) {
    return (inflow->later == earlier || write_plane(inflow, earlier, error)) &&
           write_plane(inflow, earlier + 1, error);
}

static void destroy_eddies(void *eddies) { txf_eddies_destroy(eddies); }

bool txf_inflow_create(txf_inflow *inflow, const txf_subdomain *sub, txf_registry *registry,
                       txf_error *error) {
    const txf_setup *setup = sub->setup;
    int axis = setup->heading[1] != 0;
    txf_box around = txf_box_grow(sub->block, 1);
    txf_box box = {{around.lo[1 - axis], 0, around.lo[2]}, {around.hi[1 - axis], 2, around.hi[2]}};
    txf_layout layout = {.box = box, .channels = WIND_CHANNELS, .interleaved = true};
    *inflow = (txf_inflow){.setup = setup, .later = -1};
    inflow->plane =
        txf_pool_allocate(&registry->pool, txf_box_cells(box) / 2 * WIND_CHANNELS, sizeof(float), error);
    if (!txf_registry_add(registry, &inflow->wind, (txf_declaration){"wind", .layout = layout}, error))
        return false;
    int side = setup->heading[axis] < 0, depth = setup->coarser ? TXF_RIM : 1,
        first = side ? setup->cells[axis] - depth : 0;
    inflow->upwind = txf_box_intersect(sub->block, txf_box_slab(sub->block, axis, first, first + depth));
    if (setup->gusts && txf_box_cells(inflow->upwind))
        inflow->eddies = txf_registry_own(registry, txf_eddies_create(setup, error), destroy_eddies, error);
    return !error->status && write_pair(inflow, 0, error);
}

bool txf_inflow_advance(txf_inflow *inflow, int64_t step, Boundaries *bc, txf_error *error) {
    // Planes fall between round steps. On those the host has just synchronised, and the device would idle.
    int64_t time = step + GUST_STEPS / 2, earlier = time / GUST_STEPS;
    bc->along_x = inflow->setup->heading[1] == 0 ? 1.0F : 0.0F;
    bc->earlier = (float)(earlier % 2);
    bc->blend = (float)(time % GUST_STEPS) / GUST_STEPS;
    return !inflow->eddies || inflow->later == earlier + 1 || write_pair(inflow, earlier, error);
}
