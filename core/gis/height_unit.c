// Whether a file's heights are in metres or in feet.
#include <stdio.h>
#include <string.h>

#include "core/base/units.h"
#include "core/gis/features.h"

// A storey is 2.5 to 6 m high, or 8 to 20 ft.
static const double MAX_METRES_A_LEVEL = 6.5, FEWEST_FEET_A_LEVEL = 7.5;

static const double LARGEST_HOUSE = 300; // m2

typedef struct heights {
    size_t count, with_levels;
    double per_level, height, area, slenderness; // medians; the last is the height over the width
    double lowest, tallest, second;
} heights;

static heights summarize(const txf_features *features, int first, txf_error *error) {
    heights h = {.lowest = INFINITY};
    size_t room = (size_t)(features->count - first);
    double *per_level = txf_allocate(4 * room, sizeof *per_level, error);
    if (!per_level) return h;
    double *areas = per_level + room, *slenderness = areas + room, *values = slenderness + room;
    for (const txf_feature *f = features->list + first; f < features->list + features->count; f++) {
        double height = f->height.value;
        if (!f->height.is_bare || f->is_solid || f->area <= 0) continue;
        double levels = fmax(f->levels, f->guessed_levels);
        // One level of a hall may have any height.
        if (levels > 1 || (levels > 0 && f->area < LARGEST_HOUSE))
            per_level[h.with_levels++] = height / levels;
        areas[h.count] = f->area;
        values[h.count] = height;
        slenderness[h.count++] = height / sqrt(f->area);
        h.lowest = fmin(h.lowest, height);
        h.second = fmax(h.second, fmin(h.tallest, height));
        h.tallest = fmax(h.tallest, height);
    }
    if (h.with_levels) h.per_level = txf_median(per_level, h.with_levels);
    if (h.count) {
        h.height = txf_median(values, h.count);
        h.area = txf_median(areas, h.count);
        h.slenderness = txf_median(slenderness, h.count);
    }
    free(per_level);
    return h;
}

// 0 if it says nothing.
static double unit_in_name(const char *name) {
    char copy[128], *rest = copy;
    snprintf(copy, sizeof copy, "%s", name);
    if (strcasestr(name, "feet") || strcasestr(name, "heightft") || strcasestr(name, "htft")) return TXF_FOOT;
    if (strcasestr(name, "meter") || strcasestr(name, "metre")) return 1;
    for (const char *word; (word = strsep(&rest, "_ .:-()[]"));) {
        if (strcasecmp(word, "ft") == 0) return TXF_FOOT;
        if (strcasecmp(word, "m") == 0) return 1;
    }
    return 0;
}

static double decide(txf_building_source *source, double unit, const char *reason) {
    source->unit_reason = reason;
    return unit;
}

static double leave_to_user(txf_building_source *source, const char *reason, txf_error *error) {
    source->unit_is_ambiguous = true;
    if (!source->is_draft)
        txf_error_set(error, TXF_BAD_INPUT,
                      "its heights may be in metres or in feet: %s. Give 'height_unit' as m or ft", reason);
    return decide(source, 1, reason);
}

double txf_infer_height_unit(const txf_features *features, int first, txf_unit_evidence evidence,
                             txf_error *error) {
    txf_building_source *source = features->list[first].source;
    heights h = summarize(features, first, error);
    if (!h.count) return 1;
    double named = unit_in_name(evidence.field);
    double by_levels = h.per_level >= FEWEST_FEET_A_LEVEL                   ? TXF_FOOT
                       : h.with_levels && h.per_level <= MAX_METRES_A_LEVEL ? 1
                                                                            : 0;
    bool many_levels = h.with_levels >= 3 || h.with_levels == h.count; // one church proves nothing
    if (evidence.is_tagged && by_levels == TXF_FOOT && h.with_levels >= 3)
        return leave_to_user(source, "its tags prescribe metres, and its storeys are too high for that",
                             error);
    if (evidence.is_tagged && named == 0) return decide(source, 1, "as OpenStreetMap and Overture prescribe");
    if (named > 0 && by_levels > 0 && many_levels && named != by_levels)
        return leave_to_user(source, "the field's name says one, and the heights of the storeys the other",
                             error);
    if (named > 0) return decide(source, named, "by the field's name");
    if (by_levels > 0 && many_levels) return decide(source, by_levels, "by the heights of the storeys");
    if (h.height < FEWEST_FEET_A_LEVEL) return decide(source, 1, "since they are too low for feet");
    if (fabs(evidence.grid_unit - TXF_FOOT) < 1e-3)
        return decide(source, TXF_FOOT, "like the coordinate system");
    if (h.tallest > TXF_TALLEST_LIKELY && (h.count == 1 || h.second > h.tallest / 3))
        return decide(source, TXF_FOOT, "since they are too tall for metres");
    // A case that names no field asks for OpenStreetMap's, which is in metres.
    bool like_houses_in_feet =
        h.area < LARGEST_HOUSE && h.slenderness > 1.6 && h.lowest >= 7 && h.tallest < 100;
    if (like_houses_in_feet && h.count >= 3 && source->height)
        return leave_to_user(source, "in metres these houses would be slender towers", error);
    return decide(source, 1, "since nothing speaks for feet");
}
