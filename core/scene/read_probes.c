#include "core/scene/reader.h"
#include "core/scene/table.h"

enum { MOST_PROBES = 100000 };

static void read_probe(txf_reader *r, txf_node *entry, int index, txf_point *probe) {
    txf_read_map(r, entry, TXF_WORDS("name", "position"));
    probe->name = txf_read_name(r, entry, "probe", index);
    probe->node = txf_read_required(r, entry, "position");
    txf_read_position(r, probe->node, true, probe->position);
}

// A row without its name is a position. Of a run's probes.csv, which has both, the metres are taken.
static void read_probe_row(txf_reader *r, txf_node *row, int index, txf_point *probe) {
    probe->name = txf_read_name(r, row, "probe", index);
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

void txf_read_probes(txf_reader *r) {
    txf_case *c = r->c;
    txf_node *node = txf_node_find(c->tree, "probes");
    if (!node || txf_node_is(node, "none")) return;
    bool is_file = node->kind == TXF_SCALAR;
    txf_node *list = is_file ? read_probe_table(r, node) : node, *entry = txf_read_list(r, list);
    c->probes = txf_read_room(r, list, sizeof *c->probes, MOST_PROBES);
    for (; entry && !r->error->status; entry = entry->next, c->probe_count++)
        (is_file ? read_probe_row : read_probe)(r, entry, c->probe_count, &c->probes[c->probe_count]);
    if (!is_file) txf_read_check_names(r, list);
}
