// Times three examples on the cuda back end beside the same kernels in by_hand.cu, and checks that they
// agree. Run it from the root of the checkout, on a GPU with 3 GB.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/device/choose.h"
#include "core/program/lattice.h"
#include "core/simulation/timing.h"
#include "cuda/context.h"
#include "tools/library/backends.h"

typedef struct example {
    const char *name, *file, *reads, *writes, *parameter;
    float value;
    int cells[3], channels[2], ghost; // the channels are those read and those written
    unsigned grid[3], block[2];       // of the kernel by hand
    bool has_planes; // that has a plane for each channel; else its cells have `channels[0]` floats
} example;

static const example EXAMPLES[] = {
    {"heat",
     "heat.h",
     "heat",
     "heat",
     "rate",
     0.125F,
     {512, 512, 512},
     {1, 1},
     1,
     {8, 128, 64},
     {64, 4},
     false},
    {"filter",
     "filter.h",
     "photo",
     "sharp",
     "amount",
     1.5F,
     {8192, 8192, 1},
     {3, 3},
     2,
     {256, 256, 3},
     {32, 8},
     true},
    {"nbody",
     "nbody_kick.h",
     "star",
     "velocity",
     "softening",
     0.1F,
     {65536, 1, 1},
     {4, 3},
     0,
     {256, 1, 1},
     {256, 1},
     false},
};

typedef struct race {
    const example *e;
    size_t cells;
    txf_lattice *lattice;
    const txf_cu *cu;
    void *module, *function;
    uint64_t from, to;
} race;

static bool step_ours(void *self, txf_error *error) {
    return txf_lattice_run(((race *)self)->lattice, 0, error);
}

static bool step_by_hand(void *self, txf_error *error) {
    race *r = self;
    const unsigned *grid = r->e->grid, *block = r->e->block;
    void *arguments[] = {&r->from, &r->to, (void *)&r->e->value};
    int result = r->cu->LaunchKernel(r->function, grid[0], grid[1], grid[2], block[0], block[1], 1, 0, NULL,
                                     arguments, NULL);
    return txf_cu_check(r->cu, result, "launch a kernel", error);
}

static size_t place_by_hand(const race *r, size_t cell, int channel) {
    return r->e->has_planes ? (size_t)channel * r->cells + cell
                            : cell * (size_t)r->e->channels[0] + (size_t)channel;
}

static void set_up_ours(race *r, const float *values, txf_error *error) {
    const example *e = r->e;
    txf_border nearest = {TXF_BORDER_NEAREST, 0},
               faces[] = {nearest, nearest, nearest, nearest, nearest, nearest};
    txf_lattice_add_field(r->lattice, e->reads, e->channels[0], e->ghost, e->has_planes ? faces : NULL,
                          error);
    if (strcmp(e->writes, e->reads) != 0)
        txf_lattice_add_field(r->lattice, e->writes, e->channels[1], 0, NULL, error);
    txf_lattice_write(r->lattice, e->reads, values, r->cells * (size_t)e->channels[0], error);
    txf_lattice_set_parameter(r->lattice, e->parameter, e->value, error);
    txf_lattice_set_parameter(r->lattice, "dt", 1, error);
    txf_lattice_add_kernel(r->lattice, txf_path_join("docs/examples", e->file).text, NULL, e->writes, error);
}

static void set_up_by_hand(race *r, const txf_cuda *cuda, const float *values, size_t bytes,
                           txf_error *error) {
    char *file = txf_file_read("tests/benchmarks/by_hand.cu", &(size_t){0}, error), *text = NULL;
    if (!file || asprintf(&text, "#define SIDE %d\n%s", r->e->cells[0], file) < 0) text = NULL;
    char *code = text ? txf_nvrtc_compile(&cuda->nvrtc, "by_hand.cu", &(txf_source){.text = text},
                                          cuda->capability, error)
                      : NULL;
    const txf_cu *cu = r->cu;
    if (code)
        txf_cu_check(cu,
                     cu->ModuleLoadData(&r->module, code) ||
                         cu->ModuleGetFunction(&r->function, r->module, r->e->name) ||
                         cu->MemAlloc_v2(&r->from, bytes) || cu->MemAlloc_v2(&r->to, bytes) ||
                         cu->MemcpyAsync(r->from, (uintptr_t)values, bytes, NULL),
                     "set up the kernel by hand", error);
    free(code);
    free(text);
    free(file);
}

// Returns the largest difference after one step from random values, as a share of the largest result.
static double start(race *r, const txf_cuda *cuda, float *ours, float *theirs, txf_error *error) {
    const int *channels = r->e->channels;
    size_t bytes = r->cells * (size_t)channels[0] * sizeof(float);
    uint64_t seed = 1;
    for (size_t cell = 0, i = 0; cell < r->cells; cell++)
        for (int c = 0; c < channels[0]; c++)
            theirs[place_by_hand(r, cell, c)] = ours[i++] = (float)txf_random(&seed);
    set_up_ours(r, ours, error);
    set_up_by_hand(r, cuda, theirs, bytes, error);
    if (!step_ours(r, error) || !step_by_hand(r, error)) return NAN;
    r->cu->MemcpyAsync((uintptr_t)theirs, r->to, bytes, NULL);
    r->cu->CtxSynchronize();
    txf_lattice_read(r->lattice, r->e->writes, ours, r->cells * (size_t)channels[1], error);
    double gap = 0, largest = 0;
    for (size_t cell = 0, i = 0; cell < r->cells; cell++)
        for (int c = 0; c < channels[1]; c++, i++) {
            double own = fabs((double)(ours[i] - theirs[place_by_hand(r, cell, c)]));
            gap = isnan(own) ? (double)INFINITY : fmax(gap, own);
            largest = fmax(largest, fabsf(ours[i]));
        }
    return gap / largest;
}

static void run(const example *e, txf_device *device, txf_error *error) {
    race r = {e, txf_box_cells(txf_box_of_size(e->cells[0], e->cells[1], e->cells[2])),
              txf_lattice_make(device, &txf_single_rank, e->cells, error), .cu = txf_cuda_enter(device)};
    float *ours = txf_allocate(r.cells, (size_t)e->channels[0] * sizeof(float), error),
          *theirs = txf_allocate(r.cells, (size_t)e->channels[0] * sizeof(float), error);
    double difference = ours && theirs ? start(&r, device->state, ours, theirs, error) : (double)NAN;
    if (!(difference < 1e-4))
        txf_error_set(error, TXF_FAILED, "%s: the results differ by %g", e->name, difference);
    double by_hand =
               txf_job_time(&(txf_job){step_by_hand, &r, device, .together = &txf_single_rank}, error).median,
           own =
               txf_job_time(&(txf_job){step_ours, &r, device, &txf_single_rank, .warm = true}, error).median;
    if (!error->status)
        printf("%-8s%.4f ms by hand, and %.4f ms on cuda: %.0f%% of its speed. They differ by %.1e.\n",
               e->name, 1e3 * by_hand, 1e3 * own, 100 * by_hand / own, difference);
    r.cu->MemFree_v2(r.from);
    r.cu->MemFree_v2(r.to);
    if (r.module) r.cu->ModuleUnload(r.module);
    txf_lattice_destroy(r.lattice);
    free(ours);
    free(theirs);
}

int main(void) {
    txf_error error = {0};
    txf_device *device = txf_device_choose(txf_backends, "cuda", NULL, 0, &error);
    for (int i = 0; i < TXF_COUNT(EXAMPLES) && !error.status; i++) run(&EXAMPLES[i], device, &error);
    if (error.status) fprintf(stderr, "by_hand: %s\n", error.message);
    txf_device_close(device);
    return (int)error.status;
}
