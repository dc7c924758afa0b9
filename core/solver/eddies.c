// An eddy is two stream functions of one compact shape: one rotates the air about the vertical (yaw), and one
// about the wind (roll). Their velocities are divergence-free, so the pressure has nothing to correct. They
// also sum to zero across the wind, so the flux through the inflow is steady and makes no sound.
#include "core/solver/eddies.h"

#include <stdlib.h>

#include "core/base/hash.h"
#include "core/kernels/common/host.h"

enum { MAX_OCTAVES = 20, BAND = 8 }; // a thread takes a band of layers at a time

static const double MIN_SIZE = 2; // in cells: the half-width of the narrowest eddy that the lattice resolves
static const double ELONGATION = 3; // an eddy's length over its width
// -<uw> over the product of the RMS of u and w, in a neutral surface layer
static const double CORRELATION = 1 / (TXF_SIGMA_U * TXF_SIGMA_W);

// The amplitudes of an octave's eddies in one layer of cells.
typedef struct amplitude {
    double roll;
    double coupled, random; // of the yaw: the part that is correlated with the roll, and the rest
    double squeeze;         // streamwise compression, where the wind is slower than their convection speed
} amplitude;

// Eddies of one size. Space is cut into boxes of half their extent, and each box has one at a random place.
typedef struct octave {
    double size[3];      // of a box: along the wind, across it and up
    int across;          // boxes in the domain's width
    int64_t half_period; // boxes along the wind, after which the eddies return with opposite signs; or 0
    double speed;        // their convection speed
    double along, up;    // the variances of u and w at an amplitude of 1
    amplitude *layers;
} octave;

struct txf_eddies {
    uint64_t seed;
    int width, height;
    bool periodic; // across the wind
    double left;   // the sign of the axis across, seen from upwind
    int count;
    octave octaves[MAX_OCTAVES];
    // The whole spectrum, of which a nested level has a part, in this level's cells.
    double largest, domain_height;
    int all_octaves;
};

static double bump(double t) { return t * t < 1 ? (1 - t * t) * (1 - t * t) : 0; }
static double bump_slope(double t) { return t * t < 1 ? -4 * t * (1 - t * t) : 0; }

// The integral of the square of a bump's values at two places a cell apart: of their mean if `sign` is 1, and
// of half their difference if it is -1.
static double square_over_cell(double size, double sign) {
    enum { POINTS = 300 };
    double sum = 0;
    for (int i = -POINTS; i < POINTS; i++) {
        double t = 1.5 * i / POINTS;
        sum += pow(0.5 * (bump(t + 0.5 / size) + sign * bump(t - 0.5 / size)), 2);
    }
    return sum * 1.5 / POINTS;
}

// ---- The spectrum

// An octave's unnormalised share of the variance of u and of w. Both follow Kolmogorov's law for eddies that
// are small relative to the wall distance d. The ground blocks the vertical motion of larger ones.
static double spectrum_u(double size, double d) { return 1 / (1 + pow(size / (0.6 * d), -2.0 / 3)); }
static double spectrum_w(double size, double d) {
    return spectrum_u(size, d) / (1 + pow(size / (0.6 * d), 2));
}

static void set_amplitudes(txf_eddies *self, int z, double speed, const txf_turbulence *target) {
    double d = fmin(z + 0.5, self->domain_height - z - 0.5), along = 0, up = 0, both = 0;
    for (int i = 0; i < self->all_octaves; i++) {
        double size = ldexp(self->largest, -i);
        along += spectrum_u(size, d);
        up += spectrum_w(size, d);
        both += sqrt(spectrum_u(size, d) * spectrum_w(size, d));
    }
    // The vertical fluctuation is damped where even the smallest eddy touches the ground.
    double damping = fmin(d / (2 * MIN_SIZE), 1), rms_w = damping * target->rms[2];
    double rho = fmin(CORRELATION / damping * sqrt(along * up) / both, 0.9);
    for (octave *o = self->octaves; o < self->octaves + self->count; o++) {
        double size = o->size[1], yaw = target->rms[0] * sqrt(spectrum_u(size, d) / along / o->along);
        o->layers[z] = (amplitude){.roll = rms_w * sqrt(spectrum_w(size, d) / up / o->up),
                                   .coupled = rho * yaw,
                                   .random = sqrt(1 - rho * rho) * yaw,
                                   .squeeze = fmin(o->speed / speed, 2)};
    }
}

// An eddy's width over its height. The velocity across the wind follows from the other two, and flatter
// eddies have more of it.
static double aspect_ratio(const txf_turbulence *target) {
    double missing = pow(target->rms[1], 2) - pow(target->rms[0] / ELONGATION, 2);
    return fmin(fmax(sqrt(fmax(missing, 0)) / target->rms[2], 0.7), 1.5);
}

// Stretches the boxes so that a whole number pass in half a period. With only one, each eddy would overlap
// its own opposite, and so such long eddies do not repeat.
static void fit_to_period(octave *o, double period) {
    double length = 0.5 * period * o->speed, boxes = round(length / o->size[0]);
    if (boxes < 2 || boxes > INT32_MAX) return;
    o->half_period = (int64_t)boxes;
    o->size[0] = length / boxes;
}

static void add_octave(txf_eddies *self, const txf_setup *setup, int across, double aspect,
                       txf_error *error) {
    double size = (double)self->width / across;
    octave *o = &self->octaves[self->count++];
    *o = (octave){.size = {ELONGATION * size, size, size / aspect},
                  .across = across,
                  .speed = setup->profile[txf_min((int)size, self->height - 1)],
                  .layers = txf_allocate((size_t)self->height, sizeof *o->layers, error)};
    fit_to_period(o, setup->gust_period);
    double whole = square_over_cell(INFINITY, 1), slope = 4 * square_over_cell(size, -1);
    o->along = whole * slope * whole;
    o->up = whole * slope * square_over_cell(o->size[2], 1);
}

// The last level takes all the octaves that it resolves, and each finer level the next one.
static void choose_octaves(txf_eddies *self, const txf_setup *setup, int axis, txf_error *error) {
    const txf_setup *last = setup;
    while (last->coarser) last = last->coarser;
    double depth = fmin(last->gust_depth, last->cells[2]), width = last->cells[axis];
    double aspect = aspect_ratio(&last->gusts[(int)(depth / 4)]);
    int across = (int)ceil(fmax(width / fmax(depth / 3, MIN_SIZE), 4)), resolved = 1;
    while (width >= MIN_SIZE * (across << resolved)) resolved++;
    self->all_octaves = resolved + last->level.number;
    self->largest = ldexp(width / across, last->level.number - setup->level.number);
    self->domain_height = ldexp(last->cells[2], last->level.number - setup->level.number);
    for (int i = 0; setup == last && i < resolved; i++) add_octave(self, setup, across << i, aspect, error);
    if (setup != last)
        add_octave(self, setup, (int)ceil(self->width / width * (across << (resolved - 1))), aspect, error);
}

txf_eddies *txf_eddies_create(const txf_setup *setup, txf_error *error) {
    txf_eddies *self = txf_allocate(1, sizeof *self, error);
    if (!self) return NULL;
    int axis = setup->heading[0] != 0;
    *self = (txf_eddies){.seed = txf_mix(setup->gust_seed + ((uint64_t)setup->level.number << 56)),
                         .width = setup->cells[axis],
                         .height = setup->cells[2],
                         .periodic = setup->boundaries[axis][0].kind == TXF_PERIODIC,
                         .left = setup->heading[0] - setup->heading[1]};
    choose_octaves(self, setup, axis, error);
    for (int z = 0; !error->status && z < self->height; z++)
        set_amplitudes(self, z, setup->profile[z], &setup->gusts[z]);
    if (!error->status) return self;
    txf_eddies_destroy(self);
    return NULL;
}

void txf_eddies_destroy(txf_eddies *eddies) {
    for (int i = 0; eddies && i < eddies->count; i++) free(eddies->octaves[i].layers);
    free(eddies);
}

// ---- On the inflow plane

typedef struct eddy {
    double along;     // where the plane cuts it, from -1 to 1
    double y, z;      // its centre
    double roll, yaw; // signs: of its roll, and of the uncorrelated part of its yaw
} eddy;

// The eddy of a box. Beyond a side of the domain lie copies of those inside, or else their mirror images.
static eddy eddy_in(const txf_eddies *self, const octave *o, int64_t i, int j, int k, double drift) {
    bool beyond = j < 0 || j >= o->across, mirrored = beyond && !self->periodic;
    int original = (j + 2 * o->across) % o->across;
    if (mirrored) original = o->across - 1 - original;
    int64_t halves = o->half_period ? (int64_t)floor((double)i / (double)o->half_period) : 0;
    uint64_t first = (uint64_t)(i - halves * o->half_period);
    uint64_t bits = txf_mix(txf_mix(txf_mix(self->seed + (uint64_t)o->across) + first) +
                            ((uint64_t)original << 32) + (uint64_t)k);
    double place[3], sign = mirrored != (halves % 2 != 0) ? -1 : 1;
    for (int axis = 0; axis < 3; axis++, bits >>= 16) place[axis] = (double)(bits & 0xffff) / 0x10000;
    return (eddy){.along = (double)i + place[0] - drift,
                  .y = (j + (mirrored ? 1 - place[1] : place[1])) * o->size[1],
                  .z = (k + place[2]) * o->size[2],
                  .roll = bits & 1 ? sign : -sign,
                  .yaw = bits & 2 ? sign : -sign};
}

static const amplitude *layer_of(const txf_eddies *self, const octave *o, int z) {
    return &o->layers[txf_min(txf_max(z, 0), self->height - 1)];
}

// The roll's stream function on the face under a layer. It is zero on the ground and the top.
static double roll_under(const txf_eddies *self, const octave *o, const eddy *e, int z) {
    double mean = 0.5 * (layer_of(self, o, z - 1)->roll + layer_of(self, o, z)->roll);
    return z > 0 && z < self->height ? e->roll * mean * bump((z - e->z) / o->size[2]) : 0;
}

// Derivatives in the plane are differences between a cell's faces, so they sum to exactly zero.
static void add_eddy(const txf_eddies *self, const octave *o, const eddy *e, txf_box plane, float *values) {
    txf_box reach = txf_box_intersect(
        plane, (txf_box){{(int)floor(e->y - o->size[1]), plane.lo[1], (int)floor(e->z - o->size[2])},
                         {(int)ceil(e->y + o->size[1]), plane.hi[1], (int)ceil(e->z + o->size[2])}});
    if (!txf_box_cells(reach)) return;
    double fx = bump(e->along), dfx = bump_slope(e->along) / o->size[0]; // the streamwise shape and slope
    double over = roll_under(self, o, e, reach.lo[2]);
    int rows = txf_box_size(reach, 2);
    float amplitudes[BAND][WIND_CHANNELS];
    for (int z = reach.lo[2]; z < reach.hi[2]; z++) {
        const amplitude *a = layer_of(self, o, z);
        double yaw = (e->roll * a->coupled + e->yaw * a->random) * bump((z + 0.5 - e->z) / o->size[2]);
        double under = over;
        over = roll_under(self, o, e, z + 1);
        float *u = amplitudes[z - reach.lo[2]];
        u[WIND_MEAN] = 0;
        u[WIND_GUST] = (float)(fx * yaw);
        u[WIND_GUST + 1] = (float)(self->left * (fx * (over - under) - a->squeeze * dfx * yaw));
        u[WIND_GUST + 2] = (float)(-0.5 * fx * (over + under));
    }
    size_t row = (size_t)txf_box_size(plane, 0) * WIND_CHANNELS;
    float *column = values + txf_box_index(plane, reach.lo) * WIND_CHANNELS;
    double before = bump((reach.lo[0] - e->y) / o->size[1]);
    for (int y = reach.lo[0]; y < reach.hi[0]; y++, column += WIND_CHANNELS) {
        double after = bump((y + 1 - e->y) / o->size[1]);
        const float slope = (float)(after - before),
                    shape[] = {0, slope, (float)(0.5 * (after + before)), slope};
        for (int z = 0; z < rows; z++)
            for (size_t i = 0; i < WIND_CHANNELS; i++)
                column[(size_t)z * row + i] += amplitudes[z][i] * shape[i];
        before = after;
    }
}

static void add_to_band(const txf_eddies *eddies, int64_t step, txf_box plane, float *values) {
    for (const octave *o = eddies->octaves; o < eddies->octaves + eddies->count; o++) {
        double drift = (double)step * o->speed / o->size[0];
        int64_t now = (int64_t)floor(drift);
        txf_box near = {
            {(int)floor(plane.lo[0] / o->size[1]) - 1, -1, (int)floor(plane.lo[2] / o->size[2]) - 1},
            {(int)ceil(plane.hi[0] / o->size[1]) + 1, 2, (int)ceil(plane.hi[2] / o->size[2]) + 1}};
        TXF_EACH_CELL(box, near) {
            eddy e = eddy_in(eddies, o, now + box[1], box[0], box[2], drift);
            if (fabs(e.along) < 1) add_eddy(eddies, o, &e, plane, values);
        }
    }
}

void txf_eddies_add(const txf_eddies *eddies, int64_t step, txf_box plane, float *values) {
#pragma omp parallel for schedule(dynamic)
    for (int z = plane.lo[2]; z < plane.hi[2]; z += BAND) {
        txf_box band = txf_box_slab(plane, 2, z, txf_min(z + BAND, plane.hi[2]));
        add_to_band(eddies, step, band, values + txf_box_index(plane, band.lo) * WIND_CHANNELS);
    }
}
