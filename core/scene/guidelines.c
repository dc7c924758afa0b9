#include "core/scene/guidelines.h"

#include <math.h>

static const double MOST_BLOCKAGE = 0.03;
static const double ABOVE = 5, BEHIND = 10; // in heights of the tallest solid
static const double CELLS_ACROSS = 10;
// The guidelines give no figure for the average. These are in the times that the wind takes to pass a
// building, and to cross the domain.
static const double PASSAGES = 100, CROSSINGS = 2;

static void check_room(txf_case *c, const txf_survey *survey, int entry) {
    const int *cells = c->frame.cells, axis = entry / 2;
    double blockage = survey->frontal[axis] / cells[1 - axis] / cells[2], height = survey->bounds.hi[2];
    double above = cells[2] - height,
           behind = entry % 2 ? survey->bounds.lo[axis] : cells[axis] - survey->bounds.hi[axis];
    double cell = c->frame.cell;
    if (blockage > MOST_BLOCKAGE)
        txf_case_warn(
            c,
            "the solids block %.1f%% of the domain's cross-section, and guidelines allow %g%%; the wind "
            "around them is too fast unless the domain is wider or higher",
            100 * blockage, 100 * MOST_BLOCKAGE);
    // A cell's slack allows for the rounding of the height.
    if (above < ABOVE * (height - 1))
        txf_case_warn(c,
                      "there is %.4g m of room above the tallest solid, and guidelines ask for %g times its "
                      "height, or %.4g m",
                      above * cell, ABOVE, ABOVE * height * cell);
    if (behind < BEHIND * (height - 1))
        txf_case_warn(c,
                      "there is %.4g m of room behind the solids, and guidelines ask for %g times the height "
                      "of the tallest, or %.4g m",
                      behind * cell, BEHIND, BEHIND * height * cell);
    if (survey->width < CELLS_ACROSS - 0.5)
        txf_case_warn(
            c,
            "a typical building is %.2g cells across, and guidelines ask for %g; that takes a cell of %.2g m",
            survey->width, CELLS_ACROSS, cell * survey->width / CELLS_ACROSS);
}

static void check_time(const txf_scene *scene, const txf_survey *survey, int entry) {
    txf_case *c = scene->c;
    const txf_frame *frame = &c->frame;
    int axis = entry / 2;
    double crossing =
        frame->cells[axis] * frame->cell / txf_wind_speed(&c->wind, 0.5 * frame->cells[2] * frame->cell);
    double width = survey->width * frame->cell;
    double passage = width > 0 ? width / txf_wind_speed(&c->wind, survey->bounds.hi[2] * frame->cell) : 0;
    double least = fmax(CROSSINGS * crossing, PASSAGES * passage),
           ready = crossing + 0.5 * scene->setup.ramp_steps * scene->dt;
    if (!scene->setup.mean_stride || c->average_from > c->duration || !isfinite(least)) return;
    if (c->average_from < ready)
        txf_case_warn(c,
                      "the means start at %.4g s, and the wind needs %.4g s to rise and cross the domain; "
                      "raise time.average_from",
                      c->average_from, ready);
    if (c->duration - c->average_from < least)
        txf_case_warn(
            c, "an average of %.4g s is too short for the means to settle; that takes about %.4g s here",
            c->duration - c->average_from, least);
}

void txf_scene_check_guidelines(const txf_scene *scene, const txf_survey *survey) {
    int entry = txf_case_entry(scene->c);
    if (entry < 0 || scene->c->smagorinsky == 0) return;
    // They are written for buildings on flat ground.
    static const txf_survey nothing;
    if (scene->c->geometry.terrain.relief > 0) survey = &nothing;
    if (survey->volume > 0) check_room(scene->c, survey, entry);
    if (survey->volume > 0 || scene->c->wind.gusts) check_time(scene, survey, entry);
}
