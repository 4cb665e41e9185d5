#include "app/api/loader.h"

#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fields.h"
#include "base/text.h"

/* An engine's driver is looked for before its module, whose other libraries are large and may be
 * missing too. */
static const struct {
    const char *name, *driver, *driver_name;
} known_engines[] = {{"cuda", "libcuda.so.1", "NVIDIA driver"},
                     {"opencl", "libOpenCL.so.1", "OpenCL library"},
                     {"cpu", NULL, NULL}};

static char own_folder[PATH_MAX];

/* Runs at load time, because the library's path may be relative to a working directory that changes
 * later. */
__attribute__((constructor)) static void find_own_folder(void) {
    Dl_info self;
    char path[PATH_MAX];
    if (dladdr(known_engines, &self) && realpath(self.dli_fname, path))
        text_format(own_folder, sizeof own_folder, "%.*s/wisp", (int)(strrchr(path, '/') - path),
                    path);
}

typedef struct {
    const char *rest; /* what is left of WISP_ENGINE_PATH; NULL after the library's own folder */
    char folder[PATH_MAX];
} Search;

static Search search_start(void) {
    const char *path = secure_getenv("WISP_ENGINE_PATH");
    return (Search){.rest = path ? path : ""};
}

/* An empty entry is skipped, where PATH would take it for the working directory. */
static bool search_next(Search *s) {
    if (!s->rest)
        return false;
    s->rest += strspn(s->rest, ":");
    const size_t length = strcspn(s->rest, ":");
    if (length > 0)
        text_format(s->folder, sizeof s->folder, "%.*s", (int)length, s->rest);
    else
        text_format(s->folder, sizeof s->folder, "%s", own_folder);
    s->rest = length > 0 ? s->rest + length : NULL;
    return true;
}

static size_t name_length(const char *text) {
    return strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_");
}

static void add_name(EngineNames *names, const char *name, size_t length) {
    if (length == 0 || length >= sizeof *names->names || names->count == COUNT_OF(names->names))
        return;
    char *added = names->names[names->count];
    text_format(added, sizeof *names->names, "%.*s", (int)length, name);
    for (int n = 0; n < names->count; n++)
        if (strcmp(names->names[n], added) == 0)
            return;
    names->count++;
}

static int is_module(const struct dirent *entry) {
    const char *suffix = entry->d_name + name_length(entry->d_name);
    return (strcmp(suffix, "-f32.so") == 0 || strcmp(suffix, "-f64.so") == 0) &&
           !text_ends_with(entry->d_name, NARROW_SUFFIX "-f32.so");
}

void loader_names(EngineNames *names) {
    names->count = 0;
    for (int n = 0; n < COUNT_OF(known_engines); n++)
        add_name(names, known_engines[n].name, strlen(known_engines[n].name));
    names->known = names->count;
    for (Search s = search_start(); search_next(&s);) {
        struct dirent **entries = NULL;
        const int count = scandir(s.folder, &entries, is_module, alphasort);
        for (int n = 0; n < count; n++) {
            add_name(names, entries[n]->d_name, name_length(entries[n]->d_name));
            free(entries[n]);
        }
        free(entries);
    }
}

/* Returns a module's table, which starts with its version. */
static const void *open_file(const char *path, const char *symbol, int version, int scope,
                             WispError *error) {
    /* OpenMP's threads outlive any engine, so their code must never be unloaded. */
    void *library = dlopen(path, RTLD_NOW | RTLD_NODELETE | scope);
    const int *table = library ? dlsym(library, symbol) : NULL;
    if (!table)
        error_set(error, WISP_UNAVAILABLE, "its module does not load: %s", dlerror());
    else if (*table != version)
        error_set(error, WISP_UNAVAILABLE,
                  "%s has version %d of the module table, not %d; rebuild it", path, *table,
                  version);
    else
        return table;
    return NULL;
}

static bool has_driver(const char *name, WispError *error) {
    for (int n = 0; n < COUNT_OF(known_engines); n++) {
        const char *driver = known_engines[n].driver;
        if (driver && strcmp(name, known_engines[n].name) == 0 && !dlopen(driver, RTLD_LAZY))
            return error_set(error, WISP_UNAVAILABLE, "no %s was found (%s)",
                             known_engines[n].driver_name, driver);
    }
    return true;
}

static bool find_file(const char *name, char path[PATH_MAX + 64]) {
    for (Search s = search_start(); search_next(&s);) {
        text_format(path, PATH_MAX + 64, "%s/%s", s.folder, name);
        if (access(path, F_OK) == 0)
            return true;
    }
    return false;
}

const Module *loader_open(const char *name, WispPrecision precision, WispError *error) {
    if (!has_driver(name, error))
        return NULL;
    char file[64], path[PATH_MAX + 64];
    text_format(file, sizeof file, "%s-%s.so", name, precision_name(precision));
    if (find_file(file, path))
        return open_file(path, "wisp_module", MODULE_VERSION, RTLD_LOCAL, error);
    error_set(error, WISP_UNAVAILABLE, "this build has no module for it (%s)", file);
    return NULL;
}

typedef struct {
    const char *file, *symbol, *name;
    int version, scope;
} OptionalModule;

static const void *open_optional(OptionalModule m, WispError *error) {
    char path[PATH_MAX + 64];
    if (!find_file(m.file, path)) {
        error_set(error, WISP_UNAVAILABLE, "this wisp has no %s module (lib/wisp/%s)", m.name,
                  m.file);
        return NULL;
    }
    WispError reason = {0};
    const void *table = open_file(path, m.symbol, m.version, m.scope, &reason);
    if (!table)
        error_set(error, reason.status, "%s cannot be used: %s", m.name, reason.message);
    return table;
}

/* MPI's own plug-ins may expect its symbols to be global. */
const MpiModule *loader_open_mpi(WispError *error) {
    return open_optional(
        (OptionalModule){"mpi.so", "wisp_mpi", "MPI", MPI_MODULE_VERSION, RTLD_GLOBAL}, error);
}

const PictureModule *loader_open_picture(WispError *error) {
    return open_optional((OptionalModule){"picture.so", "wisp_picture", "OpenGL",
                                          PICTURE_MODULE_VERSION, RTLD_LOCAL},
                         error);
}

const ChartModule *loader_open_chart(WispError *error) {
    return open_optional(
        (OptionalModule){"chart.so", "wisp_chart", "chart", CHART_MODULE_VERSION, RTLD_LOCAL},
        error);
}
