#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/spelling.h"
#include "core/scene/reader.h"
#include "core/scene/table.h"

// The profile's shape, not yet scaled to the wind's speed.
static double shape_at(const txf_wind *wind, double height) {
    if (wind->profile == TXF_UNIFORM) return 1;
    if (wind->profile == TXF_LOG_LAW) return log1p(height / wind->roughness);
    txf_profile_point below = {0, 0}; // the ground
    for (int i = 0; wind->points && i < wind->point_count; i++) {
        txf_profile_point above = wind->points[i];
        if (height < above.height)
            return below.speed +
                   (above.speed - below.speed) * (height - below.height) / (above.height - below.height);
        below = above;
    }
    return below.speed;
}

double txf_wind_speed(const txf_wind *wind, double height) {
    return shape_at(wind, height) * (wind->speed > 0 ? wind->speed / shape_at(wind, wind->at) : 1);
}

static int by_height(const void *a, const void *b) {
    double first = ((const txf_profile_point *)a)->height, second = ((const txf_profile_point *)b)->height;
    return (first > second) - (first < second);
}

static void read_measured(txf_reader *r, txf_node *node, txf_wind *wind) {
    static const txf_column columns[] = {
        {"z", {"z_m", "z", "height_m", "height"}, .required = true, .numeric = true},
        {"speed", {"U_m_s", "U", "speed_m_s", "speed"}, .required = true, .numeric = true},
        {0},
    };
    const char *path = txf_read_path(r, node);
    txf_node *rows = path ? txf_table_read(r->pool, path, columns, r->error) : NULL;
    wind->points =
        rows ? txf_pool_allocate(r->pool, (size_t)txf_node_count(rows), sizeof *wind->points, r->error)
             : NULL;
    if (!wind->points) return;
    for (txf_node *row = rows->first; row; row = row->next) {
        txf_profile_point *point = &wind->points[wind->point_count++];
        point->height = txf_read_quantity(r, txf_read_required(r, row, "z"), TXF_LENGTH, TXF_NOT_NEGATIVE);
        point->speed = txf_read_quantity(r, txf_read_required(r, row, "speed"), TXF_SPEED, TXF_NOT_NEGATIVE);
    }
    qsort(wind->points, (size_t)wind->point_count, sizeof *wind->points, by_height);
    for (int i = 1; i < wind->point_count; i++)
        if (wind->points[i].height == wind->points[i - 1].height &&
            wind->points[i].speed != wind->points[i - 1].speed)
            txf_node_fail(node, r->error, "%s gives two speeds at the height %g m", path,
                          wind->points[i].height);
}

static double read_bearing(txf_reader *r, const txf_node *node) {
    static const char *const points[] = {"N",   "NNE", "NE",  "ENE", "E",   "ESE", "SE",  "SSE", "S",
                                         "SSW", "SW",  "WSW", "W",   "WNW", "NW",  "NNW", NULL};
    int point = txf_word_index(txf_read_text(r, node), points);
    return point >= 0 ? 22.5 * point : txf_read_quantity(r, node, TXF_ANGLE, TXF_ANY_SIGN);
}

void txf_read_wind(txf_reader *r) {
    txf_wind *wind = &r->c->wind;
    wind->from = 270;
    txf_node *map = txf_node_find(r->c->tree, "wind");
    if (txf_node_is(map, "none") ||
        !txf_read_map(r, map, TXF_WORDS("speed", "at", "from", "roughness", "profile", "gusts")))
        return;
    wind->blows = true;
    wind->from = read_bearing(r, txf_read_optional(r, map, "from", "270 deg"));
    txf_read_word(r, txf_read_optional(r, map, "gusts", "none"), TXF_WORDS("none"));

    txf_node *profile = txf_read_optional(r, map, "profile", "log");
    bool is_file = strpbrk(txf_read_text(r, profile), "./") != NULL;
    wind->profile =
        is_file ? TXF_MEASURED : (txf_profile_kind)txf_read_word(r, profile, TXF_WORDS("log", "uniform"));
    if (is_file) read_measured(r, profile, wind);

    wind->speed =
        txf_read_quantity(r, is_file ? txf_node_find(map, "speed") : txf_read_required(r, map, "speed"),
                          TXF_SPEED, TXF_POSITIVE);
    const txf_node *at = txf_read_optional(r, map, "at", "10 m");
    wind->at = txf_read_quantity(r, at, TXF_LENGTH, TXF_POSITIVE);
    wind->roughness =
        txf_read_quantity(r, txf_read_optional(r, map, "roughness", "0.1 m"), TXF_LENGTH, TXF_POSITIVE);
    if (!r->error->status && wind->speed > 0 && shape_at(wind, wind->at) <= 0)
        txf_node_fail(at, r->error,
                      "the profile has no wind at this height, so it cannot be scaled to 'speed'");
}
