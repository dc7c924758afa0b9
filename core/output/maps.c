// The maps of a run: pictures to look at, and GeoTIFFs to work with.
#include "core/base/file.h"
#include "core/output/geotiffs.h"
#include "core/output/output.h"
#include "core/output/picture.h"

static double greatest_of(const txf_cut *cut, const float *values) {
    double greatest = 0;
    for (size_t i = 0; i < txf_box_cells(txf_box_plan(txf_frame_box(cut->frame))); i++)
        greatest = fmax(greatest, (double)values[i]);
    return greatest;
}

txf_path txf_map_picture_name(txf_statistic statistic, double height) {
    txf_path name;
    snprintf(name.text, sizeof name.text, "%s_%gm.png", txf_statistic_names[statistic], height);
    return name;
}

static bool draw(const txf_scene *scene, const txf_solver *solver, const txf_cut *cut,
                 txf_statistic statistic, double height, const char *folder, txf_error *error) {
    const txf_case *c = scene->c;
    char title[96], subtitle[160];
    double now = (double)solver->flow->steps * scene->dt,
           greatest = greatest_of(cut, cut->statistics[statistic]);
    bool speed = statistic == TXF_MEAN_SPEED;
    snprintf(title, sizeof title, "%s at %g m%s", speed ? "Wind speed" : "Concentration", height,
             c->solids.ground ? " above the ground" : "");
    if (solver->means->samples > 1)
        snprintf(subtitle, sizeof subtitle, "Mean from %g s to %g s, on cells of %g m", c->average_from, now,
                 c->frame.cell);
    else
        snprintf(subtitle, sizeof subtitle, "A single instant, in a run of %g s on cells of %g m", now,
                 c->frame.cell);
    txf_map map = {.c = c,
                   .orders = scene->orders,
                   .title = title,
                   .subtitle = subtitle,
                   .cut = cut,
                   .values = cut->statistics[statistic],
                   .scale = speed ? txf_scale_for_speed(greatest) : txf_scale_for_concentration(greatest),
                   .building = speed ? 0xd4d4d4 : 0x9aa3ad};
    return txf_picture_write(&map, txf_path_join(folder, txf_map_picture_name(statistic, height).text).text,
                             error);
}

bool txf_output_maps(const txf_scene *scene, const txf_solver *solver, const char *folder, txf_error *error) {
    txf_case *c = scene->c;
    bool wanted[TXF_STATISTICS];
    for (int s = 0; s < TXF_STATISTICS; s++)
        wanted[s] = (c->statistics[s] || s == TXF_MEAN_SPEED || s == TXF_MEAN_CONCENTRATION) &&
                    (scene->vent_count || !txf_is_of_tracer(s));
    if (!txf_has_gdal && c->origin.known)
        txf_case_warn(c, "this build has no GDAL, so it writes no GeoTIFFs and no longitudes; a full build "
                         "adds them to this folder with --resume");
    for (int i = 0; !error->status && i < c->map_count; i++) {
        txf_cut cut;
        double height = c->map_heights[i];
        if (txf_cut_gather(&cut, scene, solver, height, wanted, error) && cut.solid &&
            draw(scene, solver, &cut, TXF_MEAN_SPEED, height, folder, error) &&
            (!scene->vent_count ||
             draw(scene, solver, &cut, TXF_MEAN_CONCENTRATION, height, folder, error)) &&
            txf_has_gdal)
            txf_geotiffs_write(c, &cut, wanted, height, txf_path_join(folder, "maps").text, error);
        txf_cut_free(&cut);
    }
    return error->status == TXF_OK;
}
