// The driver's capabilities and limits. No other file tests a version or an extension.
#pragma once

#include <stdbool.h>

typedef enum txf_glsl_dialect { TXF_GLSL_120, TXF_GLSL_ES_300, TXF_GLSL_330, TXF_GLSL_430 } txf_glsl_dialect;

typedef struct txf_gl_capabilities {
    txf_glsl_dialect dialect;
    int texture_size; // the longest side that can be both stored and drawn to
    int volume_size;  // of a 3D texture
    int draw_buffers;
    bool float_targets;            // float textures, and framebuffer objects to draw into them
    bool narrow_textures;          // R and RG, as well as RGBA, that can be read back as they are
    void (*texture_barrier)(void); // lets a draw read the texture that it writes; NULL if there is none
    bool half_pixels;              // halves can be read back and uploaded as they are
    bool fences, pixel_buffers, debug_output;
    bool is_remote;       // GL runs in another process, so each query for errors costs a round trip
    bool may_run_dummies; // in place of shaders that are too long
    bool shuffles;        // warp shuffles: the 32 threads in a row of a work group can exchange registers
    double free_memory;   // bytes; infinite if the driver does not say
    bool has_uuid;
    unsigned char uuid[16];
} txf_gl_capabilities;

// Of the current context.
txf_gl_capabilities txf_gl_capabilities_query(void);
