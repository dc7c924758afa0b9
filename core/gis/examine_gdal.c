// Guessing what a file holds.
#include <string.h>

#include "core/base/units.h"
#include "core/gis/shared_gdal.h"

// Parts of fields' names, the surest first.
static const char *const HEIGHTS[] = {"height",  "hauteur", "hoehe",   "h\u00f6he", "hoogte", "altura",
                                      "altezza", "hojd",    "korkeus", "hgt",       "ht",     NULL};
static const char *const LEVELS[] = {"levels", "floors",   "storeys", "stories",
                                     "etages", "geschoss", "plantas", NULL};
static const char *const NEITHER[] = {"min",   "base",  "ground", "gnd",   "elev", "source",
                                      "roof:", "right", "weight", "light", "http", NULL};

static int place_among(const char *name, const char *const *parts) {
    for (int i = 0; parts[i]; i++)
        if (strcasestr(name, parts[i])) return i;
    return -1;
}

static bool has_numbers(OGRLayerH layer, int field) {
    bool found = false;
    OGR_L_ResetReading(layer);
    for (OGRFeatureH feature; !found && (feature = OGR_L_GetNextFeature(layer));) {
        found = txf_gdal_height(feature, field, 1) > 0;
        OGR_F_Destroy(feature);
    }
    return found;
}

// Of names that are as sure as each other, the shortest.
static const char *best_field(OGRLayerH layer, const char *const *parts, txf_pool *pool, txf_error *error) {
    OGRFeatureDefnH fields = OGR_L_GetLayerDefn(layer);
    const char *best = NULL;
    int best_place = 0;
    for (int i = 0; i < OGR_FD_GetFieldCount(fields); i++) {
        const char *name = OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(fields, i));
        int place = place_among(name, parts);
        bool better = !best || place < best_place || (place == best_place && strlen(name) < strlen(best));
        if (place < 0 || !better || place_among(name, NEITHER) >= 0 || !has_numbers(layer, i)) continue;
        best = name;
        best_place = place;
    }
    return best ? txf_pool_print(pool, error, "%s", best) : NULL;
}

static void examine_layer(txf_gis_file *file, OGRLayerH layer, txf_footprints *footprints, txf_error *error) {
    footprints->height = best_field(layer, HEIGHTS, file->pool, error);
    footprints->levels = best_field(layer, LEVELS, file->pool, error);
    OGRSpatialReferenceH system = OGR_L_GetSpatialRef(layer);
    bool mapped_in_feet =
        system && OSRIsProjected(system) && fabs(OSRGetLinearUnits(system, NULL) - TXF_FOOT) < 1e-3;
    const char *name = footprints->height ? footprints->height : "";
    bool says_feet = place_among(name, (const char *[]){"_ft", "feet", NULL}) >= 0,
         says_metres = strlen(name) > 2 && EQUAL(name + strlen(name) - 2, "_m");
    if (says_feet || (mapped_in_feet && !says_metres)) file->height_unit = TXF_FOOT;
}

bool txf_gis_examine(txf_gis_file *file, txf_gis_kind *kind, txf_footprints *footprints, txf_error *error) {
    GDALDatasetH dataset = txf_gdal_open(file->path, GDAL_OF_VECTOR | GDAL_OF_RASTER, error);
    if (dataset && GDALGetRasterCount(dataset) > 0) {
        *kind =
            GDALGetGeoTransform(dataset, (double[6]){0}) == CE_None ? TXF_PLACED_RASTER : TXF_PLAIN_PICTURE;
        if (place_among(GDALGetRasterUnitType(GDALGetRasterBand(dataset, 1)),
                        (const char *[]){"ft", "foot", "feet", NULL}) >= 0)
            file->height_unit = TXF_FOOT;
    } else if (dataset) {
        *kind = TXF_FOOTPRINTS;
        OGRLayerH layer = txf_gdal_layer(dataset, footprints->layer, error);
        if (layer) examine_layer(file, layer, footprints, error);
    }
    txf_gdal_close(dataset);
    return error->status == TXF_OK;
}
