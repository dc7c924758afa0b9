// An eddy is two smooth bumps of one shape: a stream function that turns the air about the vertical, and one
// that rolls it about the wind. Their velocities have no divergence, so the pressure has nothing to correct.
// And across the wind they add up to nothing, so the flux through the inflow is steady and makes no sound.
#include "core/solver/eddies.h"

#include <stdlib.h>

#include "core/base/hash.h"
#include "core/kernels/common/host.h"

enum { MOST_OCTAVES = 20, BAND = 8 }; // a thread takes a band of layers at a time

static const double SMALLEST = 2; // in cells: the half-width of the narrowest eddy that the lattice can carry
static const double ELONGATION = 3; // an eddy's length over its width
// -<uw> over the product of the RMS of u and w, in a neutral surface layer
static const double CORRELATION = 1 / (2.4 * 1.25);

// What the eddies of an octave are scaled by in a layer of cells.
typedef struct strength {
    double roll;
    double tied, loose; // of the turn: the part that goes with the roll, and the part that does not
    double squeeze;     // a wind slower than their drift packs them closer, by this factor
} strength;

// Eddies of one size. Space is cut into boxes of half their extent, and each box has one at a random place.
typedef struct octave {
    double size[3];   // of a box: along the wind, across it and up
    int across;       // boxes in the domain's width
    double speed;     // of their drift
    double along, up; // the variances that they give at a strength of 1
    strength *layers;
} octave;

struct txf_eddies {
    uint64_t seed;
    int width, height;
    bool periodic; // across the wind
    double left;   // the sign of the axis across, seen from upwind
    int count;
    octave octaves[MOST_OCTAVES];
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

// An octave's share of the variance along the wind and up, as yet unscaled. Both follow Kolmogorov's law for
// eddies that are small beside the distance to the ground. Larger ones sweep along it, and cannot move up.
static double sweeping(double size, double room) { return 1 / (1 + pow(size / (0.6 * room), -2.0 / 3)); }
static double rising(double size, double room) {
    return sweeping(size, room) / (1 + pow(size / (0.6 * room), 2));
}

static void share_out(txf_eddies *self, int z, double speed, const txf_turbulence *wanted) {
    double room = fmin(z + 0.5, self->height - z - 0.5), along = 0, up = 0, both = 0;
    for (const octave *o = self->octaves; o < self->octaves + self->count; o++) {
        along += sweeping(o->size[1], room);
        up += rising(o->size[1], room);
        both += sqrt(sweeping(o->size[1], room) * rising(o->size[1], room));
    }
    // Within the smallest eddy's reach of the ground, none can move the air up in full.
    double freedom = fmin(room / (2 * SMALLEST), 1), rise = freedom * wanted->rms[2];
    double tie = fmin(CORRELATION / freedom * sqrt(along * up) / both, 0.9);
    for (octave *o = self->octaves; o < self->octaves + self->count; o++) {
        double size = o->size[1], turn = wanted->rms[0] * sqrt(sweeping(size, room) / along / o->along);
        o->layers[z] = (strength){.roll = rise * sqrt(rising(size, room) / up / o->up),
                                  .tied = tie * turn,
                                  .loose = sqrt(1 - tie * tie) * turn,
                                  .squeeze = fmin(o->speed / speed, 2)};
    }
}

// An eddy's width over its height. The velocity across the wind follows from the other two, and flatter
// eddies have more of it.
static double flatness(const txf_turbulence *wanted) {
    double missing = pow(wanted->rms[1], 2) - pow(wanted->rms[0] / ELONGATION, 2);
    return fmin(fmax(sqrt(fmax(missing, 0)) / wanted->rms[2], 0.7), 1.5);
}

txf_eddies *txf_eddies_create(const txf_setup *setup, txf_error *error) {
    txf_eddies *self = txf_allocate(1, sizeof *self, error);
    if (!self) return NULL;
    int axis = setup->heading[0] != 0;
    *self = (txf_eddies){.seed = txf_mix(setup->gust_seed),
                         .width = setup->cells[axis],
                         .height = setup->cells[2],
                         .periodic = setup->faces[axis][0].kind == TXF_PERIODIC,
                         .left = setup->heading[0] - setup->heading[1]};
    double depth = fmin(setup->gust_depth, self->height), flat = flatness(&setup->gusts[(int)(depth / 4)]);
    int across = (int)ceil(fmax(self->width / fmax(depth / 3, SMALLEST), 4));
    do {
        double size = (double)self->width / across;
        octave *o = &self->octaves[self->count++];
        *o = (octave){.size = {ELONGATION * size, size, size / flat},
                      .across = across,
                      .speed = setup->profile[txf_min((int)size, self->height - 1)],
                      .layers = txf_allocate((size_t)self->height, sizeof *o->layers, error)};
        double whole = square_over_cell(INFINITY, 1), slope = 4 * square_over_cell(size, -1);
        o->along = whole * slope * whole;
        o->up = whole * slope * square_over_cell(o->size[2], 1);
        across *= 2;
    } while (self->width >= SMALLEST * across);
    for (int z = 0; !error->status && z < self->height; z++)
        share_out(self, z, setup->profile[z], &setup->gusts[z]);
    if (!error->status) return self;
    txf_eddies_destroy(self);
    return NULL;
}

void txf_eddies_destroy(txf_eddies *eddies) {
    for (int i = 0; eddies && i < eddies->count; i++) free(eddies->octaves[i].layers);
    free(eddies);
}

// ---- On a sheet

typedef struct eddy {
    double along;     // where the sheet cuts it, from -1 to 1
    double y, z;      // its centre
    double roll, own; // signs: of its roll, and of the loose part of its turn
} eddy;

// The eddy of a box. Beyond a side of the domain lie copies of those inside, or else their mirror images.
static eddy eddy_in(const txf_eddies *self, const octave *o, int64_t i, int j, int k, double drift) {
    bool beyond = j < 0 || j >= o->across, mirrored = beyond && !self->periodic;
    int original = (j + 2 * o->across) % o->across;
    if (mirrored) original = o->across - 1 - original;
    uint64_t bits = txf_mix(txf_mix(txf_mix(self->seed + (uint64_t)o->across) + (uint64_t)i) +
                            ((uint64_t)original << 32) + (uint64_t)k);
    double place[3], sign = mirrored ? -1 : 1;
    for (int axis = 0; axis < 3; axis++, bits >>= 16) place[axis] = (double)(bits & 0xffff) / 0x10000;
    return (eddy){.along = (double)i + place[0] - drift,
                  .y = (j + (mirrored ? 1 - place[1] : place[1])) * o->size[1],
                  .z = (k + place[2]) * o->size[2],
                  .roll = bits & 1 ? sign : -sign,
                  .own = bits & 2 ? sign : -sign};
}

static const strength *layer_of(const txf_eddies *self, const octave *o, int z) {
    return &o->layers[txf_min(txf_max(z, 0), self->height - 1)];
}

// The roll's stream function on the face under a layer. It is zero on the ground and the top.
static double roll_under(const txf_eddies *self, const octave *o, const eddy *e, int z) {
    double mean = 0.5 * (layer_of(self, o, z - 1)->roll + layer_of(self, o, z)->roll);
    return z > 0 && z < self->height ? e->roll * mean * bump((z - e->z) / o->size[2]) : 0;
}

// Derivatives in the sheet are differences between a cell's faces, which add up to exactly nothing.
static void add_eddy(const txf_eddies *self, const octave *o, const eddy *e, txf_box sheet, float *values) {
    txf_box reach = txf_box_intersect(
        sheet, (txf_box){{(int)floor(e->y - o->size[1]), sheet.lo[1], (int)floor(e->z - o->size[2])},
                         {(int)ceil(e->y + o->size[1]), sheet.hi[1], (int)ceil(e->z + o->size[2])}});
    if (!txf_box_cells(reach)) return;
    double cut = bump(e->along), cut_slope = bump_slope(e->along) / o->size[0];
    double over = roll_under(self, o, e, reach.lo[2]);
    int rows = txf_box_size(reach, 2);
    float amplitudes[BAND][WIND_CHANNELS];
    for (int z = reach.lo[2]; z < reach.hi[2]; z++) {
        const strength *layer = layer_of(self, o, z);
        double turn = (e->roll * layer->tied + e->own * layer->loose) * bump((z + 0.5 - e->z) / o->size[2]);
        double under = over;
        over = roll_under(self, o, e, z + 1);
        float *a = amplitudes[z - reach.lo[2]];
        a[WIND_MEAN] = 0;
        a[WIND_GUST] = (float)(cut * turn);
        a[WIND_GUST + 1] = (float)(self->left * (cut * (over - under) - layer->squeeze * cut_slope * turn));
        a[WIND_GUST + 2] = (float)(-0.5 * cut * (over + under));
    }
    size_t row = (size_t)txf_box_size(sheet, 0) * WIND_CHANNELS;
    float *column = values + txf_box_index(sheet, reach.lo) * WIND_CHANNELS;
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

static void add_to_band(const txf_eddies *eddies, int64_t step, txf_box sheet, float *values) {
    for (const octave *o = eddies->octaves; o < eddies->octaves + eddies->count; o++) {
        double drift = (double)step * o->speed / o->size[0];
        int64_t now = (int64_t)floor(drift);
        txf_box near = {
            {(int)floor(sheet.lo[0] / o->size[1]) - 1, -1, (int)floor(sheet.lo[2] / o->size[2]) - 1},
            {(int)ceil(sheet.hi[0] / o->size[1]) + 1, 2, (int)ceil(sheet.hi[2] / o->size[2]) + 1}};
        TXF_EACH_CELL(box, near) {
            eddy e = eddy_in(eddies, o, now + box[1], box[0], box[2], drift);
            if (fabs(e.along) < 1) add_eddy(eddies, o, &e, sheet, values);
        }
    }
}

void txf_eddies_add(const txf_eddies *eddies, int64_t step, txf_box sheet, float *values) {
#pragma omp parallel for schedule(dynamic)
    for (int z = sheet.lo[2]; z < sheet.hi[2]; z += BAND) {
        txf_box band = txf_box_slab(sheet, 2, z, txf_min(z + BAND, sheet.hi[2]));
        add_to_band(eddies, step, band, values + txf_box_index(sheet, band.lo) * WIND_CHANNELS);
    }
}
