// What the cmocka tests share.
#pragma once

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/case/model_build.h"
#include "core/solver/solver.h"
#include "core/solver/solver_parts.h"

// A variable that any call can be given, and MUST, which fails the test with its message.
extern txf_error problem;
#define MUST(call) ((call) ? (void)0 : fail_with_problem(#call, __FILE__, __LINE__))
_Noreturn void fail_with_problem(const char *call, const char *file, int line);

// A NaN fails these.
#define assert_below(value, limit) check_range(value, -INFINITY, limit, #value, __FILE__, __LINE__)
#define assert_above(value, limit) check_range(value, limit, INFINITY, #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance) \
    check_range(value, (expected) - (tolerance), (expected) + (tolerance), #value, __FILE__, __LINE__)
void check_range(double value, double lo, double hi, const char *text, const char *file, int line);

// Checks that `problem` has this status and these words, and clears it.
void assert_problem(txf_status status, const char *words);

// Skips the test and says why. It fails instead if TEXELFLOW_TEST_NEEDS has the word, as CI's does for GL.
_Noreturn void skip_without(const char *word, const char *reason);

// A device of that back end, which stays open. Skips the test if there is none.
txf_device *device_for(const char *backend);
extern const char *wanted_device; // as --device takes it, for all back ends but cpu; NULL for the best

// A test that finds a back end's name in *state.
#define ON(backend, test) \
    { #test " on " backend, test, NULL, NULL, backend }
#define ON_EACH_GPU_BACKEND(test) ON("fragment", test), ON("compute", test), ON("cuda", test)
#define ON_EACH_BACKEND(test) ON("cpu", test), ON_EACH_GPU_BACKEND(test)

txf_storage usual_storage(const char *backend);

txf_model *model_from(const char *yaml);

txf_solver *solver_for(const txf_setup *setup, const char *backend, txf_storage storage);
txf_solver *solver_in(txf_format precision, const txf_setup *setup, const char *backend, txf_storage storage);

// Takes that many steps, and settles.
void advance(txf_solver *solver, int64_t steps);

// The present state of every cell. The caller frees it.
typedef struct cell_state {
    float density, velocity[3], concentration, speed, k;
} cell_state;
cell_state *state_of(const txf_solver *solver);

// Writes a file in a folder that goes when the program ends. The path is valid until the next call.
const char *scratch_file(const char *name, const char *text);
