#include "tools/commands/options.h"

#include <argp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/spelling.h"
#include "core/base/units.h"
#include "core/program/lattice.h"
#include "core/solver/subdomain.h"
#include "core/view/view.h"
#include "tools/library/backends.h"

// argp keys beyond the character range have no short form. The options of a group are numbered within it.
#define KEY(option) (0x1000 + (option))
#define NTH(group, n) (KEY(group) + (n))

static unsigned group_of(int key) {
    return key < KEY(0x100) ? (unsigned)(key - KEY(0)) : (unsigned)(key - KEY(0)) & ~0xffU;
}

enum { MAX_CUBE = 4096 };
enum { QUANTITY, MEAN, RANGE, SLICE, STREAMLINES, AZIMUTH, ELEVATION, ZOOM, TARGET, PIXELS, FRAMES };

static const struct argp_option OPTIONS[] = {
    {"out", KEY(TXF_OUT), "DIR", .doc = "The folder to write to"},
    {"overwrite", KEY(TXF_OVERWRITE), .doc = "Replace what the same command left in that folder"},
    {"resume", KEY(TXF_RESUME), .doc = "Go on from the checkpoint in that folder"},
    {"set", KEY(TXF_SET), "KEY=YAML",
     .doc = "Change a key of the file, as in --set 'wind.speed=3 m/s' or --set parameters.rate=0.1; may be "
            "repeated"},
    {"steps", KEY(TXF_STEPS), "N", .doc = "Stop after N steps, and write all outputs"},
    {"wall-time", KEY(TXF_WALL_TIME), "T",
     .doc = "Stop in time to have written all outputs by then: '90 min' or 1:30:00"},
    {"backend", KEY(TXF_BACKEND), "NAME", .doc = "auto (the default), fragment, compute, cuda or cpu"},
    {"device", KEY(TXF_DEVICE), "WHICH", .doc = "An index or UUID from 'texelflow devices', or 'software'"},
    {"storage", KEY(TXF_STORAGE), "NAME",
     .doc = "populations or moments; by default the faster on the back end"},
    {"precision", KEY(TXF_PRECISION), "NAME",
     .doc = "fp32 (the default), or fp16 to store the flow in half the memory"},
    {"decomposition", NTH(TXF_RANK_OPTIONS, 0), "XxYxZ",
     .doc = "Under mpirun, the blocks along each axis, as in 1x2x4"},
    {"exchange", NTH(TXF_RANK_OPTIONS, 1), "PATH",
     .doc =
         "Under mpirun, the first path to try between ranks: cuda-mpi, device (the default), shared or mpi"},
    {"scaling", KEY(TXF_SCALING), .doc = "Measure how the speed grows with the ranks that mpirun gives"},
    {"json", KEY(TXF_JSON), .doc = "Print JSON"},
    {"size", KEY(TXF_SIZE), "N",
     .doc = "The lattice is N cells each way; by default a program's own, or 256 on a GPU and else 64"},
    {"tolerance", KEY(TXF_TOLERANCE), "SHARE",
     .doc = "How far any cell may differ from the cpu back end's, as a share of the largest value"},
    {"picture", KEY(TXF_PICTURE), "FILE", .doc = "The PNG file to draw in"},
    {"layer", NTH(TXF_GIS_OPTIONS, 0), "NAME",
     .doc = "The layer with the buildings, in a file that has several"},
    {"crs", NTH(TXF_GIS_OPTIONS, 1), "CODE",
     .doc = "The coordinate system of a file that does not say, as in EPSG:32618"},
    {"data", NTH(TXF_MEASUREMENTS, 0), "DIR", .doc = "The folder that holds the measurements"},
    {"resolution", NTH(TXF_MEASUREMENTS, 1), "N",
     .doc = "Cells across the building, cavity or cylinder, in place of each case's own"},
    {"serve", NTH(TXF_SERVE, 0), .doc = "Show the run on a live page, from which it can be controlled"},
    {"port", NTH(TXF_SERVE, 1), "N", .doc = "The page's port; by default any that is free"},
    {"show-source", NTH(TXF_TRACE_OPTIONS, 0),
     .doc = "Print the text that each back end compiles, and run nothing"},
    {"trace", NTH(TXF_TRACE_OPTIONS, 1),
     .doc = "List what the device does in the first step, and draw its textures"},
    {"quantity", NTH(TXF_VIEW_OPTIONS, QUANTITY), "NAME",
     .doc = "concentration (the default), speed, pressure, or a statistic"},
    {"mean", NTH(TXF_VIEW_OPTIONS, MEAN), .doc = "Its time mean, in place of the last snapshot"},
    {"range", NTH(TXF_VIEW_OPTIONS, RANGE), "LO,HI", .doc = "The ends of the scale, as in '1 ug/m3,1 mg/m3'"},
    {"slice", NTH(TXF_VIEW_OPTIONS, SLICE), "AXIS=M",
     .doc = "A plane: z up, or x along the wind or y across it, from the centre"},
    {"streamlines", NTH(TXF_VIEW_OPTIONS, STREAMLINES), "N", .doc = "How many to draw"},
    {"azimuth", NTH(TXF_VIEW_OPTIONS, AZIMUTH), "DEG",
     .doc = "The compass bearing that the camera looks from"},
    {"elevation", NTH(TXF_VIEW_OPTIONS, ELEVATION), "DEG", .doc = "Its angle above the horizon"},
    {"zoom", NTH(TXF_VIEW_OPTIONS, ZOOM), "FACTOR",
     .doc = "How much nearer it is than would frame the plume"},
    {"target", NTH(TXF_VIEW_OPTIONS, TARGET), "X,Y,Z",
     .doc = "What it looks at: east, north and up, in metres"},
    {"pixels", NTH(TXF_VIEW_OPTIONS, PIXELS), "WxH", .doc = "The picture's size; by default 1600x1000"},
    {"frames", NTH(TXF_VIEW_OPTIONS, FRAMES), "N|series",
     .doc = "A film: once around in N frames, or a frame for each file of the series"},
};

typedef struct parser {
    const txf_syntax *syntax;
    txf_options options;
    int setting_count;
} parser;

static int parse_word(struct argp_state *state, const char *option, const char *text,
                      const char *const *list) {
    int index = txf_word_index(text, list);
    if (index < 0)
        argp_error(state, "%s: unknown value '%s'; %s", option, text, txf_word_advice(text, list).text);
    return index;
}

static int64_t parse_count(struct argp_state *state, const char *option, const char *text, long long min,
                           long long max) {
    char *end;
    long long count = strtoll(text, &end, 10);
    if (end == text || *end || count < min || count > max)
        argp_error(state, "%s: expected a whole number from %lld to %lld, not '%s'", option, min, max, text);
    return count;
}

// Whole numbers, with one of the separators between each two.
static bool read_numbers(const char *text, const char *separators, int count, int *numbers) {
    for (int i = 0; i < count; i++) {
        size_t digits = strspn(text, "0123456789");
        char after = text[digits];
        if (digits < 1 || digits > 6 || (i + 1 < count ? !after || !strchr(separators, after) : after != 0))
            return false;
        numbers[i] = (int)strtol(text, NULL, 10);
        text += digits + 1;
    }
    return true;
}

// A:B is refused as ambiguous: Slurm reads it as minutes and seconds, and a person as hours and minutes.
static double parse_wall_time(struct argp_state *state, const char *text) {
    int clock[3];
    if (read_numbers(text, ":", 3, clock)) return 3600.0 * clock[0] + 60.0 * clock[1] + clock[2];
    double seconds = 0;
    txf_error error = {0};
    if (strchr(text, ':'))
        argp_error(state, "--wall-time: write hours:minutes:seconds, or a unit as in '90 min', not '%s'",
                   text);
    if (!txf_quantity_parse(text, TXF_TIME, 1, &seconds, &error))
        argp_error(state, "--wall-time: %s", error.message);
    if (seconds < 0) argp_error(state, "--wall-time: must be 0 or more, not %s", text);
    return seconds;
}

static error_t parse_view(int key, char *text, struct argp_state *state, txf_options *o) {
    int *pixels = o->pixels;
    switch (key - KEY(TXF_VIEW_OPTIONS)) {
    case QUANTITY: o->quantity = text; break;
    case MEAN: o->mean = true; break;
    case RANGE: o->range = text; break;
    case SLICE: o->slice = text; break;
    case STREAMLINES:
        o->streamlines = parse_count(state, "--streamlines", text, 0, TXF_MAX_STREAMLINES);
        break;
    case AZIMUTH: o->azimuth = text; break;
    case ELEVATION: o->elevation = text; break;
    case ZOOM: o->zoom = text; break;
    case TARGET: o->target = text; break;
    case PIXELS:
        if (!read_numbers(text, "xX,", 2, pixels) || txf_min(pixels[0], pixels[1]) < 64 ||
            txf_max(pixels[0], pixels[1]) > 16384)
            argp_error(state,
                       "--pixels: expected a width and a height from 64 to 16384, as in 1920x1080, not '%s'",
                       text);
        break;
    case FRAMES:
        o->frames =
            strcmp(text, "series") == 0 ? TXF_SERIES_FRAMES : parse_count(state, "--frames", text, 1, 9999);
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static error_t parse_one(int key, char *text, struct argp_state *state) {
    parser *p = state->input;
    txf_options *o = &p->options;
    const char *argument = p->syntax->argument;
    switch (key) {
    case KEY(TXF_OUT):
        if (!text[0]) argp_error(state, "--out: the folder's name is empty");
        o->out = text;
        break;
    case KEY(TXF_OVERWRITE): o->overwrite = true; break;
    case KEY(TXF_SET):
        if (p->setting_count == TXF_MAX_SETTINGS) argp_error(state, "--set: more than %d", TXF_MAX_SETTINGS);
        o->settings[p->setting_count++] = text;
        break;
    case KEY(TXF_STEPS): o->steps = parse_count(state, "--steps", text, 0, 1000000000000); break;
    case KEY(TXF_BACKEND): o->backend = text; break;
    case KEY(TXF_DEVICE): o->device = text; break;
    case KEY(TXF_STORAGE): o->storage = parse_word(state, "--storage", text, txf_storage_names); break;
    case KEY(TXF_PRECISION):
        o->precision = parse_word(state, "--precision", text, txf_precision_names);
        break;
    case KEY(TXF_RESUME): o->resume = true; break;
    case KEY(TXF_WALL_TIME): o->wall_time = parse_wall_time(state, text); break;
    case NTH(TXF_RANK_OPTIONS, 1):
        o->exchange = (txf_exchange_path)parse_word(state, "--exchange", text, txf_exchange_path_names);
        break;
    case NTH(TXF_RANK_OPTIONS, 0):
        if (!read_numbers(text, "xX,", 3, o->blocks))
            argp_error(state, "--decomposition: expected the blocks along x, y and z, as in 1x2x4, not '%s'",
                       text);
        break;
    case KEY(TXF_SCALING): o->scaling = true; break;
    case KEY(TXF_JSON): o->json = true; break;
    case KEY(TXF_SIZE): o->size = parse_count(state, "--size", text, TXF_MIN_SIZE, TXF_MAX_SIDE); break;
    case KEY(TXF_TOLERANCE):
        if (!txf_quantity_parse(text, TXF_NUMBER, 1, &o->tolerance, &(txf_error){0}) || o->tolerance < 0)
            argp_error(state, "--tolerance: expected a number that is 0 or more, not '%s'", text);
        break;
    case KEY(TXF_PICTURE):
        if (!txf_path_ends_in(text, (const char *[]){"png", NULL}))
            argp_error(state, "--picture: the name must end in .png");
        o->picture = text;
        break;
    case NTH(TXF_GIS_OPTIONS, 0): o->layer = text; break;
    case NTH(TXF_GIS_OPTIONS, 1): o->crs = text; break;
    case NTH(TXF_MEASUREMENTS, 0): o->data = text; break;
    case NTH(TXF_MEASUREMENTS, 1): o->resolution = parse_count(state, "--resolution", text, 4, 4096); break;
    case NTH(TXF_SERVE, 0): o->serve = true; break;
    case NTH(TXF_SERVE, 1): o->port = parse_count(state, "--port", text, 0, 65535); break;
    case NTH(TXF_TRACE_OPTIONS, 0): o->show_source = true; break;
    case NTH(TXF_TRACE_OPTIONS, 1): o->trace = true; break;
    case ARGP_KEY_ARG:
        if (!argument || o->argument) argp_error(state, "unexpected argument '%s'", text);
        o->argument = text;
        break;
    case ARGP_KEY_END:
        if (o->overwrite && o->resume) argp_error(state, "give --overwrite or --resume, not both");
        if (argument && argument[0] != '[' && !o->argument) argp_error(state, "%s is missing", argument);
        if (o->size > MAX_CUBE && !o->argument)
            argp_error(state, "--size: the flow's cube has at most %d cells each way", MAX_CUBE);
        if (o->port >= 0 && !o->serve) argp_error(state, "--port needs --serve");
        break;
    default: return parse_view(key, text, state, o);
    }
    return 0;
}

txf_options txf_options_parse(const txf_invocation *invocation, const txf_syntax *syntax) {
    struct argp_option taken[TXF_COUNT(OPTIONS) + 1] = {0};
    for (int i = 0, count = 0; i < TXF_COUNT(OPTIONS); i++)
        if (syntax->options & group_of(OPTIONS[i].key)) taken[count++] = OPTIONS[i];
    txf_options defaults = {.backend = "auto", .pixels = {1600, 1000}, .wall_time = -1, .tolerance = -1};
    defaults.storage = defaults.precision = defaults.blocks[0] = -1;
    defaults.steps = defaults.size = defaults.resolution = -1;
    defaults.port = defaults.frames = defaults.streamlines = -1;
    parser p = {.syntax = syntax, .options = defaults};
    struct argp argp = {
        .options = taken, .parser = parse_one, .args_doc = syntax->argument, .doc = syntax->purpose};
    // Rank 0 goes first, so that a mistake which all share ends the job with one message.
    const txf_communicator *world = invocation->world;
    if (world->rank != 0) world->agree(world, &(txf_error){0});
    argp_parse(&argp, invocation->argc, invocation->argv, 0, NULL, &p);
    if (world->rank == 0) world->agree(world, &(txf_error){0});
    return p.options;
}

int txf_options_size(const txf_options *options, bool on_gpu) {
    return options->size > 0 ? (int)options->size : on_gpu ? 256 : 64;
}

bool txf_may_write(const char *path, const txf_options *options, txf_error *error) {
    return options->overwrite || access(path, F_OK) != 0 ||
           txf_fail(error, TXF_BAD_INPUT,
                    "%s exists; give another folder with --out, or replace it with --overwrite", path);
}

txf_context txf_options_context(const txf_options *o, const txf_communicator *world) {
    const int *blocks = o->blocks;
    txf_compute_options compute = {o->backend,
                                   o->device,
                                   o->storage,
                                   o->precision,
                                   .blocks = {blocks[0], blocks[1], blocks[2]},
                                   .exchange = o->exchange};
    return (txf_context){txf_backends, world, .options = compute};
}

txf_simulation_options txf_options_simulation(const txf_options *o, const txf_invocation *invocation) {
    return (txf_simulation_options){o->argument, .settings = o->settings, .is_live = o->serve,
                                    .steps = o->steps, .command = invocation->line};
}

txf_run_options txf_options_run(const txf_options *o, const txf_invocation *invocation, txf_path *folder) {
    if (!o->out) *folder = txf_run_folder_for(o->argument);
    const char *out = o->out ? o->out : folder->text;
    return (txf_run_options){out,      invocation->line, o->overwrite,      o->resume,
                             o->trace, o->steps,         invocation->began, .wall_time = o->wall_time};
}
