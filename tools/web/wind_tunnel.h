// A case, as the site runs and shows it: without end, and with no statistics.
#pragma once

#include "core/case/model.h"
#include "core/solver/solver.h"

typedef struct txf_wind_tunnel {
    txf_model *model;
    txf_solver *solver;
    double top_speed, top_concentration; // of the colour scales, which only grow
} txf_wind_tunnel;

txf_wind_tunnel *txf_wind_tunnel_open(txf_device *device, const char *path, txf_error *error);
void txf_wind_tunnel_close(txf_wind_tunnel *tunnel);

// Goes on from another's flow and tracer, among its own solids, if the two have the same lattice and time
// step and the other has not diverged.
bool txf_wind_tunnel_take_over(txf_wind_tunnel *tunnel, const txf_wind_tunnel *earlier, txf_error *error);

bool txf_wind_tunnel_advance(txf_wind_tunnel *tunnel, txf_error *error);
bool txf_wind_tunnel_check(txf_wind_tunnel *tunnel, txf_error *error);

// Its views, and where its finest level stands in the world.
json_t *txf_wind_tunnel_describe(const txf_wind_tunnel *tunnel);

// Of one slice of the finest level. Solid cells are NaN.
json_t *txf_wind_tunnel_panels(txf_wind_tunnel *tunnel, int view, int slice, txf_pool *pool,
                               txf_error *error);
