#include "core/language/hints.h"

#include <ctype.h>

#include "core/language/compiler.h"

static const struct {
    const char *tokens, *hint;
} HINTS[] = {
    {"& | ^ ~ << >> &= |= ^=",
     "GLSL 1.20 has no bit operations and no addresses; write pow(a, b) for a power, and && or || for logic"},
    {"and or not", "write &&, || and !"},
    {"**", "write pow(a, b) for a power"},
    {"->", "GLSL has no pointers; pass and return structs by value"},
    {"# ##", "GLSL 1.20 has no operators in macros, and a directive begins its line"},
    {"\\", "GLSL 1.20 has no continued lines; keep a macro on one line"},
    {"\" '", "GLSL has no strings or characters"},
    {"double unsigned signed long short char uint half size_t int32_t uint32_t int64_t uint64_t auto",
     "the types are float, int and bool"},
    {"vec2 vec3 vec4 ivec2 ivec3 ivec4 mat2 mat3 mat4 float2 float3 float4 int2 int3 int4",
     "the types are float, int and bool; declare a vector as STRUCT(Vector) { float x, y, z; };"},
    {"struct typedef union enum class STRUCT",
     "declare a struct outside functions, as STRUCT(Name) { float a, b; };"},
    {"static inline extern __device__ __global__ def", "begin a function with FN"},
    {"FN", "a function cannot stand inside another; a } may be missing above"},
    {"switch case default goto", "GLSL 1.20 has only if, for, while and do"},
    {"M_PI PI", "write pi"},
    {"gl_FragCoord threadIdx blockIdx blockDim texture2D texelFetch",
     "the cell is at cell.x, cell.y and cell.z, and load reads a field"},
};

const char *txf_hint_for(const char *token) {
    if (!isascii(token[0]))
        return "that is no ASCII character, and may have been pasted from a page or a slide";
    for (int i = 0; i < TXF_COUNT(HINTS); i++)
        if (txf_is_among(token, HINTS[i].tokens)) return HINTS[i].hint;
    return NULL;
}
