#include "cuda/source.h"

#include <limits.h>
#include <stdlib.h>

#include "core/device/bricks.h"
#include "cuda/array.h"

static void write_array(FILE *out, const txf_operand *operand) {
    const txf_packing *packing = &operand->packing;
    txf_cuda_array array = txf_cuda_arrange(&operand->layout);
    bool small =
        array.elements + llabs(array.origin) < INT_MAX; // then 32 bits, which are faster, hold any index
    fprintf(out, "Array<%s, %d, %d, %d, %s, %lld, %lld, %lld, %lld>",
            packing->format == TXF_UINT8 ? "unsigned char" : "float", packing->planes, packing->width[0],
            packing->width[packing->planes - 1], small ? "int" : "long long", array.origin, array.row,
            array.slice, array.elements);
}

static bool write_kernel(txf_source *source, const txf_kernel *kernel, txf_error *error) {
    FILE *out = source->out;
    fprintf(out, "#define CHANNELS %d\n#define BRICK_THREADS %d\n", kernel->output.layout.channels,
            TXF_BRICK_THREADS);
    if (kernel->tile)
        fprintf(out, "#define TILE_LANES %d\n#define TILE_ROWS %d\n", TXF_TILE_LANES, TXF_CUDA_TILE_ROWS);
    if (!txf_source_add_file(source, "cuda/prelude.cuh", error)) return false;
    for (int i = 0; i < kernel->input_count; i++) {
        fprintf(out, "using INPUT_%d = Input<%d, ", i, i);
        write_array(out, &kernel->inputs[i]);
        fputs(">;\n", out);
    }
    fputs("using Output = ", out);
    write_array(out, &kernel->output);
    fputs(";\n", out);
    return txf_source_add_kernel(source, kernel, error) &&
           txf_source_add_file(source, "cuda/entry.cuh", error);
}

bool txf_cuda_source(txf_source *source, const txf_kernel *kernel, txf_error *error) {
    *source = (txf_source){0};
    bool ok = txf_source_begin(source, error) && write_kernel(source, kernel, error);
    return txf_source_end(source, error) && ok;
}
