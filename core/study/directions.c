#include "core/study/directions.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/simulation/show.h"
#include "core/study/pipeline.h"
#include "core/study/run_record.h"

enum { MAX_RUNS = TXF_MAX_SECTORS * TXF_MAX_SCENARIOS };

// What a rank's threads share. Runs are numbered by direction, and then by scenario.
typedef struct schedule {
    txf_study *study;
    const txf_context *context; // of all ranks
    const txf_run_options *options;
    txf_draw_view *draw;
    int runs[MAX_RUNS], count; // those to do, on all ranks
    int next, ranks; // the place of this rank's next one in that list, and the step to the one after
    bool has_shown_lattice, is_interrupted;
    double failed[MAX_RUNS]; // 1 for each that has
    txf_error first;         // this rank's first failure
    // Only the thread that is stepping uses these two.
    txf_progress progress;
    int stepped;
} schedule;

// One thread's present run.
typedef struct runner {
    schedule *all;
    txf_study *study;
    txf_pipeline *pipeline;
    txf_context *context; // of this rank alone
    txf_case *fitted;     // in the direction below
    int direction;
    const txf_scenario *scenario;
    txf_simulation simulation;
} runner;

// Makes a run the present one.
static bool turn_to(runner *r, int run, txf_error *error) {
    int direction = run / r->study->scenario_count;
    r->scenario = &r->study->scenarios[run % r->study->scenario_count];
    if (r->fitted && r->direction == direction) return true;
    txf_case_destroy(r->fitted);
    r->direction = direction;
    return (r->fitted = txf_study_fit(r->study, direction, error));
}

static txf_path folder_of(const runner *r) {
    return txf_path_join(r->all->options->out, txf_record_folder(r->study, r->scenario, r->direction).text);
}

static txf_case *read_case(void *self, const txf_earlier_case *earlier, txf_error *error) {
    const runner *r = self;
    return txf_study_case(r->study, r->scenario, r->fitted, earlier, error);
}

// NULL if its case has a fault, which shows when it is run.
static txf_model *outline(runner *r, int run) {
    txf_error error = {0};
    return turn_to(r, run, &error) ? txf_model_outline(read_case(r, NULL, &error), &error) : NULL;
}

static bool is_done(runner *r, int run) {
    txf_model *model = outline(r, run);
    bool done = model && txf_record_matches(folder_of(r).text, txf_record_signature(r->study, model));
    txf_model_destroy(model);
    return done;
}

// Rank 0 has no fewer runs than any other, so its progress stands for all.
static void show_progress(void *self, double done) {
    runner *r = self;
    schedule *all = r->all;
    char label[100];
    snprintf(label, sizeof label, "run %d of %d: %s from %.4g°", all->stepped * all->ranks + 1, all->count,
             r->scenario->name, txf_study_bearing(r->study, r->direction));
    txf_progress_show_share(
        &all->progress, fmin((all->stepped + done) / txf_divide_up(all->count, all->ranks), 0.999), label);
}

static void set_stepping(void *self, bool is_stepping) {
    runner *r = self;
    if (!is_stepping) r->all->stepped++;
    txf_pipeline_set_stepping(r->pipeline, is_stepping);
}

static bool write_record(void *self, const char *folder, txf_error *error) {
    runner *r = self;
    return txf_record_write(r->study, r->scenario, &r->simulation, folder, error);
}

static bool plan(runner *r, const char *resume_from, txf_error *error) {
    txf_simulation_options input = {.resume_from = resume_from,
                                    .steps = -1,
                                    .command = r->all->options->command,
                                    .read = read_case,
                                    .reader = r};
    r->simulation = (txf_simulation){0};
    if (txf_simulation_plan(&r->simulation, r->context, &input, error)) return true;
    txf_simulation_end(&r->simulation, error);
    return false;
}

// It goes on from a checkpoint that suits it, if the case has asked for those.
static bool run_one(runner *r, int run, txf_error *error) {
    if (!turn_to(r, run, error)) return false;
    txf_path folder = folder_of(r);
    const txf_run_options *given = r->all->options;
    txf_run_options options = *given;
    options.out = folder.text;
    options.batch = &(txf_batch){r, set_stepping, show_progress, write_record};
    options.resume = options.resume && plan(r, folder.text, &(txf_error){0});
    options.overwrite = !options.resume && (given->overwrite || given->resume);
    if (!options.resume && !plan(r, NULL, error)) return false;
    if (!r->all->has_shown_lattice) txf_simulation_show_lattice(&r->simulation);
    r->all->has_shown_lattice = true;
    txf_case_run(&r->simulation, &options, NULL, r->all->draw, error);
    return txf_simulation_end(&r->simulation, error);
}

static void take_runs(void *self, txf_pipeline *pipeline, txf_context *context) {
    schedule *all = self;
    runner r = {all, all->study, pipeline, .context = context};
    while (all->next < all->count && !all->is_interrupted) {
        int run = all->runs[all->next];
        all->next += all->ranks;
        txf_error own = {0};
        all->failed[run] = !run_one(&r, run, &own);
        if (own.status && !all->first.status) all->first = own;
        all->is_interrupted |= own.status == TXF_INTERRUPTED || txf_signal_caught();
    }
    txf_case_destroy(r.fitted);
}

// The device memory of this rank's largest run, at the most that any storage takes.
static double most_bytes(schedule *all) {
    const txf_context *context = all->context;
    runner r = {all, .study = all->study};
    double most = 0;
    for (int i = context->world->rank; i < all->count && !txf_signal_caught(); i += all->ranks) {
        txf_model *model = outline(&r, all->runs[i]);
        if (!model) continue;
        txf_subdomain whole =
            txf_subdomain_make(&model->setup, &txf_single_rank, context->device, TXF_POPULATIONS);
        most = fmax(most, txf_solver_bytes(&whole));
        txf_model_destroy(model);
    }
    txf_case_destroy(r.fitted);
    return most;
}

// Ranks that share a device already fill each other's pauses, and HDF5 and the renderer are for the main
// thread alone.
static bool can_overlap(void *self) {
    static const double ROOM = 2.5; // in runs: two, and on a CPU their geometry and outputs
    schedule *all = self;
    const txf_context *context = all->context;
    const txf_case *c = all->study->envelope;
    double memory = txf_device_adapter(context->device)->memory;
    return all->next < all->count && !c->write_fields && !c->write_checkpoints && c->series_every == 0 &&
           !c->write_report && isfinite(memory) && txf_context_sharers(context, context->world->rank) == 1 &&
           ROOM * most_bytes(all) < memory;
}

// `failed` has 1 for each run that has, on any rank. `first` is this rank's first failure.
static bool report_failures(const txf_study *study, const txf_communicator *world, const double *failed,
                            const txf_error *first, txf_error *error) {
    enum { MAX_NAMED = 12 };
    txf_error *causes = txf_ranks_all_gather(world, first, sizeof *first, error);
    const txf_error *cause = causes;
    while (causes && cause < causes + world->size - 1 && !cause->status) cause++;
    char names[MAX_NAMED * 64] = "", *next = names;
    int count = 0;
    for (int run = 0; run < study->climate.sectors * study->scenario_count; run++)
        if (failed[run] > 0 && count++ < MAX_NAMED)
            next += sprintf(next, "%s%s from %.4g°", next > names ? ", " : "",
                            study->scenarios[run % study->scenario_count].name,
                            txf_study_bearing(study, run / study->scenario_count));
    if (causes && count)
        txf_error_set(error, cause->status,
                      "%d of the runs failed (%s%s), so there is no report; --resume repeats only those. One "
                      "failed because %s",
                      count, names, count > MAX_NAMED ? ", and more" : "", cause->message);
    free(causes);
    return error->status == TXF_OK;
}

static void list_runs(runner *r, const txf_communicator *world, txf_error *error) {
    schedule *all = r->all;
    int total = r->study->climate.sectors * r->study->scenario_count;
    double done[MAX_RUNS] = {0};
    for (int run = world->rank; all->options->resume && run < total; run += world->size)
        done[run] = is_done(r, run);
    world->reduce(world, TXF_MAXIMUM, done, (size_t)total, error);
    for (int run = 0; run < total; run++)
        if (done[run] == 0) all->runs[all->count++] = run;
    if (all->options->resume) printf("Resumed   %d of the %d runs are done\n", total - all->count, total);
}

bool txf_study_run_directions(txf_study *study, txf_context *context, const txf_run_options *options,
                              txf_draw_view *draw, txf_error *error) {
    const txf_communicator *world = context->world;
    schedule all = {study, context, options, draw, .next = world->rank, .ranks = world->size};
    runner r = {&all, .study = study};
    list_runs(&r, world, error);

    txf_case_destroy(r.fitted);

    txf_context alone = *context;
    alone.world = &txf_single_rank;
    alone.ranks = &context->ranks[world->rank];
    all.progress = txf_progress_begin(0, 0, 0, 0);
    if (!error->status) txf_pipeline_run(&alone, (txf_pipeline_job){&all, take_runs, can_overlap});
    if (all.is_interrupted)
        txf_error_set(error, TXF_INTERRUPTED,
                      "the study was stopped; the runs that are done are in %s, and --resume goes on",
                      options->out);
    if (!world->reduce(world, TXF_MAXIMUM, all.failed, MAX_RUNS, error)) return false;
    if (all.count) txf_progress_show_share(&all.progress, 1, "all runs");
    return report_failures(study, world, all.failed, &all.first, error);
}
