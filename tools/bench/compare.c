#include "tools/bench/compare.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/device/self_test.h"
#include "core/program/build.h"
#include "core/solver/solver.h"
#include "tools/bench/case_benchmark.h"
#include "tools/bench/program_benchmark.h"
#include "tools/bench/resolution_series.h"
#include "tools/library/backends.h"

typedef struct comparer {
    txf_resolution_series series;
    txf_comparison comparison;
    txf_context context; // of the back end that is being measured

    double tolerance;                      // or negative for the default
    txf_snapshot baselines[TXF_MAX_SIZES]; // at each size, that of the first benchmark on cpu
    txf_error failure;                     // the first; the comparison continues without that entry
} comparer;

// ---- Choosing the devices

// Picks the adapter for a back end. If the primary device is a GPU, one that cannot use it is left out.
static void pick_adapter(txf_compared_backend *compared, const txf_device_list *list, int backend,
                         const txf_adapter *primary) {
    bool baseline = !txf_backends[backend + 1];
    const char *diagnosis = list->absent[backend].message;
    for (const txf_adapter *adapter = list->adapters; adapter < list->adapters + list->count; adapter++) {
        if (adapter->backend != txf_backends[backend]) continue;
        if (baseline || (primary->is_gpu ? txf_same_processor(adapter, primary) : !adapter->is_gpu)) {
            compared->adapter = *adapter;
            return;
        }
        if (adapter->diagnosis[0]) diagnosis = adapter->diagnosis;
    }
    if (diagnosis[0])
        snprintf(compared->absence, sizeof compared->absence, "%s", diagnosis);
    else
        snprintf(compared->absence, sizeof compared->absence, "it cannot use %s", primary->name);
}

// The primary device is the one that a run with these options would use.
static bool pick_adapters(txf_comparison *all, const txf_options *options, txf_adapter *primary,
                          txf_error *error) {
    txf_device *device = txf_device_choose(txf_backends, options->backend, options->device, 0, error);
    if (!device) return false;
    *primary = *txf_device_adapter(device);
    txf_device_close(device);
    txf_device_list list;
    txf_device_list_fill(&list, txf_backends);
    for (int i = 0; txf_backends[i]; i++) {
        txf_compared_backend *compared = &all->backends[all->backend_count++];
        compared->backend = txf_backend_name(txf_backends[i]);
        if (strcmp(options->backend, "auto") == 0 || txf_backends[i] == primary->backend ||
            !txf_backends[i + 1])
            pick_adapter(compared, &list, i, primary);
        else
            snprintf(compared->absence, sizeof compared->absence, "--backend asks for %s", options->backend);
    }
    return true;
}

// ---- The benchmarks

static txf_benchmark_result time_program(comparer *c, const txf_benchmark *b, txf_entry *entry,
                                         txf_error *error) {
    txf_program *program = c->series.program;
    memcpy(program->cells, b->subdomain->setup->cells, sizeof program->cells);
    txf_lattice *lattice = txf_lattice_make(b->subdomain->device, &txf_single_rank, program->cells, error);
    txf_benchmark_result result = {0};
    if (lattice && txf_program_build(program, lattice, error)) {
        c->comparison.provenance.kernel_hash = lattice->source_hash;
        entry->memory = lattice->bytes / (double)txf_box_cells(lattice->box);
        result = txf_benchmark_program(program, b->warm, b->profile, error);
        if (!error->status) entry->trip = txf_program_round_trip(program, b->snapshot, error);
    }
    txf_lattice_destroy(lattice);
    return result;
}

static bool check_result(const comparer *c, const txf_benchmark *b, int size, txf_entry *entry,
                         txf_error *error) {
    double tolerance =
        c->tolerance >= 0 ? c->tolerance : txf_rounding_tolerance(b->subdomain->precision == TXF_FLOAT16);
    txf_difference d = txf_snapshot_difference(b->snapshot, &c->baselines[size], !c->series.program);
    entry->difference = d.l2;
    entry->largest_difference = d.largest;
    return d.largest <= tolerance ||
           txf_fail(error, TXF_FAILED,
                    "the result is wrong: %s. That is %.2g of the largest value, and --tolerance is %g",
                    d.where, d.largest, tolerance);
}

// The baseline has its data where it needs them, so only its steps count.
static double break_even(const txf_entry *entry, const txf_entry *baseline) {
    double gain = baseline->timing.median - entry->timing.median;
    return gain > 0 ? floor((entry->trip.upload + entry->trip.readback) / gain) + 1 : (double)NAN;
}

static bool measure(comparer *c, const txf_subdomain *subdomain, int size, bool warm, txf_entry *entry,
                    txf_error *error) {
    bool of_program = c->series.program;
    txf_snapshot own = {0}, *baseline = &c->baselines[size];
    const txf_compared_backend *cpu = &c->comparison.backends[c->comparison.backend_count - 1];
    bool on_cpu = txf_device_adapter(subdomain->device)->backend == cpu->adapter.backend;
    txf_benchmark bench = {subdomain, .warm = warm, .with_copy = true, .profile = &entry->profile,
                           .snapshot = on_cpu && !baseline->first ? baseline : &own};
    double compiled = txf_device_compile_seconds(subdomain->device);
    txf_benchmark_result result = of_program ? time_program(c, &bench, entry, error)
                                  : c->comparison.subject == TXF_OF_CASE
                                      ? txf_benchmark_case(&bench, &c->context, error)
                                      : txf_benchmark_wave(&bench, error);
    if (!error->status && (!baseline->first || check_result(c, &bench, size, entry, error))) {
        entry->timing = result.timing;
        entry->flow = result.flow;
        entry->copy = result.copy;
        entry->share = result.share;
        if (of_program || !on_cpu) entry->compile = txf_device_compile_seconds(subdomain->device) - compiled;
        if (of_program && !on_cpu) entry->break_even = break_even(entry, &cpu->entries[0][0][size]);
    }
    if (error->status || bench.snapshot == &own) {
        txf_pool_free(&bench.snapshot->pool);
        *bench.snapshot = (txf_snapshot){0};
    }
    if (!on_cpu && !error->status && subdomain->storage == TXF_POPULATIONS &&
        subdomain->precision == TXF_FLOAT32)
        entry->transfer = txf_benchmark_transfer(subdomain, error);
    return error->status == TXF_OK;
}

static void show_entry(const char *name, const txf_entry *entry) {
    if (entry->note[0]) {
        printf("%-52s%.*s\n", name, (int)strcspn(entry->note, "\n"), entry->note);
        return;
    }
    printf("%-52s%9.1f MLUPS, %5.1f%% of the copy", name, entry->flow.median, 100 * entry->share);
    if (isfinite(entry->break_even)) printf("; beats cpu from step %.0f", entry->break_even);
    putchar('\n');
}

// Returns whether the entry ran. A device limit only gives a note, and so does a program that fails at less
// than its own size. A wrong result is also a failure.
static bool try_entry(comparer *c, const txf_subdomain *subdomain, int size, bool warm, txf_entry *entry) {
    static const txf_rate UNKNOWN = {NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    const int *n = subdomain->setup->cells;
    bool of_flow = !c->series.program;
    double bytes = of_flow ? txf_solver_bytes(subdomain) : (double)NAN;
    *entry = (txf_entry){.tried = true,
                         .flow = UNKNOWN,
                         .copy = UNKNOWN,
                         .transfer = {NAN, NAN, NAN},
                         .trip = {0, NAN, NAN, NAN}};
    entry->share = entry->compile = entry->difference = entry->largest_difference = entry->break_even = NAN;
    entry->memory = bytes / (double)txf_box_cells(subdomain->block);
    char name[96];
    snprintf(name, sizeof name, "%s, %s in %s, %d x %d x %d",
             txf_backend_name(txf_device_adapter(subdomain->device)->backend),
             txf_comparison_storage(&c->comparison, subdomain->storage),
             txf_precision_names[subdomain->precision], n[0], n[1], n[2]);

    txf_error error = {0};
    if (bytes > txf_device_usable_bytes(subdomain->device))
        txf_error_set(&error, TXF_NO_DEVICE, "it does not fit on the device");
    if (!error.status && (!of_flow || txf_subdomain_validate(subdomain, &error)) &&
        txf_self_test(subdomain->device, subdomain->precision, &error) &&
        !measure(c, subdomain, size, warm, entry, &error) &&
        (of_flow || error.status == TXF_FAILED ||
         (error.status != TXF_NO_DEVICE && size == c->series.count - 1)))
        txf_error_set(&c->failure, error.status, "%s: %s", name, error.message);
    snprintf(entry->note, sizeof entry->note, "%s", error.message);
    show_entry(name, entry);
    return error.status == TXF_OK;
}

// Returns how many benchmarks ran.
static int try_backend(comparer *c, txf_compared_backend *compared) {
    txf_error error = {0};
    txf_device *device = compared->absence[0] ? NULL : txf_device_open(&compared->adapter, &error);
    if (error.status) snprintf(compared->absence, sizeof compared->absence, "%s", error.message);
    if (!device) {
        printf("No %s: %s\n", compared->backend, compared->absence);
        return 0;
    }
    printf("%s on %s, %s\n", compared->backend, compared->adapter.name, compared->adapter.driver);
    c->context = (txf_context){.world = &txf_single_rank, .device = device};
    int ran = 0, variants = c->series.program ? 1 : 2;
    for (int storage = 0; storage < variants; storage++)
        for (int precision = 0; precision < (txf_device_stores_halves(device) ? variants : 1); precision++)
            for (int size = 0; size < c->series.count; size++) {
                txf_subdomain subdomain = txf_subdomain_make(&c->series.setups[size], &txf_single_rank,
                                                             device, (txf_storage)storage);
                subdomain.precision = (txf_format)precision;
                c->context.options =
                    (txf_compute_options){.storage = storage, .precision = precision, .blocks = {-1}};
                ran += try_entry(c, &subdomain, size, ran > 0, &compared->entries[storage][precision][size]);
            }
    txf_context_stop(&c->context);
    return ran;
}

// ---- The whole comparison

static bool may_write(const comparer *c, const char *folder, const txf_options *options, txf_error *error) {
    const txf_model *model = c->series.models[0];
    for (const char *const *name = txf_comparison_files; *name; name++) {
        txf_path path = txf_path_join(folder, *name);
        if (!txf_may_write(path.text, options, error) ||
            (model && !txf_inputs_protect(&model->c->inputs, path.text, "folder with --out", error)))
            return false;
    }
    return true;
}

static bool compare_all(comparer *c, const txf_options *options, txf_error *error) {
    const char *folder = options->out ? options->out : "compare";
    txf_path page = txf_path_join(folder, "compare.html");
    txf_comparison *comparison = &c->comparison;
    txf_adapter primary;
    if ((comparison->subject == TXF_OF_CASE && !txf_resolution_series_of_case(&c->series, options, error)) ||
        (comparison->subject == TXF_OF_PROGRAM &&
         !txf_resolution_series_of_program(&c->series, options, error)) ||
        !may_write(c, folder, options, error) || !pick_adapters(comparison, options, &primary, error) ||
        !txf_folder_create(folder, error))
        return false;
    if (!options->argument)
        txf_resolution_series_of_cubes(&c->series, txf_options_size(options, primary.is_gpu));
    comparison->size_count = c->series.count;
    for (int size = 0; size < c->series.count; size++)
        memcpy(comparison->cells[size], c->series.setups[size].cells, sizeof comparison->cells[size]);

    int ran = 0;
    for (int i = comparison->backend_count - 1; i >= 0; i--) ran += try_backend(c, &comparison->backends[i]);
    if (!ran) txf_error_set(&c->failure, TXF_NO_DEVICE, "nothing could be run; try a smaller lattice");
    if (!txf_comparison_write_tables(comparison, folder, error) ||
        !txf_comparison_write_page(comparison, page.text, error))
        return false;
    printf("The results are in %s and the tables beside it\n", page.text);
    return !c->failure.status || txf_fail(error, c->failure.status, "%s", c->failure.message);
}

bool txf_compare(txf_subject subject, const txf_options *options, const char *command, txf_error *error) {
    comparer *c = txf_allocate(1, sizeof *c, error);
    if (!c) return false;
    c->comparison.command = command;
    c->comparison.subject = subject;
    c->comparison.provenance = txf_provenance_now();
    c->tolerance = options->tolerance;
    bool ok = compare_all(c, options, error);
    for (int size = 0; size < TXF_MAX_SIZES; size++) txf_pool_free(&c->baselines[size].pool);
    txf_resolution_series_clear(&c->series);
    free(c);
    return ok;
}
