// Horizontal cuts through the time means, gathered from all blocks.
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/output/output.h"
#include "core/output/picture.h"
#include "core/output/reading.h"

// A cut is these arrays, one after another, each with a value for every column of a band of the domain.
enum { SPEED, CONCENTRATION, WEIGHT, IS_SOLID, ARRAYS };

// Adds the block's part of one layer of a band. The nearest layer decides what is solid.
static bool add_layer(const txf_scene *scene, const txf_solver *solver, txf_box band, double weight,
                      bool nearest, double *cut, txf_error *error) {
    txf_box layer = txf_box_intersect(solver->site.block, band);
    size_t columns = txf_box_cells(band);
    float *kinds = txf_field_fetch(solver->flow->kinds, layer, error);
    float *means = kinds ? txf_field_fetch(solver->means->field, layer, error) : NULL;
    if (means) {
        TXF_EACH_CELL(cell, layer) {
            size_t i = txf_box_index(layer, cell), column = txf_box_index(band, cell);
            txf_reading mean = txf_reading_of_cell(scene, means + i * MEAN_CHANNELS, MEAN_CHANNELS);
            cut[SPEED * columns + column] += weight * mean.statistics[TXF_MEAN_SPEED];
            cut[CONCENTRATION * columns + column] += weight * mean.statistics[TXF_MEAN_CONCENTRATION];
            cut[WEIGHT * columns + column] += kinds[i] == SOLID ? 0 : weight;
            if (nearest) cut[IS_SOLID * columns + column] = kinds[i] == SOLID;
        }
    }
    free(means);
    free(kinds);
    return error->status == TXF_OK;
}

// Returns the band's cut, which the caller frees.
static double *gather_band(const txf_scene *scene, const txf_solver *solver, double height, txf_box band,
                           txf_error *error) {
    const txf_communicator *ranks = solver->site.ranks;
    size_t columns = txf_box_cells(band);
    double upper, *cut = txf_allocate(ARRAYS * columns, sizeof *cut, error);
    int z = txf_frame_bracket(&scene->c->frame, 2, height / scene->c->frame.cell, &upper);
    if (!cut ||
        !add_layer(scene, solver, txf_box_slab(band, 2, z, z + 1), 1 - upper, upper < 0.5, cut, error) ||
        !add_layer(scene, solver, txf_box_slab(band, 2, z + 1, z + 2), upper, upper >= 0.5, cut, error) ||
        !ranks->reduce(ranks, TXF_SUM, cut, ARRAYS * columns, error)) {
        free(cut);
        return NULL;
    }
    for (size_t i = 0; i < WEIGHT * columns; i++)
        cut[i] /= fmax(cut[WEIGHT * columns + i % columns], 0.5); // a fluid column has at least that
    return cut;
}

// A band at a time, so that only the rank which draws needs room for the whole cut. The others give NULL.
static bool gather(const txf_scene *scene, const txf_solver *solver, double height, double *whole,
                   txf_error *error) {
    enum { ROWS = 64 };
    txf_box floor = txf_box_slab(solver->site.domain.box, 2, 0, 1);
    for (int y = 0; y < floor.hi[1]; y += ROWS) {
        txf_box band = txf_box_intersect(floor, txf_box_slab(floor, 1, y, y + ROWS));
        double *cut = gather_band(scene, solver, height, band, error);
        if (!cut) return false;
        for (size_t array = 0, columns = txf_box_cells(band); whole && array < ARRAYS; array++)
            memcpy(whole + array * txf_box_cells(floor) + txf_box_index(floor, band.lo),
                   cut + array * columns, columns * sizeof *cut);
        free(cut);
    }
    return true;
}

static double greatest_of(const double *values, size_t count) {
    double greatest = 0;
    for (size_t i = 0; i < count; i++) greatest = fmax(greatest, values[i]);
    return greatest;
}

static bool draw(const txf_scene *scene, const txf_solver *solver, double height, const double *cut,
                 size_t columns, const char *folder, txf_error *error) {
    const txf_case *c = scene->c;
    char title[96], subtitle[160], name[64];
    double now = (double)solver->flow->steps * scene->dt;
    if (solver->means->samples > 1)
        snprintf(subtitle, sizeof subtitle, "Mean from %g s to %g s, on cells of %g m", c->average_from, now,
                 c->frame.cell);
    else
        snprintf(subtitle, sizeof subtitle, "A single instant, in a run of %g s on cells of %g m", now,
                 c->frame.cell);

    for (size_t quantity = SPEED; quantity <= (c->source_count ? CONCENTRATION : SPEED); quantity++) {
        const double *values = cut + quantity * columns;
        double greatest = greatest_of(values, columns);
        bool speed = quantity == SPEED;
        txf_map map = {.c = c,
                       .title = title,
                       .subtitle = subtitle,
                       .values = values,
                       .solid = cut + IS_SOLID * columns,
                       .scale = speed ? txf_scale_for_speed(greatest) : txf_scale_for_concentration(greatest),
                       .building = speed ? 0xd4d4d4 : 0x9aa3ad};
        snprintf(title, sizeof title, "%s at %g m", speed ? "Wind speed" : "Concentration", height);
        snprintf(name, sizeof name, "%s_%gm.png",
                 txf_statistic_names[speed ? TXF_MEAN_SPEED : TXF_MEAN_CONCENTRATION], height);
        if (!txf_picture_write(&map, txf_path_join(folder, name).text, error)) return false;
    }
    return true;
}

bool txf_output_maps(const txf_scene *scene, const txf_solver *solver, const char *folder, txf_error *error) {
    size_t columns = txf_box_cells(txf_box_slab(solver->site.domain.box, 2, 0, 1));
    bool draws = solver->site.ranks->rank == 0 && scene->c->map_count;
    double *cut = draws ? txf_allocate(ARRAYS * columns, sizeof *cut, error) : NULL;
    for (int i = 0; !error->status && i < scene->c->map_count; i++)
        if (gather(scene, solver, scene->c->map_heights[i], cut, error) && cut)
            draw(scene, solver, scene->c->map_heights[i], cut, columns, folder, error);
    free(cut);
    return error->status == TXF_OK;
}
