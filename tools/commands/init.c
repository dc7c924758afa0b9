#include <stdlib.h>

#include "core/base/file.h"
#include "core/case/domain_fit.h"
#include "core/case/draft.h"
#include "core/case/lattice_fit.h"
#include "core/case/model_build.h"
#include "core/case/nest_fit.h"
#include "core/plot/scale.h"
#include "core/simulation/placement.h"
#include "tools/commands/options.h"

// For a run of some minutes: the cell updates in which the wind crosses the domain, over its lattice speed.
static const double WORK_ON_A_GPU = 20e9, WORK_IN_SOFTWARE = 200e6;
static const double WIND = 5; // m/s

// Rounds up to 1, 1.5, 2, 2.5, 3, 4, 5, 6 or 8 times a power of ten.
static double round_up(double value) {
    double power = pow(10, floor(log10(value))), lead = value / power;
    return power * (lead <= 3 ? ceil(2 * lead) / 2 : lead <= 6 ? ceil(lead) : 2 * ceil(lead / 2));
}

static bool is_affordable(const txf_placement *placement, const txf_lattice_fit *fit) {
    txf_device *device = placement->context->device;
    double work = fit->cells[0] * txf_nest_updates(&fit->nest, fit->frame.cells);
    if (work > (txf_device_adapter(device)->is_gpu ? WORK_ON_A_GPU : WORK_IN_SOFTWARE)) return false;
    txf_setup levels[TXF_MAX_LEVELS];
    for (int i = 0; i <= fit->nest.count; i++) {
        txf_setup *setup = &levels[i];
        *setup = (txf_setup){.plume_stride = 1,
                             .mean_stride = 1,
                             .coarser = i < fit->nest.count ? setup + 1 : NULL}; // with room for a source
        setup->level = txf_nest_level(&fit->nest, fit->frame.cells, i, setup->cells);
        for (int face = 0; face < 6; face++) setup->boundaries[face / 2][face % 2].kind = TXF_WALL;
    }
    txf_subdomain subdomain = txf_placement_subdomain(placement, levels, &txf_single_rank);
    return txf_solver_bytes(&subdomain) < 0.7 * txf_device_usable_bytes(device); // a rotated domain is larger
}

// The smallest round cell size, from a fortieth of the height up, at which the domain suits the machine.
static double choose_cell(const char *geometry, const txf_draft *draft, const txf_placement *placement,
                          txf_bounds *domain, txf_error *error) {
    double cell = round_up(draft->size[2] / 40), longest = fmax(draft->size[0], draft->size[1]);
    char setting[64];
    snprintf(setting, sizeof setting, "domain.cell=%g", fmax(cell, longest / 1000));
    const char *unit = draft->asks_for_unit ? "geometry.0.height_unit=m" : NULL;
    const char *settings[] = {setting, "time.duration=1", unit, NULL};
    txf_case *c = txf_case_open("the draft", geometry, settings, NULL, error);
    for (; c; cell = round_up(1.01 * cell)) {
        txf_lattice_fit fit = {.frame = {.cell = cell, .along = {1, 0}}};
        if (!txf_lattice_fit_to(&fit, c, &(txf_circle){0}, TXF_AUTO_NEST, error)) break;
        *domain = txf_frame_bounds(&fit.frame);
        if (is_affordable(placement, &fit) || cell > longest + draft->size[2]) break;
    }
    txf_case_destroy(c);
    return cell;
}

static void write_rest(FILE *out, const txf_draft *draft, const txf_bounds *domain, double cell) {
    double height = draft->size[2];
    fprintf(out,
            "\n# The domain is fitted around all of it: about %.4g x %.4g x %.4g m. For finer cells around "
            "one place, add\n"
            "# focus: {centre: [0, 0], radius: 200 m}. A centre may also be {lon: ..., lat: ...}.\n"
            "domain:\n  cell: %g m  # the finest, for a run of some minutes on this machine; half of it "
            "takes 16 times "
            "as long\n",
            txf_bounds_side(domain, 0), txf_bounds_side(domain, 1), txf_bounds_side(domain, 2), cell);
    bool scale_model = height < 3;
    double roughness = scale_model ? txf_round_number(height / 100) : draft->is_terrain ? 0.03 : 0.3;
    fprintf(
        out,
        "\nwind:\n  speed: %g m/s\n  at: %g m\n  from: 270 deg  # a compass bearing: this is a west wind\n"
        "  roughness: %g m  # of the land upwind; in full size 0.03 m for fields, 0.3 m for suburbs, 1 m for "
        "a city\n",
        WIND, scale_model ? txf_round_number(height) : 10, roughness);
    fputs("\n# Positions are [east, north, above the ground] in metres, or {lon: ..., lat: ..., z: ...}.\n"
          "# sources:\n#   - {name: stack, position: [0, 0, 2], rate: 1 g/s}\n"
          "# probes:\n#   - {name: door, position: [50, 0, 2]}\n"
          "\ntime:\n  duration: auto  # long enough for settled means, and for a puff to leave; 'check' "
          "shows it\n",
          out);
}

bool txf_init_command(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {"FILE",
                                      "Look at a file of footprints, a mesh or a raster, and print a case "
                                      "that runs it, as in: texelflow init town.shp > town.yaml",
                                      TXF_GIS_OPTIONS | TXF_BACKEND | TXF_DEVICE};
    txf_options options = txf_options_parse(invocation, &syntax);
    char *text = NULL;
    size_t size = 0;
    FILE *out = txf_text_open(&text, &size, error);
    if (!out) return false;
    fputs(
        "# Read the guesses below, and see them with: texelflow check CASE --picture layout.png\ngeometry:\n",
        out);
    txf_draft draft = {0};
    txf_context context = txf_options_context(&options, invocation->world);
    txf_placement placement = {0};
    if (txf_draft_geometry(out, options.argument, options.layer, options.crs, &draft, error) &&
        txf_placement_begin(&placement, &context, false, error) && fflush(out) == 0) {
        txf_bounds domain = {0};
        double cell = choose_cell(text, &draft, &placement, &domain, error);
        write_rest(out, &draft, &domain, cell);
    }
    if (txf_text_close(out, error)) fputs(text, stdout);
    if (draft.asks_for_unit && !error->status)
        fputs("Warning: the heights may be in metres or in feet; choose one as 'height_unit' in the case\n",
              stderr);
    free(text);
    txf_context_stop(&context);
    return error->status == TXF_OK;
}
