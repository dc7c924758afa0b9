// What to write in place of the parts of C, CUDA, GLSL and Python that kernels lack.
#pragma once

// NULL if the word or punctuator is none of those.
const char *txf_hint_for(const char *token);
