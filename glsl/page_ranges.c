#include "glsl/page_ranges.h"

#include <limits.h>

#include "core/cpu/language.h"
#include "core/kernels/common/wrap.h"
#include "glsl/field.h"

// Picks the inputs' pages that own a slice, and returns the first slice that needs others.
static int open_inputs_at(txf_page_range *stretch, int z) {
    int turn = INT_MAX;
    for (int i = 0; i < stretch->kernel->input_count; i++) {
        const txf_atlas *atlas = txf_gl_atlas(stretch->launch->inputs[i]);
        stretch->input_pages[i] = txf_atlas_owner(atlas, z);
        turn = txf_min(turn, txf_atlas_turn(atlas, z));
    }
    return turn;
}

static bool run_between(txf_page_range *stretch, int lo, int hi, txf_page_range_run *run, txf_error *error) {
    txf_box extent = txf_gl_atlas(stretch->launch->output)->extent;
    stretch->region = txf_region_within(stretch->launch->region, txf_box_slab(extent, 2, lo, hi));
    return !stretch->region.count || run(stretch, error);
}

// Nobody knows where a kernel that roams will load, so it is run against every page in turn.
static bool run_slab(txf_page_range *stretch, int lo, int hi, txf_page_range_run *run, txf_error *error) {
    bool random_access = stretch->kernel->random_access;
    for (int z = random_access ? INT_MIN / 2 : lo, turn; z < (random_access ? INT_MAX : hi); z = turn) {
        turn = open_inputs_at(stretch, z);
        if (!run_between(stretch, random_access ? lo : z, random_access ? hi : txf_min(turn, hi), run, error))
            return false;
    }
    return true;
}

bool txf_each_page_range(const txf_kernel *kernel, const txf_launch *launch, txf_page_range_run *run,
                         txf_error *error) {
    const txf_atlas *atlas = txf_gl_atlas(launch->output);
    txf_page_range stretch = {.kernel = kernel, .launch = launch};
    // The copies come first, while a kernel that reads its output still finds the old values in their owners.
    for (stretch.page = 0; atlas->pages > 1 && stretch.page < atlas->pages; stretch.page++)
        for (int i = 0; i < txf_atlas_slices(atlas); i++) {
            int z = wrapped(txf_atlas_first(atlas, stretch.page) + i, atlas->period[2]);
            if (txf_atlas_owner(atlas, z) != stretch.page && !run_slab(&stretch, z, z + 1, run, error))
                return false;
        }
    for (stretch.page = 0; stretch.page < atlas->pages; stretch.page++) {
        int lo = txf_atlas_first(atlas, stretch.page) + atlas->overlap;
        if (!run_slab(&stretch, lo, lo + atlas->depth, run, error)) return false;
    }
    return true;
}
