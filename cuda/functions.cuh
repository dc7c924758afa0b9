// The functions of user kernels. CUDA's own overloads would promote an int to a double, or be ambiguous.
#include "core/kernels/common/c_functions.h"

template <class A, class B> FN auto txf_min(A a, B b) { return a < b ? a : b; }
template <class A, class B> FN auto txf_max(A a, B b) { return a > b ? a : b; }

#define min(a, b) txf_min(a, b)
#define max(a, b) txf_max(a, b)
#define NOT_A_NUMBER __int_as_float(0x7fc00000)
