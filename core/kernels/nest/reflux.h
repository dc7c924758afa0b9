// Kernel: refluxing (Berger and Colella 1989). A coarse cell beside the finer level's box gets back what it
// sent there, and gives what the finer level took. Its new content replaces its flux register.
#include "core/kernels/common/parameters.h"

#define PARAMETERS Factor // unused
#define REGISTER INPUT_0
#define FINE_REGISTER INPUT_1 // restricted
#define CONCENTRATION INPUT_2

FN void kernel(Cell cell, Factor unused) {
    float correction = load(cell, REGISTER, 0, 0, 0, 0) - load(cell, FINE_REGISTER, 0, 0, 0, 0);
    store(cell, 0, load(cell, CONCENTRATION, 0, 0, 0, 0) + correction);
}
