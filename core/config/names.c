#include <jansson.h>

#include "core/base/spelling.h"
#include "core/config/reader.h"

const char *txf_read_name(txf_reader *r, txf_node *entry, const char *stem, int index) {
    char fallback[32];
    snprintf(fallback, sizeof fallback, "%s_%d", stem, index + 1);
    const char *name = txf_read_text(r, txf_read_optional(r, entry, "name", fallback));
    if (!txf_is_utf8(name))
        txf_node_fail(entry, r->error, "the name is not UTF-8 text; save the file as 'CSV UTF-8'");
    return name;
}

void txf_read_check_names(txf_reader *r, const txf_node *list) {
    json_t *lines = json_object();
    for (const txf_node *e = r->error->status ? NULL : list->first; e && !r->error->status; e = e->next) {
        const txf_node *name = txf_node_find(e, "name");
        const json_t *taken = json_object_get(lines, name->text);
        if (taken)
            txf_node_fail(name, r->error, "the name '%s' is already taken, on line %d", name->text,
                          (int)json_integer_value(taken));
        json_object_set_new_nocheck(lines, name->text, json_integer(name->line));
    }
    json_decref(lines);
}
