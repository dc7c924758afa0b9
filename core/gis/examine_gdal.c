// Guessing what a file holds.
#include <string.h>

#include "core/base/units.h"
#include "core/gis/shared_gdal.h"

// Parts of fields' names, the surest first.
static const char *const HEIGHTS[] = {"height", "hauteur", "hoehe", "h\u00f6he", "hoogte",
                                      "altura", "altezza", "hojd",  "korkeus",   "relhmax",
                                      "hgt",    "ht",      NULL};
static const char *const LEVELS[] = {"levels", "floors",   "storey",  "stories", "story",
                                     "etages", "geschoss", "plantas", NULL};
static const char *const NEITHER[] = {"min",   "base",   "ground", "gnd",  "elev",  "source", "roof:",
                                      "right", "weight", "light",  "http", "under", NULL};

static int place_among(const char *name, const char *const *parts) {
    for (int i = 0; parts[i]; i++)
        if (strcasestr(name, parts[i])) return i;
    return -1;
}

static bool has_numbers(OGRLayerH layer, int field) {
    bool found = false;
    OGR_L_ResetReading(layer);
    for (OGRFeatureH feature; !found && (feature = OGR_L_GetNextFeature(layer));) {
        found = txf_height_parse(OGR_F_GetFieldAsString(feature, field), 1) > 0;
        OGR_F_Destroy(feature);
    }
    return found;
}

// Of names that are as sure as each other, the shortest.
int txf_gdal_guess_field(OGRLayerH layer, bool levels) {
    OGRFeatureDefnH fields = OGR_L_GetLayerDefn(layer);
    int best = -1, best_place = 0;
    size_t best_length = 0;
    for (int i = 0; i < OGR_FD_GetFieldCount(fields); i++) {
        const char *name = OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(fields, i));
        int place = place_among(name, levels ? LEVELS : HEIGHTS);
        bool better = best < 0 || place < best_place || (place == best_place && strlen(name) < best_length);
        if (place < 0 || !better || place_among(name, NEITHER) >= 0 || !has_numbers(layer, i)) continue;
        best = i;
        best_place = place;
        best_length = strlen(name);
    }
    return best;
}

static const char *guess_name(OGRLayerH layer, bool levels, txf_pool *pool, txf_error *error) {
    int field = txf_gdal_guess_field(layer, levels);
    return field < 0
               ? NULL
               : txf_pool_print(pool, error, "%s",
                                OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(OGR_L_GetLayerDefn(layer), field)));
}

bool txf_gis_examine(txf_gis_file *file, txf_gis_kind *kind, txf_building_source *source, txf_error *error) {
    txf_path path = txf_gdal_begin(file->path, error);
    GDALDatasetH dataset = txf_city_format_of(path.text)
                               ? NULL
                               : txf_gdal_open(path.text, GDAL_OF_VECTOR | GDAL_OF_RASTER, error);
    *kind = TXF_FOOTPRINTS;
    if (dataset && GDALGetRasterCount(dataset) > 0)
        *kind =
            GDALGetGeoTransform(dataset, (double[6]){0}) == CE_None ? TXF_PLACED_RASTER : TXF_PLAIN_PICTURE;
    OGRLayerH layer =
        dataset && *kind == TXF_FOOTPRINTS ? txf_gdal_layer(dataset, source->layer, error) : NULL;
    if (layer) {
        source->height = guess_name(layer, false, file->pool, error);
        source->levels = guess_name(layer, true, file->pool, error);
    }
    if (dataset) GDALClose(dataset);
    txf_gdal_end();
    return error->status == TXF_OK;
}
