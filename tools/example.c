// The examples are the files of docs/examples. The first line of each is a comment that says what it is.
#include <stdio.h>
#include <string.h>

#include "core/base/embedded.h"
#include "core/base/spelling.h"
#include "tools/options.h"

enum { MOST_EXAMPLES = 32 };

bool txf_example(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {
        "[NAME]", "List the built-in cases, or print one, as in: texelflow example city > city.yaml", 0};
    const char *wanted = txf_options_parse(invocation, &syntax).argument;
    char stems[MOST_EXAMPLES][32];
    const char *names[MOST_EXAMPLES + 1] = {0}, *texts[MOST_EXAMPLES];
    int count = 0;
    for (const txf_embedded *file = txf_embedded_files; file->path && count < MOST_EXAMPLES; file++) {
        if (sscanf(file->path, "docs/examples/%31[^.]", stems[count]) != 1) continue;
        names[count] = stems[count];
        texts[count++] = file->start;
    }
    bool found = !wanted;
    for (int i = 0; i < count; i++) {
        if (!wanted) printf("%-10s%.*s\n", names[i], (int)strcspn(texts[i] + 2, "\n"), texts[i] + 2);
        if (wanted && strcmp(wanted, names[i]) == 0) found = fputs(texts[i], stdout) != EOF;
    }
    return found || txf_fail(error, TXF_BAD_INPUT, "there is no example '%s'; %s", wanted,
                             txf_word_advice(wanted, names).text);
}
