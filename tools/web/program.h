// A user's program, as the site runs and shows it.
#pragma once

#include <jansson.h>

#include "core/program/program.h"

// It returns with the initial values in place. Close it with txf_web_program_close.
txf_program *txf_web_program_open(txf_device *device, const char *path, txf_error *error);
void txf_web_program_close(txf_program *program);

// Its steps, its fields as views, and the parameters that may have sliders.
json_t *txf_web_program_describe(const txf_program *program);

// It also starts anew if it has ended, or if its initial values depend on the parameter.
bool txf_web_program_set(txf_program *program, const char *name, double value, bool restart,
                         txf_error *error);

// Of one slice of a field.
json_t *txf_web_program_panels(const txf_program *program, int field, int slice, txf_pool *pool,
                               txf_error *error);

// As a .npy file.
bool txf_web_program_save(const txf_program *program, int field, const char *path, txf_error *error);

// Runs two programs that differ only in their kernels' texts, and fails if their outputs differ.
bool txf_web_program_check(txf_device *device, const char *path, const char *solution, txf_error *error);
