// A loop of `for (int i = from; i < to; i++)` as two nested ones, since a Radeon X1000 ends any loop after
// 255 turns.
#pragma once

FN int end_of_run(int first, int end) { return first + 255 < end ? first + 255 : end; }

// clang-format off
#define EACH_IN(i, from, to) for (int run = from; run < to; run += 255) for (int i = run; i < end_of_run(run, to); i++)
// clang-format on
