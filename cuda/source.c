#include "cuda/source.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cuda/array.h"

static void write_array(FILE *out, const txf_operand *operand) {
    static const char *const types[] = {
        [TXF_FLOAT32] = "float", [TXF_FLOAT16] = "Half", [TXF_UINT8] = "unsigned char"};
    const txf_packing *packing = &operand->packing;
    const txf_layout *layout = &operand->layout;
    txf_cuda_array array = txf_cuda_arrange(layout);
    bool small = array.elements + llabs(array.origin) < INT_MAX; // 32-bit indices are faster
    fprintf(out, "Array<%s, %d, %d, %d, Grid<%s, %lld, %lld, %lld, %d, %d, %d>, %lld>",
            types[packing->format], packing->planes, packing->width[0], packing->width[packing->planes - 1],
            small ? "int" : "long long", array.origin, array.row, array.slice, txf_layout_period(layout, 0),
            txf_layout_period(layout, 1), txf_layout_period(layout, 2), array.elements);
}

txf_cuda_name txf_cuda_entry_name(const txf_kernel *kernel) {
    const char *variant = kernel->text ? "user" : kernel->variant;
    txf_cuda_name name;
    snprintf(name.text, sizeof name.text, "%.*s_kernel", (int)strcspn(variant, "+"), variant);
    return name;
}

static bool write_kernel(txf_source *source, const txf_kernel *kernel, txf_error *error) {
    FILE *out = source->out;
    txf_source_add_sizes(source, kernel);
    fprintf(out, "#define ENTRY %s\n", txf_cuda_entry_name(kernel).text);
    if (kernel->tile) fprintf(out, "#define SHARED_BYTES %d\n", txf_cuda_shared_bytes(kernel));
    if (kernel->no_alias) fputs("#define NO_ALIAS\n", out);
    if (kernel->sparse) fputs("#define SPARSE\n", out);
    if (!txf_source_add_file(source, "cuda/prelude.cuh", error)) return false;
    if (kernel->text && !txf_source_add_file(source, "cuda/functions.cuh", error)) return false;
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
