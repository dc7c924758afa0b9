#include "tools/options.h"

#include <argp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/spelling.h"
#include "core/base/units.h"
#include "core/flow/site.h"

// Keys above the characters have no short form.
#define KEY(option) (0x1000 + (option))

static const struct argp_option OPTIONS[] = {
    {"out", KEY(TXF_OUT), "DIR", .doc = "The folder to write to"},
    {"overwrite", KEY(TXF_OVERWRITE), .doc = "Replace what the same command left in that folder"},
    {"resume", KEY(TXF_RESUME), .doc = "Go on from the checkpoint in that folder"},
    {"set", KEY(TXF_SET), "KEY=YAML",
     .doc = "Change the case, as in --set 'wind.speed=3 m/s'; may be repeated"},
    {"steps", KEY(TXF_STEPS), "N", .doc = "Stop after N steps, and write all outputs"},
    {"wall-time", KEY(TXF_WALL_TIME), "T",
     .doc = "Stop in time to have written all outputs by then: '90 min' or 1:30:00"},
    {"backend", KEY(TXF_BACKEND), "NAME", .doc = "auto (the default), fragment, compute, cuda or cpu"},
    {"device", KEY(TXF_DEVICE), "WHICH", .doc = "An index or UUID from 'texelflow devices', or 'software'"},
    {"storage", KEY(TXF_STORAGE), "NAME",
     .doc = "populations or moments; by default the faster on the back end"},
    {"precision", KEY(TXF_PRECISION), "NAME",
     .doc = "fp32 (the default), or fp16 to store the flow in half the memory"},
    {"decomposition", KEY(TXF_DECOMPOSITION), "XxYxZ",
     .doc = "Under mpirun, the blocks along each axis, as in 1x2x4"},
    {"scaling", KEY(TXF_SCALING), .doc = "Measure how the speed grows with the ranks that mpirun gives"},
    {"json", KEY(TXF_JSON), .doc = "Print JSON"},
    {"size", KEY(TXF_SIZE), "N",
     .doc = "The lattice is N cells each way; by default 256 on a GPU, and else 64"},
    {"picture", KEY(TXF_PICTURE), "FILE",
     .doc = "Draw the solid cells, sources, probes and wind in a PNG file"},
    {"layer", KEY(TXF_LAYER), "NAME", .doc = "The layer with the buildings, in a file that has several"},
    {"crs", KEY(TXF_CRS), "CODE",
     .doc = "The coordinate system of a file that does not say, as in EPSG:32618"},
    {"data", KEY(TXF_DATA), "DIR", .doc = "The folder that holds the measurements"},
    {"resolution", KEY(TXF_RESOLUTION), "N",
     .doc = "Cells across the building, cavity or cylinder, in place of each case's own"},
};

typedef struct parser {
    const txf_syntax *syntax;
    txf_options options;
    int setting_count;
} parser;

static int parse_word(struct argp_state *state, const char *option, const char *text,
                      const char *const *words) {
    int index = txf_word_index(text, words);
    if (index < 0)
        argp_error(state, "%s: unknown value '%s'; %s", option, text, txf_word_advice(text, words).text);
    return index;
}

static int64_t parse_count(struct argp_state *state, const char *option, const char *text, long long least,
                           long long most) {
    char *end;
    long long count = strtoll(text, &end, 10);
    if (end == text || *end || count < least || count > most)
        argp_error(state, "%s: expected a whole number from %lld to %lld, not '%s'", option, least, most,
                   text);
    return count;
}

// Three whole numbers, with one of the separators between each two.
static bool read_three(const char *text, const char *separators, int numbers[3]) {
    for (int i = 0; i < 3; i++) {
        size_t digits = strspn(text, "0123456789");
        char after = text[digits];
        if (digits < 1 || digits > 6 || (i < 2 ? !after || !strchr(separators, after) : after != 0))
            return false;
        numbers[i] = (int)strtol(text, NULL, 10);
        text += digits + 1;
    }
    return true;
}

// Two numbers with a colon are refused: to Slurm they are minutes and seconds, and to a person hours and
// minutes.
static double parse_wall_time(struct argp_state *state, const char *text) {
    int clock[3];
    if (read_three(text, ":", clock)) return 3600.0 * clock[0] + 60.0 * clock[1] + clock[2];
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

static error_t parse_one(int key, char *text, struct argp_state *state) {
    parser *p = state->input;
    txf_options *options = &p->options;
    const char *argument = p->syntax->argument;
    switch (key) {
    case KEY(TXF_OUT):
        if (!text[0]) argp_error(state, "--out: the folder's name is empty");
        options->out = text;
        break;
    case KEY(TXF_OVERWRITE): options->overwrite = true; break;
    case KEY(TXF_SET):
        if (p->setting_count == TXF_MAX_SETTINGS) argp_error(state, "--set: more than %d", TXF_MAX_SETTINGS);
        options->settings[p->setting_count++] = text;
        break;
    case KEY(TXF_STEPS): options->steps = parse_count(state, "--steps", text, 0, 1000000000000); break;
    case KEY(TXF_BACKEND): options->backend = text; break;
    case KEY(TXF_DEVICE): options->device = text; break;
    case KEY(TXF_STORAGE): options->storage = parse_word(state, "--storage", text, txf_storage_names); break;
    case KEY(TXF_PRECISION):
        options->precision = parse_word(state, "--precision", text, txf_precision_names);
        break;
    case KEY(TXF_RESUME): options->resume = true; break;
    case KEY(TXF_WALL_TIME): options->wall_time = parse_wall_time(state, text); break;
    case KEY(TXF_DECOMPOSITION):
        if (!read_three(text, "xX,", options->blocks))
            argp_error(state, "--decomposition: expected the blocks along x, y and z, as in 1x2x4, not '%s'",
                       text);
        break;
    case KEY(TXF_SCALING): options->scaling = true; break;
    case KEY(TXF_JSON): options->json = true; break;
    case KEY(TXF_SIZE): options->size = parse_count(state, "--size", text, TXF_LEAST_SIZE, 4096); break;
    case KEY(TXF_PICTURE):
        if (!txf_path_ends_in(text, (const char *[]){"png", NULL}))
            argp_error(state, "--picture: the name must end in .png");
        options->picture = text;
        break;
    case KEY(TXF_LAYER): options->layer = text; break;
    case KEY(TXF_CRS): options->crs = text; break;
    case KEY(TXF_DATA): options->data = text; break;
    case KEY(TXF_RESOLUTION): options->resolution = parse_count(state, "--resolution", text, 4, 4096); break;
    case ARGP_KEY_ARG:
        if (!argument || options->argument) argp_error(state, "unexpected argument '%s'", text);
        options->argument = text;
        break;
    case ARGP_KEY_END:
        if (options->overwrite && options->resume)
            argp_error(state, "give --overwrite or --resume, not both");
        if (argument && argument[0] != '[' && !options->argument)
            argp_error(state, "%s is missing", argument);
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

txf_options txf_options_parse(const txf_invocation *invocation, const txf_syntax *syntax) {
    struct argp_option taken[TXF_COUNT(OPTIONS) + 1] = {0};
    for (int i = 0, count = 0; i < TXF_COUNT(OPTIONS); i++)
        if (syntax->options & (unsigned)(OPTIONS[i].key - KEY(0))) taken[count++] = OPTIONS[i];
    parser p = {.syntax = syntax,
                .options = {.backend = "auto",
                            .storage = -1,
                            .precision = -1,
                            .steps = -1,
                            .size = -1,
                            .resolution = -1,
                            .wall_time = -1,
                            .blocks = {-1}}};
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
