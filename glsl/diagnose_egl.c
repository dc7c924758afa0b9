#include "glsl/diagnose_egl.h"

#include <dlfcn.h>
#include <glob.h>
#include <grp.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"

// Appends the files that match. Start from {0}.
static void find(glob_t *found, const char *folder, const char *pattern, int flags) {
    glob(txf_path_join(folder, pattern).text, flags | (found->gl_pathv ? GLOB_APPEND : 0), NULL, found);
}

static bool exists(const char *root, const char *pattern) {
    glob_t found = {0};
    find(&found, root, pattern, 0);
    bool any = found.gl_pathc > 0;
    globfree(&found);
    return any;
}

static bool check_nodes(const char *root, txf_error *error) {
    glob_t nodes = {0};
    find(&nodes, root, "dev/{dri/renderD*,nvidiactl,nvidia[0-9]*}", GLOB_BRACE);
    if (!nodes.gl_pathc && exists(root, "sys/class/drm/renderD*"))
        txf_error_set(error, TXF_NO_DEVICE,
                      "this machine has a GPU, but /dev/dri is missing; start the container with --device "
                      "/dev/dri, or ask the batch system for a GPU");
    for (size_t i = 0; i < nodes.gl_pathc; i++) {
        struct stat node;
        if (access(nodes.gl_pathv[i], R_OK | W_OK) == 0 || stat(nodes.gl_pathv[i], &node) != 0) continue;
        const struct group *group = getgrgid(node.st_gid);
        txf_error_set(error, TXF_NO_DEVICE, "you may not open %s; join its group, %s (%u), and log in again",
                      nodes.gl_pathv[i], group ? group->gr_name : "which has no name here", node.st_gid);
    }
    globfree(&nodes);
    return error->status == TXF_OK;
}

// The files that libglvnd reads, each of which names a driver's library. Returns where it looked.
static const char *find_vendors(const char *root, glob_t *files) {
    const char *names = getenv("__EGL_VENDOR_LIBRARY_FILENAMES"),
               *folders = getenv("__EGL_VENDOR_LIBRARY_DIRS");
    if (!names && !folders) {
        find(files, root, "{etc,usr/share}/glvnd/egl_vendor.d/*.json", GLOB_BRACE);
        return "/etc/glvnd/egl_vendor.d or /usr/share/glvnd/egl_vendor.d";
    }
    txf_path list;
    snprintf(list.text, sizeof list.text, "%s", names ? names : folders);
    for (char *rest = list.text, *entry; (entry = strsep(&rest, ":"));)
        if (names && entry[0])
            glob(entry, GLOB_NOCHECK | (files->gl_pathv ? GLOB_APPEND : 0), NULL, files);
        else if (entry[0])
            find(files, entry, "*.json", 0);
    return names ? "__EGL_VENDOR_LIBRARY_FILENAMES" : "__EGL_VENDOR_LIBRARY_DIRS";
}

// Returns whether the driver is NVIDIA's.
static bool check_vendor(const char *path, txf_error *error) {
    json_error_t json_error;
    json_t *file = json_load_file(path, 0, &json_error);
    const char *library = json_string_value(json_object_get(json_object_get(file, "ICD"), "library_path"));
    if (!library)
        txf_error_set(error, TXF_NO_DEVICE, "the EGL driver file %s cannot be used: %s", path,
                      file ? "it has no ICD.library_path" : json_error.text);
    else if (!dlopen(library, RTLD_LAZY))
        txf_error_set(error, TXF_NO_DEVICE, "the EGL driver that %s names does not load: %s", path,
                      dlerror());
    bool nvidia = library && strstr(library, "nvidia");
    json_decref(file);
    return nvidia;
}

static bool check_vendors(const char *root, txf_error *error) {
    glob_t files = {0};
    const char *place = find_vendors(root, &files);
    bool nvidia = false;
    for (size_t i = 0; i < files.gl_pathc; i++) nvidia |= check_vendor(files.gl_pathv[i], error);
    if (!nvidia && exists(root, "dev/nvidiactl"))
        txf_error_set(
            error, TXF_NO_DEVICE,
            "this machine has an NVIDIA GPU, but its EGL driver file, 10_nvidia.json, is not in %s; name it "
            "in __EGL_VENDOR_LIBRARY_FILENAMES, or start the container with NVIDIA_DRIVER_CAPABILITIES=all",
            place);
    if (!files.gl_pathc)
        txf_error_set(
            error, TXF_NO_DEVICE,
            "there is no EGL driver file in %s; install the GPU's driver or Mesa's (Debian: libegl-mesa0)",
            place);
    globfree(&files);
    return error->status == TXF_OK;
}

bool txf_egl_check_files(const char *root, txf_error *error) {
    return check_nodes(root, error) && check_vendors(root, error);
}
