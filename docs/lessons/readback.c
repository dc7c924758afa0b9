// What it costs to know a field's sum after every step. Usage: readback BACKEND SIDE
#include <stdio.h>
#include <stdlib.h>
#include <texelflow.h>
#include <time.h>

enum { STEPS = 20 };
enum { NEVER, REDUCE, READ, WAYS };

static const char *const NAMES[WAYS] = {"steps alone", "reduced on the device", "read back and added"};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double sum_of(txf_lattice *lattice, int way, float *values, size_t count, txf_error *error) {
    txf_totals totals = {0, 0, 0};
    if (way == REDUCE) txf_lattice_reduce(lattice, "heat", 0, &totals, error);
    if (way == READ && txf_lattice_read(lattice, "heat", values, count, error))
        for (size_t i = 0; i < count; i++) totals.sum += (double)values[i];
    return totals.sum;
}

int main(int argc, char **argv) {
    txf_error error = {TXF_OK, ""};
    int side = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 64, first[3], cells[3];
    txf_context *context = txf_context_open(argc > 1 ? argv[1] : NULL, NULL, &error);
    txf_lattice *lattice = txf_lattice_create(context, side, side, side, &error);
    txf_lattice_add_field(lattice, "heat", 1, 1, NULL, &error);
    txf_lattice_set_parameter(lattice, "rate", 0.125f, &error);
    int step = txf_lattice_add_kernel(lattice, "docs/examples/heat.h", NULL, "heat", &error);

    size_t count = error.status ? 1 : txf_lattice_block(lattice, first, cells);
    float *values = calloc(count, sizeof *values);
    if (!values) return 1;
    for (size_t i = 0; i < count; i++) values[i] = (float)(i % 7);
    txf_lattice_write(lattice, "heat", values, count, &error);

    for (int way = NEVER; way < WAYS; way++) {
        double began = 0, sum = 0;
        for (int i = -2; i < STEPS; i++) { // the first two compile and warm up
            if (i == 0 && txf_context_finish(context, &error)) began = now();
            txf_lattice_run(lattice, step, &error);
            sum = sum_of(lattice, way, values, count, &error);
        }
        // Without this wait, the clock would show only how long it takes to queue the work.
        if (!txf_context_finish(context, &error)) break;
        printf("%-22s %8.3f ms a step", NAMES[way], 1000 * (now() - began) / STEPS);
        if (way != NEVER) printf(", and the sum is %.0f", sum);
        puts("");
    }
    if (error.status) fprintf(stderr, "%s\n", error.message);
    free(values);
    txf_lattice_destroy(lattice);
    txf_context_close(context);
    return (int)error.status;
}
