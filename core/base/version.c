#include "texelflow.h"

const char *txf_version(void) { return TXF_VERSION; }
