// What a build without assimp says to a case that needs it.
#include "core/gis/mesh_file.h"

txf_mesh *txf_mesh_read(const char *path, txf_pool *pool, txf_error *error) {
    txf_error_set(
        error, TXF_BAD_INPUT,
        "this needs assimp, which this build lacks; run 'texelflow prepare' on the case where there is "
        "a full build, and bring its folder here");
    return NULL;
}
