// Whatever the text, the compiler translates it or refuses it with its file's name.
#include <stdlib.h>
#include <string.h>

#include "core/base/embedded.h"
#include "core/base/hash.h"
#include "core/language/language.h"
#include "tests/support/support.h"

static bool translates(const char *text) {
    static const char *const NAMES[] = {"DATA", "STAR", "VELOCITY", "FINE", "MIX"};
    txf_field_info fields[TXF_COUNT(NAMES)];
    for (int i = 0; i < TXF_COUNT(NAMES); i++) fields[i] = (txf_field_info){NAMES[i], i, {9, 8, 1}, 4, 1};
    txf_environment e = {{9, 8, 1}, 4, fields, TXF_COUNT(fields), 1, {"step"}, true, 65535, 255};
    txf_pool pool = {0};
    txf_translation result;
    bool ok =
        txf_translate_kernel(&pool, &e, &(txf_text){"mine.h", 1, text, strlen(text)}, &result, &problem);
    if (ok) assert_non_null(strstr(result.text, "FN void kernel("));
    if (!ok) assert_problem(TXF_BAD_INPUT, "mine.h:");
    txf_pool_free(&pool);
    return ok;
}

// Replaces a few characters by a piece from elsewhere in the text.
static void mutate(char *to, const char *from, uint64_t *seed) {
    double length = (double)strlen(from);
    int cut = (int)(length * txf_random(seed)), gap = (int)fmin(length - cut, 6 * txf_random(seed));
    const char *piece = from + (int)(length * txf_random(seed));
    sprintf(to, "%.*s%.*s%s", cut, from, (int)(9 * txf_random(seed)), piece, from + cut + gap);
}

static void mutated_examples_are_translated_or_refused(void **state) {
    static const char *const FILES[] = {"docs/examples/fft.h", "docs/examples/nbody_kick.h",
                                        "docs/examples/multigrid_restrict.h", "docs/examples/gray_scott.h"};
    enum { TRIALS = 600 };
    uint64_t seed = 1;
    for (int i = 0; i < TXF_COUNT(FILES); i++) {
        const char *original = txf_embedded_find(FILES[i])->start;
        assert_true(translates(original));
        int translated = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            char text[4096];
            mutate(text, original, &seed);
            translated += translates(text);
        }
        assert_in_range(translated, TRIALS / 20, TRIALS / 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(mutated_examples_are_translated_or_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
