#include "glsl/page_ranges.h"

#include <limits.h>

#include "core/cpu/language.h"
#include "core/kernels/common/wrap.h"
#include "glsl/field.h"

// Selects the pages that own slice z, of the inputs from `first` to before `last`. Returns the first slice
// that needs other pages.
static int select_input_pages(txf_page_range *range, int first, int last, int z) {
    int end = INT_MAX;
    for (int i = first; i < last; i++) {
        const txf_atlas *atlas = txf_gl_atlas(range->launch->inputs[i]);
        range->input_pages[i] = txf_atlas_owner(atlas, z);
        end = txf_min(end, txf_atlas_page_end(atlas, z));
    }
    return end;
}

static bool run_between(txf_page_range *range, int lo, int hi, txf_page_range_run *run, txf_error *error) {
    txf_box extent = txf_gl_atlas(range->launch->output)->extent;
    range->region = txf_region_within(range->launch->region, txf_box_slab(extent, 2, lo, hi));
    return !range->region.count || run(range, error);
}

// A random-access kernel may load from any slice of its first inputs, so it is run once for each of their
// pages.
static bool run_slab(txf_page_range *range, int lo, int hi, txf_page_range_run *run, txf_error *error) {
    const txf_kernel *kernel = range->kernel;
    int random = kernel->random_access ? kernel->input_count - kernel->last_is_local : 0;
    for (int end; lo < hi; lo = end) {
        end = txf_min(select_input_pages(range, random, kernel->input_count, lo), hi);
        for (int z = INT_MIN / 2; z < INT_MAX;) {
            z = select_input_pages(range, 0, random, z);
            if (!run_between(range, lo, end, run, error)) return false;
        }
    }
    return true;
}

bool txf_each_page_range(const txf_kernel *kernel, const txf_launch *launch, txf_page_range_run *run,
                         txf_error *error) {
    const txf_atlas *atlas = txf_gl_atlas(launch->output);
    txf_page_range range = {.kernel = kernel, .launch = launch};
    // The overlap slices come first, while an in-place kernel still finds the old values in the owning pages.
    for (range.page = 0; atlas->pages > 1 && range.page < atlas->pages; range.page++)
        for (int i = 0; i < txf_atlas_slices(atlas); i++) {
            int z = wrapped(txf_atlas_first(atlas, range.page) + i, atlas->period[2]);
            if (txf_atlas_owner(atlas, z) != range.page && !run_slab(&range, z, z + 1, run, error))
                return false;
        }
    for (range.page = 0; range.page < atlas->pages; range.page++) {
        int lo = txf_atlas_first(atlas, range.page) + atlas->overlap;
        if (!run_slab(&range, lo, lo + atlas->depth, run, error)) return false;
    }
    return true;
}
