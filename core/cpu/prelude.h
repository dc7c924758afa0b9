// Cells, loads and stores in C.
#pragma once

#include "core/cpu/cpu.h"
#include "core/cpu/language.h"

typedef struct Cell {
    int x, y, z;
    const txf_cpu_call *call;
} Cell;

enum { INPUT_0, INPUT_1, INPUT_2, INPUT_3 };
#define EACH_OUTPUT(DO) \
    for (int channel = 0; channel < cell.call->output.channels; channel++) DO(channel)

FN float *address(const txf_cpu_array *array, int channel, int x, int y, int z) {
    return array->values + (array->origin + channel * array->channel + z * array->slice + y * array->row + x);
}

FN float load(Cell cell, int input, int channel, int dx, int dy, int dz) {
    return *address(&cell.call->inputs[input], channel, cell.x + dx, cell.y + dy, cell.z + dz);
}

FN void store(Cell cell, int channel, float value) {
    *address(&cell.call->output, channel, cell.x, cell.y, cell.z) = value;
}
