#include "core/program/wrapper.h"

#include <stdlib.h>

#include "core/base/file.h"

static void write_names(FILE *out, const txf_lattice *lattice) {
    fputs("#define USERS_KERNEL\n", out);
    for (int axis = 0; axis < 3; axis++)
        fprintf(out, "#define CELLS_%c %d\n", "XYZ"[axis], lattice -> box.hi[axis]);
    fputs("#define PARAMETERS Parameters\nSTRUCT(Parameters) {\n", out);
    for (int i = 0; i < lattice->parameter_count; i++)
        fprintf(out, "    float %s;\n", lattice->parameter_names[i]);
    fputs("};\n", out);
}

// Bounds checks, which the compiler drops for constant offsets and channels. An out-of-bounds load sets a
// flag, since a comparison or max would swallow a returned NaN.
static void write_guards(FILE *out, const txf_user_kernel *kernel) {
    fputs("FN bool txf_within(int value, int least, int most) { return value >= least && value <= most; }\n",
          out);
    for (int i = 0; i < TXF_MAX_INPUTS && kernel->reads[i]; i++) {
        const txf_layout *layout = txf_user_field_layout(kernel->reads[i]);
        fprintf(out,
                "FN float txf_load_%d(Cell cell, int channel, int dx, int dy, int dz) {\n"
                "    const int g = %d;\n"
                "    if (txf_within(channel, 0, %d) && txf_within(dx, -g, g) && txf_within(dy, -g, g) && "
                "txf_within(dz, -g, g))\n"
                "        return load(cell, INPUT_%d, channel, dx, dy, dz);\n"
                "    TXF_OUT_OF_BOUNDS(cell) = true;\n"
                "    return 0.0f;\n"
                "}\n",
                i, layout->ghost, layout->channels - 1, i);
    }
    fprintf(out,
            "FN void txf_store(Cell cell, int channel, float value) {\n"
            "    if (txf_within(channel, 0, %d)) store(cell, channel, value);\n"
            "    else TXF_OUT_OF_BOUNDS(cell) = true;\n"
            "}\n",
            txf_user_field_layout(kernel->writes)->channels - 1);
}

static void write_kernel(FILE *out, const txf_user_kernel *kernel, const char *text) {
    txf_user_field *const *reads = kernel->reads;
    for (int i = 0; i < TXF_MAX_INPUTS && reads[i]; i++)
        fprintf(out, "#undef %s\n#define %s txf_load_%d\n", reads[i]->macro, reads[i]->macro, i);
    fputs("#undef load\n"
          "#define load(cell, field, channel, dx, dy, dz) field(cell, channel, dx, dy, dz)\n"
          "#define store txf_store\n"
          "#define kernel users_kernel\n",
          out);
    fprintf(out, "%s\n#line 1 \"<generated>\"\n#undef kernel\n", text);
    for (int i = 0; i < TXF_MAX_INPUTS && reads[i]; i++) fprintf(out, "#undef %s\n", reads[i]->macro);
    fputs("FN void kernel(Cell cell, Parameters p) {\n", out);
    for (int i = 0; i < txf_user_field_layout(kernel->writes)->channels; i++)
        fprintf(out, "    store(cell, %d, NOT_A_NUMBER);\n", i);
    fputs("    TXF_CHECK_BOUNDS(cell);\n"
          "    users_kernel(cell, p);\n"
          "    if (TXF_OUT_OF_BOUNDS(cell)) store(cell, 0, NOT_A_NUMBER);\n"
          "}\n",
          out);
}

const char *txf_wrapper_write(txf_lattice *lattice, const txf_user_kernel *kernel, const char *text,
                              txf_error *error) {
    char *whole = NULL;
    size_t size = 0;
    FILE *out = txf_text_open(&whole, &size, error);
    if (!out) return NULL;
    write_names(out, lattice);
    write_guards(out, kernel);
    write_kernel(out, kernel, text);
    const char *kept =
        txf_text_close(out, error) ? txf_pool_print(&lattice->registry.pool, error, "%s", whole) : NULL;
    free(whole);
    return kept;
}
