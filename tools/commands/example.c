// The examples are the files of docs/examples. The first line of each text is a comment that says what it is.
// The files that a program NAME.yaml needs are NAME.* and NAME_*.
#include <stdio.h>
#include <string.h>

#include "core/base/embedded.h"
#include "core/base/spelling.h"
#include "tools/commands/options.h"

enum { MAX_EXAMPLES = 96 };

static const char *file_name(const txf_embedded *file) {
    static const char FOLDER[] = "docs/examples/";
    return strncmp(file->path, FOLDER, strlen(FOLDER)) == 0 ? file->path + strlen(FOLDER) : NULL;
}

static bool write_bytes(const txf_embedded *file, FILE *out) {
    return fwrite(file->start, (size_t)(file->end - file->start), 1, out) == 1;
}

static bool belongs_to(const txf_embedded *file, const char *example) {
    const char *name = file_name(file);
    return name && strncmp(name, example, strlen(example)) == 0 && strchr("._", name[strlen(example)]);
}

static bool write_folder(const char *example, const txf_options *options, txf_error *error) {
    for (const txf_embedded *file = txf_embedded_files; file->path; file++)
        if (belongs_to(file, example) &&
            !txf_may_write(txf_path_join(options->out, file_name(file)).text, options, error))
            return false;
    for (const txf_embedded *file = txf_embedded_files; file->path; file++) {
        if (!belongs_to(file, example)) continue;
        txf_path path = txf_path_join(options->out, file_name(file));
        FILE *out = txf_folder_create(options->out, error) ? txf_file_create(path.text, error) : NULL;
        if (out) write_bytes(file, out);
        if (!out || !txf_file_close(out, path.text, error)) return false;
        puts(path.text);
    }
    return true;
}

bool txf_example_command(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {
        "[NAME]",
        "List the built-in cases, programs and kernels, or print one, as in: "
        "texelflow example city > city.yaml. With --out, a program goes to a folder with its kernels.",
        TXF_OUT | TXF_OVERWRITE};
    txf_options options = txf_options_parse(invocation, &syntax);
    const char *wanted = options.argument, *names[MAX_EXAMPLES + 1] = {0};
    if (options.out && !wanted) return txf_fail(error, TXF_BAD_INPUT, "--out needs the name of an example");
    char stems[MAX_EXAMPLES][32];
    int count = 0;
    for (const txf_embedded *file = txf_embedded_files; file->path && count < MAX_EXAMPLES; file++) {
        if (!file_name(file)) continue;
        char *name = stems[count];
        snprintf(name, sizeof *stems, "%s", file_name(file));
        char *ending = strstr(name, ".yaml");
        if (ending) *ending = '\0';
        names[count++] = name;
        const char *purpose =
            strstr(name, ".png") ? "An image to start from." : file->start + strspn(file->start, "#/! ");
        if (!wanted) printf("%-22s%.*s\n", name, (int)strcspn(purpose, "\n"), purpose);
        if (wanted && (strcmp(wanted, file_name(file)) == 0 || strcmp(wanted, name) == 0))
            return options.out ? write_folder(name, &options, error) : write_bytes(file, stdout);
    }
    return !wanted || txf_fail(error, TXF_BAD_INPUT, "there is no example '%s'; %s", wanted,
                               txf_word_advice(wanted, names).text);
}
