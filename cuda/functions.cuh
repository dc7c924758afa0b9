// What a user's kernel has. CUDA's own overloads would take an int for a double, or find two that fit.
template <class A, class B> FN auto txf_min(A a, B b) { return a < b ? a : b; }
template <class A, class B> FN auto txf_max(A a, B b) { return a > b ? a : b; }

#define min(a, b) txf_min(a, b)
#define max(a, b) txf_max(a, b)
#define clamp(x, lo, hi) min(max(x, lo), hi)
#define floor(x) floorf(x)
#define sqrt(x) sqrtf(x)
#define sin(x) sinf(x)
#define cos(x) cosf(x)
#define exp(x) expf(x)
#define log(x) logf(x)
#define pow(x, y) powf(x, y)
#define NOT_A_NUMBER __int_as_float(0x7fc00000)

#define TXF_WATCH(cell)   \
    bool strayed = false; \
    cell.strayed = &strayed
#define TXF_STRAYED(cell) (*cell.strayed)
