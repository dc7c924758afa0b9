#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <string.h>

#include "core/gis/mesh_file.h"

enum { MAX_TRIANGLES = 20000000, MAX_VERTICES = 3 * MAX_TRIANGLES };

// In doubles, so that a part which is moved far away keeps its shape.
typedef struct placing {
    double m[3][4];
} placing;

static placing compose(const placing *outer, const struct aiMatrix4x4 *t, const txf_translations *exact) {
    double shift[] = {(double)t->a4, (double)t->b4, (double)t->c4};
    txf_gltf_exact_translation(exact, shift);
    const double inner[4][4] = {{(double)t->a1, (double)t->a2, (double)t->a3, shift[0]},
                                {(double)t->b1, (double)t->b2, (double)t->b3, shift[1]},
                                {(double)t->c1, (double)t->c2, (double)t->c3, shift[2]},
                                {0, 0, 0, 1}};
    placing both = {0};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            for (int i = 0; i < 4; i++) both.m[row][column] += outer->m[row][i] * inner[i][column];
    return both;
}

static void add_part(txf_mesh *mesh, const struct aiMesh *part, const placing *place) {
    for (const struct aiFace *face = part->mFaces; face < part->mFaces + part->mNumFaces; face++) {
        if (face->mNumIndices != 3) continue;
        for (int i = 0; mesh->triangles && i < 3; i++)
            mesh->triangles[mesh->triangle_count][i] = (uint32_t)mesh->vertex_count + face->mIndices[i];
        mesh->triangle_count++;
    }
    for (size_t i = 0; mesh->vertices && i < part->mNumVertices; i++) {
        const struct aiVector3D *v = &part->mVertices[i];
        mesh->farthest_float =
            fmax(mesh->farthest_float, (double)fmaxf(fabsf(v->x), fmaxf(fabsf(v->y), fabsf(v->z))));
        for (int axis = 0; axis < 3; axis++)
            mesh->vertices[mesh->vertex_count + i][axis] =
                txf_dot(place->m[axis], (double[]){(double)v->x, (double)v->y, (double)v->z}) +
                place->m[axis][3];
    }
    mesh->vertex_count += part->mNumVertices;
}

// It only counts while the mesh has no arrays. False if it is too large.
static bool add_node(txf_mesh *mesh, const struct aiScene *scene, const struct aiNode *node,
                     const placing *outer, const txf_translations *exact) {
    placing place = compose(outer, &node->mTransformation, exact);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        add_part(mesh, scene->mMeshes[node->mMeshes[i]], &place);
        if (mesh->triangle_count > MAX_TRIANGLES || mesh->vertex_count > MAX_VERTICES) return false;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!add_node(mesh, scene, node->mChildren[i], &place, exact)) return false;
    return true;
}

static bool copy_scene(txf_mesh *mesh, const struct aiScene *scene, const double origin[3],
                       const txf_translations *exact, txf_pool *pool, txf_error *error) {
    const placing in_place = {{{1, 0, 0, origin[0]}, {0, 1, 0, origin[1]}, {0, 0, 1, origin[2]}}};
    txf_mesh counted = {0};
    if (!add_node(&counted, scene, scene->mRootNode, &in_place, exact))
        return txf_fail(error, TXF_BAD_INPUT, "the mesh has more than the limit of %d triangles",
                        MAX_TRIANGLES);
    if (!counted.triangle_count)
        return txf_fail(error, TXF_BAD_INPUT,
                        "the file has no triangles; a cloud of points cannot be a solid");
    mesh->vertices = txf_pool_allocate(pool, counted.vertex_count, sizeof *mesh->vertices, error);
    mesh->triangles = txf_pool_allocate(pool, counted.triangle_count, sizeof *mesh->triangles, error);
    if (!mesh->vertices || !mesh->triangles) return false;
    add_node(mesh, scene, scene->mRootNode, &in_place, exact);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        if (!(txf_norm(mesh->vertices[i]) < 1e15))
            return txf_fail(error, TXF_BAD_INPUT, "a vertex of the mesh is not a number, or is out of range");
    return true;
}

static txf_mesh *take_scene(const struct aiScene *scene, const double origin[3],
                            const txf_translations *exact, txf_pool *pool, txf_error *error) {
    if (!scene)
        txf_error_set(error, TXF_BAD_INPUT, "assimp cannot read the file as a mesh: %s", aiGetErrorString());
    txf_mesh *mesh = scene ? txf_pool_allocate(pool, 1, sizeof *mesh, error) : NULL;
    bool ok = mesh && copy_scene(mesh, scene, origin, exact, pool, error);
    aiReleaseImport(scene);
    return ok ? mesh : NULL;
}

txf_mesh *txf_mesh_read(const char *path, txf_pool *pool, txf_error *error) {
    const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate;
    if (!txf_is_mesh_file(path)) {
        txf_error_set(error, TXF_BAD_INPUT,
                      "the name of a mesh ends in .stl, .obj, .ply, .gltf or .glb; CityJSON, CityGML and DXF "
                      "are read as 'buildings'");
        return NULL;
    }
    txf_translations exact =
        txf_is_gltf(path) ? txf_gltf_translations(path, pool, error) : (txf_translations){0};
    txf_mesh *mesh = take_scene(aiImportFile(path, steps), (double[3]){0}, &exact, pool, error);
    if (!mesh || txf_is_gltf(path) || mesh->farthest_float < TXF_FAR_FOR_FLOATS) return mesh;

    txf_bounds bounds = txf_mesh_bounds(mesh);
    double origin[3];
    for (int axis = 0; axis < 3; axis++) origin[axis] = round(txf_bounds_middle(&bounds, axis));
    size_t size = 0;
    char *moved = txf_mesh_recentre(path, origin, &size, error);
    if (moved)
        mesh = take_scene(aiImportFileFromMemory(moved, (unsigned)size, steps, strrchr(path, '.') + 1),
                          origin, &exact, pool, error);
    free(moved);
    return error->status ? NULL : mesh;
}
