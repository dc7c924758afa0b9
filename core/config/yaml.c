#include "core/config/yaml.h"

#include <string.h>
#include <yaml.h>

#include "core/base/box.h"
#include "core/base/file.h"

// Limits far above any real case. They stop recursive aliases, and those that expand exponentially.
enum { MAX_DEPTH = 32, MAX_NODES = 2000000, MAX_KEYS = 1000, MAX_ANCHORS = 1000, MAX_TEXT = 128 << 20 };

typedef struct converter {
    txf_pool *pool;
    const char *file;
    yaml_document_t document;
    int nodes;
    size_t text; // bytes
    txf_error *error;
} converter;

static const char *copy_text(converter *c, const yaml_node_t *scalar) {
    c->text += scalar->data.scalar.length;
    if (c->text > MAX_TEXT)
        txf_line_fail(c->file, scalar->start_mark.line + 1, c->error,
                      "the aliases make more than %d MiB of text", MAX_TEXT >> 20);
    if (c->error->status) return NULL;
    return txf_pool_print(c->pool, c->error, "%s", (const char *)scalar->data.scalar.value);
}

static bool convert(converter *c, const yaml_node_t *from, txf_node *node, int depth);

static bool convert_pair(converter *c, const yaml_node_pair_t *pair, txf_node *map, int depth) {
    const yaml_node_t *key = yaml_document_get_node(&c->document, pair->key);
    if (key->type != YAML_SCALAR_NODE) return txf_node_fail(map, c->error, "a key must be a plain word");
    int count = txf_node_count(map);
    if (count == MAX_KEYS) return txf_node_fail(map, c->error, "has more than %d keys", MAX_KEYS);
    const char *text = copy_text(c, key);
    txf_node *child = text ? txf_node_add(c->pool, map, text, TXF_SCALAR, "", c->error) : NULL;
    if (!child) return false;
    child->line = (int)key->start_mark.line + 1;
    if (txf_node_count(map) == count) return txf_node_fail(child, c->error, "this key is given twice");
    return convert(c, yaml_document_get_node(&c->document, pair->value), child, depth);
}

static bool convert(converter *c, const yaml_node_t *from, txf_node *node, int depth) {
    if (depth > MAX_DEPTH) return txf_node_fail(node, c->error, "is nested more than %d deep", MAX_DEPTH);
    if (++c->nodes > MAX_NODES)
        return txf_node_fail(node, c->error, "the file has more than %d values", MAX_NODES);
    if (from->type == YAML_SCALAR_NODE) {
        node->text = copy_text(c, from);
        node->quoted = from->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
        return node->text != NULL;
    }
    if (from->type == YAML_MAPPING_NODE) {
        node->kind = TXF_MAP;
        for (yaml_node_pair_t *p = from->data.mapping.pairs.start; p < from->data.mapping.pairs.top; p++)
            if (!convert_pair(c, p, node, depth + 1)) return false;
        return true;
    }
    node->kind = TXF_LIST;
    for (yaml_node_item_t *i = from->data.sequence.items.start; i < from->data.sequence.items.top; i++) {
        const yaml_node_t *entry = yaml_document_get_node(&c->document, *i);
        txf_node *child = txf_node_add(c->pool, node, NULL, TXF_SCALAR, "", c->error);
        if (!child) return false;
        child->line = (int)entry->start_mark.line + 1;
        if (!convert(c, entry, child, depth + 1)) return false;
    }
    return true;
}

static void report_syntax(const yaml_parser_t *parser, const char *file, const char *text, size_t size,
                          txf_error *error) {
    size_t line = parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < parser->problem_offset && i < size; i++) line += text[i] == '\n';
        txf_line_fail(file, line, error, "%s; save the file as UTF-8 text", parser->problem);
    } else if (parser->context) {
        txf_line_fail(file, line, error, "not valid YAML: %s, %s from line %zu%s", parser->problem,
                      parser->context, parser->context_mark.line + 1,
                      memchr(text, '\t', size) ? "; indent with spaces, not tabs" : "");
    } else {
        txf_line_fail(file, line, error, "not valid YAML: %s%s", parser->problem,
                      strstr(parser->problem, "mapping values")
                          ? "; check the indent, and put a value with a colon in quotes"
                          : "");
    }
}

// libyaml's loader is quadratic in the depth and in the anchors, so a scan first refuses a file with too
// many, or with a tag that the loader would drop. Syntax errors are left for the loader to find.
static bool check_size(const char *file, const char *text, size_t size, txf_error *error) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) return txf_fail(error, TXF_NO_DEVICE, "out of host memory");
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, size);
    int depth = 0, anchors = 0, tokens = 0;
    yaml_token_t token;
    while (!error->status && yaml_parser_scan(&parser, &token) && token.type != YAML_NO_TOKEN) {
        yaml_token_type_t type = token.type;
        size_t line = token.start_mark.line + 1;
        if (type == YAML_TAG_TOKEN && strcmp((const char *)token.data.tag.handle, "!!") != 0)
            txf_line_fail(file, line, error,
                          "YAML would drop this ! and the word after it; put the value in quotes");
        yaml_token_delete(&token);
        depth += type == YAML_FLOW_SEQUENCE_START_TOKEN || type == YAML_FLOW_MAPPING_START_TOKEN;
        depth -= depth && (type == YAML_FLOW_SEQUENCE_END_TOKEN || type == YAML_FLOW_MAPPING_END_TOKEN);
        anchors += type == YAML_ANCHOR_TOKEN || type == YAML_TAG_DIRECTIVE_TOKEN;
        if (depth > MAX_DEPTH + 1)
            txf_line_fail(file, line, error, "this is nested more than %d deep", MAX_DEPTH);
        if (anchors > MAX_ANCHORS)
            txf_line_fail(file, line, error, "the file has more than %d anchors", MAX_ANCHORS);
        if (++tokens > 5 * MAX_NODES)
            txf_line_fail(file, line, error, "the file has more than %d values", MAX_NODES);
    }
    yaml_parser_delete(&parser);
    return error->status == TXF_OK;
}

txf_node *txf_tree_parse(txf_pool *pool, const char *file, const char *text, size_t size, txf_error *error) {
    if (error->status || !check_size(file, text, size, error)) return NULL;
    txf_node *root = txf_pool_allocate(pool, 1, sizeof *root, error);
    yaml_parser_t parser;
    if (!root || !yaml_parser_initialize(&parser)) return NULL;
    *root = (txf_node){.text = "", .file = file, .line = 1};
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, size);
    converter c = {.pool = pool, .file = file, .error = error};
    for (bool more = true; more && !error->status;) {
        if (!yaml_parser_load(&parser, &c.document)) {
            report_syntax(&parser, file, text, size, error);
            break;
        }
        const yaml_node_t *top = yaml_document_get_root_node(&c.document);
        more = top != NULL;
        bool empty = !top || (top->type == YAML_SCALAR_NODE && top->data.scalar.length == 0 && c.nodes);
        if (!empty && c.nodes)
            txf_line_fail(file, top->start_mark.line + 1, error,
                          "a second YAML document starts here, and a case is one");
        else if (!empty)
            convert(&c, top, root, 0);
        yaml_document_delete(&c.document);
    }
    yaml_parser_delete(&parser);
    return error->status ? NULL : root;
}

// ---- Writing

static int height_of(const txf_node *node) {
    int height = 0;
    for (const txf_node *n = node->first; n; n = n->next) height = txf_max(height, height_of(n) + 1);
    return height;
}

static int add_scalar(yaml_document_t *doc, const char *text, bool quoted) {
    return yaml_document_add_scalar(doc, NULL, (const yaml_char_t *)text, -1,
                                    quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
}

// Returns the node's number in the document, or 0. Small collections go on one line.
static int add_node(yaml_document_t *doc, const txf_node *node) {
    if (node->kind == TXF_SCALAR) return add_scalar(doc, node->text, node->quoted);
    bool flow = node->parent && (node->parent->parent || (node->kind == TXF_MAP && height_of(node) < 2));
    int self =
        node->kind == TXF_MAP
            ? yaml_document_add_mapping(doc, NULL, flow ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE)
            : yaml_document_add_sequence(doc, NULL,
                                         flow ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
    for (const txf_node *child = node->first; self && child; child = child->next) {
        if (child->key && txf_node_is_null(child)) continue;
        int key = child->key ? add_scalar(doc, child->key, false) : 1, value = add_node(doc, child);
        if (!key || !value) return 0;
        if (!(child->key ? yaml_document_append_mapping_pair(doc, self, key, value)
                         : yaml_document_append_sequence_item(doc, self, value)))
            return 0;
    }
    return self;
}

bool txf_tree_print(const txf_node *root, FILE *file) {
    yaml_emitter_t emitter;
    yaml_document_t document = {0};
    bool ok = yaml_emitter_initialize(&emitter) &&
              yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1) && add_node(&document, root);
    if (ok) {
        yaml_emitter_set_output_file(&emitter, file);
        yaml_emitter_set_unicode(&emitter, 1);
        yaml_emitter_set_width(&emitter, -1);
        ok = yaml_emitter_dump(&emitter, &document) && yaml_emitter_close(&emitter);
    }
    yaml_document_delete(&document);
    yaml_emitter_delete(&emitter);
    return ok;
}

bool txf_tree_write(const txf_node *root, const char *path, txf_error *error) {
    FILE *file = txf_file_create(path, error);
    if (!file) return false;
    bool ok = txf_tree_print(root, file);
    return txf_file_close(file, path, error) &&
           (ok || txf_fail(error, TXF_FAILED, "cannot write %s: a name or path in it is not UTF-8", path));
}
