#include "core/io/summary.h"

#include <inttypes.h>
#include <string.h>

#include "core/base/escape.h"
#include "core/case/steering.h"

static json_t *known(bool is_known, double value) {
    return is_known && isfinite(value) ? json_real(value) : json_null();
}

// The cell updates that the coarse spin-up has saved by a step.
static double updates_saved(const txf_setup *setup, int64_t step) {
    double saved = 0;
    for (; setup; setup = setup->coarser) {
        double own = ldexp((double)step, -setup->level.number), idle = fmin(own, (double)setup->idle_steps),
               standing_in = fmin(own, (double)setup->stand_in_steps) - idle;
        saved += txf_level_active_cells(&setup->level, setup->cells) * idle -
                 (double)txf_box_cells(setup->level.covered) * standing_in;
    }
    return saved;
}

double txf_summary_mlups(const txf_summary *summary) {
    if (!(summary->seconds > 0)) return 0;
    const txf_setup *setup = summary->subdomain->setup;
    double saved = updates_saved(setup, summary->steps) - updates_saved(setup, summary->first_step);
    return (txf_setup_updates(setup, (double)(summary->steps - summary->first_step)) - saved) /
           summary->seconds / 1e6;
}

double txf_blocks_bytes(const txf_block_info *blocks, int ranks) {
    double bytes = 0;
    for (int rank = 0; rank < ranks; rank++) bytes += blocks[rank].bytes;
    return bytes;
}

static json_t *count_of(double count) { return count < 9e18 ? json_integer((json_int_t)count) : json_null(); }

static json_t *devices_of(const txf_summary *summary) {
    json_t *devices = json_array();
    for (int rank = 0; rank < summary->subdomain->ranks->size; rank++) {
        const txf_rank_info *info = &summary->rank_infos[rank];
        const txf_sensors *sensors = &info->sensors;
        txf_box block = summary->blocks[rank].block;
        // clang-format off
        json_array_append_new(devices, json_pack("{so so ss so so s[iii] s[iii] so so so}",
            "name", txf_text_to_json(info->adapter.name),
            "driver", txf_text_to_json(info->adapter.driver),
            "backend", info->backend,
            "host", txf_text_to_json(info->host),
            "uuid", info->adapter.uuid[0] ? json_string(info->adapter.uuid) : json_null(),
            "first_cell", block.lo[0], block.lo[1], block.lo[2],
            "cells", txf_box_size(block, 0), txf_box_size(block, 1), txf_box_size(block, 2),
            "memory_bytes", count_of(sensors->memory),
            "memory_used_bytes", count_of(sensors->memory_used),
            "temperature_c", known(isfinite(sensors->celsius), sensors->celsius)));
        // clang-format on
    }
    return devices;
}

static const char *backend_of(const txf_summary *summary) {
    for (int rank = 1; rank < summary->subdomain->ranks->size; rank++)
        if (strcmp(summary->rank_infos[rank].backend, summary->rank_infos[0].backend) != 0) return "mixed";
    return summary->rank_infos[0].backend;
}

json_t *txf_summary_of_exchange(const txf_communicator *ranks) {
    json_t *paths = json_array();
    for (int path = 0; path < TXF_EXCHANGE_PATHS; path++)
        if (ranks->has_used[path]) json_array_append_new(paths, json_string(txf_exchange_path_names[path]));
    return paths;
}

json_t *txf_summary_of_devices(const txf_summary *summary) {
    const txf_subdomain *subdomain = summary->subdomain;
    const int *blocks = subdomain->ranks->blocks;
    // clang-format off
    return json_pack("{ss ss ss so si s[iii] so so}",
        "backend", backend_of(summary),
        "storage", txf_storage_names[subdomain->storage],
        "precision", txf_precision_names[subdomain->precision],
        "devices", devices_of(summary),
        "ranks", subdomain->ranks->size,
        "decomposition", blocks[0], blocks[1], blocks[2],
        "exchange", txf_summary_of_exchange(subdomain->ranks),
        "device_memory_bytes", count_of(txf_blocks_bytes(summary->blocks, subdomain->ranks->size)));
    // clang-format on
}

static json_t *fidelity_of(const txf_case *c) {
    const txf_fidelity *f = &c->solids->fidelity;
    if (!f->known) return json_null();
    return json_pack("{sf sf sf si sf}", "true_volume_m3", c->solids[c->nest.count].fidelity.true_volume,
                     "frontal_area_m2", f->frontal, "true_frontal_area_m2", f->true_frontal, "lost_solids",
                     f->lost_count, "lost_volume_m3", f->lost_volume);
}

static json_t *levels_of(const txf_case *c) {
    json_t *levels = json_array();
    for (int i = 0; i <= c->nest.count; i++) {
        txf_frame f = txf_case_level_frame(c, i, i);
        json_array_append_new(levels,
                              json_pack("{sf s[iii] s[ff]}", "cell_m", f.cell, "cells", f.cells[0],
                                        f.cells[1], f.cells[2], "centre_m", f.centre[0], f.centre[1]));
    }
    return levels;
}

static json_t *cell_updates_of(const txf_setup *setup, int64_t steps) {
    double updates = -updates_saved(setup, steps);
    for (; setup; setup = setup->coarser)
        updates +=
            (double)(steps >> setup->level.number) * txf_level_active_cells(&setup->level, setup->cells);
    return count_of(updates);
}

static json_t *plan_of(const txf_summary *summary, int64_t steps) {
    const txf_case *c = summary->model->c;
    const int *cells = c->frame.cells;
    json_t *warnings = json_array();
    for (int i = 0; i < c->warnings.count; i++)
        json_array_append_new(warnings, txf_text_to_json(c->warnings.lines[i]));
    double speed, from;
    txf_steering_wind(summary->model, &speed, &from);
    // clang-format off
    return json_pack("{sI sf sf sf s[iii] sf so si so sf so so so s{si sf so} so}",
        "steps", (json_int_t)steps,
        "time_s", txf_model_time_at(summary->model, steps),
        "spin_up_s", (double)summary->model->setup.spin_up_steps * summary->model->dt,
        "average_from_s", c->average_from,
        "cells", cells[0], cells[1], cells[2],
        "cell_m", c->frame.cell,
        "levels", levels_of(c),
        "view_level", c->view_level,
        "cell_updates", cell_updates_of(&summary->model->setup, steps),
        "dt_s", summary->model->dt,
        "series_memory_bytes", count_of(txf_model_series_bytes(summary->model)),
        "wind", c->wind.blows ? json_pack("{sf sf}", "speed_m_s", speed, "from_deg", from) : json_null(),
        "warnings", warnings,
        "geometry", "buildings", c->geometry.buildings, "tallest_m", c->geometry.tallest,
                    "solid_volume_m3", known(summary->solid_volume >= 0, summary->solid_volume),
        "voxelization", fidelity_of(c));
    // clang-format on
}

static json_t *budget_of(const txf_summary *summary, const txf_budget *budget) {
    double volume = pow(summary->model->c->frame.cell, 3);
    bool has_results = summary->has_results;
    return json_pack("{so so so}", "released_kg", known(has_results, budget->released * volume),
                     "in_domain_kg", known(has_results, budget->in_domain * volume), "left_kg",
                     known(has_results, budget->left * volume));
}

static json_t *results_of(const txf_summary *summary) {
    const txf_case *c = summary->model->c;
    json_t *gases = c->gases->name ? json_object() : NULL;
    for (int i = 0; gases && i < c->gas_count; i++)
        json_object_set_new(gases, c->gases[i].name, budget_of(summary, &summary->budgets[i]));
    const double *force = summary->force;
    bool has_results = summary->has_results;
    const double *errors = summary->standard_errors;
    json_t *hash = has_results ? json_sprintf("%016" PRIx64, summary->hash) : json_null();
    json_t *mean =
        has_results && !isnan(force[0]) ? json_pack("[fff]", force[0], force[1], force[2]) : json_null();
    return json_pack("{sf so so so* so s{so so}}", "mlups", txf_summary_mlups(summary), "state_hash", hash,
                     "tracer", budget_of(summary, &summary->budget), "gases", gases, "force_n", mean,
                     "standard_error", "speed", known(has_results, errors[0]), "concentration",
                     known(has_results, errors[1]));
}

json_t *txf_summary_json(const txf_summary *summary) {
    json_t *root = json_pack("{ss* so* ss so}", "status", summary->status, "error",
                             summary->message ? txf_text_to_json(summary->message) : NULL, "version",
                             txf_version(), "command", txf_text_to_json(summary->command));
    json_object_update_new(root, txf_summary_of_devices(summary));
    json_object_update_new(root, plan_of(summary, summary->status ? summary->steps : summary->model->steps));
    if (summary->status) json_object_update_new(root, results_of(summary));
    return root;
}
