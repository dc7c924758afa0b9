// Opening a file, and finding the layer of buildings in it.
#include <cpl_string.h>
#include <cpl_vsi.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/spelling.h"
#include "core/gis/shared_gdal.h"

// What the OpenStreetMap driver is to make of the tags.
static const char OSM_PATH[] = "/vsimem/texelflow/osmconf.ini";
static char osm_settings[] =
    "closed_ways_are_polygons=building,building:part\n"
    "attribute_name_laundering=no\n"
    "[multipolygons]\n"
    "osm_id=yes\n"
    "attributes=name,building,building:part,height,min_height,building:levels,building:min_level\n";

static GDALDatasetH open_path(const char *path, unsigned kinds) {
    GDALDriverH driver = GDALIdentifyDriverEx(path, kinds, NULL, NULL);
    if (!driver || strcmp(GDALGetDriverShortName(driver), "OSM") != 0)
        return GDALOpenEx(path, kinds | GDAL_OF_VERBOSE_ERROR, NULL, NULL, NULL);
    VSIFCloseL(VSIFileFromMemBuffer(OSM_PATH, (GByte *)osm_settings, strlen(osm_settings), false));
    GDALDatasetH dataset =
        GDALOpenEx(path, kinds, NULL, (const char *[]){CPLSPrintf("CONFIG_FILE=%s", OSM_PATH), NULL}, NULL);
    VSIUnlink(OSM_PATH);
    if (dataset) GDALDatasetExecuteSQL(dataset, "SET interest_layers = multipolygons", NULL, NULL);
    return dataset;
}

// A download is often an archive, with a shapefile in some folder of it, or with one other file of data.
static GDALDatasetH open_archive(const char *path, unsigned kinds, txf_error *error) {
    static const char *const endings[] = {"shp", "gpkg", "geojson", "json", "gml",
                                          "tif", "tiff", "asc",     NULL};
    txf_path root = txf_path_join("/vsizip", path), found = root;
    char **names = VSIReadDirRecursive(root.text);
    int count = 0;
    for (char **name = names; name && *name; name++) {
        if (CSLFindString((CSLConstList)endings, CPLGetExtension(*name)) < 0 ||
            CPLGetFilename(*name)[0] == '.')
            continue;
        bool layers = count++ && EQUAL(CPLGetExtension(*name), "shp"); // a folder of them is one dataset
        found = txf_path_join(root.text, layers ? CPLGetPath(*name) : *name);
        if (count > 1 && !layers)
            txf_error_set(error, TXF_BAD_INPUT,
                          "the archive has several files of data; unpack it, and name one");
    }
    CSLDestroy(names);
    return error->status ? NULL : open_path(found.text, kinds);
}

GDALDatasetH txf_gdal_open(const char *path, unsigned kinds, txf_error *error) {
    CPLPushErrorHandler(CPLQuietErrorHandler);
    GDALAllRegister();
    CPLErrorReset();
    GDALDatasetH dataset =
        EQUAL(CPLGetExtension(path), "zip") ? open_archive(path, kinds, error) : open_path(path, kinds);
    if (dataset)
        CPLErrorReset();
    else
        txf_error_set(error, TXF_BAD_INPUT, "GDAL cannot read the file%s: %s",
                      kinds == GDAL_OF_VECTOR   ? " as footprints"
                      : kinds == GDAL_OF_RASTER ? " as a raster"
                                                : "",
                      CPLGetLastErrorMsg());
    return dataset;
}

void txf_gdal_close(GDALDatasetH dataset) {
    if (dataset) GDALClose(dataset);
    CPLPopErrorHandler();
}

bool txf_gdal_unreadable(txf_error *error) {
    return txf_fail(
        error, TXF_BAD_INPUT,
        "GDAL cannot read all of the file, or it refers to one on the network, which is never fetched: %s",
        CPLGetLastErrorMsg());
}

OGRLayerH txf_gdal_layer(GDALDatasetH dataset, const char *name, txf_error *error) {
    enum { MOST = 255 };
    if (!name && strcmp(GDALGetDriverShortName(GDALGetDatasetDriver(dataset)), "OSM") == 0)
        name = "multipolygons";
    const char *names[MOST + 1] = {0};
    OGRLayerH best = NULL;
    int best_rank = 0, ties = 0;
    for (int i = 0; i < txf_min(GDALDatasetGetLayerCount(dataset), MOST); i++) {
        OGRLayerH layer = GDALDatasetGetLayer(dataset, i);
        names[i] = OGR_L_GetName(layer);
        OGRwkbGeometryType type = OGR_GT_Flatten(OGR_L_GetGeomType(layer));
        bool areas =
            type == wkbUnknown || OGR_GT_IsSurface(type) || OGR_GT_IsSubClassOf(type, wkbMultiSurface);
        int rank = name ? EQUAL(names[i], name) : areas ? 2 + (strcasestr(names[i], "building") != NULL) : 1;
        if (rank == best_rank) ties++;
        if (rank <= best_rank) continue;
        best = layer;
        best_rank = rank;
        ties = 0;
    }
    if (best && !ties) return best;
    txf_error_set(error, TXF_BAD_INPUT, "%s; %s",
                  name ? "the file has no such layer" : "say which 'layer' of the file has the buildings",
                  txf_word_advice(name ? name : "", names).text);
    return NULL;
}
