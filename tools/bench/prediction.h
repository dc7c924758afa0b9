// A model of a step on clusters that are not at hand, from costs that were measured on one device.
#pragma once

// Seconds for each cell of a block, and for each cell that lies at a cut.
typedef struct txf_costs {
    double compute;
    double gather, readback, upload;
    double bytes; // that a cell at a cut sends
} txf_costs;

// For a cube of that side on each device.
void txf_prediction_show(const txf_costs *costs, int side);
