#include "core/base/library.h"

#include <dlfcn.h>
#include <string.h>

bool txf_library_load(const char *const *names, const txf_symbol *symbols, void *table, const char *remedy,
                      txf_error *error) {
    void *library = NULL;
    for (; *names && !library; names++) library = dlopen(*names, RTLD_NOW | RTLD_LOCAL);
    if (!library) return txf_fail(error, TXF_NO_DEVICE, "%s; %s", dlerror(), remedy);
    for (; symbols->name; symbols++) {
        void *function = dlsym(library, symbols->name);
        if (!function) return txf_fail(error, TXF_NO_DEVICE, "%s; %s", dlerror(), remedy);
        memcpy((char *)table + symbols->offset, &function, sizeof function);
    }
    return true;
}
