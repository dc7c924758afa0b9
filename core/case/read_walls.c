// The sections `ground` and `walls`: the roughness lengths of the wall model.
#include "core/case/sections.h"

static double read_roughness(txf_reader *r, const char *key, double usual) {
    char fallback[48];
    snprintf(fallback, sizeof fallback, "%.9g m", usual);
    txf_node *map = txf_read_section(r, txf_case_of(r)->tree, key, TXF_WORDS("roughness"));
    return txf_read_number(r, map, "roughness", fallback, TXF_LENGTH, TXF_NOT_NEGATIVE);
}

// Obstacles are some ten times as high as their roughness length. If those that would explain a measured
// profile reach above its lowest point, it was not measured over them: they end upwind, as in a wind tunnel,
// and the floor is bare.
static double usual_ground(txf_reader *r) {
    const txf_wind *wind = &txf_case_of(r)->wind;
    if (txf_reading_case(r)->roughness_is_fitted && 10 * wind->roughness > txf_wind_lowest(wind)) return 0;
    return wind->roughness;
}

void txf_read_walls(txf_reader *r) {
    txf_case *c = txf_case_of(r);
    bool moving = false;
    for (int i = 0; i < 18; i++) moving |= c->boundaries[i / 6][i / 3 % 2].velocity[i % 3] != 0;
    const txf_node *given = txf_node_find(c->tree, "ground");
    if (!given) given = txf_node_find(c->tree, "walls");
    c->has_wall_model = (c->wind.blows || given) && c->smagorinsky > 0 && !moving;
    if (given && !c->has_wall_model)
        txf_case_warn(c, "%s: this has no effect %s; the fluid sticks to every wall",
                      txf_node_place(given).text, moving ? "where a wall moves" : "without fluid.turbulence");
    if (!c->has_wall_model) return;
    c->ground_roughness = read_roughness(r, "ground", usual_ground(r));
    // Roughness elements on the ground, such as cars and hedges, are about a hundred times the size of a
    // facade's joints. But terrain counts as a wall.
    c->wall_roughness =
        read_roughness(r, "walls", c->ground_roughness / (c->geometry.terrain.relief > 0 ? 1 : 100));
}
