// Opening a file, and finding the layer of buildings in it.
#include <cpl_conv.h>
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
    "attributes=name,building,building:part,height,min_height,building:levels,building:min_level,"
    "building:levels:underground,building:height,location,underground,level,layer,parking,tunnel,wall\n";

// Without these, reading a file may leave others beside it or in the working folder, and the faces of a
// drawing's block are taken for each other's holes.
static const char *const SETTINGS[][2] = {{"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"},
                                          {"DXF_MERGE_BLOCK_GEOMETRIES", "NO"},

                                          {"CPL_TMPDIR", "/vsimem/texelflow"}};

bool txf_gdal_starts_with(const char *path, const char *text) {
    char head[8192];
    VSILFILE *file = VSIFOpenL(path, "rb");
    head[file ? VSIFReadL(head, 1, sizeof head - 1, file) : 0] = '\0';
    if (file) VSIFCloseL(file);
    return strstr(head, text) != NULL;
}

txf_city_format txf_city_format_of(const char *path) {
    if (txf_gdal_starts_with(path, "CityModel") && txf_gdal_starts_with(path, "citygml")) return TXF_CITYGML;
    bool is_json =
        txf_gdal_starts_with(path, "\"CityJSON\"") || txf_gdal_starts_with(path, "\"CityObjects\"");
    return is_json || strcasestr(path, ".city.json") || strcasestr(path, ".cityjson") ? TXF_CITYJSON
                                                                                      : TXF_NO_CITY_MODEL;
}

static GDALDatasetH open_with(const char *path, unsigned kinds, const char *option, const char *other) {
    return GDALOpenEx(path, kinds | GDAL_OF_VERBOSE_ERROR, NULL, (const char *[]){option, other, NULL}, NULL);
}

static GDALDatasetH open_osm(const char *path, unsigned kinds) {
    VSIFCloseL(VSIFileFromMemBuffer(OSM_PATH, (GByte *)osm_settings, strlen(osm_settings), false));
    GDALDatasetH dataset = open_with(path, kinds, CPLSPrintf("CONFIG_FILE=%s", OSM_PATH), NULL);
    VSIUnlink(OSM_PATH);
    if (dataset) GDALDatasetExecuteSQL(dataset, "SET interest_layers = multipolygons", NULL, NULL);
    return dataset;
}

// Microsoft's "CSV" files are lines of GeoJSON. Google's have WKT in the column "geometry", which is the
// fifth in those without a header.
static GDALDatasetH open_table(const char *path, unsigned kinds) {
    bool is_json = txf_gdal_starts_with(path, "\"coordinates\"");
    txf_path named;
    snprintf(named.text, sizeof named.text, "%s:%s", is_json ? "GeoJSONSeq" : "CSV", path);
    return open_with(named.text, kinds,
                     is_json ? NULL : "GEOM_POSSIBLE_NAMES=geometry,geom,the_geom,wkt*,field_5",
                     "KEEP_GEOM_COLUMNS=NO");
}

static GDALDatasetH open_path(const char *path, unsigned kinds) {
    const char *name = CPLGetFilename(path);
    if (kinds & GDAL_OF_VECTOR && strcasestr(name, ".csv")) return open_table(path, GDAL_OF_VECTOR);
    GDALDriverH driver = GDALIdentifyDriverEx(path, kinds, NULL, NULL);
    const char *format = driver ? GDALGetDriverShortName(driver) : "";
    if (EQUAL(format, "OSM")) return open_osm(path, kinds);
    if (EQUAL(format, "GML")) return open_with(path, kinds, "WRITE_GFS=NO", "DOWNLOAD_SCHEMA=NO");
    // SQLite would leave its log's two files. If they are there, the file is open elsewhere and they are
    // needed.
    bool is_closed = EQUAL(format, "GPKG") && VSIStatL(CPLSPrintf("%s-wal", path), &(VSIStatBufL){0}) != 0;
    return open_with(path, kinds, is_closed ? "IMMUTABLE=YES" : NULL, NULL);
}

// A download is often an archive, with a shapefile in some folder of it, or with one other file of data.
static txf_path find_in_archive(const char *path, txf_error *error) {
    static const char *const endings[] = {"shp", "gpkg", "geojson", "json", "jsonl", "gml",
                                          "dxf", "tif",  "tiff",    "asc",  NULL};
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
    if (!count && names && CSLCount(names) == 1) found = txf_path_join(root.text, names[0]);
    CSLDestroy(names);
    return found;
}

txf_path txf_gdal_begin(const char *path, txf_error *error) {
    CPLPushErrorHandler(CPLQuietErrorHandler);
    GDALAllRegister();
    for (int i = 0; i < TXF_COUNT(SETTINGS); i++)
        CPLSetThreadLocalConfigOption(SETTINGS[i][0], SETTINGS[i][1]);
    CPLErrorReset();
    if (EQUAL(CPLGetExtension(path), "zip")) return find_in_archive(path, error);
    txf_path found;
    snprintf(found.text, sizeof found.text, "%s%s", EQUAL(CPLGetExtension(path), "gz") ? "/vsigzip/" : "",
             path);
    return found;
}

void txf_gdal_end(void) { CPLPopErrorHandler(); }

GDALDatasetH txf_gdal_open(const char *path, unsigned kinds, txf_error *error) {
    GDALDatasetH dataset = error->status ? NULL : open_path(path, kinds);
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

bool txf_gdal_unreadable(txf_error *error) {
    return txf_fail(
        error, TXF_BAD_INPUT,
        "GDAL cannot read all of the file, or it refers to one on the network, which is never fetched: %s",
        CPLGetLastErrorMsg());
}

OGRLayerH txf_gdal_layer(GDALDatasetH dataset, const char *name, txf_error *error) {
    enum { MAX_NAMES = 255 };
    if (!name && strcmp(GDALGetDriverShortName(GDALGetDatasetDriver(dataset)), "OSM") == 0)
        name = "multipolygons";
    const char *names[MAX_NAMES + 1] = {0};
    OGRLayerH best = NULL;
    int best_rank = 0, ties = 0;
    for (int i = 0; i < txf_min(GDALDatasetGetLayerCount(dataset), MAX_NAMES); i++) {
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
