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
