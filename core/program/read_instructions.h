// Reading a program's parameters, and its list of `kernels` with their loops and assignments.
#pragma once

#include "core/config/reader.h"
#include "core/program/program.h"

// The first entry of a map whose keys are the user's own names.
txf_node *txf_read_names(txf_reader *r, txf_node *map, int max);

// `node` is where the parameter is first named. Returns its number.
int txf_read_parameter(txf_reader *r, txf_program *program, const txf_node *node, const char *name);

txf_instruction *txf_read_instructions(txf_reader *r, txf_program *program, txf_node *list);

// A file that exists, by the path as it was given, which keeps messages short.
const char *txf_read_short_path(txf_reader *r, txf_node *node);
