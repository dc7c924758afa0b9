// The interface that a back end implements. The device layer validates all arguments before calling it.
#pragma once

#include <pthread.h>

#include "core/device/device.h"

enum { TXF_MAX_ADAPTERS = 16 };

// How a back end stores a field: as planes (arrays or textures), each with some of the channels.
typedef struct txf_packing {
    txf_format format;
    int planes;
    int width[TXF_MAX_CHANNELS]; // values per cell in each plane; the last plane may have one of padding
    double bytes;                // of all planes; infinite if the driver cannot hold them
    bool is_paged;               // a launch reaches only a slab of it at a time
} txf_packing;

struct txf_device {
    txf_adapter adapter;
    char limits[160];
    int max_turns, max_trips;
    int max_tile_rows; // if its shared memory allows fewer than the back end would like; else 0
    bool is_old, stays_open;
    double compile_seconds;
    FILE *trace;
    txf_profile *profile;
    pthread_t thread; // that opened it
    void *state;      // private to the back end, here and below
};

struct txf_field {
    txf_device *device;
    const char *name;
    txf_layout layout;
    txf_packing packing;
    void *state;
};

struct txf_transfer {
    txf_field *field;
    void *values;
    bool owns_values;            // the back end allocates and frees them
    void *address;               // of the field, where it has one
    const txf_segment *segments; // of the current readback or upload
    int segment_count;
    txf_segment whole;
    void *state;
};

// The layout and packing of a field that a kernel is compiled for.
typedef struct txf_operand {
    txf_layout layout;
    txf_packing packing;
} txf_operand;

struct txf_kernel {
    txf_device *device;
    char variant[96]; // the name and the switches, as in "step_populations+BGK"
    const char *text;
    int shape[3]; // of a work group: the back end's brick or tile
    int march[3]; // thread coarsening: the cells along each axis per thread of a gather kernel
    int tile;     // as in txf_kernel_options
    bool uneven, sparse, no_alias, random_access, last_is_local, has_run;
    int input_count, parameter_count;
    txf_operand inputs[TXF_MAX_INPUTS], output;
    void *state;
};

// The destructors also accept the half-built object that a failed constructor leaves.
struct txf_backend {
    const char *name, *flags; // the second may be NULL
    bool stores_halves;
    // Work group shapes, or zeros if the back end has no work groups: the preferred cells for a gather
    // kernel, and a tile's lanes, rows and maximum number of z slices. The tiles take one step, two, and two
    // with the wall model, which needs more registers.
    int brick[3], tiles[3][3];
    int coarsen[3];    // `brick` for coarsened kernels, with the cells per thread as z; zeros for none
    bool needs_device; // `pack` and `kernel_print` need an open device

    // Returns how many adapters it found, at most TXF_MAX_ADAPTERS. The error says why there are none, or why
    // some were refused.
    int (*list)(txf_adapter *adapters, txf_error *error);
    bool (*open)(txf_device *device, txf_error *error); // also sets the limits
    void (*close)(txf_device *device);
    bool (*finish)(txf_device *device, txf_error *error);

    txf_packing (*pack)(const txf_device *device, const txf_layout *layout);
    bool (*field_create)(txf_field *field, txf_error *error);
    void (*field_destroy)(txf_field *field);
    bool (*field_fill)(txf_field *field, float value, txf_error *error);
    // `data` is one plane of the box in array order: bytes for TXF_UINT8, else floats exact in the format.
    bool (*plane_write)(txf_field *field, int plane, txf_box box, const void *data, txf_error *error);
    bool (*plane_read)(txf_field *field, int plane, txf_box box, void *data, txf_error *error);

    // NULL where there are no textures.
    bool (*texture_read)(txf_field *field, int number, txf_raw_texture *texture, txf_error *error);

    // All NULL if a field's state is its values, in the host's memory.
    bool (*transfers_halves)(const txf_device *device);
    bool (*transfer_create)(txf_transfer *transfer, txf_error *error);
    void (*transfer_destroy)(txf_transfer *transfer);
    bool (*transfer_read)(txf_transfer *transfer, txf_error *error);
    bool (*transfer_arrived)(txf_transfer *transfer, bool wait, txf_error *error);
    bool (*transfer_write)(txf_transfer *transfer, txf_error *error);

    // NULL if its transfers have no address.
    bool (*transfer_export)(const txf_transfer *transfer, txf_ipc_handle *handle);
    void *(*transfer_import)(txf_transfer *transfer, const txf_ipc_handle *handle);
    bool (*transfer_pin)(txf_transfer *transfer, void *memory, size_t bytes);

    bool (*kernel_print)(const txf_kernel *kernel, FILE *out, txf_error *error); // its full source
    bool (*kernel_create)(txf_kernel *kernel, txf_error *error);
    void (*kernel_destroy)(txf_kernel *kernel);
    // No box of the region is empty.
    bool (*kernel_run)(txf_kernel *kernel, const txf_launch *launch, txf_error *error);
};

// ---- Shared by the back ends

// Appends to the device's trace, if tracing is on.
void txf_trace(const txf_device *device, const char *format, ...) TXF_PRINTF(2, 3);

// Draws a launch's random numbers for stochastic rounding: the members of a Dither.
void txf_dither_draw(uint64_t seed, float dither[4]);

// Packs channels into planes of `width`. With `narrow_last`, the last plane is 1 or 2 wide if that suffices.
txf_packing txf_packing_make(int channels, txf_format format, int width, bool narrow_last, double cells);

void txf_uuid_format(char text[40], const unsigned char bytes[16]);
