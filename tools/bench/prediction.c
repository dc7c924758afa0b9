#include "tools/bench/prediction.h"

#include <math.h>
#include <stdio.h>

#include "core/parallel/partition.h"

// Typical MPI latency and bandwidth of each network, with one link for each device.
typedef struct network {
    const char *name;
    double latency, bandwidth; // s, and bytes a second each way
} network;

static const network NETWORKS[] = {{"Gigabit Ethernet", 50e-6, 117e6}, {"InfiniBand, 100 Gb/s", 2e-6, 12e9}};

// Subdomains along each axis: the Times Square run of Fan et al., and a large cube.
static const int LATTICES[][3] = {{6, 5, 1}, {10, 10, 10}};

// The outer shell is computed and packed first. The interior then overlaps the readback and the network
// transfers of the halo exchange, and the upload waits for both.
static double step_seconds(const txf_costs *costs, const network *net, const txf_partition *grid,
                           const txf_domain *domain, int rank) {
    txf_box block = txf_partition_block(grid, domain, rank);
    double cells = (double)txf_box_cells(block), contact = 0;
    for (int axis = 0; axis < 3; axis++) contact += txf_partition_halo_area(grid, domain, block, axis);
    double shell = fmin(contact, cells),
           transfer = contact * (costs->readback + costs->bytes / net->bandwidth) + net->latency;
    return shell * costs->compute + contact * costs->gather +
           fmax((cells - shell) * costs->compute, transfer) + contact * costs->upload;
}

void txf_prediction_show(const txf_costs *costs, int side) {
    printf("\nPrediction, not a measurement: %d x %d x %d cells a device, from one rank's times in turn "
           "above.\n",
           side, side, side);
    puts("Devices  Blocks     Network               Latency      Bandwidth       Step        MLUPS "
         "Efficiency");
    for (int i = 0; i < TXF_COUNT(LATTICES); i++) {
        const int *cubes = LATTICES[i];
        int devices = cubes[0] * cubes[1] * cubes[2];
        txf_domain domain = {.box = txf_box_of_size(side * cubes[0], side * cubes[1], side * cubes[2])};
        txf_partition grid = txf_partition_choose(&domain, devices, NULL);
        char blocks[48];
        snprintf(blocks, sizeof blocks, "%dx%dx%d", grid.blocks[0], grid.blocks[1], grid.blocks[2]);
        for (const network *net = NETWORKS; net < NETWORKS + TXF_COUNT(NETWORKS); net++) {
            double slowest = 0, cells = (double)txf_box_cells(domain.box);
            for (int rank = 0; rank < txf_partition_size(&grid); rank++)
                slowest = fmax(slowest, step_seconds(costs, net, &grid, &domain, rank));
            printf("%7d  %-10s %-21s %4.0f us %9.0f MB/s %10.3f %12.0f %9.0f%%\n", devices, blocks, net->name,
                   1e6 * net->latency, net->bandwidth / 1e6, 1e3 * slowest, cells / slowest / 1e6,
                   100 * cells / devices * costs->compute / slowest);
        }
    }
}
