// NumPy's .npy, as numpy.lib.format specifies it: a magic string, a header that is a Python dict, and the
// data.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/arrays/formats.h"
#include "core/base/file.h"
#include "core/base/half.h"

static const char MAGIC[] = "\x93NUMPY";

typedef struct header {
    char order, kind; // of the bytes, and of the numbers
    int size;         // of a number, or of one part of a complex one
    bool is_fortran;
} header;

static uint64_t bits_at(const char *bytes, int size, bool is_big_endian) {
    uint64_t bits = 0;
    for (int i = 0; i < size; i++)
        bits |= (uint64_t)(unsigned char)bytes[is_big_endian ? size - 1 - i : i] << 8 * i;
    return bits;
}

static float number_at(const char *bytes, const header *h) {
    uint64_t bits = bits_at(bytes, h->size, h->order == '>'), sign = (uint64_t)1 << (8 * h->size - 1);
    if (h->kind == 'i') return (float)(int64_t)((bits ^ sign) - sign);
    if (h->kind == 'u' || h->kind == 'b') return (float)bits;
    union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return h->size == 2 ? txf_half_value((uint16_t)bits) : h->size == 4 ? single.value : (float)wide.value;
}

// What follows a key, or an empty text.
static const char *value_of(const char *dict, const char *key) {
    const char *at = strstr(dict, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool parse_header(txf_array *array, header *h, const char *dict, txf_error *error) {
    const char *type = value_of(dict, "descr"), *shape = value_of(dict, "shape");
    if (type[0] && type[1])
        *h = (header){type[0], type[1], (int)(strtol(type + 2, NULL, 10) % 64),
                      value_of(dict, "fortran_order")[0] == 'T'};
    if (h->kind == 'c') h->size /= 2;
    if (!h->kind || !strchr("biufc", h->kind) ||
        (h->size != 1 && h->size != 2 && h->size != 4 && h->size != 8) ||
        (h->size == 1 && strchr("fc", h->kind)))
        return txf_fail(error, TXF_BAD_INPUT,
                        "its type, %.*s, is not one of plain numbers; save it with .astype('float32')",
                        txf_min((int)strcspn(type, "'\"]"), 16), type);
    for (char *end; shape += strspn(shape, "(, "), isdigit((unsigned char)*shape); shape = end) {
        long length = strtol(shape, &end, 10);
        if (array->axes == 4 || length < 1 || length > TXF_MAX_ARRAY_VALUES) break;
        array->shape[array->axes++] = (int)length;
    }
    return (array->axes && *shape == ')') ||
           txf_fail(error, TXF_BAD_INPUT, "the array must have one to four axes, and none empty");
}

// The place in a Fortran-ordered file of the nth number in C's order.
static size_t transposed(const txf_array *array, size_t n) {
    size_t place = 0;
    for (int axis = array->axes - 1; axis >= 0; n /= (size_t)array->shape[axis--])
        place = place * (size_t)array->shape[axis] + n % (size_t)array->shape[axis];
    return place;
}

bool txf_npy_parse(txf_array *array, const char *bytes, size_t size, txf_pool *pool, txf_error *error) {
    if (size < 12 || memcmp(bytes, MAGIC, strlen(MAGIC)) != 0)
        return txf_fail(error, TXF_BAD_INPUT, "it is not a .npy file, as numpy.save writes one");
    int width = bytes[6] == 1 ? 2 : 4; // of the header's length, by the version
    size_t length = bits_at(bytes + 8, width, false), start = 8 + (size_t)width + length;
    if (start > size || length > 1 << 16) return txf_fail(error, TXF_BAD_INPUT, "its header is damaged");
    header h = {0};
    const char *dict = txf_pool_print(pool, error, "%.*s", (int)length, bytes + 8 + width);
    if (!dict || !parse_header(array, &h, dict, error)) return false;
    size_t parts = h.kind == 'c' ? 2 : 1;
    double count = (double)parts;
    for (int axis = 0; axis < array->axes; axis++) count *= array->shape[axis];
    if (count > TXF_MAX_ARRAY_VALUES)
        return txf_fail(error, TXF_BAD_INPUT, "it has over %d values", TXF_MAX_ARRAY_VALUES);
    if (count * h.size > (double)(size - start))
        return txf_fail(error, TXF_BAD_INPUT, "the file is cut short");
    array->values = txf_pool_allocate(pool, (size_t)count, sizeof(float), error);
    for (size_t i = 0; array->values && i < (size_t)count; i++) {
        size_t place = h.is_fortran ? parts * transposed(array, i / parts) + i % parts : i;
        array->values[i] = number_at(bytes + start + place * (size_t)h.size, &h);
    }
    if (parts == 2) {
        array->kind = TXF_COMPLEX;
        array->shape[array->axes++] = 2;
    }
    return array->values != NULL;
}

bool txf_npy_write(const char *path, const int cells[3], int channels, const float *values,
                   txf_error *error) {
    enum { HEADER = 118 }; // so that the data starts at byte 128
    char dict[HEADER];
    int length = sprintf(dict, "{'descr': '%cf4', 'fortran_order': False, 'shape': (",
                         __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<');
    for (int axis = cells[2] > 1 ? 2 : cells[1] > 1; axis >= 0; axis--)
        length += sprintf(dict + length, "%d,", cells[axis]);
    sprintf(dict + length, channels > 1 ? "%d)}" : ")}", channels);
    FILE *file = txf_file_create(path, error);
    if (!file) return false;
    fprintf(file, "%s%c%c%c%c%-*s\n", MAGIC, 1, 0, HEADER, 0, HEADER - 1, dict);
    fwrite(values, (size_t)channels * sizeof *values,
           txf_box_cells(txf_box_of_size(cells[0], cells[1], cells[2])), file);
    return txf_file_close(file, path, error);
}
