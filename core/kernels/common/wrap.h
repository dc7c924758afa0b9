// Addressing a field that wraps around. Every back end's loads use it.
#pragma once

// The position in [0, period) that stands for one which is at most a period outside. A period of 0 is none.
FN int wrapped(int position, int period) {
    // No branch, which would stop a loop from being vectorized.
    return INT(period != 1) * (position + period * (INT(position < 0) - INT(position >= period)));
}
