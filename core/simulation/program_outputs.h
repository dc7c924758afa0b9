// A program's pictures, images, arrays and films. All ranks make each call, and rank 0 writes.
#pragma once

#include <jansson.h>

#include "core/plot/film.h"
#include "core/program/program.h"

// A new array of the names of the files that the program may write.
json_t *txf_program_output_names(const txf_program *program);

// A field as a film or the live page shows it: in true colour if it is written as an image.
txf_canvas *txf_program_picture(const txf_program *program, int field, txf_error *error);

// `films` has one for each field. They get a frame at the start, at the end, and at regular steps between.
bool txf_program_add_frames(const txf_program *program, int64_t last_step, txf_film *films, txf_error *error);

// After a failure it draws every field, since any may hold the cause, and writes no data.
bool txf_program_outputs_write(const txf_program *program, txf_film *films, bool failed, const char *folder,
                               txf_error *error);
