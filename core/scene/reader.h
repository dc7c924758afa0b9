// Typed reads from a case's tree, for the files that read its sections.
//
// The first error ends the reading: later reads accept NULL nodes, do nothing and return zeros. So a section
// is read straight through, and the error is looked at once.
#pragma once

#include "core/base/units.h"
#include "core/gis/gis.h"
#include "core/scene/case.h"

enum { TXF_MOST_FILES = 256 }; // of geometry

typedef struct txf_reader {
    txf_case *c;
    txf_pool *pool;
    txf_error *error;
    const char *folder;                      // of the case file
    txf_inputs *inputs;                      // takes each path that is read
    const txf_earlier_case *earlier;         // or NULL
    txf_circle focus;                        // with a radius of 0 if there is none
    bool origin_is_open;                     // the next place on the Earth may become the origin
    bool roughness_is_fitted;                // the wind's, to its measured profile
    txf_projection *from_lon_lat, *from_crs; // made when first needed
    const char *crs, *files_crs; // the case's, and that of the first file of geometry that has one
    struct txf_file_place {
        const txf_node *node;
        txf_bounds bounds;
    } files[TXF_MOST_FILES];
    int file_count;
    txf_features features; // of all files of buildings, until they become solids
    struct txf_building_file *building_files[TXF_MOST_FILES];
    int building_file_count;
} txf_reader;

typedef enum txf_sign { TXF_ANY_SIGN, TXF_NOT_NEGATIVE, TXF_POSITIVE } txf_sign;

#define TXF_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// ---- Finding nodes

txf_node *txf_read_required(txf_reader *r, txf_node *map, const char *key);

// The value, or else the default, given as YAML, which is written into the tree.
txf_node *txf_read_optional(txf_reader *r, txf_node *map, const char *key, const char *fallback);

// Returns the node if it is a map with no other keys than these, and none whose value was forgotten.
txf_node *txf_read_map(txf_reader *r, txf_node *node, const char *const *keys);

// The first entry of a list.
txf_node *txf_read_list(txf_reader *r, txf_node *node);

// Zeroed memory for the entries of a list, which may have at most that many. NULL if it has none.
void *txf_read_room(txf_reader *r, txf_node *list, size_t size, int most);

bool txf_node_is(const txf_node *node, const char *word);

// ---- Values

const char *txf_read_text(txf_reader *r, const txf_node *node);
int txf_read_word(txf_reader *r, const txf_node *node, const char *const *words);
double txf_read_quantity(txf_reader *r, const txf_node *node, txf_dimension dimension, txf_sign sign);
int txf_read_integer(txf_reader *r, const txf_node *node, int least, int most);

// In degrees, or as a point of the compass (read_wind.c).
double txf_read_bearing(txf_reader *r, const txf_node *node);

// A list of exactly that length: its first entry.
txf_node *txf_read_tuple(txf_reader *r, txf_node *node, int count);
void txf_read_quantities(txf_reader *r, txf_node *node, int count, txf_dimension dimension, txf_sign sign,
                         double *values);

// A file that exists. The node is changed to its absolute path, so that the tree can be saved anywhere.
const char *txf_read_path(txf_reader *r, txf_node *node);

// Takes over an error from a layer that does not know the case, and gives it the node's place.
void txf_read_blame(txf_reader *r, const txf_node *node, const txf_error *cause);

// ---- The entries of a list that have names (read_names.c)

// By default the stem and the entry's number.
const char *txf_read_name(txf_reader *r, txf_node *entry, const char *stem, int index);

// --set and the tables of results know a list's entries by name, so no two may have the same.
void txf_read_check_names(txf_reader *r, const txf_node *list);

// ---- Positions (read_position.c)

// [x, y, z], {x, y, z}, {lon, lat, z} or {easting, northing, z}. Unless it is needed, z may be left out for
// 0.
void txf_read_position(txf_reader *r, txf_node *node, bool needs_z, double position[3]);

// The `origin` key, before any position; and after the domain's centre and the geometry, what they have made
// of it.
void txf_read_origin(txf_reader *r);
void txf_read_fix_origin(txf_reader *r);

// A coordinate system, or NULL if the node is.
const char *txf_read_crs(txf_reader *r, const txf_node *node);

// ---- The entries of `geometry` that name a file (read_files.c)

void txf_read_buildings(txf_reader *r, txf_node *entry);
void txf_read_finish_buildings(txf_reader *r); // after the last entry, even if there has been an error
void txf_read_mesh(txf_reader *r, txf_node *entry);
void txf_read_heights(txf_reader *r, txf_node *entry);
void txf_read_terrain(txf_reader *r, txf_node *entry);

// Once the domain is known: warns of a file that misses it.
void txf_read_check_files(txf_reader *r);

// ---- Sections, each in the file of its name

void txf_read_wind(txf_reader *r);
void txf_read_domain_centre(txf_reader *r); // before the geometry, since it may set the origin
void txf_read_geometry(txf_reader *r);
void txf_read_domain(txf_reader *r);
void txf_read_faces(txf_reader *r);
void txf_read_walls(txf_reader *r);
void txf_read_gusts(txf_reader *r); // in read_wind.c; after the faces and the fluid, which decide the default
void txf_read_sources(txf_reader *r);
void txf_read_probes(txf_reader *r);
void txf_read_steering(txf_reader *r);
void txf_read_order(txf_reader *r, txf_node *entry, txf_order *order); // one of its entries
void txf_read_time(txf_reader *r);
void txf_read_output(txf_reader *r);
