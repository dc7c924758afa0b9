#include <stdlib.h>
#include <string.h>

#include "core/base/spelling.h"
#include "core/scene/reader.h"

const char *txf_read_name(txf_reader *r, txf_node *entry, const char *stem, int index) {
    char fallback[32];
    snprintf(fallback, sizeof fallback, "%s_%d", stem, index + 1);
    const txf_node *node = txf_read_optional(r, entry, "name", fallback);
    const char *name = txf_read_text(r, node);
    if (!txf_is_utf8(name))
        txf_node_fail(entry, r->error, "the name is not UTF-8 text; save the file as 'CSV UTF-8'");
    return name;
}

static int by_text_and_line(const void *a, const void *b) {
    const txf_node *first = a, *second = b;
    int order = strcmp(first->text, second->text);
    return order ? order : first->line - second->line;
}

void txf_read_check_names(txf_reader *r, const txf_node *list) {
    if (r->error->status) return;
    size_t count = 0;
    txf_node *names = txf_pool_allocate(r->pool, (size_t)txf_node_count(list), sizeof *names, r->error);
    if (!names) return;
    for (const txf_node *entry = list->first; entry; entry = entry->next)
        names[count++] = *txf_node_find(entry, "name");
    qsort(names, count, sizeof *names, by_text_and_line);
    for (size_t i = 1; i < count; i++)
        if (strcmp(names[i].text, names[i - 1].text) == 0)
            txf_node_fail(&names[i], r->error, "the name '%s' is already taken, on line %d", names[i].text,
                          names[i - 1].line);
}
