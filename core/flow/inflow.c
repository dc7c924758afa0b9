#include "core/flow/inflow.h"

#include <stdlib.h>
#include <string.h>

#include "core/kernels/host.h"

static txf_box sheet_at(const txf_inflow *inflow, int y) {
    return txf_box_slab(txf_field_layout(inflow->wind)->box, 1, y, y + 1);
}

static void make_sheet(txf_inflow *inflow, int64_t number) {
    const txf_setup *setup = inflow->setup;
    txf_box sheet = sheet_at(inflow, 0);
    float *next = inflow->sheet;
    TXF_EACH_CELL(cell, sheet) {
        double mean = setup->profile ? setup->profile[txf_min(txf_max(cell[2], 0), setup->cells[2] - 1)] : 0;
        for (int i = 0; i < WIND_CHANNELS; i++) *next++ = i == WIND_MEAN ? (float)mean : 0;
    }
    if (inflow->eddies) txf_eddies_add(inflow->eddies, number * GUST_STEPS, sheet, inflow->sheet);
    inflow->later = number;
}

// The host's sheet is the later one, and so the earlier of the next pair.
static bool write_pair(txf_inflow *inflow, int64_t earlier, txf_error *error) {
    if (inflow->later != earlier) make_sheet(inflow, earlier);
    size_t floats = txf_box_cells(sheet_at(inflow, 0)) * WIND_CHANNELS;
    float *kept = memcpy(inflow->sheet + floats, inflow->sheet, floats * sizeof *kept);
    make_sheet(inflow, earlier + 1); // before a write waits for the device, so that both work at once
    return txf_field_write(inflow->wind, sheet_at(inflow, 0), kept, error) &&
           txf_field_write(inflow->wind, sheet_at(inflow, 1), inflow->sheet, error);
}

bool txf_inflow_create(txf_inflow *inflow, const txf_site *site, txf_error *error) {
    const txf_setup *setup = site->setup;
    int axis = setup->heading[1] != 0;
    txf_box around = txf_box_grow(site->block, 1);
    txf_layout layout = {
        .box = {{around.lo[1 - axis], 0, around.lo[2]}, {around.hi[1 - axis], 2, around.hi[2]}},
        .channels = WIND_CHANNELS,
        .interleaved = true};
    *inflow =
        (txf_inflow){.setup = setup,
                     .wind = txf_field_named(txf_field_create(site->device, &layout, error), "wind"),
                     .sheet = txf_allocate(txf_box_cells(layout.box) * WIND_CHANNELS, sizeof(float), error),
                     .later = -1};
    if (setup->gusts && txf_site_face(site, axis, setup->heading[axis] < 0))
        inflow->eddies = txf_eddies_create(setup, error);
    return inflow->wind && inflow->sheet && !error->status && write_pair(inflow, 0, error);
}

void txf_inflow_destroy(txf_inflow *inflow) {
    txf_eddies_destroy(inflow->eddies);
    txf_field_destroy(inflow->wind);
    free(inflow->sheet);
}

bool txf_inflow_reach(txf_inflow *inflow, int64_t step, float *blend, txf_error *error) {
    // Sheets do not fall on round steps. The host has then just waited for the device, which would stand
    // idle.
    int64_t time = step + GUST_STEPS / 2, earlier = time / GUST_STEPS;
    *blend = (float)(time % GUST_STEPS) / GUST_STEPS;
    return !inflow->eddies || inflow->later == earlier + 1 || write_pair(inflow, earlier, error);
}
