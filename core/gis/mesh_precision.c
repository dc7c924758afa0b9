// assimp holds coordinates in single precision, which rounds those of a map to half a metre.
#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

#include "core/gis/mesh_file.h"

static char *read_whole(const char *path, size_t *size, txf_error *error) {
    FILE *file = fopen(path, "rb");
    struct stat status;
    char *bytes =
        file && fstat(fileno(file), &status) == 0 ? txf_allocate((size_t)status.st_size + 1, 1, error) : NULL;
    *size = bytes ? fread(bytes, 1, (size_t)status.st_size, file) : 0;
    if (file) fclose(file);
    if (!bytes) txf_error_set(error, TXF_BAD_INPUT, "cannot read the file");
    return bytes;
}

// ---- Vertices as text

// Copies a line whose words from number `first` on are x, y and z. Returns the next line.
static const char *copy_line(const char *line, int first, const double origin[3], FILE *out) {
    const char *end = line + strcspn(line, "\n");
    for (int word = 0; first >= 0 && word < first + 3 && line < end; word++) {
        line += strspn(line, " \t");
        size_t length = strcspn(line, " \t\r\n");
        if (word < first)
            fprintf(out, "%.*s ", (int)length, line);
        else
            fprintf(out, "%.9g ", strtod(line, NULL) - origin[word - first]);
        line += length;
    }
    end += *end != '\0';
    fwrite(line, 1, (size_t)(end - line), out);
    return end;
}

// In OBJ and STL, a keyword begins each vertex.
static void copy_keyed_lines(const char *text, const char *keyword, const double origin[3], FILE *out) {
    for (size_t length = strlen(keyword); *text;) {
        const char *word = text + strspn(text, " \t");
        bool is_vertex = strncmp(word, keyword, length) == 0 && (word[length] == ' ' || word[length] == '\t');
        text = copy_line(text, is_vertex ? 1 : -1, origin, out);
    }
}

// ---- PLY

// Where a vertex has its x, which y and z follow.
typedef struct ply_layout {
    size_t header, vertices, stride, offset; // in bytes, but for the number of vertices
    int word;
    bool in_doubles;
} ply_layout;

// Only a file that begins with its vertices has any in the result.
static ply_layout read_ply_header(const char *text) {
    ply_layout layout = {0};
    const char *end = strstr(text, "end_header"), *line = strstr(text, "\nelement ");
    if (!end || !line || !strchr(end, '\n') || strncmp(line, "\nelement vertex ", 16) != 0) return layout;
    layout.header = (size_t)(strchr(end, '\n') + 1 - text);
    layout.vertices = strtoul(line + 16, NULL, 10);
    char type[16], name[16];
    for (int word = 0; (line = strchr(line + 1, '\n')) && line < end && strncmp(line, "\nelement", 8) != 0;) {
        if (sscanf(line, " property %15s %15s", type, name) != 2) continue;
        size_t bytes = strstr(type, "double") || strstr(type, "64")  ? 8
                       : strstr(type, "short") || strstr(type, "16") ? 2
                       : strstr(type, "char") || strstr(type, "8")   ? 1
                                                                     : 4;
        if (strcmp(name, "x") == 0)
            layout =
                (ply_layout){layout.header, layout.vertices, layout.stride, layout.stride, word, bytes == 8};
        layout.stride += bytes;
        word++;
    }
    return layout;
}

static bool copy_ply(char *bytes, size_t size, const double origin[3], FILE *out) {
    ply_layout ply = read_ply_header(bytes);
    bool is_text = strstr(bytes, "format ascii") != NULL;
    if (!ply.vertices ||
        !(is_text || (ply.in_doubles && strstr(bytes, "little_endian") && ply.offset + 24 <= ply.stride &&
                      ply.vertices <= (size - ply.header) / ply.stride)))
        return false;
    for (size_t i = 0; !is_text && i < 3 * ply.vertices; i++) {
        char *place = bytes + ply.header + i / 3 * ply.stride + ply.offset + i % 3 * sizeof(double);
        double value;
        memcpy(&value, place, sizeof value);
        value -= origin[i % 3];
        memcpy(place, &value, sizeof value);
    }
    fwrite(bytes, 1, is_text ? ply.header : size, out);
    const char *line = bytes + ply.header;
    for (size_t i = 0; is_text && *line; i++)
        line = copy_line(line, i < ply.vertices ? ply.word : -1, origin, out);
    return true;
}

char *txf_mesh_recentre(const char *path, const double origin[3], size_t *size, txf_error *error) {
    size_t length;
    char *bytes = read_whole(path, &length, error), *moved = NULL;
    FILE *out = bytes ? txf_text_open(&moved, size, error) : NULL;
    bool is_ply = txf_path_ends_in(path, (const char *[]){"ply", NULL}),
         is_obj = txf_path_ends_in(path, (const char *[]){"obj", NULL});
    bool done = out && (is_ply ? copy_ply(bytes, length, origin, out) : strlen(bytes) == length);
    if (done && !is_ply) copy_keyed_lines(bytes, is_obj ? "v" : "vertex", origin, out);
    free(bytes);
    if (out && txf_text_close(out, error) && done) return moved;
    free(moved);
    return NULL;
}

// ---- glTF

static int by_rounded_value(const void *a, const void *b) {
    for (int i = 0; i < 3; i++) {
        float first = (float)((const double *)a)[i], second = (float)((const double *)b)[i];
        if (first != second) return first > second ? 1 : -1;
    }
    return 0;
}

txf_translations txf_gltf_translations(const char *path, txf_pool *pool, txf_error *error) {
    enum { BINARY_HEADER = 20 };
    size_t size;
    char *bytes = read_whole(path, &size, error);
    size_t start = size > BINARY_HEADER && strncmp(bytes, "glTF", 4) == 0 ? BINARY_HEADER : 0;
    json_t *root = bytes ? json_loadb(bytes + start, size - start, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    const json_t *nodes = json_object_get(root, "nodes");
    txf_translations found = {txf_pool_allocate(pool, json_array_size(nodes), sizeof *found.list, error), 0};
    for (size_t i = 0; found.list && i < json_array_size(nodes); i++) {
        const json_t *node = json_array_get(nodes, i), *matrix = json_object_get(node, "matrix");
        for (size_t axis = 0; axis < 3; axis++)
            found.list[found.count][axis] =
                json_number_value(matrix ? json_array_get(matrix, 12 + axis)
                                         : json_array_get(json_object_get(node, "translation"), axis));
        found.count += txf_norm(found.list[found.count]) > TXF_FAR_FOR_FLOATS &&
                       txf_norm(found.list[found.count]) < 1e15;
    }
    if (found.count) qsort(found.list, found.count, sizeof *found.list, by_rounded_value);
    json_decref(root);
    free(bytes);
    return found;
}

void txf_gltf_exact_translation(const txf_translations *translations, double translation[3]) {
    const double *exact = translations->count ? bsearch(translation, translations->list, translations->count,
                                                        sizeof *translations->list, by_rounded_value)
                                              : NULL;
    if (exact) memcpy(translation, exact, sizeof *translations->list);
}
