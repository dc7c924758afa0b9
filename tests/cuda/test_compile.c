// Every kernel compiles with NVRTC, which needs no GPU.
#include <stdlib.h>
#include <string.h>

#include "core/base/embedded.h"
#include "cuda/array.h"
#include "cuda/nvrtc.h"
#include "cuda/source.h"
#include "tests/support/dry_run.h"
#include "tests/support/support.h"

static txf_nvrtc nvrtc;

static void load_nvrtc(void) {
    txf_error error = {0};
    if (!txf_nvrtc_load(&nvrtc, 90, &error)) skip_without("nvrtc", error.message);
}

static void compile(const txf_kernel *kernel) {
    txf_source source;
    MUST(txf_cuda_source(&source, kernel, &problem));
    char *code = txf_nvrtc_compile(&nvrtc, "--set may name a kernel", &source, 90, &problem);
    MUST(code);
    assert_memory_equal(code, "\177ELF", 4);
    free(code);
    free(source.text);
}

static void every_kernel_compiles(void **state) {
    load_nvrtc();
    inspect_every_kernel(&(dry_run){txf_cuda_pack, compile, TXF_FLOAT32});
    inspect_every_kernel(&(dry_run){txf_cuda_pack, compile, TXF_FLOAT16});
}

static void an_error_names_the_kernels_own_file_and_line(void **state) {
    load_nvrtc();
    txf_layout layout = {.box = txf_box_of_size(4, 4, 4), .channels = 1};
    txf_kernel without_input = {
        .variant = "copy", .march = {1, 1, 1}, .output = {layout, txf_cuda_pack(NULL, &layout)}};
    txf_source source;
    MUST(txf_cuda_source(&source, &without_input, &problem));
    assert_null(txf_nvrtc_compile(&nvrtc, "copy", &source, 90, &problem));
    free(source.text);
    const char *text = txf_embedded_find("core/kernels/common/copy.h")->start;
    int line = 1;
    for (const char *end = strstr(text, "EACH_OUTPUT"); text < end; text++) line += *text == '\n';
    char place[64];
    snprintf(place, sizeof place, "core/kernels/common/copy.h(%d)", line);
    assert_problem(TXF_FAILED, place);
}

static void a_gpu_that_nvrtc_does_not_know_is_explained(void **state) {
    load_nvrtc();
    assert_false(txf_nvrtc_load(&(txf_nvrtc){0}, 11, &problem));
    assert_problem(TXF_NO_DEVICE, "TEXELFLOW_NVRTC");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_compiles),
        cmocka_unit_test(an_error_names_the_kernels_own_file_and_line),
        cmocka_unit_test(a_gpu_that_nvrtc_does_not_know_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
