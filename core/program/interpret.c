#include "core/program/interpret.h"

#include <float.h>
#include <string.h>

#include "core/program/build.h"
#include "core/program/faults.h"
#include "core/program/reduce.h"

// A numerical failure is first a finding and not an error, so that the ranks can still replay and draw.
typedef struct interpreter {
    txf_program *program;
    txf_lattice *lattice;
    txf_error *error;
    bool watches;    // it checks every kernel's result
    bool may_replay; // the finding is a value that is not finite, of no known kernel
    txf_error finding;
} interpreter;

static bool goes_on(const interpreter *in) { return !in->finding.status && !in->error->status; }

static void check_fields(interpreter *in) {
    txf_lattice *lattice = in->lattice;
    for (int i = 0; i < lattice->field_count && goes_on(in); i++)
        in->may_replay = txf_find_non_finite(lattice, &lattice->fields[i], NULL, &in->finding, in->error);
}

// ---- Instructions

// The least that a kernel must move: it reads each of its fields once, and writes its own.
static double traffic_of(const txf_user_kernel *kernel) {
    double floats = 0;
    for (int i = -1; i < kernel->translation.input_count; i++) {
        const txf_user_field *field = i < 0 ? kernel->writes : kernel->reads[i];
        floats += (double)txf_box_cells(field->domain.box) * txf_user_field_layout(field)->channels;
    }
    return floats * sizeof(float);
}

static void run_kernel(interpreter *in, const txf_instruction *i) {
    const txf_user_kernel *kernel = &in->lattice->kernels[i->kernel];
    in->program->traffic += traffic_of(kernel);
    if (txf_lattice_run(in->lattice, i->kernel, in->error) && in->watches)
        txf_find_non_finite(in->lattice, i->target, kernel, &in->finding, in->error);
}

static void set_to_total(interpreter *in, const txf_instruction *i) {
    txf_totals t;
    in->program->traffic += (double)txf_box_cells(i->target->domain.box) * sizeof(float);
    if (!txf_faults_read(in->lattice, in->error) ||
        !txf_user_field_reduce(in->lattice, i->target, i->channel, i->total == TXF_TOTAL_SUM, &t, in->error))
        return;
    in->lattice->parameters[i->parameter] = (double[]){t.sum, t.least, t.greatest}[i->total];
    if (!isfinite(t.sum)) check_fields(in);
}

// Reports a formula that has gone wrong, with the parameters that it reads.
static void report(interpreter *in, const txf_node *node, const txf_formula *formula, const char *what) {
    check_fields(in); // which would be the cause
    if (!goes_on(in)) return;
    char values[1024] = "";
    for (int i = 0; i < in->lattice->parameter_count; i++)
        if (formula->parameters >> i & 1)
            snprintf(values + strlen(values), sizeof values - strlen(values), "%s %s = %.6g",
                     values[0] ? "," : ", with", in->lattice->parameter_names[i], in->lattice->parameters[i]);
    txf_error_set(&in->finding, TXF_DIVERGED, "%s: `%s` %s%s", txf_node_place(node).text, node->text, what,
                  values);
}

static void set_to_value(interpreter *in, const txf_instruction *i) {
    double value = txf_formula_value(&i->value_formula, in->lattice->parameters);
    if (fabs(value) <= (double)FLT_MAX)
        in->lattice->parameters[i->parameter] = value;
    else
        report(in, i->value, &i->value_formula, "is not finite");
}

static void execute(interpreter *in, const txf_instruction *i);

static void repeat(interpreter *in, const txf_instruction *i) {
    double *parameters = in->lattice->parameters, turns = txf_formula_value(&i->value_formula, parameters);
    char what[128];
    if (!(turns >= 0 && turns <= INT32_MAX && fabs(turns - round(turns)) < 1e-9)) {
        snprintf(what, sizeof what, "must be a whole number of turns, and is %g", turns);
        report(in, i->value, &i->value_formula, what);
        return;
    }
    for (int turn = 0; turn < round(turns) && goes_on(in); turn++) {
        if (i->parameter) parameters[i->parameter] = turn;
        execute(in, i->body);
        if (i->until && txf_formula_value(&i->until_formula, parameters) != 0) return;
    }
    if (!i->until) return;
    snprintf(what, sizeof what, "does not hold after the %.0f turns that `repeat` allows", turns);
    report(in, i->until, &i->until_formula, what);
}

static void execute(interpreter *in, const txf_instruction *i) {
    for (; i && goes_on(in); i = i->next) {
        switch (i->kind) {
        case TXF_RUN_KERNEL: run_kernel(in, i); break;
        case TXF_REPEAT: repeat(in, i); break;
        case TXF_SET_TO_TOTAL: set_to_total(in, i); break;
        case TXF_SET_TO_VALUE: set_to_value(in, i); break;
        }
    }
}

static void take_step(interpreter *in) {
    in->lattice->parameters[0] = (double)in->program->step++;
    execute(in, in->program->instructions);
}

// ---- Failures

// A run repeats bit for bit. The replay checks every kernel from the last step at which all was finite.
static void replay(interpreter *first) {
    txf_program *program = first->program;
    int64_t from = program->finite_at, to = program->step;
    if (program->hooks.replay) program->hooks.replay(program->hooks.self, &first->finding);
    interpreter in = {program, program->lattice, .error = first->error};
    txf_program_reset(program, in.error);
    while (goes_on(&in) && program->step < to) {
        in.watches = program->step >= from;
        take_step(&in);
    }
    if (in.finding.status) first->finding = in.finding;
}

static bool conclude(interpreter *in) {
    txf_program *program = in->program;
    if (!in->finding.status) return txf_lattice_is_ok(in->lattice, in->error);
    if (in->may_replay && program->step) replay(in);
    if (!in->error->status && program->hooks.fail) program->hooks.fail(program->hooks.self, in->error);
    if (program->step)
        txf_error_set(in->error, TXF_DIVERGED, "in step %lld, %s", (long long)program->step,
                      in->finding.message);
    else
        txf_error_set(
            in->error, TXF_DIVERGED,
            "at the start, %s. Its file has such a value, or its expression a division by zero, or a root "
            "or logarithm of a negative number",
            in->finding.message);
    return txf_lattice_is_ok(in->lattice, in->error);
}

// The finding's message is left uninitialised: it is long, and a step may be short.
static interpreter *begin(interpreter *in, txf_program *program, txf_error *error) {
    in->program = program;
    in->lattice = program->lattice;
    in->error = error;
    in->watches = in->may_replay = false;
    in->finding.status = TXF_OK;
    return in;
}

bool txf_program_check(txf_program *program, txf_error *error) {
    interpreter in;
    check_fields(begin(&in, program, error));
    if (goes_on(&in)) program->finite_at = program->step;
    return conclude(&in);
}

bool txf_program_start(txf_program *program, txf_error *error) {
    return txf_program_reset(program, error) && txf_program_check(program, error);
}

bool txf_program_advance_unchecked(txf_program *program, txf_error *error) {
    interpreter in;
    take_step(begin(&in, program, error));
    return conclude(&in);
}

bool txf_program_advance(txf_program *program, txf_error *error) {
    enum { CHECK_EVERY = 1000 };
    return txf_program_advance_unchecked(program, error) &&
           (program->step % CHECK_EVERY || txf_program_check(program, error));
}
