// The texelflow command: picks the subcommand, and turns its error into a message and an exit status.
#include <argp.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/spelling.h"
#include "texelflow.h"
#include "tools/commands.h"

static const struct {
    const char *name, *arguments, *purpose;
    txf_command *run;
} COMMANDS[] = {
    {"run", "CASE", "simulate a case, and write its fields, probes and maps", txf_run},
    {"check", "CASE", "show the plan for a case, and run nothing", txf_check},
    {"prepare", "CASE --out DIR", "write a case that stands alone, to take to another machine", txf_prepare},
    {"example", "[NAME]", "list the built-in cases, or print one", txf_example},
    {"devices", "", "list the processors, and the back ends that can use each", txf_devices},
    {"bench", "", "measure the speed of the flow against a plain copy", txf_bench},
};

static void print_usage(FILE *out) {
    fputs("Wind and dispersion in cities, on shaders, CUDA or the CPU.\n\n", out);
    for (int i = 0; i < TXF_COUNT(COMMANDS); i++)
        fprintf(out, "  texelflow %-8s%-16s%s\n", COMMANDS[i].name, COMMANDS[i].arguments,
                COMMANDS[i].purpose);
    fputs("\n'texelflow COMMAND --help' gives a command's options, and 'texelflow --version' the version.\n",
          out);
}

static void print_quoted(FILE *out, const char *word) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@";
    if (word[0] && word[strspn(word, PLAIN)] == '\0') {
        fputs(word, out);
        return;
    }
    fputc('\'', out);
    for (; *word; word++) fprintf(out, *word == '\'' ? "'\\'%c" : "%c", *word);
    fputc('\'', out);
}

static bool dispatch(int command, int argc, char **argv, txf_error *error) {
    char *line = NULL, name[32];
    size_t size = 0;
    FILE *out = open_memstream(&line, &size);
    if (!out) return txf_fail(error, TXF_NO_DEVICE, "out of host memory");
    for (int i = 0; i < argc; i++) {
        if (i) fputc(' ', out);
        print_quoted(out, argv[i]);
    }
    fclose(out);
    char *typed = argv[1];
    snprintf(name, sizeof name, "texelflow %s", typed);
    argv[1] = name; // for argp's messages
    bool ok = COMMANDS[command].run(&(txf_invocation){argc - 1, argv + 1, line}, error);
    argv[1] = typed;
    free(line);
    return ok;
}

int main(int argc, char **argv) {
    argp_err_exit_status = TXF_BAD_INPUT;
    setvbuf(stdout, NULL, _IOLBF, 0); // so that a log is up to date
    if (argc < 2) {
        print_usage(stderr);
        return TXF_BAD_INPUT;
    }
    const char *names[TXF_COUNT(COMMANDS) + 1] = {0};
    for (int i = 0; i < TXF_COUNT(COMMANDS); i++) names[i] = COMMANDS[i].name;
    int command = txf_word_index(argv[1], names);

    txf_error error = {0};
    if (command >= 0)
        dispatch(command, argc, argv, &error);
    else if (txf_word_index(argv[1], (const char *[]){"--help", "-h", "help", NULL}) >= 0)
        print_usage(stdout);
    else if (strcmp(argv[1], "--version") == 0)
        printf("texelflow %s\n", txf_version());
    else
        txf_error_set(&error, TXF_BAD_INPUT, "unknown command '%s'; %s", argv[1],
                      txf_word_advice(argv[1], names).text);

    if (fflush(stdout) != 0 || ferror(stdout))
        txf_error_set(&error, TXF_FAILED, "cannot write to standard output");
    if (error.status) fprintf(stderr, "texelflow: %s\n", error.message);
    return (int)error.status;
}
