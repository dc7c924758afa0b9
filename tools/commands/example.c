// The examples are the files of docs/examples. The first line of each is a comment that says what it is.
#include <stdio.h>
#include <string.h>

#include "core/base/embedded.h"
#include "core/base/spelling.h"
#include "tools/commands/options.h"

enum { MAX_EXAMPLES = 32 };

bool txf_example_command(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {"[NAME]",
                                      "List the built-in cases, programs and kernels, or print one, as in: "
                                      "texelflow example city > city.yaml",
                                      0};
    const char *wanted = txf_options_parse(invocation, &syntax).argument;
    char stems[MAX_EXAMPLES][32];
    const char *names[MAX_EXAMPLES + 1] = {0};
    int count = 0;
    for (const txf_embedded *file = txf_embedded_files; file->path && count < MAX_EXAMPLES; file++) {
        char *name = stems[count];
        if (sscanf(file->path, "docs/examples/%31s", name) != 1) continue;
        bool by_file = wanted && strcmp(wanted, name) == 0;
        char *ending = strstr(name, ".yaml");
        if (ending) *ending = '\0';
        names[count++] = name;
        const char *purpose = file->start + strspn(file->start, "#/ ");
        if (!wanted) printf("%-14s%.*s\n", name, (int)strcspn(purpose, "\n"), purpose);
        if (wanted && (by_file || strcmp(wanted, name) == 0)) return fputs(file->start, stdout) != EOF;
    }
    return !wanted || txf_fail(error, TXF_BAD_INPUT, "there is no example '%s'; %s", wanted,
                               txf_word_advice(wanted, names).text);
}
