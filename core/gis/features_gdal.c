// Reading a file of buildings in any format, and bringing it into the world.
#include <cpl_vsi.h>
#include <string.h>

#include "core/base/units.h"
#include "core/gis/shared_gdal.h"

enum { LARGEST_MODEL = 1 << 29 }; // bytes. It is parsed as a whole.

static void read_city_model(const char *path, txf_city_format format, txf_gis_file *file,
                            txf_building_source *source, txf_features *features, txf_error *error) {
    GByte *text = NULL;
    vsi_l_offset size = 0;
    VSIStatBufL status;
    int before = features->count;
    source->is_model = true;
    if (source->where)
        txf_error_set(error, TXF_BAD_INPUT, "'where' cannot choose among the objects of a CityJSON file");
    else if (VSIStatL(path, &status) == 0 && status.st_size > LARGEST_MODEL)
        txf_error_set(error, TXF_BAD_INPUT,
                      "the city model is larger than the limit of %d MiB; cut it into tiles",
                      LARGEST_MODEL >> 20);
    else if (!VSIIngestFile(NULL, path, &text, &size, LARGEST_MODEL) || CPLGetLastErrorType() >= CE_Failure)
        txf_gdal_unreadable(error);
    else if (format == TXF_CITYJSON)
        txf_read_cityjson((const char *)text, (size_t)size, file, source, features, error);
    else
        txf_read_citygml((const char *)text, file, source, features, error);
    VSIFree(text);
    if (features->count == before)
        txf_error_set(error, TXF_BAD_INPUT, "the city model has no building with a surface");
}

// Metres in a unit of the coordinate system: along the ground, or 0 for degrees; and upward.
static void find_grid_units(const char *crs, double *across, double *up, txf_error *error) {
    OGRSpatialReferenceH system = crs ? txf_gdal_system(crs, error) : NULL;
    *across = system && OSRIsGeographic(system) ? 0 : system ? OSRGetLinearUnits(system, NULL) : 1;
    *up = system && OSRIsCompound(system) ? OSRGetTargetLinearUnits(system, "VERT_CS", NULL)
          : *across > 0                   ? *across
                                          : 1;
    if (system) OSRRelease(system);
}

// The median size of the features from `first` on, in their own units.
static double typical_size(const txf_features *features, int first, txf_error *error) {
    size_t count = (size_t)(features->count - first);
    double *sizes = txf_allocate(count, sizeof *sizes, error);
    for (size_t i = 0; sizes && i < count; i++) {
        const txf_feature *f = &features->list[(size_t)first + i];
        txf_bounds bounds = txf_rings_bounds(features, f->first_ring, f->end_ring);
        sizes[i] = hypot(txf_bounds_side(&bounds, 0), txf_bounds_side(&bounds, 1));
    }
    double median = sizes ? txf_median(sizes, count) : 0;
    free(sizes);
    return median;
}

// GDAL and QGIS write "inches" into every drawing. No house is under 100 of them across.
static double drawing_scale(const txf_building_source *source, double typical, double grid_unit) {
    bool false_inches = source->drawing_unit == TXF_FOOT / 12 && typical < 100;
    double metres = source->scale > 0 ? source->scale : false_inches ? 0 : source->drawing_unit;
    return metres > 0 && grid_unit > 0 ? metres / grid_unit : 1;
}

// Returns the metres in a unit of the file's coordinate system.
static double bring_into_world(txf_gis_file *file, const txf_building_source *source, txf_features *features,
                               int first, txf_error *error) {
    int first_ring = features->list[first].first_ring;
    double(*points)[3] = features->points + features->rings[first_ring].first;
    size_t count = txf_rings_points(features, first_ring, features->ring_count);
    txf_bounds b = txf_rings_bounds(features, first_ring, features->ring_count);
    double typical = typical_size(features, first, error), across, up;
    bool in_degrees = typical < 0.01 && fmax(-b.lo[0], b.hi[0]) <= 180 && fmax(-b.lo[1], b.hi[1]) <= 90;
    if (source->is_table && in_degrees && !file->crs) file->found_crs = TXF_LON_LAT;
    find_grid_units(file->found_crs, &across, &up, error);
    double scale = drawing_scale(source, typical, across);
    if (file->height_unit > 0 && source->is_model) up = file->height_unit;
    for (size_t i = 0; i < 3 * count; i++) points[i / 3][i % 3] *= i % 3 == 2 ? scale * up : scale;
    if (file->found_crs && !error->status)
        txf_bring_into_world(file->found_crs, file->origin, points[0], count, 3, error);
    else if (scale == 1 && (in_degrees || txf_bounds_diagonal(&b) <= 1))
        txf_error_set(error, TXF_BAD_INPUT,
                      "the file does not say which coordinate system it is in, and its numbers look like "
                      "degrees; give its 'crs', such as EPSG:4326");
    return across;
}

static double metres_of(txf_field_length length, double levels, double unit, double level_height) {
    return length.value > 0 ? length.value * (length.is_bare ? unit : 1) : levels * level_height;
}

static bool set_heights(double unit, txf_building_source *source, txf_features *features, int first,
                        txf_error *error) {
    int known = 0;
    for (txf_feature *f = features->list + first; f < features->list + features->count; f++) {
        f->base = metres_of(f->base_height, f->base_levels, unit, source->level_height);
        f->top = metres_of(f->height, f->levels, unit, source->level_height);
        bool upside_down = !f->is_solid && !f->is_left_out && f->top > 0 && f->base >= f->top;
        source->broken += upside_down;
        f->is_left_out |= upside_down;
        known += !f->is_left_out && (f->is_solid || f->top > 0);
    }
    source->has_heights = known > 0;
    return known || source->missing == TXF_DEFAULT_HEIGHT || source->is_draft ||
           txf_fail(error, TXF_BAD_INPUT,
                    "none of its %d buildings has a height in the field '%s'. Name another in 'height' or "
                    "'levels', or give a "
                    "length as 'default_height'%s%s",
                    features->count - first, source->height ? source->height : "height",
                    source->field_advice[0] ? "; " : "", source->field_advice);
}

bool txf_features_read(txf_gis_file *file, txf_building_source *source, txf_features *features,
                       txf_error *error) {
    int first = features->count;
    txf_unit_evidence evidence = {.field = source->height ? source->height : ""};
    txf_path path = txf_gdal_begin(file->path, error);
    txf_city_format format = txf_city_format_of(path.text);
    // Only GDAL's own reader of GML has fields to choose from.
    bool needs_fields = source->where || (source->height && !EQUAL(source->height, "measuredHeight"));
    if (format == TXF_CITYJSON || (format == TXF_CITYGML && !needs_fields))
        read_city_model(path.text, format, file, source, features, error);
    else
        txf_read_vector_layer(path.text, file, source, features, &evidence, error);
    txf_gdal_end();
    if (!error->status) evidence.grid_unit = bring_into_world(file, source, features, first, error);
    if (error->status) return false;
    txf_features_measure(features, first, source->is_model || source->is_draft || !source->height);
    if (file->height_unit == 0) file->height_unit = txf_infer_height_unit(features, first, evidence, error);
    return !error->status && set_heights(file->height_unit, source, features, first, error);
}
