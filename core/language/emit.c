#include "core/language/emit.h"

#include <math.h>

#include "core/kernels/user/limits.h"
#include "core/language/emit_expression.h"
#include "core/language/parse_expression.h"

typedef struct emitter {
    txf_compiler *c;
    FILE *out;
    int indent, loop_depth;
    bool may_be_cut; // the loops may turn more often than the driver allows
    bool has_long_loop;
} emitter;

static void begin_line(const emitter *e) { fprintf(e->out, "%*s", 4 * e->indent, ""); }

#define LINE(e, ...) (begin_line(e), fprintf((e)->out, __VA_ARGS__), fputc('\n', (e)->out))

// ---- Variables. All start as zeros, and arrays are passed by value.

static const char *zero_of(const emitter *e, const txf_type *type) {
    return type->members        ? TXF_TEXT(e->c, "%szero()", type->emitted)
           : type == &txf_float ? "0.0f"
           : type == &txf_int   ? "0"
                                : "false";
}

static void emit_declarator(const emitter *e, const txf_identifier *variable, const char *suffix) {
    fprintf(e->out, "%s %s%s", variable->type->emitted, variable->emitted, suffix);
    if (variable->length) fprintf(e->out, "[%d]", variable->length);
}

// Sets every element to zero, or to that of the argument. Short arrays get no loop, and so stay in registers.
static void emit_elements(const emitter *e, const char *owner, const txf_identifier *array,
                          bool is_argument) {
    bool loops = array->length > TXF_MAX_SHORT_ARRAY;
    if (loops) LINE(e, "EACH_IN(i, 0, %d)", array->length);
    for (int i = 0; i < (loops ? 1 : array->length); i++) {
        const char *index = loops ? "i" : TXF_TEXT(e->c, "%d", i);
        LINE(e, "%s%s[%s] = %s;", owner, array->emitted, index,
             is_argument ? TXF_TEXT(e->c, "%sgiven[%s]", array->emitted, index) : zero_of(e, array->type));
    }
}

static void emit_declaration(const emitter *e, const txf_identifier *variable, bool is_argument) {
    if (variable->type == &txf_cell) return; // there is only the kernel's own
    begin_line(e);
    emit_declarator(e, variable, "");
    if (!variable->length) fprintf(e->out, " = %s", variable->value ? "" : zero_of(e, variable->type));
    if (variable->value) txf_emit_operand(e->c, e->out, variable->value, 1);
    fputs(";\n", e->out);
    emit_elements(e, "", variable, is_argument);
}

static void emit_struct(emitter *e, const txf_type *type) {
    LINE(e, "\nSTRUCT(%s) {", type->emitted);
    e->indent++;
    for (const txf_identifier *member = type->members; member; member = member->next) {
        begin_line(e);
        emit_declarator(e, member, "");
        fputs(";\n", e->out);
    }
    fprintf(e->out, "};\n\nFN %s %s {\n", type->emitted, zero_of(e, type));
    LINE(e, "%s zero;", type->emitted);
    for (const txf_identifier *member = type->members; member; member = member->next) {
        if (!member->length) LINE(e, "zero.%s = %s;", member->emitted, zero_of(e, member->type));
        emit_elements(e, "zero.", member, false);
    }
    LINE(e, "return zero;\n}\nTXF_SELECTABLE(%s, %sheld, %stake)", type->emitted, type->emitted,
         type->emitted);
    e->indent--;
}

// ---- Statements

static void emit_statement(emitter *e, const txf_ast *node);

static void emit_block(emitter *e, const txf_ast *block) {
    fputs("{\n", e->out);
    e->indent++;
    for (const txf_ast *node = block->a; node; node = node->next) emit_statement(e, node);
    e->indent--;
    begin_line(e);
    fputc('}', e->out);
}

static void emit_effect(const emitter *e, const txf_ast *node) {
    if (node && node->kind == TXF_BINARY && node->text[0] == ',') { // WebGL has no comma beside a void call
        emit_effect(e, node->a);
        emit_effect(e, node->b);
        return;
    }
    begin_line(e);
    if (node) txf_emit_expression(e->c, e->out, node);
    fputs(";\n", e->out);
}

static bool counts_trips(const emitter *e, const txf_ast *loop) {
    return e->c->environment->driver_trips && loop->trips >= e->c->environment->driver_trips;
}

static void emit_loop_condition(const emitter *e, const txf_ast *loop) {
    txf_emit_operand(e->c, e->out, loop->b, txf_precedence_of("||"));
    int most = e->c->environment->driver_trips - 2; // the last turn only tests the condition
    if (counts_trips(e, loop))
        fprintf(e->out, " && txf_bounded(cell, ++trips, 0, %d, %d) > 0", most,
                txf_add_check(e->c, loop->line,
                              "this loop does not end within the %d turns that this GPU allows one", most));
    if (loop->charge > 0)
        fprintf(e->out, " && txf_turn(cell, %.0f, %d)", loop->charge,
                txf_add_check(e->c, loop->line,
                              "this loop does not end within the %d turns that a cell may take", MAX_TURNS));
}

static bool is_long_and_simple(const txf_ast *loop) {
    return loop->is_simple && loop->trips >= 128 && isfinite(loop->trips);
}

// Where a driver limits the turns, a long inner loop is partly unrolled, so that a turn takes many trips.
static int unrolling_of(const emitter *e, const txf_ast *loop) {
    enum { FACTOR = 32, MAX_NODES = 8000 };
    if (!e->may_be_cut || !is_long_and_simple(loop)) return 1;
    return (int)fmax(fmin(FACTOR, MAX_NODES / loop->size), 1);
}

static void emit_unrolled(emitter *e, const txf_ast *loop, int copies) {
    fputs("{\n", e->out);
    e->indent++;
    for (int i = 0; i < copies; i++) {
        if (i) {
            emit_effect(e, loop->c);
            begin_line(e);
            fputs("if (!(", e->out);
            emit_loop_condition(e, loop);
            fputs(")) break;\n", e->out);
        }
        emit_statement(e, loop->d);
    }
    e->indent--;
    begin_line(e);
    fputc('}', e->out);
}

static void emit_for(emitter *e, const txf_ast *loop) {
    enum { MAX_NODES = 200 };
    if (is_long_and_simple(loop) && loop->size <= MAX_NODES) {
        fputs("TXF_UNROLL ", e->out);
        e->has_long_loop = true;
    }
    fputs("for (; ", e->out);
    emit_loop_condition(e, loop);
    fputs("; ", e->out);
    if (loop->c) txf_emit_expression(e->c, e->out, loop->c);
    fputs(") ", e->out);
    if (unrolling_of(e, loop) > 1)
        emit_unrolled(e, loop, unrolling_of(e, loop));
    else
        emit_block(e, loop->d);
}

static void emit_driver_check(const emitter *e, int line) {
    if (e->may_be_cut)
        LINE(e, "txf_check_driver(cell, %d);",
             txf_add_check(e->c, line,
                           "the loops do not end within the %d turns that this driver allows a cell",
                           e->c->environment->driver_turns));
}

static void emit_loop(emitter *e, const txf_ast *loop) {
    LINE(e, "{");
    e->indent++;
    e->loop_depth++;
    if (counts_trips(e, loop)) LINE(e, "int trips = 0;");
    for (const txf_ast *start = loop->a; start; start = start->next) emit_statement(e, start);
    begin_line(e);
    if (loop->kind == TXF_FOR) {
        emit_for(e, loop);
    } else {
        fputs("do ", e->out);
        emit_block(e, loop->d);
        fputs(" while (", e->out);
        emit_loop_condition(e, loop);
        fputs(");", e->out);
    }
    fputc('\n', e->out);
    if (!--e->loop_depth) emit_driver_check(e, loop->line);
    e->indent--;
    LINE(e, "}");
}

static void emit_if(emitter *e, const txf_ast *node) {
    fputs("if (", e->out);
    txf_emit_expression(e->c, e->out, node->a);
    fputs(") ", e->out);
    emit_block(e, node->b);
    if (!node->c) return;
    fputs(" else ", e->out);
    emit_block(e, node->c);
}

static void emit_jump(emitter *e, const txf_ast *node) {
    fprintf(e->out, "%s%s", node->text, node->a ? " " : "");
    if (node->a) txf_emit_expression(e->c, e->out, node->a);
    fputc(';', e->out);
}

static void emit_statement(emitter *e, const txf_ast *node) {
    switch (node->kind) {
    case TXF_DECLARATION: emit_declaration(e, node->identifier, false); break;
    case TXF_DISCARD: emit_effect(e, node->a); break;
    case TXF_FOR:
    case TXF_DO: emit_loop(e, node); break;
    default:
        begin_line(e);
        (node->kind == TXF_IF ? emit_if : node->kind == TXF_JUMP ? emit_jump : emit_block)(e, node);
        fputc('\n', e->out);
    }
}

// ---- Functions

static bool always_returns(const txf_ast *node) {
    if (node->kind == TXF_IF) return node->c && always_returns(node->b) && always_returns(node->c);
    for (const txf_ast *part = node->kind == TXF_BLOCK ? node->a : NULL; part; part = part->next)
        if (always_returns(part)) return true;
    return node->kind == TXF_JUMP && node->text[0] == 'r';
}

static bool is_copied(const txf_identifier *parameter) { return parameter->length && parameter->assignments; }

static void emit_function(emitter *e, const txf_identifier *f) {
    fprintf(e->out, "\nFN %s %s(Cell cell", f->type->emitted, f->emitted);
    for (const txf_identifier *parameter = f->parameters; parameter; parameter = parameter->next) {
        if (parameter->type == &txf_cell) continue;
        fputs(", ", e->out);
        emit_declarator(e, parameter, is_copied(parameter) ? "given" : "");
    }
    fputs(") {\n", e->out);
    e->indent++;
    for (const txf_identifier *parameter = f->parameters; parameter; parameter = parameter->next)
        if (is_copied(parameter)) emit_declaration(e, parameter, true);
    if (f->kind == TXF_CONSTANT) {
        emit_statement(e, &(txf_ast){TXF_JUMP, .text = "return", .a = f->value});
    } else {
        for (const txf_ast *node = f->value->a; node; node = node->next) emit_statement(e, node);
        if (f->type != &txf_void && !always_returns(f->value))
            LINE(e, "txf_fault(cell, %d); return %s;",
                 txf_add_check(e->c, f->value->line, "%s ends without returning a value", f->name),
                 zero_of(e, f->type));
    }
    e->indent--;
    LINE(e, "}");
}

static void emit_gathers(const emitter *e, int input) {
    const txf_field_info *field = e->c->environment->fields;
    while (field->number != e->c->result->inputs[input]) field++;
    LINE(e, "// INPUT_%d is %s.", input, field->name);
    if (!e->c->result->gathers[input]) return;
    fprintf(e->out,
            "FN float load_inside_%d(Cell cell, int channel, int x, int y, int z) {\n"
            "    return load(txf_moved(cell, x, y, z), INPUT_%d, channel, 0, 0, 0);\n"
            "}\n"
            "FN float load_at_%d(Cell cell, int channel, int x, int y, int z) {\n"
            "    bool inside = x >= 0 && x < %d && y >= 0 && y < %d && z >= 0 && z < %d;\n"
            "    return inside ? load_inside_%d(cell, channel, x, y, z) : NOT_A_NUMBER;\n"
            "}\n",
            input, input, input, field->cells[0], field->cells[1], field->cells[2], input);
}

// In the order of their declarations.
static void emit_structs(emitter *e, const txf_identifier *last) {
    if (last->outer) emit_structs(e, last->outer);
    if (last->kind == TXF_STRUCT) emit_struct(e, last->type);
}

void txf_emit_kernel(txf_compiler *c, FILE *out) {
    const txf_identifier *kernel = c->functions[c->function_count - 1];
    int limit = c->environment->driver_turns;
    emitter e = {c, out, .may_be_cut = limit && (c->has_open_loops || kernel->turns > limit / 4.0)};
    fputs("#define USERS_KERNEL\n#define PARAMETERS Parameters\n#include \"core/kernels/user/functions.h\"\n",
          out);
    for (int input = 0; input < c->result->input_count; input++) emit_gathers(&e, input);
    emit_struct(&e, &c->parameters);
    fputs("\n// Your kernel, as translated.\n", out);
    emit_structs(&e, c->scope);
    for (int i = 0; i < c->function_count; i++) emit_function(&e, c->functions[i]);
    fputs("\nFN void kernel(Cell cell, Parameters p) {\n", out);
    for (int i = 0; i < c->environment->channels; i++)
        fprintf(out, "    store(cell, %d, NOT_A_NUMBER);\n", i);
    fprintf(out, "    TXF_BEGIN_CHECKS(cell);\n    %s(cell, p);\n", kernel->emitted);
    e.indent++;
    emit_driver_check(&e, kernel->line);
    fputs(c->result->check_count ? "    txf_report_fault(cell);\n}\n" : "}\n", out);
    // On cuda a long loop needs more registers than the compiler would take, to keep many loads in flight.
    if (e.has_long_loop) fputs("#define MIN_BLOCKS 2\n", out);
}
