#include "tools/showing.h"

#include "core/base/file.h"
#include "core/output/report.h"
#include "core/view/glimpse.h"
#include "tools/studio.h"

static const double MOST_POINTS = 4e6;

static void excuse(const txf_plan *plan, const txf_error *error) {
    if (error->status) txf_case_warn(plan->scene->c, "there is no picture in 3D: %s", error->message);
}

// A release that has all but left is shown by its peak.
static txf_field *peak_to_show(const txf_plan *plan, const txf_solver *solver) {
    const txf_budget *budget = &plan->summary.budget;
    return txf_case_has_finite_release(plan->scene->c) && budget->in_domain < 0.05 * budget->released
               ? solver->records->fields[TXF_PEAK]
               : NULL;
}

txf_volume txf_showing_gather(const txf_plan *plan, const txf_solver *solver) {
    const txf_scene *scene = plan->scene;
    txf_glimpse glimpse = {.solver = solver,
                           .grid = txf_grid_for(&scene->c->frame, 1, MOST_POINTS, TXF_USUAL_SIDE),
                           .speed_unit = scene->speed_unit,
                           .tracer = peak_to_show(plan, solver)};
    txf_volume volume = {0};
    txf_error error = {0};
    if (!txf_glimpse_take(&glimpse, &volume, &error)) {
        free(volume.points);
        volume.points = NULL;
    }
    txf_glimpse_free(&glimpse);
    excuse(plan, &error);
    return volume;
}

static void draw(const txf_plan *plan, const txf_solver *solver, const txf_volume *volume, const char *path,
                 txf_error *error) {
    txf_city city = {0};
    txf_canvas *canvas = NULL;
    txf_renderer *renderer = txf_renderer_create(NULL, error);
    if (renderer && txf_studio_read_city(&city, plan->scene->c, error) && txf_city_build(&city, error) &&
        txf_renderer_set_city(renderer, &city, error)) {
        txf_view view = {.width = 1200, .height = 750, .samples = 2};
        txf_view_choose(&view, &city, volume);
        if (peak_to_show(plan, solver)) snprintf(view.title, sizeof view.title, "Peak concentration so far");
        txf_studio_annotate(&view, plan->scene, plan->summary.steps);
        canvas = txf_studio_shoot(renderer, &view, &city.frame, volume, NULL, error);
    }
    if (canvas) txf_canvas_save(canvas, path, error);
    txf_canvas_destroy(canvas);
    txf_renderer_destroy(renderer);
    txf_city_free(&city);
}

void txf_showing_write(txf_plan *plan, const txf_solver *solver, const txf_volume *volume,
                       txf_run_folder *folder) {
    txf_error drawing = {0}, writing = {0};
    if (volume->points)
        draw(plan, solver, volume, txf_path_join(folder->staging.path.text, TXF_VIEW_NAME).text, &drawing);
    excuse(plan, &drawing);
    if (!txf_run_folder_publish(folder, &writing) ||
        !txf_report_write(&plan->summary, solver, folder, &writing))
        txf_case_warn(plan->scene->c, "there is no report: %s", writing.message);
}
