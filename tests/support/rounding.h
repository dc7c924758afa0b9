// How a back end rounds to halves. Drivers differ in that, so it is checked on each.
#pragma once

#include "tests/support/support.h"

// A plain channel gets the nearest half, and a dithered one a neighbour, with odds that leave the mean right.
void assert_fair_rounding(const char *backend);
