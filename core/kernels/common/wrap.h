// Periodic addressing, for every back end's loads.
#pragma once

// Maps a position at most one period outside into [0, period). A period of 0 means not periodic.
FN int wrapped(int position, int period) {
    // No branch, which would stop a loop from being vectorized.
    return INT(period != 1) * (position + period * (INT(position < 0) - INT(position >= period)));
}
