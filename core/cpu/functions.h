// The functions that a user's kernel has, by their names in GLSL. In C those are of doubles and ints.
#pragma once

#define abs(x) _Generic((x), int : __builtin_abs, default : __builtin_fabsf)(x)
#define floor(x) floorf(x)
#define sqrt(x) sqrtf(x)
#define sin(x) sinf(x)
#define cos(x) cosf(x)
#define exp(x) expf(x)
#define log(x) logf(x)
#define pow(x, y) powf(x, y)
#define NOT_A_NUMBER NAN
