// The sections `time` and `output`.
#include <math.h>

#include "core/scene/reader.h"

enum { MOST_MAPS = 100 };

// A time whose default is a part of the duration.
static double read_share(txf_reader *r, txf_node *map, const char *key, double parts, txf_sign sign) {
    char fallback[48];
    snprintf(fallback, sizeof fallback, "%.9g s", r->c->duration / parts);
    return txf_read_quantity(r, txf_read_optional(r, map, key, fallback), TXF_TIME, sign);
}

void txf_read_time(txf_reader *r) {
    txf_case *c = r->c;
    txf_node *map =
        txf_read_map(r, txf_read_required(r, c->tree, "time"), TXF_WORDS("duration", "average_from"));
    c->duration = txf_read_quantity(r, txf_read_required(r, map, "duration"), TXF_TIME, TXF_POSITIVE);
    c->default_average_from = !txf_node_find(map, "average_from");
    c->average_from = read_share(r, map, "average_from", 2, TXF_NOT_NEGATIVE);
    if (c->average_from > c->duration)
        txf_case_warn(c, "%s: this is after the end at %g s, so there will be nothing to average",
                      txf_node_place(txf_node_find(map, "average_from")).text, c->duration);
}

// Head height in a domain that a person could stand in. In a model or a box, as near to that as makes sense.
static double street_level(const txf_case *c) {
    double top = c->frame.cells[2] * c->frame.cell;
    if (c->faces[2][0].kind != TXF_WALL || c->faces[2][1].kind == TXF_WALL) return top / 2;
    return top >= 10 ? 1.5 : top / 20;
}

// The defaults are written in, so that a saved or prepared case keeps them.
static void read_map_grid(txf_reader *r, txf_node *map) {
    txf_case *c = r->c;
    const txf_node *given = txf_node_find(map, "crs");
    if (given && !c->origin.known)
        txf_node_fail(given, r->error, "nothing ties this case to the Earth; add an 'origin'");
    if (c->origin.known)
        c->map_crs = given          ? txf_read_crs(r, given)
                     : r->crs       ? r->crs
                     : r->files_crs ? r->files_crs
                                    : TXF_LON_LAT;
    txf_node *saved =
        c->map_crs && !given ? txf_node_add(r->pool, map, "crs", TXF_SCALAR, c->map_crs, r->error) : NULL;
    if (saved) saved->quoted = true;

    char fallback[128];
    snprintf(fallback, sizeof fallback, "{centre: [%.9g, %.9g], radius: %.6g}", c->map_centre[0],
             c->map_centre[1], c->map_radius);
    txf_node *extent =
        txf_read_map(r, txf_read_optional(r, map, "extent", fallback), TXF_WORDS("centre", "radius"));
    double centre[3];
    txf_read_position(r, txf_read_required(r, extent, "centre"), false, centre);
    for (int axis = 0; axis < 2; axis++) c->map_centre[axis] = centre[axis];
    c->map_radius = txf_read_quantity(r, txf_read_required(r, extent, "radius"), TXF_LENGTH, TXF_POSITIVE);
}

static void read_maps(txf_reader *r, txf_node *node) {
    txf_case *c = r->c;
    if (txf_node_is(node, "none")) return;
    char fallback[48];
    snprintf(fallback, sizeof fallback, "[%.4g m]", street_level(c));
    txf_node *map = txf_read_map(r, node, TXF_WORDS("heights", "crs", "extent")),
             *list = txf_read_optional(r, map, "heights", fallback), *entry = txf_read_list(r, list);
    read_map_grid(r, map);
    c->map_heights = txf_read_room(r, list, sizeof *c->map_heights, MOST_MAPS);
    for (double top = c->frame.cells[2] * c->frame.cell; c->map_heights && entry; entry = entry->next) {
        double height = c->map_heights[c->map_count++] =
            txf_read_quantity(r, entry, TXF_LENGTH, TXF_NOT_NEGATIVE);
        if (height > top)
            txf_node_fail(entry, r->error, "%g m is above the domain, which is %g m high", height, top);
    }
}

static void read_checkpoint(txf_reader *r, txf_node *node) {
    txf_case *c = r->c;
    c->write_checkpoints = !txf_node_is(node, "none");
    if (!c->write_checkpoints) return;
    const txf_node *every = txf_read_optional(r, txf_read_map(r, node, TXF_WORDS("every")), "every", "auto");
    if (txf_node_is(every, "none"))
        c->checkpoint_every = INFINITY;
    else if (!txf_node_is(every, "auto"))
        c->checkpoint_every = txf_read_quantity(r, every, TXF_TIME, TXF_POSITIVE);
}

static void read_series(txf_reader *r, txf_node *node) {
    if (txf_node_is(node, "none")) return;
    txf_node *map = txf_read_map(r, node, TXF_WORDS("every", "stride"));
    r->c->series_every = txf_read_quantity(r, txf_read_required(r, map, "every"), TXF_TIME, TXF_POSITIVE);
    r->c->series_stride = txf_read_integer(r, txf_read_optional(r, map, "stride", "1"), 1, 1024);
}

void txf_read_output(txf_reader *r) {
    txf_case *c = r->c;
    txf_node *map = txf_read_map(r, txf_read_optional(r, c->tree, "output", "{}"),
                                 TXF_WORDS("maps", "fields", "series", "probes", "checkpoint", "report"));
    read_maps(r, txf_read_optional(r, map, "maps", "{}"));
    txf_node *fields = txf_read_optional(r, map, "fields", "[speed, k, concentration]");
    c->write_fields = !txf_node_is(fields, "none");
    for (const txf_node *entry = c->write_fields ? txf_read_list(r, fields) : NULL; entry;
         entry = entry->next)
        c->statistics[txf_read_word(r, entry, txf_statistic_names)] = true;
    if (c->statistics[TXF_SPEED_RATIO] && !c->wind.blows)
        txf_node_fail(fields, r->error, "speed_ratio needs a 'wind'");
    txf_node *probes = txf_read_map(r, txf_read_optional(r, map, "probes", "{}"), TXF_WORDS("every"));
    c->default_probe_every = !txf_node_find(probes, "every");
    c->probe_every = read_share(r, probes, "every", 1000, TXF_POSITIVE);
    read_series(r, txf_read_optional(r, map, "series", "none"));
    read_checkpoint(r, txf_read_optional(r, map, "checkpoint", "{}"));
    c->write_report =
        txf_read_word(r, txf_read_optional(r, map, "report", "html"), TXF_WORDS("html", "none")) == 0;
}
