// Sources and probes.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/spelling.h"
#include "core/scene/reader.h"
#include "core/scene/table.h"

static int by_name_and_line(const void *a, const void *b) {
    const txf_point *first = a, *second = b;
    int order = strcmp(first->name, second->name);
    return order ? order : first->node->line - second->node->line;
}

static void check_names(txf_reader *r, const txf_point *points, int count) {
    txf_point *sorted =
        r->error->status ? NULL : txf_pool_allocate(r->pool, (size_t)count, sizeof *sorted, r->error);
    if (!sorted || !points) return;
    memcpy(sorted, points, (size_t)count * sizeof *sorted);
    qsort(sorted, (size_t)count, sizeof *sorted, by_name_and_line);
    for (int i = 1; i < count; i++)
        if (strcmp(sorted[i].name, sorted[i - 1].name) == 0)
            txf_node_fail(sorted[i].node, r->error, "the name '%s' is already taken, on line %d",
                          sorted[i].name, sorted[i - 1].node->line);
}

static const char *read_name(txf_reader *r, txf_node *entry, const char *stem, int index) {
    char fallback[32];
    snprintf(fallback, sizeof fallback, "%s_%d", stem, index + 1);
    const txf_node *node = txf_read_optional(r, entry, "name", fallback);
    const char *name = txf_read_text(r, node);
    if (!txf_is_utf8(name))
        txf_node_fail(entry, r->error, "the name is not UTF-8 text; save the file as 'CSV UTF-8'");
    return name;
}

static void read_source(txf_reader *r, txf_node *entry, int index, txf_point *source) {
    txf_read_map(r, entry, TXF_WORDS("name", "position", "rate", "start", "end"));
    source->name = read_name(r, entry, "source", index);
    source->node = txf_read_required(r, entry, "position");
    txf_read_position(r, source->node, true, source->position);
    source->rate = txf_read_quantity(r, txf_read_required(r, entry, "rate"), TXF_MASS_RATE, TXF_NOT_NEGATIVE);
    const txf_node *start = txf_read_optional(r, entry, "start", "0 s"), *end = txf_node_find(entry, "end");
    source->start = txf_read_quantity(r, start, TXF_TIME, TXF_NOT_NEGATIVE);
    source->end = end ? txf_read_quantity(r, end, TXF_TIME, TXF_ANY_SIGN) : (double)INFINITY;
    if (source->end <= source->start)
        txf_node_fail(end, r->error, "must be after 'start', which is %g s", source->start);
    if (!r->error->status && source->start >= r->c->duration)
        txf_case_warn(r->c, "%s: the source starts after the run has ended", txf_node_place(start).text);
}

static void read_probe(txf_reader *r, txf_node *entry, int index, txf_point *probe) {
    txf_read_map(r, entry, TXF_WORDS("name", "position"));
    probe->name = read_name(r, entry, "probe", index);
    probe->node = txf_read_required(r, entry, "position");
    txf_read_position(r, probe->node, true, probe->position);
}

// A row without its name is a position. Of a run's probes.csv, which has both, the metres are taken.
static void read_probe_row(txf_reader *r, txf_node *row, int index, txf_point *probe) {
    probe->name = read_name(r, row, "probe", index);
    probe->node = row;
    const char *const *unused =
        txf_node_find(row, "x") ? TXF_WORDS("name", "lon", "lat", "easting", "northing") : TXF_WORDS("name");
    for (; *unused; unused++) txf_node_remove(row, *unused);
    txf_read_position(r, row, true, probe->position);
}

static txf_node *read_probe_table(txf_reader *r, txf_node *node) {
    static const txf_column columns[] = {
        {"name", {"name", "id", "point_id", "point", "probe", "label"}, .numeric = false},
        {"x", {"x_m", "x", "x_east_m"}, .numeric = true},
        {"y", {"y_m", "y", "y_north_m"}, .numeric = true},
        {"z", {"z_m", "z", "height_m", "height"}, .numeric = true, .required = true},
        {"lon", {"lon", "longitude"}, .numeric = true},
        {"lat", {"lat", "latitude"}, .numeric = true},
        {"easting", {"easting"}, .numeric = true},
        {"northing", {"northing"}, .numeric = true},
        {0},
    };
    const char *path = txf_read_path(r, node);
    return path ? txf_table_read(r->pool, path, columns, r->error) : NULL;
}

typedef void entry_reader(txf_reader *r, txf_node *entry, int index, txf_point *point);

static txf_point *read_all(txf_reader *r, txf_node *list, entry_reader *read_entry, int *count) {
    txf_node *entry = txf_read_list(r, list);
    txf_point *points =
        entry ? txf_pool_allocate(r->pool, (size_t)txf_node_count(list), sizeof *points, r->error) : NULL;
    for (; points && entry && !r->error->status; entry = entry->next, ++*count)
        read_entry(r, entry, *count, &points[*count]);
    if (read_entry != read_probe_row) check_names(r, points, *count); // --set finds a list's entries by name
    return points;
}

void txf_read_points(txf_reader *r) {
    txf_case *c = r->c;
    txf_node *sources = txf_node_find(c->tree, "sources"), *probes = txf_node_find(c->tree, "probes");
    if (!txf_node_is(sources, "none")) c->sources = read_all(r, sources, read_source, &c->source_count);
    if (!probes || txf_node_is(probes, "none")) return;
    bool is_file = probes->kind == TXF_SCALAR;
    c->probes = read_all(r, is_file ? read_probe_table(r, probes) : probes,
                         is_file ? read_probe_row : read_probe, &c->probe_count);
}
