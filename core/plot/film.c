// libpng encodes each frame, and its image data is wrapped in the chunks of APNG (PNG, third
// edition, 11.3.6).
#include "core/plot/film.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "core/base/file.h"

enum { FRAMES_PER_SECOND = 20 };

static const char SIGNATURE[] = "\x89PNG\r\n\x1a\n";

static void put(FILE *file, uLong *crc, const void *bytes, size_t size) {
    fwrite(bytes, 1, size, file);
    *crc = crc32(*crc, bytes, (uInt)size);
}

static void put_number(FILE *file, uLong *crc, size_t number) {
    png_byte bytes[4];
    png_save_uint_32(bytes, (png_uint_32)number);
    put(file, crc, bytes, sizeof bytes);
}

// `number` comes before the data, or is NULL.
static void put_chunk(FILE *file, const char *type, const uint32_t *number, const void *data, size_t size) {
    uLong crc = 0, unused = 0;
    put_number(file, &unused, size + (number ? 4 : 0));
    put(file, &crc, type, 4);
    if (number) put_number(file, &crc, *number);
    put(file, &crc, data, size);
    put_number(file, &unused, crc);
}

static void put_frame_control(txf_film *film) {
    png_byte control[22] = {[17] = 1, [19] = FRAMES_PER_SECOND}; // after the size and the offset, the delay
    memcpy(control, film->header, 8);
    put_chunk(film->chunks, "fcTL", &(uint32_t){film->sequence++}, control, sizeof control);
}

bool txf_film_add(txf_film *film, const txf_canvas *frame, txf_error *error) {
    if (!film->chunks) film->chunks = tmpfile();
    if (!film->chunks) return txf_cannot_write("a temporary file", error);
    size_t size = 0;
    png_byte *png = txf_canvas_encode(frame, &size, error);
    if (!png) return false;
    for (size_t at = strlen(SIGNATURE), length; at < size; at += length + 12) {
        const png_byte *type = png + at + 4, *data = type + 4;
        length = png_get_uint_32(png + at);
        if (memcmp(type, "IHDR", 4) == 0) {
            memcpy(film->header, data, sizeof film->header);
            put_frame_control(film);
        } else if (memcmp(type, "IDAT", 4) == 0 && !film->frames) {
            put_chunk(film->chunks, "IDAT", NULL, data, length);
        } else if (memcmp(type, "IDAT", 4) == 0) {
            put_chunk(film->chunks, "fdAT", &(uint32_t){film->sequence++}, data, length);
        }
    }
    free(png);
    film->frames++;
    return fflush(film->chunks) == 0 || txf_cannot_write("a temporary file", error);
}

bool txf_film_save(txf_film *film, const char *path, txf_error *error) {
    FILE *file = film->frames ? txf_file_create(path, error) : NULL;
    if (!file) return !film->frames;
    fputs(SIGNATURE, file);
    put_chunk(file, "IHDR", NULL, film->header, sizeof film->header);
    put_chunk(file, "acTL", &film->frames, (png_byte[4]){0}, 4); // 0 plays: it loops for ever
    rewind(film->chunks);
    char buffer[1 << 16];
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, film->chunks));) fwrite(buffer, 1, size, file);
    put_chunk(file, "IEND", NULL, "", 0);
    return txf_file_close(file, path, error);
}

void txf_film_free(txf_film *film) {
    if (film->chunks) fclose(film->chunks);
}
