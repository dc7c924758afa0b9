// CityGML 1 to 3. GDAL parses the XML and each polygon. Its GML driver would give one geometry for a
// building, and so miss its parts and most of its surfaces.
#include <cpl_minixml.h>
#include <ogr_api.h>
#include <string.h>

#include "core/base/hash.h"
#include "core/base/spelling.h"
#include "core/base/units.h"
#include "core/gis/shared_gdal.h"

#define IS(node, ...)                \
    ((node)->eType == CXT_Element && \
     txf_word_index((node)->pszValue, (const char *const[]){__VA_ARGS__, NULL}) >= 0)

enum { LEVELS_OF_DETAIL = 5 };

typedef struct document {
    txf_building_source *source;
    txf_features *features;
    uint64_t buildings;
    txf_error *error;
} document;

// One building or part.
typedef struct object {
    document *d;
    int polygons[LEVELS_OF_DETAIL];
    int chosen; // level of detail; -1 while the polygons are only counted
} object;

static bool is_part(const CPLXMLNode *node) { return IS(node, "BuildingPart", "BridgePart"); }

static void add_polygon(const document *d, CPLXMLNode *node) {
    // CityGML is in 3D, though few files say so at every polygon.
    if (!CPLGetXMLNode(node, "srsDimension")) CPLAddXMLAttributeAndValue(node, "srsDimension", "3");
    OGRGeometryH shape = OGR_G_CreateFromGMLTree(node);
    if (shape)
        txf_gdal_add_rings(d->features, shape, false, d->error);
    else
        txf_error_set(d->error, TXF_BAD_INPUT, "the polygon '%s' of building %llu is damaged: %s",
                      CPLGetXMLValue(node, "id", ""), (unsigned long long)d->buildings, CPLGetLastErrorMsg());
    OGR_G_DestroyGeometry(shape);
}

// `level` is that of the enclosing element such as <lod2Solid>, or -1.
static void visit_polygons(object *o, const CPLXMLNode *parent, int level) {
    for (CPLXMLNode *node = parent->psChild; node && !o->d->error->status; node = node->psNext) {
        const char *name = node->pszValue;
        if (node->eType != CXT_Element || is_part(node) ||
            IS(node, "interiorRoom", "interiorBuildingInstallation", "buildingRoom", "buildingSubdivision",
               "ImplicitGeometry", "lod0RoofEdge"))
            continue;
        bool names_level = strncmp(name, "lod", 3) == 0 && name[3] >= '0' && name[3] < '0' + LEVELS_OF_DETAIL;
        if (level < 0 || !IS(node, "Polygon", "PolygonPatch", "Triangle", "Rectangle"))
            visit_polygons(o, node, names_level ? name[3] - '0' : level);
        else if (o->chosen < 0)
            o->polygons[level]++;
        else if (level == o->chosen)
            add_polygon(o->d, node);
    }
}

static void add_object(document *d, const CPLXMLNode *node) {
    object o = {d, .chosen = -1};
    visit_polygons(&o, node, -1);
    for (int level = 0; level < LEVELS_OF_DETAIL; level++)
        if (o.polygons[level] &&
            (o.chosen < 0 || txf_rank_level_of_detail(level) > txf_rank_level_of_detail(o.chosen)))
            o.chosen = level;
    if (o.chosen < 0) return;
    visit_polygons(&o, node, -1);
    double unit = strstr(CPLGetXMLValue(node, "measuredHeight.uom", ""), "ft") ? TXF_FOOT : 1;
    txf_features_add(
        d->features,
        (txf_feature){.source = d->source,
                      .id = txf_mix(d->buildings),
                      .is_part = is_part(node),
                      .is_raised = IS(node, "Bridge", "BridgePart"),
                      .height = {txf_height_parse(CPLGetXMLValue(node, "measuredHeight", ""), unit)},
                      .levels = txf_height_parse(CPLGetXMLValue(node, "storeysAboveGround", ""), 1)},
        d->error);
}

static void visit_objects(document *d, const CPLXMLNode *first) {
    for (const CPLXMLNode *node = first; node && !d->error->status; node = node->psNext) {
        bool is_building = IS(node, "Building", "Bridge", "OtherConstruction");
        int before = d->features->count;
        d->buildings += is_building;
        if (is_building || is_part(node)) add_object(d, node);
        visit_objects(d, node->psChild);
        d->source->broken += is_building && d->features->count == before;
    }
}

static const char *find_crs_name(const CPLXMLNode *first) {
    for (const CPLXMLNode *node = first; node; node = node->psNext) {
        bool is_name =
            node->eType == CXT_Attribute && strcmp(node->pszValue, "srsName") == 0 && node->psChild;
        const char *name = is_name ? node->psChild->pszValue : find_crs_name(node->psChild);
        if (name) return name;
    }
    return NULL;
}

// A system that is named by a URN or a URL has the axes in its authority's order, which may put north first.
static bool has_north_first(const char *name, const char *crs, txf_error *error) {
    OGRSpatialReferenceH system =
        crs && (strstr(name, "urn:") || strstr(name, "/def/crs")) && !strstr(name, "adv:")
            ? txf_gdal_system(crs, error)
            : NULL;
    int count = 0;
    const int *order = system ? OSRGetDataAxisToSRSAxisMapping(system, &count) : NULL;
    bool swapped = count > 0 && order[0] == 2;
    if (system) OSRRelease(system);
    return swapped;
}

void txf_read_citygml(const char *text, txf_gis_file *file, txf_building_source *source,
                      txf_features *features, txf_error *error) {
    CPLXMLNode *root = CPLParseXMLString(text);
    if (!root) {
        txf_error_set(error, TXF_BAD_INPUT, "the CityGML is damaged or cut short: %s", CPLGetLastErrorMsg());
        return;
    }
    CPLStripXMLNamespace(root, NULL, true);
    int first = features->point_count;
    const char *name = find_crs_name(root);
    txf_gdal_choose_named_crs(file, name ? name : "", error);
    visit_objects(&(document){source, features, .error = error}, root);
    if (name && has_north_first(name, file->found_crs, error))
        for (int i = first; i < features->point_count; i++) {
            double *p = features->points[i], north = p[0];
            p[0] = p[1];
            p[1] = north;
        }
    CPLDestroyXMLNode(root);
}
