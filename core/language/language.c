// The compiler's phases in order.
#include "core/language/language.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/language/effects.h"
#include "core/language/emit.h"
#include "core/language/evaluate.h"
#include "core/language/parse_expression.h"
#include "core/language/parse_name.h"
#include "core/language/parse_statement.h"
#include "core/language/preprocess.h"
#include "core/language/ranges.h"
#include "core/language/tokens.h"

typedef struct job {
    txf_compiler c;
    const txf_text *source;
    txf_formula *formula;
    bool is_condition;
    FILE *out;
    char *text;
    size_t size;
} job;

static void declare_parameters(txf_compiler *c) {
    c->parameters = (txf_type){"Parameters", .emitted = "Parameters"};
    for (int i = 0; i < c->environment->parameter_count; i++)
        txf_parser_add_member(c, &c->parameters,
                              (txf_identifier){.name = c->environment->parameters[i], .type = &txf_float});
}

static bool run(job *j, void (*phases)(job *j)) {
    txf_compiler *c = &j->c;
    *c->result = (txf_translation){0};
    c->path = j->source->path;
    if (!c->error->status && setjmp(c->failed) == 0) {
        declare_parameters(c);
        phases(j);
    }
    if (j->out && txf_text_close(j->out, c->error))
        c->result->text = txf_pool_print(c->kept, c->error, "%s", j->text);
    free(j->text);
    if (j->formula) txf_pool_adopt(c->kept, &c->pool);
    txf_pool_free(&c->pool);
    return c->error->status == TXF_OK;
}

static void finish(job *j, txf_identifier *kernel) {
    txf_check_effects(&j->c, kernel);
    txf_find_ranges(&j->c);
    j->out = txf_compiler_need(&j->c, txf_text_open(&j->text, &j->size, j->c.error));
    txf_emit_kernel(&j->c, j->out);
}

// ---- Kernels

static void translate_kernel(job *j) {
    txf_compiler *c = &j->c;
    finish(j, txf_parse_file(c, txf_preprocess(c, txf_tokenise(c, j->source))));
}

bool txf_translate_kernel(txf_pool *pool, txf_environment *environment, const txf_text *source,
                          txf_translation *result, txf_error *error) {
    job j = {{.kept = pool, .error = error, .environment = environment, .result = result}, .source = source};
    return run(&j, translate_kernel);
}

// ---- Expressions

// The kernel around an expression, whose parameters parse_name.c finds by these names.
static txf_identifier *declare_kernel(txf_compiler *c) {
    txf_identifier *kernel =
        txf_parser_declare(c, (txf_identifier){TXF_FUNCTION, "?kernel", .type = &txf_void});
    kernel->parameters = txf_parser_declare(c, (txf_identifier){TXF_VARIABLE, "?cell", .type = &txf_cell});
    kernel->parameters->next =
        txf_parser_declare(c, (txf_identifier){TXF_VARIABLE, "?p", .type = &c->parameters});
    kernel->emitted = "initial_";
    kernel->parameters->next->emitted = "p";
    return kernel;
}

static void translate_expressions(job *j) {
    txf_compiler *c = &j->c;
    txf_identifier *kernel = declare_kernel(c);
    txf_ast head = {0}, *last = &head;
    for (int i = 0; i < c->environment->channels; i++) {
        c->path = j->source[i].path;
        txf_ast *value =
            txf_parse_whole_expression(c, txf_tokenise(c, &j->source[i]), TXF_IN_EXPRESSION, &txf_float);
        last = last->next = txf_parser_node(c, (txf_ast){TXF_DISCARD, .a = txf_store_node(c, i, value)});
    }
    kernel->value = txf_parser_node(c, (txf_ast){TXF_BLOCK, .a = head.next});
    finish(j, kernel);
}

bool txf_translate_expressions(txf_pool *pool, txf_environment *environment, const txf_text *sources,
                               txf_translation *result, txf_error *error) {
    job j = {{.kept = pool, .error = error, .environment = environment, .result = result}, .source = sources};
    return run(&j, translate_expressions);
}

static void parse_formula(job *j) {
    txf_compiler *c = &j->c;
    declare_kernel(c);
    const txf_ast *tree = txf_parse_whole_expression(c, txf_tokenise(c, j->source), TXF_IN_FORMULA,
                                                     j->is_condition ? &txf_bool : &txf_float);
    *j->formula = (txf_formula){tree, c->result->parameters};
}

bool txf_formula_parse(txf_pool *pool, txf_environment *environment, const txf_text *source,
                       bool is_condition, txf_formula *formula, txf_error *error) {
    job j = {{.kept = pool, .error = error, .environment = environment, .result = &(txf_translation){0}},
             source,
             formula,
             .is_condition = is_condition};
    return run(&j, parse_formula);
}

double txf_formula_value(const txf_formula *formula, const double *parameters) {
    double value;
    return txf_evaluate(formula->tree, parameters, &value) ? value : (double)NAN;
}
