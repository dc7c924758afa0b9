// The built-ins that a user kernel has besides GLSL's own.
#if __VERSION__ >= 330 || defined(GL_ES)
#define NOT_A_NUMBER uintBitsToFloat(0x7fc00000u)
#else
#define NOT_A_NUMBER sqrt(-1.0)
#endif

// As in C. GLSL's own is undefined for a negative base.
float power_of(float base, float exponent) {
    float size = exponent == 0.0 ? 1.0 : pow(abs(base), exponent);
    if (base >= 0.0) return size;
    return exponent != floor(exponent) ? NOT_A_NUMBER : mod(exponent, 2.0) == 0.0 ? size : -size;
}
#define pow(base, exponent) power_of(base, exponent)

// GLSL 1.20 has these only for floats.
#if __VERSION__ < 130
float txf_min(float a, float b) { return min(a, b); }
float txf_max(float a, float b) { return max(a, b); }
float txf_abs(float x) { return abs(x); }
int txf_min(int a, int b) { return a < b ? a : b; }
int txf_max(int a, int b) { return a > b ? a : b; }
int txf_abs(int x) { return x < 0 ? -x : x; }
#define min(a, b) txf_min(a, b)
#define max(a, b) txf_max(a, b)
#define abs(x) txf_abs(x)
#define clamp(x, lo, hi) min(max(x, lo), hi)
#endif

// Set by an out-of-bounds load or store. Each invocation has its own copy of a global.
bool txf_out_of_bounds;
#define TXF_CHECK_BOUNDS(cell) txf_out_of_bounds = false
#define TXF_OUT_OF_BOUNDS(cell) txf_out_of_bounds
