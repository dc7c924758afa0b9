#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/embedded.h"
#include "core/base/file.h"
#include "core/base/spelling.h"
#include "core/base/units.h"
#include "tools/validation/verdict.h"

enum { MOST_STUDIES = 32 };

// ---- One study

static bool score_run(void *context, const txf_plan *plan, const txf_solver *solver, txf_error *error) {
    txf_exam *exam = context;
    const txf_case *c = plan->scene->c;
    if (c->probe_count != exam->station_count)
        return txf_fail(error, TXF_BAD_INPUT, "--set: a study chooses its own probes");
    const txf_reading *readings = plan->summary.probes;

    exam->study->score(exam, &(txf_evidence){plan->scene, solver, readings});

    txf_exam_note_cost(exam, &plan->crew, plan->summary.steps, plan->summary.seconds);
    exam->warnings = txf_pool_allocate(&exam->pool, (size_t)c->warnings.count, sizeof *exam->warnings, error);
    for (; !error->status && exam->warning_count < c->warnings.count; exam->warning_count++)
        exam->warnings[exam->warning_count] =
            txf_pool_print(&exam->pool, error, "%s", c->warnings.lines[exam->warning_count]);
    return error->status == TXF_OK;
}

// The study's file, with its stations as the probes. The caller frees it.
static char *case_text(const txf_exam *exam, txf_error *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = txf_text_open(&text, &size, error);
    if (!out) return NULL;
    fprintf(out, "%soutput: {fields: none, checkpoint: none, report: none}\nprobes: [\n",
            txf_embedded_find(txf_path_join("tools/validation", exam->study->file).text)->start);
    for (const txf_station *s = exam->stations; s < exam->stations + exam->station_count; s++)
        fprintf(out, "{position: [%.9g, %.9g, %.9g]},\n", s->position[0], s->position[1], s->position[2]);
    fputs("]\n", out);
    txf_text_close(out, error);
    return text;
}

// The study's own assignments come first, so that the user's can change them.
static void set_case(txf_exam *exam, const txf_options *given, txf_options *options) {
    const txf_study *study = exam->study;
    double cell = study->length / exam->resolution, cells[3];
    for (int axis = 0; axis < 3; axis++) cells[axis] = fmax(round(study->extent[axis] / cell), 1);
    const char **next = options->settings;
    *next++ = txf_pool_print(&exam->pool, exam->error, "domain.cell=%s", txf_exact(cell).text);
    *next++ = txf_pool_print(&exam->pool, exam->error, "domain.cells=[%.0f, %.0f, %.0f]", cells[0], cells[1],
                             cells[2]);
    if (study->setting) *next++ = study->setting;
    if (exam->setting) *next++ = exam->setting;
    for (int i = 0; given->settings[i]; i++) *next++ = given->settings[i];
    *next = NULL;
}

static bool take(txf_exam *exam, const txf_invocation *invocation, const txf_options *given,
                 txf_error *error) {
    const txf_study *study = exam->study;
    printf("\n%s\n", study->title);
    if (study->run) {
        study->run(exam, invocation, given);
        return error->status == TXF_OK;
    }
    if (study->lay_out) study->lay_out(exam);
    txf_path path = txf_path_join(study->needs_data ? exam->data : exam->folder, study->file),
             folder = txf_path_join(exam->folder, study->name);
    char *text = case_text(exam, error);
    txf_options options = *given;
    options.argument = path.text;
    options.text = text;
    options.out = folder.text;
    set_case(exam, given, &options);
    bool ok = invocation->world->agree(invocation->world, error) &&
              txf_run_case(invocation, &options, score_run, exam, error);
    free(text);
    return ok;
}

// ---- The command

// Those that the name stands for: all, one, or those whose names go on from it after an underscore.
static int choose(const txf_options *options, const txf_study *chosen[MOST_STUDIES], txf_error *error) {
    const txf_study *const lists[] = {txf_exact_studies, txf_cavity_studies, txf_vortex_studies,
                                      txf_cylinder_studies, txf_tunnel_studies};
    const char *names[MOST_STUDIES + 1] = {0}, *name = options->argument;
    size_t length = name ? strlen(name) : 0;
    int count = 0;
    for (int i = 0, known = 0; i < TXF_COUNT(lists); i++)
        for (const txf_study *study = lists[i]; study->name; study++) {
            names[known++] = study->name;
            if (name && (strncmp(study->name, name, length) != 0 || !strchr("_", study->name[length])))
                continue;
            if (options->data || !study->needs_data)
                chosen[count++] = study;
            else if (name)
                txf_error_set(error, TXF_BAD_INPUT,
                              "%s needs the measurements; give their folder with --data", study->name);
            else
                printf("Skipped   %s, which needs --data\n", study->name);
        }
    if (!count)
        txf_error_set(error, TXF_BAD_INPUT, "unknown study '%s'; %s", name,
                      txf_word_advice(name ? name : "", names).text);
    return count;
}

// The measurements may lie in the folder, or in its "reference".
static txf_path find_data(const char *folder, txf_error *error) {
    txf_path path = txf_path_join(folder, "reference");
    if (access(path.text, F_OK) != 0) snprintf(path.text, sizeof path.text, "%s", folder);
    if (access(path.text, F_OK) != 0)
        txf_error_set(error, TXF_BAD_INPUT, "--data: there is no folder %s", folder);
    return path;
}

static bool conclude(const txf_exam *exams, int count, const char *page, txf_error *error) {
    int short_of = 0;
    putchar('\n');
    for (const txf_exam *exam = exams; exam < exams + count; exam++) {
        txf_verdict_print(exam);
        for (int i = 0; i < exam->score_count; i++) short_of += !txf_score_passes(&exam->scores[i]);
    }
    printf("The plots are in %s\n", page);
    return !short_of || txf_fail(error, TXF_FAILED, "%d of the scores fell short", short_of);
}

bool txf_validate(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {"[NAME]",
                                      "Run cases whose answers are known, and write their scores and plots. "
                                      "NAME is a study, or the start of "
                                      "several, such as cavity or aij_e; without it, all are run.",
                                      TXF_OUT | TXF_OVERWRITE | TXF_SET | TXF_MEASUREMENTS |
                                          TXF_DEVICE_OPTIONS};
    txf_options options = txf_options_parse(invocation, &syntax);
    const txf_communicator *world = invocation->world;
    const char *folder = options.out ? options.out : "validation";
    txf_path csv = txf_path_join(folder, "scores.csv"), page = txf_path_join(folder, "validation.html");
    txf_path data = options.data ? find_data(options.data, error) : (txf_path){""};
    const txf_study *studies[MOST_STUDIES];
    int count = choose(&options, studies, error), done = 0;
    if (!error->status && world->rank == 0 && txf_may_write(csv.text, &options, error) &&
        txf_may_write(page.text, &options, error))
        txf_folder_create(folder, error);
    txf_exam *exams = txf_allocate((size_t)count, sizeof *exams, error);
    if (!world->agree(world, error) || !exams) count = 0;

    for (; done < count && !error->status; done++) {
        exams[done] = (txf_exam){.study = studies[done],
                                 .data = options.data ? data.text : NULL,
                                 .folder = folder,
                                 .writes = world->rank == 0,
                                 .resolution = options.resolution > 0 ? (int)options.resolution
                                                                      : studies[done]->resolution,
                                 .error = error};
        // The files are written after each study, so that a long validation which is cut short leaves what it
        // has.
        if (take(&exams[done], invocation, &options, error) && world->rank == 0 &&
            txf_verdict_write_csv(exams, done + 1, csv.text, error))
            txf_verdict_write_page(exams, done + 1, invocation->line, page.text, error);
        world->agree(world, error);
    }
    bool ok = !error->status && conclude(exams, count, page.text, error);
    for (int i = 0; i < done; i++) txf_pool_free(&exams[i].pool);
    free(exams);
    return ok;
}
