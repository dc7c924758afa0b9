// PNG images. Samples are taken as they are stored, with no gamma correction.
#include <png.h>
#include <stdlib.h>

#include "core/arrays/formats.h"
#include "core/base/file.h"

static void fail(png_structp png, png_const_charp message) {
    txf_error_set(png_get_error_ptr(png), TXF_BAD_INPUT, "it cannot be read as a PNG: %s", message);
    png_longjmp(png, 1);
}

static void ignore(png_structp png, png_const_charp message) {}

static void decode(txf_array *array, png_structp png, png_infop info, txf_pool *pool, txf_pool *scratch,
                   txf_error *error) {
    png_read_info(png, info);
    png_set_expand_16(png); // palettes and transparency too
    png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t height = png_get_image_height(png, info), row = png_get_rowbytes(png, info) / 2;
    if (height * row > TXF_MAX_ARRAY_VALUES) png_error(png, "it has too many pixels");
    png_bytep bytes = txf_pool_allocate(scratch, height, 2 * row, error);
    png_bytepp rows = txf_pool_allocate(scratch, height, sizeof *rows, error);
    if (!bytes || !rows) return;
    for (size_t y = 0; y < height; y++) rows[y] = bytes + 2 * row * (height - 1 - y);
    png_read_image(png, rows);
    *array = (txf_array){TXF_IMAGE,
                         3,
                         {(int)height, (int)png_get_image_width(png, info), png_get_channels(png, info)},
                         .values = txf_pool_allocate(pool, height * row, sizeof(float), error)};
    for (size_t i = 0; array->values && i < height * row; i++)
        array->values[i] = (float)png_get_uint_16(bytes + 2 * i) / UINT16_MAX;
}

// libpng reports a failure with a longjmp.
static void try_to_decode(txf_array *array, png_structp png, png_infop info, txf_pool *pool,
                          txf_pool *scratch, txf_error *error) {
    if (setjmp(png_jmpbuf(png)) == 0) decode(array, png, info, pool, scratch, error);
}

bool txf_png_parse(txf_array *array, const char *bytes, size_t size, txf_pool *pool, txf_error *error) {
    FILE *file = fmemopen((void *)bytes, size, "rb");
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, fail, ignore);
    png_infop info = png_create_info_struct(png);
    txf_pool scratch = {0};
    png_init_io(png, file);
    if (file && info) try_to_decode(array, png, info, pool, &scratch, error);
    png_destroy_read_struct(&png, &info, NULL);
    txf_pool_free(&scratch);
    if (file) fclose(file);
    return array->values || txf_fail(error, TXF_BAD_INPUT, "it cannot be read as a PNG");
}

bool txf_png_write(const char *path, const int cells[2], int channels, const float *values,
                   txf_error *error) {
    static const png_uint_32 formats[] = {PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB, PNG_FORMAT_RGBA};
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)cells[0],
                       .height = (png_uint_32)cells[1],
                       .format = formats[channels - 1]};
    size_t count = (size_t)cells[0] * (size_t)cells[1] * (size_t)channels;
    unsigned char *bytes = txf_allocate(count, 1, error);
    if (!bytes) return false;
    for (size_t i = 0; i < count; i++) bytes[i] = txf_byte_of(values[i]);
    if (!png_image_write_to_file(&image, txf_path_temporary(path).text, 0, bytes, -cells[0] * channels, NULL))
        txf_error_set(error, TXF_FAILED, "cannot write %s: %s", path, image.message);
    free(bytes);
    return txf_file_publish(path, error);
}
