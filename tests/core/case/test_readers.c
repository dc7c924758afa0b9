// Seeded properties of the readers of cases, units and tables, and their limits.
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/units.h"
#include "core/config/table.h"
#include "tests/support/readers.h"
#include "tests/support/support.h"

static size_t pick(uint64_t *seed, size_t count) { return (size_t)(txf_random(seed) * (double)count); }

// Returns how many of the mutants were taken.
static int mutate(const char *path, bool (*reader)(const char *, size_t), int trials) {
    static const char LETTERS[] = "0123456789-+.e,;:[]{}&*\"' \n\r\t#\xff";
    size_t size = 0;
    char *sample = txf_file_read(path, &size, &problem), text[2048];
    MUST(sample && size < sizeof text);
    int taken = 0;
    for (uint64_t seed = 11; trials-- > 0;) {
        memcpy(text, sample, size + 1);
        for (size_t edits = 1 + pick(&seed, 3); edits > 0; edits--)
            text[pick(&seed, size)] = LETTERS[pick(&seed, sizeof LETTERS)];
        taken += reader(text, size);
    }
    free(sample);
    return taken;
}

static void damaged_text_is_taken_or_explained(void **state) {
    assert_in_range(mutate("tests/fuzz/case/town.yaml", try_case, 1000), 10, 990);
    assert_in_range(mutate("tests/fuzz/table/points.csv", try_table, 3000), 30, 2970);
    assert_in_range(mutate("tests/fuzz/units/length.txt", try_units, 3000), 1, 2970);
}

static void a_table_reads_the_same_however_it_is_saved(void **state) {
    static const txf_column columns[] = {{"z", {"z_m"}, .numeric = true, .required = true}, {0}};
    static const char *const starts[] = {"", "\xef\xbb\xbf", "Survey of 2026\n\n"},
                             *const ends[] = {"\n", "\r\n", "\r", "\n\n"},
                             *const headers[] = {"z_m", "Z (m)", " z_M ", "\"z_m\""};
    for (uint64_t seed = 3, trial = 0; trial < 500; trial++) {
        char text[256], number[32], delimiter = ",;\t"[pick(&seed, 3)];
        double value = round(1e5 * txf_random(&seed)) / 100 - 500, found = 0;
        snprintf(number, sizeof number, "%.2f", value);
        if (delimiter != ',' && pick(&seed, 2)) *strchr(number, '.') = ',';
        const char *end = ends[pick(&seed, 4)], *start = starts[pick(&seed, 3)],
                   *header = headers[pick(&seed, 4)];
        size_t size = (size_t)snprintf(text, sizeof text, "%snote%c%s%s\"a,;b\"%c %s %s", start, delimiter,
                                       header, end, delimiter, number, end);
        txf_pool pool = {0};
        const txf_node *rows = txf_table_parse(&pool, "t.csv", text, size, columns, &problem);
        MUST(rows &&
             txf_quantity_parse(txf_node_find(rows->first, "z")->text, TXF_NUMBER, 1, &found, &problem));
        assert_near(found, value, 1e-9);
        txf_pool_free(&pool);
    }
}

static void heights_are_read_as_maps_give_them(void **state) {
    static const struct {
        const char *text;
        double metres;
    } heights[] = {{"12", 24},        {"12.5 M", 12.5},   {"12,5m", 12.5}, {"40'", 12.192},
                   {"7'4\"", 2.2352}, {"10 feet", 3.048}, {"3 m; 9 m", 9}, {"1,200", 0},
                   {"-4", 0},         {"tall", 0},        {"", 0},         {"nan", 0}};
    for (int i = 0; i < TXF_COUNT(heights); i++)
        assert_near(txf_height_parse(heights[i].text, 2), heights[i].metres, 1e-9);
}

static void refuse(const char *start, const char *repeated, int count, const char *end, const char *words) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fputs(start, out);
    for (int i = 0; i < count; i++) fputs(repeated, out);
    fputs(end, out);
    fclose(out);
    assert_null(txf_case_parse("big.yaml", text, size, NULL, &problem));
    assert_problem(TXF_BAD_INPUT, words);
    free(text);
}

static void past_a_limit_a_case_is_refused(void **state) {
    refuse("a: ", "[", 1000000, "", "nested more than");
    refuse("a: [", "&x 1, ", 2000, "]", "anchors");
    refuse("{domain: {cells: [4, 4, 4], cell: 1}, time: {duration: 1}, probes: [", "0, ", 100001, "]}",
           "limit of 100000");
    refuse("{domain: {cells: [4, 4, 4], cell: 1}, time: {duration: 1}, sources: [", "0, ", 10001, "]}",
           "limit of 10000");
    refuse("a: &a ", "xxxxxxxxxxxxxxxxxxxx", 50000,
           "\nb: &b [*a, *a, *a, *a, *a, *a]\nc: &c [*b, *b, *b, *b, *b, *b]\nd: [*c, *c, *c, *c]",
           "aliases");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_text_is_taken_or_explained),
        cmocka_unit_test(a_table_reads_the_same_however_it_is_saved),
        cmocka_unit_test(heights_are_read_as_maps_give_them),
        cmocka_unit_test(past_a_limit_a_case_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
