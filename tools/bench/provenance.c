#include "tools/bench/provenance.h"

#include <stdio.h>
#include <time.h>

#include "core/base/embedded.h"
#include "core/base/hash.h"

txf_provenance txf_provenance_now(void) {
    txf_provenance p = {.processor = "unknown"};
    time_t now = time(NULL);
    strftime(p.date, sizeof p.date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &(struct tm){0}));
    FILE *file = fopen("/proc/cpuinfo", "r");
    for (char line[256]; file && fgets(line, sizeof line, file);)
        if (sscanf(line, "model name : %127[^\n]", p.processor) == 1) break;
    if (file) fclose(file);
    sscanf(txf_embedded_find("flags.txt")->start, "%255[^\n]", p.flags);
    for (const txf_embedded *f = txf_embedded_files; f->path; f++)
        if (strncmp(f->path, "core/kernels/", strlen("core/kernels/")) == 0)
            p.kernel_hash += txf_hash_bytes(f->start, (size_t)(f->end - f->start));
    return p;
}
