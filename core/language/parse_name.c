#include "core/language/parse_name.h"

#include <math.h>
#include <string.h>

#include "core/base/spelling.h"
#include "core/language/built_ins.h"
#include "core/language/evaluate.h"
#include "core/language/hints.h"

enum { MAX_ADVICE = 128 }; // names

// Adds the names in scope to a list that ends with NULL.
static const char *const *with_scope(const txf_compiler *c, const char **names, int count, bool functions) {
    for (const txf_identifier *i = c->scope; i && count < MAX_ADVICE; i = i->outer)
        if ((i->kind == TXF_FUNCTION) == functions) names[count++] = i->name;
    return names;
}

static const txf_field_info *field_named(const txf_environment *environment, const char *name) {
    for (int i = 0; i < environment->field_count; i++)
        if (strcmp(environment->fields[i].name, name) == 0) return &environment->fields[i];
    return NULL;
}

// ---- Members

static txf_ast *member_node(txf_compiler *c, txf_ast *object, txf_identifier *member) {
    if (object->type == &c->parameters) c->result->parameters |= (uint64_t)1 << member->number;
    return txf_parser_node(c, (txf_ast){TXF_MEMBER, .a = object, .type = member->type,
                                        .length = member->length, .identifier = member});
}

static txf_identifier *member_named(const txf_type *type, const char *name) {
    txf_identifier *member = type->members;
    while (member && strcmp(member->name, name) != 0) member = member->next;
    return member;
}

static txf_ast *coordinate(txf_compiler *c, txf_ast *cell, const char *name) {
    txf_identifier *axis = TXF_NEW(c, txf_identifier);
    *axis = (txf_identifier){TXF_VARIABLE, name, name, &txf_int, .number = name[0] - 'x'};
    return member_node(c, cell, axis);
}

static txf_identifier *add_parameter(txf_compiler *c, const txf_token *name) {
    txf_environment *e = c->environment;
    if (e->parameter_count == TXF_MAX_PARAMETERS)
        txf_refuse(c, name->line, "a lattice has at most %d parameters", TXF_MAX_PARAMETERS - 1);
    e->parameters[e->parameter_count++] =
        txf_compiler_need(c, txf_pool_print(c->kept, c->error, "%s", name->text));
    return txf_parser_add_member(c, &c->parameters, (txf_identifier){.name = name->text, .type = &txf_float});
}

txf_ast *txf_parse_member(txf_compiler *c, txf_ast *object) {
    const txf_type *type = txf_parser_value(c, object)->type;
    const txf_token *name = txf_parser_take(c);
    if (name->kind != TXF_WORD) txf_parser_unexpected(c, name, "a member's name");
    if (type == &txf_cell && txf_is_among(name->text, "x y z")) return coordinate(c, object, name->text);
    txf_identifier *member = member_named(type, name->text);
    if (!member && type == &c->parameters && c->environment->adds_parameters) member = add_parameter(c, name);
    if (member) return member_node(c, object, member);
    if (type == &txf_cell) txf_refuse(c, name->line, "a Cell has only x, y and z");
    if (!type->members) txf_refuse(c, name->line, "a value of the type %s has no members", type->name);
    const char *names[MAX_ADVICE + 1] = {0};
    for (member = type->members; member && member->number < MAX_ADVICE; member = member->next)
        names[member->number] = member->name;
    txf_refuse(c, name->line, "there is no %s '%s'; %s", type == &c->parameters ? "parameter" : "member",
               name->text, txf_word_advice(name->text, names).text);
}

// ---- Variables

static txf_ast *name_node(txf_compiler *c, txf_identifier *i) {
    return txf_parser_node(c, (txf_ast){TXF_NAME, .type = i->type, .length = i->length, .identifier = i});
}

// In an expression, the kernel's own parameters are in scope under names that no text can have.
static txf_ast *hidden(txf_compiler *c, const char *name) { return name_node(c, txf_parser_find(c, name)); }

static txf_ast *expression_value(txf_compiler *c, const txf_token *name) {
    const txf_environment *e = c->environment;
    txf_identifier *parameter = member_named(&c->parameters, name->text);
    bool has_cell = c->context == TXF_IN_EXPRESSION;
    if (parameter) return member_node(c, hidden(c, "?p"), parameter);
    if (txf_is_among(name->text, "nx ny nz"))
        return txf_parser_literal(c, &txf_float, e->cells[name->text[1] - 'x']);
    if (has_cell && strcmp(name->text, "cell") == 0) return hidden(c, "?cell");
    if (has_cell && txf_is_among(name->text, "x y z"))
        return txf_parser_convert(c, coordinate(c, hidden(c, "?cell"), name->text), &txf_float);
    if (strcmp(name->text, "p") == 0)
        txf_refuse(c, name->line, "in an expression a parameter has no 'p.' before it");
    const char *names[TXF_MAX_PARAMETERS + 8] = {"nx", "ny", "nz", "pi", "x", "y", "z"};
    memcpy(names + (has_cell ? 7 : 4), e->parameters, sizeof e->parameters);
    txf_refuse(c, name->line, "an expression knows no '%s'; %s", name->text,
               txf_word_advice(name->text, names).text);
}

static txf_ast *variable(txf_compiler *c, const txf_token *name) {
    txf_identifier *found = txf_parser_find(c, name->text);
    if (found && found->kind <= TXF_CONSTANT) return name_node(c, found);
    if (found) txf_refuse(c, name->line, "'%s' is not a variable", name->text);
    if (txf_is_among(name->text, "true false")) return txf_parser_literal(c, &txf_bool, name->text[0] == 't');
    if (strcmp(name->text, "pi") == 0)
        return txf_parser_node(
            c, (txf_ast){TXF_LITERAL, .text = "3.14159265", .type = &txf_float, .value = M_PI});
    bool is_parameter = member_named(&c->parameters, name->text);
    if (txf_hint_for(name->text) && !is_parameter && !field_named(c->environment, name->text))
        txf_parser_unexpected(c, name, "a value");
    if (c->context != TXF_IN_KERNEL) return expression_value(c, name);
    if (is_parameter) txf_refuse(c, name->line, "a kernel reads that parameter as p.%s", name->text);
    if (field_named(c->environment, name->text))
        txf_refuse(
            c, name->line,
            "%s is a field, which load(cell, %s, channel, dx, dy, dz) reads; store(cell, channel, value) "
            "names none, and goes to the field that the kernel writes",
            name->text, name->text);
    txf_refuse(c, name->line, "'%s' is not declared; %s", name->text,
               txf_word_advice(name->text, with_scope(c, (const char * [MAX_ADVICE + 1]){0}, 0, false)).text);
}

// ---- Calls

static txf_ast *call(txf_compiler *c, txf_identifier *function, txf_parse_argument *argument) {
    txf_ast head = {0}, *last = &head;
    int line = c->previous->line;
    const txf_identifier *parameter = function->parameters;
    for (; parameter && (last == &head ? !txf_parser_sees(c, ")") : txf_parser_accept(c, ","));
         parameter = parameter->next) {
        txf_ast *given = argument(c);
        if (parameter->length && (given->length != parameter->length || given->type != parameter->type))
            txf_refuse(c, given->line, "'%s' is an array of %d of the type %s", parameter->name,
                       parameter->length, parameter->type->name);
        last = last->next = parameter->length ? given : txf_parser_convert(c, given, parameter->type);
    }
    if ((parameter && txf_parser_sees(c, ")")) || txf_parser_sees(c, ","))
        txf_refuse(c, line, "%s has %s parameters than this; see line %d", function->name,
                   parameter ? "more" : "fewer", function->line);
    txf_parser_expect(c, ")");
    return txf_parser_node(
        c, (txf_ast){TXF_CALL, line, .a = head.next, .type = function->type, .identifier = function});
}

static const txf_field_info *field_argument(txf_compiler *c) {
    const txf_environment *e = c->environment;
    const txf_token *name = txf_parser_take(c);
    const txf_field_info *field = field_named(e, name->text);
    if (field) return field;
    if (c->context != TXF_IN_KERNEL)
        txf_refuse(c, name->line, "an expression reads no field; write a kernel");
    const char *names[MAX_ADVICE + 1] = {0};
    for (int i = 0; i < e->field_count && i < MAX_ADVICE; i++) names[i] = e->fields[i].name;
    txf_refuse(c, name->line, "there is no field %s; a kernel names one in capitals; %s", name->text,
               txf_word_advice(name->text, names).text);
}

static void check_channel(txf_compiler *c, const txf_ast *channel, int channels, const char *field) {
    double value;
    if (txf_evaluate(channel, NULL, &value) && (value < 0 || value >= channels))
        txf_refuse(c, channel->line, "the field %s has no channel %.0f: it has %d, and they count from 0",
                   field, value, channels);
}

static void check_neighbour(txf_compiler *c, const txf_ast *load) {
    const txf_field_info *f = load->field;
    if (memcmp(f->cells, c->environment->cells, sizeof f->cells) != 0)
        txf_refuse(c, load->line,
                   "%s has another size than the field that this kernel writes, so read it with load_at",
                   f->name);
    double value;
    for (const txf_ast *offset = load->a->next; offset; offset = offset->next)
        if (txf_evaluate(offset, NULL, &value) && fabs(value) > f->ghost)
            txf_refuse(c, offset->line,
                       "this loads from %.0f cells away, and the field %s has `ghost: %d`; raise that, or "
                       "use load_at",
                       fabs(value), f->name, f->ghost);
}

static void bind_input(txf_compiler *c, txf_ast *load) {
    txf_translation *t = c->result;
    check_channel(c, load->a, load->field->channels, load->field->name);
    while (load->input < t->input_count && t->inputs[load->input] != load->field->number) load->input++;
    if (load->input == TXF_MAX_INPUTS)
        txf_refuse(c, load->line,
                   "a kernel reads at most %d fields; they can be joined as the channels of one",
                   TXF_MAX_INPUTS);
    t->input_count = txf_max(t->input_count, load->input + 1);
    t->inputs[load->input] = load->field->number;
    t->gathers[load->input] |= load->built_in->kind == TXF_LOAD_AT;
}

static const txf_type *type_for(char code) {
    return code == 'i' ? &txf_int : code == 'c' ? &txf_cell : code == 'v' ? &txf_void : &txf_float;
}

static txf_ast *converted(txf_compiler *c, const txf_built_in *f, txf_ast *value) {
    const txf_type *type = type_for(f->signature[0]);
    if (value->type != &txf_bool) txf_parser_number(c, value, f->name);
    return value->type == type ? value
                               : txf_parser_node(c, (txf_ast){TXF_CONVERSION, .a = value, .type = type});
}

// Reads the arguments that are values into an array, and returns their number.
static int read_arguments(txf_compiler *c, txf_ast *node, txf_ast **values, txf_parse_argument *argument) {
    const txf_built_in *f = node->built_in;
    int count = 0;
    const char *code = f->signature + 1;
    for (; *code && (code == f->signature + 1 ? !txf_parser_sees(c, ")") : txf_parser_accept(c, ","));
         code++) {
        if (*code == 'F') {
            node->field = field_argument(c);
            continue;
        }
        txf_ast *value = txf_parser_value(c, argument(c));
        if (*code == 'c' && value->type != &txf_cell) break;
        if (*code == 'n' && txf_parser_number(c, value, f->name)->type == &txf_float) node->type = &txf_float;
        if (*code != 'c')
            values[count++] = strchr("na", *code) ? value : txf_parser_convert(c, value, type_for(*code));
    }
    if (txf_parser_sees(c, *code ? ", )" : ",")) txf_refuse(c, node->line, "write %s(%s)", f->name, f->usage);
    txf_parser_expect(c, *code ? "," : ")");
    return count;
}

static txf_ast *built_in_call(txf_compiler *c, const txf_built_in *f, txf_parse_argument *argument) {
    bool overloaded = f->signature[0] == 'n';
    txf_ast *values[4] = {0}, call = {TXF_BUILT_IN, c->previous->line, .built_in = f,
                                      .type = overloaded ? &txf_int : type_for(f->signature[0])};
    for (int i = read_arguments(c, &call, values, argument) - 1; i >= 0; i--) {
        txf_ast *value = overloaded ? txf_parser_convert(c, values[i], call.type) : values[i];
        value->next = call.a;
        call.a = value;
    }
    if (f->kind == TXF_FIELD_SIZE && call.field)
        return txf_parser_literal(c, &txf_int, call.field->cells[f->name[strlen("cells_")] - 'x']);
    if (f->kind == TXF_CONVERTS && call.a) return converted(c, f, call.a);
    if (f->kind == TXF_STORE && call.a) check_channel(c, call.a, c->environment->channels, "that it writes");
    if (call.field && call.a) bind_input(c, &call);
    if (f->kind == TXF_LOAD && call.field && call.a) check_neighbour(c, &call);
    return txf_parser_node(c, call);
}

static const txf_built_in *built_in_named(const char *name) {
    const txf_built_in *f = txf_built_ins;
    while (f->name && strcmp(f->name, name) != 0) f++;
    return f->name ? f : NULL;
}

txf_ast *txf_store_node(txf_compiler *c, int channel, txf_ast *value) {
    txf_ast *first = txf_parser_literal(c, &txf_int, channel);
    first->next = value;
    return txf_parser_node(
        c, (txf_ast){TXF_BUILT_IN, .a = first, .type = &txf_void, .built_in = built_in_named("store")});
}

// The user's own functions hide the built-in ones.
txf_ast *txf_parse_name(txf_compiler *c, txf_parse_argument *argument) {
    const txf_token *name = txf_parser_take(c);
    if (!txf_parser_accept(c, "(")) return variable(c, name);
    txf_identifier *found = txf_parser_find(c, name->text);
    if (found && found->kind == TXF_FUNCTION) return call(c, found, argument);
    const txf_built_in *f = built_in_named(name->text);
    if (f) return built_in_call(c, f, argument);
    if (txf_hint_for(name->text)) txf_parser_unexpected(c, name, "a function");
    const char *names[MAX_ADVICE + 1] = {0};
    int count = 0;
    for (; txf_built_ins[count].name; count++) names[count] = txf_built_ins[count].name;
    txf_refuse(c, name->line, "the portable subset has no function '%s', and none is defined above; %s",
               name->text, txf_word_advice(name->text, with_scope(c, names, count, true)).text);
}
