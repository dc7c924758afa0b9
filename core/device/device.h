// Fields and kernels on a device. This layer knows nothing of fluids, and its callers nothing of back ends.
//
// Work is queued in order; reading a field or txf_device_finish waits for it. A device belongs to the thread
// that opened it, and outlives its fields and kernels. Every destructor accepts NULL.
#pragma once

#include <stdio.h>

#include "core/base/box.h"
#include "core/base/error.h"
#include "core/base/region.h"

enum { TXF_MAX_CHANNELS = 20, TXF_MAX_INPUTS = 4, TXF_MAX_SWITCHES = 3 };

typedef struct txf_backend txf_backend;
typedef struct txf_device txf_device;
typedef struct txf_field txf_field;
typedef struct txf_kernel txf_kernel;

// ---- Devices

// A processor as one back end sees it.
typedef struct txf_adapter {
    const txf_backend *backend;
    int slot; // the back end's index for it
    char name[128], driver[128];
    char uuid[40]; // the same through CUDA and OpenGL; empty if the driver gives none
    bool is_gpu;
    double memory;       // bytes free; infinite if the driver does not say
    char sysfs[64];      // the GPU's folder in /sys; empty if unknown
    char diagnosis[640]; // why no better device is used, if that is known
} txf_adapter;

// Whether two adapters of one machine are the same physical device.
bool txf_same_processor(const txf_adapter *a, const txf_adapter *b);

txf_device *txf_device_open(const txf_adapter *adapter, txf_error *error);
void txf_device_close(txf_device *device);
// Closing then leaves the driver's context, which another library will use until the process ends.
void txf_device_keep_context(txf_device *device);
bool txf_device_finish(txf_device *device, txf_error *error);

// Fails unless this thread has opened the device. In another, OpenGL would do nothing, in silence.
bool txf_device_check_thread(const txf_device *device, txf_error *error);

const txf_adapter *txf_device_adapter(const txf_device *device);

const char *txf_backend_name(const txf_backend *backend);
const char *txf_backend_flags(const txf_backend *backend); // with which it compiles at run time

// Whether work groups have shared memory, which a tile kernel needs.
bool txf_device_runs_tiles(const txf_device *device);
bool txf_device_stores_halves(const txf_device *device);

// The turns after which the driver ends a cell's loops with no error: all together, and any one. 0 if it has
// no such limit.
int txf_device_max_turns(const txf_device *device);
int txf_device_max_trips(const txf_device *device);

// Whether it is older than OpenGL 4.3, and so its compiler is not to be trusted with long kernels.
bool txf_device_is_old(const txf_device *device);

// Bytes available for fields: those free when the device was opened, less a reserve for the driver.
double txf_device_usable_bytes(const txf_device *device);

// The driver's limits other than memory, as text; empty if there are none.
const char *txf_device_limits(const txf_device *device);

// Time spent compiling kernels, including their first launches, where drivers finish compiling.
double txf_device_compile_seconds(const txf_device *device);

// Logs every launch and transfer to `out`. NULL turns tracing off. Returns the previous `out`.
FILE *txf_device_trace(txf_device *device, FILE *out);

// The time in each kernel, from the call to the end of its work. Kernels of one name count together.
typedef struct txf_kernel_time {
    char name[96];
    double launches, seconds;
} txf_kernel_time;

typedef struct txf_profile {
    int count;
    txf_kernel_time kernels[64]; // the last takes any more
} txf_profile;

// Adds every launch to the profile, and so waits for each. NULL turns profiling off.
void txf_device_profile(txf_device *device, txf_profile *profile);

// ---- Fields

typedef enum txf_format {
    TXF_FLOAT32,
    TXF_FLOAT16, // IEEE halves, which kernels and the host see as floats
    TXF_UINT8,   // the whole numbers 0 to 255, which kernels and the host see as floats
} txf_format;

static inline size_t txf_format_size(txf_format format) {
    return format == TXF_UINT8 ? 1 : format == TXF_FLOAT16 ? 2 : sizeof(float);
}

typedef struct txf_layout {
    txf_box box; // the interior cells
    int ghost;   // depth of the layer of ghost cells (the halo) around them
    int channels;
    txf_format format;
    bool interleaved; // a hint: kernels read a cell's channels together, not each from another cell
    // Periodic by index wrapping: along these axes the box starts at 0 and has no ghost cells.
    bool wraps[3];
    // In fp16, how many leading channels a kernel rounds stochastically, so that rounding errors do not
    // accumulate. The others, and all that the host writes, round to nearest.
    int dithered;
} txf_layout;

// The cells that a field stores: interior and ghost cells.
static inline txf_box txf_layout_extent(const txf_layout *layout) {
    txf_box extent = txf_box_grow(layout->box, layout->ghost);
    for (int axis = 0; axis < 3; axis++)
        if (layout->wraps[axis]) extent = txf_box_slab(extent, axis, 0, layout->box.hi[axis]);
    return extent;
}

// The size of the field along an axis if it wraps there, and else 0.
static inline int txf_layout_period(const txf_layout *layout, int axis) {
    return layout->wraps[axis] ? layout->box.hi[axis] : 0;
}

// The device memory that such a field would take; infinite if it exceeds a limit of the driver.
double txf_layout_bytes(const txf_device *device, const txf_layout *layout);

// A new field holds NaN (255 in 8 bits), which exposes reads of uninitialised cells.
txf_field *txf_field_create(txf_device *device, const txf_layout *layout, txf_error *error);
void txf_field_destroy(txf_field *field);
const txf_layout *txf_field_layout(const txf_field *field);

// Whether it is too large for one texture, so that a cell cannot load from everywhere in it.
bool txf_field_is_paged(const txf_field *field);

// Names a field for traces, and returns it. The name must outlive the field. Accepts NULL.
txf_field *txf_field_named(txf_field *field, const char *name);
const char *txf_field_name(const txf_field *field);

// Sets every channel of every cell, ghosts included.
bool txf_field_fill(txf_field *field, float value, txf_error *error);

// `values` holds the box's cells in array order, each with all its channels. The box may include ghosts.
bool txf_field_write(txf_field *field, txf_box box, const float *values, txf_error *error);
bool txf_field_read(txf_field *field, txf_box box, float *values, txf_error *error);

// txf_field_read into new memory, which the caller frees.
float *txf_field_fetch(txf_field *field, txf_box box, txf_error *error);

// One of a field's texture atlases as stored, with ghost cells and padding, in rows from the bottom.
typedef struct txf_raw_texture {
    int first_channel;
    int width, height, slice_height;
    int channels, stride; // floats per texel: in use, and in all
    float *values;        // the caller frees them
} txf_raw_texture;

// Textures count from 0. False with no error after the last, for TXF_UINT8, or if the back end has none.
bool txf_field_texture(txf_field *field, int number, txf_raw_texture *texture, txf_error *error);

// ---- Transfers: asynchronous readback and upload of a field that has one channel, no ghosts and an even
// width. Outside the device, its cells are in array order and in its own format.

typedef struct txf_transfer txf_transfer;

// Whether the field may hold halves. Otherwise it holds floats.
bool txf_device_transfers_halves(const txf_device *device);

size_t txf_transfer_bytes(const txf_layout *layout);

// The field outlives the transfer. `values` is NULL, or host memory for them that starts on a page and
// outlives it too. In that case the field's cells are undefined until they are uploaded, and after the
// transfer it can only be destroyed.
txf_transfer *txf_transfer_create(txf_field *field, void *values, txf_error *error);
void txf_transfer_destroy(txf_transfer *transfer);

// The host's copy of the field.
void *txf_transfer_values(const txf_transfer *transfer);

// A run of the field's bytes, and where a readback puts the first of them.
typedef struct txf_segment {
    size_t offset, bytes;
    void *to;
} txf_segment;

// Queues a readback behind the work queued so far: of the whole field into the values, or of some segments,
// which must last until it has arrived.
bool txf_transfer_read(txf_transfer *transfer, txf_error *error);
bool txf_transfer_read_segments(txf_transfer *transfer, const txf_segment *segments, int count,
                                txf_error *error);

// Whether the readback has completed or failed. Work queued after it may still be running.
bool txf_transfer_arrived(txf_transfer *transfer, bool wait, txf_error *error);

// Uploads the values, or at least some segments of them, for work queued later. No earlier work may still be
// using the field, and the values must not change until some later work is known to be complete.
bool txf_transfer_write(txf_transfer *transfer, txf_error *error);
bool txf_transfer_write_segments(txf_transfer *transfer, const txf_segment *segments, int count,
                                 txf_error *error);

// On CUDA, device memory has an address. A segment may go to such an address, and an upload
// there writes nothing but its segments. Where there is none, these return NULL or false.

void *txf_transfer_address(const txf_transfer *transfer);

// Names the field to the other processes of this machine.
typedef struct txf_ipc_handle {
    char bytes[64];
} txf_ipc_handle;

bool txf_transfer_export(const txf_transfer *transfer, txf_ipc_handle *handle);

// The address of another process's field, until this transfer is destroyed. That field must outlive it.
void *txf_transfer_import(txf_transfer *transfer, const txf_ipc_handle *handle);

// Lets readbacks go straight into this host memory (page-locks it), until the transfer is destroyed.
bool txf_transfer_pin(txf_transfer *transfer, void *memory, size_t bytes);

// ---- Kernels. docs/architecture.md describes the language that they are written in.

typedef struct txf_kernel_options {
    const char *name; // of a file in a folder of core/kernels, without ".h"
    const char *text; // a user kernel's source, which outlives it, or NULL; `name` is then for messages
    // The macros to define, in the order of the file's "Switches:" line. NULL entries are skipped.
    const char *switches[TXF_MAX_SWITCHES];
    // 0 for a gather kernel. In a tile kernel a work group cooperates through shared memory, and this is the
    // number of steps that it takes, 1 or 2. It may read its output's ghost cells, in spite of no_alias.
    int tile;
    bool no_alias; // the output is never an input, so the compiler may reorder loads
    bool sparse;   // most cells skip its one `rarely` branch, which is long; no_alias too
    bool coarsen;  // thread coarsening: so little work per cell that a thread takes several; no_alias too
    bool uneven;   // cells near walls cost far more than others, so a CPU interleaves its threads' rows
    // Loads may come from any z slice, not just from within the ghost depth. The output must not be an input.
    bool random_access;
    bool last_is_local; // with that: the last input is read only within the ghost depth of the cell
    // The kernel is compiled for fields with these layouts. The list of inputs ends at the first NULL.
    const txf_field *inputs[TXF_MAX_INPUTS];
    const txf_field *output;
    size_t parameter_bytes; // the size of its PARAMETERS, a struct of floats
} txf_kernel_options;

// The output may also be an input, if no cell reads another cell of the region.
typedef struct txf_launch {
    txf_field *inputs[TXF_MAX_INPUTS];
    txf_field *output;
    txf_region region; // the cells of the output to compute; the others keep their values
    const void *parameters;
    uint64_t seed; // of stochastic rounding, which otherwise depends only on the cell and the channel
} txf_launch;

txf_kernel *txf_kernel_create(txf_device *device, const txf_kernel_options *options, txf_error *error);
void txf_kernel_destroy(txf_kernel *kernel);
bool txf_kernel_run(txf_kernel *kernel, const txf_launch *launch, txf_error *error);

// The sides of the smallest box that the kernel computes efficiently.
txf_box txf_kernel_granularity(const txf_kernel *kernel);
