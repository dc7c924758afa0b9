// The renderer on scenes whose pictures are known.
#pragma once

void a_slab_has_its_opacity(void **state);
void a_wall_hides_what_is_behind_it(void **state);
void a_slice_has_the_colours_of_its_scale(void **state);
void a_streamline_follows_the_wind(void **state);
