// The files of a program's run. docs/kernels.md describes them. Every rank calls these.
#pragma once

#include "core/base/file.h"
#include "core/lattice/program.h"

// The output fields as a VTKHDF image. With none it writes nothing.
bool txf_program_write_fields(const txf_program *program, const txf_lattice *lattice, txf_path path,
                              txf_error *error);

// field_NAME.png for each of them.
bool txf_program_write_pictures(const txf_program *program, const txf_lattice *lattice, int64_t steps,
                                const char *folder, txf_error *error);

// As a run's, over all fields.
bool txf_lattice_hash(const txf_lattice *lattice, uint64_t *hash, txf_error *error);
