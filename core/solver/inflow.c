#include "core/solver/inflow.h"

// The device is still at work on earlier steps while the host makes the sheet.
static bool write_sheet(txf_inflow *inflow, int64_t number, txf_error *error) {
    const txf_setup *setup = inflow->setup;
    int y = (int)(number % 2);
    txf_box sheet = txf_box_slab(txf_field_layout(inflow->wind)->box, 1, y, y + 1);
    float *next = inflow->sheet;
    TXF_EACH_CELL(cell, sheet) {
        double mean = setup->profile ? setup->profile[txf_min(txf_max(cell[2], 0), setup->cells[2] - 1)] : 0;
        for (int i = 0; i < WIND_CHANNELS; i++) *next++ = i == WIND_MEAN ? (float)mean : 0;
    }
    if (inflow->eddies) txf_eddies_add(inflow->eddies, number * GUST_STEPS, sheet, inflow->sheet);
    inflow->later = number;
    return txf_field_write(inflow->wind, sheet, inflow->sheet, error);
}

// As a rule, the later sheet of one pair stays where it is as the earlier of the next.
static bool write_pair(txf_inflow *inflow, int64_t earlier, txf_error *error) {
    return (inflow->later == earlier || write_sheet(inflow, earlier, error)) &&
           write_sheet(inflow, earlier + 1, error);
}

static void destroy_eddies(void *eddies) { txf_eddies_destroy(eddies); }

bool txf_inflow_create(txf_inflow *inflow, const txf_subdomain *subdomain, txf_registry *registry,
                       txf_error *error) {
    const txf_setup *setup = subdomain->setup;
    int axis = setup->heading[1] != 0;
    txf_box around = txf_box_grow(subdomain->block, 1);
    txf_layout layout = {
        .box = {{around.lo[1 - axis], 0, around.lo[2]}, {around.hi[1 - axis], 2, around.hi[2]}},
        .channels = WIND_CHANNELS,
        .interleaved = true};
    *inflow = (txf_inflow){.setup = setup, .later = -1};
    inflow->sheet = txf_pool_allocate(&registry->pool, txf_box_cells(layout.box) / 2 * WIND_CHANNELS,
                                      sizeof(float), error);
    if (!txf_registry_add(registry, &inflow->wind, (txf_declaration){"wind", .layout = layout}, error))
        return false;
    if (setup->gusts && txf_subdomain_face(subdomain, axis, setup->heading[axis] < 0))
        inflow->eddies = txf_registry_own(registry, txf_eddies_create(setup, error), destroy_eddies, error);
    return !error->status && write_pair(inflow, 0, error);
}

bool txf_inflow_advance(txf_inflow *inflow, int64_t step, Boundaries *faces, txf_error *error) {
    // Sheets do not fall on round steps. The host has then just waited for the device, which would stand
    // idle.
    int64_t time = step + GUST_STEPS / 2, earlier = time / GUST_STEPS;
    faces->earlier = (float)(earlier % 2);
    faces->blend = (float)(time % GUST_STEPS) / GUST_STEPS;
    return !inflow->eddies || inflow->later == earlier + 1 || write_pair(inflow, earlier, error);
}
