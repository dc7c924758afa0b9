#include "glsl/shader.h"

#include "core/device/bricks.h"
#include "glsl/atlas.h"

static void write_version(FILE *out, txf_glsl_dialect dialect) {
    static const char *const lines[] = {
        [TXF_GLSL_120] = "#version 120\n",
        [TXF_GLSL_ES_300] =
            "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n",
        [TXF_GLSL_330] = "#version 330 core\n",
        [TXF_GLSL_430] = "#version 430 core\n",
    };
    fputs(lines[dialect], out);
}

static void write_atlas(FILE *out, const char *name, const txf_gl_capabilities *can,
                        const txf_layout *layout) {
    txf_atlas atlas = txf_atlas_arrange(can, layout);
    const int *lo = atlas.extent.lo;
    fprintf(out, "const Atlas %s = Atlas(ivec3(%d, %d, %d), ivec2(%d, %d), %d, vec2(%d, %d));\n", name, lo[0],
            lo[1], lo[2], txf_box_size(atlas.extent, 0), txf_box_size(atlas.extent, 1), atlas.columns,
            atlas.width, atlas.height);
}

// A loop written out, since not every driver unrolls one.
static void write_repetition(FILE *out, const char *name, int count) {
    fprintf(out, "#define %s(DO) DO(0)", name);
    for (int i = 1; i < count; i++) fprintf(out, "; DO(%d)", i);
    fputc('\n', out);
}

static void write_sizes(FILE *out, const txf_operand *output) {
    fprintf(out, "#define CHANNELS %d\n#define PLANES %d\n", output->layout.channels, output->packing.planes);
    fprintf(out, "#define OUTPUT_SCALE %s\n", output->packing.format == TXF_UINT8 ? "(1.0 / 255.0)" : "1.0");
    write_repetition(out, "EACH_OUTPUT", output->layout.channels);
    write_repetition(out, "EACH_PLANE", output->packing.planes);
    fprintf(out, "#define BRICK_THREADS %d\n#define TILE_LANES %d\n#define TILE_ROWS %d\n", TXF_BRICK_THREADS,
            TXF_TILE_LANES, TXF_GL_TILE_ROWS);
}

// Kernels name channels by constants, so the compiler keeps one line of each call.
static void write_inputs(FILE *out, const txf_gl_capabilities *can, const txf_kernel *kernel) {
    for (int i = 0, sampler = 0; i < kernel->input_count; i++) {
        const txf_packing *packing = &kernel->inputs[i].packing;
        char atlas[32];
        snprintf(atlas, sizeof atlas, "atlas_%d", i);
        write_atlas(out, atlas, can, &kernel->inputs[i].layout);
        for (int plane = 0; plane < packing->planes; plane++)
            fprintf(out, "uniform sampler2D plane_%d;\n", sampler + plane);
        fprintf(out, "float INPUT_%d(int channel, ivec3 cell) {\n    return ", i);
        for (int plane = 0; plane < packing->planes; plane++) {
            if (plane + 1 < packing->planes) fprintf(out, "channel < %d ? ", 4 * plane + 4);
            fprintf(out, "%s(pick(fetch(plane_%d, %s, cell), channel - %d))%s",
                    packing->format == TXF_UINT8 ? "as_byte" : "", sampler++, atlas, 4 * plane,
                    plane + 1 < packing->planes ? " :\n           " : ";\n}\n");
        }
    }
}

static void write_parameters(FILE *out, int count) {
    fprintf(out, "uniform float parameters[%d];\nPARAMETERS given_parameters() { return PARAMETERS(", count);
    for (int i = 0; i < count; i++) fprintf(out, "%sparameters[%d]", i ? ", " : "", i);
    fputs("); }\n", out);
}

static bool write_vertex_shader(txf_source *source, const txf_gl_capabilities *can, const txf_kernel *kernel,
                                txf_error *error) {
    if (!txf_source_add_file(source, "glsl/atlas.glsl", error)) return false;
    write_atlas(source->out, "output_atlas", can, &kernel->output.layout);
    return txf_source_add_file(source, "glsl/rectangle.glsl", error);
}

static bool write_kernel_shader(txf_source *source, const txf_gl_capabilities *can, bool compute,
                                const txf_kernel *kernel, txf_error *error) {
    write_sizes(source->out, &kernel->output);
    if (!txf_source_add_file(source, "glsl/prelude.glsl", error)) return false;
    write_atlas(source->out, "output_atlas", can, &kernel->output.layout);
    write_inputs(source->out, can, kernel);
    if (compute && !txf_source_add_file(source, "glsl/compute.glsl", error)) return false;
    if (!txf_source_add_kernel(source, kernel, error)) return false;
    write_parameters(source->out, kernel->parameter_count);
    const char *compute_main = kernel->tile ? "glsl/compute_tile.glsl" : "glsl/compute_gather.glsl";
    return txf_source_add_file(source, compute ? compute_main : "glsl/fragment.glsl", error);
}

bool txf_gl_shader_source(txf_source *source, const txf_gl_capabilities *can, txf_gl_stage stage,
                          const txf_kernel *kernel, txf_error *error) {
    *source = (txf_source){.numbers_files = true, .line_bias = can->dialect == TXF_GLSL_120 ? -1 : 0};
    if (!txf_source_begin(source, error)) return false;
    write_version(source->out, can->dialect);
    bool ok = stage == TXF_VERTEX_STAGE
                  ? write_vertex_shader(source, can, kernel, error)
                  : write_kernel_shader(source, can, stage == TXF_COMPUTE_STAGE, kernel, error);
    return txf_source_end(source, error) && ok;
}
