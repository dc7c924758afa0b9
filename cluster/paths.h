// Choosing each link's path: the fastest that both its ranks can open, and that delivers a test message.
#pragma once

#include "cluster/links.h"

// Collective. Notes the paths in the team's table.
bool txf_paths_choose(txf_links *self, txf_error *error);
