// CityJSON 1 and 2, and sequences of their features, one in each line.
#include <jansson.h>
#include <string.h>

#include "core/base/hash.h"
#include "core/base/spelling.h"
#include "core/gis/shared_gdal.h"

static const char *const SOLID_TYPES[] = {"Building",
                                          "BuildingPart",
                                          "BuildingInstallation",
                                          "BuildingConstructiveElement",
                                          "Bridge",
                                          "BridgePart",
                                          "BridgeConstructionElement",
                                          "BridgeConstructiveElement",
                                          "OtherConstruction",
                                          NULL};

typedef struct document {
    txf_building_source *source;
    txf_features *features;
    double scale[3], translate[3];
    const json_t *objects, *vertices;
    txf_error *error;
} document;

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool add_vertex(const document *d, const json_t *index) {
    const json_t *vertex =
        json_is_integer(index) ? json_array_get(d->vertices, (size_t)json_integer_value(index)) : NULL;
    double p[3];
    if (!vertex || json_unpack((json_t *)vertex, "[FFF]", &p[0], &p[1], &p[2]) != 0)
        return txf_fail(d->error, TXF_BAD_INPUT,
                        "a surface refers to vertex %lld, which is missing or is not three numbers",
                        (long long)json_integer_value(index));
    for (int axis = 0; axis < 3; axis++) p[axis] = p[axis] * d->scale[axis] + d->translate[axis];
    return txf_features_add_point(d->features, p, d->error);
}

// Solids, shells and surfaces are lists within lists. A surface is the list of rings, which are lists of
// vertices.
static void add_surfaces(const document *d, const json_t *list) {
    const json_t *first = json_array_get(list, 0);
    bool is_surface = json_is_array(first) && !json_is_array(json_array_get(first, 0));
    for (size_t i = 0; i < json_array_size(list) && !d->error->status; i++) {
        const json_t *item = json_array_get(list, i);
        if (!is_surface) {
            add_surfaces(d, item);
            continue;
        }
        for (size_t j = 0; j < json_array_size(item) && add_vertex(d, json_array_get(item, j));) j++;
        if (!txf_features_add_ring(d->features, i > 0, d->error) && i == 0) return;
    }
}

static const json_t *best_geometry(const json_t *object) {
    const json_t *list = json_object_get(object, "geometry"), *best = NULL;
    double best_rank = -1;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *geometry = json_array_get(list, i), *lod = json_object_get(geometry, "lod");
        const char *type = text_at(geometry, "type");
        double rank = txf_rank_level_of_detail(json_is_number(lod) ? json_number_value(lod)
                                                                   : strtod(text_at(geometry, "lod"), NULL));
        if (rank <= best_rank || !(strstr(type, "Surface") || strstr(type, "Solid"))) continue;
        best = geometry;
        best_rank = rank;
    }
    return best;
}

static uint64_t building_of(const document *d, const char *name) {
    enum { DEEPEST = 16 }; // which ends a loop of parents
    for (int depth = 0; depth < DEEPEST; depth++) {
        const char *parent = json_string_value(
            json_array_get(json_object_get(json_object_get(d->objects, name), "parents"), 0));
        if (!parent || txf_word_index(text_at(json_object_get(d->objects, parent), "type"), SOLID_TYPES) < 0)
            break;
        name = parent;
    }
    return txf_hash_bytes(name, strlen(name));
}

static void add_object(const document *d, const char *name, const json_t *object) {
    const char *type = text_at(object, "type");
    if (txf_word_index(type, SOLID_TYPES) < 0) {
        d->source->others++;
        return;
    }
    const json_t *attributes = json_object_get(object, "attributes");
    double height = json_number_value(
        json_object_get(attributes, d->source->height ? d->source->height : "measuredHeight"));
    txf_feature feature = {.source = d->source,
                           .id = building_of(d, name),
                           .height = {fmax(height, 0), height > 0},
                           .levels =
                               fmax(json_number_value(json_object_get(attributes, "storeysAboveGround")), 0),
                           .is_part = strstr(type, "Part") != NULL,
                           .is_raised = strstr(type, "Bridge") != NULL};
    add_surfaces(d, json_object_get(best_geometry(object), "boundaries"));
    if (!txf_features_add(d->features, feature, d->error) && !json_object_get(object, "children"))
        d->source->broken++;
}

static void read_header(document *d, json_t *root, txf_gis_file *file) {
    json_t *transform = json_object_get(root, "transform");
    double *s = d->scale, *t = d->translate;
    if (transform && json_unpack(transform, "{s[FFF] s[FFF]}", "scale", &s[0], &s[1], &s[2], "translate",
                                 &t[0], &t[1], &t[2]) != 0)
        txf_error_set(d->error, TXF_BAD_INPUT,
                      "its \"transform\" needs three numbers in \"scale\" and in \"translate\"");
    txf_gdal_choose_named_crs(file, text_at(json_object_get(root, "metadata"), "referenceSystem"), d->error);
}

void txf_read_cityjson(const char *text, size_t size, txf_gis_file *file, txf_building_source *source,
                       txf_features *features, txf_error *error) {
    document d = {source, features, {1, 1, 1}, .error = error};
    size_t start = strncmp(text, "\ufeff", 3) == 0 ? 3 : 0;
    for (size_t at = start, line = 0; at < size && !error->status; at += strspn(text + at, " \t\r\n")) {
        json_error_t cause;
        json_t *root = json_loadb(text + at, size - at, JSON_DISABLE_EOF_CHECK, &cause), *object;
        if (!root) {
            txf_error_set(error, TXF_BAD_INPUT, "the CityJSON is damaged or cut short in line %zu: %s",
                          line + (size_t)cause.line, cause.text);
            return;
        }
        if (at == start) read_header(&d, root, file);
        d.objects = json_object_get(root, "CityObjects");
        d.vertices = json_object_get(root, "vertices");
        const char *name;
        json_object_foreach((json_t *)d.objects, name, object) if (!error->status)
            add_object(&d, name, object);
        json_decref(root);
        at += (size_t)cause.position;
        line++;
    }
}
