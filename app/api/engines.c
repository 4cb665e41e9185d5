/* Listing engines, and choosing one. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "app/api/arguments.h"
#include "app/api/collective.h"
#include "app/api/loader.h"
#include "app/api/objects.h"
#include "base/fields.h"
#include "base/text.h"

const char *wisp_version(void) {
    return WISP_VERSION;
}

typedef struct {
    WispEngineOptions options;
    int turn; /* if above 0, the rank's place on its machine, which picks the device */
} Request;

static bool is_usable_gpu(const Module *module, int device) {
    WispEngineInfo info = {0};
    Engine *e = module->engine_create(device, 1, &(WispError){0});
    if (e)
        module->engine_describe(e, &info);
    module->engine_destroy(e);
    return info.is_gpu;
}

/* OpenCL lists the cards that cannot run, and the processors, after the others. They get no turn.
 */
static int count_cards(const Module *module, const char *name) {
    int count = module->engine_device_count(&(WispError){0});
    while (count > 1 && strstr(name, "opencl") == name && !is_usable_gpu(module, count - 1))
        count--;
    return count > 1 ? count : 1;
}

static WispEngine *open_module(const char *name, Request request, WispError *error) {
    WispEngineOptions options = request.options;
    const Module *module = loader_open(name, options.precision, error);
    if (module && request.turn > 0)
        options.device = request.turn % count_cards(module, name);
    WispEngine *engine = module ? error_calloc(error, 1, sizeof *engine) : NULL;
    if (!engine || !(engine->e = module->engine_create(options.device, options.threads, error))) {
        free(engine);
        return NULL;
    }
    static pthread_mutex_t mumps_lock = PTHREAD_MUTEX_INITIALIZER;
    module->host_lock_share(&mumps_lock);
    engine->module = module;
    module->engine_describe(engine->e, &engine->info);
    engine->info.index = options.device;
    engine->host_threads = engine->info.threads;
    if (engine->info.threads == 0)
        module->host_tasks_limit(engine->e, options.threads);
    return engine;
}

static WispEngine *open_named(const char *name, Request request, WispError *error) {
    WispError reason = {0};
    char narrow[64];
    text_format(narrow, sizeof narrow, "%s" NARROW_SUFFIX, name);
    WispEngine *engine = open_module(name, request, &reason);
    if (!engine && request.options.precision == WISP_F32 &&
        (engine = open_module(narrow, request, &(WispError){0})))
        engine->is_narrow = true;
    if (engine)
        text_format(engine->info.name, sizeof engine->info.name, "%s", name);
    else
        error_pass(error, &reason);
    return engine;
}

void wisp_engine_close(WispEngine *engine) {
    if (!engine)
        return;
    engine->module->runtime_destroy(engine->runtime);
    engine->module->engine_leave(engine->e);
    engine->module->engine_destroy(engine->e);
    free(engine);
}

bool wisp_engine_use_unified_memory(WispEngine *engine, WispError *error) {
    engine->has_unified_memory = engine->module->engine_use_unified_memory(engine->e, error);
    WispEngineInfo now;
    engine->module->engine_describe(engine->e, &now);
    engine->info.free_bytes = now.free_bytes;
    return all_ranks_ok(engine->communicator, engine->has_unified_memory, error);
}

void wisp_engine_interrupt(WispEngine *engine) {
    engine->module->engine_interrupt(engine->e);
}

const WispEngineInfo *wisp_engine_info(const WispEngine *engine) {
    return &engine->info;
}

double wisp_engine_bandwidth(WispEngine *engine, int64_t bytes, WispError *error) {
    return check_one_rank(__func__, engine->communicator, error)
               ? engine->module->engine_bandwidth(engine->e, bytes, error)
               : (double)NAN;
}

static WispEngineInfo describe(const char *name, WispEngineOptions options) {
    WispError error = {0};
    WispEngine *engine = open_named(name, (Request){.options = options}, &error);
    WispEngineInfo info = {.index = options.device, .precision = options.precision};
    text_format(info.name, sizeof info.name, "%s", name);
    text_format(info.reason, sizeof info.reason, "%s", error.message);
    if (engine)
        info = engine->info;
    wisp_engine_close(engine);
    return info;
}

int wisp_engine_list(WispPrecision precision, WispEngineInfo *list, int capacity) {
    EngineNames names;
    loader_names(&names);
    int count = 0;
    for (int n = 0; n < names.count; n++) {
        WispError ignored = {0}; /* opening device 0 gives the same reason */
        const Module *module = loader_open(names.names[n], precision, &ignored);
        const int devices = module ? module->engine_device_count(&ignored) : 0;
        for (int device = 0; (device == 0 || device < devices) && count < capacity; device++)
            list[count++] = describe(names.names[n],
                                     (WispEngineOptions){.device = device, .precision = precision});
    }
    return count;
}

/* Opens the first engine whose device is a GPU. If there is none, the error gives each one's
 * reason. */
static WispEngine *open_gpu(const EngineNames *names, Request request, WispError *error) {
    WispError all = {0};
    for (int n = 0; n < names->known; n++) {
        if (strcmp(names->names[n], "cpu") == 0)
            continue;
        WispError reason = {0};
        WispEngine *engine = open_named(names->names[n], request, &reason);
        if (engine && engine->info.is_gpu)
            return engine;
        if (engine)
            error_set(&reason, WISP_UNAVAILABLE, "device %d (%s) is not a GPU", engine->info.index,
                      engine->info.device);
        wisp_engine_close(engine);
        if (all.status == WISP_OK)
            all = reason;
        else
            text_append(all.message, sizeof all.message, "; %s: %s", names->names[n],
                        reason.message);
    }
    error_pass(error, &all);
    return NULL;
}

static WispEngine *open_any(const char *name, Request request, WispError *error) {
    EngineNames names;
    loader_names(&names);
    if (strcmp(name, "gpu") == 0)
        return open_gpu(&names, request, error);
    if (strcmp(name, "auto") == 0) {
        WispEngine *engine = open_gpu(&names, request, &(WispError){0});
        return engine ? engine : open_named("cpu", request, error);
    }
    char choices[512] = "auto, gpu";
    for (int n = 0; n < names.count; n++) {
        if (strcmp(name, names.names[n]) == 0)
            return open_named(name, request, error);
        text_append(choices, sizeof choices, ", %s", names.names[n]);
    }
    error_set(error, WISP_UNAVAILABLE, "there is no such engine among %s", choices);
    return NULL;
}

static bool cpu_works(WispPrecision precision) {
    return !*describe("cpu", (WispEngineOptions){.precision = precision}).reason;
}

static WispEngine *open_engine(Request request, WispError *error) {
    const char *name = request.options.name ? request.options.name : "auto";
    WispError reason = {0};
    WispEngine *engine = open_any(name, request, &reason);
    if (engine)
        return engine;
    const bool tried_cpu = strcmp(name, "cpu") == 0 || strcmp(name, "auto") == 0;
    error_set(error, reason.status, "--engine=%s: %s%s", name, reason.message,
              !tried_cpu && cpu_works(request.options.precision) ? "; --engine=cpu works here"
                                                                 : "");
    return NULL;
}

WispEngine *wisp_engine_open(const WispEngineOptions *options, WispError *error) {
    return open_engine((Request){.options = *options}, error);
}

/* Ranks on different modules would exchange data of different sizes. */
static bool check_same_module(Communicator *c, const WispEngine *engine, WispError *error) {
    ShortText module = {""}, what;
    if (engine)
        text_format(module.text, sizeof module.text, "%s%s in %s", engine->info.name,
                    engine->is_narrow ? NARROW_SUFFIX : "", precision_name(engine->info.precision));
    text_format(what.text, sizeof what.text, "the engine, %s,", module.text);
    return all_ranks_alike(c, engine != NULL, what.text, module.text, strlen(module.text), error);
}

WispEngine *wisp_engine_open_on(WispCommunicator *communicator, const WispEngineOptions *options,
                                WispPlacement placement, WispError *error) {
    Communicator *c = communicator_of(communicator);
    Request request = {.options = *options};
    if (placement == WISP_DEVICE_BY_RANK) {
        request.options.device = 0;
        request.turn = c ? c->node_rank : 0;
    }
    if (communicator_size(c) == 1)
        return open_engine(request, error);
    const char *omp_threads = getenv("OMP_NUM_THREADS");
    if (options->threads <= 0 && !(omp_threads && *omp_threads))
        request.options.threads = c->cores;
    WispEngine *engine = open_engine(request, error);
    if (!check_same_module(c, engine, error) || !engine) {
        wisp_engine_close(engine);
        return NULL;
    }
    engine->communicator = c;
    engine->module->engine_join(engine->e, c);
    if (engine->host_threads == 0)
        engine->host_threads = options->threads > 0 ? options->threads : c->cores;
    return engine;
}
