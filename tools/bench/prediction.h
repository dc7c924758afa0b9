// A performance model of one step on clusters that are not at hand, from costs measured on one device.
#pragma once

// Seconds a cell: to compute it, and to exchange it if it lies at a subdomain boundary.
typedef struct txf_costs {
    double compute;
    double gather, readback, upload;
    double bytes; // that such a cell sends
} txf_costs;

// For a cube of that side on each device.
void txf_prediction_show(const txf_costs *costs, int side);
