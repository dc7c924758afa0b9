// The readers of a case's sections. load.c calls them in order.
#pragma once

#include "core/case/case.h"
#include "core/config/reader.h"

enum { TXF_MAX_FILES = 256 }; // of geometry
enum { TXF_MAX_ROAD_POINTS = 100000 };

// The state that the sections' readers share.
typedef struct txf_case_reader {
    txf_reader reader; // first, so that a pointer to it is one to all of this
    txf_case *c;
    const txf_case_options *options;

    bool origin_is_open;                     // the next georeferenced position may become the origin
    bool roughness_is_fitted;                // the wind's, to its measured profile
    txf_projection *from_lon_lat, *from_crs; // made when first needed
    const char *crs;                         // the case's
    struct txf_file_place {
        const txf_node *node;
        txf_bounds bounds;
    } files[TXF_MAX_FILES];
    int file_count;
    txf_features features; // of all files of buildings, until they become solids
    struct txf_building_file *building_files[TXF_MAX_FILES];
    int building_file_count;
    txf_exclusion exclusions[TXF_MAX_FILES]; // of the entries that have `without`
    int exclusion_count;
    const txf_node *without; // the last of those
} txf_case_reader;

static inline txf_case_reader *txf_reading_case(txf_reader *r) { return (txf_case_reader *)r; }
static inline txf_case *txf_case_of(txf_reader *r) { return txf_reading_case(r)->c; }

// In degrees, or as a point of the compass.
double txf_read_bearing(txf_reader *r, const txf_node *node);

// ---- Positions (read_position.c)

// [x, y, z], {x, y, z}, {lon, lat, z} or {easting, northing, z}. Unless `needs_z`, z defaults to 0.
void txf_read_position(txf_reader *r, txf_node *node, bool needs_z, double position[3]);

// The first reads `origin`, before any position. The second fixes it, after the centre and the geometry.
void txf_read_origin(txf_reader *r);
void txf_read_fix_origin(txf_reader *r);

// {min, max}, with the second above the first along each axis.
txf_bounds txf_read_box(txf_reader *r, txf_node *map);

// {centre, radius}. The radius is 0 if the node is NULL.
txf_circle txf_read_circle(txf_reader *r, txf_node *node); // in read_domain.c

// A coordinate system, or NULL if the node is.
const char *txf_read_crs(txf_reader *r, const txf_node *node);

// ---- The entries of `geometry` that name a file (read_files.c)

void txf_read_buildings(txf_reader *r, txf_node *entry);
void txf_read_finish_buildings(txf_reader *r); // after the last entry, even if there has been an error
void txf_read_mesh(txf_reader *r, txf_node *entry);
void txf_read_heights(txf_reader *r, txf_node *entry);
void txf_read_terrain(txf_reader *r, txf_node *entry);

// What those share with the files of trees and roads. The first key is the one that names the file.
txf_node *txf_read_file_node(txf_reader *r, txf_node *entry, const char *const *keys);
txf_gis_file txf_read_gis_file(txf_reader *r, txf_node *entry, txf_node *node);
void txf_read_note_file(txf_reader *r, const txf_node *node, const char *crs, txf_bounds bounds,
                        const char *content);

// Reads the file with the entry's `layer`, `where` and `without`. The source has the fields.
bool txf_read_vectors(txf_reader *r, const txf_node *node, txf_gis_file *file, txf_vector_source *source);

// Once the domain is known: warns of a file that misses it.
void txf_read_check_files(txf_reader *r);

// ---- Trees, hedges and screens (read_porous.c)

void txf_read_trees(txf_reader *r, txf_node *entry);
void txf_read_tree(txf_reader *r, txf_node *entry);
void txf_read_foliage(txf_reader *r, txf_node *entry);
void txf_read_screen(txf_reader *r, txf_node *entry);

// ---- Gases and heat (read_gases.c, read_heat.c, read_roads.c)

// As a density, or in ppm or ppb.
double txf_read_concentration(txf_reader *r, const txf_case *c, int gas, const txf_node *node, txf_sign sign);
int txf_read_gas_name(txf_reader *r, const txf_case *c, const txf_node *node);

// In K; 0 if the node is NULL.
double txf_read_temperature(txf_reader *r, const txf_node *node);

// A map's `temperature` or `heat_flux`. Returns whether it has one.
bool txf_read_heating(txf_reader *r, const txf_node *map, int surface);

// Once the source's shape and amount are known.
void txf_read_source_heat(txf_reader *r, txf_node *entry, txf_case_source *source);

void txf_read_roads(txf_reader *r, txf_node *entry, const char *name, txf_case_source *source);

// ---- Sections, each in the file of its name

void txf_read_wind(txf_reader *r);
void txf_read_domain_centre(txf_reader *r); // before the geometry, since it may set the origin
void txf_read_geometry(txf_reader *r);
void txf_read_domain(txf_reader *r);
void txf_read_boundaries(txf_reader *r);
void txf_read_nest(txf_reader *r); // after the boundaries, which decide what a box may touch
void txf_read_walls(txf_reader *r);
void txf_read_gusts(txf_reader *r); // in read_wind.c; its default needs the boundaries and the fluid
void txf_read_gases(txf_reader *r); // after the fluid
void txf_read_sources(txf_reader *r);
void txf_read_probes(txf_reader *r);
void txf_read_steering(txf_reader *r);
void txf_read_steering_event(txf_reader *r, txf_node *entry, txf_steering_event *event); // one of its entries
void txf_read_time(txf_reader *r);
void txf_read_output(txf_reader *r);

// An entry of `domain.nest`, along a frame's axes.
txf_bounds txf_read_nest_box(txf_reader *r, const txf_frame *frame, txf_node *entry);
