// texelflow: computing on 3D lattices with fragment shaders, compute shaders, CUDA or the CPU.
#ifndef TEXELFLOW_H
#define TEXELFLOW_H

#ifdef __cplusplus
extern "C" {
#endif

#define TXF_VERSION "0.1.0"

// The version of the library that is loaded, which may be newer than TXF_VERSION.
__attribute__((visibility("default"))) const char *txf_version(void);

#ifdef __cplusplus
}
#endif
#endif
