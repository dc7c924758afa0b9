#include "glsl/shader.h"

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

// Defines a field's Atlas. With one page it is a compile-time constant.
static void write_atlas(FILE *out, const char *name, int number, const txf_gl_capabilities *caps,
                        const txf_layout *layout) {
    txf_atlas a = txf_atlas_arrange(caps, layout);
    fprintf(out, "#define %s Atlas(ivec3(%d, %d, ", name, a.corner[0], a.corner[1]);
    if (a.pages > 1)
        fprintf(out, "page_starts[%d]", number);
    else
        fprintf(out, "%d", txf_atlas_first(&a, 0));
    fprintf(out, "), ivec3(%d, %d, %d), ivec2(%d, %d), %d, %d, %d, vec2(%d, %d))\n", a.period[0], a.period[1],
            a.period[2], a.slice[0], a.slice[1], a.strips, txf_atlas_slices(&a), a.columns, a.width,
            a.height);
}

// Defines a macro for an unrolled loop, since not every driver unrolls.
static void write_unrolled(FILE *out, const char *name, int count) {
    fprintf(out, "#define %s(DO) DO(0)", name);
    for (int i = 1; i < count; i++) fprintf(out, "; DO(%d)", i);
    fputc('\n', out);
}

static void write_output(FILE *out, const txf_operand *output, int first_plane, int targets) {
    fprintf(out, "#define PLANES %d\n#define FIRST_PLANE %d\n#define TARGETS %d\n", output->packing.planes,
            first_plane, targets);
    fprintf(out, "#define OUTPUT_SCALE %s\n", output->packing.format == TXF_UINT8 ? "(1.0 / 255.0)" : "1.0");
    if (output->packing.format == TXF_FLOAT16) fputs("#define HALVES\n", out);
    write_unrolled(out, "EACH_OUTPUT", output->layout.channels);
    write_unrolled(out, "EACH_TARGET", targets);
}

static bool may_miss(const txf_gl_capabilities *caps, const txf_kernel *kernel) {
    for (int i = 0; kernel->random_access && i < kernel->input_count; i++)
        if (txf_atlas_arrange(caps, &kernel->inputs[i].layout).pages > 1) return true;
    return false;
}

// Defines INPUT_n. Channels are constants in kernels, so the compiler keeps one fetch of each call.
static void write_inputs(FILE *out, const txf_gl_capabilities *caps, const txf_kernel *kernel) {
    for (int i = 0, sampler = 0; i < kernel->input_count; i++) {
        const txf_packing *packing = &kernel->inputs[i].packing;
        char atlas[32];
        snprintf(atlas, sizeof atlas, "atlas_%d", i);
        write_atlas(out, atlas, i, caps, &kernel->inputs[i].layout);
        for (int plane = 0; plane < packing->planes; plane++)
            fprintf(out, "uniform sampler2D plane_%d;\n", sampler + plane);
        fprintf(
            out,
            "float INPUT_%d(int channel, ivec3 cell) {\n    Address at = address_of(%s, cell);\n    return ",
            i, atlas);
        for (int plane = 0; plane < packing->planes; plane++) {
            if (plane + 1 < packing->planes) fprintf(out, "channel < %d ? ", 4 * plane + 4);
            fprintf(out, "%s(pick(fetch(plane_%d, at), channel - %d))%s",
                    packing->format == TXF_UINT8 ? "as_byte" : "", sampler++, 4 * plane,
                    plane + 1 < packing->planes ? " :\n           " : ";\n}\n");
        }
    }
}

static void write_parameters(FILE *out, int count) {
    fprintf(out, "uniform float parameters[%d];\nPARAMETERS given_parameters() { return PARAMETERS(", count);
    for (int i = 0; i < count; i++) fprintf(out, "%sparameters[%d]", i ? ", " : "", i);
    fputs("); }\n", out);
}

static bool write_kernel_shader(txf_source *source, const txf_gl_capabilities *caps, bool compute, int pass,
                                const txf_kernel *kernel, txf_error *error) {
    FILE *out = source->out;
    const txf_packing *packing = &kernel->output.packing;
    if (kernel->tile && caps->shuffles)
        fputs("#extension GL_KHR_shader_subgroup_shuffle_relative : require\n#define HAS_SHUFFLE\n", out);
    txf_source_add_sizes(source, kernel);
    write_output(out, &kernel->output, pass * caps->draw_buffers,
                 compute ? packing->planes : txf_gl_targets(caps, packing, pass));
    if (!compute) fputs("#define FEW_REGISTERS\n", out);
    if (may_miss(caps, kernel)) fputs("#define MAY_MISS\n", out);
    if (txf_atlas_arrange(caps, &kernel->output.layout).strips > 1)
        fprintf(out, "#define X_UNIT %d\n", TXF_GL_X_UNIT);
    if (!txf_source_add_file(source, "glsl/prelude.glsl", error)) return false;
    if (kernel->text && !txf_source_add_file(source, "glsl/functions.glsl", error)) return false;
    write_inputs(out, caps, kernel);
    if (compute) write_atlas(out, "output_atlas", TXF_MAX_INPUTS, caps, &kernel->output.layout);
    if (compute && !txf_source_add_file(source, "glsl/compute.glsl", error)) return false;
    if (!txf_source_add_kernel(source, kernel, error)) return false;
    write_parameters(out, kernel->parameter_count);
    const char *compute_main = kernel->tile ? "glsl/compute_tile.glsl" : "glsl/compute_gather.glsl";
    return txf_source_add_file(source, compute ? compute_main : "glsl/fragment.glsl", error);
}

static bool begin(txf_source *source, const txf_gl_capabilities *caps, txf_error *error) {
    *source = (txf_source){.numeric_lines = true, .line_bias = caps->dialect == TXF_GLSL_120 ? -1 : 0};
    if (!txf_source_begin(source, error)) return false;
    write_version(source->out, caps->dialect);
    return true;
}

bool txf_gl_file_source(txf_source *source, const txf_gl_capabilities *caps, txf_gl_stage stage,
                        const char *path, txf_error *error) {
    if (!begin(source, caps, error)) return false;
    if (stage == TXF_VERTEX_STAGE) fputs("#define VERTEX\n", source->out);
    txf_source_add_file(source, path, error);
    return txf_source_end(source, error);
}

bool txf_gl_shader_source(txf_source *source, const txf_gl_capabilities *caps, txf_gl_stage stage, int pass,
                          const txf_kernel *kernel, txf_error *error) {
    if (stage == TXF_VERTEX_STAGE)
        return txf_gl_file_source(source, caps, stage, "glsl/rectangle.glsl", error);
    if (!begin(source, caps, error)) return false;
    write_kernel_shader(source, caps, stage == TXF_COMPUTE_STAGE, pass, kernel, error);
    return txf_source_end(source, error);
}
