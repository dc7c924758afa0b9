// Air that is sealed off becomes solid. That is also how a mesh gets its inside.
#pragma once

#include "core/geometry/spans.h"

// Air is open if a path along the axes leads from it through the domain's top or sides, or its bottom if that
// is `open_below`. No path leads from a cell in cuts[axis] to the next along that axis.
bool txf_flood_fill(txf_spans *solid, const txf_spans cuts[3], txf_box domain, bool open_below,
                    txf_error *error);
