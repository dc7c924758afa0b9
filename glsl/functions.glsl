// What a user's kernel has besides GLSL's own functions.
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
