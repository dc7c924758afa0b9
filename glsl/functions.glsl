// What a user's kernel needs in GLSL, besides the prelude.
#if __VERSION__ >= 330 || defined(GL_ES)
#define NOT_A_NUMBER uintBitsToFloat(0x7fc00000u)
#else
#define NOT_A_NUMBER sqrt(-1.0)
#endif

// As in C. GLSL's own are undefined for a negative base, and at the origin.
float power_of(float base, float exponent) {
    float size = exponent == 0.0 ? 1.0 : pow(abs(base), exponent);
    if (base >= 0.0) return size;
    return exponent != floor(exponent) ? NOT_A_NUMBER : mod(exponent, 2.0) == 0.0 ? size : -size;
}
#define pow(base, exponent) power_of(base, exponent)

float atan2(float y, float x) { return x == 0.0 && y == 0.0 ? 0.0 : atan(y, x); }

#define TXF_ADD(a, b) ((a) + (b))
#define TXF_SUBTRACT(a, b) ((a) - (b))
#define TXF_MULTIPLY(a, b) ((a) * (b))

struct TxfChecks {
    int fault, turns;
};

TxfChecks txf_checks; // each invocation has its own copy of a global
#define TXF_BEGIN_CHECKS(cell) txf_checks = TxfChecks(0, 0)
#define TXF_CHECKS(cell) txf_checks
#define TXF_ABANDON(cell)
#define TXF_UNROLL

#ifdef GL_ES
// OpenGL ES leaves the precision of these open, and some drivers are off by 2e-4. This is sin(x - k pi) by
// its Taylor series, with pi in two parts so that the subtraction is exact.
float reduced_sine(float x, float k) {
    float r = clamp((x - k * 3.140625) - k * 9.67653589793e-4, -2.0, 2.0), series = 1.0;
    for (float n = 12.0; n > 1.0; n -= 2.0) series = 1.0 - series * r * r / (n * (n + 1.0));
    return r * series;
}

float sine(float x) {
    float k = floor(x * 0.318309886 + 0.5);
    return (1.0 - 2.0 * mod(k, 2.0)) * reduced_sine(x, k);
}

float cosine(float x) {
    float k = floor(x * 0.318309886);
    return (2.0 * mod(k, 2.0) - 1.0) * reduced_sine(x, k + 0.5);
}
#define sin(x) sine(x)
#define cos(x) cosine(x)

// WebGL has no ?: on structs. So the chosen branch leaves its value in a global, and gives a bool.
// clang-format off
#define TXF_SELECTABLE(T, held, take) T held; bool txf_hold(T v) { held = v; return true; } T take(bool b) { return held; }
// clang-format on
#define TXF_SELECT(take, condition, yes, no) take((condition) ? txf_hold(yes) : txf_hold(no))
#endif
