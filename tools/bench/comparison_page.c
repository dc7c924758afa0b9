// The comparison as charts and a table.
#include <inttypes.h>
#include <math.h>

#include "core/plot/chart.h"
#include "core/plot/page.h"
#include "texelflow.h"
#include "tools/bench/comparison.h"

typedef struct quantity {
    const char *title, *unit, *meaning;
    size_t offset; // in txf_entry
    double factor;
    bool logarithmic;
} quantity;

static const quantity QUANTITIES[] = {
    {"Speed", "MLUPS", "Million lattice updates a second: the median of several timings after a warm-up.",
     offsetof(txf_entry, flow.median), 1, true},
    {"Share of the copy", "%",
     "The bytes that a step must move in a second, against a plain copy. Near 100%, only fewer bytes can "
     "make it faster. A small lattice fits in the cache, or waits for its launches.",
     offsetof(txf_entry, share), 100, false},
    {"Copy", "GB/s",
     "The bytes that the copy reads and writes. On a GPU it is a kernel of the same back end on the same "
     "fields, so each back end has its own baseline: a GPU for computing has hardly any raster hardware for "
     "fragment shaders. On the host it is memcpy.",
     offsetof(txf_entry, copy.gigabytes), 1, true},
    {"Compile time", "s",
     "For all the kernels of a benchmark, with their first runs. Drivers keep what they have compiled, so a "
     "second comparison may show less. The flow's kernels for the cpu back end were compiled with texelflow.",
     offsetof(txf_entry, compile), 1, false},
    {"Memory", "bytes a cell", "On the device, with ghost cells and padding.", offsetof(txf_entry, memory), 1,
     false},
    {"Difference", "rms",
     "From the cpu back end's first result, as a share of it, over every cell, early in the run. For the "
     "flow it is "
     "that of the velocities. A difference of zero is not drawn.",
     offsetof(txf_entry, difference), 1, true},
};

static const quantity TRANSFERS[] = {
    {"Readback", "µs", NULL, offsetof(txf_entry, transfer.readback), 1e6, true},
    {"Upload", "µs", NULL, offsetof(txf_entry, transfer.upload), 1e6, true},
};

static double value_of(const quantity *q, const txf_entry *entry) {
    return entry->tried ? q->factor * *(const double *)((const char *)entry + q->offset) : (double)NAN;
}

static void name_lattice(char text[32], const int cells[3]) {
    if (cells[0] == cells[1] && cells[2] == 1)
        snprintf(text, 32, "%d²", cells[0]);
    else if (cells[0] == cells[1] && cells[1] == cells[2])
        snprintf(text, 32, "%d³", cells[0]);
    else
        snprintf(text, 32, "%d×%d×%d", cells[0], cells[1], cells[2]);
}

typedef double chart_values[TXF_CHART_CURVES][TXF_MAX_SIZES];

// A curve for each back end and each of the first precisions, if it has anything to show.
static txf_chart chart_of(chart_values values, const txf_comparison *c, const quantity *q, const char *title,
                          txf_storage storage, int precisions) {
    txf_chart chart = {.title = title, .x_title = "Lattice", .unit = q->unit, .label_count = c->size_count};
    for (int size = 0; size < c->size_count; size++) name_lattice(chart.labels[size], c->cells[size]);
    for (int i = 0; i < c->backend_count; i++)
        for (int precision = 0; precision < precisions; precision++) {
            const txf_compared_backend *compared = &c->backends[i];
            double *y = values[chart.curve_count];
            txf_curve curve = {.count = c->size_count,
                               .y = y,
                               .colour = i + 1 < c->backend_count ? i : 3,
                               .dashed = precision == TXF_FLOAT16};
            snprintf(curve.name, sizeof curve.name, "%s %s", compared->backend,
                     precisions > 1 ? txf_precision_names[precision] : "");
            bool shows = false;
            for (int size = 0; size < c->size_count; size++) {
                y[size] = value_of(q, &compared->entries[storage][precision][size]);
                shows |= isfinite(y[size]);
            }
            if (shows) chart.curves[chart.curve_count++] = curve;
        }
    return chart;
}

static void write_charts(FILE *file, const txf_comparison *c) {
    chart_values values[2];
    for (const quantity *q = QUANTITIES; q < QUANTITIES + TXF_COUNT(QUANTITIES); q++) {
        txf_page_add(file, "h2", q->title);
        txf_page_add(file, "p", q->meaning);
        int variants = c->subject == TXF_OF_PROGRAM ? 1 : 2;
        txf_chart charts[] = {
            chart_of(values[0], c, q, variants > 1 ? "Populations" : q->title, TXF_POPULATIONS, variants),
            chart_of(values[1], c, q, "Moments", TXF_MOMENTS, 2)};
        txf_charts_write(file, charts, variants, q->logarithmic);
    }
    txf_page_add(file, "h2", "Readback and upload");
    txf_page_add(file, "p",
                 "The time to move five floats for each cell of the lattice's floor between the device and "
                 "the host, as a rank of a cluster does at every step. The cpu back end moves nothing.");
    txf_chart charts[2];
    for (int i = 0; i < 2; i++)
        charts[i] = chart_of(values[i], c, &TRANSFERS[i], TRANSFERS[i].title, TXF_POPULATIONS, 1);
    txf_charts_write(file, charts, 2, TRANSFERS->logarithmic);
}

static void write_backends(FILE *file, const txf_comparison *c) {
    fputs("<table>\n<tr><th>Back end</th><th>Device</th><th>Driver</th><th>Compiler flags</th></tr>\n", file);
    for (const txf_compared_backend *one = c->backends; one < c->backends + c->backend_count; one++) {
        fputs("<tr>", file);
        txf_page_add(file, "td", one->backend);
        txf_page_add(file, "td", one->absence[0] ? "not run" : one->adapter.name);
        txf_page_add(file, "td", one->absence[0] ? one->absence : one->adapter.driver);
        txf_page_add(file, "td", one->absence[0] ? "" : txf_comparison_flags(c, (int)(one - c->backends)));
        fputs("</tr>\n", file);
    }
    fputs("</table>\n", file);
}

// ---- Tables

static void begin_table(FILE *file, const char *title, const char *meaning) {
    txf_page_add(file, "h2", title);
    txf_page_add(file, "p", meaning);
    fputs("<table>\n<tr><th>Back end</th><th>Storage</th><th>Precision</th><th>Lattice</th>", file);
}

static void add_heading(FILE *file, const char *title, const char *unit) {
    fprintf(file, "<th class=\"number\">%s<br>%s</th>", title, unit);
}

static void end_table(FILE *file, const txf_comparison *c, txf_entry_visit *write_rows) {
    fputs("</tr>\n", file);
    txf_comparison_visit(file, c, write_rows);
    fputs("</table>\n", file);
}

static void begin_row(FILE *file, const txf_comparison *c, txf_row at) {
    char lattice[32];
    name_lattice(lattice, c->cells[at.size]);
    fprintf(file, "<tr><td>%s</td><td>%s</td><td>%s</td><td>%s</td>", c->backends[at.backend].backend,
            txf_comparison_storage(c, at.storage), txf_precision_names[at.precision], lattice);
}

static void add_number(FILE *file, double value) {
    fputs("<td class=\"number\">", file);
    if (isfinite(value)) fprintf(file, value >= 100 ? "%.0f" : "%.3g", value);
    fputs("</td>", file);
}

static void write_figures(FILE *file, const txf_comparison *c, txf_row at, const txf_entry *entry) {
    begin_row(file, c, at);
    for (int i = 0; i < TXF_COUNT(QUANTITIES); i++) {
        add_number(file, value_of(&QUANTITIES[i], entry));
        if (i) continue;
        add_number(file, entry->flow.low);
        add_number(file, entry->flow.high);
    }
    txf_page_add(file, "td", entry->note);
    fputs("</tr>\n", file);
}

static void write_trip(FILE *file, const txf_comparison *c, txf_row at, const txf_entry *e) {
    if (e->note[0]) return;
    begin_row(file, c, at);
    const double numbers[] = {e->trip.steps, 1e3 * e->trip.upload, 1e3 * e->trip.readback,
                              1e3 * e->trip.total, e->break_even};
    for (int i = 0; i < TXF_COUNT(numbers); i++) add_number(file, numbers[i]);
    fputs("</tr>\n", file);
}

static void write_kernels(FILE *file, const txf_comparison *c, txf_row at, const txf_entry *entry) {
    for (int i = 0; at.size == c->size_count - 1 && i < entry->profile.count; i++) {
        const txf_kernel_time *kernel = &entry->profile.kernels[i];
        begin_row(file, c, at);
        txf_page_add(file, "td", kernel->name);
        add_number(file, kernel->launches);
        add_number(file, 1e6 * kernel->seconds);
        fputs("</tr>\n", file);
    }
}

static void write_tables(FILE *file, const txf_comparison *c) {
    char interval[96];
    snprintf(interval, sizeof interval, "Low and high bound the median speed with %d%% confidence.",
             TXF_CONFIDENCE);
    begin_table(file, "Figures", interval);
    for (int i = 0; i < TXF_COUNT(QUANTITIES); i++) {
        add_heading(file, QUANTITIES[i].title, QUANTITIES[i].unit);
        if (i) continue;
        add_heading(file, "Low", QUANTITIES[i].unit);
        add_heading(file, "High", QUANTITIES[i].unit);
    }
    fputs("<th></th>", file);
    end_table(file, c, write_figures);
    if (c->subject == TXF_OF_PROGRAM) {
        static const char *const headings[][2] = {
            {"Steps", ""}, {"Upload", "ms"}, {"Readback", "ms"}, {"In all", "ms"}, {"Break-even", "steps"}};
        begin_table(file, "From host to host",
                    "The initial values are uploaded, the steps are taken, and the results are read back. "
                    "From the break-even on, "
                    "that takes less than the steps alone on cpu. Compiling is left out.");
        for (int i = 0; i < TXF_COUNT(headings); i++) add_heading(file, headings[i][0], headings[i][1]);
        end_table(file, c, write_trip);
    }
    begin_table(
        file, "Kernels",
        "On the largest lattice. Each launch is waited for, which adds some microseconds to it on a GPU.");
    fputs("<th>Kernel</th>", file);
    add_heading(file, "Launches", "a step");
    add_heading(file, "Time", "µs a step");
    end_table(file, c, write_kernels);
}

bool txf_comparison_write_page(const txf_comparison *c, const char *path, txf_error *error) {
    FILE *file = txf_page_create(path, "One kernel source, side by side", error);
    if (!file) return false;
    txf_page_add(file, "pre", c->command);
    static const char *const subjects[] = {
        [TXF_OF_WAVE] = "a shear wave in a periodic cube, checked against its exact decay",
        [TXF_OF_CASE] = "the case with its faces, plume and means, at its own cell size and at coarser ones",
        [TXF_OF_PROGRAM] = "the program's kernels"};
    char text[512];
    const txf_provenance *p = &c->provenance;
    snprintf(
        text, sizeof text,
        "Measured by texelflow %s at %s, on %s. The host's processor is %s, and the kernels' hash %016" PRIx64
        ".",
        txf_version(), p->date, subjects[c->subject], p->processor, p->kernel_hash);
    txf_page_add(file, "p", text);
    write_backends(file, c);
    write_charts(file, c);
    write_tables(file, c);
    return txf_page_close(file, path, error);
}
